"""Each column's best split at each node, and which column wins. All ties are settled here."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..criteria import TOLERANCE, Ints
from ..recipe import Recipe, Stop
from ..splits import Level, Split
from ..tables import Data
from . import screening
from .batch import NOT_ALLOWED, Batch, Proposals, Rejection
from .categories import propose_categories
from .thresholds import ThresholdScan

BATCH = 25_000  # rows searched together
BLOCK = 50_000  # cells scanned together: enough to be quick, few enough to stay in the cache


class Choice(NamedTuple):
    """The winner at one node."""

    split: Split
    gain: float  # 0 if it is within the tolerance of that
    score: float  # what the columns were ranked by
    most_gain: float  # of any column
    tolerance: float
    hopeless: bool  # it gains nothing, and the only rows that differ have no values


def best_splits(
    data: Data, level: Level, nodes: Sequence[int], recipe: Recipe
) -> Iterator[Choice | Stop]:
    """For each of these nodes, its winner, or the reason why it has none."""
    for run in level.in_runs(np.array(nodes, dtype=np.intp), BATCH):
        if data.columns:
            yield from _choices(Scoreboard(Batch(data, level.rows_of(run)), recipe))
        else:
            yield from [Stop.NO_SPLIT] * len(run)


def _choices(board: "Scoreboard") -> list[Choice | Stop]:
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


def _only_gaps_differ(board: "Scoreboard", node: int) -> bool:
    """Rows with no values go down every branch, so no split will ever part them from the rest."""
    batch, columns = board.batch, board.rejection[:, node] != Rejection.NO_SPLIT
    at = batch.rows.at[batch.starts[node] :][: batch.lengths[node]]
    answerable = ~np.isnan(batch.data.x[:, at][columns]).all(axis=0)
    return not np.ptp(batch.data.y[at[answerable]])


class Scoreboard:
    """Its arrays are [column, node]."""

    def __init__(self, batch: Batch, recipe: Recipe) -> None:
        self.batch, self.recipe = batch, recipe
        shape = len(batch.data.columns), len(batch.lengths)
        self.tolerance = np.full(shape[1], screening.SLACK) if recipe.screening else batch.tolerance
        self.gain, self.penalty, self.split_information = np.zeros((3, *shape))
        self.rejection = np.zeros(shape, dtype=int) + Rejection.NO_SPLIT
        # The best split is at `place` in proposals[source].
        self.source, self.place = np.zeros((2, *shape), dtype=np.intp)
        self.proposals: list[Proposals] = []
        for proposals in filter(None, self._propose()):
            self._take_best_of_each_column(proposals)
        if recipe.screening:
            screening.reject_below_average(self.gain, self.rejection, batch.data)
        self.score = self.gain
        # A column's split is picked by gain, as in C4.5: by ratio, a side of one row often wins.
        if recipe.by_ratio:
            useful = self.gain > self.tolerance
            self.score = np.divide(self.gain, self.split_information, np.zeros(shape), where=useful)
        self.tied = self._tied_for_best()

    def winners(self) -> Ints:
        """Each node's column. Of those that tie, a preferred one wins, or else the leftmost."""
        if not self.recipe.prefer:
            return self.tied.argmax(axis=0)
        ranks = np.array([self.recipe.preference(c.name) for c in self.batch.data.columns])
        order = ranks.argsort(kind="stable")
        return order[self.tied[order].argmax(axis=0)]

    def splits_of(self, columns: Ints) -> dict[int, Split]:
        """The best split of one column at each node, wherever that column is among the best."""
        cells, splits = (columns, np.arange(len(columns))), dict[int, Split]()
        sources, places = np.where(self.tied[cells], self.source[cells], -1), self.place[cells]
        for source in set(sources.tolist()) - {-1}:
            (nodes,) = (sources == source).nonzero()
            made = self.splits_at(self.proposals[source], places[nodes])
            splits.update(zip(nodes.tolist(), made, strict=True))
        return splits

    def splits_at(self, proposals: Proposals, places: Ints) -> Sequence[Split]:
        splits = proposals.splits_at(places)
        if self.recipe.screening and proposals.values:
            return [*screening.at_real_values(splits, self.batch.data)]
        return splits

    def _tied_for_best(self) -> np.ndarray:
        scores = np.where(self.rejection == Rejection.NONE, self.score, NOT_ALLOWED)
        best = np.maximum.reduce(scores)
        tied = (scores >= best - self.tolerance) & (scores > NOT_ALLOWED)
        if self.recipe.screening:
            for node in np.flatnonzero((tied & (scores < best)).any(axis=0)):
                tied[: screening.first_clear_best(scores[:, node]), node] = False
        return tied

    def _propose(self) -> Iterator[Proposals | None]:
        columns, step = self.batch.data.columns, max(1, BLOCK // len(self.batch.node))
        if cut := [column for column in columns if column.is_cut]:
            scan = ThresholdScan(self.batch, self.recipe)
            for first in range(0, len(cut), step):
                yield scan.propose(cut[first : first + step])
        others = [column for column in columns if not column.is_cut]
        for first in range(0, len(others), step):
            yield propose_categories(self.batch, others[first : first + step], self.recipe)

    def _take_best_of_each_column(self, proposals: Proposals) -> None:
        """Of a column's splits that tie, the lowest threshold or the first category wins."""
        gains, starts, nodes = proposals.gains, proposals.starts, proposals.nodes
        lengths, n_allowed = proposals.lengths, np.ones(len(starts))
        if self.recipe.min_leaf:  # a column with none allowed keeps them, to be shown
            allowed = self._large_enough(proposals)
            n_allowed = np.add.reduceat(allowed & (gains > NOT_ALLOWED), starts, dtype=int)
            gains[~allowed & (n_allowed > 0).repeat(lengths)] = NOT_ALLOWED
        best = np.maximum.reduceat(gains, starts)
        near = (gains >= (best - self.tolerance[nodes]).repeat(lengths)).nonzero()[0]
        places, cells = near[near.searchsorted(starts)], (proposals.columns, nodes)
        rejection = np.where(n_allowed, Rejection.NONE, Rejection.TOO_SMALL)
        gain = np.maximum(best, 0)
        if self.recipe.screening:
            for i in np.flatnonzero(gains[places] < best):
                places[i] = starts[i] + screening.first_clear_best(gains[starts[i] :][: lengths[i]])
            charges = screening.charged(proposals, places, n_allowed, self.batch)
            gain, self.penalty[cells], too_dear = charges
            rejection[too_dear] = Rejection.PENALTY
        self.gain[cells], self.place[cells], self.source[cells] = gain, places, len(self.proposals)
        self.rejection[cells] = np.where(best > NOT_ALLOWED, rejection, Rejection.NO_SPLIT)
        if self.recipe.by_ratio:
            self.split_information[cells] = proposals.split_information_at(places)
        self.proposals.append(proposals)

    def _large_enough(self, proposals: Proposals) -> np.ndarray:
        if self.recipe.screening:
            return screening.large_enough(proposals, self.batch.data, self.recipe.min_leaf)
        return proposals.sizes()[0] >= self.recipe.min_leaf * (1 - TOLERANCE)
