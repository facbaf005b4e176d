"""What real C4.5 asks of a candidate before its gain ratio counts.

1. Two branches must each hold `min_leaf` rows.
2. A numeric column pays for having had many cuts to choose from.
3. The gain must reach the average of the columns that passed 1 and 2.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..criteria import Floats, Numbers
from ..splits import Threshold
from ..tables import Data
from .batch import ranked

SLACK = 1e-6  # Weka takes numbers this close for equal
LEAST_GAP = 1e-5  # between two values with a cut between them
NEAR_AVERAGE = 1e-3
MANY_VALUED = 0.3  # categories for each row of the table


class Rejection:
    """Why a column's best split may not be taken. Plain numbers, since arrays hold them."""

    NONE, NO_AVERAGE, BELOW_AVERAGE, NO_GAIN = 0, 1, 2, 3
    TOO_SMALL, PENALTY, NO_SPLIT = 4, 5, 6  # these splits are not even valid


def least_side(known: Numbers, n_classes: int, min_leaf: float) -> Numbers:
    """The rows that a cut must leave on each side: more in a big node, up to 25."""
    tenth = 0.1 * known / n_classes
    return np.where(tenth <= min_leaf + SLACK, min_leaf, np.minimum(tenth, 25))


def cuts_allowed(
    values: Floats, n_left: np.ndarray, known: np.ndarray, data: Data, min_leaf: float
) -> np.ndarray:
    least = least_side(known, len(data.target.categories or ()), min_leaf) - SLACK
    apart = values + LEAST_GAP < np.roll(values, -1, axis=1)
    return apart & (np.minimum(n_left, known - n_left) >= least)


def in_the_average(data: Data) -> np.ndarray:
    """For each column: False if it is like an ID, whose gain would set the bar too high."""
    sizes = [0 if column.is_cut else len(column.categories or ()) for column in data.columns]
    many_valued = np.array(sizes) >= MANY_VALUED * data.weights.sum() - SLACK
    return ~many_valued | many_valued.all()


def reject_below_average(gains: Floats, rejections: np.ndarray, data: Data) -> None:
    """Both arrays are [column, node]."""
    valid = rejections == Rejection.NONE
    counted = valid & in_the_average(data)[:, None]
    average = (gains * counted).sum(axis=0) / counted.sum(axis=0).clip(1)
    rejections[valid & (gains == 0)] = Rejection.NO_GAIN
    rejections[valid & (gains < average - NEAR_AVERAGE)] = Rejection.BELOW_AVERAGE
    rejections[valid & ~counted.any(axis=0)] = Rejection.NO_AVERAGE


def first_clear_best(scores: Floats) -> int:
    """Weka's way to pick a best: go from the left, and change only for a clearly better score."""
    best, to_beat = int(scores.argmax()), 0.0
    records = np.flatnonzero(scores == np.maximum.accumulate(scores))
    for place, score in zip(records.tolist(), scores[records].tolist(), strict=True):
        if score > to_beat + SLACK:
            best, to_beat = place, score
    return best


def at_real_values(splits: list[Threshold], data: Data) -> Iterator[Threshold]:
    """Move each midpoint down to one of the column's values, at this node or anywhere else."""
    for split in splits:
        values = ranked(data).values[split.column.position]
        place = values.searchsorted(split.threshold + SLACK, side="right") - 1
        place = min(place, values.searchsorted(split.between[1]) - 1)  # huge values round coarsely
        yield replace(split, threshold=float(values[place]))
