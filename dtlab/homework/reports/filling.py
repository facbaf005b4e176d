"""Write marks into a copy of someone else's sheet: text, xlsx or xls."""

import io
import re
import warnings
from datetime import timedelta

import openpyxl
import xlwt
from python_calamine import CalamineWorkbook

from ...data.decoding import encoding_of
from ...data.reading.delimited import quotation_mark
from ...data.reading.workbook import is_old_workbook
from ...wording import refusal
from ..class_list import ClassList

Marks = dict[int, float]  # by line


def with_marks(sheet: ClassList, place: int, marks: Marks, encoding: str | None) -> bytes:
    if sheet.separator:
        return _in_text(sheet, place, marks, encoding)
    return _in_workbook(sheet, place, marks)


def _in_text(sheet: ClassList, place: int, marks: Marks, encoding: str | None) -> bytes:
    """Only the cells change, so the quoting, encoding and line ends stay the platform's own."""
    encoding = encoding or str(encoding_of(sheet.content))
    text, separator = sheet.content.decode(encoding), sheet.separator
    q = quotation_mark(text, separator)
    field = re.compile(rf" *{q}(?:[^{q}]|{q}{q})*{q}[^{separator}\r\n]*|[^{separator}\r\n]*")
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    point = _decimal_mark(sheet)
    for line in sorted(marks, reverse=True):
        start, end, lacking = _span(text, starts[line - 1], place, field, separator)
        cell = f"{marks[line]:g}".replace(".", point)
        cell = q + cell + q if text[start:end].startswith(q) or separator in cell else cell
        text = text[:start] + separator * lacking + cell + text[end:]
    return text.encode(encoding)


def _span(
    text: str, at: int, place: int, field: re.Pattern[str], separator: str
) -> tuple[int, int, int]:
    """Where a line's cell starts and ends, and how many separators a short line lacks."""
    for n in range(place + 1):
        end = next(field.finditer(text, at)).end()
        if n < place and not text.startswith(separator, end):
            return end, end, place - n
        start, at = at, end + 1
    return start, end, 0


def _decimal_mark(sheet: ClassList) -> str:
    rows = [*sheet.below_header, *(entry.cells for entry in sheet.entries)]
    numbers = (re.fullmatch(r"\d+([.,])\d{1,2}", cell) for row in rows for cell in row.values())
    return next((number[1] for number in numbers if number), "," if sheet.separator == ";" else ".")


def _in_workbook(sheet: ClassList, place: int, marks: Marks) -> bytes:
    content, name, file = sheet.content, str(sheet.sheet), io.BytesIO()
    cells = {(line - 1, place): mark for line, mark in marks.items()}
    if is_old_workbook(content):
        _copy_of_old(content, name, cells).save(file)
        return file.getvalue()
    if b"opendocument.spreadsheet" in content[:100]:
        raise refusal("An .ods gradebook cannot be filled in. Export it as xlsx or CSV.")
    with warnings.catch_warnings(action="ignore"):  # about styles
        book = openpyxl.load_workbook(io.BytesIO(content))
    for (y, x), mark in cells.items():
        book[name].cell(y + 1, x + 1, mark)
    book.save(file)
    return file.getvalue()


def _copy_of_old(content: bytes, name: str, cells: dict[tuple[int, int], float]) -> xlwt.Workbook:
    """No library edits an .xls, so its values and merged cells are copied. Its styles are lost."""
    old, new = CalamineWorkbook.from_filelike(io.BytesIO(content)), xlwt.Workbook()
    dated = xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm:ss")
    for title in old.sheet_names:
        source, copy = old.get_sheet_by_name(title), new.add_sheet(title, cell_overwrite_ok=True)
        for (top, left), (bottom, right) in source.merged_cell_ranges or ():
            copy.merge(top, bottom, left, right)
        rows = enumerate(source.to_python(skip_empty_area=False))
        values: dict[tuple[int, int], object]
        values = {(y, x): value for y, row in rows for x, value in enumerate(row) if value != ""}
        for (y, x), value in {**values, **(cells if title == name else {})}.items():
            if isinstance(value, str | int | float):
                copy.write(y, x, value)
            else:
                copy.write(y, x, str(value) if isinstance(value, timedelta) else value, dated)
    return new
