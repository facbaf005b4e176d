"""marks.json: every file that was handed in, with its owner, its answers and its marks.

Each is decided once. Sheets and pages are views of this book and adjustments.csv, so an upgrade
of dtlab changes no mark. Later releases must open it: add keys with defaults and remove none.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from ...exercises.judging import Mark
from ..storing import Format
from .adjustments import Adjustments
from .cells import CodeCell, Contents
from .collecting import Submission
from .owners import Owners, label_of
from .typed import Written

FILE = "marks.json"


@dataclass
class MarkBook:
    files: list[Submission] = field(default_factory=list)
    keep: str = "best"  # or "latest", of a student's several files
    penalty: str = "0"  # for late work: points, or a percentage of those earned
    identifiers: dict[str, dict[str, str]] = field(default_factory=dict)  # learnt from a gradebook
    keys: list[str] = field(default_factory=list)  # the paths of those that were passed over
    uploads: dict[str, dict[str, float]] = field(default_factory=dict)  # the totals behind each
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

    def add(self, found: list[Submission], owners: Owners) -> list[Submission]:
        """Every file is an attempt, unless the book has it already. Gives them as it holds them."""
        owners.decide([*self.files, *found])
        batch, named = self.batch + 1, []
        for file in sorted(found, key=lambda file: file.late):
            if (held := self.same_as(file)) is file:
                label = label_of(file.path)
                file.batch, file.late = batch, file.late or bool(label and label.late)
                self.files.append(file)
            named.append(held)
        return named

    def learn(self, identifiers: Mapping[str, dict[str, str]]) -> None:
        """Each export has its own kinds of identifier, so it adds to those of earlier ones."""
        for id, columns in identifiers.items():
            self.identifiers[id] = self.identifiers.get(id, {}) | columns

    def call_late(self, ids: Iterable[str]) -> None:
        """Moodle speaks of what a student last handed in there. Their earlier work stands."""
        for id in ids:
            own = [file for file in self.files if file.owner == id]
            own = [file for file in own if label_of(file.path)] or own
            for file in own:
                if file.batch == max(other.batch for other in own) and not file.excused:
                    file.late = True

    def same_as(self, file: Submission) -> Submission:
        return next((old for old in self.files if _is_the_same(old, file)), file)


def _is_the_same(old: Submission, new: Submission) -> bool:
    """The same work in a later download is no new attempt, and is not late."""
    if old.fingerprint != new.fingerprint:
        return False
    if old.name == new.name and (old.ruled or old.owner == new.owner or old.source == new.source):
        return True
    is_no_surer = bool(new.doubt) or not old.doubt
    return bool(old.fingerprint and old.owner) and old.owner == new.owner and is_no_surer


STORED = Format(
    "dtlab marks",
    2,
    keys={
        MarkBook: "keep penalty identifiers keys uploads adjusted files",
        Submission: "place source name tickets fingerprint batch late excused withdrawn "
        "is_handout owner doubt claimants ruled contents work marks page",
        Contents: "code prose written records",
        CodeCell: "source under error",
        Written: "text value trouble detail earlier unquoted computed others",
        Mark: "outcome share comment slip answer value status",
    },
)


def save_book(book: MarkBook, folder: Path) -> None:
    STORED.save(folder / FILE, book)


def keep_a_copy(folder: Path) -> Path:
    old = next(p for n in count(1) if not (p := folder / f"marks.old{n}.json").exists())
    old.write_bytes((folder / FILE).read_bytes())
    return old
