"""assignment.json: every student's problem with its answers. Marking needs nothing else.

Every later dtlab must open what this one writes, so add keys with defaults and remove none.
"""

import hmac
import sys
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..exercises.question import Columns, Exhibit, Question
from ..wording import refusal, say, speaking
from .storing import Format

FILE = "assignment.json"
NOTEBOOK_VERSION = 3  # of those handed out. Earlier ones record nothing
WRITE_BELOW = "<!-- dtlab: {} is answered below -->"  # ends a written question's cell


@dataclass
class Student:
    id: str
    name: str
    stem: str  # the ID, made safe as a file name
    ticket: str  # printed in the notebook, so that it is recognised under any file name
    questions: list[Question]  # all but the function
    columns: dict[str, str] = field(default_factory=dict)  # their whole row of the roster
    lang: str = ""  # if it is not the record's
    function: Question | None = None  # with inputs of their own; if None, the record's

    @property
    def title(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


@dataclass
class Record:
    assignment: str
    title: str
    lang: str
    secret: str
    points: dict[str, float]
    function: Question | None  # the last question
    table: Columns | None = None  # the teacher's own, if there is one
    story: str = ""
    students: list[Student] = field(default_factory=list)
    source: str = ""  # a fingerprint of the teacher's file, if the questions are from one
    editions: dict[str, list[str]] = field(default_factory=dict)  # by language: its title and task

    @property
    def possible(self) -> float:
        return sum(self.points.values())

    def function_of(self, student: Student) -> Question | None:
        return student.function or self.function

    def all_questions(self, student: Student) -> list[Question]:
        return [*student.questions, *filter(None, [self.function_of(student)])]

    def questions(self, student: Student) -> list[Question]:
        """Those that carry points. The others are left out."""
        return kept(self.all_questions(student), self.points)

    def learn(self, identifiers: Mapping[str, dict[str, str]]) -> None:
        """More columns for each student, as a gradebook has them."""
        for student in self.students:
            student.columns = student.columns | identifiers.get(student.id, {})

    def derived(self, purpose: str) -> str:
        """A seed or a ticket that cannot be guessed without the secret."""
        return hmac.digest(self.secret.encode(), purpose.encode(), "sha256").hex()

    def seen_by(self, student: Student) -> "Record":
        if not student.lang:
            return self
        title, task = self.editions[student.lang]
        function = self.function and replace(self.function, prompt=task)
        return replace(self, lang=student.lang, title=title, function=function)


def kept(questions: Iterable[Question], points: Mapping[str, float]) -> list[Question]:
    """A question that is left out hands its exhibits on to the next, if that has none."""
    found, waiting = [], list[Exhibit]()
    for question in questions:
        waiting = question.exhibits or waiting
        if points.get(question.name):
            found.append(question.after(waiting))
            waiting = []
    return found


STORED = Format(
    "dtlab assignment",
    3,
    keys={
        Record: "assignment title lang secret points function table story students editions source",
        Student: "id name stem ticket questions columns lang function",
        Question: "name topic prompt form right mistakes=slips within follows puzzle hidden given "
        "exhibit earlier rounded",
        Exhibit: "text table shape classes title grown",
    },
)


def placeholder(lang: str) -> str:
    """Stands where a written answer is to go. Marking passes over it, so never reword it."""
    with speaking(lang):
        return f"*✎ {say('Double-click here, and write your answer.')}*"


def save_record(record: Record, folder: Path) -> None:
    STORED.save(folder / FILE, record)


def load_record(folder: Path) -> Record:
    if not (folder / FILE).is_file():
        raise refusal(
            "'{folder}' has no {file}. Name the folder that dtlab assign wrote.",
            folder=folder,
            file=FILE,
        )
    with STORED.opened(folder / FILE) as (_, stored):
        return STORED.restored(Record, stored)


def locked(folder: Path) -> AbstractContextManager[object]:
    """One command at a time, or each would write its own view over the other's."""
    from filelock import FileLock, Timeout  # a browser's Python reads records, and has no locks

    lock = FileLock(folder / ".lock")
    try:
        return lock.acquire(timeout=0)
    except Timeout:
        print(
            say("Another dtlab is at work in '{folder}'. Waiting…", folder=folder), file=sys.stderr
        )
    return lock.acquire()
