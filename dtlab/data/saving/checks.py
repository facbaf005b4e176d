"""What must hold in a loaded tree, so that a damaged file is refused instead of misread."""

import math
import re
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from ...core.prune.rule_list import RuleList
from ...core.splits import Multiway, Split, Threshold
from ...core.tree import Node, Tree


class Damaged(Exception):
    """Carries the part of the file that is wrong."""


def check_loaded(tree: Tree) -> None:
    as_written = not tree.recipe.greedy  # a person's answers and thresholds, which rows may belie
    for part, value in (("recipe", tree.recipe), ("limits", tree.limits)):
        hints = get_type_hints(type(value))
        _insist(all(_fits(getattr(value, name), hint) for name, hint in hints.items()), part)
    for column in (*tree.columns, tree.target):
        categories = column.categories or ()
        _insist(isinstance(categories, tuple), "columns")
        _insist(len(set(categories)) == len(categories), "columns")
        _insist(column.ordinal is False or (column.ordinal is True and categories), "columns")
        _insist(column.preferred is None or _is_among(column.preferred, len(categories)), "target")
    _insist(len({column.name for column in tree.columns}) == len(tree.columns), "columns")
    _insist(tree.target.numeric == (tree.recipe.impurity == "squared_error"), "target")
    _insist(tree.target.numeric or tree.classes, "target")

    # Prediction relies on the order: the root, then every node's children in turn.
    order = [*tree.nodes][:1] + [child for node in tree for child in node.children]
    _insist(order and order == list(tree.nodes), "nodes")
    _insist(tree.root.parent is None and (as_written or tree.has_counts), "nodes")
    for node in tree:
        _insist(re.fullmatch("t[0-9]{1,9}", node.name), "nodes")
        _insist(_sound_counts(tree, node), node.name)
    for node in tree:
        _insist(_sound_branches(tree, node), node.name)
        _insist(as_written or _follows_from_rows(tree, node), node.name)


def check_rules(rules: RuleList) -> None:
    _insist(rules.default in rules.classes and isinstance(rules.by_validation, bool), "rules")
    for step in rules.records:
        sound = all(_sound_split(s) and _is_among(b, s.n_branches) for s, b in step.conditions)
        _insist(sound and step.node in rules.original.nodes, "steps")
        _insist(len(step.without) in (0, len(step.conditions)), "steps")
        _insist(step.dropped is None or _is_among(step.dropped, len(step.without)), "steps")


def _is_among(place: object, n: int) -> bool:
    return type(place) is int and 0 <= place < n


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
    return _close(right + node.error, node.n_rows)


def _follows_from_rows(tree: Tree, node: Node) -> bool:
    if node.split and not node.n_rows:
        return False
    if isinstance(node.split, Threshold) and not node.split.threshold < node.split.between[1]:
        return False
    return not tree.classes or _close(node.n_rows - node.error, max(node.counts))


def _sound_branches(tree: Tree, node: Node) -> bool:
    children = tree.children(node)
    if node.split is None:
        return not children and node.stop is not None
    return (
        _sound_split(node.split)
        and len(children) == node.split.n_branches
        and all(child.parent == node.name for child in children)
        and _close(sum(child.n_rows for child in children), node.n_rows)
    )


def _sound_split(split: Split) -> bool:
    n_categories = len(split.column.categories or ())
    if isinstance(split, Threshold):
        numbers = _finite(split.threshold, *split.between) and len(split.between) == 2
        within = split.column.numeric or numbers and 0 <= split.threshold < n_categories
        return split.column.is_cut and numbers and within and isinstance(split.strict, bool)
    codes = split.codes
    if not codes or not all(_is_among(code, n_categories) for code in codes):
        return False
    return not isinstance(split, Multiway) or list(codes) == sorted(set(codes))
