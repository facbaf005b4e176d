"""ID3, C4.5, CART and the regression tree: recipes for one grower."""

from dataclasses import replace
from inspect import signature
from typing import Any, get_args

import numpy as np
import pandas as pd

from ..wording import check_choice, check_number, refusal, say
from .grow import grow
from .recipe import Branches, Criterion, Limits, Recipe
from .tables import (
    Data,
    Name,
    Names,
    Orders,
    Value,
    as_names,
    check_familiar,
    encode,
    encode_held_out,
    require,
    target_of,
)
from .tree import Tree

ID3 = Recipe("ID3", "gain", "multiway")
C45 = Recipe("C4.5", "gain_ratio", "multiway")
CART = Recipe("CART", "gini", "one_against_rest")
REGRESSION = Recipe("Regression", "squared_error", "one_against_rest")
NAMES = {
    "gain": "Gain",
    "gain_ratio": "Gain-ratio",
    "gini": "Gini",
    "error": "Error-rate",
    "squared_error": "Regression",
}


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
    *,
    weights: Name = None,
    min_leaf: float | None = None,
    ordinal: Orders = (),
    empty_branches: bool = False,
    prefer_class: Value = None,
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
    weights: the name of a column that says how many rows each one stands for.
    min_leaf: the fewest rows in a branch.
    ordinal: ordered categorical columns, to be cut like numbers; or {column: its order}.
    empty_branches: give a leaf even to a category that no row at the node has.
    prefer_class: the class that wins a level vote. Otherwise the first does.
    """
    return build(ID3, **locals(), categories_only=True)  # locals(): all the arguments above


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
    weights: Name = None,
    min_leaf: float | None = None,
    ordinal: Orders = (),
    empty_branches: bool = False,
    prefer_class: Value = None,
) -> Tree:
    """Split on the largest gain ratio. Takes numbers and missing values; does not prune.

    min_ratio is the textbook's ε. The other arguments are those of `id3`.
    """
    return build(C45, **locals())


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
    *,
    weights: Name = None,
    min_leaf: float | None = None,
    ordinal: Orders = (),
    empty_branches: bool = False,
    prefer_class: Value = None,
) -> Tree:
    """Split in two on the lowest Gini index.

    A category is tested against the rest; subsets=True tries every two-way grouping.
    The other arguments are those of `id3`.
    """
    return build(CART, **locals())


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
    *,
    weights: Name = None,
    min_leaf: float | None = None,
    ordinal: Orders = (),
    empty_branches: bool = False,
    prefer_class: Value = None,
) -> Tree:
    """Split in two on the least squared error; a leaf predicts its mean.

    The arguments are those of `cart`. The gain is the fall in squared error per row.
    """
    return build(REGRESSION, **locals())


def grow_tree(
    table: pd.DataFrame,
    target: Name = None,
    *,
    criterion: Criterion = "gain",
    branches: Branches = "multiway",
    **options: Any,
) -> Tree:
    """Grow a tree with any criterion and any way of branching, on numbers, categories and gaps.

    criterion: "gain", "gain_ratio", "gini", "error" or "squared_error".
    branches: "multiway", "one_against_rest" or "groupings". Numbers are always cut in two.
    options: those of `id3`.
    """
    check_choice("criterion", criterion, get_args(Criterion))
    check_choice("branches", branches, get_args(Branches))
    for name in options:
        check_choice(say("An option"), name, [*signature(c45).parameters][2:])
    if options.get("min_ratio") and criterion != "gain_ratio":
        raise refusal("min_ratio is a limit on the gain ratio. With this criterion, use min_gain.")
    return build(Recipe(NAMES[criterion], criterion, branches), table, target, **options)


def build(
    recipe: Recipe,
    table: pd.DataFrame,
    target: Name,
    *,
    validation: pd.DataFrame | None = None,
    prefer: Names = (),
    categorical: Names = (),
    subsets: bool = False,
    weights: Name = None,
    min_leaf: float | None = None,
    ordinal: Orders = (),
    empty_branches: bool = False,
    prefer_class: Value = None,
    categories_only: bool = False,
    **limits: Any,
) -> Tree:
    """Encode the table, add the options to the recipe, and grow."""
    regression = recipe.criterion == "squared_error"
    named = [*as_names(categorical), *(_flags(table) if categories_only else [])]
    data = encode(
        table,
        target,
        named,
        regression,
        weights=weights,
        ordinal=ordinal,
        prefer_class=prefer_class,
    )
    if categories_only:
        _check_for_id3(data)
    require(table, as_names(prefer))
    if min_leaf is not None:
        check_number("min_leaf", min_leaf, 0)
    recipe = replace(
        recipe,
        branches="groupings" if subsets else recipe.branches,
        prefer=as_names(prefer),
        empty_branches=bool(empty_branches) and recipe.branches == "multiway",
        min_leaf=min_leaf or 0,
        weights=weights,
    )
    if validation is not None:
        columns = data.columns
        limits["validation"] = encode_held_out(validation, columns, data.target, columns, weights)
        check_familiar(limits["validation"], (), 0)  # a column is checked when a split asks it
    return grow(data, recipe, Limits(**limits))


def _flags(table: pd.DataFrame) -> list[Name]:
    """Columns of one or two whole numbers, such as 0 and 1: categories in all but spelling."""
    target_of(table, None)  # which refuses what is no table
    numeric = (cells for _, cells in table.items() if cells.dtype.kind in "iuf")
    distinct = {cells.name: np.unique(cells.dropna().to_numpy(dtype=float)) for cells in numeric}
    return [
        name
        for name, values in distinct.items()
        if len(values) <= 2 and all(map(float.is_integer, values))
    ]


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
