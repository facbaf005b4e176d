"""Open a folder's mark book. Those of earlier releases come in here, with the marks they showed.

0.1.0 kept only a grade sheet. 0.2.0 kept version 1 of the book, with each file's answers, but
worked owners and marks out on every run. So for both, the last sheet says what was decided.
"""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...data.reading import read_cells, read_file
from ...data.reading.options import Options
from ...exercises.judging import Mark
from ...wording import DtlabError, say
from ..identities import id_key
from ..journal import Journal
from ..record import Record, Student
from .adjustments import TOTAL, Adjustment, read_mark
from .answers import CRASHED, FAILED, TIMED_OUT
from .cells import WORTH_KEEPING, CodeCell, Contents, students_own
from .collecting import Submission, fingerprint_of
from .markbook import FILE, STORED, MarkBook
from .marker import Marker
from .marks import AWAITING, TO_BE_RUN
from .owners import Owners
from .results import given_mark
from .standing import result_of
from .typed import NOT_RUN, UNREAD, Written

Rows = dict[str, dict[str, str]]  # a grade sheet, by student's ID and heading
SHEET = re.compile(r"grades(\.new\d*)?\.(csv|xlsx)")
NO_WORK = ("missing", "withdrawn", "unreadable", "wrong assignment")
DOUBTED = ("unclear owner", "wrong notebook")


def open_book(folder: Path, record: Record) -> tuple[MarkBook, bool]:
    """The book, and whether it had to be converted. Nothing is written."""
    if not (folder / FILE).exists():
        return MarkBook(_carried(_first_sheet(folder, record), record, folder)), False
    with STORED.opened(folder / FILE) as (version, stored):
        if version == 1:
            return _from_version_1(stored, folder, record), True
        return STORED.restored(MarkBook, stored), False


def _last_sheet(folder: Path, record: Record) -> tuple[str, Rows]:
    """The newest that is as dtlab wrote it, or else the newest."""
    journal, paths = Journal(folder), [p for p in folder.iterdir() if SHEET.fullmatch(p.name)]
    paths.sort(
        key=lambda p: (journal.wrote(f"grades{p.suffix}", p.read_bytes()), p.stat().st_mtime)
    )
    ids = {id_key(s.id): s.id for s in record.students} | {s.id: s.id for s in record.students}
    for path in reversed(paths):
        with suppress(DtlabError, StopIteration):
            lines = iter(read_cells(read_file(path), Options(), [])[0].cells.tolist())
            headings = next(line for line in lines if {"student_id", "status", "file"} <= {*line})
            rows = (dict(zip(headings[::-1], line[::-1], strict=True)) for line in lines)
            found = (
                (ids.get(r["student_id"]) or ids.get(id_key(r["student_id"])), r) for r in rows
            )
            return path.name, {id: row for id, row in found if id}
    return "", {}


def _first_sheet(folder: Path, record: Record) -> Rows:
    rows = _last_sheet(folder, record)[1]
    handouts = {student.id: f"{student.stem}.ipynb" for student in record.students}
    tried = {(row.get(TOTAL), row["file"] == handouts[id]) for id, row in rows.items()}
    trial = {"trial": "perhaps"} if len(tried) == 1 and tried.pop()[1] else {}  # on keys or blanks
    return {id: row | trial for id, row in rows.items() if row["status"] != "missing"}


def _carried(rows: Rows, record: Record, folder: Path) -> list[Submission]:
    """Each row of 0.1.0's sheet becomes an attempt of which only the marks are known."""
    files, pages = [], {s.id: folder / "feedback" / f"{s.stem}.html" for s in record.students}
    for id, row in rows.items():
        file = Submission(row["file"], source="0.1.0", owner=id, ruled=True)
        file.late, file.withdrawn = bool(row.get("late")), bool(row.get("aside"))
        if row["status"] not in NO_WORK:
            _hold_to(row, file, record, adjusted={})
            file.page = (
                pages[id].read_bytes().decode(errors="replace") if pages[id].exists() else ""
            )
        if "trial" in row:
            _doubt(file, say("It may be from a trial on the keys. If so, withdraw it."))
        files.append(file)
    return files


def _from_version_1(old: dict[str, Any], folder: Path, record: Record) -> MarkBook:
    kept = {key: old[key] for key in ("keep", "penalty", "identifiers", "uploads", "adjusted")}
    book, marker = MarkBook(**kept), Marker(record)
    record.learn(book.identifiers)
    files = [_file(file, record) for file in old["files"] if file["aside"] != "renamed"]
    Owners(record.students).decide(files)
    # A row that was carried over stood only until its file was named again.
    again = {(file.owner, file.name) for file in files if not file.late}
    carried = {id: row for id, row in old["carried"].items() if (id, row["file"]) not in again}
    for file in _carried(carried, record, folder) + files:
        if file.withdrawn or book.same_as(file) is file:
            book.files.append(file)
        if marker.is_homework(file) and not file.is_key:
            marker.mark(file)
    name, rows = _last_sheet(folder, record)
    shown: Rows = old["sheets"].get(name) or next(reversed(old["sheets"].values()), {})
    rows = {id: rows.get(id, {}) | figures for id, figures in shown.items()}
    counted = {id: _counted(id, row, book, marker) for id, row in rows.items()}
    for file in book.files:
        if file.owner in book.adjusted or file.withdrawn:
            file.page = ""  # 0.2.0 wrote its own page over that one
        if file.is_key and not file.marks:
            file.contents, file.withdrawn = None, True
    for student in filter(lambda student: student.id in rows, record.students):
        _withdraw_rivals(student, counted[student.id], rows[student.id], book, record)
    return book


def _file(old: dict[str, Any], record: Record) -> Submission:
    file = Submission(old["name"], old["tickets"], None, old["fingerprint"], old["key"])
    file.source, file.batch, file.late = old["source"], old["batch"], old["late"]
    file.withdrawn, file.owner, file.ruled = bool(old["aside"]), old["owner"], bool(old["owner"])
    if typed := old["typed"]:
        code = list(map(CodeCell, map(students_own, typed["code"]), typed["ids"]))
        prose = WORTH_KEEPING.findall("\n".join(typed["prose"]))
        file.contents = Contents(code, prose, typed["written"])
        file.fingerprint = fingerprint_of(file.contents, file.tickets)
    if work := old["work"]:
        for name, w in work["answers"].items():
            rest = (w["displaced"], w["unquoted"], w["computed"])
            file.work[name] = Written(
                w["text"], w["value"], *_trouble(w["trouble"], w["detail"]), *rest
            )
        if function := record.function:
            run, _ = work["function"], file.work.pop(function.name, None)
            results = [run["example"], *run["hidden"]] if "hidden" in run else None
            why = run.get("stopped") or run.get("doubt", "")
            if why == "uses_dtlab":
                results, why = [{"type": "dtlab"}] * (1 + len(function.hidden)), ""
            if why != "blank":
                file.work[function.name] = Written("", results, *_trouble(why), computed=True)
    return file


def _trouble(status: str, detail: str = "") -> tuple[str, str]:
    if status == "uses_dtlab":  # its value was never worked out
        return NOT_RUN, ""
    known = ("", UNREAD, TIMED_OUT, CRASHED, *TO_BE_RUN)
    return (status, detail) if status in known else (FAILED, detail or status)


def _counted(id: str, row: dict[str, str], book: MarkBook, marker: Marker) -> Submission | None:
    """Find the file that a row of the sheet was made from, and hold it to that row."""

    def likeness(file: Submission) -> tuple[object, ...]:
        alike = sum(_are_alike(m, _as_shown(row, q, marker.record)) for q, m in file.marks.items())
        return file.owner == id, alike, file.late == bool(row.get("penalty"))

    live = [file for file in book.files if (file.contents or file.marks) and not file.withdrawn]
    named = [f for f in live if (f.name == row["file"] if "file" in row else f.owner == id)]
    if not named or row.get("status") in NO_WORK:
        return None
    file = max(named, key=likeness)
    if file.contents:
        file.ruled, file.owner = file.ruled or file.owner != id, id
        marker.mark(file)
        if "status" in row and row["status"] not in DOUBTED:
            file.doubt, file.claimants = "", []
        _hold_to(row, file, marker.record, adjusted=book.adjusted.get(id, {}))
    if file.is_key:
        _doubt(file, say("It is one of your keys. Withdraw it."))
    return file


def _hold_to(row: dict[str, str], file: Submission, record: Record, adjusted: Any) -> None:
    """What today's rules say of an answer is kept, as long as they give it the same mark."""
    has_other_points = read_mark(row.get("possible", "")) not in (None, round(record.possible, 4))
    for name, worth in record.points.items():
        then, now = _as_shown(row, name, record), file.marks.get(name)
        is_its_own = worth and adjusted.get(name, [None])[0] is None and not has_other_points
        if not now:
            file.marks[name] = then
        elif is_its_own and not _are_alike(now, then):
            file.marks[name] = replace(then, answer=now.answer, value=now.value)
    if row.get("status") in DOUBTED and not file.doubt:
        _doubt(file, say("An earlier dtlab was not sure whose it is."))


def _are_alike(one: Mark, other: Mark) -> bool:
    if one.share is None or other.share is None:
        return one.share is other.share
    return abs(one.share - other.share) < 1e-3  # the sheet is rounded


def _as_shown(row: dict[str, str], name: str, record: Record) -> Mark:
    why = NOT_RUN if row.get("status") == NOT_RUN else AWAITING
    return given_mark(read_mark(row.get(name, "")), record.points[name], why)


def _doubt(file: Submission, words: str) -> None:
    file.doubt, file.claimants, file.ruled = words, [file.owner], True


def _withdraw_rivals(
    student: Student,
    counted: Submission | None,
    row: dict[str, str],
    book: MarkBook,
    record: Record,
) -> None:
    """Today's rules may give this student a file that did not count, and it must not win."""
    adjusted = {q: Adjustment("", *was[:2]) for q, was in book.adjusted.get(student.id, {}).items()}
    total = read_mark(row[TOTAL])
    while (result := result_of(record, book, student, {student.id: adjusted})).total != total:
        if not result.files or result.files[0] is counted or not result.files[0].marks:
            return
        result.files[0].withdrawn = True
