"""The three questions a node can ask, and `divide`, which sends rows down their branches."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..wording import label, listing
from .criteria import Floats, Ints, Numbers
from .tables import UNSEEN, Column, Rows

NO_BRANCH = -1  # a category with no branch at this node
MISSING = -2
CODES = 2.0**26  # more than any column has categories
MOST_AT_ONCE = 200_000  # rows, or parts of rows, to divide together


@dataclass(frozen=True)
class Multiway:
    """One branch for each category."""

    column: Column
    codes: tuple[int, ...]  # ascending
    otherwise = NO_BRANCH

    @property
    def n_branches(self) -> int:
        return len(self.codes)

    @property
    def branch_by_code(self) -> dict[int, int]:
        return {code: branch for branch, code in enumerate(self.codes)}

    def test(self, branch: int) -> tuple[str, str]:
        return "=", label(self.column.category(self.codes[branch]))


@dataclass(frozen=True)
class Subset:
    """Is the category in this group, or not?"""

    column: Column
    codes: tuple[int, ...]
    n_branches = 2

    @property
    def either_or(self) -> bool:
        """Of two categories, "= yes" reads better than "≠ no". A third then has no branch."""
        return len(self.codes) == 1 and len(self.column.categories or ()) == 2

    @property
    def branch_by_code(self) -> dict[int, int]:
        return dict.fromkeys(self.codes, 0) | ({1 - self.codes[0]: 1} if self.either_or else {})

    @property
    def otherwise(self) -> int:
        return NO_BRANCH if self.either_or else 1

    def test(self, branch: int) -> tuple[str, str]:
        group = [self.column.category(code) for code in self.codes]
        if len(group) > 1:
            return "∈∉"[branch], "{" + listing(group, most=len(group)) + "}"
        if branch and self.either_or:
            return "=", label(self.column.category(1 - self.codes[0]))
        return "=≠"[branch], label(group[0])


@dataclass(frozen=True)
class Threshold:
    """Is the number at most the threshold?"""

    column: Column
    threshold: float
    between: tuple[float, float]  # the training values on either side
    strict: bool = False  # it asks "is it below?", as some books do
    n_branches = 2
    otherwise = 0

    @classmethod
    def halfway(cls, column: Column, below: float, above: float) -> "Threshold":
        middle = below / 2 + above / 2
        # 15 digits turn 0.38149999999999995 into the 0.3815 that the reader is shown.
        # Adjacent floats have nothing between them, so the lower one serves.
        fitting = (t for t in (float(f"{middle:.15g}"), middle) if below < t < above)
        return cls(column, next(fitting, below), (below, above))

    @property
    def most(self) -> float:
        """The largest value that takes the first branch."""
        return math.nextafter(self.threshold, -math.inf) if self.strict else self.threshold

    @property
    def branch_by_code(self) -> dict[int, int]:
        """A category outside the order is neither above nor below."""
        return {UNSEEN: NO_BRANCH} if self.column.ordinal else {}

    def test(self, branch: int) -> tuple[str, str]:
        (below, above), sign = self.between, ("<≥" if self.strict else "≤>")[branch]
        for digits in () if self.column.ordinal else range(6, 17):
            shown = float(f"{self.threshold:.{digits}g}")
            if abs(shown - self.threshold) <= (above - below) / 100 and shown >= below:
                return sign, label(shown)
        return sign, self.column.spell(self.threshold)


Split = Multiway | Subset | Threshold


def condition(split: Split, branch: int) -> str:
    return " ".join([label(split.column.name), *split.test(branch)])


def question(split: Split) -> str:
    return label(split.column.name) if isinstance(split, Multiway) else condition(split, 0)


@dataclass(frozen=True)
class Level:
    """Nodes side by side, numbered from the left, and their rows. One node is a level of one.

    A row with a gap, a missing value, goes down every branch. It is held once, and copied
    only for the nodes that are asked for, so that gaps cannot fill the memory.
    """

    known: Rows  # those that took one branch, by the node that they came to
    gaps: Rows  # those with no value, by parent
    stranded: Rows  # those with no branch, by parent
    parent: Ints  # of each node
    share: Floats  # each node's part of its parent's gaps

    @classmethod
    def of(cls, rows: Rows) -> "Level":
        none = rows.where(slice(0))
        return cls(rows, none, none, np.zeros(1, dtype=np.intp), np.zeros(1))

    def __len__(self) -> int:
        return len(self.parent)

    def rows_of(self, nodes: Sequence[int] | Ints) -> Rows:
        """The rows of these nodes, which are numbered afresh."""
        numbers, each = np.full(len(self), -1), np.arange(len(nodes))
        numbers[nodes] = each
        rows = self.known._replace(node=numbers.take(self.known.node))
        if len(nodes) < len(self):
            rows = rows.where((rows.node >= 0).nonzero()[0])
        if not len(self.gaps.at):
            return rows
        starts, lengths = (of_all[nodes] for of_all in self._gaps_of_each)
        gaps, node = self.gaps.where(stretches(starts, lengths)), each.repeat(lengths)
        weights = np.append(rows.weights, gaps.weights * self.share[nodes][node])
        return Rows(np.append(rows.at, gaps.at), weights, np.append(rows.node, node))

    def without_gaps(self) -> "Level":
        return replace(self, gaps=self.gaps.where(slice(0)))

    def parts(self) -> list[Rows]:
        """The rows of each node."""
        return self.rows_of(np.arange(len(self))).by_node(len(self))

    @cached_property
    def lengths(self) -> Ints:
        """How many rows reach each node, even in part."""
        lengths = np.bincount(self.known.node, minlength=len(self))
        return lengths + self._gaps_of_each[1] if len(self.gaps.at) else lengths

    def in_runs(self, nodes: Ints, most: int | None = None) -> list[Ints]:
        """These nodes, in runs of at most so many rows. A node with more is a run of its own."""
        most = most or MOST_AT_ONCE
        if len(self.known.at) + len(nodes) * len(self.gaps.at) <= most:
            return [nodes] if len(nodes) else []
        lengths = self.lengths[nodes]
        ends, cuts = lengths.cumsum(), [0]
        while (first := cuts[-1]) < len(nodes):
            fitting = ends.searchsorted(ends[first] - lengths[first] + most, side="right")
            cuts.append(max(int(fitting), first + 1))
        return [nodes[first:last] for first, last in pairwise(cuts)]

    @cached_property
    def _gaps_of_each(self) -> tuple[Ints, Ints]:
        """Where in `gaps` those of each node start, and how many they are."""
        starts, ends = self.gaps.node.searchsorted([self.parent, self.parent + 1])
        return starts, (ends - starts) * (self.share > 0)


def divide(
    splits: Sequence[Split], x: Floats, rows: Rows, sizes: Sequence[float] | Floats | None = None
) -> Level:
    """Send the rows of some nodes down their splits, and give the level of their children.

    Gaps are shared in proportion to the other rows, or to the children's training `sizes`.
    """
    n_branches = np.array([split.n_branches for split in splits])
    parent, branch = np.arange(len(splits)).repeat(n_branches), branches(splits, x, rows)
    known = rows._replace(node=(n_branches.cumsum() - n_branches).take(rows.node) + branch)
    if branch.min(initial=0) >= 0:
        none = rows.where(slice(0))
        return Level(known, none, none, parent, np.zeros(len(parent)))
    known = known.where((branch >= 0).nonzero()[0])
    gaps, stranded = (rows.where((branch == lost).nonzero()[0]) for lost in (MISSING, NO_BRANCH))
    if sizes is None:
        sizes = np.bincount(known.node, known.weights, len(parent)).astype(float)
    total = np.bincount(parent, sizes)[parent]
    share = np.divide(sizes, total, 1 / n_branches[parent], where=total > 0)  # or else evenly
    return Level(known, gaps.in_order(), stranded, parent, share)


def branches(splits: Sequence[Split], x: Floats, rows: Rows) -> Ints:
    """Each row's branch at its node's split, or NO_BRANCH, or MISSING."""

    def each_row(of_each_split: list[float]) -> Numbers:
        return np.array(of_each_split).take(rows.node) if len(splits) > 1 else of_each_split[0]

    values = x.take(rows.at + each_row([split.column.position * x.shape[1] for split in splits]))
    most = each_row([split.most if isinstance(split, Threshold) else np.inf for split in splits])
    branch = (values > most).astype(np.intp)
    # A node and a category make one number, so that all can be looked up together.
    listed = [
        (node * CODES + code, its_branch)
        for node, split in enumerate(splits)
        for code, its_branch in split.branch_by_code.items()
    ]
    if listed:
        keys, answers = np.array(sorted(listed)).T
        coded = each_row([not split.column.numeric for split in splits])
        sought = rows.node * CODES + values
        place = keys[:-1].searchsorted(sought)
        branch += each_row([split.otherwise for split in splits])
        np.putmask(branch, coded & (keys[place] == sought), answers.astype(np.intp)[place])
    np.putmask(branch, np.isnan(values), MISSING)
    return branch


def stretches(starts: Ints, lengths: Ints) -> Ints:
    """start, start + 1, … for each start and length, in one array."""
    offsets = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return offsets + np.arange(len(offsets))
