"""C4.5 as it is really run: a recipe for the one grower, then error-based pruning."""

from dataclasses import replace
from typing import Any

import pandas as pd

from .algorithms import J48, Names, as_names
from .grow import grow
from .prune.ebp import check_confidence, collapsed, ebp
from .recipe import Limits
from .tables import encode, target_of
from .tree import Tree
from .wording import check_number


def j48(
    table: pd.DataFrame,
    target: Any = None,
    confidence: float = 0.25,
    min_leaf: int = 2,
    prune: bool = True,
    *,
    raising: bool = True,
    collapse: bool = True,
    categorical: Names = (),
) -> Tree:
    """The tree of Weka's J48. To see the pruning steps, call ebp(j48(table, prune=False)).

    confidence: Weka's -C. The lower it is, the more is pruned.
    min_leaf: Weka's -M. Two branches of every split must have this many rows.
    prune: False is Weka's -U.
    raising: False is Weka's -S. A node's largest branch may then not take its place.
    collapse: False keeps splits that correct no training error.
    categorical: columns of numbers to treat as categories.

    As in Weka, rows with no class are left out, and a column of pandas' `category` type
    has the categories that it declares, in their declared order.
    """
    check_confidence(confidence)
    check_number("min_leaf", min_leaf, 1, whole=True)
    target = target_of(table, target)
    if (labelled := table[target].notna()).any():
        table = table[labelled]
    data = encode(table, target, as_names(categorical), declared=True)
    tree = grow(data, replace(J48, min_leaf=int(min_leaf)), Limits(min_rows=2 * min_leaf))
    if prune:
        return ebp(tree, confidence, raising=raising, collapse=collapse).tree
    return collapsed(tree)[0] if collapse else tree
