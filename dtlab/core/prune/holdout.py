"""Keep score on validation rows while a tree is being cut back."""

import numpy as np

from ..criteria import Floats
from ..splits import Level, divide
from ..tables import Data, Rows
from ..tree import Node, Tree

MOST_KEPT = 1_000_000  # rows, or parts of rows, whose way down is remembered


class Holdout:
    """The errors are exactly those of `predict`, but a cut revisits only the rows it affects."""

    def __init__(self, tree: Tree, data: Data) -> None:
        self.tree, self.data, self.router = tree, data, tree.router
        self.number = {name: i for i, name in enumerate(tree.nodes)}
        self.is_cut = np.zeros(len(tree.nodes), dtype=bool)
        self.answers = self.router.answer(data.x)
        self.errors = self._errors(data.all_rows, self.answers)  # of each row
        self.below: dict[str, Level] = {}  # the rows of a node's children
        self.n_kept = 0

    @property
    def error_rate(self) -> float:
        """The share of rows misclassified, or the mean squared error."""
        return float(self.errors.sum() / self.data.weights.sum())

    def errors_at(self, node: Node) -> tuple[float, float, float]:
        """The rows that reach a node, even in part; their errors; and those if it were a leaf."""
        rows = self._reach(node)
        n, as_subtree = self.data.weights[rows.at].sum(), self.errors[rows.at].sum()
        return (
            float(n),
            float(as_subtree),
            float(self._errors(rows, self._if_cut(node, rows)).sum()),
        )

    def cut(self, node: Node) -> None:
        rows = self._reach(node)
        self.answers[rows.at] = answers = self._if_cut(node, rows)
        self.errors[rows.at] = self._errors(rows, answers)
        self.is_cut[self.number[node.name]] = True

    def _errors(self, rows: Rows, answers: Floats) -> Floats:
        return self.data.weights[rows.at] * self.data.loss(rows, self.tree.decide(answers))

    def _if_cut(self, node: Node, rows: Rows) -> Floats:
        number, own = self.number[node.name], self.router.answers
        if (rows.weights == 1).all():
            return np.tile(own[number], (len(rows.at), 1))
        # Part of some row is elsewhere in the tree, so swap only the part that ends below here.
        answers, order = self.answers[rows.at], rows.at.argsort()
        for ended in self.router.arrivals(self.data.x, rows, number, self.is_cut):
            places = order[np.searchsorted(rows.at, ended.at, sorter=order)]
            np.add.at(answers, places, ended.weights[:, None] * (own[number] - own[ended.node]))
        return answers

    def _reach(self, node: Node) -> Rows:
        """The part of each row that gets to a node, from the nearest node above that is kept."""
        if self.n_kept > MOST_KEPT:
            self.below, self.n_kept = {}, 0
        line = [node]
        while line[-1].parent and line[-1].parent not in self.below:
            line.append(self.tree[line[-1].parent])
        for above in reversed(line[1:]):
            assert above.split
            rows, sizes = self._kept(above), [child.n_rows for child in self.tree.children(above)]
            self.below[above.name] = divide([above.split], self.data.x, rows, sizes)
            self.n_kept += len(rows.at)
        return self._kept(node)

    def _kept(self, node: Node) -> Rows:
        if not node.parent:
            return Rows.first(len(self.data.y))
        return self.below[node.parent].rows_of([self.tree.branch_to(node)[1]])
