"""The grade sheet, as CSV and xlsx, with IDs and names safe from Excel's guesses."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.protection import SheetProtection

from ...render.style import printable, text_width
from ...wording import listing, say
from ..marking.marks import why_unchecked
from ..marking.results import GRADED, Result
from ..record import Record

Cell = str | float | None

FORMULA = re.compile(r"[=+\-@＝＋－＠]")
KEPT_NUMBER = re.compile(r"[1-9]\d{0,10}")  # Excel shows a longer one as 2.02301E+11
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
CONVERTED = re.compile(rf"(?i)[($¥£€]?\d[\d\s.,:/e+%)年月日-]*|[\d /-]*{MONTH}[\d /-]*|true|false")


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
    text = io.StringIO()
    csv.writer(text).writerows([_guarded(cell) for cell in row] for row in _tidied(table))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Chinese


def _guarded(cell: Cell) -> Cell:
    """Quotes do not stop Excel from turning 007 into 7 or running =1+1. A leading tab does."""
    if not isinstance(cell, str) or KEPT_NUMBER.fullmatch(cell):
        return cell
    converted = CONVERTED.fullmatch(cell) and not re.fullmatch(f"(?i){MONTH}", cell)
    return f"\t{cell}" if converted or FORMULA.match(cell) else cell


def as_xlsx(table: list[list[Cell]], protected: bool = False) -> bytes:
    """A row is coloured unless its third cell, the status, is `graded`."""
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "grades", "C2"
    for y, row in enumerate(_tidied(table), 1):
        for x, value in enumerate(row, 1):
            cell = sheet.cell(y, x, None if value == "" else value)
            if isinstance(value, str) and value:
                cell.data_type, cell.number_format = "s", "@"
            if y == 1:
                cell.font = Font(bold=True)
            elif row[2] != GRADED:
                cell.fill = PatternFill("solid", fgColor="FCE8CC")
    for x, column in enumerate(zip(*table, strict=True), 1):
        widest = max(text_width(str(value or ""), 2) for value in column)
        sheet.column_dimensions[get_column_letter(x)].width = min(widest + 4, 60)
    sheet.auto_filter.ref = sheet.dimensions
    if protected:  # with no password: it is to stop a correction that would count for nothing
        sheet.protection = SheetProtection(sheet=True, autoFilter=False, formatColumns=False)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
