"""Ask a corrected file for the very problem that a student was given.

Drawing from the student's seed is not enough: a new answer changes which tables are passed over,
and so may a new dtlab. So the file is also handed the stored tables. Either way, a key is taken
only from a draft that shows exactly what the student saw.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from random import Random

from ...exercises.question import Exhibit, Question
from ...wording import DtlabError, language, refusal, say, speaking
from ..assignments.assignment import Assignment
from ..assignments.draft import Draft, Unsuitable, Wanted, as_plain
from ..puzzles import solves
from ..record import Record, Student
from .problems import PATIENCE, source_of

Problem = list[Question]


@dataclass
class StoredTables:
    """A source that gives a student's own tables again, each to the first call that it fits."""

    unused: list[Exhibit]
    is_made_up: bool  # a sample of the teacher's table may be smaller than was asked for
    tries: int = PATIENCE

    def labelled(self, random: Random, wanted: Wanted, rows: int) -> Exhibit:
        for exhibit in self.unused:
            *columns, target = exhibit.table.values()
            if len(columns) != len(wanted) or len(target) > rows:
                continue
            sizes = ["number" if not isinstance(c[0], str) else len(set(c)) for c in columns]
            if not self.is_made_up or (len(target), sizes) == (rows, list(wanted)):
                self.unused.remove(exhibit)
                return exhibit
        raise Unsuitable

    def measured(self, random: Random, rows: int) -> Exhibit:
        return self.labelled(random, ["number"], rows)


def questions_again(assignment: Assignment, record: Record, student: Student) -> Problem:
    """The student's questions, with the answers that this assignment gives."""
    shown, nearest, teachers = list(map(_shown, student.questions)), 0, language()
    seed = record.derived(f"problem {student.id}")
    ways = _from_seed(assignment, record, seed), _from_tables(assignment, record, student, seed)
    with speaking(student.lang or teachers):
        for questions in filter(None, chain.from_iterable(zip_longest(*ways))):
            pairs = enumerate(zip_longest(shown, map(_shown, questions)))
            differing = next((n for n, (old, new) in pairs if old != new), None)
            if differing is None:
                return list(map(_with_same_example, student.questions, questions))
            nearest = max(nearest, differing)
    raise _another_problem(student.title, f"q{nearest + 1}")


def function_again(assignment: Assignment, old: Question | None) -> Question:
    """On the same inputs, since those are what the students' notebooks ran."""
    if old and assignment.task:
        new = assignment.task.on(old.name, old.inputs)
        if _shown(new) == _shown(old):
            return new
    raise _another_problem(say("the class"), say("the function"))


def _from_seed(assignment: Assignment, record: Record, seed: str) -> Iterator[Problem | None]:
    """The drafts that the setter went through. This finds what the file draws for itself."""
    source, random = source_of(record), Random(seed)
    for flawless in (True, False):
        suitable = 0
        for _ in range(source.tries):
            questions = _asked(assignment, Draft(random, source, flawless))
            yield questions
            if (suitable := suitable + bool(questions)) > PATIENCE:
                break


def _from_tables(
    assignment: Assignment, record: Record, student: Student, seed: str
) -> Iterator[Problem | None]:
    """Many drafts, since the file may also draw something small, such as a row's number."""
    tables = [e for question in student.questions for e in question.exhibits if e.table]
    random = Random(seed)
    for _ in range(PATIENCE):
        source, questions = StoredTables([*tables], not record.table), None
        with suppress(Exception):  # the file may have reshaped its table before showing it
            questions = _asked(assignment, Draft(random, source, flawless=False))
        yield questions


def _asked(assignment: Assignment, draft: Draft) -> Problem | None:
    try:
        assignment.ask(draft)
    except Unsuitable:
        return None
    return draft.questions


def _with_same_example(old: Question, new: Question) -> Question:
    """An open puzzle's key is one solution of many, which may have been drawn at random."""
    if new.puzzle and new.kind != "choice" and solves(new.puzzle, old.right[0])[0]:
        return replace(new, right=old.right)
    return new


def _shown(question: Question) -> object:
    """All that the student saw, but for the result of a function's example, which is key."""
    form = {part: value for part, value in question.form.items() if part != "gives"}
    return as_plain([question.prompt, form, [vars(exhibit) for exhibit in question.exhibits]])


def _another_problem(student: str, question: str) -> DtlabError:
    return refusal(
        "Nothing was changed: this file would give {student} another problem, from {question} on. "
        "Correct only the answers. Keep the tables, words, options and order as they were, and "
        "remove any draft.need that the new answers fail. Or give the marks in adjustments.csv.",
        student=student,
        question=question,
    )
