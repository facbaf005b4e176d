"""A value that is almost a known category takes no branch of it, so the reader is told."""

import difflib
import unicodedata
import warnings
from collections.abc import Iterable

import pandas as pd

from ..wording import label, say
from .criteria import Floats
from .tables import Column

MOST_COMPARED = 50  # new values, and categories among which to look for a typing error
LIKENESS = 0.8


class NearMiss(UserWarning):
    pass


def warn_of_near_misses(table: pd.DataFrame, x: Floats, columns: Iterable[Column]) -> None:
    for column in columns:
        if column.categories is None or not (lost := ~(x[column.position] >= 0)).any():
            continue
        known = {folded(category): category for category in column.categories}
        # 31-35 and 36-40 are alike, but neither is a slip for the other.
        words = [key for key in known if key.isalpha()] if len(known) <= MOST_COMPARED else []
        for value in table[column.name][lost].dropna().unique()[:MOST_COMPARED]:
            key = folded(value)
            near = [key] if key in known else difflib.get_close_matches(key, words, 1, LIKENESS)
            if near:
                sentence = say(
                    "'{name}' has {value!r}, which the tree takes for a new category. "
                    "Did you mean {known!r}?",
                    name=column.name,
                    value=label(value),
                    known=label(known[near[0]]),
                )
                warnings.warn(sentence, NearMiss, stacklevel=4)


def folded(value: object) -> str:
    text = unicodedata.normalize("NFKC", label(value)).casefold()
    return "".join(text.replace("_", " ").split()).strip("'\".。")
