"""Decide whether each column holds numbers or categories, and tidy it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...core.criteria import Floats, Ints
from ...wording import excerpt, label, listing, refusal, say
from .grid import SAMPLE, Grid
from .numerals import DASHES, MARKERS, numeral, plain_numbers
from .options import Options

# Among words these may be real answers. Among numbers they can only mean "no value".
NUMBER_MARKERS = {"missing", "Missing", "unknown", "Unknown", "未知", "/"}
REGION = re.compile(r"(?!NO)[A-Z]{2}|EMEA|APAC|LATAM")  # beside which NA may be North America
MOST_STRAYS = 12  # words to name in a column of numbers
CODE = re.compile(r"0\d+|\d{16,}")
GENOTYPE = re.compile(r"(?:([a-z])\1)+")  # AA, Aa and aa really differ
LETTERED = re.compile(r"(?=.*[A-Z])(?=.*\d)[A-Z\d /.#_-]+")  # a code such as K/2 118


@dataclass(eq=False)
class Cells:
    """One column as its distinct texts, so that each is looked at once."""

    name: str
    texts: np.ndarray
    places: Ints  # each row's text
    lines: Ints
    gaps: np.ndarray  # which texts mean "no value"

    @classmethod
    def of(cls, name: str, body: Grid, at: int, options: Options, literal: bool) -> "Cells":
        places, used = pd.factorize(body.codes[:, at])
        texts, markers = body.texts[used], {"", *map(label, options.missing)}
        if not literal:
            markers |= MARKERS if "+" in texts else MARKERS | DASHES
        return cls(name, texts, places, body.lines, _among(texts, markers))

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.places)

    @cached_property
    def readings(self) -> tuple[Floats, Floats, np.ndarray]:
        """Each text's value with a decimal point, its value with a decimal comma, its unit."""
        found = [numeral(text) for text in self.texts]
        point, comma, units = zip(*found, strict=True)
        return np.array(point), np.array(comma), np.array(units, dtype=object)

    def cite(self, chosen: np.ndarray) -> dict[str, Any]:
        """Where the first of these texts is, for a message."""
        row = int(chosen[self.places].argmax())
        value = excerpt(self.texts[self.places[row]])
        return {"name": self.name, "value": value, "row": row + 1, "line": self.lines[row]}


def decimal_marks(columns: Iterable[Cells]) -> set[str]:
    """The decimal marks that the file gives away, with numbers such as 0.5 or 12,75."""
    marks = set()
    for cells in columns:
        found = np.array([numeral(text)[:2] for text in cells.texts[~cells.gaps][:SAMPLE]])
        if len(found):
            fits_point, fits_comma = np.isfinite(found).all(axis=0)
            marks |= {"." if fits_point else ","} if fits_point != fits_comma else set()
    return marks


def as_numbers(
    cells: Cells, marks: set[str], separator: str, options: Options, notes: list[str]
) -> np.ndarray | None:
    """The column's numbers, or None if it holds categories."""
    likely = options.decimal or (next(iter(marks)) if len(marks) == 1 else None)
    values = np.full(len(cells.texts), np.nan)
    if (plain := plain_numbers(cells.texts[~cells.gaps].tolist(), likely)) is not None:
        values[~cells.gaps] = plain
        return _whole_if_possible(values)[cells.places]
    if not _holds_numbers(cells, options, notes):
        return None
    mark = options.decimal or _decimal_mark(cells, likely, separator, options)
    point, comma, units = cells.readings
    values = np.where(cells.gaps, np.nan, point if mark == "." else comma)
    if (misfits := np.isnan(values) & ~cells.gaps).any():
        raise refusal(
            "Column '{name}' has '{value}' in row {row} (line {line}), which is no number if the "
            "decimal mark is '{mark}'. Write all its numbers the same way.",
            mark=mark,
            **cells.cite(misfits),
        )
    dressed = ~cells.gaps & (np.array(["," in t or " " in t for t in cells.texts]) | (units != ""))
    dressed |= ~cells.gaps & (values != point)
    if dressed.any():
        example = label(float(values[dressed][0]))
        notes.append(
            say("In '{name}', read '{value}' as {number}.", number=example, **cells.cite(dressed))
        )
    return _whole_if_possible(values)[cells.places]


def as_categories(
    cells: Cells, literal: bool, options: Options, notes: list[str]
) -> pd.Categorical:
    texts = cells.texts.copy()
    texts[cells.gaps] = None
    if not literal:
        _check_na(cells, options)
        _merge_spellings(cells, texts, options, notes)
    return pd.Categorical(texts)[cells.places]


def _check_na(cells: Cells, options: Options) -> None:
    """R writes NA for a missing value, but among codes like it, it may be one more."""
    na = _among(cells.texts, {"NA", "na"} - {*options.missing})
    if not na.any():
        return
    same_case = str.isupper if cells.texts[na][0] == "NA" else str.islower
    others = cells.texts[~cells.gaps]
    like = [text for text in others if REGION.fullmatch(text.upper())]
    if like and all(same_case(text) and len(text) > 1 for text in others):
        raise refusal(
            "Column '{name}' has '{value}' in row {row} (line {line}), beside '{other}'. "
            "Use {as_text} if it is a category too, or {missing} if it means no value.",
            other=like[0],
            as_text=options.spell("as_text", [cells.name]),
            missing=options.spell("missing", cells.texts[na].tolist()),
            **cells.cite(na),
        )


def _holds_numbers(cells: Cells, options: Options, notes: list[str]) -> bool:
    """A few words among many numbers are an error: they would turn each number into a category."""
    point, comma, units = cells.readings
    numbers = ~cells.gaps & ~(np.isnan(point) & np.isnan(comma))
    if not numbers.any():
        return False
    unit = pd.Series(cells.counts[numbers]).groupby(units[numbers]).sum().idxmax()
    numbers &= (units == unit) | (point == 0)
    blanks = _among(cells.texts, NUMBER_MARKERS) & (numbers.sum() > 3)
    words = ~cells.gaps & ~numbers & ~blanks
    codes = words if words.any() else np.array([bool(CODE.fullmatch(t)) for t in cells.texts])
    if codes.any() and _are_codes(cells.texts[numbers], cells.texts[words]):
        notes.append(
            say("'{name}' holds codes such as {value}, kept as text.", **cells.cite(codes))
        )
        return False
    if words.any() and numbers.sum() > words.sum():
        raise refusal(
            "Column '{name}' holds numbers, but row {row} (line {line}) has '{value}'. Correct "
            "it, or use {missing} if it means no value, or {as_text} if these are categories.",
            missing=options.spell("missing", cells.texts[words][:MOST_STRAYS].tolist()),
            as_text=options.spell("as_text", [cells.name]),
            **cells.cite(words),
        )
    if not words.any():
        cells.gaps |= blanks
    return not words.any()


def _are_codes(numbers: np.ndarray, words: np.ndarray) -> bool:
    """Whole numbers: with no words, as 007; few, as 2, 3, 4, 5more; or among many like PC 17599."""
    lettered = sum(bool(LETTERED.fullmatch(word)) for word in words)
    tickets = lettered > max(2, len(words) / 2, min(len(numbers) / 10, 10))
    return (not len(words) or len(numbers) <= 3 or tickets) and all(map(str.isdigit, numbers))


def _decimal_mark(cells: Cells, likely: str | None, separator: str, options: Options) -> str:
    point, comma, _ = cells.readings
    fit = [cells.counts[~cells.gaps & np.isfinite(values)].sum() for values in (point, comma)]
    if fit[0] != fit[1]:
        return "." if fit[0] > fit[1] else ","
    unclear = ~cells.gaps & (point != comma)
    if likely or not unclear.any():
        return likely or "."
    if _usually_a_point(cells.texts[~cells.gaps], separator):
        return "."
    raise refusal(
        "Column '{name}' has '{value}' in row {row} (line {line}), which could be {one} or "
        "{other}. Use {point} for the first or {comma} for the second.",
        one=label(float(point[unclear][0])),
        other=label(float(comma[unclear][0])),
        point=options.spell("decimal", "."),
        comma=options.spell("decimal", ","),
        **cells.cite(unclear),
    )


def _usually_a_point(texts: np.ndarray, separator: str) -> bool:
    """For numbers such as 1,234 and 1.234, when nothing in the file settles the decimal mark."""
    if separator == ";":  # how spreadsheets save, where the decimal mark is a comma
        return False
    if "," in "".join(texts):
        return separator in (",", "，")
    # 950 beside 1.200 may be thousands. But a workbook's own numbers never end in .200.
    dotted = any("." in text and (separator or text.endswith("0")) for text in texts)
    whole = any("." not in text and 0 < abs(numeral(text).point) < 1000 for text in texts)
    return not (dotted and whole)


def _merge_spellings(cells: Cells, texts: np.ndarray, options: Options, notes: list[str]) -> None:
    """Yes, yes, yes. and ｙｅｓ all become whichever is commonest."""
    usual: dict[str, str] = {}
    changes = []
    for i in np.argsort(-cells.counts, kind="stable").tolist():
        if (text := texts[i]) is None:
            continue
        key = unicodedata.normalize("NFKC", text).casefold().rstrip(".。")
        if usual.setdefault(key, text) != text and not GENOTYPE.fullmatch(key):
            texts[i] = usual[key]
            changes.append(f"{excerpt(text)} → {excerpt(usual[key])}")
    if changes:
        notes.append(
            say(
                "In '{name}', merged spellings: {changes}. To keep them apart, use {fix}.",
                name=cells.name,
                changes=listing(changes, 4),
                fix=options.spell("as_text", [cells.name]),
            )
        )


def _among(texts: np.ndarray, chosen: set[str]) -> np.ndarray:
    return np.isin(texts, np.array(list(chosen.intersection(texts.tolist())), dtype=object))


def _whole_if_possible(values: Floats) -> np.ndarray:
    whole = (np.abs(values) < 2**53).all() and (values == values.round()).all()
    return values.astype(np.int64) if whole else values
