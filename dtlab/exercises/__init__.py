"""Questions and their marking, for lessons and homework alike. Every answer is computed.

question says what a question is, and forms what an answer must look like. judging marks one,
slips is the catalogue of mistakes, and quantities and functions work out where each leads.
diagnosis names the bug in a student's function, which cases tries out for a lesson.
trees and exam diagnose a whole tree or pruning, and own_id3 a student's own grower.
lessonNN holds a lesson's exercises, finding looks them up, and overview shows those done.
"""

from dataclasses import dataclass

from ..data.own_code import naming_lines
from ..render.page import Bold, Page, Verdict
from ..wording import say
from .finding import OWN_FILE, find_exercise
from .judging import judge
from .overview import note_attempt
from .question import Question
from .slips import slip_named

TONES = {"blank": "", "right": "right"}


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
    with naming_lines(OWN_FILE):
        feedback = feedback_on(find_exercise(exercise), answer)
    if not feedback.blank:
        note_attempt(".".join(str(int(n)) for n in str(exercise).split(".")), feedback.correct)
    return feedback


def feedback_on(question: Question, answer: object) -> Feedback:
    mark = judge(question, answer)
    message = str(slip_named(mark.slip)) or mark.comment
    if mark.outcome == "blank":
        lead, message = say("Your turn."), say("Replace the ... and run this cell again.")
    elif mark.outcome == "right":
        lead = say("✓ Right.")
    else:
        lead, message = say("✗ Not yet."), message or _try_again(question)
    verdict = Verdict([Bold(lead), " ", message], TONES.get(mark.outcome, "wrong"))
    return Feedback(
        [verdict, *mark.pictures], mark.outcome == "right", message, mark.outcome == "blank"
    )


def _try_again(question: Question) -> str:
    if question.kind == "number":
        return say("Not that number. Open the hint, and check one step at a time.")
    return say("Not that one. Open the hint, and try again.")
