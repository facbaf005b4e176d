"""Score the ways to split categorical columns, from one tally of them all."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from ...wording import refusal
from ..criteria import Floats, Impurity, Ints, information_gain
from ..recipe import Recipe
from ..splits import Multiway, Split, Subset
from ..tables import Column, Data, Rows
from .candidate import Candidate, impurity_removed, once_for_each_table, summands_of

FEW = 5  # up to 15 groupings: try them all, as a student would
MOST = 15  # 16,383 groupings, where no shortcut is known

Groups = tuple[Floats, Callable[[int], Ints]]  # each way's left-hand sums, and its categories


def category_candidates(
    data: Data, rows: Rows, columns: Sequence[Column], recipe: Recipe, tolerance: float
) -> Iterator[Candidate]:
    n = rows.weights.sum()
    owners, codes, sums = _tally(data, rows)
    if recipe.branches == "one_against_rest":  # every category of every column at once
        known = np.array([np.bincount(owners, amounts) for amounts in sums.T], float).T[owners]
        each_alone = _gains(recipe.impurity, sums, known, n)
    ends = np.bincount(owners, minlength=len(columns)).cumsum().tolist()
    for column, start, end in zip(columns, [0, *ends], ends, strict=False):
        if end - start < 2:
            continue
        here, its_sums, ordered = codes[start:end], sums[start:end], False
        if recipe.branches == "one_against_rest":
            # With two categories, "the first" and "the second" are the same question.
            gains = each_alone[start : start + 1 if end - start == 2 else end]
            split_at: Callable[[int], Split] = partial(_subset, column, here, lambda place: [place])
        elif recipe.branches == "groupings":
            ordered = len(here) > FEW and sums.shape[1] - 1 <= 2  # two classes, or regression
            left, group = _ordered_groupings(its_sums) if ordered else _groupings(column, its_sums)
            gains = _gains(recipe.impurity, left, its_sums.sum(axis=0), n)
            split_at = partial(_subset, column, here, group)
        else:
            gains = np.array([information_gain(its_sums[:, 1:], n - its_sums[:, 0].sum())])
            if recipe.empty_branches:  # those absent here become empty leaves
                here = np.arange(len(column.categories or ()))
            split_at = partial(_multiway, column, here)
        gain = max(float(gains[gains.argmax()]), 0.0)
        yield Candidate(column, gains, split_at, gain, tolerance, gain, ordered=ordered)


@once_for_each_table
def _numbered_categories(data: Data) -> tuple[Ints, Ints, Ints]:
    """The categories of all columns, numbered in one run, so that one count serves them all.

    Gives the number of each [row, categorical column], then each number's column and code.
    """
    named = [column for column in data.columns if not column.numeric]
    sizes = np.array([len(column.categories or ()) for column in named])
    starts, owners = sizes.cumsum() - sizes, np.arange(len(named)).repeat(sizes)
    numbered = data.x[[column.position for column in named]].T + starts
    numbered[np.isnan(numbered)] = len(owners)
    return numbered.astype(np.intp, order="C"), owners, np.arange(len(owners)) - starts[owners]


def _tally(data: Data, rows: Rows) -> tuple[Ints, Ints, Floats]:
    """For each category here: its column, its code, and its rows followed by its summands' sums."""
    numbered, owners, codes = _numbered_categories(data)
    here = numbered.take(rows.at, axis=0).ravel()
    amounts = rows.weights, *summands_of(data, rows)
    sums = [np.bincount(here, each.repeat(numbered.shape[1]), len(codes) + 1) for each in amounts]
    present = sums[0][:-1].nonzero()[0]  # the last number gathers the empty cells
    return owners[present], codes[present], np.array([each[present] for each in sums], float).T


def _gains(impurity: Impurity, left: Floats, known: Floats, n: float) -> Floats:
    """From the tally of each way's left side, and that of all the rows with a value."""
    pairs = zip(left.T[1:], known.T[1:], strict=True)
    with np.errstate(divide="ignore", invalid="ignore"):  # a sliver of a row can round to nothing
        removed = impurity_removed(impurity, pairs, left.shape[1] - 1, left.T[0], known.T[0])
    return np.where(np.isfinite(removed), removed / n, 0.0)


def _multiway(column: Column, codes: Ints, place: int) -> Multiway:
    return Multiway(column, tuple(codes.tolist()))


def _subset(column: Column, codes: Ints, group: Callable[[int], Any], place: int) -> Subset:
    return Subset(column, tuple(codes[group(place)].tolist()))


def _groupings(column: Column, sums: Floats) -> Groups:
    n_categories = len(sums)
    if n_categories > MOST:
        raise refusal(
            "Column '{name}' has {n} categories. With more than two classes every grouping "
            "must be tried, which dtlab does up to {most}. Merge some, or use subsets=False.",
            name=column.name,
            n=n_categories,
            most=MOST,
        )
    members = _all_groups(n_categories)
    return members @ sums, lambda place: np.flatnonzero(members[place])


def _ordered_groupings(sums: Floats) -> Groups:
    """Sort the categories by mean, or by one class's share: a best grouping cuts that order."""
    order = (sums[:, 1] / sums[:, 0]).argsort(kind="stable")

    def group(place: int) -> Ints:
        sides = np.sort(order[: place + 1]), np.sort(order[place + 1 :])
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
