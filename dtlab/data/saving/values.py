"""Names and categories as JSON, so that each comes back as the kind of value it was."""

import datetime
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

# Kinds that JSON lacks and that their text describes fully. A subclass precedes its parent.
SPELLED: dict[str, tuple[type, Callable[[str], Any]]] = {
    "timestamp": (pd.Timestamp, pd.Timestamp),
    "datetime": (datetime.datetime, datetime.datetime.fromisoformat),
    "date": (datetime.date, datetime.date.fromisoformat),
    "time": (datetime.time, datetime.time.fromisoformat),
    "duration": (pd.Timedelta, pd.Timedelta),
    "decimal": (Decimal, Decimal),
    "float": (float, float),  # infinity
}


def pack(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, tuple):
        return [pack(part) for part in value]
    if isinstance(value, pd.Interval):  # what pd.cut makes
        return {"interval": pack((value.left, value.right, value.closed))}
    for tag, (kind, _) in SPELLED.items():
        if isinstance(value, kind):
            return {tag: str(value)}
    return value  # which a pickle can hold, and a file cannot


def unpack(stored: Any) -> Any:
    if isinstance(stored, list):
        return tuple(map(unpack, stored))
    if not isinstance(stored, dict):
        return stored
    [(tag, inner)] = stored.items()
    return pd.Interval(*unpack(inner)) if tag == "interval" else SPELLED[tag][1](inner)
