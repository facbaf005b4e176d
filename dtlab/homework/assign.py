"""Set an assignment, or add late students to one. No problem that was set ever changes."""

import hmac
import math
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from secrets import token_hex

from ..data.files import write_atomically
from ..data.reading import read
from ..data.reading.options import Options
from ..exercises.question import Question
from ..reporter import counting
from ..wording import language, listing, refusal, say, speaking
from .assignments import find_assignment
from .assignments.draft import Assignment
from .class_list import Entry
from .document import document
from .journal import Journal
from .record import FILE, Record, Student, load_record, save_record
from .setting import handout, paper, post
from .setting.own_table import OwnTable, prepare
from .setting.problems import ProblemSetter
from .setting.roster import file_stem, newcomers, read_roster
from .setting.stories import Stories

FOLDERS = ("students", "keys", "sheets")


@dataclass(frozen=True)
class Request:
    """The arguments of `dtlab assign`. On a second run, None keeps what the record has."""

    assignment: str
    roster: Path
    out: Path
    lang: str | None = None
    points: str | None = None
    table: Path | None = None
    target: str | None = None
    story: str | None = None
    id_column: str | None = None
    name_column: str | None = None
    rename: bool = False
    reading: Options = Options(flags="--")  # of the roster
    table_reading: Options = Options(flags="--table-")


def assign(request: Request) -> list[str]:
    """Write the assignment's folder. Gives the lines to tell the teacher."""
    out = request.out
    record = load_record(out) if (out / FILE).exists() else None
    with speaking(record.lang if record else request.lang or language()):
        assignment = find_assignment(request.assignment)
        roster, news = read_roster(
            request.roster, request.reading, request.id_column, request.name_column
        )
        if record:
            _check_same(record, request)
        else:
            _check_unused(out)
            record = _begin(assignment, request, news)
        _set_points(record, request.points, news)
        added = _enrol(record, assignment, roster, request.rename, news)
        out.mkdir(parents=True, exist_ok=True)
        save_record(record, out)  # first, so that no notebook exists without its answers
        news += _write_files(record, assignment, out)
        facts = {"title": record.title, "new": added, "old": len(record.students) - added}
        return [
            *news,
            say("{title}: new problems: {new}; unchanged: {old}.", **facts),
            say(
                "Post {file}, or hand out the notebooks in {path}",
                file=out / post.FILE,
                path=out / "students",
            ),
            say("Keep the rest private, and keep a copy of {path}", path=out / FILE),
        ]


def _begin(assignment: Assignment, request: Request, news: list[str]) -> Record:
    secret = token_hex(16)
    points = {f"q{n}": worth for n, worth in enumerate(assignment.points, 1)}
    function = assignment.function.question(f"q{len(points)}", Random(secret))
    record = Record(request.assignment, assignment.title, language(), secret, points, function)
    if request.table:
        record.table, notes = _own_table(request)
        target = list(record.table)[-1]
        record.story = request.story or say("Predict “{target}” from this table.", target=target)
        news += notes
    elif request.target or request.story:
        raise refusal("--target and --story describe your own table. Name it with --table.")
    return record


def _own_table(request: Request) -> tuple[dict[str, list], list[str]]:
    assert request.table
    table, on_file = read(request.table, replace(request.table_reading, target=request.target))
    columns, on_columns = prepare(table, request.assignment == "regression")
    return columns, on_file + on_columns


def _check_unused(out: Path) -> None:
    if any(next((out / folder).glob("*"), None) for folder in FOLDERS):
        raise refusal(
            "'{out}' holds handouts but no {file}. Restore that file, or choose a new folder.",
            out=out,
            file=FILE,
        )


def _check_same(record: Record, request: Request) -> None:
    same = request.assignment == record.assignment and request.lang in (None, record.lang)
    same = same and request.story in (None, record.story)
    if not same or (request.table and _own_table(request)[0] != record.table):
        raise refusal(
            "'{out}' already holds the assignment {name} ({lang}). "
            "Another assignment, language, table or story needs a new folder.",
            out=request.out,
            name=record.assignment,
            lang=record.lang,
        )


def _set_points(record: Record, text: str | None, news: list[str]) -> None:
    """Either every question's points in order, or only some: "q1=2,q7=0"."""
    if text is None:
        return
    parts = text.replace("，", ",").replace(",", " ").split()
    try:
        if "=" in text:
            given = {name: float(worth) for name, worth in (part.split("=") for part in parts)}
        else:
            given = dict(zip(record.points, map(float, parts), strict=True))
        points = {**record.points, **given}
        if len(points) > len(record.points) or not all(0 <= p < math.inf for p in points.values()):
            raise ValueError
        if not sum(points.values()):
            raise ValueError
    except ValueError:
        raise refusal(
            "--points takes {n} numbers of 0 or more, such as {usual}, or some of q1 to q{n} "
            "by name, such as q1=3,q2=0.",
            n=len(record.points),
            usual=",".join(f"{worth:g}" for worth in record.points.values()),
        ) from None
    if record.students and points != record.points:
        news.append(say("Marking will use the new points. Files already written show the old."))
    record.points = points


def _enrol(
    record: Record, assignment: Assignment, roster: list[Entry], rename: bool, news: list[str]
) -> int:
    known = list(record.students)
    new, gone = newcomers(roster, known, rename)
    source = OwnTable(record.table, record.story) if record.table else Stories()
    setter = ProblemSetter(assignment, source, (student.questions for student in record.students))
    taken = {student.stem.casefold() for student in record.students}
    for entry in counting(new, len(new), say("Drawing problems")):
        id = entry.id
        questions = setter.new_problem(_derived(record, f"problem {id}"))
        if known and _outline(questions) != _outline(record.students[0].questions):
            raise refusal(
                "This dtlab sets other questions than the one that made this assignment. "
                "It can mark it, but put late students in a new folder."
            )
        stem, ticket = file_stem(id, taken), f"dtlab-{_derived(record, f'ticket {id}')[:12]}"
        taken.add(stem.casefold())
        record.students.append(Student(id, entry.name, stem, ticket, questions, entry.cells))
    if gone:
        news.append(say("Not on this roster, but kept: {ids}.", ids=listing(gone)))
    if setter.repeats:
        news.append(
            say("The table is small. Students who share their rows: {n}.", n=setter.repeats)
        )
    return len(new)


def _outline(questions: list[Question]) -> list[tuple[str, bool]]:
    return [(question.kind, question.puzzle is None) for question in questions]


def _derived(record: Record, purpose: str) -> str:
    return hmac.digest(record.secret.encode(), purpose.encode(), "sha256").hex()


def _write_files(record: Record, assignment: Assignment, out: Path) -> list[str]:
    """A student's file is written only if it is not there, since the teacher may have edited it."""
    for folder in FOLDERS:
        (out / folder).mkdir(exist_ok=True)
    sheets, keys = [], []
    for student in counting(record.students, len(record.students), say("Writing files")):
        working = assignment.work(student.questions)
        sheets.append(paper.sheet(record, student))
        keys.append(paper.key(record, student, working))
        files = {
            f"students/{student.stem}.ipynb": handout.notebook(record, student),
            f"keys/{student.stem}.ipynb": handout.notebook(record, student, working),
            f"sheets/{student.stem}.html": document(student.title, sheets[-1:]),
            f"keys/{student.stem}.html": document(student.title, keys[-1:]),
        }
        for name, content in files.items():
            if not (out / name).exists():
                write_atomically(out / name, content)
    journal = Journal(out)
    journal.write("all-sheets.html", document(record.title, sheets))
    journal.write("all-keys.html", document(record.title, keys))
    journal.write(post.FILE, post.notebook_to_post(record, _derived(record, "salt")[:16]))
    return journal.news()
