"""Score the ways to split a categorical column."""

from collections.abc import Callable
from functools import cache
from itertools import combinations

import numpy as np

from ..criteria import Floats, Ints, information_gain
from ..recipe import Recipe
from ..splits import Multiway, Subset
from ..tables import Column, Data, Rows
from ..wording import mistake
from .candidate import Candidate, impurity_removed

FEW = 5  # up to 15 groupings: try them all, as a student would
MOST = 15  # 16,383 groupings, where no shortcut is known

Groups = tuple[Floats, Callable[[int], Ints]]  # each way's left-hand sums, and its categories


def category_candidate(
    data: Data, rows: Rows, column: Column, recipe: Recipe, tolerance: float
) -> Candidate | None:
    codes, sums = _tally(data, rows, column)
    if len(codes) < 2:
        return None
    n, known = rows.weights.sum(), sums[:, 0].sum()
    if recipe.categories == "multiway":
        gain = information_gain(sums[:, 1:], missing=n - known)
        split = Multiway(column, tuple(codes.tolist()))
        return Candidate(column, np.array([gain]), lambda _: split, gain, tolerance, gain)

    ways = _one_against_rest if recipe.categories == "one_against_rest" else _groupings
    left, group = ways(column, sums)
    pairs = zip(left.T[1:], sums.sum(axis=0)[1:], strict=True)
    with np.errstate(divide="ignore", invalid="ignore"):  # a sliver of a row can round to nothing
        removed = impurity_removed(recipe.criterion, pairs, left[:, 0], known)
    gains = np.where(np.isfinite(removed), removed / n, 0.0)
    gain = max(float(gains.max()), 0.0)

    def split_at(way: int) -> Subset:
        return Subset(column, tuple(codes[group(way)].tolist()))

    return Candidate(column, gains, split_at, gain, tolerance, gain)


def _tally(data: Data, rows: Rows, column: Column) -> tuple[Ints, Floats]:
    """The categories here, and for each its rows, then its class counts or its target's sum."""
    values = data.x[column.position].take(rows.at)
    known = ~np.isnan(values)
    codes, weights, y = values[known].astype(np.intp), rows.weights[known], data.y[rows.at[known]]
    sizes = np.bincount(codes, weights)
    present = np.flatnonzero(sizes)
    if len(present) < 2:
        return present, np.empty(0)
    if data.target.numeric:
        sums = [np.bincount(codes, weights * (y - y.mean()))]
    else:
        sums = [np.bincount(codes, weights * (y == k)) for k in np.flatnonzero(np.bincount(y))]
    return present, np.array([sizes, *sums]).T[present]


def _one_against_rest(column: Column, sums: Floats) -> Groups:
    # With two categories, "the first" and "the second" are the same question.
    return sums[: 1 if len(sums) == 2 else None], lambda way: np.array([way])


def _groupings(column: Column, sums: Floats) -> Groups:
    n_categories, n_classes = len(sums), sums.shape[1] - 1
    if n_categories > FEW and n_classes <= 2:
        return _ordered_groupings(sums)
    if n_categories > MOST:
        raise mistake(
            "Column '{name}' has {n} categories. With more than two classes every grouping "
            "must be tried, which dtlab does up to {most}. Merge some, or use subsets=False.",
            name=column.name,
            n=n_categories,
            most=MOST,
        )
    members = _all_groups(n_categories)
    return members @ sums, lambda way: np.flatnonzero(members[way])


def _ordered_groupings(sums: Floats) -> Groups:
    """Sort the categories by mean, or by one class's share: a best grouping cuts that order."""
    order = (sums[:, 1] / sums[:, 0]).argsort(kind="stable")

    def group(way: int) -> Ints:
        sides = np.sort(order[: way + 1]), np.sort(order[way + 1 :])
        return min(sides, key=lambda side: (len(side), side[0]))

    return sums[order].cumsum(axis=0)[:-1], group


@cache
def _all_groups(n: int) -> Floats:
    """A row of 0s and 1s for the smaller side of each of the 2ⁿ⁻¹ − 1 groupings."""
    groups = [
        group
        for size in range(1, n // 2 + 1)
        for group in combinations(range(n), size)
        if 2 * size < n or group[0] == 0
    ]
    return np.array([[i in group for i in range(n)] for group in groups], dtype=float)
