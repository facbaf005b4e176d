"""A sheet of a workbook: xlsx, xls or ods."""

import datetime
import io
import re
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ...wording import DtlabError, choices, listing, refusal, say
from . import xlsx
from .grid import Grid, Line, gather
from .options import MOST_UNPACKED_MEGABYTES, Options

MOST_SWELLING = 200  # times its packed size; real workbooks stay under about 30
SLOW = 50 * 10**6  # bytes of a sheet's XML, which take a few seconds
MERGED_IN_ODS = re.compile(rb'table:number-rows-spanned="(?!1")')
HIDDEN_IN_ODS = re.compile(rb'table:visibility="(?:collapse|filter)"')


class Workbook:
    def __init__(self, content: bytes, quiet: bool) -> None:
        try:
            from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
        except ImportError:  # it has no build for Pyodide
            raise refusal(
                "Workbooks cannot be read in the browser. In Excel, choose Save As, then "
                "CSV UTF-8, and use that file. Or copy the cells, and paste them into Upload."
            ) from None
        self.quiet, self.grids = quiet, dict[str, Grid]()
        self.with_hidden: set[str] = set()
        self.archive = None if is_old_workbook(content) else zipfile.ZipFile(io.BytesIO(content))
        self.is_ods = bool(self.archive and "content.xml" in self.archive.namelist())
        if self.archive:
            _check_unpacked_size(self.archive, len(content))
        self.book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [s for s in self.book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.titles = [sheet.name for sheet in sheets]
        self.visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]

    def title_of(self, sheet: str | int) -> str:
        numbered = {str(n): title for n, title in enumerate(self.titles, 1)}
        if str(sheet) not in (*self.titles, *numbered):
            hint = choices(sheet, self.titles)
            raise refusal("There is no sheet '{name}'. {hint}", name=sheet, hint=hint)
        return str(sheet) if str(sheet) in self.titles else numbered[str(sheet)]

    def widths(self) -> dict[str, int]:
        """For each visible sheet that is not empty, the most cells that one line fills."""
        found = {}
        for title in self.visible:
            try:
                found[title] = int((self.grid(title).codes > 0).sum(axis=1).max(initial=0))
            except DtlabError:  # too large, which matters only if it is chosen
                found[title] = 2
        return {title: width for title, width in found.items() if width}

    def grid(self, title: str) -> Grid:
        if title not in self.grids:
            odd = self._look_inside(title)
            lacking = frozenset(place for place, text in odd.items() if text is None)
            self.grids[title] = replace(gather(self._lines(title, odd)), uncalculated=lacking)
        return self.grids[title]

    def _look_inside(self, title: str) -> dict[xlsx.Place, str | None]:
        if self.archive and self.is_ods:
            if MERGED_IN_ODS.search(xml := self.archive.read("content.xml")):
                raise refusal(
                    "Cells merged down a column cannot be read from .ods. Save it as xlsx."
                )
            if HIDDEN_IN_ODS.search(xml):
                self.with_hidden.add(title)
        elif self.archive and "xl/workbook.xml" in self.archive.namelist():
            xml = xlsx.sheet_xml(self.archive, title)
            if len(xml) > SLOW and not self.quiet:
                print(say("Sheet '{name}' is large. Reading it…", name=title), file=sys.stderr)
            xlsx.check_extent(xml)
            if xlsx.has_hidden(xml):
                self.with_hidden.add(title)
            return xlsx.odd_cells(self.archive, xml)
        return {}

    def _lines(self, title: str, odd: dict[xlsx.Place, str | None]) -> Iterator[Line]:
        sheet = self.book.get_sheet_by_name(title, load_merged_cells=not self.is_ods)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
        for (line, column), text in odd.items():
            if text:
                rows[line - 1][column] = text
        if rows and not self.is_ods:
            _fill_merged(rows, sheet.merged_cell_ranges)
        for number, row in enumerate(rows, 1):
            yield number, [value if isinstance(value, str) else _text(value) for value in row]


def _fill_merged(rows: list[list[Any]], ranges: list[tuple[xlsx.Place, xlsx.Place]]) -> None:
    """A value that is merged down a column belongs to every row of its range."""
    sources: dict[int, dict[int, int]] = defaultdict(dict)  # by row and column, the range's top
    for (top, column), (bottom, _) in ranges:
        for y in range(top + 1, min(bottom + 1, len(rows))) if column < len(rows[0]) else ():
            sources[y][column] = top
    for y, tops in sources.items():
        # If all of a line is merged with one line above, the two are one tall row, such as a title.
        if any(value != "" for value in rows[y]) or len(set(tops.values())) > 1:
            for column, top in tops.items():
                rows[y][column] = rows[top][column]


def is_old_workbook(content: bytes) -> bool:
    return content.startswith(b"\xd0\xcf\x11\xe0")


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04") or is_old_workbook(content)


def read_workbook(content: bytes, options: Options, notes: list[str]) -> Grid:
    with opened(content, options.quiet) as book:
        title = _chosen(book, options, notes)
        grid = book.grid(title) if title else gather([])
    if title in book.with_hidden:
        notes.append(say("The workbook has hidden rows or columns. They are read like the rest."))
    return grid


def sheet_names(content: bytes) -> list[str]:
    """The visible ones. A file that is no workbook has none."""
    if not is_workbook(content):
        return []
    with opened(content) as book:
        return book.visible


def sheet_read(content: bytes, options: Options) -> str:
    """The title of the sheet that these options lead to."""
    with opened(content) as book:
        return _chosen(book, options, [])


@contextmanager
def opened(content: bytes, quiet: bool = True) -> Iterator[Workbook]:
    try:
        yield Workbook(content, quiet)
    except (DtlabError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a damaged part can fail in any way, even as a panic in Rust
        if is_old_workbook(content):
            raise refusal(
                "This is a damaged old .xls workbook, or one with a password. "
                "Save it as xlsx or CSV."
            ) from error
        raise refusal(
            "This file is damaged, or is not a workbook. Save it again as xlsx or CSV."
        ) from error


def _chosen(book: Workbook, options: Options, notes: list[str]) -> str:
    if options.sheet is not None:
        return book.title_of(options.sheet)
    if len(book.visible) == 1:
        return book.visible[0]
    used = book.widths()
    # A cover sheet has words in one column only.
    chosen = next((title for title in used if used[title] > 1), next(iter(used), ""))
    if others := [title for title in used if title != chosen]:
        likeliest = max(others, key=lambda title: used[title] > 1)
        notes.append(note_on_sheets(chosen, others, options.spell("sheet", likeliest)))
    return chosen


def note_on_sheets(chosen: str, others: list[str], fix: str) -> str:
    facts = {"name": chosen, "others": listing(others, 5), "fix": fix}
    return say("Read sheet '{name}' and not {others}. To change that, use {fix}.", **facts)


def _check_unpacked_size(archive: zipfile.ZipFile, packed: int) -> None:
    size = sum(part.file_size for part in archive.infolist())
    most = min(MOST_UNPACKED_MEGABYTES * 10**6, max(MOST_SWELLING * packed, 10**7))
    if size > most:
        raise refusal(
            "This workbook unpacks to {size:,} MB; the limit for a file of its size is "
            "{most:,} MB. Save the sheet as CSV.",
            size=size // 10**6,
            most=most // 10**6,
        )


@lru_cache(maxsize=10_000, typed=True)
def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        value = float(f"{value:.15g}")  # all that Excel shows of a formula's result
        value = int(value) if value.is_integer() and abs(value) < 1e15 else value
    return str(value)
