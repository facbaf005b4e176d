"""Instant feedback on the lessons' exercises. Right and wrong answers alike are computed."""

import re
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ..render.page import Block, Bold, Page, Verdict
from ..wording import DtlabError, mistake, say
from .judge import NotYet, Wrong, is_blank


@dataclass(frozen=True, repr=False, eq=False)
class Feedback(Page):
    correct: bool
    message: str


def check(exercise: str, answer: Any) -> Feedback:
    """Say whether an answer is right and, if it is not, name the likely mistake.

    Exercise "4.2" is the function `exercise_2` in lesson04.py.
    """
    judge = None
    if numbers := re.fullmatch(r"(\d+)\.(\d+)", str(exercise)):
        module = f"{__name__}.lesson{int(numbers[1]):02}"
        if find_spec(module):
            judge = getattr(import_module(module), f"exercise_{numbers[2]}", None)
    if judge is None:
        raise mistake("There is no exercise {name!r}. They are named like '4.2'.", name=exercise)
    try:
        if is_blank(answer):
            raise NotYet
        praise = judge(answer)
        message, *pictures = [praise] if isinstance(praise, str) else praise
        return _feedback(say("✓ Right."), message, *pictures, correct=True)
    except NotYet:
        return _feedback(say("Your turn."), say("Replace the ... and run this cell again."))
    except (Wrong, DtlabError) as wrong:
        return _feedback(say("✗ Not yet."), str(wrong))


def _feedback(lead: str, message: str, *more: Block, correct: bool = False) -> Feedback:
    return Feedback([Verdict([Bold(lead), " ", message]), *more], correct, message)
