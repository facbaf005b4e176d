"""Submissions whose numbers are wrong for their own table but right for someone else's."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...exercises.judging import is_near
from ..record import Student
from .results import Result

# Small tables share values by chance, so most answers must fit, and some have no other cause.
FEWEST_FITTING, LEAST_SHARE, FEWEST_UNEXPLAINED = 3, 0.7, 2
BY_CHANCE = ("", "other_split")  # a table has so many splits that one fitting explains little


@dataclass(frozen=True)
class Lookalike:
    result: Result
    others: list[Student]
    fitting: list[str]  # the questions, for the first of the others
    answered: int


def find_lookalikes(results: Sequence[Result]) -> list[Lookalike]:
    students = [result.student for result in results]
    return [found for result in results if (found := _lookalike(result, students))]


def _lookalike(result: Result, students: list[Student]) -> Lookalike | None:
    asked = [q.name for q in result.student.questions if q.kind == "number" and not q.puzzle]
    marks = {n: m for n, m in result.marks.items() if n in asked and m.value is not None}
    unexplained = {n for n, m in marks.items() if m.outcome == "wrong" and m.slip in BY_CHANCE}
    if len(unexplained) < FEWEST_UNEXPLAINED:
        return None
    fits = []
    for other in students:
        fitting = [
            q.name
            for q in other.questions
            if q.name in marks and is_near(marks[q.name].value, q.right[0], q.within)
        ]
        enough = len(fitting) >= max(FEWEST_FITTING, LEAST_SHARE * len(marks))
        if enough and len(unexplained.intersection(fitting)) >= FEWEST_UNEXPLAINED:
            fits.append((other, fitting))
    if not fits:
        return None
    most = max((fitting for _, fitting in fits), key=len)
    others = [other for other, fitting in fits if len(fitting) == len(most)]
    return Lookalike(result, others, most, len(marks))
