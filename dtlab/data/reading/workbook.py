"""A sheet of an Excel workbook."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from ...wording import DtlabError, choices, listing, refusal, say
from .grid import Grid, Line, gather
from .options import MOST_CELLS, MOST_UNPACKED_MEGABYTES, Options, check_size

PADDED = re.compile("00+")  # the number format that shows 7 as 007
MOST_SWELLING = 200  # times its packed size; real workbooks stay under about 30


class Tab(NamedTuple):
    title: str
    visible: bool
    lines: Callable[[], Iterator[Line]]


def is_old_workbook(content: bytes) -> bool:
    return content.startswith(b"\xd0\xcf\x11\xe0")


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04") or is_old_workbook(content)


def read_workbook(content: bytes, options: Options, notes: list[str]) -> Grid:
    with _opened(content) as tabs:
        return _read_sheet(tabs, options, notes)


def sheet_names(content: bytes) -> list[str]:
    """The visible ones. A file that is no workbook has none."""
    if not is_workbook(content):
        return []
    with _opened(content) as tabs:
        return [tab.title for tab in tabs if tab.visible]


@contextmanager
def _opened(content: bytes) -> Iterator[list[Tab]]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            yield _old_tabs(content) if is_old_workbook(content) else _tabs(content)
    except (DtlabError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a damaged part can fail in any way, even as a panic in Rust
        if is_old_workbook(content):
            raise refusal(
                "This is a damaged old .xls workbook, or one with a password. "
                "Save it as xlsx or CSV."
            ) from error
        raise refusal(
            "This file is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV."
        ) from error


def _tabs(content: bytes) -> list[Tab]:
    import openpyxl  # slow to import, and most files are not workbooks

    _check_unpacked_size(content)
    file = io.BytesIO(content)
    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    return [Tab(s.title, s.sheet_state == "visible", partial(_lines, s)) for s in book.worksheets]


def _old_tabs(content: bytes) -> list[Tab]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    def lines(title: str) -> Iterator[Line]:
        rows = book.get_sheet_by_name(title).to_python(skip_empty_area=False)
        return ((number, [_text(value) for value in row]) for number, row in enumerate(rows, 1))

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return [
        Tab(sheet.name, sheet.visible == SheetVisibleEnum.Visible, partial(lines, sheet.name))
        for sheet in book.sheets_metadata
    ]


def _check_unpacked_size(content: bytes) -> None:
    """zipfile never unpacks more than a part declares, so the declared sizes can be trusted."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(part.file_size for part in archive.infolist())
    most = min(MOST_UNPACKED_MEGABYTES * 10**6, max(MOST_SWELLING * len(content), 10**7))
    if size > most:
        raise refusal(
            "This workbook unpacks to {size:,} MB; the limit for a file of its size is "
            "{most:,} MB. Save the sheet as CSV.",
            size=size // 10**6,
            most=most // 10**6,
        )


def _read_sheet(tabs: list[Tab], options: Options, notes: list[str]) -> Grid:
    sheets = {sheet.title: sheet for sheet in tabs}
    if options.sheet is not None:
        by_number = {str(n): sheet for n, sheet in enumerate(sheets.values(), 1)}
        if (sheet := (by_number | sheets).get(str(options.sheet))) is None:
            hint = choices(options.sheet, sheets)
            raise refusal("There is no sheet '{name}'. {hint}", name=options.sheet, hint=hint)
        return gather(sheet.lines())
    visible = [sheet for sheet in sheets.values() if sheet.visible]
    used = [sheet for sheet in visible if any(any(cells) for _, cells in sheet.lines())]
    if not used:
        return gather([])
    # A cover sheet has words in one column only.
    tables = (sheet for sheet in used if any(sum(map(bool, c)) > 1 for _, c in sheet.lines()))
    chosen = next(tables, used[0])
    if others := [sheet.title for sheet in used if sheet is not chosen]:
        notes.append(
            say(
                "Read sheet '{name}' and not {others}. To change that, use {fix}.",
                name=chosen.title,
                others=listing(others, 5),
                fix=options.spell("sheet", others[0]),
            )
        )
    return gather(chosen.lines())


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    visited = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        visited += len(row)
        if visited > MOST_CELLS:
            check_size(visited, visited // number + 1)
        check_size(number - 1, 0)
        cells = ["" if cell.value is None else _text(cell.value, cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _text(value: object, cell: Any = None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        value = float(f"{value:.15g}")  # all that Excel shows of a formula's result
        value = int(value) if value.is_integer() and abs(value) < 1e15 else value
    if isinstance(value, int) and cell and PADDED.fullmatch(cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return str(value)
