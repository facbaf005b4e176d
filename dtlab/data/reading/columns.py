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
from .numerals import numeral, plain_numbers
from .options import Options

MARKERS = {"?", "？", "NA", "na", "N/A", "n/a", "N.A.", "n.a.", "NaN", "nan", "NAN", "<NA>", "\\N"}
MARKERS |= {"NULL", "null", "Null", "缺失", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!"}
DASHES = {"-", "--", "–", "—", "——", "－", "."}
# Among words these may be real answers. Among numbers they can only mean "no value".
NUMBER_MARKERS = {"None", "none", "missing", "Missing", "unknown", "Unknown", "无", "未知", "/"}
MOST_STRAYS = 12  # words to name in a column of numbers
CODE = re.compile(r"0\d+|\d{16,}")
GENOTYPE = re.compile(r"(?:([a-z])\1)+")  # AA, Aa and aa really differ
LETTERED = re.compile(r"(?=.*[A-Z])(?=.*\d)[A-Z\d /.#_-]+")  # a code such as K/2 118
THOUSANDS = re.compile(r"-?(?:\d{1,3}|[1-9]\d{0,2}\.\d{3})")  # 950 and 1.200, in Germany


@dataclass(eq=False)
class Cells:
    """One column as its distinct texts, so that each is looked at once."""

    name: str
    texts: np.ndarray
    places: Ints  # each row's text
    lines: Ints
    gaps: np.ndarray  # which texts mean "no value"

    @classmethod
    def of(
        cls, name: str, column: np.ndarray, lines: Ints, options: Options, literal: bool
    ) -> "Cells":
        places, texts = pd.factorize(column)
        markers = {"", *map(label, options.missing)}
        if not literal:
            markers |= MARKERS if "+" in texts else MARKERS | DASHES
        return cls(name, texts, places, lines, _among(texts, markers))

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
        found = np.array([numeral(text)[:2] for text in cells.texts[~cells.gaps][:200]])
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
    if likely is None and separator != ";":
        _note_thousands(cells, options, notes)
    if likely == "." or (likely is None and separator != ";"):
        plain = plain_numbers(cells.texts[~cells.gaps].tolist())
        if plain is not None:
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


def _note_thousands(cells: Cells, options: Options, notes: list[str]) -> None:
    if not all(map(THOUSANDS.fullmatch, cells.texts[~cells.gaps])):
        return
    if (dotted := ~cells.gaps & np.array(["." in text for text in cells.texts])).any():
        text = cells.cite(dotted)["value"]
        notes.append(
            say(
                "In '{name}', read '{value}' as {one}. If it is {other}, use {fix}.",
                one=label(float(text)),
                other=text.replace(".", ""),
                fix=options.spell("decimal", ","),
                **cells.cite(dotted),
            )
        )


def as_categories(cells: Cells, literal: bool, options: Options, notes: list[str]) -> np.ndarray:
    texts = cells.texts.copy()
    if not literal:
        _merge_spellings(cells, texts, options, notes)
    texts[cells.gaps] = np.nan
    return texts[cells.places]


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
    if not words.any():
        codes = np.array([bool(CODE.fullmatch(text)) for text in cells.texts])
        if codes.any() and all(text.isdigit() for text in cells.texts[numbers]):
            notes.append(
                say("'{name}' holds codes such as {value}, kept as text.", **cells.cite(codes))
            )
            return False
        cells.gaps |= blanks
        return True
    share = cells.counts[numbers].sum() / cells.counts[numbers | words].sum()
    if _are_codes(cells.texts[numbers], cells.texts[words]):
        notes.append(
            say("'{name}' holds codes such as {value}, kept as text.", **cells.cite(words))
        )
        return False
    if numbers.sum() > max(3, words.sum()) and (share > 0.7 or numbers.sum() > 10 * words.sum()):
        raise refusal(
            "Column '{name}' holds numbers, but row {row} (line {line}) has '{value}'. Correct "
            "it, or use {missing} if it means no value, or {as_text} if these are categories.",
            missing=options.spell("missing", cells.texts[words][:MOST_STRAYS].tolist()),
            as_text=options.spell("as_text", [cells.name]),
            **cells.cite(words),
        )
    if share >= 0.5:
        notes.append(
            say(
                "'{name}' is read as categories, because row {row} has '{value}' "
                "among the numbers.",
                **cells.cite(words),
            )
        )
    return False


def _are_codes(numbers: np.ndarray, words: np.ndarray) -> bool:
    """Tickets are whole numbers, of which too many have letters for that to be a slip."""
    lettered = sum(bool(LETTERED.fullmatch(word)) for word in words)
    too_many = lettered > max(2, len(words) / 2, min(len(numbers) / 10, 10))
    return too_many and all(number.isdigit() for number in numbers)


def _decimal_mark(cells: Cells, likely: str | None, separator: str, options: Options) -> str:
    point, comma, _ = cells.readings
    fit = [cells.counts[~cells.gaps & np.isfinite(values)].sum() for values in (point, comma)]
    if fit[0] != fit[1]:
        return "." if fit[0] > fit[1] else ","
    unclear = ~cells.gaps & (point != comma)
    if likely or not unclear.any():
        return likely or "."
    # Where the decimal mark is a comma, spreadsheets save with semicolons.
    if separator in ",，" or (separator != ";" and "," not in "".join(cells.texts[unclear])):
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


def _merge_spellings(cells: Cells, texts: np.ndarray, options: Options, notes: list[str]) -> None:
    """Yes, yes, yes. and ｙｅｓ all become whichever is commonest."""
    usual: dict[str, str] = {}
    changes = []
    for i in np.argsort(-cells.counts, kind="stable").tolist():
        text, key = texts[i], unicodedata.normalize("NFKC", texts[i]).casefold().rstrip(".。")
        if (
            not cells.gaps[i]
            and usual.setdefault(key, text) != text
            and not GENOTYPE.fullmatch(key)
        ):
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
    return np.array([text in chosen for text in texts], dtype=bool)


def _whole_if_possible(values: Floats) -> np.ndarray:
    whole = (np.abs(values) < 2**53).all() and (values == values.round()).all()
    return values.astype(np.int64) if whole else values
