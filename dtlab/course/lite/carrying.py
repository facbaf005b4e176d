"""A student's work as one zip. It holds a course folder, such as `dtlab start` opens."""

import io
import json
import os
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath

from ...data import memory
from ...data.bundled import EXPORTED
from ...data.zips import BAD_FILE, open_zip
from ...wording import DtlabError, listing, refusal, say
from ..copying import RECORD, fingerprints
from ..traces import RUN

TOP, REPLACED = "dtlab-work", "replaced"
MOST_MEGABYTES = 200
CLUTTER = {"__pycache__", "__MACOSX", ".ipynb_checkpoints", ".DS_Store"}
NO_DATE = 1980  # a zip's first year, which the site's own files have until they are changed


def files_in(folder: Path) -> dict[str, Path]:
    found = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {place.as_posix(): path for place, path in found.items() if not CLUTTER & {*place.parts}}


def take_away(course: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in files_in(course).items():
            archive.write(path, f"{TOP}/{name}")
    return packed.getvalue()


def bring_back(packed: bytes, course: Path) -> str:
    """Progress is merged. Any other file takes its place, and work that stood there is kept."""
    brought, new, aside, theirs = _unpacked(packed), {}, [], []
    record = brought.pop(RECORD, b"") + brought.pop(f"zh/{RECORD}", b"")
    if any(_is_chinese_for(course / name, content) for name, content in brought.items()):
        brought = {f"zh/{name}": content for name, content in brought.items()}
    for name, content in brought.items():
        here = path.read_bytes() if (path := course / name).is_file() else b""
        if path.is_file() and content == here or _was_never_begun(content, here, record):
            continue
        if here and path.name == memory.FILE:
            content = memory.merged(here, content)
        elif here and path.suffix != ".ipynb" and not path.stat().st_mtime:
            # An old copy of the teacher's table or exercises would undo their corrections.
            theirs.append(name := _free_place(name, course))
        new[name] = content
    for name, content in new.items():  # only now, since a refusal must change nothing
        if (path := course / name).is_file() and _would_lose(path, content):
            aside.append(place := _free_place(name, course))
            _write(course / place, path.read_bytes())
        _write(path, content)
    news = [say("Your work is back. Run a lesson's cells again to go on with it.")]
    if shown := [name for name in aside if "/." not in name]:
        news.append(say("What it replaced is kept as {names}.", names=listing(shown, 3)))
    if theirs:
        names = listing(theirs, 3)
        news.append(say("Your teacher's files stay as they are. Yours are {names}.", names=names))
    return " ".join(news)


def _unpacked(packed: bytes) -> dict[str, bytes]:
    """Without the folder around them, and without the files that nobody has changed."""
    try:
        with open_zip(io.BytesIO(packed)) as archive:
            places = {e: PurePosixPath(e.filename.replace("\\", "/")) for e in archive.infolist()}
            places = {e: p for e, p in places.items() if not (e.is_dir() or CLUTTER & {*p.parts})}
            if sum(entry.file_size for entry in places) > MOST_MEGABYTES * 10**6:
                raise refusal("That zip holds more than {n} MB.", n=MOST_MEGABYTES)
            contents = {entry: archive.read(entry) for entry in places}
    except DtlabError:
        raise
    except BAD_FILE:
        places = {}
    is_inside = not any(place.is_absolute() or ".." in place.parts for place in places.values())
    if not (is_inside and any(place.suffix == ".ipynb" for place in places.values())):
        raise refusal(
            "That is not a zip of a course folder. Choose the one that Download my work gave you."
        )
    top = Path(os.path.commonpath([place.parent for place in places.values()])).as_posix()
    changed = (entry for entry in places if entry.date_time[0] > NO_DATE)
    return {places[entry].relative_to(top).as_posix(): contents[entry] for entry in changed}


def _metadata(content: bytes) -> Mapping:
    with suppress(ValueError, LookupError, TypeError):
        return dict(json.loads(content)["metadata"])
    return {}


def _cells(notebook: bytes) -> str:
    return fingerprints(notebook)["cells"][0]


def _is_chinese_for(lesson: Path, content: bytes) -> bool:
    """An installed Chinese course has its lessons at the top, where a site has the English."""
    here = _metadata(lesson.read_bytes()) if lesson.is_file() else {}
    old, new = (each.get("dtlab", {}).get("lang") for each in (here, _metadata(content)))
    return EXPORTED in here and old != "zh" and new == "zh"


def _was_never_begun(lesson: bytes, here: bytes, record: bytes) -> bool:
    """Is it still as some export, or `dtlab start`, gave it? It must then replace nothing."""
    if not _metadata(lesson) or RUN.encode() in lesson:
        return False
    editions = [_metadata(each).get(EXPORTED) for each in (lesson, here)]
    return _cells(lesson) in editions or _cells(lesson).encode() in record


def _would_lose(path: Path, new: bytes) -> bool:
    old = path.read_bytes()
    if path.suffix == ".ipynb" and _metadata(old):
        return _cells(old) not in (_cells(new), _metadata(old).get(EXPORTED))
    return old != new


def _free_place(name: str, course: Path) -> str:
    places = (f"{REPLACED}{f'-{n}' if n > 1 else ''}/{name}" for n in count(1))
    return next(place for place in places if not (course / place).exists())


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
