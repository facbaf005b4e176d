"""Pessimistic-error pruning: from the root down, on the training counts alone."""

from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from ...wording import check_number, refusal
from ..criteria import TOLERANCE
from ..tree import Node, Tree
from .result import Pruning, check_counted, sum_over_leaves


class PepStep(NamedTuple):
    node: str
    rows: float  # n(t)
    errors: float  # e(t)
    leaves: int
    as_leaf: float  # e′(t)
    as_subtree: float  # e′(Tₜ)
    se: float
    pruned: bool


@dataclass(frozen=True, repr=False)
class PepPruning(Pruning):
    se: float = 1.0  # standard errors allowed
    step_type = PepStep


def pep(tree: Tree, *, se: float = 1.0) -> PepPruning:
    """Charge half an error for each leaf, and prune when e′(t) ≤ e′(Tₜ) + SE.

    se: how many standard errors to allow. With 0 it is the rule of Tan's book.
    """
    check_number("se", se, 0)
    check_counted(tree)
    if not tree.classes:
        raise refusal("PEP counts misclassified rows. Prune a regression tree with ccp or rep.")
    errors = sum_over_leaves(tree, lambda leaf: leaf.error)
    leaves = sum_over_leaves(tree, lambda leaf: 1)
    steps, waiting = [], [tree.root]
    for node in waiting:
        if node.is_leaf:
            continue
        steps.append(step := pep_step(node, errors[node.name], int(leaves[node.name]), se))
        if not step.pruned:
            waiting += tree.children(node)
    return PepPruning(tree, tree.cut(*(step.node for step in steps if step.pruned)), steps, se)


def pep_step(node: Node, errors: float, leaves: int, allowed: float = 1.0) -> PepStep:
    """The test at one node, whose subtree has so many leaves and makes so many errors."""
    as_leaf, as_subtree = node.error + 1 / 2, errors + leaves / 2
    se = standard_error(as_subtree, node.n_rows)
    pruned = as_leaf <= as_subtree + allowed * se + TOLERANCE
    return PepStep(node.name, node.n_rows, node.error, leaves, as_leaf, as_subtree, se, pruned)


def standard_error(errors: float, n: float) -> float:
    return sqrt(errors * max(n - errors, 0) / n)
