"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, 12%, $5, 125K."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from ...core.criteria import Floats

MONEY = "[$¥€£]"
UNITS = "%|[kK]|[万萬]?元|[万萬岁歲]|°[CF]?|[kcm]?m|[km]?g"
DRESSED = re.compile(rf"([+-]?)(?:({MONEY}) ?)?([-+\d.,' eE]*?[\d.]) ?({MONEY}|{UNITS})?")
CODE = re.compile(r"\n(?:0\d|\d{16})")  # at the start of a text, among texts joined as lines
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
    joined = "\n".join(["", *texts])
    if not re.fullmatch(r"[0-9.\n-]*" if mark == "." else r"[0-9\n-]*", joined):
        return None
    try:
        return None if CODE.search(joined) else np.fromiter(map(float, texts), dtype=float)
    except ValueError:
        return None


def _value(text: str, point: str) -> float:
    if not GRAMMARS[point].fullmatch(text):
        return np.nan
    value = float(re.sub(rf"[^\deE+{point}-]", "", text).replace(",", "."))
    return value if abs(value) < np.inf else np.nan
