"""The grade sheet, as CSV for scripts and as xlsx for people. No cell becomes a formula."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.protection import SheetProtection

from ...render.style import printable, text_width
from ...wording import language, listing, say
from ..marking.marks import why_unchecked
from ..marking.results import GRADED, Result, status_in_words
from ..record import Record

Cell = str | float | None
UNSETTLED = "unsettled"  # a status of the term's sheet

FORMULA = re.compile(r"[=+\-@＝＋－＠].")


def rows(record: Record, results: Sequence[Result]) -> list[list[Cell]]:
    header = ["student_id", "name", "status", "total", "possible", *record.points, "file", "note"]
    table: list[list[Cell]] = [[*header], *(_row(record, result) for result in results)]
    if any(result.penalty is not None for result in results):
        for row, cell in zip(table, ["penalty", *(result.lost for result in results)], strict=True):
            row.append(cell)
    return table


def note(result: Result) -> str:
    causes = defaultdict(list)
    for name, cause in result.unchecked.items():
        # A comment is in the student's language, which may not be the teacher's.
        told = "" if result.student.lang else result.marks[name].comment
        causes[told or why_unchecked(cause)].append(name)
    unchecked = [f"{listing(names)}: {words}" for words, names in causes.items()]
    late = [say("late")] if result.penalty is not None else []
    comments = [f"{name}: {a.comment}" for name, a in result.adjustments.items() if a.comment]
    return " · ".join([*late, *unchecked, *result.notes, *comments])


def _row(record: Record, result: Result) -> list[Cell]:
    numbers = [result.total, round(record.possible, 4), *map(result.earned, record.points)]
    student = result.student
    return [student.id, student.name, result.status, *numbers, result.file, note(result)]


def _tidied(table: list[list[Cell]]) -> list[list[Cell]]:
    def tidy(cell: Cell) -> Cell:
        if isinstance(cell, str):
            return printable(cell)
        return int(cell) if cell is not None and cell == int(cell) else cell

    return [list(map(tidy, row)) for row in table]


def as_csv(table: list[list[Cell]]) -> bytes:
    return as_text(table).encode("utf-8-sig")  # without the mark, Excel garbles Chinese


def as_text(table: list[list[Cell]], **dialect: Any) -> str:
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(map(_guarded, row) for row in _tidied(table))
    return text.getvalue()


def _guarded(cell: Cell) -> Cell:
    """Quotes do not stop Excel from running =1+1. A leading tab does."""
    return f"\t{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def as_xlsx(table: list[list[Cell]], protected: bool = False) -> bytes:
    """A row is coloured unless its third cell, the status, is `graded`."""
    book = book_of(table if language() == "en" else _translated(table), say("grades"))
    sheet = book.worksheets[0]
    for row, cells in zip(table, sheet.iter_rows(), strict=True):
        for cell in cells:
            if row is table[0]:
                cell.font = Font(bold=True)
            elif row[2] != GRADED:
                cell.fill = PatternFill("solid", fgColor="FCE8CC")
    sheet.freeze_panes, sheet.auto_filter.ref = "C2", sheet.dimensions
    if protected:  # with no password: it is to stop a correction that would count for nothing
        sheet.protection = SheetProtection(sheet=True, autoFilter=False, formatColumns=False)
    return saved(book)


def as_workbook(table: list[list[Cell]], title: str) -> bytes:
    return saved(book_of(table, title))


def _translated(table: list[list[Cell]]) -> list[list[Cell]]:
    """In English a workbook has the keys of the CSV, which scripts rely on."""
    headings: dict[Cell, str] = {
        "student_id": say("student_id"),
        "name": say("student's name"),
        "status": say("status"),
        "total": say("total mark"),
        "possible": say("possible"),
        "file": say("file"),
        "note": say("note"),
        "penalty": say("late penalty"),
    }
    translated: list[list[Cell]] = [[headings.get(key, key) for key in table[0]]]
    for id, name, status, *rest in table[1:]:
        words = say("unsettled") if status == UNSETTLED else status_in_words(str(status))
        translated.append([id, name, words, *rest])
    return translated


def book_of(table: list[list[Cell]], title: str) -> Workbook:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = title
    for y, row in enumerate(_tidied(table), 1):
        for x, value in enumerate(row, 1):
            cell = sheet.cell(y, x, None if value == "" else value)
            if isinstance(value, str) and value:
                cell.data_type, cell.number_format = "s", "@"
    for x, column in enumerate(sheet.iter_cols(values_only=True), 1):
        widest = max(text_width(str(value or ""), 2) for value in column)
        sheet.column_dimensions[get_column_letter(x)].width = min(widest + 4, 60)
    return book


def saved(book: Workbook) -> bytes:
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
