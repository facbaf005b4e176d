"""Who is in the class: IDs and names, under the headings that registries and LMSs use."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path

from ...core.tables import require
from ...data.reading import read_table
from ...wording import listing, refusal

# The likelier heading comes first: an export often has both a student number and its own "ID".
IDS = """studentid 学号 學號 学生学号 学工号 学号工号 studentnumber studentno studentnum stuid sid
idnumber sisuserid matriculationnumber matricno rollnumber rollno 学生编号 学籍号 考号 准考证号
userid id username 账号 用户名 编号"""
NAMES = "name 姓名 studentname fullname 学生姓名 學生姓名 名字 student 学生"
GIVEN, FAMILY = "firstname givenname 名", "lastname surname familyname 姓"
ROUNDED_BY_EXCEL = re.compile(r"\d(\.\d+)?E\+\d+", re.IGNORECASE)
RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # on Windows


def read_roster(
    path: Path, id_column: str | None = None, name_column: str | None = None
) -> tuple[dict[str, str], list[str]]:
    """Each ID's name, and the reader's notes on the file."""
    table = read_table(path, as_text=True, quiet=True)
    notes, table = table.attrs["notes"], table.fillna("")
    require(table, filter(None, (id_column, name_column)))
    id_column = id_column or _find(table.columns, IDS)
    if id_column is None:
        raise refusal(
            "The roster has no column student_id or 学号. Its columns are: {names}. "
            "Name the right one with --id-column.",
            names=listing(table.columns),
        )
    parts = [name_column or _find(table.columns, NAMES)]
    if parts == [None]:
        parts = [_find(table.columns, GIVEN), _find(table.columns, FAMILY)]
    if not any(parts) and len(table.columns) > 1:
        raise refusal(
            "The roster has no column name or 姓名. Its columns are: {names}. "
            "Name the right one with --name-column.",
            names=listing(table.columns),
        )

    roster: dict[str, str] = {}
    for number, row in table.iterrows():
        name = _joined([row[part] for part in parts if part and row[part]])
        id = unicodedata.normalize("NFKC", row[id_column]).strip()
        if not id and name.casefold() in ("", "points possible"):  # Canvas's second header
            continue
        _check(id, name, number, roster)
        roster[id] = name
    if not roster:
        raise refusal("The roster has no students.")
    return roster, notes


def file_stem(id: str, taken: Collection[str]) -> str:
    """A name that every system allows, and that differs from those `taken` in more than case."""
    stem = re.sub(r"[^\w@.-]", "_", id)[:80].strip(".") or "_"
    stem = f"_{stem}" if RESERVED.fullmatch(stem.partition(".")[0]) else stem
    while stem.casefold() in taken:
        stem += "_"
    return stem


def _find(columns: Iterable[str], headings: str) -> str | None:
    plain = {re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", c).casefold()): c for c in columns}
    return next((plain[heading] for heading in headings.split() if heading in plain), None)


def _joined(parts: list[str]) -> str:
    chinese = all(re.fullmatch(r"[\u3400-\u9fff]+", part) for part in parts)
    return "".join(reversed(parts)) if chinese else " ".join(parts)


def _check(id: str, name: str, row: object, roster: dict[str, str]) -> None:
    if not id:
        raise refusal("Row {row} of the roster, '{name}', has no ID.", row=row, name=name)
    if ROUNDED_BY_EXCEL.fullmatch(id):
        raise refusal(
            "Row {row} of the roster has the ID {id}: Excel has rounded it. "
            "Use the xlsx file itself, or export the roster again.",
            row=row,
            id=id,
        )
    if roster.get(id, name) != name:
        raise refusal(
            "The roster gives the ID {id} to both '{first}' and '{second}'.",
            id=id,
            first=roster[id],
            second=name,
        )
