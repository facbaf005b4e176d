"""Each formula with its values filled in, as a teacher would write it."""

from collections.abc import Sequence
from dataclasses import dataclass

from .. import criteria
from ..criteria import Criterion, Floats
from ..node import Node
from ..render.cards import counts_text
from ..render.page import Fraction, Words, joined
from ..tables import Data, Rows
from ..tree import Tree
from ..wording import fixed, label, listing, say, short

MOST_TERMS = 8


@dataclass(frozen=True)
class Group:
    """Some rows, as the blackboard needs them. A tree with no table has only the counts."""

    n: float
    counts: tuple[float, ...] = ()
    mean: float = 0.0
    error: float = 0.0
    members: str = ""
    values: Floats | None = None  # of a regression target, with their weights
    weights: Floats | None = None

    @classmethod
    def of_rows(cls, data: Data, rows: Rows) -> "Group":
        n, members = float(rows.weights.sum()), _members(data, rows)
        if not data.target.numeric:
            return cls(n, tuple(data.counts(rows).tolist()), members=members)
        y = data.y[rows.at]
        mean, error = criteria.mean(y, rows.weights), criteria.squared_error(y, rows.weights)
        return cls(n, (), mean, error, members, y, rows.weights)

    @classmethod
    def of_node(cls, node: Node) -> "Group":
        return cls(node.n_rows, node.counts, 0.0 if node.counts else node.prediction, node.error)

    def impurity(self, criterion: Criterion) -> float:
        if criterion == "squared_error":
            return self.error
        return float((criteria.gini if criterion == "gini" else criteria.entropy)(self.counts))

    def holds(self, tree: Tree) -> str:
        if not tree.classes:
            return say("mean {y}", y=short(self.mean))
        return listing(counts_text(tree.classes, self.counts), 6)


def ratio(top: float, bottom: float) -> Fraction:
    return Fraction(short(top, 3), short(bottom, 3))


def added(terms: Sequence[Words], sign: str = " + ") -> list[Words]:
    if len(terms) > MOST_TERMS:
        terms = [*terms[:3], "…", terms[-1]]
    return joined(terms, sign)


def entropy_terms(counts: Sequence[float]) -> Words:
    p = [ratio(count, sum(counts)) for count in counts if count]
    return ["−", added([[share, " log₂ ", share] for share in p], " − ")]


def entropy_steps(counts: Sequence[float]) -> list[Words]:
    terms = [fixed(-criteria.x_log_x(p)) for p in criteria.shares(counts) if p]
    return [entropy_terms(counts), added(terms)][: len(terms)]


def gini_terms(counts: Sequence[float]) -> Words:
    return ["1 − ", added([["(", ratio(c, sum(counts)), ")²"] for c in counts if c], " − ")]


def mean_terms(group: Group) -> Words:
    assert group.values is not None and group.weights is not None
    terms = [_times(w) + short(y) for y, w in _pairs(group)]
    return Fraction(added(terms), short(group.n, 3))


def error_terms(group: Group) -> Words:
    mean = short(group.mean) if group.mean >= 0 else f"({short(group.mean)})"
    return added([f"{_times(w)}({short(y)} − {mean})²" for y, w in _pairs(group)])


def impurity_terms(group: Group, criterion: Criterion) -> Words:
    """The formula for a group's impurity, then its value."""
    value = fixed(group.impurity(criterion))
    if criterion == "squared_error":
        return value if group.values is None else [error_terms(group), " = ", value]
    if sum(map(bool, group.counts)) < 2:
        return say("0 (one class)") if group.n else "0"
    return [(gini_terms if criterion == "gini" else entropy_terms)(group.counts), " = ", value]


def _pairs(group: Group) -> list[tuple[float, float]]:
    """Enough values for `added`, which writes only the first few and the last."""
    assert group.values is not None and group.weights is not None
    shown = [*range(min(len(group.values) - 1, MOST_TERMS)), -1]
    return list(zip(group.values[shown].tolist(), group.weights[shown].tolist(), strict=True))


def _times(weight: float) -> str:
    return "" if weight == 1 else f"{short(weight, 3)} × "


def _members(data: Data, rows: Rows, most: int = 20) -> str:
    first = rows.where(rows.at.argsort()[: most if len(rows.at) <= most else 6])
    names = [
        label(name) if weight == 1 else f"{label(name)} (×{short(weight, 3)})"
        for name, weight in zip(data.table.index[first.at], first.weights.tolist(), strict=True)
    ]
    return "{" + ", ".join(names + ["…"] * (len(rows.at) > most)) + "}"
