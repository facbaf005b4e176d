"""marks.json: every file that was handed in, what it was found to say, and the teacher's rulings.

Marking only adds to it. Sheets and pages are made from it and adjustments.csv, so that nothing
has to be named or run twice. Later releases must open it: add keys with defaults and remove none.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from ..storing import Format
from .adjustments import Adjustments
from .answers import Work, Written
from .collecting import Submission
from .platforms import label_of
from .statements import Typed

FILE = "marks.json"
Cells = dict[str, dict[str, str]]  # a grade sheet, by student's ID and heading


@dataclass
class MarkBook:
    files: list[Submission] = field(default_factory=list)
    keep: str = "best"  # or "latest", of a student's several files
    penalty: str = "0"  # for late work: points, or a percentage of those earned
    identifiers: Cells = field(default_factory=dict)  # learnt from a gradebook
    carried: Cells = field(default_factory=dict)  # the sheet of a dtlab that kept no mark book
    sheets: dict[str, Cells] = field(default_factory=dict)  # as written, to notice changes by hand
    uploads: dict[str, dict[str, float]] = field(default_factory=dict)  # the totals in each
    # For each adjustment: its mark and comment, and the last batch before and after its first run.
    adjusted: dict[str, dict[str, list[Any]]] = field(default_factory=dict)

    @property
    def batch(self) -> int:
        return max((file.batch for file in self.files), default=0)

    def date(self, adjustments: Mapping[str, Adjustments], batch_before: int) -> None:
        """Note when each was made, so that one made for earlier work is noticed."""
        earlier, self.adjusted = self.adjusted, {}
        for id, rows in adjustments.items():
            for question, row in rows.items():
                now = [row.mark, row.comment, batch_before, self.batch]
                then = earlier.get(id, {}).get(question, now)
                self.adjusted.setdefault(id, {})[question] = then if then[:2] == now[:2] else now

    def add(self, found: list[Submission], late: bool, batch: int) -> list[Submission]:
        """Add the files of one source. Gives them as the book now holds them."""
        held = {(file.path, file.fingerprint): file for file in self.files}
        paths, fingerprints = {f.path for f in found}, {(f.source, f.fingerprint) for f in found}
        for old in self.files:
            renamed = old.path not in paths and (old.source, old.fingerprint) in fingerprints
            if renamed and old.fingerprint and old.batch < batch and not old.owner:
                old.aside = old.aside or "renamed"
        files = [held.get((file.path, file.fingerprint), file) for file in found]
        new = [file for file in files if not file.batch]
        for file in files:
            label = label_of(file.path)
            file.late |= file in new and (late or bool(label and label.late))
            file.batch = file.batch or batch
            self._replace_with(file)
        self.files += new
        return files

    def _replace_with(self, file: Submission) -> None:
        if file.aside != "withdrawn":
            file.aside = ""
        for old in self.files:
            if old.name == file.name and old.fingerprint == file.fingerprint:
                file.owner = file.owner or old.owner
            elif (old.path, old.tickets, old.late) == (file.path, file.tickets, file.late):
                old.aside, file.owner = old.aside or "replaced", file.owner or old.owner


STORED = Format(
    "dtlab marks",
    1,
    keys={
        MarkBook: "keep penalty identifiers carried sheets uploads adjusted files",
        Submission: "source name tickets fingerprint key=is_key batch late aside owner typed work",
        Typed: "code prose ids python ran written",
        Work: "answers function",
        Written: "text value trouble detail replaces unquoted computed displaced",
    },
)


def load_book(folder: Path) -> MarkBook | None:
    return STORED.load(folder / FILE, MarkBook) if (folder / FILE).exists() else None


def save_book(book: MarkBook, folder: Path) -> None:
    STORED.save(folder / FILE, book)


def set_book_aside(folder: Path) -> Path:
    old = next(p for n in count(1) if not (p := folder / f"marks.old{n}.json").exists())
    return (folder / FILE).rename(old)
