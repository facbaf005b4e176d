"""assignment.json: every student's problem with its answers. Marking needs nothing else.

Every later dtlab must open what this one writes, so add fields with defaults and remove none.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..files import write_atomically
from ..wording import mistake
from .problem import Columns, Question

FILE = "assignment.json"
FORMAT, VERSION = "dtlab assignment", 1


@dataclass
class Student:
    id: str
    name: str
    stem: str  # the ID, made safe as a file name
    ticket: str  # printed in the notebook, so that it is recognised under any file name
    questions: list[Question]  # the written ones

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
    function: Question  # the last question, the same for everyone
    table: Columns | None = None  # the teacher's own, if there is one
    story: str = ""
    students: list[Student] = field(default_factory=list)

    @property
    def possible(self) -> float:
        return sum(self.points.values())

    def questions(self, student: Student) -> list[Question]:
        return [*student.questions, self.function]


def save_record(record: Record, folder: Path) -> None:
    stored = {"format": FORMAT, "version": VERSION, **asdict(record)}
    text = json.dumps(stored, ensure_ascii=False, allow_nan=False)
    write_atomically(folder / FILE, text.encode("utf-8"))


def load_record(folder: Path) -> Record:
    path = folder / FILE
    if not path.is_file():
        raise mistake(
            "'{folder}' has no {file}. Name the folder that dtlab assign wrote.",
            folder=folder,
            file=FILE,
        )
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") == FORMAT and stored.pop("version") <= VERSION:
            return _from_stored(stored)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise mistake("'{path}' is damaged. Restore it from a copy.", path=path) from None
    raise mistake(
        "'{path}' was not written by this dtlab or an older one. Upgrade dtlab.", path=path
    )


def _from_stored(stored: dict[str, Any]) -> Record:
    students = [
        Student(**{**student, "questions": list(map(Question.from_record, student["questions"]))})
        for student in stored.pop("students")
    ]
    function = Question.from_record(stored.pop("function"))
    return Record(**stored, function=function, students=students)
