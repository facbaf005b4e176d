"""Mark one answer: is it near enough and, if not, which slip explains it?"""

import copy
import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import isfinite
from typing import Any, Literal

import pandas as pd

from ..core.tables import Value
from ..core.tree import Tree
from ..render.svg import Picture
from ..wording import DtlabError, say
from .forms import BadForm, tidy
from .question import Question
from .slips import slip_named
from .trees import Finding, TreeJudge, size

CLOSE = 6  # tolerances, within which a wrong number is put down to rounding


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
        return Mark("wrong", 0, slip=slips[0], value=value)
    if question.kind == "number" and abs(value - question.right[0]) <= CLOSE * question.within:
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


def findings_on(question: Question, tree: Value) -> list[Finding]:
    rows, near = question.given.get("rows", []), partial(fits, question)
    judge = TreeJudge(question.form["columns"], rows, near, question.within)
    return list(judge.findings(tree, question.right[0]))


def fits(question: Question, answer: Value, value: Value) -> bool:
    return is_near(answer, value, question.within, question.rounded)


def is_near(answer: Value, value: Value, within: float, rounded: bool = True) -> bool:
    """Equal, or sensibly rounded: to two decimals or more, or to three significant digits.

    rounded=False is for a function's result, which nobody rounded by hand.
    """
    if not isinstance(answer, float):
        return bool(answer == value)
    if abs(answer - value) <= within:
        return True
    if not rounded:
        return False
    if abs(value) >= 10 and answer == float(f"{value:.3g}"):
        return True
    steps = [10.0**-digits for digits in (1, 2) if answer == round(answer, digits)]
    allowed = [step for step in steps if step < 0.1 or abs(value) >= 10]
    return bool(answer and allowed) and abs(answer - value) <= max(allowed) / 2 + within / 2


def turning_points(question: Question) -> list[float]:
    """In order, every number at which the verdict may change. Keep it in step with `is_near`."""
    points: set[float] = set()
    for value in (*question.right, *(wrong for _, wrong in question.slips)):
        if isfinite(value):
            edges = [value + k * question.within for k in (-CLOSE, -1, 1, CLOSE)]
            points |= {*edges, *(round(edge, 10) for edge in edges), float(f"{value:.3g}")}
            reach = range(-1 - int(50 * question.within), 2 + int(50 * question.within))
            points |= {(round(value * scale) + k) / scale for scale in (10, 100) for k in reach}
    return sorted(points)


def slips_behind(question: Question, answer: Value, rounded: bool = True) -> list[str]:
    """Those that lead to this answer, the likeliest first."""
    within, rounded = question.within, rounded and question.rounded
    return [slip for slip, wrong in question.slips if is_near(answer, wrong, within, rounded)]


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
    insist(result is not None, str(slip_named("no_return")))
    return result
