"""Draw problems until one suits, and is unlike those the class already has."""

from collections.abc import Iterable
from contextlib import suppress
from random import Random
from typing import Any

from ..wording import mistake
from .asking import Assignment, Draft, Unsuitable
from .problem import Question
from .stories import Source

PATIENCE, LEAST_PATIENCE = 300, 10  # suitable tables to pass over in search of new answers


class Dealer:
    def __init__(
        self, assignment: Assignment, source: Source, dealt: Iterable[list[Question]] = ()
    ) -> None:
        self.assignment, self.source = assignment, source
        self.tables: set[Any] = set()
        self.answers: set[Any] = set()
        self.repeats = 0  # problems whose table someone else has too
        self.patience = PATIENCE
        self.fussy_tries = source.tries
        for questions in dealt:
            self._note(questions)

    def deal(self, seed: str) -> list[Question]:
        """New answers if possible; failing that new rows; failing that, any suitable table."""
        dice, spares = Random(seed), []
        for fussy in (True, False):
            for _ in range(self.fussy_tries if fussy else self.source.tries):
                draft = Draft(dice, self.source, fussy)
                with suppress(Unsuitable):
                    self.assignment.ask(draft)
                    found = draft.questions
                    if _rows(found) not in self.tables and _answers(found) not in self.answers:
                        return self._note(found)
                    spares.append(found)
                if len(spares) > self.patience:
                    break
            # A small table runs out of good samples, and a long search for each student is futile.
            self.fussy_tries = max(self.fussy_tries * 3 // 4, 2 * LEAST_PATIENCE)
        self.patience = max(self.patience // 2, LEAST_PATIENCE)
        if not spares:
            raise mistake(
                "No sample of this table makes a fair problem. It needs more rows, or columns "
                "that tell something about the target without settling it alone."
            )
        return self._note(min(spares, key=lambda spare: _rows(spare) in self.tables))

    def _note(self, questions: list[Question]) -> list[Question]:
        self.repeats += _rows(questions) in self.tables
        self.tables.add(_rows(questions))
        self.answers.add(_answers(questions))
        return questions


def _rows(questions: list[Question]) -> Any:
    table = questions[0].exhibit.table if questions[0].exhibit else None
    assert table
    names = sorted(table)
    return tuple(names), tuple(sorted(zip(*(table[name] for name in names), strict=True)))


def _answers(questions: list[Question]) -> Any:
    return tuple(round(q.right[0], 3) for q in questions if q.kind == "number" and not q.puzzle)
