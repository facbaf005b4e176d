"""Fill in one column of a platform's own export. Every other cell stays as it was."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...data.reading.options import Options
from ...wording import choices, listing, refusal, say, short
from ..class_list import ClassList, Entry, read_class_list
from ..identities import Directory, heading_key, identifiers, other_person
from ..marking.adjustments import read_mark
from ..marking.results import Result, status_in_words
from ..record import Record, Student
from .filling import with_marks

USUAL = ("grade", "成绩", "成績", "评分", "分数")  # Moodle's worksheet and Chaoxing have one such
MOST_POINTS = ("maximumgrade", "最高分", "最高成绩", "满分")
NO_GRADE = ("", "-", "needs grading")


@dataclass(frozen=True)
class Gradebook:
    path: Path
    options: Options
    sheet: ClassList
    place: int  # of the column to fill
    rows: list[tuple[Entry, Student]]
    news: list[str]

    @property
    def heading(self) -> str:
        return self.sheet.headings[self.place] or f"column {self.place + 1}"


def read_gradebook(path: Path, column: str | None, options: Options, record: Record) -> Gradebook:
    sheet = read_class_list(path, options)
    directory, news = Directory(record.students), list(sheet.notes)
    rows, unmatched = [], []
    for entry in sheet.entries:
        fitting = directory.fitting(entry.id, entry.name, entry.cells)
        if not fitting and _by_name_alone(entry, sheet, directory):
            fitting = [directory.by_id[id] for id in directory.named(entry.name)]
        if len(fitting) == 1 and not other_person(entry.name, fitting[0]):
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
    return Gradebook(path, options, sheet, _place(sheet, column), rows, news)


def learnt_identifiers(gradebook: Gradebook) -> dict[str, dict[str, str]]:
    return {student.id: identifiers(entry.cells) for entry, student in gradebook.rows}


def filled_in(
    gradebook: Gradebook, results: Sequence[Result], possible: float, out_of: float | None
) -> tuple[bytes, list[str]]:
    """The export with the totals in it, and what the teacher should know before uploading it."""
    by_id, marks = {result.student.id: result for result in results}, {}
    changed, excused, stale = [], [], []
    for entry, student in gradebook.rows:
        result, old = by_id[student.id], entry.cells.get(gradebook.heading, "")
        if result.total is None or not result.is_settled:
            stale += [f"{student.title}: {old}"] * (read_mark(old) is not None)
            continue
        mark = round(result.total * (out_of or possible) / possible, 2 if out_of else 4)
        if read_mark(old) is None and old.casefold() not in NO_GRADE:
            excused.append(f"{student.title}: {old}")
        elif read_mark(old) != mark:
            marks[entry.line] = mark
            changed += [f"{student.title}: {old} → {short(mark)}"] * (read_mark(old) is not None)
    listed = {student.id for _, student in gradebook.rows}
    told = {
        say("Marks that were in the gradebook, and are now changed:"): changed,
        say("Marks in the gradebook that dtlab has none for, left as they were:"): stale,
        say("Cells that hold a word, and were left as they were:"): excused,
        say("Not filled in until you settle them:"): [
            f"{r.student.title}: {status_in_words(r.status)}" for r in results if r.is_waiting
        ],
        say("These have marks, but no row in the gradebook:"): [
            r.student.title for r in results if r.is_settled and r.student.id not in listed
        ],
    }
    news = [say("Marks filled in under '{column}': {n}.", column=gradebook.heading, n=len(marks))]
    news += [f"{words} {listing(students)}" for words, students in told.items() if students]
    if (theirs := _most_points(gradebook)) and theirs != (out_of or possible):
        facts = {"theirs": short(theirs), "ours": short(out_of or possible)}
        news.append(
            say(
                "That column is out of {theirs}, but the marks are out of {ours}. "
                "To scale them, add --out-of {theirs}.",
                **facts,
            )
        )
    content = with_marks(gradebook.sheet, gradebook.place, marks, gradebook.options.encoding)
    return content, [*gradebook.news, *news]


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


def _most_points(gradebook: Gradebook) -> float | None:
    sheet, heading = gradebook.sheet, gradebook.heading
    said = re.findall(r"\[[^\]]*?: ?(?:up to )?([\d.,]+)", heading)  # Blackboard
    said += [cells.get(heading, "") for cells in sheet.below_header]  # Canvas
    said += [cell for h, cell in sheet.entries[0].cells.items() if heading_key(h) in MOST_POINTS]
    return next(filter(None, map(read_mark, said)), None)
