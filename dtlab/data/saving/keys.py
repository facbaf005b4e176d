"""Every key of a saved tree, written out, so that renaming a field changes no file."""

from typing import Any

from ...core.prune.rule_list import RuleList, RuleScore, RuleStep
from ...core.recipe import Limits, Recipe, Stop
from ...core.splits import Multiway, Split, Subset, Threshold
from ...core.tables import Column
from ...core.tree import Node, Tree
from .checks import Damaged, check_loaded, check_rules
from .values import pack, unpack

VERSION = 2  # version 1 is the same, with fewer keys
Stored = dict[str, Any]
BAD_CONTENT = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


def stored_tree(tree: Tree | RuleList) -> Stored:
    if isinstance(tree, RuleList):
        about = {"default": pack(tree.default), "by_validation": tree.by_validation}
        steps = [_stored_step(step) for step in tree.records]
        return stored_tree(tree.original) | {"rules": about, "steps": steps}
    return {
        "version": VERSION,
        "recipe": _stored_recipe(tree.recipe),
        "limits": _stored_limits(tree.limits),
        "target": _stored_column(tree.target),
        "columns": [_stored_column(column) for column in tree.columns],
        "nodes": [_stored_node(node) for node in tree],
    }


def restored_tree(stored: Stored, checked: bool = True) -> Tree | RuleList:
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
        if checked:
            check_loaded(tree)
        if "rules" not in stored:
            return tree
        listed = stored[part := "steps"]
        steps = [_restored_step(step, columns) for step in listed]
        about = stored[part := "rules"]
        rules = RuleList(tree, steps, unpack(about["default"]), about["by_validation"])
        if checked:
            check_rules(rules)
    except BAD_CONTENT:
        raise Damaged(part) from None
    return rules


def _stored_recipe(recipe: Recipe) -> Stored:
    least = recipe.min_leaf if recipe.min_leaf and not recipe.screening else None
    return {
        "name": recipe.name,
        "criterion": recipe.impurity,
        "categories": "every_category" if recipe.empty_branches else recipe.branches,
        "rank_by": "gain_ratio" if recipe.by_ratio else "gain",
        "prefer": pack(recipe.prefer),
        "greedy": recipe.greedy,
        "min_leaf": recipe.min_leaf if recipe.screening else None,
    } | _given(min_branch=pack(least), weights=pack(recipe.weights))


def _given(**keys: object) -> Stored:
    """These keys are written only where they are used."""
    return {key: value for key, value in keys.items() if value is not None}


def restored_recipe(stored: Stored) -> Recipe:
    by_entropy, every = stored["criterion"] == "entropy", stored["categories"] == "every_category"
    return Recipe(
        name=stored["name"],
        criterion=stored["rank_by" if by_entropy else "criterion"],
        branches="multiway" if every else stored["categories"],
        prefer=unpack(stored["prefer"]),
        empty_branches=every,
        min_leaf=stored["min_leaf"] or stored.get("min_branch", 0),
        weights=unpack(stored.get("weights")),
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
    return {"name": pack(column.name), "categories": pack(column.categories)} | _given(
        ordinal=column.ordinal or None, preferred=column.preferred
    )


def _restored_column(stored: Stored, position: int) -> Column:
    name, categories = unpack(stored["name"]), unpack(stored["categories"])
    return Column(name, position, categories, stored.get("ordinal", False), stored.get("preferred"))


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
        return stored | {"stop": str(node.stop)}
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
        stored = {"kind": "threshold", "column": position, "threshold": threshold}
        return stored | {"between": between} | _given(strict=split.strict or None)
    kind = "multiway" if isinstance(split, Multiway) else "subset"
    return {"kind": kind, "column": position, "codes": split.codes}


def _restored_split(stored: Stored, columns: dict[int, Column]) -> Split:
    column = columns[stored["column"]]
    if stored["kind"] == "threshold":
        between = unpack(stored["between"])
        return Threshold(column, stored["threshold"], between, stored.get("strict", False))
    kind: Any = {"multiway": Multiway, "subset": Subset}[stored["kind"]]
    return kind(column, unpack(stored["codes"]))


def _stored_step(step: RuleStep) -> Stored:
    return {
        "node": step.node,
        "conditions": [_stored_split(split) | {"branch": b} for split, b in step.conditions],
        "score": _stored_score(step.score),
        "without": [_stored_score(score) for score in step.without],
        "dropped": step.dropped,
    }


def _restored_step(stored: Stored, columns: dict[int, Column]) -> RuleStep:
    return RuleStep(
        node=stored["node"],
        conditions=tuple((_restored_split(c, columns), c["branch"]) for c in stored["conditions"]),
        score=_restored_score(stored["score"]),
        without=tuple(map(_restored_score, stored["without"])),
        dropped=stored["dropped"],
    )


def _stored_score(score: RuleScore) -> Stored:
    return {"rows": score.rows, "errors": score.errors, "estimate": pack(score.estimate)}


def _restored_score(stored: Stored) -> RuleScore:
    return RuleScore(
        float(stored["rows"]), float(stored["errors"]), float(unpack(stored["estimate"]))
    )
