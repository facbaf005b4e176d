"""An assignment: how to ask its questions, and how to work their solutions."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from ...exercises.question import Question
from ...render.page import Block, Paragraph
from .draft import Draft
from .functions import Function

Working = dict[str, list[Block]]  # the worked solution to show after a question, by its topic


@dataclass(frozen=True)
class Assignment:
    title: str
    ask: Callable[[Draft], None]
    work: Callable[[list[Question]], Working] | None = None
    function: Function | None = None  # the last question
    covers: str = ""
    measured: bool = False  # it draws tables with a number to predict

    def function_after(self, questions: list[Question], random: Random) -> Question | None:
        return self.function.question(f"q{len(questions) + 1}", random) if self.function else None

    def working(self, questions: list[Question]) -> Working:
        """By each question's name. Of several with one topic, the last gets it."""
        by_topic = self.work(questions) if self.work else {}
        found = {
            q.name: by_topic[q.topic]
            for q in {q.topic: q for q in questions}.values()
            if q.topic in by_topic
        }
        for question in questions:
            if words := question.given.get("working"):
                found[question.name] = [Paragraph(words), *found.get(question.name, ())]
        return found
