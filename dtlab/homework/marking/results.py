"""One student's result: the marks, and a status that says if anything went unchecked."""

from dataclasses import dataclass, field

from ...exercises.judging import Mark
from ...wording import say
from ..record import Student

GRADED = "graded"


@dataclass
class Result:
    student: Student
    points: dict[str, float]
    file: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)
    trouble: str = ""  # with the file as a whole
    notes: list[str] = field(default_factory=list)  # for the teacher: they may name others

    @property
    def status(self) -> str:
        # With --no-code, "code not run" is everyone's, so any other trouble comes first.
        statuses = sorted(self.unchecked.values(), key=lambda status: status == "code not run")
        return self.trouble or next(iter(statuses), GRADED)

    @property
    def unchecked(self) -> dict[str, str]:
        """Why each question that carries points went unchecked."""
        return {n: mark.status for n, mark in self.marks.items() if mark.status and self.points[n]}

    def earned(self, question: str) -> float | None:
        mark = self.marks.get(question)
        if mark is None or mark.share is None:
            return None
        return round(mark.share * self.points[question], 4)

    @property
    def total(self) -> float | None:
        """Of the answers that were checked. A zero means that all were, and none earned a mark."""
        total = round(sum(filter(None, map(self.earned, self.points))), 4)
        checked = self.marks and not self.unchecked and self.trouble != "wrong notebook"
        return total if total or checked else None


def status_in_words(status: str) -> str:
    """The grade sheet keeps the English status, so that a filter or a script can rely on it."""
    words = {
        GRADED: say("graded"),
        "missing": say("not handed in"),
        "unreadable": say("unreadable file"),
        "duplicate": say("more than one file"),
        "wrong notebook": say("another student's notebook"),
        "wrong assignment": say("not this assignment"),
        "unreadable answer": say("unreadable answer"),
        "code not run": say("code not run"),
        "syntax error": say("syntax error"),
        "timed out": say("timed out"),
        "out of memory": say("out of memory"),
        "too much output": say("too much output"),
        "asked for input": say("asked for input"),
        "exited": say("code exited"),
        "crashed": say("code crashed"),
        "missing package": say("missing package"),
        "no kernel": say("Python did not start"),
    }
    return words.get(status, status)
