"""A sheet of an Excel workbook."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ...wording import DtlabError, choices, listing, refusal, say
from .grid import Grid, Line, gather
from .options import MOST_CELLS, MOST_UNPACKED_MEGABYTES, Options, check_size

PADDED = re.compile("00+")  # the number format that shows 7 as 007
MOST_SWELLING = 200  # times its packed size; real workbooks stay under about 30


def read_workbook(content: bytes, options: Options, notes: list[str]) -> Grid:
    import openpyxl  # slow to import, and most files are not workbooks

    try:
        _check_unpacked_size(content)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and charts, which are not read
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
            return _read_sheet(book, options, notes)
    except DtlabError:
        raise
    except Exception as error:  # a damaged part can fail in zip, XML or openpyxl, in any way
        raise refusal(
            "This file is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV."
        ) from error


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


def _read_sheet(book: Any, options: Options, notes: list[str]) -> Grid:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if options.sheet is not None:
        by_number = {str(n): sheet for n, sheet in enumerate(sheets.values(), 1)}
        if (sheet := (by_number | sheets).get(str(options.sheet))) is None:
            hint = choices(options.sheet, sheets)
            raise refusal("There is no sheet '{name}'. {hint}", name=options.sheet, hint=hint)
        return gather(_lines(sheet))
    visible = [sheet for sheet in sheets.values() if sheet.sheet_state == "visible"]
    used = [sheet for sheet in visible if any(cells for _, cells in _lines(sheet))]
    if not used:
        return gather([])
    # A cover sheet has words in one column only.
    tables = (sheet for sheet in used if any(sum(map(bool, c)) > 1 for _, c in _lines(sheet)))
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
    return gather(_lines(chosen))


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    visited = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        visited += len(row)
        if visited > MOST_CELLS:
            check_size(visited, visited // number + 1)
        check_size(number - 1, 0)
        cells = ["" if cell.value is None else _text(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        value = float(f"{value:.15g}")  # all that Excel shows of a formula's result
        value = int(value) if value.is_integer() and abs(value) < 1e15 else value
    if isinstance(value, int) and PADDED.fullmatch(cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return str(value)
