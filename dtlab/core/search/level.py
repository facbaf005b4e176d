"""Many nodes of one depth, whose rows are counted and divided together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..criteria import Floats, Ints
from ..splits import MISSING, Split
from ..tables import Data, Rows, Value
from .router import Questions, stretches

Summary = tuple[float, tuple[float, ...], Value, float]  # rows, counts, prediction, error


@dataclass(frozen=True, eq=False)
class Level:
    """The rows lie in groups: one for each node, then one for each parent's rows with no value.

    A node holds its own group and a share of its parent's. The shared rows are copied only when
    a node is searched, which most never are, so that gaps cannot fill the memory.
    """

    data: Data
    depth: int
    rows: Rows
    lengths: Ints  # of each group
    shared: Ints  # for each node, the group that it has a share of
    share: Floats

    @classmethod
    def of_one(cls, data: Data, rows: Rows) -> "Level":
        return cls(data, 0, rows, np.array([len(rows.at), 0]), np.array([1]), np.zeros(1))

    def summaries(self) -> Iterator[Summary]:
        """What each node would be as a leaf."""
        group = np.arange(len(self.lengths)).repeat(self.lengths)
        return self._means(group) if self.data.target.numeric else self._votes(group)

    def gather(self, nodes: Ints) -> tuple[Rows, Ints]:
        """The rows of these nodes, one node after another, and how many each has."""
        starts = self.lengths.cumsum() - self.lengths
        if not self.lengths[len(self.share) :].any():  # nothing is shared
            return self.rows.where(stretches(starts[nodes], self.lengths[nodes])), self.lengths[
                nodes
            ]
        groups = np.array([nodes, self.shared[nodes]]).T.ravel()
        parts = np.array([np.ones(len(nodes)), self.share[nodes]]).T.ravel()
        lengths = self.lengths[groups] * (parts > 0)
        rows = self.rows.where(stretches(starts[groups], lengths))
        return Rows(rows.at, rows.weights * parts.repeat(lengths)), lengths[::2] + lengths[1::2]

    def in_parts(self, nodes: Ints, most: int) -> list[Ints]:
        """These nodes, in runs of at most so many rows. A node with more is a run of its own."""
        lengths = self.lengths[nodes] + self.lengths[self.shared[nodes]]
        ends, cuts = lengths.cumsum(), [0]
        while (first := cuts[-1]) < len(nodes):
            fitting = ends.searchsorted(ends[first] - lengths[first] + most, side="right")
            cuts.append(max(int(fitting), first + 1))
        return [nodes[first:last] for first, last in pairwise(cuts)]

    def divide(self, nodes: Ints, splits: Sequence[Split]) -> "Level":
        """The children of these nodes, from left to right."""
        (rows, lengths), asking = self.gather(nodes), Questions(splits)
        node, n_children = np.arange(len(nodes)).repeat(lengths), asking.n_branches.sum()
        branch = asking.branches(self.data.x, rows.at, node)
        group = np.where(branch == MISSING, n_children + node, asking.first_branch[node] + branch)
        known = np.bincount(group, rows.weights, n_children)[:n_children]
        parent = np.arange(len(nodes)).repeat(asking.n_branches)
        return Level(
            self.data,
            self.depth + 1,
            rows.where(group.astype(np.min_scalar_type(group.max())).argsort(kind="stable")),
            np.bincount(group, minlength=n_children + len(nodes)),
            n_children + parent,
            known / np.bincount(parent, known)[parent],
        )

    def _votes(self, group: Ints) -> Iterator[Summary]:
        classes, n = self.data.target.categories or (), len(self.share)
        cells = group * len(classes) + self.data.y[self.rows.at]
        flat = np.bincount(cells, self.rows.weights, len(self.lengths) * len(classes))
        by_group = flat.reshape(-1, len(classes))
        counts = by_group[:n] + self.share[:, None] * by_group[self.shared]
        sizes, winners = counts.sum(axis=1), self.data.target.vote(counts)
        errors = sizes - counts[np.arange(n), winners]
        labels = map(classes.__getitem__, winners.tolist())
        return zip(
            sizes.tolist(), map(tuple, counts.tolist()), labels, errors.tolist(), strict=True
        )

    def _means(self, group: Ints) -> Iterator[Summary]:
        y, weights, n = self.data.y[self.rows.at], self.rows.weights, len(self.share)

        def total(amounts: Floats) -> np.ndarray:
            return np.bincount(group, weights * amounts, len(self.lengths))

        # Measured from a group's first value, so that equal values give exactly that value.
        first = y.take(self.lengths.cumsum() - self.lengths, mode="clip")
        sizes = total(np.ones(1))
        means = first + total(y - first[group]) / np.where(sizes, sizes, 1)
        errors = total((y - means[group]) ** 2)
        # Pool each node's own rows with its share of the others.
        extra, apart = self.share * sizes[self.shared], means[self.shared] - means[:n]
        pull = extra / np.where(extra, sizes[:n] + extra, 1)
        errors = errors[:n] + self.share * errors[self.shared] + sizes[:n] * pull * apart**2
        sizes, means = sizes[:n] + extra, means[:n] + pull * apart
        return zip(sizes.tolist(), [()] * n, means.tolist(), errors.tolist(), strict=True)
