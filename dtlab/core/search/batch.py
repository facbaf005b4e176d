"""The rows of several nodes side by side, ready to be sorted by each column and added up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..criteria import TOLERANCE, Floats, Ints
from ..splits import Split
from ..tables import Column, Data, Rows

NOT_ALLOWED = -np.inf
Mask = np.ndarray | None  # None if it would be False throughout


class Ranked(NamedTuple):
    """Each column's distinct values, in order, and every row's place among them."""

    values: list[Floats]
    ranks: np.ndarray  # [column, row]
    no_rank: int  # that of a row with no value: above all others
    gaps: list[bool]  # does the column have any?


_ranked: WeakKeyDictionary[Data, Ranked] = WeakKeyDictionary()


def ranked(data: Data) -> Ranked:
    """Worked out once for each table, since whole numbers sort several times faster."""
    if found := _ranked.get(data):
        return found
    no_rank = max([len(data.y), *(len(column.categories or ()) for column in data.columns)])
    gaps, values, ranks = np.isnan(data.x), [], np.empty(data.x.shape, dtype=np.uint32)
    with np.errstate(invalid="ignore"):  # a gap has no rank until the end
        for column, x in zip(data.columns, data.x, strict=True):
            distinct, places = np.unique(x, return_inverse=True) if column.is_cut else (x[:0], x)
            ranks[column.position] = places
            values.append(distinct)
    ranks[gaps] = no_rank
    _ranked[data] = found = Ranked(values, ranks, no_rank, np.logical_or.reduce(gaps, 1).tolist())
    return found


class Batch:
    """Some nodes to be searched. Each has a stretch of `rows`."""

    def __init__(self, data: Data, rows: Rows) -> None:
        rows, lengths = rows.in_order(), np.bincount(rows.node)
        self.data, self.rows, self.lengths = data, rows, lengths
        self.starts, self.node = lengths.cumsum() - lengths, rows.node
        self.sizes, self.whole = self.total(rows.weights), not np.count_nonzero(rows.weights != 1)
        self.tolerance, y = np.zeros(len(lengths)) + TOLERANCE, data.y[rows.at]
        if data.target.numeric:  # centring keeps the digits of targets near 1e9
            counts = data.weights[rows.at]
            y = y - self.each_row(y[self.starts])
            self.y = y - self.each_row(self.total(counts * y) / self.total(counts))
            self.tolerance *= self.total(counts * self.y**2) / self.total(counts)
            self.n_classes = np.zeros_like(lengths)
        else:  # each node numbers its own classes, so that absent ones cost nothing
            present = np.zeros((len(lengths), len(data.target.categories or ())), dtype=bool)
            present[self.node, y] = True
            numbered = present.cumsum(axis=1)
            self.y, self.n_classes = numbered[self.node, y] - 1, numbered[:, -1]
        self.most_classes = max(self.n_classes.tolist())
        # Node, rank and place share one whole number, so that one plain sort orders them all.
        self.ranked, self.place_bits = ranked(data), len(self.node).bit_length()
        bits = self.place_bits + self.ranked.no_rank.bit_length()
        kind = np.uint32 if bits + (len(lengths) - 1).bit_length() <= 32 else np.int64
        self.keys = (self.node << bits | np.arange(len(self.node))).astype(kind)

    def total(self, amounts: np.ndarray) -> np.ndarray:
        """The sum over each node's stretch, along the last axis."""
        return np.add.reduceat(amounts, self.starts, axis=-1)

    def each_row(self, amounts: np.ndarray) -> np.ndarray:
        """Each node's amount, repeated along its stretch."""
        return amounts.repeat(self.lengths, axis=-1)

    def sort(self, columns: Sequence[Column]) -> tuple[Ints, Mask, Mask]:
        """Order each node's rows by each column, with gaps last.

        Gives three arrays of [column, place]: where the row came from, whether its value is that
        of the place before, and whether it has no value.
        """
        positions, found = [column.position for column in columns], self.ranked
        keys = np.empty((len(columns), len(self.node)), dtype=self.keys.dtype)
        for its_keys, position in zip(keys, positions, strict=True):
            its_keys[:] = found.ranks[position].take(self.rows.at)
        keys <<= self.place_bits
        keys |= self.keys
        keys.sort()
        order = (keys & (2**self.place_bits - 1)).astype(np.intp, copy=False)
        if all(len(found.values[i]) == len(self.data.y) and not found.gaps[i] for i in positions):
            return order, None, None
        keys >>= self.place_bits
        repeats = np.zeros(keys.shape, dtype=bool)
        np.equal(keys[:, 1:], keys[:, :-1], out=repeats[:, 1:])
        if not any(found.gaps[i] for i in positions):
            return order, repeats, None
        return order, repeats, keys & (2 ** found.no_rank.bit_length() - 1) == found.no_rank


@dataclass(frozen=True)
class Proposals:
    """Every split of some columns, in runs: one run for each column at each node."""

    gains: Floats  # in a run, the lowest threshold or the first category comes first
    starts: Ints  # of each run
    columns: Ints
    nodes: Ints
    known: Floats  # the rows that have a value
    splits_at: Callable[[Ints], Sequence[Split]]  # made on demand, since most are never needed
    split_information_at: Callable[[Ints], Floats]  # given one place in each run
    sizes: Callable[[], tuple[Floats, Floats]]  # of each split's smallest and second largest branch
    values: Callable[[], Floats] | None = None  # on the left of each cut, if these are cuts
    by_order: np.ndarray | None = None  # are a run's groupings the cuts of one order?

    @property
    def lengths(self) -> Ints:
        return np.concatenate([self.starts[1:], [len(self.gains)]]) - self.starts


class Rejection:
    """Why a column's best split may not be taken. Plain numbers, since arrays hold them."""

    NONE, NO_AVERAGE, BELOW_AVERAGE, NO_GAIN = 0, 1, 2, 3
    TOO_SMALL, PENALTY, NO_SPLIT = 4, 5, 6  # these splits are not even valid
