"""Weka's ARFF format, read as Weka reads it. SciPy and liac-arff refuse files that Weka takes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from ...wording import DtlabError, label, listing, refusal
from .grid import Grid, Line, gather, tidy

OPENING = re.compile(r"@relation\s", re.IGNORECASE)
# A comma is only a space to Weka. A word keeps its quotes here, so that '?' and ? stay apart.
WORD = re.compile(r"""'(?:\\.|[^'\\])*+'?|"(?:\\.|[^"\\])*+"?|[{}]|%.*|[^\x00-\x20,{}%'"]+""")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
JAVA_DATE = {"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "H": "%H"}
JAVA_DATE |= {"h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "E": "%a", "EEEE": "%A"}
JAVA_DATE |= {"Z": "%z", "X": "%z", "z": "%Z"}
WEIGHTS = "instance weight"


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str  # numeric, nominal, string or date
    categories: tuple[str, ...] = ()
    date_format: str = ""

    @cached_property
    def allowed(self) -> set[str]:
        return set(self.categories)

    def cell(self, word: str) -> str:
        text = _unquoted(word)
        if word == "?":
            return ""
        if self.kind == "string" or text in self.allowed:
            return text
        with suppress(ValueError, re.error):
            if self.kind == "numeric":
                return "" if text == "NaN" else label(float(text))
            if self.kind == "date":
                return str(datetime.strptime(text, self.date_format)).removesuffix(" 00:00:00")
        expected = listing(self.categories) or self.date_format or self.kind
        facts = {"name": self.name, "expected": expected, "value": text[:40]}
        raise refusal("'{name}' is declared as {expected}, but has '{value}'.", **facts)


def is_arff(text: str) -> bool:
    lines = (line.strip() for line in text[:200_000].splitlines())
    return bool(OPENING.match(next((s for s in lines if s and not s.startswith("%")), "")))


def read_arff(text: str) -> tuple[Grid, list[Attribute]]:
    """The cells and their declarations. Weights, if any row has one, stand before the class."""
    attributes: list[Attribute] = []
    lines = gather(_lines(text, attributes))
    codes, declared = lines.codes, [replace(a, name=tidy(a.name)) for a in attributes]
    if (lines.cells[1:, -2] == "1").all():
        codes = codes[:, [*range(len(declared) - 1), -1]]
    else:
        declared.insert(-1, Attribute(WEIGHTS, "numeric"))
    return replace(lines, codes=codes), declared


def _lines(text: str, attributes: list[Attribute]) -> Iterator[Line]:
    in_data, number = False, 0
    try:
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            words = [word for word in WORD.findall(line) if word[0] != "%"]
            keyword = words[0].lower() if words and not in_data else ""
            if keyword == "@attribute":
                attributes.append(_attribute(words[1:]))
            elif keyword == "@data" and attributes:
                in_data = True
                yield 1, [*(a.name for a in attributes[:-1]), WEIGHTS, attributes[-1].name]
                if words[1:]:
                    yield number, _row(words[1:], attributes)
            elif words and in_data:
                yield number, _row(words, attributes)
            elif words and keyword != "@relation":
                break
        if not in_data:
            raise refusal("Expected @attribute lines, and then @data.")
    except DtlabError as error:
        raise refusal("Line {line} is not valid ARFF. {why}", line=number, why=error) from None


def _attribute(words: list[str]) -> Attribute:
    name, kind, *rest = *map(_unquoted, words), "", ""
    if kind == "{" and "}" in words:
        return Attribute(name, "nominal", tuple(rest[: words.index("}") - 2]))
    if kind.lower() in ("numeric", "real", "integer"):
        return Attribute(name, "numeric")
    if kind.lower() == "string":
        return Attribute(name, "string")
    if kind.lower() == "date":
        return Attribute(name, "date", date_format=_strptime(rest[0] or "yyyy-MM-dd'T'HH:mm:ss"))
    raise refusal("'{name}' must be numeric, string, date or {{a list}}.", name=name)


def _strptime(java: str) -> str:
    def part(found: re.Match[str]) -> str:
        return JAVA_DATE.get(found[0], JAVA_DATE.get(found[1], found[0].strip("'")))

    return re.sub(r"'[^']*'|([A-Za-z])\1*", part, java)


def _row(words: list[str], attributes: list[Attribute]) -> list[str]:
    weight = "1"
    if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
        words, weight = words[:-3], Attribute(WEIGHTS, "numeric").cell(words[-2])
    if words[0] == "{":
        cells = _sparse(words, attributes)
    elif len(words) == len(attributes):
        cells = list(map(Attribute.cell, attributes, words))
    else:
        facts = {"n": len(words), "width": len(attributes)}
        raise refusal("It has {n} values, for {width} attributes.", **facts)
    return [*cells[:-1], weight, cells[-1]]


def _sparse(words: list[str], attributes: list[Attribute]) -> list[str]:
    """{1 x, 3 y} names some places. The others hold 0, or their first category."""
    cells = ["0" if a.kind == "numeric" else "".join(a.categories[:1]) for a in attributes]
    places, values = words[1:-1:2], words[2:-1:2]
    known = all(place.isdecimal() and int(place) < len(cells) for place in places)
    if words[-1] != "}" or len(places) != len(values) or not known:
        raise refusal("A sparse row is written as {{0 value, 3 value}}.")
    for place, word in zip(map(int, places), values, strict=True):
        cells[place] = attributes[place].cell(word)
    return cells


def _unquoted(word: str) -> str:
    if word[0] not in "'\"":
        return word
    inner = word[1:].removesuffix(word[0])
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), inner)
