"""Score every threshold of numeric columns: sort the rows, then keep running sums."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ..criteria import Criterion, Floats, Ints
from ..splits import Threshold
from ..tables import NO_RANK, Column, Data, Rows
from .candidate import NOT_ALLOWED, Candidate, impurity_removed, signals_of

BLOCK = 32_000  # cells scanned together: enough to be quick, few enough to stay in the cache


def threshold_candidates(
    data: Data, rows: Rows, columns: Sequence[Column], criterion: Criterion, tolerance: float
) -> Iterator[Candidate]:
    """`columns` are all the numeric ones, as in `data.ranks`."""
    signals, step = signals_of(data, rows), max(1, BLOCK // len(rows.at))
    for start in range(0, len(columns), step):
        ranks, order = _sort(data.ranks[start : start + step].take(rows.at, axis=1))
        gains = _scan(ranks, order, rows.weights, signals, criterion)
        for i, best in enumerate(gains.max(axis=1, initial=NOT_ALLOWED).tolist()):
            if best > NOT_ALLOWED:
                column, gain = columns[start + i], best if best > 0 else 0.0
                cut = partial(_cut, data, rows, column, order[i])
                yield Candidate(column, gains[i], cut, gain, tolerance, gain)


def _sort(ranks: np.ndarray) -> tuple[Ints, Ints]:
    """Each column's ranks in order, and the place that each came from.

    With the place written in the low bits of the rank, one plain sort of whole numbers
    gives both, several times faster than an argsort of the values.
    """
    keys = ranks.astype(np.int64)
    keys <<= 32
    keys |= np.arange(keys.shape[1])
    keys.sort()
    return keys >> 32, keys & 0xFFFFFFFF


def _scan(
    ranks: Ints, order: Ints, weights: Floats, signals: list[Floats], criterion: Criterion
) -> Floats:
    """For each column, the gain of cutting after each of its values."""
    missing = ranks == NO_RANK if ranks[:, -1].max() == NO_RANK else None

    def running(amounts: Floats) -> tuple[Floats, Floats]:
        ordered = amounts.take(order)
        if missing is not None:
            ordered[missing] = 0
        sums = ordered.cumsum(axis=1, out=ordered)
        return sums[:, :-1], sums[:, -1:]

    # Dividing by all the rows, known or not, is C4.5's discount for missing values.
    n, forbidden = weights.sum(), ranks[:, :-1] == ranks[:, 1:]
    if missing is None and (weights == 1).all():  # whole rows: the left side holds 1, 2, 3, …
        sums = ((running(signal)[0], signal.sum()) for signal in signals)
        gains = impurity_removed(criterion, sums, len(signals), np.arange(1.0, n), n)
    else:
        with np.errstate(divide="ignore", invalid="ignore"):  # cuts with an empty side
            sums = (running(signal) for signal in signals)
            gains = impurity_removed(criterion, sums, len(signals), *running(weights))
        forbidden |= (ranks[:, 1:] == NO_RANK) | ~np.isfinite(gains)
    gains /= n
    gains[forbidden] = NOT_ALLOWED
    return gains


def _cut(data: Data, rows: Rows, column: Column, order: Ints, after: int) -> Threshold:
    below, above = data.x[column.position, rows.at[order[after : after + 2]]].tolist()
    return Threshold.halfway(column, below, above)
