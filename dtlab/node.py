"""One node of a tree."""

from dataclasses import dataclass
from typing import Any

from .recipe import Stop
from .splits import Split


@dataclass(frozen=True, slots=True)
class Node:
    """Every node can predict, so pruning only has to drop a split.

    Nodes point to each other by name, which keeps a very deep tree free of recursion.
    """

    name: str
    parent: str | None
    depth: int
    n_rows: float  # a sum of weights: missing values make it fractional
    counts: tuple[float, ...]  # by class; empty in a regression tree
    prediction: Any
    error: float  # as a leaf: rows misclassified, or the squared error
    split: Split | None = None
    children: tuple[str, ...] = ()
    stop: Stop | None = None

    @property
    def is_leaf(self) -> bool:
        return self.split is None

    @property
    def feature(self) -> Any:
        """The column this node asks about, or None at a leaf."""
        return self.split.column.name if self.split else None
