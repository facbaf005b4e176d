"""What was passed to `entropy` or `gini`: a label for each row, or a count for each class?"""

import math
import numbers
import re
import warnings
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from ..wording import check_number, label, refusal, say
from .criteria import Floats
from .tables import Column, Value

# Headings of a column that only names the rows.
ROW_NAMES = re.compile(
    r"(?i:|#|no\.?|nr\.?|[rt]?id|index|row|day|name|case|example|instance|sample|column 1"
    r"|unnamed: 0|.*[ _]id)|.*[a-z]I[dD]|.*[编編序学學][号號]|姓名|名称|样本|樣本"
)
TOTALS = ("All", "Total", "total", "Sum", "sum", "合计", "总计", "合計", "總計")
FEW = 4  # values; so few may all be alike, and be counts all the same
SOME = 12  # values; more are seldom the counts of classes


def class_counts(labels: Iterable[Value], weights: Iterable[float] | None = None) -> Floats:
    if isinstance(labels, pd.Series) and _is_evidently_counts(by_class := _without_total(labels)):
        labels = dict(enumerate(by_class))
    if isinstance(labels, Mapping):
        for name, count in labels.items():
            check_number(repr(name), count, 0)
        counts = as_series(labels.values()).to_numpy(dtype=float)
        return counts * as_weights(weights, len(counts))
    cells = as_series(labels)
    if all(isinstance(v, float) for v in cells) and cells.max() < 1 and math.isclose(sum(cells), 1):
        raise refusal(
            "These look like probabilities, and a list is read as labels. "
            "Give each its class: {{'yes': 0.5, 'no': 0.5}}."
        )
    if weights is None and _may_be_counts(labels, cells):
        _warn(cells.tolist())
    return np.bincount(pd.factorize(cells)[0], as_weights(weights, len(cells))).astype(float)


def as_series(values: Iterable[Value]) -> pd.Series:
    if isinstance(values, pd.DataFrame | str) or not isinstance(values, Iterable):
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


def _without_total(cells: pd.Series) -> pd.Series:
    """`margins=True` ends a crosstab's row with its sum."""
    if cells.empty or cells.dtype.kind not in "iuf" or cells.hasnans:
        return cells
    *parts, last = cells.tolist()
    is_total = str(cells.index[-1]) in TOTALS and math.isclose(sum(parts), last)
    return cells.iloc[:-1] if is_total else cells


def _is_evidently_counts(cells: pd.Series) -> bool:
    if cells.name in ("count", "proportion"):  # as `value_counts` names it
        return cells.dtype.kind in "iuf"
    return _is_by_class(cells) and not (_repeats_like_labels(cells) or _numbers_classes(cells))


def _is_by_class(cells: pd.Series) -> bool:
    """Does it hold amounts, under an index of classes and not of rows?"""
    index, names = cells.index, [label(name) for name in cells.index.names if name is not None]
    if cells.empty or cells.dtype.kind not in "iuf" or cells.hasnans or cells.min() < 0:
        return False
    if not ((cells % 1 == 0).all() or math.isclose(cells.sum(), 1) or len(cells) <= SOME):
        return False
    if not index.is_unique or any(map(ROW_NAMES.fullmatch, names)):
        return False
    if names and (index.dtype == "category" or index.is_monotonic_increasing):  # as in a crosstab
        return True
    in_words = all(isinstance(n, str | bool) and not str(n)[-1:].isdigit() for n in index.tolist())
    return in_words and not cells.isin([0, 1]).all()


def _may_be_counts(labels: object, cells: pd.Series) -> bool:
    if isinstance(labels, pd.Series) and labels.name is not None:  # most likely a table's column
        return len(cells) <= SOME and _is_by_class(labels)
    whole = all(isinstance(v, numbers.Real) and float(v) >= 0 and v % 1 == 0 for v in cells)
    if not whole or len(cells) < 2 or _repeats_like_labels(cells):
        return False
    if len(cells) > 2 and cells.min() > 0 and (cells.diff().iloc[1:] < 0).all():
        return True  # in the order of `value_counts`
    # Classes that are numbered start from 0 or 1, so their numbers seldom pass the rows'.
    return cells.max() > (1 if len(cells) == 2 else len(cells))


def _repeats_like_labels(cells: pd.Series) -> bool:
    values = cells if cells.max() <= 1 else cells[cells > 0]  # counts often repeat 0
    return len(values) > FEW and values.nunique() <= len(values) / 2


def _numbers_classes(cells: pd.Series) -> bool:
    """Such as 1, 1, 1, 0: a column of a small table whose rows have names."""
    distinct = sorted(set(cells))
    in_a_run = distinct in (list(range(len(distinct))), list(range(1, len(distinct) + 1)))
    return cells.name is not None and len(cells) >= FEW and in_a_run and not cells.is_unique


def _warn(values: list[float]) -> None:
    shown, more = [label(value) for value in values[:4]], ", …" * (len(values) > 4)
    sentence = say(
        "A list is read as labels, so this is {n} rows. If these are counts, give each its class: "
        "{{{counts}}}. If they are labels, quote them: [{labels}].",
        n=len(values),
        counts=", ".join(f"{name!r}: {n}" for name, n in zip("abcd", shown, strict=False)) + more,
        labels=", ".join(map(repr, shown)) + more,
    )
    warnings.warn(sentence, stacklevel=4)
