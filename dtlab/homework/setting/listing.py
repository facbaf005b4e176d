"""What `dtlab assign --list` shows."""

from random import Random

from ...exercises.question import Question
from ...render.page import Page, Table
from ...wording import say
from ..assignments import MODULES, find_assignment
from ..assignments.assignment import Assignment
from .problems import ProblemSetter
from .stories import Stories


def overview(name: str | None) -> Page:
    """The assignments, or the questions of one of them."""
    if name is None:
        found = {name: find_assignment(name) for name in MODULES}
        rows = [[name, str(len(_questions(a))), a.covers] for name, a in found.items()]
        return Page([Table([say("assignment"), say("questions"), say("topic")], rows)])
    rows = [[q.name, f"{q.points:g}", q.topic] for q in _questions(find_assignment(name))]
    return Page([Table([say("no."), say("points"), say("topic")], rows)])


def _questions(assignment: Assignment) -> list[Question]:
    questions = ProblemSetter(assignment, Stories()).sample()
    return [*questions, *filter(None, [assignment.function_after(questions, Random(0))])]
