"""Send rows down a whole tree, a level at a time, to the nodes that answer them."""

from collections.abc import Iterator, Sequence

import numpy as np

from .criteria import Floats, Ints
from .splits import Level, Split, divide, stretches
from .tables import Rows


class Router:
    """Nodes are numbered breadth-first, so a node's children are neighbours."""

    def __init__(self, splits: Sequence[Split | None], sizes: Floats, answers: Floats) -> None:
        """sizes: each node's training rows. answers: its class shares, or one number."""
        self.splits, self.sizes, self.answers = splits, sizes, answers
        self.n_branches = np.array([split.n_branches if split else 0 for split in splits])
        self.first_child = 1 + self.n_branches.cumsum() - self.n_branches

    def answer(self, x: Floats) -> Floats:
        """Class shares (or one predicted number) for each row of x[column, row]."""
        total = np.zeros((self.answers.shape[1], x.shape[1]))
        for rows in self.arrivals(x, Rows.first(x.shape[1])):
            for sums, answers in zip(total, self.answers.T, strict=True):
                np.add.at(sums, rows.at, rows.weights * answers.take(rows.node))
        return total.T

    def arrivals(
        self, x: Floats, rows: Rows, top: int = 0, cut: np.ndarray | None = None
    ) -> Iterator[Rows]:
        """Rows that set out from a node, a few at a time, by the node where they end.

        cut: for each node, whether to treat it as a leaf.
        """
        level, nodes, waiting = Level.of(rows), np.array([top]), list[tuple[Level, Ints, Ints]]()
        while True:
            reached = level.lengths > 0
            ends = (self.n_branches[nodes] == 0) | (cut is not None and cut[nodes])
            for run in level.in_runs((reached & ends).nonzero()[0]):
                yield _at(nodes[run], level.rows_of(run))
            runs = level.in_runs((reached & ~ends).nonzero()[0])
            waiting += [(level, run, nodes[run]) for run in runs]
            if not waiting:
                return
            level, run, parents = waiting.pop()
            nodes = stretches(self.first_child[parents], self.n_branches[parents])
            splits = [split for i in parents.tolist() if (split := self.splits[i])]
            level = divide(splits, x, level.rows_of(run), self.sizes[nodes])
            if len(level.stranded.at):
                yield _at(parents, level.stranded)


def _at(nodes: Ints, rows: Rows) -> Rows:
    return rows._replace(node=nodes.take(rows.node))
