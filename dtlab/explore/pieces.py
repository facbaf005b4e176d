"""Pieces that several explorers use."""

from collections.abc import Callable, Collection, Hashable

import pandas as pd

from ..core.algorithms import c45, regression_tree
from ..core.evaluate import error_on, holds_measurements, settings_of
from ..core.tables import Data, Name, target_of
from ..core.tree import Tree
from ..render.page import Block
from ..render.show import as_block, more_rows
from ..wording import fixed, refusal, say

Builder = Callable[..., Tree]
MOST_ROWS = 17


def target_for(table: pd.DataFrame, target: Name, algorithm: Builder | None) -> Name:
    """A `functools.partial` may have named the target already, or the weights."""
    given = settings_of(algorithm)
    return target_of(table, given.get("target") if target is None else target, given.get("weights"))


def builder_for(
    table: pd.DataFrame, target: Name, algorithm: Builder | None, usual: Builder = c45
) -> Builder:
    """The algorithm given or, if none is, one that suits the target."""
    cells = table[target_of(table, target)]
    if algorithm is None:
        return regression_tree if holds_measurements(cells) else usual
    if not callable(algorithm):
        raise refusal("Pass the algorithm itself, such as dtlab.cart, not {it!r}.", it=algorithm)
    return algorithm


def rows_of(tree: Tree) -> Data:
    if tree.data is None:
        raise refusal("This needs the tree's training rows, and this tree holds only counts.")
    return tree.data


def some_rows(table: pd.DataFrame, mark: Collection[Hashable] = ()) -> list[Block]:
    return [as_block(table.head(MOST_ROWS), mark=mark), *more_rows(len(table) - MOST_ROWS)]


def training_error(tree: Tree) -> float:
    return error_on(tree, rows_of(tree))


def percent(share: float) -> str:
    return f"{fixed(100 * share, 1)}%"


def merit(tree: Tree, error: float) -> str:
    if tree.classes:
        return say("{share} right", share=percent(1 - error))
    return say("mean squared error {error}", error=fixed(error))
