"""Trees whose splits a person chooses: one by one, or as a shape with counts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..wording import check_number, refusal, say
from .recipe import Recipe, Stop
from .splits import Level, Multiway, Split, divide
from .tables import Column, Data, Value
from .tree import Node, Tree, leaves_of, leaves_of_counts, named

BY_HAND = Recipe("Hand-grown", "gain", "multiway", greedy=False)


def stump(data: Data, recipe: Recipe) -> Tree:
    """A tree of one leaf, for `split_leaf` to start from. The recipe only scores its splits."""
    recipe = replace(recipe, name=BY_HAND.name, greedy=False)
    [root] = leaves_of(data, Level.of(data.all_rows))
    return Tree(named([root], [_left_as_leaf(root)]), data.columns, data.target, recipe, data=data)


def split_leaf(tree: Tree, leaf: Node, split: Split) -> Tree:
    """A new tree in which this leaf asks this question. The nodes are named afresh."""
    assert tree.data
    grown = leaves_of(tree.data, divide([split], tree.data.x, tree.rows_at(leaf)), [leaf])
    nodes = [tree.root]
    for node in nodes:
        nodes += grown if node is leaf else tree.children(node)
    plans = [split if node is leaf else node.split or _left_as_leaf(node) for node in nodes]
    return replace(tree, nodes=named(nodes, plans))


def _left_as_leaf(node: Node) -> Stop:
    return Stop.BY_HAND if node.error else Stop.PURE if node.n_rows else Stop.EMPTY


def tree_from_counts(shape: Any, classes: Sequence[Value] = ("A", "B")) -> Tree:
    """A leaf is a tuple of class counts; an inner node is a list of its children.

    [(4, 1), [(1, 6), (0, 8)]] has a leaf on the left and a further split on the right.
    """
    parts, below, splits = [shape], {}, dict[int, Multiway]()
    for i, part in enumerate(parts):
        if isinstance(part, list) and len(part) > 1 and all(_is_node(child) for child in part):
            splits[i] = _placeholder(len(splits), len(part))
            below[i] = slice(len(parts), len(parts) + len(part))
            parts += part
        else:
            _check_leaf(part, len(classes))
    for i in reversed(below):
        parts[i] = np.sum(parts[below[i]], axis=0)
    target = Column(say("class"), -1, tuple(classes))
    leaves = leaves_of_counts(np.array(parts, float), target)
    nodes = named(leaves, [splits.get(i) or Stop.BY_HAND for i in range(len(parts))])
    columns = tuple(split.column for split in splits.values())
    return Tree(nodes, columns, target, replace(BY_HAND, name="Written-down"))


def _is_node(part: object) -> bool:
    return isinstance(part, list | tuple)


def _placeholder(position: int, n: int) -> Multiway:
    branches = (say("left"), say("right")) if n == 2 else tuple(range(1, n + 1))
    return Multiway(Column(say("test {n}", n=position + 1), position, branches), tuple(range(n)))


def _check_leaf(part: object, n_classes: int) -> None:
    if not isinstance(part, tuple) or len(part) != n_classes:
        raise refusal(
            "{part!r} is neither a leaf (a tuple of {n} counts) "
            "nor an inner node (a list of two or more nodes).",
            part=part,
            n=n_classes,
        )
    for count in part:
        check_number(say("A count"), count, 0)
    if not sum(part):
        raise refusal("The leaf {part!r} has no rows.", part=part)
