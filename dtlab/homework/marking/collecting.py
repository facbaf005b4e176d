"""Read what was handed in: folders, files, and zips within zips. Nothing is changed or unpacked."""

import io
import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from ...data.decoding import decode
from ...wording import refusal

TICKET = re.compile(rb"dtlab-[0-9a-f]{12}")
NOTEBOOKS = (".ipynb", ".json", ".txt", "")  # browsers and chat programs rename them
MOST_BYTES = 200_000_000  # a notebook that printed for ever can be large
MOST_NESTING = 3
BAD_FILE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Submission:
    name: str  # its path within what the teacher named
    tickets: Sequence[str] = ()  # the commonest first
    code: Sequence[str] | None = None  # None if it is not a readable notebook
    prose: Sequence[str] = ()

    @property
    def is_notebook(self) -> bool:
        return self.code is not None or bool(self.tickets) or ".ipynb" in self.name.lower()


def collect(paths: Sequence[Path], leave_out: Sequence[Path]) -> list[Submission]:
    found: dict[Path, str] = {}
    for path in paths:
        if not path.exists():
            raise refusal("There is no file or folder '{path}'.", path=path)
        root = path.resolve()
        if root.is_file():
            found[root] = "" if root.suffix.lower() == ".zip" else root.name
            continue
        # The keys and blanks are not submissions, unless they are what the teacher named.
        skipped = [other.resolve() for other in leave_out]
        skipped = [other for other in skipped if not root.is_relative_to(other)]
        for file in sorted(root.rglob("*")):
            if file.is_file() and not any(map(file.is_relative_to, skipped)):
                found.setdefault(file, file.relative_to(root).as_posix())
    return [s for file, name in found.items() if not _is_clutter(name) for s in _open(file, name)]


def _open(path: Path, name: str) -> list[Submission]:
    try:
        with path.open("rb") as file:
            return list(_read(name, file, 0) if name else _unzip(name, file, 0))
    except BAD_FILE:
        if name:
            return [Submission(name)]
        raise refusal("'{path}' is not a zip file that can be read.", path=path) from None


def _read(name: str, file: IO[bytes], depth: int) -> Iterator[Submission]:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".zip" and depth < MOST_NESTING:
        yield from _unzip(name, io.BytesIO(file.read(MOST_BYTES)) if depth else file, depth)
    elif suffix in NOTEBOOKS or ".ipynb" in name.lower():
        yield _notebook(name, file.read(MOST_BYTES))
    else:
        yield Submission(name)


def _unzip(name: str, file: IO[bytes], depth: int) -> Iterator[Submission]:
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            inner = "/".join(filter(None, (name, _entry_name(entry))))
            if entry.is_dir() or _is_clutter(inner):
                continue
            try:
                with archive.open(entry) as member:
                    yield from _read(inner, member, depth + 1)
            except BAD_FILE:
                yield Submission(inner)


def _entry_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:  # no encoding declared: macOS means UTF-8, Chinese Windows GBK
        with suppress(UnicodeError):  # then zipfile's own reading stands
            name = decode(name.encode("cp437"), among=["utf-8", "gb18030"])[0]
    return name.replace("\\", "/")


def _is_clutter(name: str) -> bool:
    parts = PurePosixPath(name).parts
    hidden = any(part.startswith(".") and part not in ("..", ".ipynb") for part in parts)
    return hidden or bool({"__MACOSX", "Thumbs.db", "desktop.ini"} & set(parts))


def _notebook(name: str, content: bytes) -> Submission:
    """Only the cells' text is needed, so a notebook that breaks the schema is still marked."""
    counts = Counter(TICKET.findall(content.replace(b"\0", b"")))  # even in a broken file
    tickets = [ticket.decode("ascii") for ticket, _ in counts.most_common()]
    try:
        cells = json.loads(content)["cells"]
        texts = [(cell.get("cell_type"), "".join(cell.get("source") or "")) for cell in cells]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Submission(name, tickets)
    code = [text for kind, text in texts if kind == "code"]
    return Submission(name, tickets, code, [text for kind, text in texts if kind != "code"])
