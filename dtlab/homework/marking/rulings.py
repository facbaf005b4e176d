"""What the teacher says of files in the mark book: late or not, withdrawn, or whose they are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...wording import listing, refusal, say, short
from ..record import Record
from .adjustments import read_mark
from .collecting import Submission
from .markbook import MarkBook
from .standing import owners_of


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
            file.owner = id
    for late, named in ((True, rulings.late), (False, rulings.on_time)):
        for what in named:
            book.carried.get(what, {})["late"] = "late" * late
            for file in _named(what, record, book):
                file.late = late
    for aside, named in (("withdrawn", rulings.withdraw), ("", rulings.restore)):
        for what in named:
            book.carried.get(what, {})["aside"] = aside
            for file in _named(what, record, book):
                file.aside = aside if file.aside in ("", "withdrawn") else file.aside


def penalty_in_words(book: MarkBook) -> str:
    amount = short(float(book.penalty.removesuffix("%")))
    if book.penalty.endswith("%"):
        return say("Late work loses {n}% of its marks.", n=amount)
    if float(book.penalty):
        return say("Points taken from late work: {n}.", n=amount)
    return say("Late work loses nothing. To change that, use --penalty.")


def _named(what: str, record: Record, book: MarkBook) -> list[Submission]:
    owners = {file: claim.id for file, claim in owners_of(record, book).claims(book.files).items()}
    if any(student.id == what for student in record.students):
        files = [file for file in book.files if owners[file] == what]
    else:
        parts = [part for part in re.split(r"[/\\]", what) if part]
        # The book knows a path only from its source on, so the start of a longer one is dropped.
        ends = ["/".join(["", *parts[n:], ""]) for n in range(len(parts))]
        fitting = ([file for file in book.files if end in f"/{file.path}/"] for end in ends)
        sources = {f"/{file.source}/" for file in book.files}
        usable = (n == 0 or end.startswith(tuple(sources)) for n, end in enumerate(ends))
        files = next(
            (found for found, fits in zip(fitting, usable, strict=True) if found and fits), []
        )
        if len({owners[file] for file in files}) > 1 and all(
            f.name.endswith(parts[-1]) for f in files
        ):
            paths = listing((file.path for file in files), 4)
            raise refusal("'{what}' could be any of these files: {paths}.", what=what, paths=paths)
    if not files and what not in book.carried:
        raise refusal("No file that was marked is '{what}', or belongs to that ID.", what=what)
    same = {(owners[file], file.fingerprint) for file in files if file.fingerprint and owners[file]}
    return [f for f in book.files if f in files or (owners[f], f.fingerprint) in same]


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
