"""Reduced-error pruning: from the leaves up, on validation rows."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ...wording import check_choice
from ..criteria import TOLERANCE
from ..tables import Data
from ..tree import Tree
from .holdout import Holdout
from .result import Pruning, check_counted


class RepStep(NamedTuple):
    node: str
    rows: float  # validation rows that reach the node
    as_subtree: float  # their errors
    as_leaf: float
    pruned: bool


@dataclass(frozen=True, repr=False)
class RepPruning(Pruning):
    validation: Data
    ties: str = "prune"
    step_type = RepStep


def rep(tree: Tree, validation: pd.DataFrame, *, ties: str = "prune") -> RepPruning:
    """Prune wherever a leaf makes no more validation errors than the subtree it replaces.

    ties="keep" prunes only where the leaf makes fewer, as Zhou's book does.
    """
    check_choice("ties", ties, ("prune", "keep"))
    check_counted(tree)
    holdout = Holdout(tree, tree.held_out(validation))
    steps = []
    for node in sorted(tree.inner_nodes, key=lambda node: -node.depth):
        n, as_subtree, as_leaf = holdout.errors_at(node)
        level = math.isclose(as_leaf, as_subtree, rel_tol=TOLERANCE)
        pruned = ties == "prune" if level else as_leaf < as_subtree
        steps.append(
            RepStep(node.name, int(n) if n.is_integer() else n, as_subtree, as_leaf, pruned)
        )
        if pruned:
            holdout.cut(node)
    cuts = (step.node for step in steps if step.pruned)
    return RepPruning(tree, tree.cut(*cuts), steps, holdout.data, ties)
