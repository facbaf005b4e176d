"""Draw problems until one suits, and is unlike those the class already has."""

import time
from collections.abc import Hashable, Iterable
from contextlib import suppress
from itertools import count
from random import Random

from ...exercises.question import Question
from ...render.page import Page, Table
from ...wording import DtlabError, refusal, say
from ..assignments import MODULES, find_assignment
from ..assignments.assignment import Assignment
from ..assignments.draft import Draft, Source, Unsuitable
from .stories import Stories

PATIENCE, LEAST_PATIENCE = 300, 10  # suitable tables to pass over in search of new answers
MOST_SECONDS = 20  # to find a first one


class ProblemSetter:
    def __init__(
        self, assignment: Assignment, source: Source, already_set: Iterable[list[Question]] = ()
    ) -> None:
        self.assignment, self.source = assignment, source
        self.tables: set[Hashable] = set()
        self.answers: set[Hashable] = set()
        self.repeats = 0  # problems whose table someone else has too
        self.patience = PATIENCE
        self.flawless_tries = source.tries
        for questions in already_set:
            self._note(questions)

    def sample(self) -> list[Question]:
        """Any problem, to show what the questions are. Faults in them show here, and soon."""
        random, started = Random(0), time.monotonic()
        for tries in count():
            try:
                self.assignment.ask(draft := Draft(random, self.source, flawless=False))
                break
            except Unsuitable as last:
                if tries > self.source.tries or time.monotonic() - started > MOST_SECONDS:
                    raise _unfair(self.source).with_traceback(last.__traceback__) from None
        if not draft.questions:
            raise refusal("The assignment asks no question.")
        if draft.waiting:
            raise refusal("An exhibit is shown after the last question. Show it before.")
        return draft.questions

    def new_problem(self, seed: str) -> list[Question]:
        """New answers if possible; failing that new rows; failing that, any suitable table."""
        random, spares = Random(seed), []
        for flawless in (True, False):
            for _ in range(self.flawless_tries if flawless else self.source.tries):
                draft = Draft(random, self.source, flawless)
                with suppress(Unsuitable):
                    self.assignment.ask(draft)
                    found = draft.questions
                    if _rows(found) not in self.tables and _answers(found) not in self.answers:
                        return self._note(found)
                    spares.append(found)
                if len(spares) > self.patience:
                    break
            # A small table runs out of good samples, and a long search for each student is futile.
            self.flawless_tries = max(self.flawless_tries * 3 // 4, 2 * LEAST_PATIENCE)
        self.patience = max(self.patience // 2, LEAST_PATIENCE)
        if not spares:
            raise _unfair(self.source)
        return self._note(min(spares, key=lambda spare: _rows(spare) in self.tables))

    def _note(self, questions: list[Question]) -> list[Question]:
        self.repeats += _rows(questions) in self.tables
        self.tables.add(_rows(questions))
        self.answers.add(_answers(questions))
        return questions


def outline(questions: list[Question]) -> list[tuple[str, bool]]:
    return [(question.kind, question.puzzle is None) for question in questions]


def _unfair(source: Source) -> DtlabError:
    if isinstance(source, Stories):
        return refusal("No table that was drawn meets this need, so there is no fair problem.")
    return refusal(
        "No sample of this table makes a fair problem. It needs more rows, or columns "
        "that tell something about the target without settling it alone."
    )


def _rows(questions: list[Question]) -> Hashable:
    tables = (exhibit.table for q in questions for exhibit in q.exhibits if exhibit.table)
    if not (table := next(tables, None)):
        return tuple(question.prompt for question in questions)
    names = sorted(table)
    return tuple(names), tuple(sorted(zip(*(table[name] for name in names), strict=True)))


def _answers(questions: list[Question]) -> Hashable:
    return tuple(round(q.right[0], 3) for q in questions if q.kind == "number" and not q.puzzle)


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
