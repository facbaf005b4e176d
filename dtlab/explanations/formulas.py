"""Each formula with its values filled in, as a teacher would write it."""

from collections.abc import Hashable, Sequence
from itertools import compress

import numpy as np

from ..core import criteria
from ..core.criteria import most_common
from ..core.tables import Data, Rows
from ..core.tree import Node, Tree
from ..render.amounts import answer, score_text
from ..render.cards import counts_text, mean_text
from ..render.page import Fraction, Words, joined
from ..wording import fixed, gives_hints, label, listing, say, short

MOST_TERMS = 8
MOST_MEMBERS = 20


def holds(tree: Tree, node: Node) -> str:
    if not tree.classes:
        return mean_text(tree, node) if node.n_rows else "—"
    return listing(counts_text(tree.classes, node.counts), 6)


def ratio(top: float, bottom: float) -> Fraction:
    return Fraction(short(top, 3), short(bottom, 3))


def added(terms: Sequence[Words], sign: str = " + ") -> list[Words]:
    if len(terms) > MOST_TERMS:
        terms = [*terms[:3], "…", terms[-1]]
    return joined(terms, sign)


def lowest_first(values: np.ndarray) -> np.ndarray:
    """Their places. Those that differ only by rounding keep their order, at any scale."""
    return (values / (np.abs(values).max() or 1)).round(12).argsort(kind="stable")


def entropy_terms(counts: Sequence[float]) -> Words:
    p = [ratio(count, sum(counts)) for count in counts if count]
    return ["−", added([[share, " log₂ ", share] for share in p], " − ")]


def entropy_steps(counts: Sequence[float]) -> list[Words]:
    terms = [fixed(-criteria.x_log_x(p)) for p in criteria.shares(counts) if p]
    return [entropy_terms(counts), added(terms)][: len(terms)]


def gini_terms(counts: Sequence[float]) -> Words:
    return ["1 − ", added([["(", ratio(c, sum(counts)), ")²"] for c in counts if c], " − ")]


def misclassification_terms(counts: Sequence[float]) -> Words:
    return ["1 − ", ratio(max(counts), sum(counts))]


TERMS = {"entropy": entropy_terms, "gini": gini_terms, "error": misclassification_terms}


def level_vote(tree: Tree, node: Node) -> str:
    """What to say if a node's answer was not a clear majority's; otherwise nothing."""
    if not tree.classes or not node.n_rows:
        return ""
    level = list(compress(tree.classes, most_common(np.array(node.counts))))
    facts = {"label": label(node.prediction), "level": listing(level)}
    if len(level) < 2 or node.prediction != tree.target.majority(node.counts):
        return ""
    if tree.classes.index(node.prediction) == tree.target.preferred:
        if not gives_hints():
            return say("The vote is level ({level}), so by convention it goes to {label}.", **facts)
        return say("The vote is level ({level}), so the leaf says {label}, as you prefer.", **facts)
    return say("The vote is level ({level}), so the leaf says the first, {label}.", **facts)


def mean_terms(tree: Tree, rows: Rows) -> Words:
    terms = [_times(w) + y for y, w in _pairs(tree, rows)]
    return Fraction(added(terms), short(rows.weights.sum(), 3))


def error_terms(tree: Tree, rows: Rows, mean: float) -> Words:
    centre = answer(tree, mean)
    centre = f"({centre})" if centre.startswith("−") else centre
    return added([f"{_times(w)}({y} − {centre})²" for y, w in _pairs(tree, rows)])


def impurity_terms(tree: Tree, node: Node, rows: Rows | None = None) -> Words:
    """The formula for a node's impurity, then its value. A squared error's needs the rows."""
    value = score_text(tree, tree.impurity(node))
    if not tree.classes:
        terms = node.n_rows and tree.data and rows and error_terms(tree, rows, node.prediction)
        return [terms, " = ", value] if terms else value
    if sum(map(bool, node.counts)) < 2:
        return say("0 (one class)") if node.n_rows else "0"
    return [TERMS[tree.recipe.impurity](node.counts), " = ", value]


def _pairs(tree: Tree, rows: Rows) -> list[tuple[str, float]]:
    """Enough values for `added`, which writes only the first few and the last."""
    assert tree.data
    shown = rows.where(np.array([*range(min(len(rows.at) - 1, MOST_TERMS)), -1]))
    values = (answer(tree, y) for y in tree.data.y[shown.at].tolist())
    return list(zip(values, shown.weights.tolist(), strict=True))


def _times(weight: float) -> str:
    return "" if weight == 1 else f"{short(weight, 3)} × "


def row_name(name: Hashable, weight: float) -> str:
    return label(name) if weight == 1 else f"{label(name)} (×{short(weight, 3)})"


def members(data: Data, rows: Rows) -> str:
    too_many = len(rows.at) > MOST_MEMBERS
    first = rows.where(rows.at.argsort()[: 6 if too_many else None])
    names = list(map(row_name, data.table.index[first.at], first.weights.tolist()))
    return "{" + ", ".join(names + ["…"] * too_many) + "}"
