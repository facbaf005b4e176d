"""Numbers turned into worked arithmetic."""

from ..core.prune.result import Pruning
from ..core.prune.rule_list import RuleList
from ..core.tree import Tree, check_tree
from .node import Explanation, explain_node
from .pruning import worked
from .worked_rules import worked_rules


def explain(tree: Tree | Pruning | RuleList, node: str | None = "t1") -> Explanation:
    """Work out one node: every candidate's score, the winner and its ties, or why it stops.

    Given a pruner's result, it works out that pruner's decision at the node;
    node=None then gives every step.
    """
    if isinstance(tree, Pruning):
        return Explanation(worked(tree, node), tree.steps, [])
    if isinstance(tree, RuleList):
        return Explanation(worked_rules(tree, node), tree.steps, [])
    check_tree(tree)
    return explain_node(tree, tree.root if node is None else tree[node])
