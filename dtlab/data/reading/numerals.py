"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, 12%, $5, 125K."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from ...core.criteria import Floats

MONEY = "[$¥€£]"
UNITS = "%|[kK]|[万萬]?元|[万萬岁歲]|°[CF]?|[kcm]?m|[km]?g"
DRESSED = re.compile(rf"([+-]?)(?:({MONEY}) ?)?([-+\d.,' eE]*?[\d.]) ?({MONEY}|{UNITS})?")
MARKERS = {"?", "？", "NA", "na", "N/A", "n/a", "N.A.", "n.a.", "NaN", "nan", "NAN", "<NA>", "\\N"}
MARKERS |= {"NULL", "null", "Null", "缺失", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!"}
DASHES = {"-", "--", "–", "—", "——", "－", "."}
NO_VALUE = {"", *MARKERS, *DASHES}


def _grammar(point: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+"
    return re.compile(rf"[+-]?(?:(?:\d+|{grouped})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?")


GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


class Numeral(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. NaN if it cannot be."""

    point: float
    comma: float
    unit: str


NO_NUMBER = Numeral(np.nan, np.nan, "")


def numeral(text: str) -> Numeral:
    if len(text) > 60:
        return NO_NUMBER
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").replace("’", "'")
    if not (parts := DRESSED.fullmatch(text)):
        return NO_NUMBER
    sign, before, digits, after = parts.groups("")
    return Numeral(_value(sign + digits, "."), _value(sign + digits, ","), before + after)


def is_number(text: str) -> bool:
    found = numeral(text)
    return not (np.isnan(found.point) and np.isnan(found.comma))


def plain_numbers(texts: list[str], mark: str | None) -> Floats | None:
    """The quick way, for a column of nothing but digits, minus signs and known decimal points."""
    joined = "\n".join(["", *texts]).encode(errors="replace")
    rest = joined.translate(None, b"0123456789-\n." if mark == "." else b"0123456789-\n")
    if rest or re.search(rb"\n0\d", joined):  # 007 is a code
        return None
    try:
        values = np.fromiter(map(float, texts), dtype=float)
    except ValueError:
        return None
    return values if (abs(values) < 1e15).all() else None  # and so are 16 digits


def _value(text: str, point: str) -> float:
    if not GRAMMARS[point].fullmatch(text):
        return np.nan
    value = float(re.sub(rf"[^\deE+{point}-]", "", text).replace(",", "."))
    return value if abs(value) < np.inf else np.nan
