"""Dates as people write them, put into the one form that sorts as they do: 2024-03-05."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

DATE = re.compile(
    r"(\d{1,4})([-/.年])(\d{1,2})[-/.月](\d{1,4})日?(?:[ T](\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)?)?"
)
ORDERS = ((0, 1, 2), (2, 0, 1), (2, 1, 0))  # where the year, the month and the day stand
NAMED = [f"{start} %{year}" for start in ("%d %b", "%d %B", "%b %d", "%B %d") for year in "Yy"]
LAST_YEAR = 68  # of two digits that mean 20xx, as in POSIX


def readings(texts: Iterable[str]) -> list[dict[str, str]]:
    """Each way in which all of these can be dates. 01/02/2024 alone has two; most words, none."""
    found = []
    for order in ORDERS:
        try:
            reading = {text: _date(text, order) for text in texts}
        except ValueError:
            continue
        if reading and reading not in found:
            found.append(reading)
    return found


def _date(text: str, order: tuple[int, int, int]) -> str:
    if not (parts := DATE.fullmatch(text)):
        return _with_a_months_name(text)
    year, month, day = (parts.group(1, 3, 4)[place] for place in order)
    if len(year) == 2 and parts[2] in "/年":  # 10.1.12 and 10-1-12 may well be codes
        year = ("20" if int(year) <= LAST_YEAR else "19") + year
    if len(year) != 4 or len(day) > 2:
        raise ValueError
    hour, minute, second = (int(n or 0) for n in parts.group(5, 6, 7))
    moment = datetime(int(year), int(month), int(day), hour, minute, second)
    return str(moment).removesuffix(" 00:00:00")


def _with_a_months_name(text: str) -> str:
    for form in NAMED:
        with suppress(ValueError):
            return str(datetime.strptime(re.sub(r"[-/,. ]+", " ", text), form).date())
    raise ValueError
