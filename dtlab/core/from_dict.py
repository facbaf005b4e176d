"""Turn nested dictionaries into a tree: one that a student grew, or one that an exam gives."""

import numbers
import re
import unicodedata
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..wording import label, listing, refusal, say
from .by_hand import BY_HAND
from .criteria import Floats
from .evaluate import holds_measurements
from .recipe import Criterion, Stop
from .splits import Level, Multiway, Split, Subset, Threshold, divide
from .tables import (
    Column,
    Data,
    Name,
    Rows,
    Value,
    check_weights_name,
    describe,
    encode,
    recoded,
    require,
    target_of,
)
from .tree import Node, Tree, leaves_of, named

COMPARISON = re.compile(r"(?P<name>.*?)\s*(?P<sign><=|>=|[<>≤≥])\s*(?P<number>[-+]?\.?\d[\d.e+-]*)")
SIGNS = {"<=": "≤", ">=": "≥"}
OPPOSITE = {"≤": ">", ">": "≤", "<": "≥", "≥": "<"}
YES, NO = ("true", "yes", "y", "是"), ("false", "no", "n", "否")


class Asking(NamedTuple):
    """An inner node as it was written."""

    name: Name
    branches: dict[Value, Any]
    cut: tuple[float, bool] | None = None  # a threshold, and whether its first branch is "<"


def tree_from_dict(
    nested: Any,
    table: pd.DataFrame | None = None,
    target: Name = None,
    *,
    empty_branches: bool = False,
    weights: Name = None,
) -> Tree:
    """A leaf is any label or number. An inner node is one of these:

        {column: {value: subtree, …}}
        {column: {(value, value): subtree, value: subtree}}, for two groups of values
        {column: {"<= 80": subtree, "> 80": subtree}}, or with "<" and ">="
        {"column <= 80": {"yes": subtree, "no": subtree}}

    The rows of a `table` are sent down to fill in the counts. A value's branch that none takes
    is left out, unless empty_branches=True. With no table, every branch is kept.
    weights: the name of a column that says how many rows each one stands for.
    """
    parts = [_read(nested, table)]
    for part in parts:
        if isinstance(part, Asking):
            part.branches.update({key: _read(below, table) for key, below in part.branches.items()})
            parts += part.branches.values()
    said = [part for part in parts if not isinstance(part, Asking)]
    asked = [part for part in parts if isinstance(part, Asking)]
    are_numbers = all(isinstance(a, numbers.Real) and not isinstance(a, bool) for a in said)
    if table is None:
        check_weights_name(weights)
        regression = are_numbers and any(isinstance(answer, float) for answer in said)
        data = _without_rows(asked, said, target, regression)
        return replace(_planted(parts[0], data, True, weights), data=None)
    target = target_of(table, target, weights)

    def planted(labels: list[Value] | None) -> Tree:
        data = _with_rows(table, target, weights, asked, labels)
        return _planted(parts[0], data, empty_branches, weights)

    # Numbers in the leaves are classes as long as each is its rows' majority.
    if are_numbers and holds_measurements(table[target]):
        if not any(part.cut for part in asked):
            tree = planted(said)
            if all(leaf.n_rows - leaf.error == max(leaf.counts) for leaf in tree.leaves):
                return tree
        return planted(None)
    return planted(said)


def _read(part: Any, table: pd.DataFrame | None) -> Asking | Value:
    if not isinstance(part, dict):
        if not pd.api.types.is_scalar(part) or pd.isna(part):
            raise refusal("A leaf is one label or number, not {leaf!r}.", leaf=part)
        return part
    if (
        len(part) != 1
        or not isinstance(branches := next(iter(part.values())), dict)
        or not branches
    ):
        raise refusal(
            "An inner node is {{column: {{value: subtree}}}}, but this one has the keys {keys}.",
            keys=list(part),
        )
    name = next(iter(part))
    if (table is None or name not in table) and (test := _comparison(name)) and test[0]:
        by_answer = {str(key).lower(): below for key, below in branches.items()}
        yes, no = ([by_answer[w] for w in words if w in by_answer] for words in (YES, NO))
        if len(yes) == len(no) == 1 and len(branches) == 2:
            name, sign, number = test
            branches = {f"{sign}{number!r}": yes[0], f"{OPPOSITE[sign]}{number!r}": no[0]}
    if table is not None:
        require(table, [name])
    tests = {
        t[1:]: below for key, below in branches.items() if (t := _comparison(key)) and not t[0]
    }
    if not tests or (table is not None and not describe(table[name], 0).numeric):
        return Asking(name, dict(branches))  # such as the categories <=30, 31…40 and >40
    sign, number = next((test for test in tests if test[0] in "≤<"), next(iter(tests)))
    if len(branches) == 2 and set(tests) == {(sign, number), (OPPOSITE[sign], number)}:
        sides = {0: tests[sign, number], 1: tests[OPPOSITE[sign], number]}
        return Asking(name, sides, (number, sign == "<"))
    if table is None and len(branches) > 2:
        return Asking(name, dict(branches))
    raise refusal(
        "A cut of '{name}' needs two branches that meet at one number, such as '<= 80' and "
        "'> 80', but this one has {keys}.",
        name=name,
        keys=list(branches),
    )


def _comparison(words: object) -> tuple[str, str, float] | None:
    """What is compared, if it says; the sign; and the number."""
    text = unicodedata.normalize("NFKC", words).replace("−", "-") if isinstance(words, str) else ""
    if found := COMPARISON.fullmatch(text.strip().removesuffix("?")):
        with suppress(ValueError):
            name = str(words).strip()[: len(found["name"])]
            return name, SIGNS.get(found["sign"], found["sign"]), float(found["number"])
    return None


def _values(key: Value) -> list[Value]:
    return list(key) if isinstance(key, tuple | frozenset) else [key]


def _as_asked(column: Column, asked: list[Asking]) -> Column:
    """With any categories that the tree has and the table lacks."""
    parts = [part for part in asked if part.name == column.name]
    if len({part.cut is None for part in parts}) > 1:
        raise refusal(
            "'{name}' is cut at a number in one place, and has categories in another.",
            name=column.name,
        )
    if parts and parts[0].cut:
        return Column(column.name, column.position)
    return _widened(column, [v for part in parts for key in part.branches for v in _values(key)])


def _widened(column: Column, values: list[Value]) -> Column:
    return replace(column, categories=tuple(dict.fromkeys([*(column.categories or ()), *values])))


def _without_rows(asked: list[Asking], said: list[Value], target: Name, regression: bool) -> Data:
    names = dict.fromkeys(part.name for part in asked)
    columns = tuple(_as_asked(Column(name, i), asked) for i, name in enumerate(names))
    name = (say("value") if regression else say("class")) if target is None else target
    goal = (
        Column(name, -1)
        if regression
        else describe(pd.Series(said, name=name, dtype=object), -1, True)
    )
    return Data(
        pd.DataFrame(), columns, goal, np.empty((len(columns), 0)), np.empty(0, int), np.empty(0)
    )


def _with_rows(
    table: pd.DataFrame,
    target: Name,
    weights: Name,
    asked: list[Asking],
    labels: list[Value] | None,
) -> Data:
    """With no labels, it is for a regression tree."""
    if any(part.name == target for part in asked):
        raise refusal("'{name}' is the target. Name a column to split on.", name=target)
    if weights is not None and any(part.name == weights for part in asked):
        raise refusal("'{name}' holds the weights. Name a column to split on.", name=weights)
    cut = {part.name for part in asked if part.cut}
    categorical = [name for name in table if name not in cut]
    data = encode(table, target, categorical, labels is None, weights=weights)
    goal = data.target
    if labels is not None:
        spellings = {label(known).strip().casefold(): known for known in goal.categories or ()}
        for answer in set(labels).difference(goal.categories or ()):
            if (meant := spellings.get(label(answer).strip().casefold())) is not None:
                raise refusal(
                    "A leaf says {answer!r}, where the table has {meant!r}.",
                    answer=answer,
                    meant=meant,
                )
        goal = _widened(goal, labels)
    return recoded(data, tuple(_as_asked(column, asked) for column in data.columns), goal)


def _planted(root: Asking | Value, data: Data, keep_empty: bool, weights: Name) -> Tree:
    """Send the rows down what was written."""
    columns = {column.name: column for column in data.columns}
    planned: list[tuple[Node, Split | Stop]] = []
    pending = [(root, data.all_rows)]
    for part, rows in pending:
        [node] = leaves_of(data, Level.of(rows))
        if isinstance(part, Asking):
            split, below = _split(part, columns[part.name], data.x[:, rows.at], keep_empty)
            pending += zip(below, divide([split], data.x, rows).parts(), strict=True)
            planned.append(
                (node if node.n_rows else _saying(node, _likeliest(part, data), rows, data), split)
            )
        else:
            node = _saying(node, part, rows, data)
            planned.append((node, Stop.BY_HAND if node.error or not node.n_rows else Stop.PURE))
    criterion: Criterion = "squared_error" if data.target.numeric else "gain"
    recipe = replace(BY_HAND, criterion=criterion, weights=weights)
    return Tree(named(*zip(*planned, strict=True)), data.columns, data.target, recipe, data=data)


def _split(part: Asking, column: Column, x: Floats, keep_empty: bool) -> tuple[Split, list[Any]]:
    """The split, and what was written under each of its branches."""
    if part.cut:
        number, strict = part.cut
        return Threshold(column, number, (number, number), strict), [*part.branches.values()]
    categories = column.categories or ()
    groups = [[categories.index(value) for value in _values(key)] for key in part.branches]
    below = {
        code: under
        for group, under in zip(groups, part.branches.values(), strict=True)
        for code in group
    }
    here = {int(code) for code in x[column.position] if code >= 0}
    if lost := [categories[code] for code in sorted(here - set(below))]:
        raise refusal(
            "A node that asks about '{name}' has no branch for: {values}.",
            name=column.name,
            values=listing(lost),
        )
    if len(below) != sum(map(len, groups)) or not all(groups):
        raise refusal("Each value of '{name}' must lead down one branch.", name=column.name)
    if len(groups) == 2 and len(below) > 2:
        first, second = sorted(groups, key=len)
        return Subset(column, tuple(sorted(first))), [below[first[0]], below[second[0]]]
    codes = sorted(below if keep_empty or not here else here)
    return Multiway(column, tuple(codes)), [below[code] for code in codes]


def _saying(node: Node, answer: Value, rows: Rows, data: Data) -> Node:
    classes = data.target.categories
    if classes is None:
        return replace(node, prediction=float(answer), error=data.losses(rows, answer))
    position = classes.index(answer)
    return replace(node, prediction=classes[position], error=node.n_rows - node.counts[position])


def _likeliest(top: Asking, data: Data) -> Value:
    """With no rows to count, every branch is taken to be as likely as its neighbours."""
    chances: dict[Value, float] = {}
    pending: list[tuple[Asking | Value, float]] = [(top, 1.0)]
    for part, chance in pending:
        if isinstance(part, Asking):
            pending += [(below, chance / len(part.branches)) for below in part.branches.values()]
        else:
            chances[part] = chances.get(part, 0) + chance
    if data.target.categories is None:
        return sum(answer * chance for answer, chance in chances.items())
    return data.target.majority([chances.get(name, 0) for name in data.target.categories])
