"""Score every threshold of numeric columns: sort the rows, then keep running sums."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..columns import Column
from ..criteria import Criterion, Floats, Ints
from ..splits import Threshold
from ..tables import Data, Rows
from .candidate import NOT_ALLOWED, Candidate, impurity_removed, signals_of

BLOCK = 32_000  # cells scanned together: enough to be quick, few enough to stay in the cache


def threshold_candidates(
    data: Data, rows: Rows, columns: Sequence[Column], criterion: Criterion, tolerance: float
) -> Iterator[Candidate]:
    """`columns` are all the numeric ones, as in `data.ranks`."""
    signals, step = signals_of(data, rows), max(1, BLOCK // len(rows.at))
    no_rank = len(data.y)
    for start in range(0, len(columns), step):
        ranks, order = _sort(data.ranks[start : start + step].take(rows.at, axis=1), no_rank)
        gains = _scan(ranks, no_rank, order, rows, signals, criterion)
        bests = gains.max(axis=1, initial=NOT_ALLOWED).tolist()
        for column, its_order, its_gains, best in zip(
            columns[start:], order, gains, bests, strict=False
        ):
            if best > NOT_ALLOWED:
                cut, gain = partial(_cut, data, rows, column, its_order), best if best > 0 else 0.0
                yield Candidate(column, its_gains, cut, gain, tolerance, gain)


def _sort(ranks: np.ndarray, highest: int) -> tuple[np.ndarray, Ints]:
    """Each column's ranks in order, and the place that each came from.

    With the place written in the low bits of the rank, one plain sort of whole numbers
    gives both, several times faster than an argsort of the values.
    """
    bits = ranks.shape[1].bit_length()
    kind: Any = np.uint32 if bits + highest.bit_length() <= 32 else np.uint64
    keys = ranks.astype(kind, copy=False) << kind(bits)
    keys |= np.arange(keys.shape[1], dtype=kind)
    keys.sort()
    return keys >> kind(bits), (keys & kind(2**bits - 1)).astype(np.intp)


def _scan(
    ranks: np.ndarray,
    no_rank: int,
    order: Ints,
    rows: Rows,
    signals: list[np.ndarray],
    criterion: Criterion,
) -> Floats:
    """For each column, the gain of cutting after each of its values."""
    missing = ranks == no_rank if no_rank in ranks[:, -1].tolist() else None

    def running(amounts: Floats) -> tuple[Floats, Floats]:
        ordered = amounts.take(order)
        if missing is not None:
            ordered[missing] = 0
        sums = ordered.cumsum(axis=1, out=ordered)
        return sums[:, :-1], sums[:, -1:]

    # Dividing by all the rows, known or not, is C4.5's discount for missing values.
    forbidden = ranks[:, :-1] == ranks[:, 1:]
    if missing is None and rows.whole:  # the left side holds 1, 2, 3, … rows
        n = float(len(rows.at))
        sums = ((running(signal)[0], float(signal.sum())) for signal in signals)
        gains = impurity_removed(criterion, sums, len(signals), np.arange(1.0, n), n)
    else:
        n = float(rows.weights.sum())
        with np.errstate(divide="ignore", invalid="ignore"):  # cuts with an empty side
            pairs = (running(signal) for signal in signals)
            gains = impurity_removed(criterion, pairs, len(signals), *running(rows.weights))
        forbidden |= (ranks[:, 1:] == no_rank) | ~np.isfinite(gains)
    gains /= n
    np.putmask(gains, forbidden, NOT_ALLOWED)
    return gains


def _cut(data: Data, rows: Rows, column: Column, order: Ints, after: int) -> Threshold:
    below, above = data.x[column.position, rows.at[order[after : after + 2]]].tolist()
    return Threshold.halfway(column, below, above)
