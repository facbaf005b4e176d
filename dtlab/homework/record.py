"""assignment.json: every student's problem with its answers. Marking needs nothing else.

Every later dtlab must open what this one writes, so add keys with defaults and remove none.
"""

from dataclasses import dataclass, field
from pathlib import Path

from ..exercises.question import Columns, Exhibit, Question
from ..wording import refusal
from .storing import Format

FILE = "assignment.json"
NOTEBOOK_VERSION = 1  # of the notebooks that are handed out; see setting/handout.py


@dataclass
class Student:
    id: str
    name: str
    stem: str  # the ID, made safe as a file name
    ticket: str  # printed in the notebook, so that it is recognised under any file name
    questions: list[Question]  # the written ones
    columns: dict[str, str] = field(default_factory=dict)  # their whole row of the roster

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


# Version 2 added each student's columns.
STORED = Format(
    "dtlab assignment",
    2,
    keys={
        Record: "assignment title lang secret points function table story students",
        Student: "id name stem ticket questions columns",
        Question: "name topic prompt form right mistakes=slips within follows puzzle hidden given "
        "exhibit",
        Exhibit: "text table shape classes title",
    },
)


def save_record(record: Record, folder: Path) -> None:
    STORED.save(folder / FILE, record)


def load_record(folder: Path) -> Record:
    if not (folder / FILE).is_file():
        raise refusal(
            "'{folder}' has no {file}. Name the folder that dtlab assign wrote.",
            folder=folder,
            file=FILE,
        )
    return STORED.load(folder / FILE, Record)
