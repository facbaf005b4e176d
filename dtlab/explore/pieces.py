"""Pieces that several explorers use."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..core.algorithms import c45, regression_tree
from ..core.evaluate import error_on, holds_measurements, settings_of
from ..core.tables import Data, Name, describe, target_of
from ..core.tree import Tree
from ..render.amounts import score_text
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


def rows_reaching(tree: Tree, name: str) -> pd.DataFrame:
    return rows_of(tree).table.iloc[np.sort(tree.rows_at(tree[name]).at)]


def numeric_columns(table: pd.DataFrame) -> list[Name]:
    return [name for name, cells in table.items() if describe(cells, 0).numeric]


def thinned(values: np.ndarray, most: int) -> np.ndarray:
    return values[:: len(values) // (most + 1) + 1]


def some_rows(table: pd.DataFrame, most: int = MOST_ROWS) -> list[Block]:
    return [as_block(table.head(most)), *more_rows(len(table) - most)]


def training_error(tree: Tree) -> float:
    return error_on(tree, rows_of(tree))


def merit(tree: Tree, error: float) -> str:
    if tree.classes:
        return say("{share} right", share=f"{fixed(100 * (1 - error), 1)}%")
    return say("mean squared error {error}", error=score_text(tree, error))
