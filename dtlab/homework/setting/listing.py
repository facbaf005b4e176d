"""What `dtlab assign --list` shows."""

from ...render.page import Page, Table
from ...wording import say
from ..assignments import MODULES, find_assignment
from .problems import ProblemSetter
from .stories import Stories


def overview(name: str | None) -> Page:
    """The assignments, or the questions of one of them."""
    if name is None:
        found = {name: find_assignment(name) for name in MODULES}
        rows = [[name, str(len(a.points)), a.covers] for name, a in found.items()]
        return Page([Table([say("assignment"), say("questions"), say("topic")], rows)])
    assignment = find_assignment(name)
    topics = [
        question.topic for question in ProblemSetter(assignment, Stories()).new_problem("list")
    ]
    topics.append(say("Write {function}", function=assignment.function.name))
    pairs = enumerate(zip(assignment.points, topics, strict=True), 1)
    rows = [[f"q{n}", f"{points:g}", topic] for n, (points, topic) in pairs]
    return Page([Table([say("no."), say("points"), say("topic")], rows)])
