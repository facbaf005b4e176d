"""Whose is each file? A platform's label says, or an identifier or name in its path, or its ticket.

None outweighs another. Where they disagree, the file carries a doubt until the teacher rules.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from ...wording import listing, say
from ..identities import LONG, PARTICIPANT, Directory, atoms, identifiers, name_keys, squashed
from ..record import Student
from .collecting import Submission

WORD = (
    r"(?:[^\W_]|[\u0300-\u1dff\u200c\u200d\u3099\u309a])+"  # \w lacks the vowels of Hindi or Thai
)
LABELS = {  # each is matched at the start of a part of the path
    "Moodle": r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z]+",
    "Blackboard": r"(?P<name>.+?)_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})(?=_|\.txt$)",
    "Canvas": rf"(?=.*\.)(?:LATE_(?=anon_))?(?P<name>{WORD}(?:_(?!\d+_){WORD})*?)(?:_LATE)?"
    r"_(?P<number>\d+|(?<=anon_)[^\W_]+)(_\d+_|_(?=(text|link)\.html$))",
}
MOST_ATOMS = 12  # in one name or identifier


@dataclass(frozen=True)
class Label:
    """What a platform put in front of a file's own name. The student cannot change it."""

    platform: str
    text: str
    name: str  # on Blackboard: the assignment's title, then the username
    number: str = ""
    time: str = ""

    @property
    def late(self) -> bool:
        return self.platform == "Canvas" and "LATE" in self.text.split("_")

    @property
    def is_anonymous(self) -> bool:
        """No export has the number that Canvas then gives, so only the ticket can tell."""
        return self.platform == "Canvas" and self.name == "anon"


def label_of(path: str) -> Label | None:
    source, *parts = path.split("/")
    for part in [*parts, source]:  # the source is last: a teacher's folder may look like a label
        for platform, pattern in LABELS.items():
            if found := re.match(pattern, part):
                return Label(platform, found[0], **found.groupdict(""))
    return None


class Owners:
    def __init__(self, students: Sequence[Student]) -> None:
        self.directory = Directory(students)
        self.by_ticket = {student.ticket: student.id for student in students}
        self.words: dict[str, set[str]] = defaultdict(set)
        self.fields: dict[tuple[str, str], set[str]] = defaultdict(set)  # of each platform's label
        for student in students:
            others = identifiers(student.columns)
            telling = [v for v in others.values() if len(v) >= LONG or not v.isdigit()]
            for value in {student.id, student.stem, *telling}:
                self.words[squashed(atoms(value))].add(student.id)
                self.fields["Blackboard", value.casefold()].add(student.id)
            for key in name_keys(student.name):
                self.words[key].add(student.id)
            for heading, value in others.items():
                if heading == "ID":
                    self.fields["Canvas", value].add(student.id)
                elif number := PARTICIPANT.match(value):
                    self.fields["Moodle", number[1]].add(student.id)

    def set_for(self, file: Submission) -> list[str]:
        return [self.by_ticket[ticket] for ticket in file.tickets if ticket in self.by_ticket]

    def sender(self, label: Label) -> set[str] | None:
        """Those whom all of a label fits. None if it is not known."""
        return set.intersection(*found) if (found := self._senders(label)) else None

    def decide(self, files: Sequence[Submission]) -> None:
        """Give an owner to each file that has no certain one yet."""
        within: dict[str, set[str]] = defaultdict(set)  # whose work each folder holds
        for file in files:
            named = [min(ids) for _, ids in self._in_path(file)]
            for folder in PurePosixPath(file.whole_path).parents:
                within[str(folder)].update(self.set_for(file)[:1] or named[-1:])
        for file in files:
            if not file.ruled and (file.doubt or not file.owner):
                self._decide(file, [ids for at, ids in self._in_path(file) if len(within[at]) < 2])

    def _decide(self, file: Submission, named: list[set[str]]) -> None:
        tickets, label = self.set_for(file), label_of(file.path)
        senders = self._senders(label) if label else named
        label = None if label and label.is_anonymous else label
        evidence = senders or [{id} for id in tickets] or [set()]
        agreed = set.intersection(*evidence)
        fitting = agreed or evidence[0]
        fitting = fitting.intersection(tickets) or fitting  # a ticket chooses between namesakes
        owner = min(fitting) if len(fitting) == 1 else ""
        # But not under a label: they may have sent each other's, and the platform knows better.
        is_certain = bool(agreed and owner) and owner in (tickets or [owner])
        is_certain = is_certain and not (label and (len(agreed) > 1 or not senders))
        file.claimants = [] if is_certain else sorted(set(tickets).union(*evidence))
        if owner != file.owner:
            file.owner, file.marks = owner, {}
        file.doubt = self._doubt(file, None if senders else label)

    def _doubt(self, file: Submission, unknown: Label | None) -> str:
        if unknown:
            return say(
                "Its sender, '{label}', is not on the roster. Give the platform's export to "
                "--gradebook or to dtlab assign, and dtlab will know its names.",
                label=unknown.text,
            )
        claimants, set_for = (
            listing((self.directory.by_id[id].title for id in ids), 4)
            for ids in (file.claimants, self.set_for(file))
        )
        words = [say("It could be from any of {students}.", students=claimants)]
        words += [say("It holds the ticket of {other}.", other=set_for)] if set_for else []
        return " ".join(words) if claimants else ""

    def _senders(self, label: Label) -> list[set[str]]:
        """Whom each field of a label fits, the surest first."""
        if label.is_anonymous:
            return []
        values = [label.number]
        if label.platform == "Blackboard":  # both the title and the username may hold a _
            values = [label.name.split("_", n)[-1] for n in range(label.name.count("_") + 1)]
        by_field = (self.fields.get((label.platform, value.casefold())) for value in values)
        found = [next(filter(None, by_field), set()), self.directory.named(label.name)]
        return list(filter(None, found)) or list(self._named(label.name))

    def _in_path(self, file: Submission) -> Iterator[tuple[str, set[str]]]:
        """Each folder or file name that names someone, from the outermost inwards."""
        at = file.place
        for part in file.path.split("/"):
            at = f"{at}/{part}"
            yield from ((at, ids) for ids in self._named(part))

    def _named(self, text: str) -> Iterator[set[str]]:
        """Whole names and identifiers. A very short one must be all of the text: see "hw (1)"."""
        parts, whole = atoms(text), squashed(atoms(PurePosixPath(text).stem))
        while parts:
            lengths = range(min(len(parts), MOST_ATOMS), 0, -1)  # 张三丰 before 张三
            length = next((n for n in lengths if squashed(parts[:n]) in self.words), 0)
            word = squashed(parts[:length])
            if length and (word == whole or len(word) > 1 + word.isascii()):
                yield self.words[word]
            parts = parts[length or 1 :]
