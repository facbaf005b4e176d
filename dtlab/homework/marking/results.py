"""One student's result: the marks, and a status that says what the teacher has yet to do."""

from dataclasses import dataclass, field, replace

from ...exercises.judging import Mark
from ...wording import say, short
from ..record import Student
from .adjustments import TOTAL, Adjustment, Adjustments, overlaid
from .collecting import Submission
from .marks import AWAITING, TO_BE_RUN
from .typed import NOT_RUN

GRADED, MISSING, UNREADABLE, UNCLEAR = "graded", "missing", "unreadable", "unclear owner"


@dataclass(eq=False)
class Result:
    student: Student
    points: dict[str, float]
    files: list[Submission] = field(default_factory=list)  # the one that counts comes first
    marks: dict[str, Mark] = field(default_factory=dict)
    trouble: str = ""  # a status that is not about one question
    notes: list[str] = field(default_factory=list)  # for the teacher: they may name others
    penalty: str | None = None  # as the mark book has it, if the work is late
    adjustments: Adjustments = field(default_factory=dict)
    attempts: list["Result"] = field(default_factory=list)  # this, and any that could beat it

    @property
    def file(self) -> str:
        return self.files[0].name if self.files else ""

    @property
    def status(self) -> str:
        if any(cause in TO_BE_RUN for cause in self.unchecked.values()):
            return self.trouble or NOT_RUN
        return self.trouble or (AWAITING if self.unchecked else GRADED)

    @property
    def is_settled(self) -> bool:
        """Is the total fit to be passed on?"""
        return self.status == GRADED

    @property
    def is_waiting(self) -> bool:
        """Is there work whose total the teacher has yet to settle?"""
        return self.status not in (GRADED, MISSING)

    @property
    def unchecked(self) -> dict[str, str]:
        """Why each question that carries points went unchecked."""
        marks = self.marks if self.teachers(TOTAL) is None else {}
        return {
            name: mark.status for name, mark in marks.items() if mark.status and self.points[name]
        }

    def teachers(self, question: str) -> float | None:
        return self.adjustments[question].mark if question in self.adjustments else None

    def earned(self, question: str) -> float | None:
        mark = self.marks.get(question)
        if mark is None or mark.share is None:
            return None
        return round(mark.share * self.points[question], 4)

    @property
    def sum(self) -> float:
        return round(sum(filter(None, map(self.earned, self.points))), 4)

    @property
    def lost(self) -> float | None:
        """To the penalty. None if the work was on time."""
        if self.penalty is None:
            return None
        amount = float(self.penalty.removesuffix("%"))
        amount *= self.sum / 100 if self.penalty.endswith("%") else 1
        return round(min(amount, self.sum), 4) if self.teachers(TOTAL) is None else 0

    @property
    def total(self) -> float | None:
        """Of the answers that were checked. A zero means that all were, and none earned a mark."""
        if self.teachers(TOTAL) is not None:
            return self.teachers(TOTAL)
        checked = self.marks and not self.unchecked and not self.trouble
        return round(self.sum - (self.lost or 0), 4) if self.sum or checked else None

    @property
    def figures(self) -> dict[str, float | None]:
        """What each question earned, and the total."""
        return {name: self.earned(name) for name in self.points} | {TOTAL: self.total}

    def take_reading(self, name: str, row: Adjustment) -> None:
        """What the teacher gave a written answer. It is a first mark, which can be adjusted."""
        self.adjustments[name] = row
        if row.mark is not None:
            mark = given_mark(row.mark, self.points[name])
            self.marks[name] = replace(mark, answer=self.marks[name].answer)

    def adjust(self, own: Adjustments, everyones: Adjustments) -> None:
        adjustments, had_work = overlaid(everyones, own), bool(self.marks)
        self.adjustments = overlaid(self.adjustments, adjustments)
        given = {name: a.mark for name, a in adjustments.items() if a.mark is not None}
        for name in filter(given.__contains__, self.points):
            self.marks = self.marks or dict.fromkeys(self.points, given_mark(None, 0))
            before, old = self.earned(name), self.marks[name]
            new = given_mark(given[name], self.points[name])
            if new.share != 1 and not old.status:  # what was said of the mistake still holds
                new = replace(new, slip=old.slip, comment=old.comment)
            self.marks[name] = replace(new, answer=old.answer, value=old.value)
            if had_work:
                facts = {"question": name, "old": shown(before), "new": shown(given[name])}
                self.notes.append(say("Adjusted {question}: {old} → {new}.", **facts))
        if TOTAL in given:
            self.notes.append(say("The teacher set the total."))
        elif given and not had_work:
            self.notes.append(say("The teacher gave the marks."))
        # What everyone gets settles no doubt about this student's file.
        given = {name: a.mark for name, a in own.items() if a.mark is not None}
        whole = TOTAL in given or all(name in given for name, n in self.points.items() if n)
        if whole or (given and self.trouble in (MISSING, UNREADABLE)):
            self.trouble = ""


def given_mark(earned: float | None, worth: float, why_none: str = AWAITING) -> Mark:
    if earned is None:
        return Mark("unchecked", None, status=why_none)
    share = min(earned / worth, 1) if worth else 0
    return Mark("right" if share == 1 else "part" if share else "wrong", share)


def shown(points: float | None) -> str:
    return "—" if points is None else short(points, 2)


def status_in_words(status: str) -> str:
    """The grade sheet keeps the English status, so that a filter or a script can rely on it."""
    words = {
        GRADED: say("graded"),
        MISSING: say("not handed in"),
        UNREADABLE: say("unreadable file"),
        UNCLEAR: say("unclear whose file it is"),
        NOT_RUN: say("code not run"),
        AWAITING: say("awaiting your mark"),
    }
    return words[status]
