"""Copy the course, and bring a copy up to date without touching anyone's work.

.dtlab-course.json: {"format": "dtlab course", "version": 1, "lessons": {name: {"file": the hash
of the newest lesson that this folder was given, "cells": the hashes of every one's cells}}}
released.json has the same for dtlab 0.1.0, which kept no record.
"""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from ..data.bundled import is_from_a_site, lessons_for
from ..data.files import beside, write_atomically
from ..wording import DtlabError, refusal
from .folders import edition_in

RECORD = ".dtlab-course.json"
FORMAT = {"format": "dtlab course", "version": 1}


@dataclass
class Copied:
    new: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # among those kept
    replaced: list[str] = field(default_factory=list)
    beside: dict[str, str] = field(default_factory=dict)  # an edited lesson, and the new one


def copy_course(destination: Path, lang: str = "en", update: bool = False) -> Copied:
    if destination.exists() and not destination.is_dir():
        raise refusal("'{path}' is a file. Name a folder for the course.", path=destination)
    if (held := edition_in(destination)) not in (None, lang):
        raise refusal(
            "'{path}' holds the course in the other language. Give --lang {lang}, or name another "
            "folder.",
            path=destination,
            lang=held,
        )
    destination.mkdir(parents=True, exist_ok=True)
    stored, done = _stored(destination / RECORD, update), Copied()
    record = json.loads(Path(__file__).with_name("released.json").read_bytes())[lang] | (
        stored or {}
    )
    for lesson in lessons_for(destination, lang):
        content, path = lesson.read_bytes(), destination / lesson.name
        now, then = fingerprints(content), record.get(lesson.name, {"file": "", "cells": []})
        unedited = [*dict.fromkeys([*then["cells"], *now["cells"]])]
        if not os.path.lexists(path):
            write_atomically(path, content)
            done.new.append(path.name)
        elif now["file"] in (then["file"], fingerprints(_read(path))["file"]):
            done.kept.append(path.name)
        elif update:
            _update(path, content, unedited, done)
        else:
            done.kept.append(path.name)
            if not is_from_a_site(path):  # a site's lessons come from its teacher
                done.outdated.append(path.name)
            continue
        record[lesson.name] = {"file": now["file"], "cells": unedited}
    if stored is not None and record != stored:
        with suppress(DtlabError):  # a read-only course still opens
            write_atomically(
                destination / RECORD, json.dumps(FORMAT | {"lessons": record}).encode()
            )
    return done


def fingerprints(content: bytes) -> dict[str, Any]:
    """Running a lesson changes its file, but not its cells. Jupyter adds empty ones by itself."""
    cells: object = None
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        cells = [edits for cell in json.loads(content)["cells"] if any(edits := _edits(cell))]
    parts = content.replace(b"\r\n", b"\n"), json.dumps(cells).encode()
    file, text = (hashlib.sha256(part).hexdigest()[:16] for part in parts)
    return {"file": file, "cells": [text]}


def _edits(cell: Any) -> list[Any]:
    settings = [cell["metadata"].get(name) or None for name in ("tags", "slideshow")]
    settings[1] = settings[1] and settings[1].get("slide_type") or None
    return ["".join(cell["source"]).strip().replace("\r\n", "\n"), *settings]


def _update(path: Path, content: bytes, unedited: list[str], done: Copied) -> None:
    saved = path.stat().st_mtime
    for n in count():
        place = beside(path, n)
        if not os.path.lexists(place) or fingerprints(_read(place))["cells"][0] in unedited:
            break
    write_atomically(place, content)
    os.utime(place, (saved - n, saved - n))  # dtlab start opens the notebook that was saved last
    if n:
        done.beside[path.name] = place.name
    else:
        done.replaced.append(path.name)


def _read(path: Path) -> bytes:
    """A link is someone's own arrangement, so it counts as edited."""
    return path.read_bytes() if path.is_file() and not path.is_symlink() else b""


def _stored(path: Path, needed: bool) -> dict[str, Any] | None:
    """None if it cannot be read. It is then never replaced."""
    if not path.exists():
        return {}
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        stored = json.loads(path.read_bytes())
        if FORMAT.items() <= stored.items():
            parts = stored["lessons"].items()
            return {n: {"file": each["file"], "cells": list(each["cells"])} for n, each in parts}
    if needed:
        raise refusal(
            "'{path}' is damaged, or comes from a newer dtlab. Delete it, or upgrade.", path=path
        )
    return None
