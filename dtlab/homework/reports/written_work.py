"""The written answers: a page to read them on, and a workbook to mark them in.

A workbook that the teacher has saved is never written again. Answers that come later get another.
"""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation

from ...wording import DtlabError, listing, say, short
from ..journal import Journal
from ..marking.adjustments import WRITTEN, files_named, written_rows
from ..marking.results import Result
from ..marking.standing import answer_ids
from ..marking.teachers_sheets import headings
from ..record import Record
from .grade_sheet import Cell, book_of, saved
from .reading_page import Answer, written_page

PAGE, WORKBOOK = "written.html", "written.xlsx"
WIDTHS = {"A": 14, "B": 10, "C": 8, "D": 50, "E": 8, "F": 60, "G": 28}
OPENING = 80  # characters of an answer: enough to see that this is its row


def write_for_reading(
    record: Record, results: Sequence[Result], journal: Journal, names: bool
) -> list[str]:
    """Gives the lines to tell the teacher."""
    if not any(q.kind == "written" for q in record.questions(record.students[0])):
        return []
    answers, paths = _answers(record, results), files_named(WRITTEN, journal.folder)
    ours = [path for path in paths if journal.wrote(WORKBOOK, path.read_bytes())]
    rows = [row for path in paths if path not in ours for row in written_rows(path)]
    places = {row.who.upper(): row.path for row in rows}
    waiting = [answer for answer in answers if answer.name in answer.attempt.unchecked]
    lacking = [answer for answer in waiting if answer.id not in places]
    if lacking or ours:
        path = _write_workbook(_workbook(lacking, names), journal)
        places |= {answer.id: path for answer in lacking}
    page = journal.write(PAGE, written_page(record, answers, places, names))

    news = []
    marked = {row.who.upper() for row in rows if row.mark or row.comment}
    if stale := sorted(marked - {answer.id for answer in answers}):
        words = say("These rows are for answers that do not count now: {ids}", ids=listing(stale))
        news.append(words)
    if waiting:
        books = listing(dict.fromkeys(str(places[answer.id]) for answer in waiting))
        facts = {"n": len(waiting), "page": page, "books": books}
        news.append(say("Written answers to mark: {n}. Read {page}, and fill in {books}", **facts))
    return news


def _answers(record: Record, results: Sequence[Result]) -> list[Answer]:
    """Of every attempt, since the marks decide which counts. The order gives nobody away."""
    found: dict[str, Answer] = {}
    for attempt in (attempt for result in results for attempt in result.attempts):
        for name, id in answer_ids(record, attempt).items():
            found.setdefault(id, Answer(id, name, attempt))
    return sorted(found.values(), key=lambda a: (int(a.name[1:]), a.file.batch, a.id))


def _write_workbook(content: bytes, journal: Journal) -> Path:
    """In the first place that holds none of the teacher's work, and that Excel has not locked."""
    for n in count(1):
        path = journal.folder / (f"written-{n}.xlsx" if n > 1 else WORKBOOK)
        try:
            if journal.write_unless_edited(WORKBOOK, content, path):
                break
        except (DtlabError, OSError):
            if not path.exists():
                raise
    return path


def _workbook(answers: Sequence[Answer], names: bool) -> bytes:
    others = [say("out of"), say("the answer begins"), *[say("student")] * names]
    table: list[list[Cell]] = [[*headings("answer_id"), *others]]
    for answer in answers:
        most, whose = answer.attempt.points[answer.name], answer.attempt.student.title
        words = re.sub(r"!\[\]\(picture-\w+\)", say("(picture)"), answer.essay.markdown)
        table.append([answer.id, answer.name, None, None, most, words[:OPENING], *[whose] * names])
    book = book_of(table, say("Written answers"))
    sheet = book.worksheets[0]
    sheet.freeze_panes = "A2"
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    for y, answer in enumerate(answers, 2):
        mark, comment = sheet.cell(y, 3), sheet.cell(y, 4)
        mark.fill = comment.fill = PatternFill("solid", fgColor="FFF8DC")
        comment.number_format, comment.alignment = "@", Alignment(wrap_text=True)
        most = answer.attempt.points[answer.name]
        sheet.add_data_validation(_from_zero_to(most, mark.coordinate))
    for letter, width in WIDTHS.items():
        sheet.column_dimensions[letter].width = width
    return saved(book)


def _from_zero_to(most: float, cell: str) -> DataValidation:
    error = say("Give a mark from 0 to {most}.", most=short(most))
    return DataValidation(
        "decimal", "0", str(most), showErrorMessage=True, error=error, sqref=cell, allow_blank=True
    )
