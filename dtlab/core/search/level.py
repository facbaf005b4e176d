"""Many nodes of one depth, whose rows are counted and divided together."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..criteria import Floats, Ints
from ..splits import MISSING, Split
from ..tables import Data, Rows, Value
from .router import Questions, stretches

Summary = tuple[float, tuple[float, ...], Value, float]  # rows, counts, prediction, error


class Level:
    """The rows lie in groups: one for each node, then one for each parent's rows with no value.

    A node holds its own group and a share of its parent's. The shared rows are copied only when
    a node is searched, which most never are, so that gaps cannot fill the memory.
    """

    def __init__(self, data: Data, depth: int, rows: Rows, group: Ints, parent: Ints) -> None:
        """group: each row's. parent: each node's, counted among those that were divided."""
        self.data, self.depth, self.n_nodes = data, depth, len(parent)
        self.shared = self.n_nodes + parent  # for each node, the group that it has a share of
        n_groups = int(self.shared[-1]) + 1
        order = (group.astype(np.int16) if n_groups < 2**15 else group).argsort(kind="stable")
        self.rows, self.group = rows.where(order), group[order]
        self.lengths = np.bincount(group, minlength=n_groups)
        self.starts = self.lengths.cumsum() - self.lengths
        self.share = None  # if no row lacked a value
        if self.group[-1] >= self.n_nodes:
            known = np.bincount(group, rows.weights)[: self.n_nodes]
            self.share = known / np.bincount(parent, known)[parent]

    @classmethod
    def root(cls, data: Data) -> "Level":
        return cls(data, 0, data.all_rows, np.zeros(len(data.y), int), np.zeros(1, int))

    def summaries(self) -> Iterator[Summary]:
        """What each node would be as a leaf."""
        return self._means() if self.data.target.numeric else self._votes()

    def gather(self, nodes: Ints) -> tuple[Rows, Ints]:
        """The rows of these nodes, one node after another, and how many each has."""
        if self.share is None:
            lengths = self.lengths[nodes]
            return self.rows.where(stretches(self.starts[nodes], lengths)), lengths
        groups = np.array([nodes, self.shared[nodes]]).T.ravel()
        parts = np.array([np.ones(len(nodes)), self.share[nodes]]).T.ravel()
        lengths = self.lengths[groups] * (parts > 0)
        rows = self.rows.where(stretches(self.starts[groups], lengths))
        return Rows(rows.at, rows.weights * parts.repeat(lengths)), lengths[::2] + lengths[1::2]

    def in_parts(self, nodes: Ints, most: int) -> list[Ints]:
        """These nodes, in runs of at most so many rows. A node with more is a run of its own."""
        if len(nodes) * len(self.rows.at) <= most:
            return [nodes] if len(nodes) else []
        lengths = self.lengths[nodes] + self.lengths[self.shared[nodes]]
        ends, cuts = lengths.cumsum(), [0]
        while (first := cuts[-1]) < len(nodes):
            fitting = ends.searchsorted(ends[first] - lengths[first] + most, side="right")
            cuts.append(max(int(fitting), first + 1))
        return [nodes[first:last] for first, last in pairwise(cuts)]

    def divide(self, nodes: Ints, splits: Sequence[Split]) -> "Level":
        """The children of these nodes, from left to right."""
        (rows, lengths), asking, each = self.gather(nodes), Questions(splits), np.arange(len(nodes))
        node, parent = each.repeat(lengths), each.repeat(asking.n_branches)
        branch = asking.branches(self.data.x, rows.at, node)
        group = np.where(branch == MISSING, len(parent) + node, asking.first_branch[node] + branch)
        return Level(self.data, self.depth + 1, rows, group, parent)

    def _votes(self) -> Iterator[Summary]:
        classes, n = self.data.target.categories or (), self.n_nodes
        cells = self.group * len(classes) + self.data.y[self.rows.at]
        flat: np.ndarray = np.bincount(cells, self.rows.weights, len(self.lengths) * len(classes))
        by_group = flat.reshape(-1, len(classes))
        counts = by_group[:n]
        if self.share is not None:
            counts += self.share[:, None] * by_group[self.shared]
        sizes, winners = counts.sum(axis=1), self.data.target.vote(counts)
        errors = sizes - counts[np.arange(n), winners]
        labels = [classes[winner] for winner in winners.tolist()]
        return zip(
            sizes.tolist(), map(tuple, counts.tolist()), labels, errors.tolist(), strict=True
        )

    def _means(self) -> Iterator[Summary]:
        y, group, n = self.data.y[self.rows.at], self.group, self.n_nodes

        def total(amounts: Floats | float) -> np.ndarray:
            return np.bincount(group, self.rows.weights * amounts, len(self.lengths))

        # Measured from a group's first value, so that equal values give exactly that value.
        first, sizes = y.take(self.starts, mode="clip"), total(1.0)
        means = first + total(y - first[group]) / np.where(sizes, sizes, 1)
        errors = total((y - means[group]) ** 2)
        if self.share is not None:  # pool each node's own rows with its share of the others
            extra, apart = self.share * sizes[self.shared], means[self.shared] - means[:n]
            pull = extra / np.where(extra, sizes[:n] + extra, 1)
            errors[:n] += self.share * errors[self.shared] + sizes[:n] * pull * apart**2
            sizes[:n] += extra
            means[:n] += pull * apart
        return zip(
            sizes[:n].tolist(), [()] * n, means[:n].tolist(), errors[:n].tolist(), strict=True
        )
