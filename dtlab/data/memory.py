"""What a student has done, kept in the course folder from one day to the next.

{"format": "dtlab progress", "version": 1, "exercises": {"5.4": "right" or "tried"},
 "explorers": {name and a fingerprint of the table: the moves made},
 "stills": {the same: {"text/html" or "text/plain": the explorer after its last move}},
 "guesses": {a cell's id and the guess's place in that cell: what was typed},
 "uploads": {a file, a sheet or a table: what was settled about it; see explore/sources.py}}

Any part may be absent. A part that this dtlab does not know is left as it is.
"""

import hashlib
import json
import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..wording import DtlabError, refusal
from .files import write_atomically

FILE = ".dtlab-progress.json"
FORMAT = {"format": "dtlab progress", "version": 1}
PARTS = ("exercises", "explorers", "stills", "guesses", "uploads")
FORGET = "DTLAB_FORGET"  # set while notebooks are checked or refreshed, which must start clean
LESSONS = "[0-9][0-9]_*.ipynb"

# What could not be written, as in a read-only folder. It lasts as long as this Python.
_unsaved: dict[tuple[Path, str], dict[str, Any]] = defaultdict(dict)


def is_off() -> bool:
    return bool(os.environ.get(FORGET))


def recall(part: str, folder: Path = Path()) -> dict[str, Any]:
    if is_off():
        return {}
    return (_stored(folder) or {}).get(part, {}) | _unsaved[folder.absolute(), part]


def keep(part: str, name: str, value: Any) -> None:
    if is_off() or recall(part).get(name) == value:
        return
    unsaved = _unsaved[Path.cwd(), part]
    unsaved[name] = value
    if (stored := _stored()) is not None:  # a file that cannot be read is never replaced
        stored[part] = stored.get(part, {}) | unsaved
        with suppress(DtlabError):
            write_atomically(FILE, json.dumps(stored).encode())
            unsaved.clear()


def merged(old: bytes, new: bytes) -> bytes:
    """Two progress files as one. Where they differ the new one counts, but right stays right."""
    first, second = _parsed(old), _parsed(new)
    if first is None or second is None:
        raise refusal("{file} is damaged, or comes from a newer dtlab.", file=FILE)
    both = first | second | {part: first.get(part, {}) | second.get(part, {}) for part in PARTS}
    both["exercises"] |= {n: s for n, s in first.get("exercises", {}).items() if s == "right"}
    return json.dumps(both).encode()


def fingerprint(content: bytes | str) -> str:
    content = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(content).hexdigest()[:12]


def in_a_course() -> bool:
    return any(Path().glob(LESSONS))


def is_lasting() -> bool:
    return _stored() is not None and not any(
        v for (at, _), v in _unsaved.items() if at == Path.cwd()
    )


def _stored(folder: Path = Path()) -> dict[str, Any] | None:
    """None if the file is damaged, or comes from a newer dtlab."""
    if not (folder / FILE).exists():
        return dict(FORMAT)
    with suppress(OSError):
        return _parsed((folder / FILE).read_bytes())
    return None


def _parsed(content: bytes) -> dict[str, Any] | None:
    with suppress(ValueError, AttributeError):
        stored = json.loads(content)
        parts = [stored.get(part, {}) for part in PARTS]
        if FORMAT.items() <= stored.items() and all(isinstance(part, dict) for part in parts):
            return dict(stored)
    return None
