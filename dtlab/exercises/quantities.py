"""Each quantity that questions ask for, with the values that the usual slips lead to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from math import log, log10
from statistics import fmean

from ..core import criteria
from ..core.tables import Value
from .question import Worked

Values = Sequence[Value]

ALPHA_WITHIN = 0.0011  # an α is small, so its slips lie close to it


@cache
def _impurity(name: str, counts: tuple[int, ...]) -> float:
    # Thousands of tables are tried for a class, and they share a few hundred counts.
    return float(criteria.OF_COUNTS[name](counts))


def _h(labels: Values) -> float:
    return _impurity("entropy", tuple(sorted(Counter(labels).values())))


def _gini(labels: Values) -> float:
    return _impurity("gini", tuple(sorted(Counter(labels).values())))


def labels_of(counts: Sequence[int]) -> list[int]:
    """Rows with these class counts."""
    return [label for label, count in enumerate(counts) for _ in range(count)]


def split_of(counts: Sequence[Sequence[int]]) -> tuple[list[int], list[int]]:
    """The values and the labels of rows with these class counts in each branch."""
    labels = [label for branch in counts for label in labels_of(branch)]
    return labels_of([sum(branch) for branch in counts]), labels


def branches(values: Values, labels: Values) -> list[list[Value]]:
    groups: dict[Value, list[Value]] = {}
    for value, label in zip(values, labels, strict=True):
        groups.setdefault(value, []).append(label)
    return list(groups.values())


def in_other_bases(bits: float) -> dict[str, float]:
    return {"natural_log": bits * log(2), "log_ten": bits * log10(2)}


def entropy(labels: Values) -> Worked:
    h = _h(labels)
    return Worked(h, {**in_other_bases(h), "lost_minus": -h, "gini_for_entropy": _gini(labels)})


def conditional_entropy(values: Values, labels: Values) -> Worked:
    groups = branches(values, labels)
    h = sum(len(group) * _h(group) for group in groups) / len(labels)
    slips = {"unweighted": fmean(map(_h, groups)), **in_other_bases(h), "lost_minus": -h}
    return Worked(h, {**slips, "summed": sum(map(_h, groups)), "gain_for_after": _h(labels) - h})


def gain(values: Values, labels: Values) -> Worked:
    before, after = _h(labels), conditional_entropy(values, labels)
    g = max(before - after.right, 0.0)
    slips = {"unweighted": before - after.slips["unweighted"], **in_other_bases(g)}
    return Worked(g, {**slips, "after_for_gain": after.right, "backwards": -g})


def split_information(values: Values, labels: Values) -> Worked:
    q = _h(values)
    return Worked(q, {**in_other_bases(q), "labels_for_sizes": _h(labels), "lost_minus": -q})


def gain_ratio(values: Values, labels: Values) -> Worked:
    g, q, h = gain(values, labels), _h(values), _h(labels)
    if not q or not h:
        return Worked(0.0, {})
    slips = {"over_entropy": g.right / h, "unweighted": g.slips["unweighted"] / q}
    return Worked(g.right / q, {**slips, "gain_for_ratio": g.right})


def gini(labels: Values) -> Worked:
    g = _gini(labels)
    return Worked(g, {"no_one_minus": 1 - g, "entropy_for_gini": _h(labels)})


def gini_index(values: Values, labels: Values) -> Worked:
    groups = branches(values, labels)
    g = sum(len(group) * _gini(group) for group in groups) / len(labels)
    slips = {"unweighted": fmean(map(_gini, groups)), "no_one_minus": 1 - g}
    return Worked(
        g, {**slips, "summed": sum(map(_gini, groups)), "fall_for_index": _gini(labels) - g}
    )


def is_numeric(values: Values) -> bool:
    return not isinstance(values[0], str)


def midpoints(values: Values) -> list[float]:
    """To 15 digits, as the grower has them, so that 0.3815 is not 0.38149999999999995."""
    return [float(f"{(low + high) / 2:.15g}") for low, high in pairwise(sorted(set(values)))]


def gini_indices(values: Values, labels: Values) -> list[Worked]:
    """Of CART's tests: each midpoint, or each category against the rest."""
    if is_numeric(values):
        tests = [[value <= cut for value in values] for cut in midpoints(values)]
    else:
        tests = [[value == one for value in values] for one in sorted(set(values))]
    return [gini_index(test, labels) for test in tests]


def best_gini_index(values: Values, labels: Values) -> Worked:
    ways = gini_indices(values, labels)
    best = min(ways, key=lambda way: way.right)
    slips = {**best.slips, "unweighted": min(way.slips["unweighted"] for way in ways)}
    slips["highest_gini"] = max(way.right for way in ways)
    return Worked(best.right, {**slips, "multiway": gini_index(values, labels).right})


def split_error(xs: Values, ys: Values, cut: float) -> Worked:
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
    return Worked(sum(errors), slips)


def best_cut(xs: Values, ys: Values) -> Worked:
    errors = {cut: split_error(xs, ys, cut) for cut in midpoints(xs)}
    cut = min(errors, key=lambda s: errors[s].right)
    slips = {
        "not_midpoint": max(x for x in xs if x <= cut),
        "highest_error": max(errors, key=lambda s: errors[s].right),
        "mean_squared": min(errors, key=lambda s: errors[s].slips["mean_squared"]),
        "error_for_cut": errors[cut].right,
    }
    return Worked(cut, slips)


def alpha(saved: float, leaves: int, rows: float, total: float) -> Worked:
    """CCP's α at a node of so many rows, whose subtree saves so many errors."""
    slips = {
        "no_minus_one": saved / total / leaves,
        "count_for_rate": saved / (leaves - 1),
        "own_rows": saved / rows / (leaves - 1),
        "not_per_leaf": saved / total,
    }
    return Worked(saved / total / (leaves - 1), slips)


def lowest(scores: dict[Value, float]) -> list[Value]:
    """Every key that ties for the lowest score."""
    least = min(scores.values())
    slack = criteria.TOLERANCE * max(map(abs, scores.values())) + 1e-12
    return [key for key, score in scores.items() if score <= least + slack]


def highest(scores: dict[Value, float]) -> list[Value]:
    return lowest({key: -score for key, score in scores.items()})


def lead(scores: Iterable[float]) -> float:
    """How far the highest score is ahead of the next."""
    first, second, *_ = sorted(scores, reverse=True)
    return first - second
