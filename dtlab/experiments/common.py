"""Pieces that several experiments use."""

from collections.abc import Callable, Collection
from typing import Any

import pandas as pd

from ..algorithms import c45, regression_tree
from ..evaluate import error_on, holds_measurements
from ..render.page import Block
from ..render.show import as_block, more_rows
from ..tables import Data, target_of
from ..tree import Tree
from ..wording import fixed, mistake, say

Builder = Callable[..., Tree]
MOST_ROWS = 17


def builder_for(
    table: pd.DataFrame, target: Any, algorithm: Builder | None, usual: Builder = c45
) -> Builder:
    """The algorithm given or, if none is, one that suits the target."""
    cells = table[target_of(table, target)]
    if algorithm is None:
        return regression_tree if holds_measurements(cells) else usual
    if not callable(algorithm):
        raise mistake("Pass the algorithm itself, such as dtlab.cart, not {it!r}.", it=algorithm)
    return algorithm


def rows_of(tree: Tree) -> Data:
    if tree.data is None:
        raise mistake("This needs the tree's training rows, and this tree holds only counts.")
    return tree.data


def some_rows(table: pd.DataFrame, mark: Collection[Any] = ()) -> list[Block]:
    return [as_block(table.head(MOST_ROWS), mark=mark), *more_rows(len(table) - MOST_ROWS)]


def training_error(tree: Tree) -> float:
    return error_on(tree, rows_of(tree))


def percent(share: float) -> str:
    return f"{fixed(100 * share, 1)}%"


def merit(tree: Tree, error: float) -> str:
    if tree.classes:
        return say("{share} right", share=percent(1 - error))
    return say("mean squared error {error}", error=fixed(error))
