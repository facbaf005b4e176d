"""Write a tree down from its leaves' counts, when the rows behind it are not known."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .columns import Column
from .criteria import majority
from .recipe import Recipe
from .splits import Multiway
from .sprout import Sprout, name_nodes
from .tables import Rows
from .tree import Tree
from .wording import check_number, mistake, say


def tree_from_counts(shape: Any, classes: Sequence[Any] = ("A", "B")) -> Tree:
    """A leaf is a tuple of class counts; an inner node is a list of its children.

    [(4, 1), [(1, 6), (0, 8)]] has a leaf on the left and a further split on the right.
    """
    root = _sprout(0)
    pending = [(root, shape)]
    columns: list[Column] = []
    for sprout, part in pending:
        if isinstance(part, list) and len(part) > 1 and all(_is_node(child) for child in part):
            sprout.split = _placeholder(len(columns), len(part))
            columns.append(sprout.split.column)
            sprout.children = [_sprout(sprout.depth + 1) for _ in part]
            pending += zip(sprout.children, part, strict=True)
        else:
            _check_leaf(part, len(classes))
    for sprout, part in reversed(pending):
        counts = np.sum([c.counts for c in sprout.children] or [part], axis=0, dtype=float)
        sprout.counts, sprout.n_rows = tuple(counts.tolist()), float(counts.sum())
        sprout.answer = int(majority(counts))
        sprout.error = sprout.n_rows - sprout.counts[sprout.answer]
    target = Column(say("class"), -1, tuple(classes))
    recipe = Recipe("Written-down", "entropy", "multiway", greedy=False)
    return Tree(name_nodes(root, target), tuple(columns), target, recipe)


def _sprout(depth: int) -> Sprout:
    return Sprout(0.0, (), 0, 0.0, Rows.first(0), depth=depth)


def _is_node(part: Any) -> bool:
    return isinstance(part, list | tuple)


def _placeholder(position: int, n: int) -> Multiway:
    branches = (say("left"), say("right")) if n == 2 else tuple(range(1, n + 1))
    return Multiway(Column(say("test {n}", n=position + 1), position, branches), tuple(range(n)))


def _check_leaf(part: Any, n_classes: int) -> None:
    if not isinstance(part, tuple) or len(part) != n_classes:
        raise mistake(
            "{part!r} is neither a leaf (a tuple of {n} counts) "
            "nor an inner node (a list of two or more nodes).",
            part=part,
            n=n_classes,
        )
    for count in part:
        check_number(say("A count"), count, 0)
    if not sum(part):
        raise mistake("The leaf {part!r} has no rows.", part=part)
