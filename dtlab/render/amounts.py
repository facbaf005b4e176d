"""A tree's numbers as text. Those of a regression tree have the target's units, so any size."""

from ..core.rules import answer_text
from ..core.tables import Value
from ..core.tree import Node, Tree
from ..wording import NOISE, fixed, measured, short


def answer(tree: Tree, value: Value, digits: int = 4) -> str:
    """A class, or a number with the digits that tell this tree's targets apart."""
    return answer_text(tree.target, value, tree.spread, digits)


def error_text(tree: Tree, value: float, digits: int = 4) -> str:
    """An error, a cost or an α."""
    if tree.classes:
        return short(round(value, 12), digits)  # parts of rows add up only nearly
    return measured(_squares(tree, value), digits=digits)


def score_text(tree: Tree, value: float, digits: int = 4) -> str:
    """An impurity or a mean error, which keeps its zeros so that a column lines up."""
    if tree.classes:
        return fixed(value, digits)
    return measured(_squares(tree, value), digits=digits, usual=fixed)


def gain_text(tree: Tree, gain: float, node: Node) -> str:
    """A gain is a difference, so it has the rounding errors of the node's own error."""
    return score_text(tree, gain if abs(gain) * node.n_rows > NOISE * node.error else 0)


def _squares(tree: Tree, value: float) -> float:
    """A sum of squares, which is 0 if only rounding errors were squared."""
    return value if abs(value) > NOISE**2 * tree.root.error else 0
