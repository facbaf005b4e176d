"""What was passed to `entropy` or `gini`: a label for each row, or a count for each class?

A dict, `value_counts()` and `counts=` are counts; words, a table's column and classes numbered
from 0 are labels; other numbers could be either, and are refused.
"""

import numbers
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from ..wording import check_number, label, refusal, say
from .criteria import Floats
from .tables import Column, Value

TALLIES = ("count", "proportion")  # what `value_counts` names its result
TOTALS = ("all", "total", "sum", "合计", "总计", "合計", "總計")
MANY = 20  # so many values that run 1, 2, 3, … are no list of counts


def class_counts(
    labels: Iterable[Value] | None, counts: Iterable[float] | None, weights: Iterable[float] | None
) -> Floats:
    if isinstance(labels, Mapping) or _is_value_counts(labels):
        labels, counts = counts, labels
    if labels is None and counts is not None:
        amounts = _as_counts(counts)
        return amounts * as_weights(weights, len(amounts))
    if labels is None or counts is not None:
        raise refusal("Pass either labels, such as ['yes', 'no', 'yes'], or counts=[2, 1].")
    cells = as_series(labels)
    if weights is None and not _is_a_column(labels) and _may_be_counts(labels, cells):
        shown, more = [label(value) for value in cells[:4]], ", …" * (len(cells) > 4)
        raise refusal(
            "Are these counts or labels? For the counts or shares of classes, write "
            "counts=[{counts}]. For each row's label, pass text, as in [{labels}] or map(str, y).",
            counts=", ".join(shown) + more,
            labels=", ".join(map(repr, shown)) + more,
        )
    return np.bincount(pd.factorize(cells)[0], as_weights(weights, len(cells))).astype(float)


def as_series(values: Iterable[Value]) -> pd.Series:
    if (
        isinstance(values, str)
        or not isinstance(values, Iterable)
        or getattr(values, "ndim", 1) > 1
    ):
        raise refusal("Pass one column of values, such as table['race'] or ['yes', 'no'].")
    cells = pd.Series(list(values), name="values", dtype=object)
    if cells.empty or cells.isna().any():
        raise refusal("The values must not be empty, and none of them may be missing.")
    return cells


def as_weights(weights: Iterable[float] | None, n: int) -> Floats:
    if weights is None:
        return np.ones(n)
    amounts = Column("weights", 0).encode(as_series(weights))
    if len(amounts) != n or amounts.min() < 0 or not amounts.any():
        raise refusal("Give {n} weights, none below 0 and not all 0.", n=n)
    return amounts


def _as_counts(counts: Iterable[float]) -> Floats:
    cells = as_series(counts.values() if isinstance(counts, Mapping) else counts)
    for count in cells:
        check_number(say("A count"), count, 0)
    amounts = Column("counts", 0).encode(cells)
    # `margins=True` ends a crosstab's row with its sum.
    is_total = isinstance(counts, pd.Series) and str(counts.index[-1]).lower() in TOTALS
    return amounts[:-1] if is_total and np.isclose(amounts[:-1].sum(), amounts[-1]) else amounts


def _is_value_counts(cells: object) -> bool:
    """A table's column may have that name too, but its index numbers the rows."""
    if not isinstance(cells, pd.Series) or cells.name not in TALLIES:
        return False
    if cells.dtype.kind not in "iuf" or isinstance(cells.index, pd.RangeIndex):
        return False
    if _is_by_row(cells) and not cells.is_monotonic_decreasing:
        return False
    return cells.index.is_unique and (cells.index.dtype == "category" or bool(cells.min() > 0))


def _is_a_column(cells: object) -> bool:
    if not isinstance(cells, pd.Series):
        return False
    is_size = cells.name == "size" and cells.is_unique  # as in groupby(as_index=False).size()
    return cells.name not in (None, *TALLIES) and not is_size and _is_by_row(cells)


def _is_by_row(cells: pd.Series) -> bool:
    """Is its index of row numbers, or of the IDs that `read_table` found, and so not of classes?"""
    index, n = cells.index, len(cells)
    if index.name is not None:
        return bool(index.name == cells.attrs.get("row_names"))
    # Grouping by an array gives the classes 0, 1, … as a plain index, which has no name either.
    grouped = not isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(n))
    tallied = grouped and n <= MANY and cells.dtype.kind in "iuf" and cells.max() > n
    return index.dtype.kind in "iu" and not tallied


def _may_be_counts(given: object, cells: pd.Series) -> bool:
    amounts = all(isinstance(v, numbers.Real) and not isinstance(v, bool) for v in cells)
    if not amounts or len(cells) == 1 or cells.min() < 0 or not cells.any():
        return False
    classes = sorted(set(cells))
    from_zero, from_one = (classes == [*range(first, first + len(classes))] for first in (0, 1))
    if len(cells) > MANY:
        return not (len(classes) > 1 and (from_zero or from_one))
    by_class = isinstance(given, pd.Series) and not _is_by_row(given)  # a crosstab's row?
    return by_class or not (from_zero and len(classes) < len(cells))
