"""Questions and their marking, for lessons and homework alike. Every answer is computed.

question says what a question is, and forms what an answer must look like. judging marks one,
slips is the catalogue of mistakes, quantities works out where each leads, and calls runs a
student's function. lessonNN holds a lesson's exercises, and overview shows which are done.
"""

import re
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

from ..render.page import Bold, Page, Verdict
from ..wording import refusal, say
from .judging import judge
from .overview import note_attempt
from .question import Question
from .slips import slip_named


@dataclass(frozen=True, repr=False, eq=False)
class Feedback(Page):
    correct: bool
    message: str
    blank: bool = False

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, object]]:
        """The exported site rewords an exercise that waits for its answer."""
        return {}, {"dtlab": {"role": "blank exercise"}} if self.blank else {}


def check(exercise: str, answer: object) -> Feedback:
    """Say whether an answer is right and, if it is not, name the likely mistake."""
    question = find_exercise(exercise)
    mark = judge(question, answer)
    message = str(slip_named(mark.slip)) or mark.comment
    if mark.outcome == "blank":
        lead, message = say("Your turn."), say("Replace the ... and run this cell again.")
    elif mark.outcome == "right":
        lead = say("✓ Right.")
    else:
        lead, message = say("✗ Not yet."), message or _try_again(question)
    if mark.outcome != "blank":
        note_attempt(
            ".".join(str(int(n)) for n in str(exercise).split(".")), mark.outcome == "right"
        )
    verdict = Verdict([Bold(lead), " ", message], mark.outcome * (mark.outcome != "blank"))
    return Feedback(
        [verdict, *mark.pictures], mark.outcome == "right", message, mark.outcome == "blank"
    )


def find_exercise(name: str) -> Question:
    """Exercise "4.2" is the function `exercise_2` in lesson04.py."""
    if numbers := re.fullmatch(r"(\d+)\.(\d+)", str(name)):
        module = f"{__name__}.lesson{int(numbers[1]):02}"
        if find_spec(module) and (ask := vars(import_module(module)).get(f"exercise_{numbers[2]}")):
            return ask()
    raise refusal("There is no exercise {name!r}. They are named like '4.2'.", name=name)


def _try_again(question: Question) -> str:
    if question.kind == "number":
        return say("Not that number. Open the hint, and check one step at a time.")
    return say("Not that one. Check the spelling, then open the hint.")
