"""One column's bid to split a node, and the arithmetic that all two-way splits share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ..criteria import Floats, Impurity, Ints, x_log_x
from ..splits import MISSING, Split, route
from ..tables import Column, Data, Rows

NOT_ALLOWED = -np.inf
Prepared = TypeVar("Prepared")


class Rejection(StrEnum):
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
    first_place: int = 0  # ways before this one have lost, however narrowly
    rejection: Rejection | None = None

    @property
    def valid(self) -> bool:
        return self.rejection not in (Rejection.TOO_SMALL, Rejection.PENALTY)

    @property
    def best_places(self) -> Ints:
        gains = self.gains[self.first_place :]
        return (gains >= gains[gains.argmax()] - self.tolerance).nonzero()[0] + self.first_place

    @property
    def split(self) -> Split:
        return self.split_at(int(self.best_places[0]))


def once_for_each_table(prepare: Callable[[Data], Prepared]) -> Callable[[Data], Prepared]:
    kept: WeakKeyDictionary[Data, Prepared] = WeakKeyDictionary()
    return lambda data: kept[data] if data in kept else kept.setdefault(data, prepare(data))


def is_whole(rows: Rows) -> bool:
    return not np.count_nonzero(rows.weights != 1)


def summands_of(data: Data, rows: Rows) -> list[np.ndarray]:
    """What to add up on each side: the centred target, or 'is it this class?' for each."""
    y = data.y[rows.at]
    if data.target.numeric:
        return [rows.weights * (y - y.sum() / len(y))]
    summands = [y == present for present in np.bincount(y).nonzero()[0].tolist()]
    if is_whole(rows):  # running sums of whole numbers are five times quicker
        return [summand.astype(np.intp) for summand in summands]
    return [rows.weights * summand for summand in summands]


def branch_sizes(split: Split, data: Data, rows: Rows) -> tuple[Floats, float]:
    """The rows that have each branch's value, and the rows that have none."""
    sizes = np.bincount(route(split, data.x, rows) - MISSING, rows.weights)
    return sizes[2:].astype(float, copy=False), float(sizes[0])


def impurity_removed(
    impurity: Impurity, sums: Iterator[tuple[Any, Any]], n_sums: int, n_left: Any, n: Any
) -> Floats:
    """n · (impurity before − weighted impurity after), for many two-way splits at once.

    `sums` has a (left side, both sides) pair for each class, or one for the target's sum.
    """
    n_right = n - n_left
    if impurity == "entropy":  # n · H = n log n − Σ count log count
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
