"""A sheet with a row for each student, as registries and platforms export it.

The roster is one, and so is a gradebook.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ..data.reading import read_cells, read_file
from ..data.reading.boundaries import find_table
from ..data.reading.extras import SUMMARY
from ..data.reading.grid import Grid
from ..data.reading.options import Options
from ..data.reading.workbook import note_on_sheets, sheet_names
from ..wording import choices, refusal, say
from .identities import CHINESE, as_id, heading_key

EMAILS = "emailaddress email 电子邮件地址 电子邮件 电子邮箱 邮箱"
# The likelier heading comes first: an export often has both a student number and its own "ID".
IDS = f"""studentid 学号 學號 学生学号 学工号 学号工号 studentnumber studentno studentnum stuid sid
idnumber sisuserid matriculationnumber matricno rollnumber rollno 学生编号 学籍号 考号 准考证号
userid id username 账号 用户名 编号 sisloginid {EMAILS} identifier 标识符 識別碼"""
NAMES = "name 姓名 studentname fullname 学生姓名 學生姓名 全名 名字 student 学生"
GIVEN, FAMILY = "firstname givenname 名 名字", "lastname surname familyname 姓 姓氏"
NOT_A_STUDENT = re.compile(r"(?i)^(student, ?test|test,? student|测试学生)$|_previewuser")
ROLES = "role roles 角色 身份"
STAFF = re.compile(r"(?i)teach|instructor|lecturer|tutor|manager|\bTA\b|[老教][师師]|助教|管理")
TEACHERS_NAME = re.compile(r"(?i)\bteacher\b|[老教][师師]")
MOST_TITLES = 20  # lines above the header


@dataclass(frozen=True)
class Entry:
    line: int
    id: str  # the likeliest identifier that is filled in
    name: str
    cells: dict[str, str]


@dataclass(frozen=True)
class ClassList:
    entries: list[Entry]
    teachers: list[Entry]
    headings: list[str]  # in their places in the file
    ids: list[str]  # the headings of identifiers, the likeliest first
    names: list[str]
    titles: list[str]  # the first cell of each line above the header
    below_header: list[dict[str, str]]  # such as Canvas's "Points Possible"
    content: bytes
    sheet: str | None
    separator: str
    notes: list[str]


def read_class_list(
    path: Path, options: Options, id_column: str | None = None, name_column: str | None = None
) -> ClassList:
    content, notes = read_file(path), list[str]()
    options, grid, separator = _sheet_with_ids(content, options, id_column, notes)
    header = _header(grid, id_column) if options.header is None else options.header
    headings, rows = _rows(grid, separator, replace(options, header=header), notes)
    for column in filter(None, (id_column, name_column)):
        if column not in headings:
            hint = choices(column, filter(None, headings))
            raise refusal(
                "'{path}' has no column '{name}'. {hint}", path=path, name=column, hint=hint
            )
    ids = [id_column] if id_column else headed(headings, IDS)
    names = [name_column] if name_column else _name_columns(headings)
    entries = [
        Entry(line, next((as_id(row[h]) for h in ids if row[h]), ""), _name(row, names), row)
        for line, row in rows.items()
        if not any(row[heading] == heading.partition(" #")[0] for heading in ids)
    ]
    extra = [e for e in entries if e.name.casefold() == "points possible" or not (e.id or e.name)]
    students = _only_students([entry for entry in entries if entry not in extra], notes)
    below = [entry.cells for entry in extra]
    sheet = None if options.sheet is None else str(options.sheet)
    above = dict(zip(grid.lines.tolist(), grid.cells[:, 0], strict=True))
    titles = [above.get(line, "") for line in range(1, header or 1)]
    teachers = [entry for entry in entries if _teaches(entry)]
    return ClassList(
        students, teachers, headings, ids, names, titles, below, content, sheet, separator, notes
    )


def _name_columns(headings: list[str]) -> list[str]:
    """名字 is the whole name, unless a surname stands beside it."""
    given, family = headed(headings, GIVEN)[:1], headed(headings, FAMILY)[:1]
    whole = [heading for heading in headed(headings, NAMES) if not (family and heading in given)]
    return whole[:1] or given + family


def _sheet_with_ids(
    content: bytes, options: Options, id_column: str | None, notes: list[str]
) -> tuple[Options, Grid, str]:
    sheets = sheet_names(content)
    if sheets and options.sheet is None:
        grids = {name: read_cells(content, replace(options, sheet=name), [])[0] for name in sheets}
        lists = [name for name, grid in grids.items() if _header(grid, id_column) is not None]
        options = replace(
            options, sheet=(lists or [max(grids, key=lambda n: grids[n].cells.size)])[0]
        )
        if lists[1:]:
            notes.append(note_on_sheets(lists[0], lists[1:], options.spell("sheet", lists[1])))
    grid, separator, _ = read_cells(content, options, notes)
    return options, grid, separator


def _header(grid: Grid, id_column: str | None) -> int | None:
    """The first line with a heading for IDs, and more than a title would have."""
    top = grid.cells[:MOST_TITLES]
    lines = [
        (bool(headed(cells, f"{NAMES} {GIVEN} {FAMILY}")), int(line))
        for line, cells in zip(grid.lines, top, strict=False)
        if (id_column in cells if id_column else headed(cells, IDS))
    ]
    return max(lines, key=lambda line: line[0])[1] if lines else None


def _rows(
    grid: Grid, separator: str, options: Options, notes: list[str]
) -> tuple[list[str], dict[int, dict[str, str]]]:
    """The headings, and each line's cells under them."""
    headings: list[str] = []
    if (header := options.header) and header in grid.lines:
        at = int(grid.lines.searchsorted(header))
        grid.texts[grid.codes[at]] = headings = _numbered(grid.line(at).tolist())
    options = replace(options, as_text=True)
    names, body = find_table(grid, options, notes, delimited=bool(separator))
    rows = (dict(zip(names, cells, strict=True)) for cells in body.cells)
    return headings or names, dict(zip(body.lines.tolist(), rows, strict=True))


def _numbered(headings: list[str]) -> list[str]:
    times, seen = Counter(filter(None, headings)), Counter[str]()
    for heading in list(headings):
        seen[heading] += 1
        if times[heading] > 1:
            headings[headings.index(heading)] = f"{heading} #{seen[heading]}"
    return headings


def _only_students(entries: list[Entry], notes: list[str]) -> list[Entry]:
    def in_words(entry: Entry) -> bool:  # such as 任课教师 or "Teacher:" where an ID should be
        return bool(re.fullmatch(rf"[{CHINESE}]+|\D+:.*", entry.id) or SUMMARY.fullmatch(entry.id))

    left_out = [e for e in entries if NOT_A_STUDENT.search(e.name) or "_previewuser" in e.id]
    left_out += [entry for entry in entries if _teaches(entry)]
    kept = [entry for entry in entries if entry not in left_out]
    while kept and in_words(kept[-1]) and not in_words(kept[0]):
        left_out.append(kept.pop())
    for entry in left_out:
        words = f"{entry.id} {entry.name}".strip()
        notes.append(
            say(
                "Line {line} is not a student, so it was left out: {words}",
                line=entry.line,
                words=words,
            )
        )
    return kept


def _teaches(entry: Entry) -> bool:
    if is_participants_list(entry.cells):
        return bool(TEACHERS_NAME.search(entry.name))
    roles = [
        role for h in headed(entry.cells, ROLES) for role in re.split("[,，、]", entry.cells[h])
    ]
    return bool(roles) and all(map(STAFF.search, roles))


def is_participants_list(headings: Collection[str]) -> bool:
    """Moodle's, which has the teachers too, and no roles. It ends with the groups."""
    *first, last = headings
    has_all = all(headed(first, words) for words in (GIVEN, FAMILY, EMAILS))
    return has_all and bool(headed([last], "groups 小组 群組")) and not headed(first, ROLES)


def headed(headings: Iterable[str], wanted: str) -> list[str]:
    """The headings that are among these words, in the words' order."""
    keys = [(heading_key(heading), heading) for heading in headings]
    return [heading for word in wanted.split() for key, heading in keys if key == word]


def _name(row: dict[str, str], headings: list[str]) -> str:
    parts = [row[heading] for heading in headings if row[heading]]
    chinese = all(re.fullmatch(f"[{CHINESE}]+", part) for part in parts)
    return "".join(reversed(parts)) if chinese else " ".join(parts)
