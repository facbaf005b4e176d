"""Send many rows down a tree together, one level at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..criteria import Floats, Ints
from ..splits import MISSING, NO_BRANCH, Split, Subset, Threshold
from ..tables import UNSEEN

MOST_AT_ONCE = 200_000  # rows, or parts of rows, on their way down together
CODES = 2.0**26  # more than any column has categories
Travellers = tuple[Ints, Ints, Floats]  # rows, the node that each is at, and how much of it is


def stretches(starts: Ints, lengths: Ints) -> Ints:
    """start, start + 1, … for each start and length, in one array."""
    offsets = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return offsets + np.arange(len(offsets))


class Questions:
    """The splits of many nodes, as arrays. None is a leaf."""

    def __init__(self, splits: Sequence[Split | None]) -> None:
        self.n_branches = np.array([split.n_branches if split else 0 for split in splits])
        self.first_branch = self.n_branches.cumsum() - self.n_branches
        self.column = np.array([split.column.position if split else 0 for split in splits])
        self.most = np.array([s.most if isinstance(s, Threshold) else np.nan for s in splits])
        # A node and a code make one number. Those numbers fall into stretches, each with a branch.
        self.starts, self.answers = _stretches_of_codes(splits)

    def branches(self, x: Floats, rows: Ints, nodes: Ints) -> Ints:
        """Each row's branch at its node, or NO_BRANCH, or MISSING."""
        values, most = x.take(self.column[nodes] * x.shape[1] + rows), self.most[nodes]
        branch = (values > most).astype(np.intp)
        if len(self.starts):
            places = self.starts.searchsorted(nodes * CODES + values, side="right") - 1
            np.putmask(branch, np.isnan(most), self.answers[places])
        branch[np.isnan(values)] = MISSING
        return branch


def _stretches_of_codes(splits: Sequence[Split | None]) -> tuple[Floats, Ints]:
    """Each listed code starts a stretch with its branch, and the next code one with the others'."""
    branch_from: dict[float, int] = {}
    for i, split in enumerate(splits):
        if split and not isinstance(split, Threshold):
            others = 1 if isinstance(split, Subset) else NO_BRANCH
            branch_from[i * CODES + UNSEEN] = others
            for branch, code in enumerate(sorted(split.codes)):
                branch_from[i * CODES + code] = 0 if isinstance(split, Subset) else branch
                branch_from[i * CODES + code + 1] = others
    return np.array([*branch_from]), np.array([*branch_from.values()])


class Router:
    """A whole tree as arrays. Nodes come breadth-first, so a node's children are neighbours."""

    def __init__(self, splits: Sequence[Split | None], share: Floats, answers: Floats) -> None:
        """share: each node's part of a row with no value. answers: [node, class], or a number."""
        self.asking, self.share, self.answers = Questions(splits), share, answers

    def answer(self, x: Floats) -> Floats:
        """Class shares (or one predicted number) for each row of x[column, row]."""
        n = x.shape[1]
        total = np.zeros((self.answers.shape[1], n))
        for rows, nodes, weights in self._arrivals(x):
            for sums, answers in zip(total, self.answers.T, strict=True):
                np.add.at(sums, rows, weights * answers[nodes])
        return total.T

    def _arrivals(self, x: Floats) -> Iterator[Travellers]:
        """Rows, a few at a time, at the nodes that answer them."""
        n, asking = x.shape[1], self.asking
        waiting = [(np.arange(n), np.zeros(n, dtype=np.intp), np.ones(n))] if n else []
        while waiting:
            rows, nodes, weights = waiting.pop()
            ended = asking.n_branches[nodes] == 0
            if ended.any():
                yield _take((rows, nodes, weights), ended)
                rows, nodes, weights = _take((rows, nodes, weights), ~ended)
            if not len(rows):
                continue
            branch = asking.branches(x, rows, nodes)
            if branch.min() >= 0:
                waiting.append((rows, 1 + asking.first_branch[nodes] + branch, weights))
                continue
            copies = np.where(branch == MISSING, asking.n_branches[nodes], branch != NO_BRANCH)
            if copies.sum() > MOST_AT_ONCE and len(rows) > 1:
                halves = (np.array_split(each, 2) for each in (rows, nodes, weights))
                waiting += zip(*halves, strict=True)
                continue
            yield _take((rows, nodes, weights), branch == NO_BRANCH)
            children = stretches(1 + asking.first_branch[nodes] + branch.clip(0), copies)
            parts = np.where((branch == MISSING).repeat(copies), self.share[children], 1)
            waiting.append((rows.repeat(copies), children, weights.repeat(copies) * parts))


def _take(travellers: Travellers, chosen: np.ndarray) -> Travellers:
    (rows, nodes, weights), places = travellers, np.flatnonzero(chosen)
    return rows[places], nodes[places], weights[places]
