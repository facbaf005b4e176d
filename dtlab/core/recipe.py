"""What makes one algorithm differ from another, and when growth must stop."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from ..wording import check_number
from .criteria import Impurity
from .tables import Data, Name

Criterion = Literal["gain", "gain_ratio", "gini", "error", "squared_error"]
Branches = Literal["multiway", "one_against_rest", "groupings"]


@dataclass(frozen=True)
class Recipe:
    """Independent choices. Numbers are always cut in two, and rows with gaps are shared out."""

    name: str  # for the reader only: the grower never looks at it
    criterion: Criterion  # what the columns are ranked by
    branches: Branches  # how a categorical column is split
    prefer: tuple[Name, ...] = ()  # columns that win a tie, before the leftmost does
    empty_branches: bool = False  # a category that no row at the node has still gets a leaf
    min_leaf: float = 0  # the fewest rows in a branch
    screening: bool = False  # candidates must first pass the tests of real C4.5
    weights: Name = None  # the column that says how many rows each one stands for
    greedy: bool = True  # False if a person or a solver chose the splits

    @property
    def impurity(self) -> Impurity:
        """What the criterion measures the fall of."""
        return "entropy" if self.criterion in ("gain", "gain_ratio") else self.criterion

    @property
    def by_ratio(self) -> bool:
        return self.criterion == "gain_ratio"

    def preference(self, name: Name) -> int:
        """Of columns that tie, the one with the lowest number here wins."""
        return self.prefer.index(name) if name in self.prefer else len(self.prefer)


@dataclass(frozen=True)
class Limits:
    """Pre-pruning."""

    max_depth: int | None = None
    min_rows: float = 2
    min_gain: float = 0.0
    max_leaves: int | None = None
    validation: Data | None = None
    min_ratio: float = 0.0

    def __post_init__(self) -> None:
        if self.max_depth is not None:
            check_number("max_depth", self.max_depth, 0, whole=True)
        if self.max_leaves is not None:
            check_number("max_leaves", self.max_leaves, 1, whole=True)
        for name in ("min_rows", "min_gain", "min_ratio"):
            check_number(name, getattr(self, name), 0)


class Stop(StrEnum):
    """Why a node is a leaf."""

    PURE = "pure"
    NO_SPLIT = "no_split"
    GAPS = "gaps"
    DEPTH = "max_depth"
    ROWS = "min_rows"
    LEAF_SIZE = "min_leaf"
    GAIN = "min_gain"
    RATIO = "min_ratio"
    LEAVES = "max_leaves"
    VALIDATION = "validation"
    PRUNED = "pruned"
    BY_HAND = "by_hand"
    EMPTY = "empty"  # no row has this branch's category
    SCREENED = "screened"  # C4.5 refused every candidate
    COLLAPSED = "collapsed"  # its subtree corrected no training error
    RAISED = "raised"  # a leaf of a raised subtree, which has more rows than it was grown with
