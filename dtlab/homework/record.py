"""assignment.json: every student's problem with its answers. Marking needs nothing else.

Every later dtlab must open what this one writes, so add keys with defaults and remove none.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from ..data.files import write_atomically
from ..exercises.question import Columns, Exhibit, Question
from ..wording import refusal

FILE = "assignment.json"
FORMAT, VERSION = "dtlab assignment", 1
NOTEBOOK_VERSION = 1  # of the notebooks that are handed out; see setting/handout.py
Part = TypeVar("Part")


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


# Each key of the file, and the field that it fills. Fields may be renamed; keys may not.
KEYS: dict[type, dict[str, str]] = {
    Record: {
        "assignment": "assignment",
        "title": "title",
        "lang": "lang",
        "secret": "secret",
        "points": "points",
        "function": "function",
        "table": "table",
        "story": "story",
        "students": "students",
    },
    Student: {
        "id": "id",
        "name": "name",
        "stem": "stem",
        "ticket": "ticket",
        "questions": "questions",
    },
    Question: {
        "name": "name",
        "topic": "topic",
        "prompt": "prompt",
        "form": "form",
        "right": "right",
        "mistakes": "slips",
        "within": "within",
        "follows": "follows",
        "puzzle": "puzzle",
        "hidden": "hidden",
        "given": "given",
        "exhibit": "exhibit",
    },
    Exhibit: {
        "text": "text",
        "table": "table",
        "shape": "shape",
        "classes": "classes",
        "title": "title",
    },
}


def save_record(record: Record, folder: Path) -> None:
    stored = {"format": FORMAT, "version": VERSION, **_stored(record)}
    text = json.dumps(stored, ensure_ascii=False, allow_nan=False, default=_stored)
    write_atomically(folder / FILE, text.encode("utf-8"))


def load_record(folder: Path) -> Record:
    path = folder / FILE
    if not path.is_file():
        raise refusal(
            "'{folder}' has no {file}. Name the folder that dtlab assign wrote.",
            folder=folder,
            file=FILE,
        )
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") == FORMAT and stored.pop("version") <= VERSION:
            return _record(stored)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise refusal("'{path}' is damaged. Restore it from a copy.", path=path) from None
    raise refusal(
        "'{path}' was not written by this dtlab or an older one. Upgrade dtlab.", path=path
    )


def _stored(part: Record | Student | Question | Exhibit) -> dict[str, Any]:
    return {key: getattr(part, name) for key, name in KEYS[type(part)].items()}


def _restored(kind: type[Part], stored: dict[str, Any], **inner: Any) -> Part:
    return kind(**{KEYS[kind][key]: value for key, value in (stored | inner).items()})


def _record(stored: dict[str, Any]) -> Record:
    students = [
        _restored(Student, student, questions=list(map(_question, student["questions"])))
        for student in stored["students"]
    ]
    return _restored(Record, stored, function=_question(stored["function"]), students=students)


def _question(stored: dict[str, Any]) -> Question:
    exhibit = stored.get("exhibit")
    return _restored(Question, stored, exhibit=exhibit and _restored(Exhibit, exhibit))
