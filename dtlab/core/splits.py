"""The three questions a node can ask, and how rows go down the branches."""

import math
from dataclasses import dataclass

import numpy as np

from ..wording import label, listing
from .criteria import Floats, Ints, shares
from .tables import Column, Rows

NO_BRANCH = -1  # a category with no branch at this node
MISSING = -2


@dataclass(frozen=True)
class Multiway:
    """One branch for each category."""

    column: Column
    codes: tuple[int, ...]  # ascending

    @property
    def n_branches(self) -> int:
        return len(self.codes)

    def branch_of(self, values: Floats) -> Ints:
        codes = np.array(self.codes)
        place = np.searchsorted(codes, values).clip(max=len(codes) - 1)
        return np.where(codes[place] == values, place, NO_BRANCH)

    def test(self, branch: int) -> tuple[str, str]:
        return "=", label(self.column.category(self.codes[branch]))


@dataclass(frozen=True)
class Subset:
    """Is the category in this group? Every other one, seen or not, takes the second branch."""

    column: Column
    codes: tuple[int, ...]
    n_branches = 2

    def branch_of(self, values: Floats) -> Ints:
        return np.isin(values, self.codes, invert=True).astype(np.intp)

    def test(self, branch: int) -> tuple[str, str]:
        group = [self.column.category(code) for code in self.codes]
        if len(group) > 1:
            return "∈∉"[branch], "{" + listing(group, most=len(group)) + "}"
        if branch and len(self.column.categories or ()) == 2:  # "= yes" reads better than "≠ no"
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

    def branch_of(self, values: Floats) -> Ints:
        return (values > self.most).astype(np.intp)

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


def route(split: Split, x: Floats, rows: Rows) -> Ints:
    """Each row's branch, or NO_BRANCH, or MISSING."""
    values = x[split.column.position].take(rows.at)
    branches = split.branch_of(values)
    branches[np.isnan(values)] = MISSING
    return branches


def sort_out(split: Split, x: Floats, rows: Rows) -> list[Rows]:
    """The rows with no value, those with no branch, then those of each branch."""
    places = route(split, x, rows) + 2  # so that MISSING is 0, NO_BRANCH 1, and so on
    ordered = rows.where(places.argsort(kind="stable"))
    ends = np.bincount(places, minlength=split.n_branches + 2).cumsum().tolist()
    return [ordered.where(slice(start, end)) for start, end in zip([0, *ends], ends, strict=False)]


def divide(split: Split, x: Floats, rows: Rows, sizes: list[float] | None = None) -> list[Rows]:
    """The rows of each branch. A row with no value goes down all of them, in proportion.

    The proportions are those of the other rows here, unless the training `sizes` are given.
    """
    missing, _, *branches = sort_out(split, x, rows)
    sizes = sizes or [branch.weights.sum() for branch in branches]
    proportions = shares(sizes if any(sizes) else np.ones(len(sizes)))
    return [
        Rows(np.append(known.at, missing.at), np.append(known.weights, missing.weights * share))
        if share
        else known
        for known, share in zip(branches, proportions, strict=True)
    ]
