"""C4.5 as Weka's J48 runs it. It differs from the textbook's `c45` in four ways:

1. A candidate must pass three tests before its gain ratio counts: search/screening.py.
2. Every category gets a branch, even one that no row at the node has.
3. A column's declared categories count, in their declared order.
4. The tree is pruned, on estimates of its errors: prune/ebp.py.
"""

from dataclasses import replace

import pandas as pd

from ..wording import check_number
from .grow import grow
from .prune.ebp import check_confidence, collapsed, ebp
from .recipe import Limits, Recipe
from .tables import Column, Name, Names, Orders, Value, as_names, encode, recoded, target_of
from .tree import Tree

J48 = Recipe("J48", "gain_ratio", "multiway", empty_branches=True, min_leaf=2, screening=True)


def j48(
    table: pd.DataFrame,
    target: Name = None,
    confidence: float = 0.25,
    min_leaf: int = 2,
    prune: bool = True,
    *,
    raising: bool = True,
    collapse: bool = True,
    categorical: Names = (),
    weights: Name = None,
    ordinal: Orders = (),
    empty_branches: bool = True,
    prefer_class: Value = None,
) -> Tree:
    """The tree of Weka's J48. To see the pruning steps, call ebp(j48(table, prune=False)).

    confidence: Weka's -C. The lower it is, the more is pruned.
    min_leaf: Weka's -M. Two branches of every split must have this many rows.
    prune: False is Weka's -U.
    raising: False is Weka's -S. A node's largest branch may then not take its place.
    collapse: False keeps splits that correct no training error.
    The other arguments are those of `id3`.

    As in Weka, rows with no class are left out, and a column of an ARFF file, or of
    pandas' `category` type, has the categories that it declares, in their declared order.
    """
    check_confidence(confidence)
    check_number("min_leaf", min_leaf, 1, whole=True)
    target = target_of(table, target, weights)
    if (labelled := table[target].notna()).any():
        table = table[labelled]
    named = as_names(categorical)
    data = encode(table, target, named, weights=weights, ordinal=ordinal, prefer_class=prefer_class)
    *columns, classes = (_as_declared(c, table[c.name]) for c in (*data.columns, data.target))
    if (*columns, classes) != (*data.columns, data.target):
        data = recoded(data, tuple(columns), classes)
    recipe = replace(
        J48, min_leaf=int(min_leaf), empty_branches=bool(empty_branches), weights=weights
    )
    tree = grow(data, recipe, Limits(min_rows=2 * min_leaf))
    if prune:
        return ebp(tree, confidence, raising=raising, collapse=collapse).tree
    return collapsed(tree)[0] if collapse else tree


def _as_declared(column: Column, cells: pd.Series) -> Column:
    declared = tuple(dict.fromkeys(cells.attrs.get("categories", {}).get(column.name, ())))
    if isinstance(cells.dtype, pd.CategoricalDtype):
        declared = tuple(cells.cat.categories.tolist())
    if column.is_cut or not set(column.categories or ()) <= set(declared):
        return column
    preferred = (
        None if column.preferred is None else declared.index(column.category(column.preferred))
    )
    return replace(column, categories=declared, preferred=preferred)
