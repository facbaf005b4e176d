"""Score every threshold of numeric columns: sort once, then keep running sums."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ..criteria import Criterion, Floats
from ..splits import Threshold
from ..tables import Column, Data, Rows
from .candidate import NOT_ALLOWED, Candidate, impurity_removed

BLOCK = 65_000  # cells scanned together: enough to be quick, few enough to stay in the cache


def threshold_candidates(
    data: Data, rows: Rows, columns: Sequence[Column], criterion: Criterion, tolerance: float
) -> Iterator[Candidate]:
    signals = _signals(data, rows)
    step = max(1, BLOCK // len(rows.at))
    for start in range(0, len(columns), step):
        block = columns[start : start + step]
        values = data.x[np.array([column.position for column in block])[:, None], rows.at]
        ordered, gains = _scan(values, rows.weights, signals, criterion)
        for i, best in enumerate(gains.max(axis=1, initial=NOT_ALLOWED).tolist()):
            if best > NOT_ALLOWED:
                cut, gain = partial(_cut, block[i], ordered[i]), max(best, 0.0)
                yield Candidate(block[i], gains[i], cut, gain, tolerance, gain)


def _signals(data: Data, rows: Rows) -> list[np.ndarray]:
    """What to keep running sums of: the centred target, or 'is it this class?' for each."""
    y = data.y[rows.at]
    if data.target.numeric:
        return [y - y.mean()]
    return [y == present for present in np.flatnonzero(np.bincount(y))]


def _scan(
    values: Floats, weights: Floats, signals: list[np.ndarray], criterion: Criterion
) -> tuple[Floats, Floats]:
    """Each column sorted, and the gain of cutting after each of its values."""
    order = values.argsort(axis=1)
    ordered = np.take_along_axis(values, order, axis=1)
    known = np.where(np.isnan(ordered), 0, weights[order])

    def running(amounts: Floats) -> tuple[Floats, Floats]:
        sums = amounts.cumsum(axis=1)
        return sums[:, :-1], sums[:, -1:]

    with np.errstate(divide="ignore", invalid="ignore"):  # cuts with an empty side go below
        sums = (running(known * signal[order]) for signal in signals)
        removed = impurity_removed(criterion, sums, *running(known))
    # Dividing by all the rows, known or not, is C4.5's discount for missing values.
    allowed = (ordered[:, :-1] < ordered[:, 1:]) & np.isfinite(removed)
    return ordered, np.where(allowed, removed / weights.sum(), NOT_ALLOWED)


def _cut(column: Column, ordered: Floats, after: int) -> Threshold:
    return Threshold.halfway(column, float(ordered[after]), float(ordered[after + 1]))
