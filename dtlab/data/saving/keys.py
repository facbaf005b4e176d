"""Every key of a saved tree, written out, so that renaming a field changes no file."""

from typing import Any

from ...core.recipe import Limits, Recipe, Stop
from ...core.splits import Multiway, Split, Subset, Threshold
from ...core.tables import Column
from ...core.tree import Node, Tree
from .checks import Damaged, check_loaded
from .values import pack, unpack

Stored = dict[str, Any]
BAD_CONTENT = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


def stored_tree(tree: Tree) -> Stored:
    return {
        "recipe": _stored_recipe(tree.recipe),
        "limits": _stored_limits(tree.limits),
        "target": _stored_column(tree.target),
        "columns": [_stored_column(column) for column in tree.columns],
        "nodes": [_stored_node(node) for node in tree],
    }


def restored_tree(stored: Stored) -> Tree:
    try:
        recipe = restored_recipe(stored[part := "recipe"])
        limits = _restored_limits(stored[part := "limits"])
        target = _restored_column(stored[part := "target"], -1)
        listed = enumerate(stored[part := "columns"])
        columns = {i: _restored_column(column, i) for i, column in listed}
        nodes: dict[str, Node] = {}
        for entry in stored[part := "nodes"]:
            nodes[entry["name"]] = _restored_node(entry, columns, nodes)
        tree = Tree(nodes, tuple(columns.values()), target, recipe, limits)
        check_loaded(tree)
    except BAD_CONTENT:
        raise Damaged(part) from None
    return tree


def _stored_recipe(recipe: Recipe) -> Stored:
    return {
        "name": recipe.name,
        "criterion": recipe.impurity,
        "categories": "every_category" if recipe.empty_branches else recipe.branches,
        "rank_by": "gain_ratio" if recipe.by_ratio else "gain",
        "prefer": pack(recipe.prefer),
        "greedy": recipe.greedy,
        "min_leaf": recipe.min_leaf if recipe.screening else None,
    }


def restored_recipe(stored: Stored) -> Recipe:
    by_entropy, every = stored["criterion"] == "entropy", stored["categories"] == "every_category"
    return Recipe(
        name=stored["name"],
        criterion=stored["rank_by" if by_entropy else "criterion"],
        branches="multiway" if every else stored["categories"],
        prefer=unpack(stored["prefer"]),
        empty_branches=every,
        min_leaf=stored["min_leaf"] or 0,
        screening=stored["min_leaf"] is not None,
        greedy=stored["greedy"],
    )


def _stored_limits(limits: Limits) -> Stored:
    return {
        "max_depth": pack(limits.max_depth),
        "min_rows": pack(limits.min_rows),
        "min_gain": pack(limits.min_gain),
        "max_leaves": pack(limits.max_leaves),
        "min_ratio": pack(limits.min_ratio),
    }


def _restored_limits(stored: Stored) -> Limits:
    return Limits(
        max_depth=stored["max_depth"],
        min_rows=unpack(stored["min_rows"]),
        min_gain=unpack(stored["min_gain"]),
        max_leaves=stored["max_leaves"],
        min_ratio=unpack(stored["min_ratio"]),
    )


def _stored_column(column: Column) -> Stored:
    return {"name": pack(column.name), "categories": pack(column.categories)}


def _restored_column(stored: Stored, position: int) -> Column:
    return Column(unpack(stored["name"]), position, unpack(stored["categories"]))


def _stored_node(node: Node) -> Stored:
    stored = {
        "name": node.name,
        "parent": node.parent,
        "n_rows": pack(node.n_rows),
        "counts": pack(node.counts),
        "prediction": pack(node.prediction),
        "error": pack(node.error),
    }
    if node.split is None:
        return stored | {"stop": node.stop}
    return stored | {"children": node.children, "split": _stored_split(node.split)}


def _restored_node(stored: Stored, columns: dict[int, Column], earlier: dict[str, Node]) -> Node:
    parent, is_leaf = stored["parent"], "split" not in stored
    return Node(
        name=stored["name"],
        parent=parent,
        depth=0 if parent is None else earlier[parent].depth + 1,
        n_rows=stored["n_rows"],
        counts=unpack(stored["counts"]),
        prediction=unpack(stored["prediction"]),
        error=stored["error"],
        split=None if is_leaf else _restored_split(stored["split"], columns),
        children=unpack(stored.get("children", [])),
        stop=Stop(stored["stop"]) if is_leaf and "stop" in stored else None,
    )


def _stored_split(split: Split) -> Stored:
    position = split.column.position
    if isinstance(split, Threshold):
        threshold, between = pack(split.threshold), pack(split.between)
        return {"kind": "threshold", "column": position, "threshold": threshold, "between": between}
    kind = "multiway" if isinstance(split, Multiway) else "subset"
    return {"kind": kind, "column": position, "codes": split.codes}


def _restored_split(stored: Stored, columns: dict[int, Column]) -> Split:
    column = columns[stored["column"]]
    if stored["kind"] == "threshold":
        return Threshold(column, stored["threshold"], unpack(stored["between"]))
    kind: Any = {"multiway": Multiway, "subset": Subset}[stored["kind"]]
    return kind(column, unpack(stored["codes"]))
