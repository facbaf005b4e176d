"""Pessimistic-error pruning: from the root down, on the training counts alone."""

from math import sqrt
from typing import NamedTuple

from ..criteria import TOLERANCE
from ..tree import Tree
from ..wording import mistake
from .result import Pruning, check_tree, sum_over_leaves


class PepStep(NamedTuple):
    node: str
    rows: float  # n(t)
    errors: float  # e(t)
    leaves: int
    as_leaf: float  # e′(t)
    as_subtree: float  # e′(Tₜ)
    se: float
    pruned: bool


class PepPruning(Pruning):
    step_type = PepStep


def pep(tree: Tree) -> PepPruning:
    """Charge half an error for each leaf, and prune when e′(t) ≤ e′(Tₜ) + SE."""
    check_tree(tree)
    if not tree.classes:
        raise mistake("PEP counts misclassified rows. Prune a regression tree with ccp or rep.")
    errors = sum_over_leaves(tree, lambda leaf: leaf.error)
    leaves = sum_over_leaves(tree, lambda leaf: 1)
    steps, waiting = [], [tree.root]
    for node in waiting:
        if node.is_leaf:
            continue
        n, n_leaves = node.n_rows, int(leaves[node.name])
        as_leaf = node.error + 1 / 2
        as_subtree = errors[node.name] + n_leaves / 2
        se = sqrt(as_subtree * max(n - as_subtree, 0) / n)
        pruned = as_leaf <= as_subtree + se + TOLERANCE
        steps.append(PepStep(node.name, n, node.error, n_leaves, as_leaf, as_subtree, se, pruned))
        if not pruned:
            waiting += tree.children(node)
    return PepPruning(tree, tree.cut(*(step.node for step in steps if step.pruned)), steps)
