"""The criteria as a student calls them: on labels, or on a column of a table."""

import math
from collections.abc import Iterable

import pandas as pd

from ..wording import check_number, choices, refusal
from . import criteria
from .criteria import Floats
from .labels_or_counts import as_series, as_weights, class_counts
from .recipe import Criterion, Recipe
from .search import candidates
from .splits import Split, Subset, Threshold, divide
from .tables import Column, Data, Name, Value, as_names, encode, require, target_of
from .tree import count_classes


def information_content(probability: float) -> float:
    """I(x) = −log₂ P(x): the surprise of an event, in bits."""
    check_number("probability", probability, 0)
    if probability > 1:
        raise refusal("A probability is at most 1, not {p}.", p=probability)
    return 0.0 - math.log2(probability) if probability else math.inf


def entropy(
    labels: Iterable[Value] | None = None,
    *,
    counts: Iterable[float] | None = None,
    weights: Iterable[float] | None = None,
) -> float:
    """H(D) in bits, of labels such as ["yes", "no", "yes"] or of counts=[2, 1].

    A dict or `value_counts()` is counts too.
    weights: how many rows each label stands for.
    """
    return float(criteria.entropy(class_counts(labels, counts, weights)))


def gini(
    labels: Iterable[Value] | None = None,
    *,
    counts: Iterable[float] | None = None,
    weights: Iterable[float] | None = None,
) -> float:
    """Gini(D), of labels or of counts."""
    return float(criteria.gini(class_counts(labels, counts, weights)))


def misclassification(
    labels: Iterable[Value] | None = None,
    *,
    counts: Iterable[float] | None = None,
    weights: Iterable[float] | None = None,
) -> float:
    """1 − max p, the share that the majority's answer gets wrong; of labels or of counts."""
    return float(criteria.misclassification(class_counts(labels, counts, weights)))


def squared_error(values: Iterable[float], *, weights: Iterable[float] | None = None) -> float:
    """Σ (y − mean)²."""
    y = Column("values", 0).encode(as_series(values))
    return criteria.squared_error(y, as_weights(weights, len(y)))


def conditional_entropy(
    table: pd.DataFrame,
    column: Name,
    target: Name = None,
    *,
    at: Value = None,
    weights: Name = None,
) -> float:
    """H(D|A), over the rows whose value is known. See `information_gain` for `at`."""
    return criteria.conditional_entropy(_branches(table, column, target, at, weights)[0])


def information_gain(
    table: pd.DataFrame,
    column: Name,
    target: Name = None,
    *,
    at: Value = None,
    weights: Name = None,
) -> float:
    """G(D, A) = H(D) − H(D|A).

    Categories get a branch each, and numbers are cut at their best threshold.
    `at` names another split: a threshold, a category against the rest, or a list of them.
    `weights` names a column that says how many rows each one stands for.
    """
    return criteria.information_gain(*_branches(table, column, target, at, weights))


def split_information(
    table: pd.DataFrame,
    column: Name,
    target: Name = None,
    *,
    at: Value = None,
    weights: Name = None,
) -> float:
    """Q(A), the entropy of the branch sizes. See `information_gain` for `at`."""
    branches, missing = _branches(table, column, target, at, weights)
    return criteria.split_information(branches.sum(axis=1), missing)


def gain_ratio(
    table: pd.DataFrame,
    column: Name,
    target: Name = None,
    *,
    at: Value = None,
    weights: Name = None,
) -> float:
    """G(D, A) / Q(A), and 0 for a column with one value. See `information_gain` for `at`."""
    q = split_information(table, column, target, at=at, weights=weights)
    return information_gain(table, column, target, at=at, weights=weights) / q if q else 0.0


def gini_index(
    table: pd.DataFrame,
    column: Name,
    target: Name = None,
    *,
    at: Value = None,
    weights: Name = None,
) -> float:
    """Gini(D, A), the branches' weighted Gini: lower is better. `at` is as for the gain."""
    return criteria.gini_index(_branches(table, column, target, at, weights, "gini")[0])


def _branches(
    table: pd.DataFrame,
    name: Name,
    target: Name,
    at: Value,
    weights: Name,
    criterion: Criterion = "gain",
) -> tuple[Floats, float]:
    """The class counts of each branch, and the number of rows with no value."""
    target = target_of(table, target, weights)
    require(table, [name])
    if weights is not None and name == weights:
        raise refusal("'{name}' holds the weights. Name a column to split on.", name=name)
    if name == target:
        raise refusal("'{name}' is the target. Name a column to split on.", name=name)
    data = encode(table[[name, target, *as_names(weights)]], target, weights=weights)
    if at is not None:
        split = _split_at(data, at)
    else:
        found = candidates(data, data.all_rows, Recipe("", criterion, "multiway"))
        split = found[0].split if found else Threshold(data.columns[0], math.inf, (0, 0))
    level = divide([split], data.x, data.all_rows)
    return count_classes(data, level.without_gaps()), float(level.gaps.weights.sum())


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
