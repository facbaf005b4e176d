"""The teacher's own marks and comments: adjustments, and the workbook of written answers."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...data.files import write_atomically
from ...data.reading.numerals import numeral
from ...wording import DtlabError, listing, refusal, say, short
from ..identities import ROUNDED_BY_EXCEL, Directory, as_id
from ..record import Record
from .essays import ANSWER_ID
from .teachers_sheets import ENDINGS, Row, headings, read_rows

ADJUSTMENTS, WRITTEN = "adjustments", r"written(-\d+)?"  # the names of their files
TOTAL, EVERYONE = "total", "*"
MOST_FAULTS = 20


@dataclass(frozen=True)
class Adjustment:
    place: str  # of its row, in words
    mark: float | None
    comment: str


Adjustments = dict[str, Adjustment]  # one student's, by question or TOTAL


def files_named(name: str, folder: Path) -> list[Path]:
    sheets = (path for path in sorted(folder.iterdir()) if path.suffix.lower() in ENDINGS)
    return [path for path in sheets if re.fullmatch(name, path.stem.lower())]


def start_adjustments(folder: Path) -> None:
    """After this, dtlab only reads it."""
    if not files_named(ADJUSTMENTS, folder):
        header = ",".join(headings("student_id")) + "\r\n"
        write_atomically(folder / f"{ADJUSTMENTS}.csv", header.encode("utf-8-sig"))


def read_adjustments(folder: Path, record: Record) -> dict[str, Adjustments]:
    """By student's ID, EVERYONE, or answer's ID. Any bad row stops everything, and is named."""
    found: dict[str, Adjustments] = defaultdict(dict)
    directory, faults = Directory(record.students), defaultdict(list)

    def is_student(cell: str) -> bool:
        return as_id(cell) == EVERYONE or bool(directory.fitting(as_id(cell), "", {}))

    paths = files_named(ADJUSTMENTS, folder)
    rows = [row for path in paths for row in read_rows(path, "student_id", is_student)]
    rows += [row for path in files_named(WRITTEN, folder) for row in written_rows(path)]
    for row in rows:
        try:
            if row.fault:
                raise DtlabError(row.fault)
            id = _student(row.who, directory) if row.path in paths else _answer(row.who)
            question = _question(row, record)
            if row.mark or row.comment:
                mark = _mark(row.mark, question, record)
                new = Adjustment(f"{row.place} ({row.path.name})", mark, row.comment)
                found[id][question] = _together(found[id].get(question), new)
        except DtlabError as fault:
            faults[row.path].append(say("{place}: {fault}", place=row.place, fault=fault))
    if faults:
        raise DtlabError("\n".join(_to_mend(path, lines) for path, lines in faults.items()))
    return found


def written_rows(path: Path) -> Iterator[Row]:
    return read_rows(path, "answer_id", lambda cell: bool(ANSWER_ID.fullmatch(cell)))


def overlaid(under: Adjustments, over: Adjustments) -> Adjustments:
    """A mark replaces the one under it, and the comment that explained that one."""
    both = dict(under)
    for question, new in over.items():
        old = under.get(question)
        is_added = old and None in (old.mark, new.mark)
        both[question] = _together(old, new) if is_added else new
    return both


def read_mark(text: str) -> float | None:
    """1.5 or 1,5. No mark has a thousands separator."""
    number = numeral(text)
    value = number.comma if "," in text else number.point
    return None if number.unit or math.isnan(value) else value


def _to_mend(path: Path, faults: list[str]) -> str:
    opening = say("Nothing was changed. Mend these rows of '{path}':", path=path)
    more = len(faults) - MOST_FAULTS
    closing = [say("… and {n} more.", n=more)] if more > 0 else []
    return "\n".join([opening, *faults[:MOST_FAULTS], *closing])


def _student(cell: str, directory: Directory) -> str:
    if (id := as_id(cell)) == EVERYONE:
        return id
    if ROUNDED_BY_EXCEL.fullmatch(id):
        raise refusal(
            "Excel has rounded the ID to {id}. Type it again, after an apostrophe.", id=id
        )
    fitting = [student.id for student in directory.fitting(id, "", {})]
    if len(fitting) > 1:
        raise refusal("The ID '{id}' could be any of {ids}.", id=id, ids=listing(fitting))
    if not fitting:
        raise refusal("No student has the ID '{id}'.", id=id)
    return fitting[0]


def _answer(cell: str) -> str:
    if not ANSWER_ID.fullmatch(cell.upper()):
        raise refusal("'{id}' is not an answer's ID. Copy it from written.html.", id=cell)
    return cell.upper()


def _question(row: Row, record: Record) -> str:
    text = unicodedata.normalize("NFKC", row.question).casefold()
    if text in (TOTAL, "总分", "總分") or not (text or row.mark):
        return TOTAL
    number = re.fullmatch(r"(?:q|question|第)? ?0*(\d+)(?:\.0)? ?[题題]?", text)
    if not number or f"q{number[1]}" not in record.points:
        facts = {"text": row.question, "n": len(record.points)}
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
        raise refusal("{place} gives this question another mark. Keep one.", place=earlier.place)
    comments = filter(None, dict.fromkeys([earlier.comment, new.comment]))
    return replace(earlier, mark=next(iter(marks), None), comment=" ".join(comments))
