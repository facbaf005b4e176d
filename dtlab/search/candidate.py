"""One column's bid to split a node, and the arithmetic that all two-way splits share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from ..columns import Column
from ..criteria import Criterion, Floats, Ints, x_log_x
from ..splits import MISSING, Split, route
from ..tables import Data, Rows

NOT_ALLOWED = -np.inf


class Refusal(StrEnum):
    """Why real C4.5 will not take a candidate, whatever its gain ratio."""

    TOO_SMALL = "too_small"
    PENALTY = "penalty"
    NO_AVERAGE = "no_average"
    BELOW_AVERAGE = "below_average"
    NO_GAIN = "no_gain"


@dataclass(slots=True, eq=False)
class Candidate:
    column: Column
    gains: Floats  # for each way to split on it, lowest threshold or first category first
    split_at: Callable[[int], Split]  # builds a way's split; most are never needed
    gain: float  # the best of them, less any penalty
    tolerance: float
    score: float  # what columns are ranked by: the gain, unless the recipe says otherwise
    split_information: float | None = None
    ordered: bool = False  # its groupings are the cuts of one order of the categories
    # The rest is set only by real C4.5's screening.
    penalty: float = 0.0
    first_way: int = 0  # ways before this one have lost, however narrowly
    refusal: Refusal | None = None

    @property
    def valid(self) -> bool:
        return self.refusal not in (Refusal.TOO_SMALL, Refusal.PENALTY)

    @property
    def best_ways(self) -> Ints:
        gains = self.gains[self.first_way :]
        return (gains >= gains[gains.argmax()] - self.tolerance).nonzero()[0] + self.first_way

    @property
    def split(self) -> Split:
        return self.split_at(int(self.best_ways[0]))


def signals_of(data: Data, rows: Rows) -> list[np.ndarray]:
    """What to add up on each side: the centred target, or 'is it this class?' for each."""
    y = data.y[rows.at]
    if data.target.numeric:
        return [rows.weights * (y - y.sum() / len(y))]
    signals = [y == present for present in np.bincount(y).nonzero()[0].tolist()]
    if rows.whole:  # running sums of whole numbers are five times quicker
        return [signal.astype(np.intp) for signal in signals]
    return [rows.weights * signal for signal in signals]


def branch_sizes(split: Split, data: Data, rows: Rows) -> tuple[Floats, float]:
    """The rows that have each branch's value, and the rows that have none."""
    sizes = np.bincount(route(split, data.x, rows) - MISSING, rows.weights)
    return sizes[2:].astype(float, copy=False), float(sizes[0])


def impurity_removed(
    criterion: Criterion, sums: Iterator[tuple[Any, Any]], n_sums: int, n_left: Any, n: Any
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
    surpluses = (left - n_left * (both / n) for left, both in sums)
    squares = (np.square(surplus, out=surplus) for surplus in surpluses)
    if n_sums == 2:  # what one class has too many of, the other has too few
        removed, scale = next(squares), 2 * n
    else:
        removed, scale = sum(squares, next(squares)), n
    removed *= scale / (n_left * n_right)
    return removed
