"""The files that dtlab has written in a folder, so that it never replaces one that was edited.

One line of JSON for each, only ever added to, so an interruption spoils at most the last line:
{"version": 1, "wrote": hash of a file's name and content}
"""

import hashlib
import json
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..data.files import beside
from ..data.ledger import Ledger
from ..wording import DtlabError, say

FILE, VERSION = "journal.jsonl", 1
MOST_RETRIES = 3


def digest(*parts: object) -> str:
    chunks = [part if isinstance(part, bytes) else json.dumps(part).encode() for part in parts]
    return hashlib.sha256(b"\0".join(chunks)).hexdigest()[:32]


class Journal(Ledger):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.path = folder / FILE
        self.diverted: dict[Path, Path] = {}  # a file that was left alone → the one beside it
        self._written: set[str] = set()
        for line in self.path.read_bytes().splitlines() if self.path.exists() else []:
            with suppress(ValueError, LookupError, TypeError):
                self._written.add(json.loads(line)["wrote"])

    def knows(self, name: str, content: bytes) -> bool:
        return digest(name, content) in self._written

    def note(self, name: str, content: bytes) -> None:
        if not self.knows(name, content):
            self._written.add(mark := digest(name, content))
            # The line break goes first, to end a line that an interruption left half written.
            with self.path.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps({"version": VERSION, "wrote": mark}))

    def write(self, name: str, content: bytes) -> Path:
        """Replace a file only if it is as dtlab left it. Otherwise write NAME.new.EXT beside it.

        The same goes for a file that Excel has open, which Windows will not replace.
        """
        wanted, failures = self.folder / name, 0
        self.note(name, content)  # first, so that an interruption cannot make it look edited
        for n in count():
            path = beside(wanted, n)
            try:
                if self.write_unless_edited(name, content, path):
                    break
            except (DtlabError, OSError):
                if (failures := failures + 1) >= MOST_RETRIES:
                    raise
        if path != wanted:
            self.diverted[wanted] = path
        return path

    def news(self) -> list[str]:
        return [
            say("{old} is edited or open, so it was left alone. See {new}", old=old, new=new)
            for old, new in self.diverted.items()
        ]
