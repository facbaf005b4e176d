"""The criteria as a student calls them: on labels, or on a column of a table."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from ..wording import check_number, choices, refusal
from . import criteria
from .criteria import Floats
from .recipe import Criterion, Recipe
from .search import candidates
from .splits import Split, Subset, Threshold, sort_out
from .tables import Column, Data, Name, Value, encode, require, target_of


def information_content(probability: float) -> float:
    """I(x) = −log₂ P(x): the surprise of an event, in bits."""
    check_number("probability", probability, 0)
    if probability > 1:
        raise refusal("A probability is at most 1, not {p}.", p=probability)
    return 0.0 - math.log2(probability) if probability else math.inf


def entropy(labels: Iterable[Value]) -> float:
    """H(D) in bits, of labels such as ["yes", "no", "yes"] or counts such as {"yes": 2}."""
    return float(criteria.entropy(_counts(labels)))


def gini(labels: Iterable[Value]) -> float:
    """Gini(D), of labels or of a dict of counts."""
    return float(criteria.gini(_counts(labels)))


def squared_error(values: Iterable[float]) -> float:
    """Σ (y − mean)²."""
    y = Column("values", 0).encode(_series(values))
    return criteria.squared_error(y, np.ones(len(y)))


def conditional_entropy(
    table: pd.DataFrame, column: Name, target: Name = None, *, at: Value = None
) -> float:
    """H(D|A), over the rows whose value is known. See `information_gain` for `at`."""
    return criteria.conditional_entropy(_branches(table, column, target, at)[0])


def information_gain(
    table: pd.DataFrame, column: Name, target: Name = None, *, at: Value = None
) -> float:
    """G(D, A) = H(D) − H(D|A).

    Categories get a branch each, and numbers are cut at their best threshold.
    `at` names another split: a threshold, a category against the rest, or a list of them.
    """
    return criteria.information_gain(*_branches(table, column, target, at))


def split_information(
    table: pd.DataFrame, column: Name, target: Name = None, *, at: Value = None
) -> float:
    """Q(A), the entropy of the branch sizes. See `information_gain` for `at`."""
    branches, missing = _branches(table, column, target, at)
    return criteria.split_information(branches.sum(axis=1), missing)


def gain_ratio(
    table: pd.DataFrame, column: Name, target: Name = None, *, at: Value = None
) -> float:
    """G(D, A) / Q(A), and 0 for a column with one value. See `information_gain` for `at`."""
    q = split_information(table, column, target, at=at)
    return information_gain(table, column, target, at=at) / q if q else 0.0


def gini_index(
    table: pd.DataFrame, column: Name, target: Name = None, *, at: Value = None
) -> float:
    """Gini(D, A), the branches' weighted Gini: lower is better. `at` is as for the gain."""
    return criteria.gini_index(_branches(table, column, target, at, "gini")[0])


def _series(values: Iterable[Value]) -> pd.Series:
    if isinstance(values, pd.DataFrame | str) or not isinstance(values, Iterable):
        raise refusal("Pass one column of values, such as table['race'] or ['yes', 'no'].")
    cells = pd.Series(list(values), name="values", dtype=object)
    if cells.empty or cells.isna().any():
        raise refusal("The values must not be empty, and none of them may be missing.")
    return cells


def _counts(labels: Iterable[Value]) -> Floats:
    if isinstance(labels, Mapping):
        for name, count in labels.items():
            check_number(repr(name), count, 0)
        return _series(labels.values()).to_numpy(dtype=float)
    cells = _series(labels)
    if all(isinstance(v, float) for v in cells) and cells.max() < 1 and math.isclose(sum(cells), 1):
        raise refusal(
            "These look like probabilities, and a list is read as labels. "
            "Give each its class: {{'yes': 0.5, 'no': 0.5}}."
        )
    return np.array(cells.value_counts(), dtype=float)


def _branches(
    table: pd.DataFrame,
    name: Name,
    target: Name,
    at: Value,
    criterion: Criterion = "gain",
) -> tuple[Floats, float]:
    """The class counts of each branch, and the number of rows with no value."""
    target = target_of(table, target)
    require(table, [name])
    if name == target:
        raise refusal("'{name}' is the target. Name a column to split on.", name=name)
    data = encode(table[[name, target]])
    if at is not None:
        split = _split_at(data, at)
    else:
        found = candidates(data, data.all_rows, Recipe("", criterion, "multiway"))
        split = found[0].split if found else Threshold(data.columns[0], math.inf, (0, 0))
    missing, _, *branches = sort_out(split, data.x, data.all_rows)
    return np.array([data.counts(rows) for rows in branches]), float(len(missing.at))


def _split_at(data: Data, at: Value) -> Split:
    column = data.columns[0]
    if column.categories is None:
        check_number("at", at, -math.inf)
        return Threshold(column, at, (at, at))
    group = list(at) if isinstance(at, list | tuple | set) else [at]
    for value in group:
        if value not in column.categories:
            raise refusal(
                "Column '{name}' has no category '{value}'. {hint}",
                name=column.name,
                value=value,
                hint=choices(value, column.categories),
            )
    return Subset(column, tuple(column.categories.index(value) for value in group))
