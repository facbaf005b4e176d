"""What real C4.5 asks of a candidate before its gain ratio counts.

1. Two branches must each hold `min_leaf` rows.
2. A numeric column pays for having had many cuts to choose from.
3. The gain must reach the average of the columns that passed 1 and 2.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..criteria import Floats
from ..splits import Split, Threshold
from ..tables import Column, Data, Rows
from .candidate import NOT_ALLOWED, Candidate, Rejection, branch_sizes, once_for_each_table

SLACK = 1e-6  # Weka takes numbers this close for equal
LEAST_GAP = 1e-5  # between two values with a cut between them
NEAR_AVERAGE = 1e-3
MANY_VALUED = 0.3  # categories for each row of the table


def screen(found: list[Candidate], data: Data, rows: Rows, min_leaf: float) -> None:
    """Mark the candidates that C4.5 refuses, and charge the numeric ones their penalty."""
    for candidate in found:
        candidate.tolerance = SLACK
        if candidate.column.numeric:
            _screen_numbers(candidate, data, rows, min_leaf)
        else:
            _screen_categories(candidate, data, rows, min_leaf)
    gains = [candidate.gain for candidate in averaged(found, data)]
    for candidate in found:
        if not candidate.valid:
            continue
        if not gains:
            candidate.rejection = Rejection.NO_AVERAGE
        elif candidate.gain < sum(gains) / len(gains) - NEAR_AVERAGE:
            candidate.rejection = Rejection.BELOW_AVERAGE
        elif candidate.gain == 0:
            candidate.rejection = Rejection.NO_GAIN


def averaged(found: list[Candidate], data: Data) -> list[Candidate]:
    """The valid candidates, but for columns like an ID, whose gain would set the bar too high."""

    def many_valued(column: Column) -> bool:
        return len(column.categories or ()) >= MANY_VALUED * len(data.y) - SLACK

    all_alike = all(map(many_valued, data.columns))
    return [c for c in found if c.valid and (all_alike or not many_valued(c.column))]


def least_side(known: float, n_classes: int, min_leaf: float) -> float:
    """The rows that a cut must leave on each side: more in a big node, up to 25."""
    tenth = 0.1 * known / n_classes
    return min_leaf if tenth <= min_leaf + SLACK else min(tenth, 25)


def first_clear_best(scores: Floats | Sequence[float]) -> int:
    """Weka's way to pick a best: go from the left, and change only for a clearly better score."""
    scores = np.asarray(scores)
    best, to_beat = int(scores.argmax()), 0.0
    records = np.flatnonzero(scores == np.maximum.accumulate(scores))
    for place, score in zip(records.tolist(), scores[records].tolist(), strict=True):
        if score > to_beat + SLACK:
            best, to_beat = place, score
    return best


def _screen_categories(candidate: Candidate, data: Data, rows: Rows, min_leaf: float) -> None:
    sizes = branch_sizes(candidate.split, data, rows)[0]
    if candidate.gain * sizes.sum() < SLACK:
        candidate.gain = 0.0
    if (sizes >= min_leaf - SLACK).sum() < 2:
        candidate.rejection = Rejection.TOO_SMALL


def _screen_numbers(candidate: Candidate, data: Data, rows: Rows, min_leaf: float) -> None:
    values = data.x[candidate.column.position].take(rows.at)
    order = values.argsort()
    values = values[order]
    sizes = np.where(np.isnan(values), 0, rows.weights[order]).cumsum()
    left, known = sizes[:-1], sizes[-1]
    least = least_side(known, len(data.target.categories or ()), min_leaf) - SLACK
    allowed = (values[:-1] + LEAST_GAP < values[1:]) & (left >= least) & (known - left >= least)
    if not allowed.any():
        candidate.rejection = Rejection.TOO_SMALL
        return
    candidate.gains = np.where(allowed, candidate.gains, NOT_ALLOWED)
    candidate.first_place = first_clear_best(candidate.gains)
    candidate.penalty = float(np.log2(allowed.sum()) / rows.weights.sum())
    candidate.gain = max(float(candidate.gains[candidate.first_place]), 0.0) - candidate.penalty
    if candidate.gain < SLACK:
        candidate.rejection = Rejection.PENALTY
    at_midpoint = candidate.split_at
    candidate.split_at = lambda place: _at_a_real_value(at_midpoint(place), data)


@once_for_each_table
def _in_order(data: Data) -> Floats:
    return np.sort(data.x, axis=1)


def _at_a_real_value(split: Split, data: Data) -> Threshold:
    """Move a midpoint down to a value that the table has, at this node or anywhere else."""
    assert isinstance(split, Threshold)
    values = _in_order(data)[split.column.position]
    place = values.searchsorted(split.threshold + SLACK, side="right") - 1
    place = min(place, values.searchsorted(split.between[1]) - 1)  # huge values round coarsely
    return replace(split, threshold=float(values[place]))
