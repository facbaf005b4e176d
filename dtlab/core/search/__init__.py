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
    columns = board.winners()
    cells, found = (columns, np.arange(len(columns))), list[Choice | Stop]()
    most_gain = np.maximum.reduce(board.gain * (board.rejection == Rejection.NONE))
    numbers = np.array([board.gain[cells], board.score[cells], most_gain, board.tolerance]).tolist()
    splits = board.splits_of(columns)
    for node, (gain, score, most, tolerance) in enumerate(zip(*numbers, strict=True)):
        if split := splits.get(node):
            useful = gain > tolerance
            hopeless = not useful and _only_gaps_differ(board, node)
            found.append(Choice(split, gain * useful, score, most, tolerance, hopeless))
        elif (board.rejection[:, node] == Rejection.NO_SPLIT).all():
            found.append(Stop.NO_SPLIT)
        else:
            found.append(Stop.SCREENED if board.recipe.screening else Stop.LEAF_SIZE)
    return found


def _only_gaps_differ(board: Scoreboard, node: int) -> bool:
    """Rows with no values go down every branch, so no split will ever part them from the rest."""
    batch, columns = board.batch, board.rejection[:, node] != Rejection.NO_SPLIT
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
