"""What must hold in a loaded tree, so that a damaged file is refused instead of misread."""

import math
import re
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from ...core.splits import Multiway, Split, Threshold
from ...core.tree import Node, Tree


class Damaged(Exception):
    """Carries the part of the file that is wrong."""


def check_loaded(tree: Tree) -> None:
    for part, value in (("recipe", tree.recipe), ("limits", tree.limits)):
        hints = get_type_hints(type(value))
        _insist(all(_fits(getattr(value, name), hint) for name, hint in hints.items()), part)
    for column in (*tree.columns, tree.target):
        categories = column.categories or ()
        _insist(isinstance(categories, tuple), "columns")
        _insist(len(set(categories)) == len(categories), "columns")
    _insist(len({column.name for column in tree.columns}) == len(tree.columns), "columns")
    _insist(tree.target.numeric == (tree.recipe.impurity == "squared_error"), "target")
    _insist(tree.target.numeric or tree.classes, "target")

    # Prediction relies on the order: the root, then every node's children in turn.
    order = [*tree.nodes][:1] + [child for node in tree for child in node.children]
    _insist(order and order == list(tree.nodes), "nodes")
    _insist(tree.root.parent is None and tree.root.n_rows > 0, "nodes")
    for node in tree:
        _insist(re.fullmatch("t[0-9]{1,9}", node.name), "nodes")
        _insist(_sound_counts(tree, node), node.name)
    for node in tree:
        _insist(_sound_branches(tree, node), node.name)


def _insist(holds: object, part: str) -> None:
    if not holds:
        raise Damaged(part)


def _fits(value: Any, hint: Any) -> bool:
    origin = get_origin(hint)
    if origin is Literal:
        return value in get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, option) for option in get_args(hint))
    return isinstance(value, int | float if hint is float else origin or hint)


def _finite(*values: Any) -> bool:
    return all(type(value) in (int, float) and math.isfinite(value) for value in values)


def _close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-6)


def _sound_counts(tree: Tree, node: Node) -> bool:
    amounts = (node.n_rows, node.error, *node.counts)
    if not _finite(*amounts) or min(amounts) < -1e-6 or len(node.counts) != len(tree.classes):
        return False
    if not tree.classes:
        return _finite(node.prediction)
    if node.prediction not in tree.classes or not _close(sum(node.counts), node.n_rows):
        return False
    right = node.counts[tree.classes.index(node.prediction)]
    return _close(right, max(node.counts)) and _close(right + node.error, node.n_rows)


def _sound_branches(tree: Tree, node: Node) -> bool:
    children = tree.children(node)
    if node.split is None:
        return not children and node.stop is not None
    return (
        _sound_split(node.split)
        and len(children) == node.split.n_branches
        and all(child.parent == node.name for child in children)
        and node.n_rows > 0
        and _close(sum(child.n_rows for child in children), node.n_rows)
    )


def _sound_split(split: Split) -> bool:
    if isinstance(split, Threshold):
        numbers = _finite(split.threshold, *split.between) and len(split.between) == 2
        return split.column.numeric and numbers and split.threshold < split.between[1]
    codes, known = split.codes, range(len(split.column.categories or ()))
    if not codes or not all(type(code) is int and code in known for code in codes):
        return False
    return not isinstance(split, Multiway) or list(codes) == sorted(set(codes))
