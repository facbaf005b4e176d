"""Choose the algorithm if need be, and check its options in the command line's own terms."""

from collections.abc import Callable
from dataclasses import replace
from inspect import signature
from typing import Any

import pandas as pd

from ...core.algorithms import c45, cart, grow_tree, id3, regression_tree
from ...core.evaluate import holds_measurements
from ...core.j48 import j48
from ...core.prune.ccp import ccp
from ...core.prune.ebp import ebp
from ...core.prune.pep import pep
from ...core.prune.rep import rep
from ...core.prune.result import Pruning
from ...core.tables import Name, Value, require
from ...core.tree import Tree
from ...wording import label, listing, refusal, say
from .hints import about_codes
from .problem import Problem

ALGORITHMS: dict[str, Callable[..., Tree]] = {
    "id3": id3,
    "c45": c45,
    "j48": j48,
    "cart": cart,
    "regression": regression_tree,
}
PRUNERS: dict[str, Callable[..., Pruning]] = {"pep": pep, "ccp": ccp, "rep": rep, "ebp": ebp}
CONVENTIONS = {"ties": "rep", "se": "pep", "confidence": "ebp", "alpha": "ccp"}
CRITERIA = {"id3": "gain", "c45": "gain_ratio", "cart": "gini", "regression": "squared_error"}
MOST_CLASSES = 200


def builder(problem: Problem) -> Callable[..., Tree]:
    return grow_tree if "criterion" in problem.growth else ALGORITHMS[problem.algorithm or ""]


def settled(problem: Problem, table: pd.DataFrame, notes: list[str]) -> Problem:
    """The problem with an algorithm, and with the arguments that its builder takes."""
    growth = _in_the_tables_terms(problem.growth, table)
    numbers = _numbers_to_cut(table, growth)
    algorithm = problem.algorithm or _fitting(table, growth, numbers, notes)
    if algorithm == "j48":
        _check_j48(problem, growth)
        growth |= {"prune": False, "collapse": problem.prune not in (None, "ebp")}
        problem = replace(problem, prune=problem.prune or "ebp")
    elif growth.keys() & {"criterion", "branches"}:
        growth.setdefault("criterion", CRITERIA[algorithm])
        if "subsets" in growth and growth.get("branches", "groupings") != "groupings":
            fix = "--branches groupings"
            raise refusal("{flag} is only used by {fix}.", flag="--subsets", fix=fix)
        usual = "one_against_rest" if algorithm in ("cart", "regression") else "multiway"
        growth.setdefault("branches", "groupings" if growth.pop("subsets", False) else usual)
    prune = None if problem.prune == "none" else problem.prune
    problem = replace(problem, algorithm=algorithm, growth=growth, prune=prune)
    _check_options(problem)
    _check_target(problem, table.iloc[:, -1])
    if numbers and builder(problem) is id3:  # which would name only the first, in Python's terms
        raise refusal(
            "ID3 cannot use the numbers in: {names}. If they are only codes, use {codes}. "
            "To cut them, and still rank by gain, use {cut}.",
            names=listing(numbers),
            codes="--categorical",
            cut="--criterion gain",
        )
    notes += about_codes(table, numbers, problem)
    return problem


def _in_the_tables_terms(typed: dict[str, Any], table: pd.DataFrame) -> dict[str, Any]:
    """On a command line everything is text."""
    growth, weights = dict(typed), table.attrs.get("weights")
    if weights is not None:
        growth["weights"] = weights
    if growth.pop("categorical", False):
        numbers = table.iloc[:, :-1].select_dtypes("number")
        growth["categorical"] = tuple(name for name in numbers if name != weights)
    if "prefer_class" in growth:
        word = growth["prefer_class"]
        growth["prefer_class"] = _by_label(table.iloc[:, -1]).get(word, word)
    if "ordinal" in growth:
        growth["ordinal"] = dict(_order(words, table) for words in growth["ordinal"])
    return growth


def _by_label(cells: pd.Series) -> dict[str, Value]:
    return {label(value): value for value in cells.dropna().unique().tolist()}


def _order(words: str, table: pd.DataFrame) -> tuple[Name, list[Value]]:
    name, _, order = words.partition("=")
    require(table, [name])
    values = _by_label(table[name])
    if not order and table[name].dtype.kind in "if":
        return name, sorted(values.values())
    given = [word.strip() for word in order.replace("，", ",").split(",")]
    if len(set(given)) < len(given) or not set(values) <= set(given):
        raise refusal(
            "Write {fix}, with each of these once, in their order: {values}.",
            fix=f'--ordinal "{name}=LOW,…,HIGH"',
            values=listing(values, 50),
        )
    return name, [values.get(word, word) for word in given]


def _numbers_to_cut(table: pd.DataFrame, growth: dict[str, Any]) -> list[Name]:
    """A flag's two whole numbers part the rows in one way only, so they do not count."""
    declared = (*growth.get("categorical", ()), *growth.get("ordinal", ()), growth.get("weights"))
    return [
        name
        for name, cells in table.iloc[:, :-1].select_dtypes("number").items()
        if name not in declared and (cells.nunique() > 2 or holds_measurements(cells))
    ]


def _fitting(
    table: pd.DataFrame, growth: dict[str, Any], numbers: list[Name], notes: list[str]
) -> str:
    if "criterion" in growth:
        return "regression" if growth["criterion"] == "squared_error" else "c45"
    coded = "categorical" in growth and table.iloc[:, -1].dtype.kind == "i"
    if holds_measurements(table.iloc[:, -1]) and not coded:
        notes.append(say("The target holds measurements, so this is a regression tree."))
        return "regression"
    if numbers or table.isna().any(axis=None):
        notes.append(say("Some columns hold numbers or have gaps, so the algorithm is C4.5."))
        return "c45"
    notes.append(say("Every column holds categories, so the algorithm is ID3."))
    return "id3"


def _check_j48(problem: Problem, growth: dict[str, Any]) -> None:
    flags = [f"--{n.replace('_', '-')}" for n in growth if n not in signature(j48).parameters]
    if flags := flags + ["--prune pre"] * (problem.prune == "pre"):
        raise refusal(
            "J48 follows Weka's rules, and takes no {flags}. Leave that out, or use {fix}.",
            flags=listing(flags),
            fix="--algorithm c45",
        )


def _check_options(problem: Problem) -> None:
    for name in problem.pruning:
        if problem.prune != CONVENTIONS[name]:
            fix = f"--prune {CONVENTIONS[name]}"
            raise refusal("{flag} is only used by {fix}.", flag=f"--{name}", fix=fix)
    if problem.growth.get("subsets") and builder(problem) not in (cart, regression_tree):
        raise refusal("Groupings are only tried by {fix}.", fix="--algorithm cart")
    if "min_ratio" in problem.growth and builder(problem) not in (c45, grow_tree):
        raise refusal("{flag} is only used by {fix}.", flag="--min-ratio", fix="--algorithm c45")


def _check_target(problem: Problem, target: pd.Series) -> None:
    criterion = problem.growth.get("criterion")
    if criterion == "squared_error" or (problem.algorithm == "regression" and not criterion):
        return
    fix = "--criterion squared_error" if criterion else "--algorithm regression"
    facts = {"name": target.name, "regression": fix}
    if target.dtype.kind == "f":
        raise refusal(
            "The target '{name}' holds measurements. Use {regression}, "
            "or {as_text} if they really are classes.",
            as_text=problem.reading.spell("as_text", [target.name]),
            **facts,
        )
    if target.nunique() > MOST_CLASSES:
        raise refusal(
            "The target '{name}' has {n:,} classes; the limit is {most}. "
            "Name another target, or use {regression} for numbers.",
            n=target.nunique(),
            most=MOST_CLASSES,
            **facts,
        )
