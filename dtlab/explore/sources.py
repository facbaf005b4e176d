"""A file that a student gave to Upload, and what is kept of their work on it.

The progress file's "uploads" has a record for each of these, so that none can take another's:

a file      {"sheet": the menu's value}
its sheet   {"header", "encoding", "separator", "decimal", "missing": each control's value}
its table   {"kinds": {column: kind}, "target": column, "edits": with rows counted from 1}
a tree      {"moves": those of GrowByHand}
"""

import base64
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from ..data import memory
from ..wording import label
from .edits import Edit, new_row_names

MOST_KEPT_MEGABYTES = 2  # every move in every lesson rewrites the progress file
Record = dict[str, Any]


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes | str  # a file's, or pasted text

    @cached_property
    def key(self) -> str:
        return f"{memory.fingerprint(self.content)} {self.name}"

    @property
    def is_too_large_to_keep(self) -> bool:
        return len(self.content) > MOST_KEPT_MEGABYTES * 10**6

    @cached_property
    def packed(self) -> Record:
        if self.is_too_large_to_keep:
            return {"name": self.name}
        if isinstance(self.content, str):
            return {"name": self.name, "text": self.content}
        return {"name": self.name, "base64": base64.b64encode(self.content).decode("ascii")}


def unpacked(packed: Record) -> Source | None:
    """None if only its name was kept."""
    if "base64" in packed:
        return Source(packed["name"], base64.b64decode(packed["base64"]))
    return Source(packed["name"], packed["text"]) if "text" in packed else None


class Records:
    """In the progress file if they have a name to go under, and otherwise only here."""

    def __init__(self, name: str | None) -> None:
        self._name = None if memory.is_off() else name
        self._here: dict[str, Record] = {}

    def __getitem__(self, key: str) -> Record:
        if self._name is None:
            return self._here.get(key, {})
        return dict(memory.recall("uploads").get(f"{self._name} {key}", {}))

    def __setitem__(self, key: str, record: Record) -> None:
        if self._name is None:
            self._here[key] = record
        else:
            memory.keep("uploads", f"{self._name} {key}", record)


def respelled(work: Record, old: pd.DataFrame, new: pd.DataFrame) -> Record:
    """A table's record, for the same cells as another encoding spells them."""
    before, after = ([*table.columns, *table.to_numpy().flat] for table in (old, new))
    words = {was: now for was, now in zip(before, after, strict=True) if isinstance(now, str)}
    return {
        "kinds": {words.get(name, name): kind for name, kind in work["kinds"].items()},
        "target": words.get(work["target"], work["target"]),
        "edits": [[*edit[:2], *(words.get(w, w) for w in edit[2:])] for edit in work["edits"]],
    }


def renamed(edits: list[Edit], old: pd.Index, new: pd.Index) -> list[Edit]:
    """For the same rows under other names, as when a column of IDs begins to name them."""
    names, spare = dict(zip(map(label, old), map(label, new), strict=True)), new_row_names(new)
    found = []
    for action, row, *rest in edits:
        if action == "add":
            names[row] = next(spare)
        found.append([action, names.get(row, row), *rest])
    return found
