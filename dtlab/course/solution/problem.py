"""What the user asked for, and what came of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.prune.result import Pruning
from ...core.tree import Tree
from ...data.reading.options import Options


@dataclass(frozen=True)
class Problem:
    path: Path
    reading: Options = Options()
    algorithm: str | None = None
    growth: dict[str, Any] = field(default_factory=dict)  # the algorithm's arguments
    prune: str | None = None
    pruning: dict[str, Any] = field(default_factory=dict)  # the pruner's conventions
    validation: Path | None = None
    validation_reading: Options = Options()
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Solution:
    problem: Problem  # with its algorithm, its arguments and its sheets settled
    table: pd.DataFrame  # the rows that have a target, which is last
    unanswered: pd.DataFrame  # the rows that have none
    validation: pd.DataFrame | None  # from their own file, or held out of the table
    notes: list[str]
    unpruned: Tree
    grown: Tree  # which differs from that only by pre-pruning
    pruning: Pruning | None

    @property
    def tree(self) -> Tree:
        return self.pruning.tree if self.pruning else self.grown

    @property
    def training(self) -> pd.DataFrame:
        assert self.grown.data
        return self.grown.data.table


@dataclass(frozen=True)
class Look:
    """How a solution and its question paper are written."""

    brief: bool = False
    style: str = "colour"  # of the trees
    blank: bool = False  # the paper has a tree to fill in
