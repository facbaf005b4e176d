"""One column's bid to split a node, and the arithmetic that all two-way splits share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..criteria import Criterion, Floats, Ints, x_log_x
from ..splits import Split
from ..tables import Column

NOT_ALLOWED = -np.inf


@dataclass(slots=True, eq=False)
class Candidate:
    column: Column
    gains: Floats  # for each way to split on it, lowest threshold or first category first
    split_at: Callable[[int], Split]  # builds a way's split; most are never needed
    gain: float  # the best of them
    tolerance: float
    score: float  # what columns are ranked by: the gain, unless the recipe says otherwise
    split_information: float | None = None

    @property
    def best_ways(self) -> Ints:
        return np.flatnonzero(self.gains >= self.gains.max() - self.tolerance)

    @property
    def split(self) -> Split:
        return self.split_at(int(self.best_ways[0]))


def impurity_removed(
    criterion: Criterion, sums: Iterable[tuple[Any, Any]], n_left: Any, n: Any
) -> Floats:
    """n · (impurity before − weighted impurity after), for many two-way splits at once.

    `sums` has a (left side, both sides) pair for each class, or one for the target's sum.
    """
    n_right = n - n_left
    if criterion == "entropy":  # n · H = n log n − Σ count log count
        removed = x_log_x(n) - x_log_x(n_left) - x_log_x(n_right)
        for left, both in sums:
            removed = removed + x_log_x(left) + x_log_x(both - left) - x_log_x(both)
        return removed
    # Gini is the squared error of the 0-or-1 answers to "is it this class?", so one formula
    # serves both: how far the left sum is from what a useless split would put there.
    surplus = sum((left - n_left * (both / n)) ** 2 for left, both in sums)
    return surplus * (n / (n_left * n_right))
