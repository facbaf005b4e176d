"""Reduced-error pruning: from the leaves up, on validation rows."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ..criteria import TOLERANCE
from ..tables import Data, encode_held_out
from ..tree import Tree, check_tree
from .holdout import Holdout
from .result import Pruning


class RepStep(NamedTuple):
    node: str
    rows: int  # validation rows that reach the node
    as_subtree: float  # their errors
    as_leaf: float
    pruned: bool


@dataclass(frozen=True, repr=False)
class RepPruning(Pruning):
    validation: Data
    step_type = RepStep


def rep(tree: Tree, validation: pd.DataFrame) -> RepPruning:
    """Prune wherever a leaf makes no more validation errors than the subtree it replaces."""
    check_tree(tree)
    holdout = Holdout(tree, encode_held_out(validation, tree.columns, tree.target, tree.asked))
    steps = []
    for node in sorted(tree.inner_nodes, key=lambda node: -node.depth):
        as_subtree, as_leaf = holdout.errors_at(node)
        pruned = as_leaf <= as_subtree * (1 + TOLERANCE)
        n = len(holdout.reach[node.name].at)
        steps.append(RepStep(node.name, n, as_subtree, as_leaf, pruned))
        if pruned:
            holdout.cut(node)
    cuts = (step.node for step in steps if step.pruned)
    return RepPruning(tree, tree.cut(*cuts), steps, holdout.data)
