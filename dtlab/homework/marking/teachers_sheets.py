"""The rows of a sheet in which the teacher gives marks, however it was sorted or saved."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ...data.decoding import encoding_of
from ...data.reading import read_cells, read_file
from ...data.reading.grid import Grid
from ...data.reading.options import Options
from ...data.reading.workbook import is_workbook, opened
from ...wording import DtlabError, language, listing, refusal, say
from ..identities import heading_key

ENDINGS = (".csv", ".xlsx", ".xls", ".ods")
HEADINGS = {
    "student_id": "studentid id 学号 學號",
    "answer_id": "answerid 答案编号",
    "question": "question 题号 题目 題號 題目",
    "mark": "mark marks score points 分数 得分 分數",
    "comment": "comment comments feedback 评语 备注 反馈 評語 備註",
    "name": "name student 姓名 学生",  # only for the teacher's eye
}
OURS = {word: heading for heading, words in HEADINGS.items() for word in words.split()}
PARTS = ("question", "mark", "comment")


@dataclass(frozen=True)
class Row:
    path: Path
    place: str  # in words: its line, and its sheet if there are several
    who: str
    question: str
    mark: str
    comment: str
    fault: str  # why its cells cannot be taken at their word


def headings(who: str) -> list[str]:
    """Those that dtlab writes. Either language's are read."""
    if language() == "zh":
        return [{"student_id": "学号", "answer_id": "答案编号"}[who], "题号", "分数", "评语"]
    return [who, *PARTS]


def read_rows(path: Path, who: str, is_someone: Callable[[str], bool]) -> Iterator[Row]:
    """`who` is the heading over whom each row is for, and `is_someone` knows such a cell."""
    grids, separator = _grids(path)
    headers = {title: _header(grid, who) for title, grid in grids.items()}
    for title, grid in grids.items():
        header = headers[title]
        if header is None:
            # A sheet of notes may stand beside the marks.
            if not any(headers.values()) or any(map(is_someone, grid.cells[:, 0])):
                name = f"{path} [{title}]" if len(grids) > 1 else path
                names = listing(headings(who))
                raise refusal("'{path}' needs the headings {names}.", path=name, names=names)
            continue
        lines = dict(zip(grid.lines.tolist(), grid.cells.tolist(), strict=True))
        columns = [OURS.get(heading_key(cell), cell) for cell in lines[header]]
        for line, cells in lines.items():
            if cells == lines[header] or (line < header and _is_title(cells, is_someone)):
                continue
            place = say("Line {line}", line=line)
            place += f" [{title}]" if len(grids) > 1 else ""
            filled = {h: cell for h, cell in zip(columns, cells, strict=True) if cell}
            id, question, mark, comment = (filled.get(h, "") for h in (who, *PARTS))
            fault = _doubt(columns, cells, separator)
            if (line, columns.index("mark")) in grid.uncalculated:
                fault = say("The mark is a formula with no result. Open the file and save it.")
            yield Row(path, place, id, question, mark, comment, fault)


def _grids(path: Path) -> tuple[dict[str, Grid], str]:
    """Each sheet that is not empty, and the separator if the file is text."""
    content, separator = read_file(path), ""
    options = Options(encoding=None if is_workbook(content) else _encoding(content, path))
    try:
        if is_workbook(content):
            with opened(content) as book:
                grids = {title: book.grid(title) for title in book.titles}
        else:
            grid, separator, _ = read_cells(content, options, [])
            grids = {"": grid}
    except DtlabError as fault:
        raise refusal("'{path}' cannot be read. {fault}", path=path, fault=fault) from None
    return {title: grid for title, grid in grids.items() if len(grid.lines)}, separator


def _encoding(content: bytes, path: Path) -> str | None:
    """A few words of GBK pass for these two, and so does any other code page."""
    if (encoding := encoding_of(content)) in ("cp1252", "big5hkscs"):
        raise refusal(
            "'{path}' does not say how its letters are encoded, so a comment could be garbled. "
            "Open it in Excel, and save it as CSV UTF-8.",
            path=path,
        )
    return encoding


def _header(grid: Grid, who: str) -> int | None:
    """Its line. Sorting may have put it anywhere."""
    for line, cells in zip(grid.lines.tolist(), grid.cells, strict=True):
        found = [OURS.get(heading_key(cell)) for cell in cells]
        if all(found.count(heading) == 1 for heading in (who, "question", "mark")):
            return line
    return None


def _is_title(cells: list[str], is_someone: Callable[[str], bool]) -> bool:
    first, *others = filter(None, cells)
    return not others and not is_someone(re.split("[ ,;，；]", first)[0])


def _doubt(columns: list[str], cells: list[str], separator: str) -> str:
    filled = [(heading, cell) for heading, cell in zip(columns, cells, strict=True) if cell]
    for heading, cell in filled:
        if not heading:
            return say("'{text}' is under no heading. Put quotes around a comment.", text=cell)
        if heading not in HEADINGS and "comment" not in columns:
            return say(
                "Is the column '{name}' for the student? If so, head it {comment}. "
                "If not, add an empty column with that heading.",
                name=heading,
                comment=headings("student_id")[-1],
            )
    if len({cell for heading, cell in filled if heading == "comment"}) > 1:
        return say("Two columns hold a comment for the student. Give one another heading.")
    at = columns.index("mark")
    if separator in (",", "，") and columns[at + 1 : at + 2] == ["comment"]:
        whole, after = cells[at : at + 2]
        if whole.isdigit() and after.isdigit():
            return say(
                "Is the mark {whole} or {whole}.{after}? Write it with a point, "
                "or put words in the comment.",
                whole=whole,
                after=after,
            )
    return ""
