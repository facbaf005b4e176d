"""Mark one answer: is it near enough and, if not, which slip explains it?"""

import copy
import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import floor, isfinite, log10
from typing import Any, Literal

import pandas as pd

from ..core.tables import Value
from ..core.tree import Tree
from ..render.svg import Picture
from ..wording import DtlabError, say
from .forms import BadForm, tidy
from .question import Question
from .slips import any_of
from .trees import Finding, TreeJudge, size

CLOSE = 6  # tolerances, within which a wrong number is put down to rounding
LONGEST_INPUT = 100  # characters
SLACK = 1 + 1e-6  # on a tolerance, because in floats 1 − 0.998 is a little over 0.002


@dataclass(frozen=True)
class Mark:
    outcome: Literal["right", "follows", "part", "wrong", "blank", "unchecked"]
    share: float | None  # of the question's points; None if it could not be checked
    comment: str = ""
    slip: str = ""  # see slips.py
    answer: str = ""
    value: Value = None
    status: str = ""  # why it is unchecked
    pictures: Sequence[Picture] = ()


class Wrong(Exception):
    """Carries what to tell the student."""


class GaveNone(Wrong):
    """On one input. Only a function that never gives more has forgotten to return."""


class NotYet(Exception):
    """The answer still has its `...`."""


def judge(question: Question, answer: object) -> Mark:
    if _is_blank(answer):
        return Mark("blank", 0)
    try:
        if question.rule:
            said = question.rule(answer)
            praise, pictures = (said, ()) if isinstance(said, str) else (said[0], said[1:])
            return Mark("right", 1, praise, pictures=pictures)
        if told := _score_for_option(question, answer):
            return Mark("wrong", 0, told)
        value = tidy(answer, question.form)
    except NotYet:
        return Mark("blank", 0)
    except (Wrong, BadForm, DtlabError) as fault:
        return Mark("wrong", 0, str(fault))
    if question.kind == "tree":
        return _judge_tree(question, value)
    if any(fits(question, value, right) for right in question.right):
        return Mark("right", 1, question.praise, value=value)
    if slips := slips_behind(question, value):
        return Mark("wrong", 0, slip=any_of(slips), value=value)
    if question.kind == "number" and is_near(
        value, question.right[0], CLOSE * question.within, rounded=False
    ):
        return Mark("wrong", 0, say("Very close. Keep more decimals along the way."), value=value)
    return Mark("wrong", 0, value=value)


def _judge_tree(question: Question, value: Value) -> Mark:
    """Each node of the right tree earns its share."""
    found = findings_on(question, value)
    if faults := [finding for finding in found if finding.lost]:
        share = 1 - sum(fault.lost for fault in faults) / size(question.right[0])
        return Mark("part" if share else "wrong", share, faults[0].words, value=value)
    words = [*(remark.words for remark in found), question.praise]
    return Mark("right", 1, " ".join(words).strip(), value=value)


def tree_judge(question: Question) -> TreeJudge:
    rows, near = question.given.get("rows", []), partial(fits, question)
    return TreeJudge(question.form["columns"], rows, near, question.within)


def findings_on(question: Question, tree: Value) -> list[Finding]:
    return list(tree_judge(question).findings(tree, question.right[0]))


def fits(question: Question, answer: Value, value: Value) -> bool:
    return is_near(answer, value, question.within, question.rounded)


def is_near(answer: Value, value: Value, within: float, rounded: bool = True) -> bool:
    """The one rule for near enough: within the tolerance, or one of the value's roundings.

    rounded=False is for a function's result, which nobody rounded by hand.
    """
    if not isinstance(answer, float):
        return bool(answer == value)
    return abs(answer - value) <= within * SLACK or (rounded and answer in roundings(value, within))


def roundings(value: float, within: float) -> list[float]:
    """To two decimals and, from 10 up, to one decimal or three digits. A half goes either way."""
    if not isfinite(value):
        return []
    leeway = [(2, within / 2)]  # the decimals, and how far the working may have strayed
    if abs(value) >= 10:
        leeway += [(1, within / 2), (2 - floor(log10(abs(value))), 0)]
    found = set()
    for decimals, strayed in leeway:
        step = 10.0**-decimals
        beside = (round(round(value, decimals) + k * step, decimals) for k in (-1, 0, 1))
        found |= {near for near in beside if abs(near - value) <= (step / 2 + strayed) * SLACK}
    return sorted(found - {0})  # 0 has lost the answer


def turning_points(question: Question) -> list[float]:
    """In order, every number at which the verdict may change."""
    points: set[float] = set()
    for value in filter(isfinite, (*question.right, *(wrong for _, wrong in question.slips))):
        points |= {value + k * question.within * SLACK for k in (-CLOSE, -1, 1, CLOSE)}
        points |= {*roundings(value, question.within)}
    return sorted(points)


def slips_behind(question: Question, answer: Value) -> list[str]:
    """All that lead to this answer."""
    return [slip for slip, wrong in question.slips if fits(question, answer, wrong)]


def _score_for_option(question: Question, answer: object) -> str:
    """The student has worked an option out, and typed the result in place of its name."""
    scores = question.given.get("scores", {}) if isinstance(answer, float) else {}
    return next(
        (
            say("That is the score of {name}. Compare them all, and answer with a name.", name=name)
            for name, score in scores.items()
            if fits(question, answer, score)
        ),
        "",
    )


def _is_blank(answer: object) -> bool:
    parts = list(answer.values()) if isinstance(answer, dict) else answer
    return parts is ... or (isinstance(parts, list | tuple) and any(part is ... for part in parts))


# What rules are made of. Each passes quietly, or raises Wrong.


def insist(holds: object, otherwise: str) -> None:
    if not holds:
        raise Wrong(otherwise)


def a_tree(answer: Any) -> Tree:
    insist(isinstance(answer, Tree), say("The answer is a tree, as id3 or cart returns it."))
    return answer


def a_row(answer: Any, table: pd.DataFrame) -> int:
    fits = isinstance(answer, numbers.Integral) and answer in table.index
    insist(fits, say("The answer is a row number, from 1 to {n}.", n=len(table)))
    return answer


def call(function: Any, *arguments: object) -> Any:
    """The function's result. If it has none, the student is shown the input, unless it is long."""
    try:
        return run(function, *arguments)
    except Wrong as wrong:
        shown = ", ".join(map(repr, arguments))
        if not (callable(function) and 0 < len(shown) <= LONGEST_INPUT):
            raise
        raise Wrong(f"{say('It was given {arguments}.', arguments=shown)} {wrong}") from wrong


def run(function: Any, *arguments: object) -> Any:
    insist(callable(function), say("Pass the function itself: its name, without brackets."))
    try:
        result = function(*copy.deepcopy(arguments))  # so that it cannot spoil the next call
    except RecursionError:
        raise Wrong(say("Your function calls itself for ever. When should it stop?")) from None
    except Exception as error:
        facts = {"kind": type(error).__name__, "error": error}
        raise Wrong(say("Your function raised {kind}: {error}", **facts)) from error
    if result is ...:
        raise NotYet
    if result is None:
        raise GaveNone(say("It gives None. Every path through it must end by returning a result."))
    return result
