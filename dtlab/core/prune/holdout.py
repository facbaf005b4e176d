"""Keep score on validation rows while a tree is being cut back."""

import numpy as np

from ..criteria import Floats
from ..splits import divide, sort_out
from ..tables import Data, Rows
from ..tree import Node, Tree


class Holdout:
    """The errors are exactly those of `predict`, but a cut revisits only the rows it affects."""

    def __init__(self, tree: Tree, data: Data) -> None:
        self.tree, self.data = tree, data
        self.answers = tree.router.answer(data.x)
        self.own_answer = dict(zip(tree.nodes, tree.router.answers, strict=True))
        self.reach = {tree.root.name: Rows.first(len(data.y))}  # the part of each row
        self.end: dict[str, Rows] = {}  # the rows that a node answers itself
        self.open: set[str] = set()  # inner nodes that pass rows on
        for node in tree:
            rows = self.end[node.name] = self.reach.setdefault(node.name, Rows.first(0))
            if node.split and len(rows.at):
                sizes = [child.n_rows for child in tree.children(node)]
                parts = divide(node.split, data.x, rows, sizes)
                self.reach.update(zip(node.children, parts, strict=True))
                self.end[node.name] = sort_out(node.split, data.x, rows)[1]
                self.open.add(node.name)

    @property
    def error_rate(self) -> float:
        """The share of rows misclassified, or the mean squared error."""
        return self._errors(self.data.all_rows.at, self.answers) / self.rows_at(self.tree.root)

    def rows_at(self, node: Node) -> float:
        """How many reach a node, even in part."""
        return float(self.data.weights[self.reach[node.name].at].sum())

    def errors_at(self, node: Node) -> tuple[float, float]:
        """The errors on the rows that reach a node: as it stands, and if it were a leaf."""
        at = self.reach[node.name].at
        return self._errors(at, self.answers[at]), self._errors(at, self._if_cut(node))

    def cut(self, node: Node) -> None:
        rows = self.reach[node.name]
        self.answers[rows.at] = self._if_cut(node)
        self.end[node.name] = rows
        self.open.discard(node.name)

    def _errors(self, at: np.ndarray, answers: Floats) -> float:
        return self.data.losses(Rows(at, self.data.weights[at]), self.tree.decide(answers))

    def _if_cut(self, node: Node) -> Floats:
        rows, answer = self.reach[node.name], self.own_answer[node.name]
        if (rows.weights == 1).all():
            return np.tile(answer, (len(rows.at), 1))
        # Part of some row is elsewhere in the tree, so swap only the part that ends below here.
        answers, below = self.answers[rows.at], [node]
        order = rows.at.argsort()
        for other in below:
            ended = self.end[other.name]
            places = order[np.searchsorted(rows.at, ended.at, sorter=order)]
            answers[places] += np.outer(ended.weights, answer - self.own_answer[other.name])
            if other.name in self.open:
                below += self.tree.children(other)
        return answers
