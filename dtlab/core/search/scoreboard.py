"""Each column's best split at each node, and which column wins. All ties are settled here."""

from collections.abc import Iterator

import numpy as np

from ..criteria import Floats, Ints
from ..recipe import Recipe
from ..splits import Split
from . import screening
from .batch import NOT_ALLOWED, Batch, Proposals
from .categories import propose_categories
from .screening import SLACK, Rejection
from .thresholds import ThresholdScan

BLOCK = 50_000  # cells scanned together: enough to be quick, few enough to stay in the cache


class Scoreboard:
    """Its arrays are [column, node]."""

    def __init__(self, batch: Batch, recipe: Recipe) -> None:
        self.batch, self.recipe = batch, recipe
        shape = len(batch.data.columns), len(batch.lengths)
        self.tolerance = np.full(shape[1], SLACK) if recipe.screening else batch.tolerance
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
            made = self.proposals[source].splits_at(places[nodes])
            splits.update(zip(nodes.tolist(), made, strict=True))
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
        lengths = np.concatenate([starts[1:], [len(gains)]]) - starts
        n_allowed = np.ones(len(starts))
        if proposals.allowed is not None:  # a column with none allowed keeps them, to be shown
            n_allowed = np.add.reduceat(
                proposals.allowed & (gains > NOT_ALLOWED), starts, dtype=int
            )
            gains[~proposals.allowed & (n_allowed > 0).repeat(lengths)] = NOT_ALLOWED
        best = np.maximum.reduceat(gains, starts)
        near = (gains >= (best - self.tolerance[nodes]).repeat(lengths)).nonzero()[0]
        places, cells = near[near.searchsorted(starts)], (proposals.columns, nodes)
        rejection = np.where(n_allowed, Rejection.NONE, Rejection.TOO_SMALL)
        gain = np.maximum(best, 0)
        if self.recipe.screening:
            for i in np.flatnonzero(gains[places] < best):
                places[i] = starts[i] + screening.first_clear_best(gains[starts[i] :][: lengths[i]])
            gain = self._charged(proposals, gains[places].clip(0), n_allowed, rejection)
        self.gain[cells], self.place[cells], self.source[cells] = gain, places, len(self.proposals)
        self.rejection[cells] = np.where(best > NOT_ALLOWED, rejection, Rejection.NO_SPLIT)
        if self.recipe.by_ratio:
            self.split_information[cells] = proposals.split_information_at(places)
        self.proposals.append(proposals)

    def _charged(
        self, proposals: Proposals, gain: Floats, n_cuts: np.ndarray, rejection: np.ndarray
    ) -> Floats:
        """In real C4.5, numbers pay the bits that it takes to name one cut of many."""
        if not self.batch.data.columns[proposals.columns[0]].is_cut:
            return np.where(gain * proposals.known < SLACK, 0, gain)
        penalty = np.log2(n_cuts.clip(1)) / self.batch.sizes[proposals.nodes]
        self.penalty[proposals.columns, proposals.nodes] = penalty
        rejection[(n_cuts > 0) & (gain - penalty < SLACK)] = Rejection.PENALTY
        return gain - penalty
