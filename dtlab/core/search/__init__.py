"""Find the best split of each node. The grower and `explain` both ask here.

It gives what trying every split with criteria.py would, but in arrays, for many nodes at once:

level        many nodes of one depth, and their rows
batch        some of those nodes, sorted by each column
thresholds   the gain of every cut, from running sums
categories   the gain of every split of categories, from tallies
screening    real C4.5's tests
scoreboard   each column's best, and the winner; ties
router       many rows going down splits together
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..criteria import Floats, Ints
from ..recipe import Recipe, Stop
from ..splits import Split
from ..tables import Column, Data, Rows
from .batch import Batch
from .level import Level
from .scoreboard import Scoreboard
from .screening import Rejection

BATCH = 25_000  # rows searched together


class Choice(NamedTuple):
    """The winner at one node."""

    split: Split
    gain: float  # 0 if it is within the tolerance of that
    score: float  # what the columns were ranked by
    most_gain: float  # of any column
    tolerance: float
    hopeless: bool  # it gains nothing, and the only rows that differ have no values


def best_splits(level: Level, nodes: Sequence[int], recipe: Recipe) -> Iterator[Choice | Stop]:
    """For each of these nodes, its winner, or the reason why it has none."""
    for part in level.in_parts(np.array(nodes, dtype=np.intp), BATCH):
        if level.data.columns:
            yield from _choices(Scoreboard(Batch(level.data, *level.gather(part)), recipe))
        else:
            yield from [Stop.NO_SPLIT] * len(part)


def _choices(board: Scoreboard) -> list[Choice | Stop]:
    refused = Stop.SCREENED if board.recipe.screening else Stop.LEAF_SIZE
    offered = board.rejection != Rejection.NO_SPLIT
    found: list[Choice | Stop] = [refused if o else Stop.NO_SPLIT for o in offered.any(axis=0)]
    most_gain = np.where(board.rejection == Rejection.NONE, board.gain, 0).max(axis=0)
    winners, has_winner = board.winners(), board.tied.any(axis=0)
    source = board.source[winners, np.arange(len(winners))]
    for i in set(source[has_winner].tolist()):
        nodes = np.flatnonzero(has_winner & (source == i))
        cells, tolerance = (winners[nodes], nodes), board.tolerance[nodes]
        gain = np.where(board.gain[cells] > tolerance, board.gain[cells], 0)
        numbers = np.array([gain, board.score[cells], most_gain[nodes], tolerance]).T.tolist()
        splits = board.proposals[i].splits_at(board.place[cells])
        for node, split, (its_gain, *rest) in zip(nodes.tolist(), splits, numbers, strict=True):
            hopeless = not its_gain and _only_gaps_differ(board.batch, node, offered[:, node])
            found[node] = Choice._make((split, its_gain, *rest, hopeless))
    return found


def _only_gaps_differ(batch: Batch, node: int, columns: np.ndarray) -> bool:
    """Rows with no values go down every branch, so no split will ever part them from the rest."""
    at = batch.rows.at[batch.starts[node] :][: batch.lengths[node]]
    answerable = ~np.isnan(batch.data.x[:, at][columns]).all(axis=0)
    return not np.ptp(batch.data.y[at[answerable]])


@dataclass(frozen=True, eq=False)
class Candidate:
    """One column's part of the scoreboard at one node, for an explanation."""

    column: Column
    gains: Floats  # of each of its splits, the lowest threshold or first category first
    split_at: Callable[[int], Split]
    best: int  # the place of its best split
    gain: float  # less any penalty
    penalty: float
    split_information: float | None
    score: float
    tolerance: float
    rejection: int
    tied: bool  # for the best score
    by_order: bool  # its groupings are the cuts of one order of the categories

    @property
    def valid(self) -> bool:
        return self.rejection < Rejection.TOO_SMALL

    @property
    def split(self) -> Split:
        return self.split_at(self.best)

    @property
    def best_places(self) -> Ints:
        """Its best split, and the later ones that tie with it."""
        gains = self.gains[self.best :]
        return np.flatnonzero(gains >= gains.max() - self.tolerance) + self.best


def candidates(data: Data, rows: Rows, recipe: Recipe) -> list[Candidate]:
    """The best split of each column that can split these rows, from left to right."""
    board = Scoreboard(Batch(data, rows, np.array([len(rows.at)])), recipe)
    offered = board.rejection[:, 0] != Rejection.NO_SPLIT
    return [_candidate(board, column) for column in data.columns if offered[column.position]]


def winners(found: list[Candidate], recipe: Recipe) -> list[Candidate]:
    """All that tie for the best score, beginning with the one that is taken."""
    return sorted((c for c in found if c.tied), key=lambda c: recipe.preference(c.column.name))


def _candidate(board: Scoreboard, column: Column) -> Candidate:
    cell = column.position, 0
    proposals = board.proposals[board.source[cell]]
    run = proposals.columns.tolist().index(column.position)
    start, end = [*proposals.starts.tolist(), len(proposals.gains)][run : run + 2]
    return Candidate(
        column=column,
        gains=proposals.gains[start:end],
        split_at=lambda place: proposals.splits_at(np.array([start + place]))[0],
        best=int(board.place[cell]) - start,
        gain=float(board.gain[cell]),
        penalty=float(board.penalty[cell]),
        split_information=float(board.split_information[cell]) if board.recipe.by_ratio else None,
        score=float(board.score[cell]),
        tolerance=float(board.tolerance[0]),
        rejection=int(board.rejection[cell]),
        tied=bool(board.tied[cell]),
        by_order=proposals.by_order is not None and bool(proposals.by_order[run]),
    )
