"""Read a platform's own export: whose each row is, and which marks go into it."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...data.reading.options import Options
from ...wording import choices, listing, refusal, say, short
from ..class_list import ClassList, Entry, headed, read_class_list
from ..identities import Directory, heading_key, identifiers, other_person
from ..marking.adjustments import read_mark
from ..marking.results import Result, status_in_words
from ..record import Record, Student
from .platforms import Platform, is_locked, may_replace, most_points, platform_of, was_late

USUAL = ("grade", "成绩", "成績", "评分", "分数")  # Moodle's worksheet and Chaoxing have one such

Marks = list[tuple[Entry, float]]


@dataclass(frozen=True)
class Gradebook:
    path: Path
    options: Options
    sheet: ClassList
    platform: Platform
    heading: str  # of the column to fill
    out_of: float | None  # if the export or the teacher says
    rows: list[tuple[Entry, Student]]
    news: list[str]

    @property
    def identifiers(self) -> dict[str, dict[str, str]]:
        return {student.id: identifiers(entry.cells) for entry, student in self.rows}

    @property
    def late(self) -> list[str]:
        rows = self.rows if self.platform is Platform.MOODLE_WORKSHEET else []
        return [student.id for entry, student in rows if was_late(entry)]


def read_gradebook(
    path: Path, column: str | None, out_of: float | None, options: Options, record: Record
) -> Gradebook:
    sheet = read_class_list(path, options)
    directory, news = Directory(record.students), list(sheet.notes)
    rows, unmatched = [], []
    for entry in sheet.entries:
        fitting = directory.fitting(entry.id, entry.name, entry.cells)
        if not fitting and _by_name_alone(entry, sheet, directory):
            fitting = [directory.by_id[id] for id in directory.named(entry.name)]
        if len(fitting) == 1 and _has_the_name(entry, fitting[0]):
            rows.append((entry, fitting[0]))
        else:
            ours = f" ≠ {listing(student.title for student in fitting)}" if fitting else ""
            unmatched.append(f"{entry.name} ({entry.id}){ours}".strip())
    if not rows:
        raise refusal(
            "No row of '{path}' fits a student of this assignment. It needs a column such as "
            "student_id or 学号, and the roster's IDs and names. Its columns are: {names}.",
            path=path,
            names=listing(filter(None, sheet.headings)),
        )
    if unmatched:
        news.append(
            say("Rows that fit no one student, left as they were: {rows}", rows=listing(unmatched))
        )
    place = _place(sheet, column)
    heading = sheet.headings[place] or f"column {place + 1}"
    out_of = _out_of(sheet, heading, out_of, record.possible)
    return Gradebook(path, options, sheet, platform_of(sheet), heading, out_of, rows, news)


def marks_for(
    gradebook: Gradebook, results: Sequence[Result], possible: float
) -> tuple[Marks, list[str]]:
    """The rows that get a mark, and what the teacher should know before uploading them."""
    by_id, marks = {result.student.id: result for result in results}, Marks()
    out_of = gradebook.out_of or possible
    changed, excused, stale, locked = [], [], [], []
    for entry, student in gradebook.rows:
        result, old = by_id[student.id], entry.cells.get(gradebook.heading, "")
        if result.total is None or not result.is_settled:
            stale += [f"{student.title}: {old}"] * (read_mark(old) is not None)
        elif gradebook.platform is Platform.MOODLE_WORKSHEET and is_locked(entry):
            locked.append(student.title)
        elif not may_replace(gradebook.platform, old):
            excused.append(f"{student.title}: {old}")
        else:  # even if the export has that mark: the platform may hold another by now
            mark = round(result.total * out_of / possible, 4 if out_of == possible else 2)
            marks.append((entry, mark))
            if read_mark(old) not in (None, mark):
                changed.append(f"{student.title}: {old} → {short(mark)}")
    listed = {student.id for _, student in gradebook.rows}
    told = {
        say("Marks that were in the gradebook, and are now changed:"): changed,
        say("Marks in the gradebook that dtlab has none for, left as they were:"): stale,
        say("Cells that hold a word, and were left as they were:"): excused,
        say(
            "The worksheet says that these grades cannot be changed, as they are locked or "
            "overridden in Moodle's gradebook. Give its export to --gradebook instead:"
        ): locked,
        say("Not filled in until you settle them:"): [
            f"{r.student.title}: {status_in_words(r.status)}" for r in results if r.is_waiting
        ],
        say("These have marks, but no row in the gradebook:"): [
            r.student.title for r in results if r.is_settled and r.student.id not in listed
        ],
    }
    news = [f"{words} {listing(students)}" for words, students in told.items() if students]
    return marks, [*gradebook.news, *news]


def _out_of(sheet: ClassList, heading: str, given: float | None, possible: float) -> float | None:
    theirs = most_points(sheet, heading)
    if headed(sheet.headings, "scale 量表") and platform_of(sheet) is Platform.MOODLE_WORKSHEET:
        raise refusal("That assignment is graded on a scale. Give it points in Moodle instead.")
    if theirs and given not in (None, theirs):
        raise refusal(
            "The export says that '{column}' is out of {theirs}. Leave out --out-of.",
            column=heading,
            theirs=short(theirs),
        )
    if not (theirs or given) and sys.stdin and sys.stdin.isatty():
        given = _ask_maximum(heading)
    highest = max(read_mark(entry.cells.get(heading, "")) or 0 for entry in sheet.entries)
    if not (theirs or given) and highest > possible:
        raise refusal(
            "'{column}' holds a mark of {highest}, but this homework is out of {ours}. "
            "If it is the right column, give its maximum with --out-of.",
            column=heading,
            highest=short(highest),
            ours=short(possible),
        )
    return theirs or given


def _ask_maximum(heading: str) -> float:
    """Moodle's export does not say, and its columns are out of 100 unless they were changed."""
    print(say("The export does not say what '{column}' is out of.", column=heading))
    try:
        most = read_mark(input(say("Type its maximum, as your platform shows it:") + " "))
    except EOFError:
        most = None
    if not most or most < 0:
        raise refusal("That is no maximum. Run this again, or give it with --out-of.")
    return most


def _has_the_name(entry: Entry, student: Student) -> bool:
    """The roster may have held only their given name."""
    return not other_person(entry.name, student) or student.name in entry.cells.values()


def _by_name_alone(entry: Entry, sheet: ClassList, directory: Directory) -> bool:
    """Moodle's worksheet may share no identifier with the roster. A name must then be unique."""
    shares_ids = any(directory.fitting(other.id, "", other.cells) for other in sheet.entries)
    return not shares_ids and [other.name for other in sheet.entries].count(entry.name) == 1


def _place(sheet: ClassList, column: str | None) -> int:
    taken = {*sheet.ids, *sheet.names}
    free = {n: heading for n, heading in enumerate(sheet.headings) if heading not in taken}
    for cells in sheet.below_header[:1]:  # a header of two lines
        free |= {n: cells.get(f"column {n + 1}", "") for n, heading in free.items() if not heading}
    if column is None:
        places = [n for n, heading in free.items() if heading_key(heading) in USUAL]
    else:  # the title alone will do, without what the platform adds to it
        title = rf"(?i)(.*[:：] ?)?{re.escape(column.strip())}( ?[(\[#].*)?"
        places = [n for n, heading in free.items() if heading == column]
        places = places or [n for n, heading in free.items() if re.fullmatch(title, heading)]
    if len(places) != 1:
        names = [free[n] for n in places] or list(filter(None, free.values()))
        hint = choices("" if places else column or "", names) if names else ""
        if column and not places:
            raise refusal(
                "The gradebook has no column '{name}' to fill. {hint}", name=column, hint=hint
            )
        raise refusal("Name one column of the gradebook to fill, with --column. {hint}", hint=hint)
    return places[0]
