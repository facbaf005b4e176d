"""Whose is each file? The ticket inside says whom it was set for; its path, who handed it in."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from ..record import Student
from .collecting import Submission

LONG_ID = 5  # a shorter one could be the 1 of "homework (1)", or a year


class Owners:
    def __init__(self, students: Sequence[Student]) -> None:
        self.by_ticket = {student.ticket: student for student in students}
        self.by_stem = {student.stem: student for student in students}
        self.sure: dict[str, list[Student]] = defaultdict(list)
        self.unsure: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            words = self.sure if len(student.id) >= LONG_ID else self.unsure
            words[_plain(student.stem)].append(student)
            name = _plain(student.name)
            if len(name) >= (5 if name.isascii() else 2):
                self.sure[name].append(student)
        self.patterns = [(_any_of(words), words) for words in (self.sure, self.unsure)]

    def set_for(self, submission: Submission) -> list[Student]:
        return [self.by_ticket[t] for t in submission.tickets if t in self.by_ticket]

    def sort(self, files: Sequence[Submission]) -> tuple[dict[str, list[Submission]], list[str]]:
        """Each ID's files, and the names of the notebooks that are nobody's."""
        owned, strays = defaultdict(list), []
        # A folder around everything may be named after whoever collected the work.
        tops = {file.name.partition("/")[0] + "/" for file in files}
        several = len({t for file in files for t in file.tickets[:1]}) > 1
        top = tops.pop() if len(tops) == 1 and several else ""
        for file in files:
            if student := self._owner(file, file.name.removeprefix(top)):
                owned[student.id].append(file)
            elif file.is_notebook or file.name.lower().endswith((".zip", ".rar", ".7z")):
                strays.append(file.name)
        return owned, strays

    def _owner(self, file: Submission, path: str) -> Student | None:
        set_for = self.set_for(file)
        sure, unsure = (
            [words[word] for word in pattern.findall(_plain(path))]
            for pattern, words in self.patterns
        )
        parts = [PurePosixPath(part).stem for part in path.split("/")]
        exact = [[self.by_stem[part]] for part in parts if part in self.by_stem]
        # An LMS puts the sender's name or ID before the file's own name, so the first one counts.
        for named in sure + exact:
            if fitting := [s for s in set_for if s in named] or (len(named) == 1 and named):
                return fitting[0]
        if set_for:
            return set_for[0]
        guesses = {student.id: student for named in unsure for student in named}
        return guesses.popitem()[1] if len(guesses) == 1 else None


def _plain(text: str) -> str:
    return re.sub(r"[\s_,]+", " ", unicodedata.normalize("NFKC", text).casefold()).strip()


def _any_of(words: dict[str, list[Student]]) -> re.Pattern[str]:
    def whole(word: str) -> str:  # 张三 may touch an ID, but 007 may not touch another digit
        before, after = (c.isascii() and c.isalnum() for c in (word[0], word[-1]))
        return "(?<![a-z0-9])" * before + re.escape(word) + "(?![a-z0-9])" * after

    longest_first = sorted(filter(None, words), key=len, reverse=True)
    return re.compile("|".join(map(whole, longest_first)) or "(?!)")
