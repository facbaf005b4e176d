"""What calamine does not tell of an xlsx sheet: its extent, what is hidden, and a few odd cells."""

import re
import zipfile
from collections.abc import Iterator
from html import unescape
from xml.etree import ElementTree

from .options import check_size

PADDED = re.compile("00+")  # the number format that shows 7 as 007
FILLED = re.compile(rb' r="([A-Z]+)(\d+)"[^>]*+(?<!/)>')
CELL = re.compile(rb"<(?:\w+:)?c ([^>]*+)(?<!/)>(.*?)</(?:\w+:)?c>", re.DOTALL)
SETTING = re.compile(rb'(\w+)="([^"]*)"')
VALUE = re.compile(rb"<(?:\w+:)?v>([^<]+)")
FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
LONG_NUMBER = re.compile(rb"v>\d{16,}<")
HIDDEN = re.compile(rb'<(?:\w+:)?(?:row|col) [^>]*\bhidden="(?:1|true)"')

Place = tuple[int, int]  # the line, from 1, and the column, from 0


def sheet_xml(archive: zipfile.ZipFile, title: str) -> bytes:
    [sheet] = (s for s in _all(archive, "xl/workbook.xml", "sheet") if s.get("name") == title)
    [link] = (value for key, value in sheet.items() if key.endswith("}id"))
    links = _all(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    [part] = (found.get("Target", "") for found in links if found.get("Id") == link)
    return archive.read(part[1:] if part.startswith("/") else f"xl/{part}")


def check_extent(xml: bytes) -> None:
    """calamine fills the whole rectangle, so one stray cell far away could use up the memory."""
    letters, last = set(), b"0"
    for found in FILLED.finditer(xml):
        letters.add(found[1])
        last = found[2]
    check_size(int(last) - 1, max(map(_column, letters), default=-1) + 1)


def has_hidden(xml: bytes) -> bool:
    return b"hidden" in xml and bool(HIDDEN.search(xml))


def odd_cells(archive: zipfile.ZipFile, xml: bytes) -> dict[Place, str | None]:
    """Errors and codes, as Excel shows them. None is a formula that was never calculated."""
    widths, found = _padded_styles(archive), dict[Place, str | None]()
    if not (widths or b't="e"' in xml or b"f>" in xml or LONG_NUMBER.search(xml)):
        return found
    for cell in CELL.finditer(xml):
        settings = dict(SETTING.findall(cell[1]))
        kind, name = settings.get(b"t", b"n"), settings.get(b"r", b"")
        value, text = VALUE.search(cell[2]), None
        if value and kind == b"e":
            text = unescape(value[1].decode())
        elif value and kind == b"n" and value[1].isdigit():
            width = widths.get(int(settings.get(b"s", 0)), 0)
            if not width and len(value[1]) < 16:
                continue
            text = value[1].decode().zfill(width)
        elif value or kind == b"str" or not FORMULA.search(cell[2]):
            continue
        if letters := name.rstrip(b"0123456789"):
            found[int(name[len(letters) :]), _column(letters)] = text
    return found


def _padded_styles(archive: zipfile.ZipFile) -> dict[int, int]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    codes = {
        f.get("numFmtId"): f.get("formatCode", "") for f in _all(archive, "xl/styles.xml", "numFmt")
    }
    styles = _all(archive, "xl/styles.xml", "cellXfs/{*}xf")
    formats = enumerate(codes.get(style.get("numFmtId"), "") for style in styles)
    return {number: len(code) for number, code in formats if PADDED.fullmatch(code)}


def _all(archive: zipfile.ZipFile, part: str, tag: str) -> Iterator[ElementTree.Element]:
    return ElementTree.fromstring(archive.read(part)).iterfind(f".//{{*}}{tag}")


def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(letters[::-1])) - 1
