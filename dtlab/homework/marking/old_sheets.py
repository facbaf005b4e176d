"""Read grade sheets back: for marks changed by hand, and for those of an older dtlab."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ...data.reading import read_cells, read_file
from ...data.reading.options import Options
from ...wording import DtlabError, say
from ..identities import id_key
from ..journal import Journal
from ..record import Record
from . import adjustments
from .adjustments import TOTAL, read_mark
from .markbook import Cells, MarkBook
from .results import Result

SHEET = re.compile(r"grades(\.new\d*)?\.(csv|xlsx)")


def first_book(folder: Path, record: Record) -> MarkBook:
    """The first release kept no mark book, so its grade sheet is all that is known of its marks."""
    journal, sheets = Journal(folder), _sheets(folder)
    as_written = [path for path in sheets if not _is_edited(path, journal)]
    newest = max(as_written or sheets, key=lambda path: path.stat().st_mtime, default=None)
    rows = newest and _read(newest, [student.id for student in record.students])
    needed = {"status", "file", TOTAL, *record.points}
    if not rows or not all(needed <= row.keys() for row in rows.values()):
        return MarkBook()
    handouts = {student.id: f"{student.stem}.ipynb" for student in record.students}
    tried = {(row[TOTAL], row["file"] == handouts[id]) for id, row in rows.items()}
    trial = {"trial": "perhaps"} if len(tried) == 1 and tried.pop()[1] else {}  # on keys or blanks
    carried = {id: row | trial for id, row in rows.items() if row["status"] != "missing"}
    return MarkBook(carried=carried, sheets={path.name: rows for path in sheets if as_written})


def flag_changes(folder: Path, book: MarkBook, results: Sequence[Result]) -> list[str]:
    """Give a status to each result that the teacher changed in a sheet. Says how to keep them."""
    journal, warnings = Journal(folder), []
    for path in filter(lambda path: _is_edited(path, journal), _sheets(folder)):
        rows = _read(path, [result.student.id for result in results])
        if not rows:
            warnings.append(say("{path} is edited, and its marks cannot be read back.", path=path))
            continue
        lines = []
        for result in results:
            id = result.student.id
            then = book.sheets.get(path.name, {}).get(id)
            for question, cell in _changes(result, rows.get(id, {}), then):
                lines.append(f"  {id},{question},{cell},")
                facts = {"file": path.name, "question": question, "mark": cell or "—"}
                result.notes.append(say("{file} has {mark} for {question}.", **facts))
                result.trouble = "changed by hand"
        if lines:
            advice = say(
                "Marks were changed by hand in {path}, and do not count yet. "
                "To keep them, put these rows in {file}. To drop them, delete that sheet.",
                path=path,
                file=adjustments.FILE,
            )
            warnings.append("\n".join([advice, *lines]))
    return warnings


def _changes(
    result: Result, row: dict[str, str], then: dict[str, str] | None
) -> Iterator[tuple[str, str]]:
    """The cells that differ from what dtlab wrote and from the marks as they are now."""
    now = result.figures
    before = {name: read_mark(then.get(name, "")) for name in now} if then else now
    typed = {name: read_mark(row[name]) for name in now if name in row and (then or row[name])}
    changed = {n: v for n, v in typed.items() if _differ(v, before[n]) or (row[n] and v is None)}
    rise = sum((value or 0) - (before[n] or 0) for n, value in changed.items() if n != TOTAL)
    if TOTAL in changed and len(changed) > 1:  # the total may only have been kept in step
        in_step = changed[TOTAL] is None or not _differ(changed[TOTAL], (before[TOTAL] or 0) + rise)
        changed = {name: value for name, value in changed.items() if name != TOTAL or not in_step}
    for name, value in changed.items():
        if _differ(value, now[name]) or (value is None and row[name]):
            yield name, row[name]


def _differ(one: float | None, other: float | None) -> bool:
    return one != other if one is None or other is None else abs(one - other) > 0.005


def _sheets(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("grades.*") if SHEET.fullmatch(path.name))


def _is_edited(path: Path, journal: Journal) -> bool:
    with suppress(OSError):
        return not journal.wrote(f"grades{path.suffix}", path.read_bytes())
    return True


def _read(path: Path, ids: list[str]) -> Cells:
    """Empty if it cannot be read as a grade sheet."""
    known = {id_key(id): id for id in ids} | {id: id for id in ids}
    with suppress(DtlabError, StopIteration):
        lines = iter(read_cells(read_file(path), Options(), [])[0].cells.tolist())
        headings = next(line for line in lines if "student_id" in line and TOTAL in line)
        rows = (dict(zip(headings[::-1], line[::-1], strict=True)) for line in lines)
        found = (
            (known.get(r["student_id"]) or known.get(id_key(r["student_id"])), r) for r in rows
        )
        return {id: row for id, row in found if id}
    return {}
