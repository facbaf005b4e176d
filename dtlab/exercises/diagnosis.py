"""Name the bug in a student's function from all its results, for lessons and homework alike.

One result proves little, since many bugs give 0 on some input. So a slip is named if it leads to
every result, and an assumption if the function fails just where the assumption does.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from ..wording import say
from .quantities import branches, is_numeric
from .slips import any_of

GAP = "?"  # a missing value, which gets no branch
OF_LABELS = {"zero_one_labels", "yes_no_labels"}
OF_TWO = {"two_classes", "two_branches"}


class Trial(NamedTuple):
    """The function on one input."""

    given: Mapping[str, Any]  # its "labels" and its column's "values", where it has them
    got: Any  # a number or an array; None if it raised, or gave something else
    right: Any
    slips: Mapping[str, Any]  # where each leads. If that is not known, NaN


def diagnose(trials: Sequence[Trial], within: float) -> str:
    """A code of slips.py, advice on all that fit, or nothing."""
    codes = _slips_made(trials, within) or _assumptions_made(trials, within)
    if codes:
        return any_of(codes)
    is_constant = all(agree(trial.got, trials[0].got, 0) for trial in trials)
    return "constant" if is_constant and "labels" in trials[0].given else ""


def agree(got: Any, expected: Any, within: float) -> bool:
    if got is None or expected is None or np.shape(got) != np.shape(expected):
        return False
    return bool(np.allclose(got, expected, rtol=0, atol=within))


def _slips_made(trials: Sequence[Trial], within: float) -> list[str]:
    found = []
    for code in dict.fromkeys(code for trial in trials for code in trial.slips):
        told = [t for t in trials if t.got is not None and not _is_nan(t.slips.get(code, t.right))]
        fits = all(agree(t.got, t.slips.get(code, t.right), within) for t in told)
        shows = any(not agree(t.got, t.right, within) for t in told)
        if fits and shows and 2 * len(told) > len(trials):
            found.append(code)
    return found


def _assumptions_made(trials: Sequence[Trial], within: float) -> list[str]:
    # Where the right result is 0, a function may pass or fail for any reason.
    telling = [t for t in trials if not agree(t.right, 0, within)]
    passed = [_broken(t.given) for t in telling if agree(t.got, t.right, within)]
    failed = [t for t in telling if not agree(t.got, t.right, within)]
    if not (passed and failed):
        return []
    suspects = set.intersection(*(_broken(t.given) for t in failed))
    numbers = [t.got for t in failed if t.got is not None and not _is_nan(t.got)]
    if numbers:  # an absent class leads to log 0 or a missing key, and so to no number
        suspects -= {"absent_class"}
    if not all(agree(number, numbers[0], within) for number in numbers):
        suspects -= OF_LABELS  # with none of its labels to count, it would give one result
    # It may pass by luck where an assumption is broken, as when a third branch is pure.
    luck = {code: sum(code in broken for broken in passed) for code in suspects}
    rare = {code: n for code, n in luck.items() if n < min(len(passed), len(failed))}
    found = {code for code, n in rare.items() if n == min(rare.values())}
    if found & OF_TWO:  # unless a failure rules the other out, luck cannot tell them apart
        found |= suspects & OF_TWO
    return sorted(found)


def _broken(given: Mapping[str, Any]) -> set[str]:
    """The usual assumptions that do not hold for this input."""
    labels, values = given.get("labels"), given.get("values")
    if not _is_column(labels):
        return set()
    classes, groups = set(labels), []
    if _is_column(values) and len(values) == len(labels):
        cut = given.get("cut")
        sides = [v <= cut for v in values] if is_numeric(values) and cut is not None else values
        known = [i for i, side in enumerate(sides) if side != GAP]
        groups = branches([sides[i] for i in known], [labels[i] for i in known])
    holds = {
        "zero_one_labels": classes <= {0, 1},
        "yes_no_labels": classes <= {"yes", "no", say("yes"), say("no")},
        "two_classes": len(classes) <= 2,
        "two_branches": len(groups) <= 2,
        "absent_class": all(set(group) == classes for group in groups),
    }
    return {code for code in holds if not holds[code]}


def _is_column(cells: Any) -> TypeGuard[list[Any]]:
    """A teacher's function may give these names to anything."""
    return isinstance(cells, list) and {*map(type, cells)} in ({str}, {int}, {float})


def _is_nan(value: Any) -> bool:
    return bool(np.isnan(value).any())
