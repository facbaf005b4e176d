"""Weka's ARFF format, which declares the kind of each column."""

import re
from collections.abc import Iterator
from typing import Any

import arff

from ...wording import label, refusal
from .grid import Grid, Line, gather

ATTRIBUTE = r"""[ \t]*@attribute\s+(?:'[^']*'|"[^"]*"|[^\s'"]\S*)[ \t]+"""
OPENING = re.compile(r"@relation\s", re.IGNORECASE)


def is_arff(text: str) -> bool:
    lines = (line.strip() for line in text[:200_000].splitlines())
    return bool(OPENING.match(next((s for s in lines if s and not s.startswith("%")), "")))


def read_arff(text: str) -> tuple[Grid, list[str]]:
    """The cells, and the names of the columns that are not numbers."""
    # The library knows no dates, cuts 1.7 to 1 in an integer column where Weka does not,
    # and wants a space after each keyword.
    head, *body = re.split(r"(?im)^[ \t]*@data\b", text, maxsplit=1)
    for kind, read_as in (("date", "string"), ("integer", "real")):
        head = re.sub(rf"(?im)^({ATTRIBUTE}){kind}\b.*", rf"\1{read_as}", head)
    lines = "@data".join([head.replace("\t", " "), *body]).splitlines()
    decoder = arff.ArffDecoder()
    try:
        found = decoder.decode(iter(lines), return_type=arff.DENSE_GEN)
        names = [name for name, _ in found["attributes"]]
        grid = gather(_lines(names, found["data"], decoder))
    except (arff.ArffException, IndexError, OverflowError) as error:
        raise refusal(
            "Line {line} is not valid ARFF. Check it against the @attribute lines.",
            line=decoder._current_line,
        ) from error
    numeric = ("NUMERIC", "REAL")
    return grid, [name for name, kind in found["attributes"] if kind not in numeric]


def _lines(names: list[str], rows: Any, decoder: Any) -> Iterator[Line]:
    yield 1, names
    for row in rows:
        yield decoder._current_line, ["" if value is None else label(value) for value in row]
