"""What the teacher says of files in the mark book: late or not, withdrawn, or whose they are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...wording import listing, refusal, say, short
from ..record import Record
from .adjustments import read_mark
from .collecting import Submission
from .markbook import MarkBook


@dataclass(frozen=True)
class Rulings:
    """Each names a student by ID, or a file or folder by the end of its path."""

    late: Sequence[str] = ()
    on_time: Sequence[str] = ()
    withdraw: Sequence[str] = ()
    restore: Sequence[str] = ()
    owner: Sequence[str] = ()  # FILE=ID
    penalty: str | None = None
    keep: str | None = None


def apply_rulings(rulings: Rulings, record: Record, book: MarkBook) -> None:
    book.keep = rulings.keep or book.keep
    book.penalty = _penalty(rulings.penalty, record) if rulings.penalty else book.penalty
    for words in rulings.owner:
        what, _, id = words.rpartition("=")
        ids = {student.id for student in record.students}
        if (id := id or words) not in ids:
            raise refusal("--owner takes FILE=ID, or an ID. No student has the ID '{id}'.", id=id)
        for file in _named(what or id, record, book):
            file.marks = file.marks if file.owner == id or not file.contents else {}
            file.owner, file.doubt, file.claimants, file.ruled = id, "", [], True
    for state, value, named in (
        ("late", True, rulings.late),
        ("late", False, rulings.on_time),
        ("excused", True, rulings.on_time),
        ("withdrawn", True, rulings.withdraw),
        ("withdrawn", False, rulings.restore),
    ):
        for file in (file for what in named for file in _named(what, record, book)):
            setattr(file, state, value)


def penalty_in_words(book: MarkBook) -> str:
    amount = short(float(book.penalty.removesuffix("%")))
    if book.penalty.endswith("%"):
        return say("Late work loses {n}% of its marks.", n=amount)
    if float(book.penalty):
        return say("Points taken from late work: {n}.", n=amount)
    return say("Late work loses nothing. To change that, use --penalty.")


def _named(what: str, record: Record, book: MarkBook) -> list[Submission]:
    """A student's files, or a folder's, or the newest file that one path has held."""
    if any(student.id == what for student in record.students):
        files = [file for file in book.files if file.owner == what]
    else:
        here, part = f"{Path(what).resolve().as_posix()}/", re.sub(r"[/\\]+", "/", f"/{what}/")
        ends = tuple(here[slash.start() :] for slash in re.finditer("/.", here))
        files = [file for file in book.files if f"{file.whole_path}/".startswith(here)]
        files = files or [file for file in book.files if part in f"/{file.path}/"]
        # A file that an earlier release marked has a path only from its source on.
        files = files or [f for f in book.files if f"{f.whole_path}/".startswith(ends)]
        if all(Path(file.name).name == Path(what).name for file in files):
            if len(paths := dict.fromkeys(file.whole_path for file in files)) > 1:
                facts = {"what": what, "paths": listing(paths, 4)}
                raise refusal("'{what}' could be any of these files: {paths}.", **facts)
            files = files[-1:]
    if not files:
        raise refusal("No file that was marked is '{what}', or belongs to that ID.", what=what)
    return files


def _penalty(text: str, record: Record) -> str:
    text = text.replace("％", "%").strip()
    sign = "%" * text.endswith("%")
    amount = read_mark(text.removesuffix("%"))
    if amount is None or not 0 <= amount <= (100 if sign else record.possible):
        raise refusal(
            "--penalty takes a percentage, such as 10%, or points from 0 to {most}.",
            most=short(record.possible),
        )
    return f"{amount:g}{sign}"
