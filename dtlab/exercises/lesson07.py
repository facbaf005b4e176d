"""Least-squares regression."""

from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..core.algorithms import regression_tree
from ..core.measures import squared_error
from ..core.splits import Threshold
from ..data.bundled import load
from ..wording import language, say, short
from . import quantities
from .cases import Case, try_cases
from .exam import tree_problem
from .judging import insist
from .question import Question, Worked, by_rule, number


def _best_cut(xs: list[int], ys: list[int]) -> Threshold:
    split = regression_tree(pd.DataFrame({"x": xs, "y": ys}), max_depth=1).root.split
    assert isinstance(split, Threshold)
    return split


def _cut_with_bugs(xs: list[int], ys: list[int]) -> Worked:
    def by_place(rows: list[tuple[int, int]]) -> float:
        """The list is cut between two of its places, whatever their x."""
        x, y = zip(*rows, strict=True)
        k = min(range(1, len(x)), key=lambda k: squared_error(y[:k]) + squared_error(y[k:]))
        return (x[k - 1] + x[k]) / 2

    rows = list(zip(xs, ys, strict=True))
    slips = {
        say("That takes the rows as they come. Put them in order of x first."): by_place(rows),
        say("Equal x values cannot be parted."): by_place(sorted(rows)),
    }
    return quantities.best_cut(xs, ys).plus(slips)


def exercise_1() -> Question:
    values = np.array([2, 4, 9])
    slips = {
        "per_row": values.var(),
        say("That is the leaf's prediction. Now add up the squared misses."): values.mean(),
        "absolute_error": abs(values - values.mean()).sum(),
    }
    praise = say("The one far value causes more than half of it.")
    return number(squared_error(values), slips, praise=praise)


def exercise_2() -> Question:
    split = _best_cut([1, 2, 4, 8, 16], [3, 4, 5, 11, 12])
    low, high = map(int, split.between)
    beside = [x for x in range(low, high + 1) if x != split.threshold]
    slips = {
        say("The right gap. Now take the midpoint of its two x values."): beside,
        say("That is the widest gap in x. It is y that must be alike."): (8 + 16) / 2,
    }
    praise = say("The gap is chosen by y, and the cut is placed by x.")
    return number(split.threshold, slips, praise=praise)


@by_rule
def exercise_3(answer: Any) -> str:
    inputs = [
        ([1, 2, 3, 4], [1, 1, 1, 5]),
        ([9, 1, 5, 3], [8, 1, 7, 2]),
        ([1, 1, 2, 2, 3], [0, 9, 9, 9, 9]),
        ([1, 2, 3, 4, 5, 6, 7], [0, 4, 3, 4, 7, 6, 7]),
    ]
    cases = [Case(f"xs = {xs}, ys = {ys}", [xs, ys], *_cut_with_bugs(xs, ys)) for xs, ys in inputs]
    try_cases(answer, cases)
    return say("That search, repeated in each branch, is the whole algorithm.")


@by_rule
def exercise_4(answer: Any) -> str:
    fits = isinstance(answer, list | tuple) and all(isinstance(y, Real) for y in answer)
    insist(fits and len(answer) == 6, say("Give a list of six numbers."))
    tree = regression_tree(pd.DataFrame({"x": range(6), "y": answer}), max_leaves=3)
    greedy = sum(leaf.error for leaf in tree.leaves)
    best = min(
        sum(map(squared_error, np.split(np.array(answer), cuts)))
        for cuts in combinations(range(1, 6), 2)
    )
    facts = {"greedy": short(greedy), "best": short(best)}
    insist(greedy > best + 1e-9, say("Here greedy is the best: both leave {best}.", **facts))
    return say("The greedy tree leaves {greedy}, and the best staircase only {best}.", **facts)


def exercise_5() -> Question:
    tree = regression_tree(load("rents", language()), max_depth=2)
    praise = say("Distance saved nothing at the root, and still won among the small flats.")
    return tree_problem(tree, "squared_error", praise)
