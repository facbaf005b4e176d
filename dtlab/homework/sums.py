"""Each quantity that homework asks for, with the values that the usual slips lead to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from math import log, log10
from statistics import fmean
from typing import Any, NamedTuple

from .. import criteria

Values = Sequence[Any]


class Sum(NamedTuple):
    right: float
    slips: dict[str, float]  # by the codes of mistakes.py


@cache
def _impurity(criterion: str, counts: tuple[int, ...]) -> float:
    # Thousands of tables are tried for a class, and they share a few hundred counts.
    return float(getattr(criteria, criterion)(counts))


def _h(labels: Values) -> float:
    return _impurity("entropy", tuple(sorted(Counter(labels).values())))


def _gini(labels: Values) -> float:
    return _impurity("gini", tuple(sorted(Counter(labels).values())))


def branches(values: Values, labels: Values) -> list[list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for value, label in zip(values, labels, strict=True):
        groups.setdefault(value, []).append(label)
    return list(groups.values())


def in_other_bases(bits: float) -> dict[str, float]:
    return {"natural_log": bits * log(2), "log_ten": bits * log10(2)}


def entropy(labels: Values) -> Sum:
    h = _h(labels)
    return Sum(h, {**in_other_bases(h), "lost_minus": -h, "gini_for_entropy": _gini(labels)})


def conditional_entropy(values: Values, labels: Values) -> Sum:
    groups = branches(values, labels)
    h = sum(len(group) * _h(group) for group in groups) / len(labels)
    slips = {"unweighted": fmean(map(_h, groups)), **in_other_bases(h), "lost_minus": -h}
    return Sum(h, {**slips, "summed": sum(map(_h, groups)), "gain_for_after": _h(labels) - h})


def gain(values: Values, labels: Values) -> Sum:
    before, after = _h(labels), conditional_entropy(values, labels)
    g = max(before - after.right, 0.0)
    slips = {"unweighted": before - after.slips["unweighted"], **in_other_bases(g)}
    return Sum(g, {**slips, "after_for_gain": after.right, "backwards": -g})


def split_information(values: Values, labels: Values) -> Sum:
    q = _h(values)
    return Sum(q, {**in_other_bases(q), "labels_for_sizes": _h(labels), "lost_minus": -q})


def gain_ratio(values: Values, labels: Values) -> Sum:
    g, q, h = gain(values, labels), _h(values), _h(labels)
    if not q or not h:
        return Sum(0.0, {})
    slips = {"over_entropy": g.right / h, "unweighted": g.slips["unweighted"] / q}
    return Sum(g.right / q, {**slips, "gain_for_ratio": g.right})


def gini(labels: Values) -> Sum:
    g = _gini(labels)
    return Sum(g, {"no_one_minus": 1 - g, "entropy_for_gini": _h(labels)})


def gini_index(values: Values, labels: Values) -> Sum:
    groups = branches(values, labels)
    g = sum(len(group) * _gini(group) for group in groups) / len(labels)
    slips = {"unweighted": fmean(map(_gini, groups)), "no_one_minus": 1 - g}
    return Sum(g, {**slips, "summed": sum(map(_gini, groups)), "fall_for_index": _gini(labels) - g})


def is_numeric(values: Values) -> bool:
    return not isinstance(values[0], str)


def midpoints(values: Values) -> list[float]:
    """To 15 digits, as the grower has them, so that 0.3815 is not 0.38149999999999995."""
    return [float(f"{(low + high) / 2:.15g}") for low, high in pairwise(sorted(set(values)))]


def best_gini_index(values: Values, labels: Values) -> Sum:
    """The lowest over CART's tests: each midpoint, or each category against the rest."""
    if is_numeric(values):
        tests = [[value <= cut for value in values] for cut in midpoints(values)]
    else:
        tests = [[value == one for value in values] for one in sorted(set(values))]
    ways = [gini_index(test, labels) for test in tests]
    best = min(ways, key=lambda way: way.right)
    slips = {**best.slips, "unweighted": min(way.slips["unweighted"] for way in ways)}
    slips["highest_gini"] = max(way.right for way in ways)
    return Sum(best.right, {**slips, "multiway": gini_index(values, labels).right})


def split_error(xs: Values, ys: Values, cut: float) -> Sum:
    """F, the squared error of the two sides together."""
    sides = branches([x <= cut for x in xs], ys)
    means = [fmean(side) for side in sides]
    misses = [[y - mean for y in side] for side, mean in zip(sides, means, strict=True)]
    errors = [sum(miss**2 for miss in side) for side in misses]
    overall = fmean(ys)
    slips = {
        "mean_squared": sum(e / len(side) for e, side in zip(errors, sides, strict=True)),
        "per_row": sum(errors) / len(ys),
        "absolute_error": sum(abs(miss) for side in misses for miss in side),
        "overall_mean": sum((y - overall) ** 2 for y in ys),
    }
    return Sum(sum(errors), slips)


def lowest(scores: dict[Any, float]) -> list[Any]:
    """Every key that ties for the lowest score."""
    least = min(scores.values())
    slack = criteria.TOLERANCE * max(map(abs, scores.values())) + 1e-12
    return [key for key, score in scores.items() if score <= least + slack]


def highest(scores: dict[Any, float]) -> list[Any]:
    return lowest({key: -score for key, score in scores.items()})


def lead(scores: Iterable[float]) -> float:
    """How far the highest score is ahead of the next."""
    first, second, *_ = sorted(scores, reverse=True)
    return first - second
