"""Draw problems until one suits, and is unlike those the class already has."""

import time
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count, islice
from random import Random
from statistics import median_low

from ...exercises.question import Question
from ...render.page import Page, Table
from ...wording import DtlabError, refusal, say
from ..assignments import MODULES, find_assignment
from ..assignments.assignment import Assignment
from ..assignments.draft import IDLE_SPLIT, Draft, Flaw, Source, Unsuitable
from ..record import Record
from .own_table import OwnTable
from .stories import Stories

PATIENCE, LEAST_PATIENCE = 300, 10  # suitable tables to pass over in search of new answers
MOST_SECONDS = 20  # to find a first one
SAMPLE_TREES = 15  # from which the usual size is taken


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
        self.unavoidable: set[Flaw] = set()  # flaws, as of a table that never changes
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
        """New answers and no flaw if possible; failing that new rows, and the fewest flaws."""
        random, spares = Random(seed), list[Draft]()  # these will do, if no better is drawn
        for flawless in (True, False):
            tries = self.flawless_tries if flawless else self.source.tries
            for draft in islice(self._drafts(random, flawless, tries), PATIENCE):
                draft.flaws = self._flaws(draft)
                spares.append(draft)
                if self._is_new(draft) and not draft.flaws:
                    return self._note(draft.questions)
                if len(spares) > self.patience and not all(spare.flaws for spare in spares):
                    break
            if any(map(self._is_new, spares)):
                break
            # A small table runs out of good samples, and a long search for each student is futile.
            self.flawless_tries = max(self.flawless_tries * 3 // 4, 2 * LEAST_PATIENCE)
        self.patience = max(self.patience // 2, LEAST_PATIENCE)
        if not spares:
            raise _unfair(self.source)
        if len(spares) >= PATIENCE:
            self.unavoidable |= set.intersection(*(spare.flaws for spare in spares))
        return self._note(min(spares, key=self._drawbacks).questions)

    def _is_new(self, spare: Draft) -> bool:
        found = spare.questions
        return _rows(found) not in self.tables and _answers(found) not in self.answers

    def _drawbacks(self, spare: Draft) -> tuple[bool, int, bool]:
        """The gravest first."""
        return _rows(spare.questions) in self.tables, len(spare.flaws), not self._is_new(spare)

    def _drafts(self, random: Random, flawless: bool, tries: int) -> Iterator[Draft]:
        for _ in range(tries):
            with suppress(Unsuitable):
                self.assignment.ask(draft := Draft(random, self.source, flawless))
                yield draft

    def _flaws(self, draft: Draft) -> set[Flaw]:
        odd = {
            (name, "a tree of another size")
            for name, leaves in draft.leaves.items()
            if leaves - self._usual_leaves.get(name, leaves) not in (0, 1)
        }
        return (draft.flaws | odd) - self.unavoidable

    @cached_property
    def _usual_leaves(self) -> dict[str, int]:
        """Of each tree question. The seed is fixed, so that a late student's tree is alike too."""
        drafts = self._drafts(Random(0), False, self.source.tries)
        fair = (
            draft
            for draft in islice(drafts, PATIENCE)
            if IDLE_SPLIT not in {flaw for _, flaw in draft.flaws}
        )
        sizes = defaultdict(list)
        for draft in islice(fair, SAMPLE_TREES):
            for name, leaves in draft.leaves.items():
                sizes[name].append(leaves)
        return {name: median_low(leaves) for name, leaves in sizes.items()}

    def _note(self, questions: list[Question]) -> list[Question]:
        self.repeats += _rows(questions) in self.tables
        self.tables.add(_rows(questions))
        self.answers.add(_answers(questions))
        return questions


def source_of(record: Record) -> Source:
    return OwnTable(record.table, record.story) if record.table else Stories()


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
