"""Whose is each file? The ticket inside says whom it was set for; its path, who handed it in.

A platform's label outranks everything else. Where the rest disagrees, the claim carries a doubt.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ...wording import listing, say
from ..identities import LONG, PARTICIPANT, Directory, atoms, identifiers, name_keys, squashed
from ..record import Student
from .collecting import Submission
from .platforms import Label, label_of

MOST_ATOMS = 12  # in one name or identifier
COUNTING = re.compile(r"\(\d+\)|(?<=[^\W\d_])\d{1,2}(?!\d)")  # "homework (1)", "week3"


@dataclass(frozen=True)
class Mention:
    place: tuple[str, str, int]  # the folder, the word, and which occurrence of it
    ids: frozenset[str]  # namesakes share a mention
    strong: bool


@dataclass
class Claim:
    id: str  # empty if the file is nobody's
    doubt: str = ""  # for the teacher
    rivals: set[str] = field(default_factory=set)  # a doubt only if they handed in nothing else


class Owners:
    def __init__(self, students: Sequence[Student]) -> None:
        self.directory = Directory(students)
        self.by_ticket = {student.ticket: student.id for student in students}
        self.words: dict[str, set[str]] = defaultdict(set)
        self.labels: dict[tuple[str, str], set[str]] = defaultdict(set)  # by platform and field
        for student in students:
            others = identifiers(student.columns)
            telling = [v for v in others.values() if len(v) >= LONG or not v.isdigit()]
            for value in {student.id, student.stem, *telling}:
                self.words[squashed(atoms(value))].add(student.id)
                self.labels["Blackboard", value.casefold()].add(student.id)
            for key in name_keys(student.name):
                self.words[key].add(student.id)
            for heading, value in others.items():
                if heading == "ID":
                    self.labels["Canvas", value].add(student.id)
                elif number := PARTICIPANT.match(value):
                    self.labels["Moodle", number[1]].add(student.id)

    def set_for(self, file: Submission) -> list[str]:
        return [self.by_ticket[ticket] for ticket in file.tickets if ticket in self.by_ticket]

    def claims(self, files: Sequence[Submission]) -> dict[Submission, Claim]:
        mentions = {file: list(self._mentions(file.path)) for file in files}
        shared = self._shared(mentions)
        named = {file: [m for m in mentions[file] if m.place not in shared] for file in files}
        claims = {file: self._claim(file, named[file]) for file in files}
        # Whoever handed in their own notebook is unlikely to have sent another's as well.
        present = {c.id for f, c in claims.items() if c.id in self.set_for(f) and not f.aside}
        for file, claim in claims.items():
            set_for = self.set_for(file)
            by_path_alone = not (file.owner or label_of(file.path))
            if by_path_alone and set_for and claim.id not in set_for and claim.id in present:
                claims[file] = Claim(set_for[0], self._could_be({set_for[0], claim.id}))
            elif claim.id and (absent := claim.rivals - present - {claim.id}):
                claim.doubt = claim.doubt or self._could_be({claim.id, *absent})
        return claims

    def _shared(self, mentions: dict[Submission, list[Mention]]) -> set[tuple[str, str, int]]:
        """A word that stands over the work of several others is a collector's name, or a date."""
        others: dict[tuple[str, str, int], set[str]] = defaultdict(set)
        for file, found in mentions.items():
            nearest = [min(m.ids) for m in reversed(found) if m.strong]
            for mention in found:
                others[mention.place] |= set((self.set_for(file) or nearest)[:1]) - mention.ids
        return {place for place, ids in others.items() if len(ids) > 1}

    def _claim(self, file: Submission, mentions: list[Mention]) -> Claim:
        if file.owner:
            return Claim(file.owner)
        set_for, label = self.set_for(file), label_of(file.path)
        if label and (senders := self._senders(label)):
            claim = self._among(senders[0], set_for)
            if not all(claim.id in ids for ids in senders):
                claim.doubt = self._could_be(set().union(*senders))
            return claim
        named = [mention.ids for mention in mentions if mention.strong]
        hinted = {id for mention in mentions for id in mention.ids}
        if named:
            claim = self._among(frozenset.intersection(*named) or named[0], set_for)
        else:
            claim = Claim(set_for[0]) if set_for else self._among(frozenset(hinted), [])
            claim.doubt = self._could_be(set(set_for)) if len(set_for) > 1 else claim.doubt
        if claim.id in set_for or not set_for:
            claim.rivals |= hinted
        if not set_for and not all(claim.id in ids for ids in named):
            claim.doubt = self._could_be(hinted)
        if label and claim.id:
            claim.doubt = say(
                "Its sender, '{label}', is not on the roster. Give the platform's export to "
                "--gradebook or to dtlab assign, and dtlab will know its names.",
                label=label.text,
            )
        return claim

    def _senders(self, label: Label) -> list[frozenset[str]]:
        """Whom each field of a label fits, the surest first. Together if they agree."""
        fields = [label.number]
        if label.platform == "Blackboard":  # both the title and the username may hold a _
            fields = [label.name.split("_", n)[-1] for n in range(label.name.count("_") + 1)]
        by_field = next(
            filter(None, (self.labels.get((label.platform, f.casefold())) for f in fields)), ()
        )
        found = [frozenset(ids) for ids in (by_field, self.directory.named(label.name)) if ids]
        found = found or [m.ids for m in self._mentions(label.text) if m.strong]
        return [agreed] if found and (agreed := frozenset.intersection(*found)) else found

    def _among(self, ids: frozenset[str], set_for: list[str]) -> Claim:
        """The ticket chooses between namesakes. With no ticket to do so, nobody is chosen."""
        fitting = [id for id in set_for if id in ids] or (list(ids) if len(ids) == 1 else [])
        if fitting:
            return Claim(fitting[0], rivals=set(ids))
        return Claim("", self._could_be(set(ids)) if ids else "")

    def _mentions(self, path: str) -> Iterator[Mention]:
        """Every student whom a path names, from the outermost folder inwards."""
        parts = path.split("/")
        for depth, part in enumerate(parts):
            whole = {squashed(atoms(text)) for text in (part, PurePosixPath(part).stem)}
            uncounted, seen = atoms(COUNTING.sub(" ", part)), Counter[str]()
            for word in self._words_in(atoms(part)):
                strong = word in whole or len(word) >= (LONG if word.isascii() else 2)
                seen[word] += 1
                if strong or not word.isdigit() or word in uncounted:
                    place = ("/".join(parts[:depth]), word, seen[word])
                    yield Mention(place, frozenset(self.words[word]), strong)

    def _words_in(self, parts: list[str]) -> Iterator[str]:
        while parts:
            lengths = range(min(len(parts), MOST_ATOMS), 0, -1)  # 张三丰 before 张三
            length = next((n for n in lengths if squashed(parts[:n]) in self.words), 0)
            if length:
                yield squashed(parts[:length])
            parts = parts[length or 1 :]

    def _could_be(self, ids: set[str]) -> str:
        titles = [self.directory.by_id[id].title for id in sorted(ids)]
        return say("It could be from any of {students}.", students=listing(titles, 4))
