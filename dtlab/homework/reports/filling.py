"""The file to upload: who each student is, and one column of marks.

An import takes every cell as a change, even an empty one, so nothing else of the export is in it.
"""

import csv
import io
import re

import xlwt

from ...data.decoding import encoding_of
from ...data.reading.workbook import is_old_workbook
from ..class_list import ClassList, Entry
from ..identities import as_id, id_key, identifiers
from ..record import Student
from .grade_sheet import Cell, as_text, as_workbook
from .gradebook import Gradebook, Marks
from .platforms import Platform, needed_columns


def upload_of(gradebook: Gradebook, marks: Marks) -> tuple[str, bytes]:
    """Its name and its content."""
    sheet, platform, name = gradebook.sheet, gradebook.platform, gradebook.path.name
    table = _table(gradebook, marks)
    if platform in (Platform.CHAOXING, Platform.OTHER) and not sheet.separator:
        if is_old_workbook(sheet.content):
            return name, _as_xls(table, str(sheet.sheet))
        if b"xl/workbook" in sheet.content:  # a zip's names are not packed
            return name, as_workbook(table, str(sheet.sheet))
    if not sheet.separator or platform in (Platform.MOODLE_WORKSHEET, Platform.MOODLE_GRADEBOOK):
        # As an import form expects it, however the export was downloaded or saved again.
        return f"{gradebook.path.stem}.csv", as_text(table).encode("utf-8-sig")
    point = _decimal_mark(sheet)
    table = [
        [f"{c:g}".replace(".", point) if isinstance(c, float) else c for c in row] for row in table
    ]
    quoting = csv.QUOTE_ALL if platform is Platform.BLACKBOARD else csv.QUOTE_MINIMAL
    encoding = gradebook.options.encoding or str(encoding_of(sheet.content))
    return name, as_text(table, delimiter=sheet.separator, quoting=quoting).encode(encoding)


def key_column(gradebook: Gradebook, marks: Marks) -> str:
    """The one to find students by. Excel cannot have spoilt an email address."""
    columns = _identifying(gradebook, marks)
    emails = [heading for heading in columns if "@" in marks[0][0].cells[heading]]
    return (emails or columns)[0]


def _identifying(gradebook: Gradebook, marks: Marks) -> list[str]:
    sheet = gradebook.sheet
    # Under a heading that dtlab does not know, the cells may show that they identify.
    ids = sheet.ids + [
        heading
        for heading in filter(None, sheet.headings)
        if all(_identifies(row, heading, student) for row, student in gradebook.rows)
    ]
    if gradebook.platform is Platform.MOODLE_GRADEBOOK:  # one gap in the key aborts its import
        ids = [heading for heading in ids if all(row.cells[heading] for row, _ in marks)] or ids
    return ids + sheet.names


def _identifies(row: Entry, heading: str, student: Student) -> bool:
    cell = row.cells.get(heading, "")
    is_a_login = heading in identifiers(row.cells) and re.fullmatch(r"\S*[a-z@]\S*|\d{5,}", cell)
    return bool(is_a_login) or id_key(cell) == id_key(student.id)


def _table(gradebook: Gradebook, marks: Marks) -> list[list[Cell]]:
    sheet, filled = gradebook.sheet, gradebook.heading
    wanted = {*_identifying(gradebook, marks), *needed_columns(gradebook.platform, sheet.headings)}
    headings = [heading for heading in sheet.headings if heading in wanted | {filled}]
    header: list[Cell] = [*headings]
    if filled not in headings:  # it is named on the second line of the header
        headings.append(filled)
        header.append(sheet.below_header[0][filled])
    titles = sheet.titles if gradebook.platform is Platform.CHAOXING else []
    table: list[list[Cell]] = [[title] for title in titles]
    table.append(header)
    for entry, mark in marks:
        cells = entry.cells | {heading: as_id(entry.cells[heading]) for heading in sheet.ids}
        table.append([float(mark) if h == filled else cells.get(h, "") for h in headings])
    return table


def _decimal_mark(sheet: ClassList) -> str:
    rows = [*sheet.below_header, *(entry.cells for entry in sheet.entries)]
    numbers = (re.fullmatch(r"\d+([.,])\d{1,2}", cell) for row in rows for cell in row.values())
    return next((number[1] for number in numbers if number), "," if sheet.separator == ";" else ".")


def _as_xls(table: list[list[Cell]], title: str) -> bytes:
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet(title)
    for y, row in enumerate(table):
        for x, value in enumerate(row):
            sheet.write(y, x, value)
    book.save(file)
    return file.getvalue()
