"""What the user has settled about a file, and how large a file may be."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from ...core.tables import Name
from ...wording import check_number, refusal

MOST_MEGABYTES = 250
MOST_UNPACKED_MEGABYTES = 1000
MOST_ROWS = 2_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 25_000_000
MOST_CATEGORIES = 10_000


@dataclass(frozen=True)
class Options:
    """The arguments of `read_table`. None leaves a matter to be inferred."""

    target: Name = None
    as_text: bool | tuple[Name, ...] = ()
    missing: tuple[Name, ...] = ()
    drop: tuple[Name, ...] = ()
    keep: tuple[Name, ...] = ()
    header: int | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    flags: str = ""  # how they start, if the user is at the command line
    controls: Callable[[str, object], str] | None = None  # words them, if the user has a form

    def __post_init__(self) -> None:
        if self.header is not None:
            check_number("header", self.header, 0, whole=True)
        if self.decimal not in (None, ".", ","):
            raise refusal("decimal must be '.' or ',', not {value!r}.", value=self.decimal)
        mark = self.separator
        if mark is not None and (not isinstance(mark, str) or len(mark) != 1 or mark in '"\r\n'):
            raise refusal("separator must be one character, not {value!r}.", value=mark)

    def spell(self, name: str, value: object) -> str:
        """An argument as this user would type it."""
        if self.controls:
            return self.controls(name, value[0] if isinstance(value, list) else value)
        if not self.flags:
            return f"{name}={value!r}"
        value = value[0] if isinstance(value, list) else value
        word = (
            str(value)
            if re.fullmatch(r"\w+", str(value))
            else json.dumps(value, ensure_ascii=False)
        )
        start = "--" if name == "target" else self.flags
        return f"{start}{name.replace('_', '-')} {word}"


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise refusal("The table has more than {n:,} columns, which is the limit.", n=MOST_COLUMNS)
    if rows > MOST_ROWS:
        raise refusal("The table has more than {n:,} rows, which is the limit.", n=MOST_ROWS)
    if rows * columns > MOST_CELLS:
        raise refusal("The table has more than {n:,} cells, which is the limit.", n=MOST_CELLS)
