"""A term's assignments on one sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..wording import listing, refusal, say, speaking
from .class_list import IDS, headed
from .identities import PARTICIPANT, Directory, id_key, other_person
from .journal import Journal
from .marking.adjustments import read_adjustments
from .marking.migration import open_book
from .marking.results import GRADED, MISSING, Result, status_in_words
from .marking.standing import standing
from .record import Student, load_record
from .reports.grade_sheet import UNSETTLED, Cell, as_csv, as_xlsx

WRITERS = {".csv": as_csv, ".xlsx": as_xlsx}
OWN = ("student_id", "name", "status", "total", "possible", "note")
BELONGING = """section class group groups department institution major programme program 班级 班級
行政班 教学班 小组 专业 院系 学院 系别 机构 年级"""


@dataclass
class TermRow:
    student: Student
    results: dict[str, Result] = field(default_factory=dict)  # by assignment


def totals(folders: Sequence[Path], out: Path) -> list[str]:
    """Write the sheet. Gives the lines to tell the teacher."""
    records = {folder.resolve(): load_record(folder) for folder in folders}
    with speaking(next(iter(records.values())).lang):
        if out.suffix.lower() not in WRITERS:
            raise refusal("--out must end in .xlsx or .csv.")
        rows: dict[str, TermRow] = {}
        news, possible = [], {}
        for folder, record in records.items():
            alike = [other.name for other in records].count(folder.name) > 1 or folder.name in OWN
            title = f"{folder.parent.name}/{folder.name}" if alike else folder.name
            book = open_book(folder, record)[0]
            record.learn(book.identifiers)
            results = standing(record, book, read_adjustments(folder, record))
            _enter(rows, title, results)
            possible[title] = record.possible
            if all(result.status == MISSING for result in results):
                news.append(say("{title} has no work in it. Has it been marked yet?", title=title))
        table = _table(list(rows.values()), possible)
        if waiting := [row.student.title for row in rows.values() if _waiting(row)]:
            news.append(
                say("These have marks that are not settled: {names}", names=listing(waiting))
            )
        journal = Journal(next(iter(records)))
        path = journal.write(str(out.resolve()), WRITERS[out.suffix.lower()](table))
        return [*news, *journal.news(), say("Written: {path}", path=path)]


def _enter(rows: dict[str, TermRow], title: str, results: list[Result]) -> None:
    """Rosters change during a term, and may call the same student by another identifier."""
    directory = Directory(row.student for row in rows.values())
    for result in results:
        student = replace(result.student, columns=_who(result.student))
        known = directory.known(student.id, student.name, student.columns) or student
        row = rows.setdefault(known.id, TermRow(replace(known)))
        if other_person(student.name, known) or title in row.results:
            raise refusal(
                "{title} has {one}, but an earlier assignment has {other}. "
                "If they are one person, correct the name with dtlab assign --rename.",
                title=title,
                one=student.title,
                other=known.title,
            )
        row.student.columns = row.student.columns | {h: v for h, v in student.columns.items() if v}
        row.results[title] = result


def _who(student: Student) -> dict[str, str]:
    """Not an export's marks, nor Moodle's participant number, which is for one assignment."""
    kept = headed(student.columns, f"{IDS} {BELONGING}")
    return {
        h: cell for h, cell in student.columns.items() if h in kept and not PARTICIPANT.match(cell)
    }


def _other_columns(students: list[Student]) -> list[str]:
    """Each must tell something new: two exports may head the same addresses differently."""
    others, told = [], {(student.id, id_key(student.id)) for student in students}
    for heading in dict.fromkeys(heading for student in students for heading in student.columns):
        cells = {(s.id, id_key(s.columns[heading])) for s in students if s.columns.get(heading)}
        if not cells <= told:
            others.append(heading)
            told |= cells
    return others


def _table(rows: list[TermRow], possible: dict[str, float]) -> list[list[Cell]]:
    others = _other_columns([row.student for row in rows])
    renamed = [f"{h} (roster)" if h in (*OWN, *possible) else h for h in others]
    table: list[list[Cell]] = [[*OWN[:3], *renamed, *possible, *OWN[3:]]]
    for row in rows:
        marks = [r.total if (r := row.results.get(t)) and r.is_settled else None for t in possible]
        known = [mark for mark in marks if mark is not None]
        status = GRADED if len(known) == len(marks) else MISSING
        status = UNSETTLED if _waiting(row) else status
        total = round(sum(known), 4) if known and not _waiting(row) else None
        kept = [row.student.columns.get(heading, "") for heading in others]
        notes = " · ".join(
            f"{t}: {words}" for t in possible if (words := _note(row.results.get(t)))
        )
        start = [row.student.id, row.student.name, status]
        table.append([*start, *kept, *marks, total, sum(possible.values()), notes])
    return table


def _waiting(row: TermRow) -> bool:
    return any(result.is_waiting for result in row.results.values())


def _note(result: Result | None) -> str:
    if result is None:
        return say("not on its roster")
    late = [say("late")] if result.penalty is not None else []
    return listing([status_in_words(result.status)] * (result.status != GRADED) + late)
