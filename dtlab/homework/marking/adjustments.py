"""adjustments.csv: the teacher's own marks and comments. dtlab starts it, then only reads it."""

import math
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ...data.files import write_atomically
from ...data.reading import read_cells, read_file
from ...data.reading.numerals import numeral
from ...data.reading.options import Options
from ...wording import DtlabError, listing, refusal, say, short
from ..identities import ROUNDED_BY_EXCEL, Directory, as_id, heading_key
from ..record import Record

FILE = "adjustments.csv"
HEADINGS = {
    "student_id": "studentid id 学号 學號",
    "question": "question 题号 题目",
    "mark": "mark marks score points 分数 得分",
    "comment": "comment comments 评语 备注",
}
TOTAL = "total"
MOST_FAULTS = 20


@dataclass(frozen=True)
class Adjustment:
    line: int
    mark: float | None
    comment: str


Adjustments = dict[str, Adjustment]  # one student's, by question or TOTAL


def start_adjustments(folder: Path) -> None:
    if not (folder / FILE).exists():
        write_atomically(folder / FILE, f"{','.join(HEADINGS)}\r\n".encode("utf-8-sig"))


def read_adjustments(folder: Path, record: Record) -> dict[str, Adjustments]:
    """By student's ID. Any bad row stops everything, and all of them are named."""
    found: dict[str, Adjustments] = defaultdict(dict)
    directory, faults = Directory(record.students), []
    for line, row in _rows(folder / FILE).items():
        try:
            if extra := row.pop("", ""):
                raise refusal(
                    "'{text}' is under no heading. Put quotes around a comment.", text=extra
                )
            id, question = _student(row["student_id"], directory), _question(row, record)
            if row["mark"] or row["comment"]:
                new = Adjustment(line, _mark(row["mark"], question, record), row["comment"])
                found[id][question] = _together(found[id].get(question), new)
        except DtlabError as fault:
            faults.append(say("Line {line}: {fault}", line=line, fault=fault))
    if faults:
        more = len(faults) - MOST_FAULTS
        faults[MOST_FAULTS:] = [say("… and {n} more.", n=more)] if more > 0 else []
        opening = say("Nothing was changed. Mend these rows of '{path}':", path=folder / FILE)
        raise DtlabError("\n".join([opening, *faults]))
    return found


def read_mark(text: str) -> float | None:
    """1.5 or 1,5. No mark has a thousands separator."""
    number = numeral(text)
    value = number.comma if "," in text else number.point
    return None if number.unit or math.isnan(value) else value


def _rows(path: Path) -> dict[int, dict[str, str]]:
    if not path.exists():
        return {}
    content = read_file(path)
    try:
        grid = read_cells(content, Options(), [])[0]
    except DtlabError:
        raise refusal(
            "'{path}' cannot be read. Look for a quotation mark that is not closed, "
            "and save it as CSV UTF-8.",
            path=path,
        ) from None
    ours = {word: heading for heading, words in HEADINGS.items() for word in words.split()}
    lines = dict(zip(grid.lines.tolist(), grid.cells.tolist(), strict=True))
    for at, cells in lines.items():
        headings = [ours.get(heading_key(cell), cell) for cell in cells]
        if all(headings.count(heading) == 1 for heading in list(HEADINGS)[:3]):
            rows = {n: row for n, row in lines.items() if n > at and row != cells}
            filled = {
                n: {h: c for h, c in zip(headings, row, strict=True) if c}
                for n, row in rows.items()
            }
            return {n: dict.fromkeys(HEADINGS, "") | row for n, row in filled.items()}
    if lines:
        raise refusal("'{path}' needs the headings {names}.", path=path, names=listing(HEADINGS))
    return {}


def _student(cell: str, directory: Directory) -> str:
    if ROUNDED_BY_EXCEL.fullmatch(id := as_id(cell)):
        raise refusal(
            "Excel has rounded the ID to {id}. Type it again, after an apostrophe.", id=id
        )
    fitting = [student.id for student in directory.fitting(id, "", {})]
    if len(fitting) > 1:
        raise refusal("The ID '{id}' could be any of {ids}.", id=id, ids=listing(fitting))
    if not fitting:
        raise refusal("No student has the ID '{id}'.", id=id)
    return fitting[0]


def _question(row: dict[str, str], record: Record) -> str:
    text = unicodedata.normalize("NFKC", row["question"]).casefold()
    if text in (TOTAL, "总分", "總分") or not (text or row["mark"]):
        return TOTAL
    number = re.fullmatch(r"(?:q|question|第)? ?0*(\d+)(?:\.0)? ?[题題]?", text)
    if not number or f"q{number[1]}" not in record.points:
        facts = {"text": row["question"], "n": len(record.points)}
        raise refusal("The question is '{text}', but must be one of q1 to q{n}, or total.", **facts)
    return f"q{number[1]}"


def _mark(text: str, question: str, record: Record) -> float | None:
    most, mark = record.points.get(question, record.possible), read_mark(text)
    if text and (mark is None or text[0] in "+＋" or not 0 <= mark <= most + 1e-9):
        facts = {"text": text, "question": question, "most": short(most)}
        raise refusal(
            "The mark is '{text}', but {question} takes a number from 0 to {most}.", **facts
        )
    return mark


def _together(earlier: Adjustment | None, new: Adjustment) -> Adjustment:
    if earlier is None:
        return new
    marks = {earlier.mark, new.mark} - {None}
    if len(marks) > 1:
        raise refusal("Line {line} gives this question another mark. Keep one.", line=earlier.line)
    comments = filter(None, dict.fromkeys([earlier.comment, new.comment]))
    return Adjustment(earlier.line, next(iter(marks), None), " ".join(comments))
