"""Send many rows down a tree together, one level at a time."""

from collections.abc import Sequence

import numpy as np

from ..criteria import Floats, Ints
from ..splits import NO_BRANCH, Split, Threshold
from ..tables import UNSEEN


class Router:
    """A tree as arrays. Nodes come breadth-first, so a node's children are neighbours."""

    def __init__(self, splits: Sequence[Split | None], sizes: Floats, answers: Floats) -> None:
        self.n_children = np.array([split.n_branches if split else 0 for split in splits])
        self.first_child = 1 + self.n_children.cumsum() - self.n_children
        self.column = np.array([split.column.position if split else 0 for split in splits])
        self.threshold = np.full(len(splits), np.nan)
        self.start = np.zeros(len(splits), dtype=np.intp)  # of a node's stretch of `branches`
        branches: list[int] = []
        for i, split in enumerate(splits):
            if isinstance(split, Threshold):
                self.threshold[i] = split.threshold
            elif split:
                codes = np.arange(UNSEEN, len(split.column.categories or ()), dtype=float)
                self.start[i] = len(branches) - UNSEEN
                branches += split.branch_of(codes).tolist()
        self.branches = np.array(branches, dtype=np.intp)

        parent = np.append(0, np.repeat(np.arange(len(splits)), self.n_children))
        self.share = sizes / sizes[parent]
        self.answers = np.where(sizes[:, None] > 0, answers, answers[parent])

    def answer(self, x: Floats) -> Floats:
        """Class shares (or one predicted number) for each row of x[column, row]."""
        n = x.shape[1]
        rows, nodes, weights = np.arange(n), np.zeros(n, dtype=np.intp), np.ones(n)
        ended = [(rows[:0], nodes[:0], weights[:0])]

        def finish(done: np.ndarray) -> tuple[Ints, Ints, Floats]:
            ended.append((rows[done], nodes[done], weights[done]))
            return rows[~done], nodes[~done], weights[~done]

        while len(rows):
            rows, nodes, weights = finish(self.n_children[nodes] == 0)
            values = x.take(self.column[nodes] * n + rows)
            missing = np.isnan(values)
            branch = self._branch(nodes, values, missing)
            if (stranded := branch == NO_BRANCH).any():
                rows, nodes, weights = finish(stranded)
                branch, missing = branch[~stranded], missing[~stranded]
            if missing.any():
                rows, nodes, weights = self._spread(rows, nodes, weights, branch, missing)
            else:
                nodes = self.first_child[nodes] + branch
        rows, nodes, weights = (np.concatenate(part) for part in zip(*ended, strict=True))
        return np.column_stack([np.bincount(rows, weights * a[nodes], n) for a in self.answers.T])

    def _branch(self, nodes: Ints, values: Floats, missing: np.ndarray) -> Ints:
        thresholds = self.threshold[nodes]
        branch = (values > thresholds).astype(np.intp)
        if len(self.branches):
            named = np.isnan(thresholds) & ~missing
            branch[named] = self.branches[self.start[nodes[named]] + values[named].astype(np.intp)]
        return branch

    def _spread(
        self, rows: Ints, nodes: Ints, weights: Floats, branch: Ints, missing: np.ndarray
    ) -> tuple[Ints, Ints, Floats]:
        """Step down, copying a row with no value into every branch."""
        copies = np.where(missing, self.n_children[nodes], 1)
        source = np.repeat(np.arange(len(rows)), copies)
        copy_number = np.arange(len(source)) - (copies.cumsum() - copies)[source]
        children = (self.first_child[nodes] + branch)[source] + copy_number
        kept = np.where(missing[source], self.share[children], 1)
        return rows[source], children, weights[source] * kept
