"""What each function that students write should give, and what the usual bugs make it give.

These are the quantities again, with the slips that only a program makes.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from math import log2

from . import quantities
from .quantities import Values
from .question import Worked

Formula = Callable[[Iterable[float]], float]  # an impurity, from the shares of the classes


def entropy_of(shares: Iterable[float]) -> float:
    return -sum(p * log2(p) for p in shares)


def gini_of(shares: Iterable[float]) -> float:
    return 1 - sum(p**2 for p in shares)


def impurity(labels: Values, formula: Formula) -> Worked:
    counts, n = Counter(labels), len(labels)
    slips = {
        "term_per_row": formula(counts[label] / n for label in labels),
        "counts_for_shares": formula(counts.values()),
    }
    return Worked(formula(count / n for count in counts.values()), slips)


def remainder(values: Values, labels: Values, formula: Formula) -> Worked:
    """The impurity that a split leaves."""
    n, groups = len(labels), quantities.branches(values, labels)
    each = [(len(group), impurity(group, formula)) for group in groups]
    slips = {
        code: sum(size / n * branch.slips[code] for size, branch in each)
        for code in each[0][1].slips
    }
    slips["branch_per_row"] = sum(size * size / n * branch.right for size, branch in each)
    slips["counts_for_weights"] = sum(size * branch.right for size, branch in each)
    return Worked(sum(size / n * branch.right for size, branch in each), slips)


def fall(values: Values, labels: Values, formula: Formula) -> Worked:
    before, after = impurity(labels, formula), remainder(values, labels, formula)
    slips = {
        code: before.slips.get(code, before.right) - left for code, left in after.slips.items()
    }
    return Worked(before.right - after.right, slips)


def entropy(labels: Values) -> Worked:
    return quantities.entropy(labels).plus(impurity(labels, entropy_of).slips)


def gain(values: Values, labels: Values) -> Worked:
    return quantities.gain(values, labels).plus(fall(values, labels, entropy_of).slips)


def gain_ratio(values: Values, labels: Values) -> Worked:
    q, slips = impurity(values, entropy_of), {}
    for code, gained in fall(values, labels, entropy_of).slips.items():
        divisor = q.slips.get(code, q.right)  # a bug in entropy spoils Q as well
        slips[code] = gained / divisor if divisor else 0.0
    return quantities.gain_ratio(values, labels).plus(slips)


def gini_index(values: Values, labels: Values) -> Worked:
    return quantities.gini_index(values, labels).plus(remainder(values, labels, gini_of).slips)
