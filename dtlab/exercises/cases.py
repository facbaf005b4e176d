"""Try a lesson's function on some cases, and show the smallest that it fails."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..wording import listing, say, short
from .diagnosis import Trial, agree, diagnose
from .judging import GaveNone, Wrong, insist, run
from .slips import slip_named

EXACT = 1e-12  # later steps compare these results, so a rounded one will not do
ALIKE = 1e-9
ROUNDED = 0.0051  # to two decimals


class Case(NamedTuple):
    words: str  # the input, as the student is shown it
    arguments: Sequence[Any]
    right: Any  # a number, or an array of them
    slips: Mapping[str, Any]
    given: Mapping[str, Any] = {}  # see Trial


def try_cases(
    function: Any, cases: Sequence[Case], run: Callable[..., Any] = run, within: float = EXACT
) -> None:
    """Passes quietly, or raises Wrong. The cases come smallest first."""
    insist(callable(function), say("Pass the function itself: its name, without brackets."))
    trials, troubles = [], {}
    for n, case in enumerate(cases):
        try:
            got = _as_numbers(run(function, *case.arguments), case.right)
        except Wrong as trouble:
            got, troubles[n] = None, trouble
        trials.append(Trial(case.given, got, case.right, case.slips))
    failed = [n for n, trial in enumerate(trials) if not agree(trial.got, trial.right, within)]
    if not failed:
        return
    if sum(isinstance(trouble, GaveNone) for trouble in troubles.values()) == len(cases):
        raise Wrong(str(slip_named("no_return")))
    advice = slip_named(diagnose(trials, max(within, ALIKE)))
    n, digits = failed[0], 4
    while n not in troubles and digits < 12 and agree(trials[n].got, trials[n].right, 10**-digits):
        digits += 2  # or both results would look the same
    facts = {"case": cases[n].words, "right": _shown(cases[n].right, digits)}
    if n in troubles:
        words = f"{say('For {case} the result should be {right}.', **facts)} {troubles[n]}"
    else:
        got = _shown(trials[n].got, digits)
        words = say("For {case} you return {got}; it should be {right}.", got=got, **facts)
    if not str(advice) and all(agree(trial.got, trial.right, ROUNDED) for trial in trials):
        advice = slip_named(say("Very close. Do not round, and add nothing inside a logarithm."))
    raise Wrong(f"{words} {advice}".strip())


def _as_numbers(got: Any, right: Any) -> Any:
    if not np.ndim(right):
        insist(isinstance(got, Real), say("It should return a number, not {got!r}.", got=got))
        return float(got)
    numbers = list(got) if np.iterable(got) else []
    fits = len(numbers) == len(right) and all(isinstance(number, Real) for number in numbers)
    insist(fits, say("Return one number for each row of new, as tree.predict(new) does."))
    return np.array(numbers, dtype=float)


def _shown(numbers: Any, digits: int) -> str:
    return listing(short(number, digits) for number in np.ravel(numbers))
