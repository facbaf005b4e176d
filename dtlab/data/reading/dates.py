"""Dates as people write them, put into the one form that sorts as they do: 2024-03-05."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

# A column keeps to one order. Two digits are a year only by a slash: 10.1.12 may well be a code.
ORDERS = (
    ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%y/%m/%d", "%Y年%m月%d日", "%y年%m月%d日"),
    ("%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m.%d.%Y"),
    ("%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d.%m.%Y"),
    ("%d-%b-%y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y", "%d %b %y", "%d/%b/%Y"),
    ("%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y", "%b. %d, %Y"),
)
TIMES = {1: " %H:%M", 2: " %H:%M:%S"}  # by their colons


def readings(texts: Collection[str]) -> list[dict[str, str]]:
    """Each way in which all of these can be dates. 01/02/2024 alone has two; most words, none."""
    found = []
    for forms in ORDERS:
        with suppress(ValueError):
            if (reading := {text: _date(text, forms) for text in texts}) and reading not in found:
                found.append(reading)
    return found


def _date(text: str, forms: tuple[str, ...]) -> str:
    text = re.sub(r"[T ]([\d:]+:\d\d)(\.\d+)?$", r" \1", text)  # to the second, and without ISO's T
    for form in forms:
        with suppress(ValueError):
            moment = datetime.strptime(text, form + TIMES.get(text.count(":"), ""))
            return str(moment).removesuffix(" 00:00:00")
    raise ValueError
