"""Each column's part of the search at one node, for an explanation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..criteria import Floats, Ints
from ..recipe import Recipe
from ..splits import Split
from ..tables import Column, Data, Rows
from .batch import Batch, Rejection
from .scoreboard import Scoreboard


@dataclass(frozen=True, eq=False)
class Candidate:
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
    board = Scoreboard(Batch(data, rows), recipe)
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
        split_at=lambda place: board.splits_at(proposals, np.array([start + place]))[0],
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
