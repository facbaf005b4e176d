"""ID3, C4.5, CART and the regression tree: recipes for one grower."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..wording import refusal
from .grow import grow
from .recipe import Limits, Recipe
from .tables import Data, Name, Names, as_names, encode, encode_held_out, require, target_of
from .tree import Tree

ID3 = Recipe("ID3", "gain", "multiway")
C45 = Recipe("C4.5", "gain_ratio", "multiway")
CART = Recipe("CART", "gini", "one_against_rest")
REGRESSION = Recipe("Regression", "squared_error", "one_against_rest")


def id3(
    table: pd.DataFrame,
    target: Name = None,
    max_depth: int | None = None,
    min_rows: float = 2,
    min_gain: float = 0.0,
    max_leaves: int | None = None,
    validation: pd.DataFrame | None = None,
    prefer: Names = (),
    categorical: Names = (),
) -> Tree:
    """Split on the largest information gain, one branch for each category.

    target: the column to predict; the last one by default.
    max_depth: the most questions on any path.
    min_rows: the fewest rows a node needs to be split.
    min_gain: a node stops when its best gain is below this.
    max_leaves: a budget, spent on the most rewarding splits first.
    validation: rows that veto any split which does not lower their errors.
    prefer: columns that win ties. Otherwise the leftmost does.
    categorical: columns of numbers to treat as categories.
    """
    target = target_of(table, target)
    flags = [name for name in table.columns if _is_flag(table[name])]
    data = encode(table, target, [*as_names(categorical), *flags])
    _check_for_id3(data)
    return _grow(data, ID3, Limits(max_depth, min_rows, min_gain, max_leaves), validation, prefer)


def c45(
    table: pd.DataFrame,
    target: Name = None,
    max_depth: int | None = None,
    min_rows: float = 2,
    min_gain: float = 0.0,
    max_leaves: int | None = None,
    validation: pd.DataFrame | None = None,
    prefer: Names = (),
    categorical: Names = (),
    *,
    min_ratio: float = 0.0,
) -> Tree:
    """Split on the largest gain ratio. Takes numbers and missing values; does not prune.

    min_ratio is the textbook's ε. The other arguments are those of `id3`.
    """
    limits = Limits(max_depth, min_rows, min_gain, max_leaves, min_ratio=min_ratio)
    return _grow(encode(table, target, as_names(categorical)), C45, limits, validation, prefer)


def cart(
    table: pd.DataFrame,
    target: Name = None,
    max_depth: int | None = None,
    min_rows: float = 2,
    min_gain: float = 0.0,
    max_leaves: int | None = None,
    validation: pd.DataFrame | None = None,
    prefer: Names = (),
    categorical: Names = (),
    subsets: bool = False,
) -> Tree:
    """Split in two on the lowest Gini index.

    A category is tested against the rest; subsets=True tries every two-way grouping.
    The other arguments are those of `id3`.
    """
    recipe = replace(CART, branches="groupings") if subsets else CART
    limits = Limits(max_depth, min_rows, min_gain, max_leaves)
    return _grow(encode(table, target, as_names(categorical)), recipe, limits, validation, prefer)


def regression_tree(
    table: pd.DataFrame,
    target: Name = None,
    max_depth: int | None = None,
    min_rows: float = 2,
    min_gain: float = 0.0,
    max_leaves: int | None = None,
    validation: pd.DataFrame | None = None,
    prefer: Names = (),
    categorical: Names = (),
    subsets: bool = False,
) -> Tree:
    """Split in two on the least squared error; a leaf predicts its mean.

    The arguments are those of `cart`. The gain is the fall in squared error per row.
    """
    recipe = replace(REGRESSION, branches="groupings") if subsets else REGRESSION
    data = encode(table, target, as_names(categorical), regression=True)
    limits = Limits(max_depth, min_rows, min_gain, max_leaves)
    return _grow(data, recipe, limits, validation, prefer)


def _grow(
    data: Data, recipe: Recipe, limits: Limits, validation: pd.DataFrame | None, prefer: Names
) -> Tree:
    recipe = replace(recipe, prefer=as_names(prefer))
    require(data.table, recipe.prefer)
    if validation is not None:
        held_out = encode_held_out(validation, data.columns, data.target, data.columns)
        limits = replace(limits, validation=held_out)
    return grow(data, recipe, limits)


def _is_flag(cells: pd.Series) -> bool:
    """One or two whole numbers, such as 0 and 1, are categories in all but spelling."""
    if cells.dtype.kind not in "iuf":
        return False
    values = np.unique(cells.dropna().to_numpy(dtype=float))
    return len(values) <= 2 and all(value.is_integer() for value in values.tolist())


def _check_for_id3(data: Data) -> None:
    for column, values in zip(data.columns, data.x, strict=True):
        if np.isnan(values).any():
            raise refusal(
                "ID3 cannot use missing values, and column '{name}' is empty in row {row}. "
                "Use c45 or cart, or fill the cell in.",
                name=column.name,
                row=data.table.index[np.isnan(values).argmax()],
            )
        if column.numeric:
            raise refusal(
                "ID3 cannot use continuous values, and column '{name}' holds numbers. Use c45 "
                "or cart, or pass categorical=[{name!r}] if the numbers are only codes.",
                name=column.name,
            )
