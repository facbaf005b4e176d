"""CCP's sequence of ever smaller trees: each round cuts the node with the smallest α."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..criteria import TOLERANCE, Floats, entropy, gini
from ..tree import Tree


class Round(NamedTuple):
    node: str | None  # None for the uncut tree
    alpha: float
    leaves: int
    cost: float  # R(T) after the cut


class Links:
    """R(t), R(Tₜ) and the leaves of every node. Depth-first, so a subtree is one slice."""

    def __init__(self, tree: Tree, cost: str) -> None:
        self.nodes = list(tree.walk())
        place = {node.name: i for i, node in enumerate(self.nodes)}
        self.inner = np.array([not node.is_leaf for node in self.nodes])
        self.as_leaf = self._costs(tree, cost) / tree.root.n_rows
        self.ends = np.arange(1, len(self.nodes) + 1)  # where each node's slice stops
        self.as_subtree = np.where(self.inner, 0.0, self.as_leaf)
        self.leaves = np.where(self.inner, 0, 1)
        for i in range(len(self.nodes) - 1, 0, -1):
            parent = place[self.nodes[i].parent or ""]
            self.ends[parent] = max(self.ends[parent], self.ends[i])
            self.as_subtree[parent] += self.as_subtree[i]
            self.leaves[parent] += self.leaves[i]

    def _costs(self, tree: Tree, cost: str) -> Floats:
        if cost == "error" or not tree.classes:
            return np.array([node.error for node in self.nodes])
        counts = np.array([node.counts for node in self.nodes])
        impurity = gini if tree.recipe.criterion == "gini" else entropy
        return counts.sum(axis=1) * impurity(counts)

    def alphas(self) -> Floats:
        """α(t) = (R(t) − R(Tₜ)) / (leaves − 1), and infinity where there is nothing to cut."""
        saved = self.as_leaf - self.as_subtree
        saved[saved < TOLERANCE * self.as_leaf] = 0
        return np.where(self.inner, saved / np.maximum(self.leaves - 1, 1), np.inf)

    def weakest(self) -> list[int]:
        """All that tie for the smallest α, the smallest subtree first."""
        alphas = self.alphas()
        tied = np.flatnonzero(alphas <= alphas.min() * (1 + TOLERANCE))
        return tied[self.leaves[tied].argsort(kind="stable")].tolist()

    def cut(self, i: int) -> None:
        above = np.flatnonzero(self.ends[: i + 1] > i)  # the node and its ancestors
        self.as_subtree[above] += self.as_leaf[i] - self.as_subtree[i]
        self.leaves[above] -= self.leaves[i] - 1
        self.inner[i : self.ends[i]] = False


def rounds(tree: Tree, cost: str) -> Iterator[Round]:
    links, alpha = Links(tree, cost), 0.0
    yield Round(None, alpha, int(links.leaves[0]), float(links.as_subtree[0]))
    while links.inner[0]:
        i = links.weakest()[0]
        if (found := float(f"{links.alphas()[i]:.13g}")) > alpha * (1 + TOLERANCE):
            alpha = found  # otherwise it ties with the last round, and should be the same number
        links.cut(i)
        yield Round(links.nodes[i].name, alpha, int(links.leaves[0]), float(links.as_subtree[0]))
