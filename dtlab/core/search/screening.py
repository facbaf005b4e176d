"""What real C4.5 asks of a candidate before its gain ratio counts.

1. Two branches must each hold `min_leaf` rows.
2. A numeric column pays for having had many cuts to choose from.
3. The gain must reach the average of the columns that passed 1 and 2.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..criteria import Floats, Ints, Numbers
from ..splits import Split, Threshold
from ..tables import Data
from .batch import Batch, Proposals, Rejection, ranked

SLACK = 1e-6  # Weka takes numbers this close for equal
LEAST_GAP = 1e-5  # between two values with a cut between them
NEAR_AVERAGE = 1e-3
MANY_VALUED = 0.3  # categories for each row of the table


def least_side(known: Numbers, n_classes: int, min_leaf: float) -> Numbers:
    """The rows that a cut must leave on each side: more in a big node, up to 25."""
    tenth = 0.1 * known / n_classes
    return np.where(tenth <= min_leaf + SLACK, min_leaf, np.minimum(tenth, 25))


def large_enough(proposals: Proposals, data: Data, min_leaf: float) -> np.ndarray:
    second_largest = proposals.sizes()[1]
    if not proposals.values:
        return second_largest >= min_leaf - SLACK
    least = least_side(proposals.known, len(data.target.categories or ()), min_leaf) - SLACK
    values = proposals.values()
    apart = values + LEAST_GAP < np.roll(values, -1)
    return apart & (second_largest >= least.repeat(proposals.lengths))


def charged(
    proposals: Proposals, places: Ints, n_cuts: np.ndarray, batch: Batch
) -> tuple[Floats, Floats, np.ndarray]:
    """For the split at each place: its gain less its penalty, that penalty, and if it fails by it.

    Numbers pay the bits that it takes to name one cut of many.
    """
    gain = proposals.gains[places].clip(0)
    if not proposals.values:
        nothing = np.zeros(len(gain))
        return np.where(gain * proposals.known < SLACK, 0, gain), nothing, nothing > 0
    penalty = np.log2(n_cuts.clip(1)) / batch.sizes[proposals.nodes]
    return gain - penalty, penalty, (n_cuts > 0) & (gain - penalty < SLACK)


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


def at_real_values(splits: Sequence[Split], data: Data) -> Iterator[Split]:
    """Move each midpoint down to one of the column's values, at this node or anywhere else."""
    for split in splits:
        assert isinstance(split, Threshold)
        values = ranked(data).values[split.column.position]
        place = values.searchsorted(split.threshold + SLACK, side="right") - 1
        place = min(place, values.searchsorted(split.between[1]) - 1)  # huge values round coarsely
        yield replace(split, threshold=float(values[place]))
