"""The flags that settle how a file is read. A message may advise any of them."""

from argparse import Namespace
from collections.abc import Collection
from dataclasses import fields
from typing import Any

from ..data.reading.options import Options


def add_reading(group: Any, prefix: str = "--", only: Collection[str] | None = None) -> None:
    columns = {"action": "append", "default": [], "metavar": "COLUMN"}
    flags: dict[str, dict[str, Any]] = {
        "as-text": {**columns, "help": "keep a column as typed, so that numbers are categories"},
        "drop": {**columns, "help": "leave a column out"},
        "keep": {**columns, "help": "ask about a column that seems to name or count the rows"},
        "missing": {**columns, "metavar": "WORD", "help": "means 'no value'"},
        "header": {
            "type": int,
            "metavar": "LINE",
            "help": "the line that names the columns; 0 for none",
        },
        "sheet": {"metavar": "NAME", "help": "a workbook's sheet"},
        "encoding": {"metavar": "NAME", "help": "such as gbk, or cp950 for Big5"},
        "separator": {"type": _separator, "metavar": "MARK", "help": "one character, or 'tab'"},
        "decimal": {"metavar": "MARK", "help": "'.' or ','"},
    }
    for name in only or flags:
        group.add_argument(prefix + name, **flags[name])


def reading_options(
    arguments: Namespace, prefix: str = "--", only: Collection[str] | None = None
) -> Options:
    start, given = prefix.removeprefix("--").replace("-", "_"), vars(arguments)
    names = only or [field.name for field in fields(Options)]
    found = {name: given[start + name] for name in names if start + name in given}
    values: dict[str, Any] = {n: tuple(v) if isinstance(v, list) else v for n, v in found.items()}
    return Options(**values, flags=prefix)


def _separator(word: str) -> str:
    return "\t" if word in ("tab", "\\t") else word
