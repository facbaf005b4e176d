"""Trees whose splits a person chooses: from nested dictionaries, from counts, or one by one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..wording import check_number, choices, listing, refusal, say
from .recipe import Recipe, Stop
from .splits import Multiway, Split
from .tables import Column, Data, Name, Value, encode
from .tree import Node, Tree, branch_out, leaf_of, leaf_of_counts, named

BY_HAND = Recipe("Hand-grown", "gain", "multiway", greedy=False)


def tree_from_dict(nested: Any, table: pd.DataFrame, target: Name = None) -> Tree:
    """A leaf is a label; an inner node is {column: {value: subtree}}.

    The table's rows are sent down to fill in the counts. A branch that none takes is left out.
    """
    data = encode(table, target, categorical=getattr(table, "columns", ()))
    nodes: list[tuple[Node, Split | Stop]] = []
    pending = [(leaf_of(data, data.all_rows), data.all_rows, nested)]
    for node, rows, part in pending:
        if not isinstance(part, dict):
            nodes.append(_answering(node, part, data.target))
            continue
        column, branches = _question(part, data)
        here = {int(code) for code in data.x[column.position, rows.at] if code >= 0}
        values = [column.category(code) for code in sorted(here)]
        if lost := [value for value in values if value not in branches]:
            raise refusal(
                "A node that asks about '{name}' has no branch for: {values}.",
                name=column.name,
                values=listing(lost),
            )
        if not values:
            raise refusal("No row has a value for '{name}' at this node.", name=column.name)
        split = Multiway(column, tuple(sorted(here)))
        nodes.append((node, split))
        children = zip(branch_out(node, split, rows, data), values, strict=True)
        pending += [(*child, branches[value]) for child, value in children]
    return Tree(named(nodes), data.columns, data.target, BY_HAND, data=data)


def stump(data: Data, recipe: Recipe) -> Tree:
    """A tree of one leaf, for `split_leaf` to start from."""
    root = _left_as_leaf(leaf_of(data, data.all_rows))
    return Tree(named([root]), data.columns, data.target, recipe, data=data)


def split_leaf(tree: Tree, leaf: Node, split: Split) -> Tree:
    """A new tree in which this leaf asks this question. The nodes are named afresh."""
    assert tree.data
    grown = [child for child, _ in branch_out(leaf, split, tree.rows_at(leaf), tree.data)]
    nodes = [tree.root]
    for node in nodes:
        nodes += grown if node is leaf else tree.children(node)
    splits = (split if node is leaf else node.split for node in nodes)
    planned = [(n, s) if s else _left_as_leaf(n) for n, s in zip(nodes, splits, strict=True)]
    return replace(tree, nodes=named(planned))


def _left_as_leaf(node: Node) -> tuple[Node, Stop]:
    return node, Stop.BY_HAND if node.error else Stop.PURE if node.n_rows else Stop.EMPTY


def _question(part: dict[Any, Any], data: Data) -> tuple[Column, dict[Any, Any]]:
    if len(part) != 1 or not isinstance(next(iter(part.values())), dict):
        raise refusal(
            "An inner node is {{column: {{value: subtree}}}}, but this one has the keys {keys}.",
            keys=list(part),
        )
    ((name, branches),) = part.items()
    columns = {column.name: column for column in data.columns}
    if name not in columns:
        hint = choices(name, columns)
        raise refusal("The table has no column '{name}'. {hint}", name=name, hint=hint)
    return columns[name], branches


def _answering(node: Node, answer: Value, target: Column) -> tuple[Node, Stop]:
    classes = target.categories or ()
    if answer not in classes:
        raise refusal(
            "A leaf says {answer!r}, which is not one of the labels: {labels}.",
            answer=answer,
            labels=listing(classes),
        )
    position = classes.index(answer)
    if node.counts[position] < max(node.counts):
        raise refusal("A leaf says {answer!r}, but that is not its rows' majority.", answer=answer)
    return _left_as_leaf(replace(node, prediction=classes[position]))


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
    leaves = (leaf_of_counts(np.array(part, float), target) for part in parts)
    nodes = [(leaf, splits.get(i) or Stop.BY_HAND) for i, leaf in enumerate(leaves)]
    columns = tuple(split.column for split in splits.values())
    return Tree(named(nodes), columns, target, replace(BY_HAND, name="Written-down"))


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
