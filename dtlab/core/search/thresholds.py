"""Score every threshold of numeric columns: sort the rows, then keep running sums."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..criteria import Floats, Impurity, Ints
from ..splits import Threshold
from ..tables import Column, Data, Rows
from .candidate import (
    NOT_ALLOWED,
    Candidate,
    impurity_removed,
    is_whole,
    once_for_each_table,
    summands_of,
)

BLOCK = 32_000  # cells scanned together: enough to be quick, few enough to stay in the cache


def threshold_candidates(
    data: Data, rows: Rows, columns: Sequence[Column], impurity: Impurity, tolerance: float
) -> Iterator[Candidate]:
    """`columns` are all the numeric ones, as in `_ranks`."""
    summands, step = summands_of(data, rows), max(1, BLOCK // len(rows.at))
    no_rank = len(data.y)
    for start in range(0, len(columns), step):
        ranks, order = _sort(_ranks(data)[start : start + step].take(rows.at, axis=1), no_rank)
        gains = _scan(ranks, no_rank, order, rows, summands, impurity)
        bests = gains.max(axis=1, initial=NOT_ALLOWED).tolist()
        for column, its_order, its_gains, best in zip(
            columns[start:], order, gains, bests, strict=False
        ):
            if best > NOT_ALLOWED:
                cut, gain = partial(_cut, data, rows, column, its_order), best if best > 0 else 0.0
                yield Candidate(column, its_gains, cut, gain, tolerance, gain)


@once_for_each_table
def _ranks(data: Data) -> np.ndarray:
    """For each numeric column, every value's place among the distinct ones.

    A missing value has the number of rows for its rank, so it sorts last.
    """
    numbers = [data.x[column.position] for column in data.columns if column.numeric]
    ranks = np.empty((len(numbers), len(data.y)), dtype=np.uint32)
    for places, values in zip(ranks, numbers, strict=True):
        places[:] = np.unique(values, return_inverse=True)[1]
        places[np.isnan(values)] = len(values)
    return ranks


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
    summands: list[np.ndarray],
    impurity: Impurity,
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
    if missing is None and is_whole(rows):  # the left side holds 1, 2, 3, … rows
        n = float(len(rows.at))
        sums = ((running(summand)[0], float(summand.sum())) for summand in summands)
        gains = impurity_removed(impurity, sums, len(summands), np.arange(1.0, n), n)
    else:
        n = float(rows.weights.sum())
        with np.errstate(divide="ignore", invalid="ignore"):  # cuts with an empty side
            pairs = (running(summand) for summand in summands)
            gains = impurity_removed(impurity, pairs, len(summands), *running(rows.weights))
        forbidden |= (ranks[:, 1:] == no_rank) | ~np.isfinite(gains)
    gains /= n
    np.putmask(gains, forbidden, NOT_ALLOWED)
    return gains


def _cut(data: Data, rows: Rows, column: Column, order: Ints, after: int) -> Threshold:
    below, above = data.x[column.position, rows.at[order[after : after + 2]]].tolist()
    return Threshold.halfway(column, below, above)
