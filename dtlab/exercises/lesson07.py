"""Least-squares regression."""

from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import regression_tree
from ..measures import squared_error
from ..splits import Threshold
from ..wording import say, short
from .judge import call, insist, number


def _best_cut(xs: list[int], ys: list[int]) -> Threshold:
    split = regression_tree(pd.DataFrame({"x": xs, "y": ys}), max_depth=1).root.split
    assert isinstance(split, Threshold)
    return split


def exercise_1(answer: Any) -> str:
    values = np.array([2, 4, 9])
    mistakes = [
        (
            values.var(),
            say("That is the mean squared error. The textbook adds, and does not divide."),
        ),
        (values.mean(), say("That is the leaf's prediction. Now add up the squared misses.")),
        (abs(values - values.mean()).sum(), say("Square each miss before you add.")),
    ]
    number(answer, squared_error(values), mistakes)
    return say("The one far value causes more than half of it.")


def exercise_2(answer: Any) -> str:
    split = _best_cut([1, 2, 4, 8, 16], [3, 4, 5, 11, 12])
    low, high = map(int, split.between)
    mistakes = [
        (float(x), say("The right gap. Now take the midpoint of its two x values."))
        for x in range(low, high + 1)
    ]
    mistakes.append(((8 + 16) / 2, say("That is the widest gap in x. It is y that must be alike.")))
    number(answer, split.threshold, mistakes)
    return say("The gap is chosen by y, and the cut is placed by x.")


def exercise_3(answer: Any) -> str:
    cases = [
        ([1, 2, 3, 4], [1, 1, 1, 5], say("Is it a midpoint, and the one with the least error?")),
        (
            [1, 2, 3, 4, 5, 6, 7],
            [0, 4, 3, 4, 7, 6, 7],
            say("Add the two sums; do not average them."),
        ),
        ([9, 1, 5, 3], [8, 1, 7, 2], say("These x values are out of order.")),
        ([1, 1, 2, 2, 3], [0, 9, 9, 9, 9], say("Equal x values cannot be parted.")),
    ]
    for xs, ys, advice in cases:
        got, right = call(answer, xs, ys), _best_cut(xs, ys).threshold
        facts = {"xs": xs, "ys": ys, "got": got, "right": short(right), "advice": advice}
        insist(
            got == right, say("For {xs} and {ys} you return {got}, not {right}. {advice}", **facts)
        )
    return say("That search, repeated in each branch, is the whole algorithm.")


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
