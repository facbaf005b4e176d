"""What the user has settled about a file, and how large a file may be."""

import json
import re
import shlex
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
MOST_LINE = 10_000_000  # bytes
OF_ANY_SHEET = ("header", "sheet", "encoding", "separator")  # a second file has its own flags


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
    for_tree: bool = False
    quiet: bool = False
    weights: Name = None  # a column that the user says holds counts
    names: tuple[str, ...] = ()  # for a file with no header, from another that has one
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

    @property
    def typed_columns(self) -> tuple[Name, ...]:
        return () if isinstance(self.as_text, bool) else self.as_text

    @property
    def takes_weights(self) -> bool:
        """`dtlab solve` and Upload grow the tree too. Elsewhere the user passes the weights on."""
        return self.flags == "--" or self.controls is not None

    def spell(self, name: str, value: object) -> str:
        """An argument as this user would type it."""
        values = value if isinstance(value, list) else [value]
        if self.controls:
            return ", ".join(self.controls(name, each) for each in values)
        if not self.flags:
            return f"{name}={value!r}"
        shared = name == "target" or (self.flags == "--validation-" and name not in OF_ANY_SHEET)
        flag = ("--" if shared else self.flags) + name.replace("_", "-")
        return " ".join(flag + _for_a_shell(str(each)) for each in values)


def _for_a_shell(word: str) -> str:
    between = "=" if word.startswith("-") else " "
    if re.fullmatch(r"\w+", word):
        return between + word
    # Double quotes work in every shell, unless it would expand what is inside them.
    expands = re.search(r"[$`!]", word)
    return between + (shlex.quote(word) if expands else json.dumps(word, ensure_ascii=False))


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise refusal("The table has more than {n:,} columns, which is the limit.", n=MOST_COLUMNS)
    if rows > MOST_ROWS:
        raise refusal("The table has more than {n:,} rows, which is the limit.", n=MOST_ROWS)
    if rows * columns > MOST_CELLS:
        raise refusal("The table has more than {n:,} cells, which is the limit.", n=MOST_CELLS)
