"""Read what was handed in: folders, files, and zips within zips. Nothing is changed or unpacked."""

import io
import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ...data.decoding import decode
from ...wording import LANGUAGES, refusal
from ..journal import digest
from ..record import WRITE_BELOW, placeholder
from .answers import Work
from .statements import Typed

TICKET = re.compile(rb"dtlab-[0-9a-f]{12}")
NOTEBOOKS = (".ipynb", ".json", ".txt", "")  # browsers and chat programs rename them
WORTH_KEEPING = re.compile(r"(?im)^\W*(?:[qｑ]_?\d|def ).*")  # of a text cell
OURS = '<div class="tex2jax_ignore'  # in every text cell that dtlab writes
ASKED = re.compile(WRITE_BELOW.format(r"(q\d+)"))
LONGEST_WRITTEN = 20_000  # characters
IN_ZIPS = ("utf-8", "gb18030", "big5hkscs")  # names with no declared encoding: macOS, then Windows
MOST_BYTES = 200_000_000  # a notebook that printed for ever can be large
MOST_NESTING = 3
BAD_FILE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(eq=False)
class Submission:
    name: str  # its path within the source
    tickets: Sequence[str] = ()  # the commonest first
    typed: Typed | None = None  # None if it is not a readable notebook
    fingerprint: str = ""  # of what was typed; empty for a kind of file that is not opened
    is_key: bool = False
    source: str = ""  # the name of the folder or zip that it came in
    # The rest is filled in by the mark book.
    batch: int = 0  # the run that brought it
    late: bool = False
    aside: str = ""  # "withdrawn", "renamed", or "replaced" by a file of the same name
    owner: str = ""  # an ID, if the teacher has said whose it is
    work: Work | None = None

    @property
    def path(self) -> str:
        return f"{self.source}/{self.name}"

    @property
    def is_notebook(self) -> bool:
        return self.typed is not None or bool(self.tickets) or ".ipynb" in self.name.lower()


def collect(path: Path, students: Collection[str]) -> list[Submission]:
    """`students` are the names on the roster, which show how a zip's names are encoded."""
    if not path.exists():
        raise refusal("There is no file or folder '{path}'.", path=path)
    root = path.resolve()
    if root.is_dir():
        names = {file: file.relative_to(root).as_posix() for file in sorted(root.rglob("*"))}
    else:
        names = {root: "" if root.suffix.lower() == ".zip" else root.name}
    files = {file: name for file, name in names.items() if file.is_file() and not _is_clutter(name)}
    found = [each for file, name in files.items() for each in _open(file, name, students)]
    for submission in found:
        submission.source = root.parent.name if names.get(root) else root.name
    return found


def read_notebook(name: str, content: bytes) -> Submission:
    """Only the cells' text is needed, so a notebook that breaks the schema is still marked."""
    counts = Counter(TICKET.findall(content.replace(b"\0", b"")))  # even in a broken file
    tickets = [ticket.decode("ascii") for ticket, _ in counts.most_common()]
    try:
        notebook = json.loads(content)
        typed = _typed(notebook)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Submission(name, tickets, fingerprint=digest(content))
    parts = [typed.code, typed.prose, tickets, *filter(None, [typed.written])]
    return Submission(name, tickets, typed, digest(*parts), _is_key(notebook))


def _is_key(notebook: Any) -> bool:
    match notebook:
        case {"metadata": {"dtlab": {"key": True}}}:
            return True
    # The keys of dtlab 0.1.0 do not say so.
    return any(re.fullmatch(r"q\d+-solution", str(cell.get("id"))) for cell in notebook["cells"])


def _typed(notebook: Any) -> Typed:
    def text(cell: Any) -> str:
        return "".join(cell.get("source") or "").replace("\r\n", "\n")

    code = [cell for cell in notebook["cells"] if cell.get("cell_type") == "code"]
    prose = [text(cell) for cell in notebook["cells"] if cell.get("cell_type") != "code"]
    python: list[int] = []
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        python = list(map(int, notebook["metadata"]["language_info"]["version"].split(".")[:2]))
    refused = re.compile(r"'ename': '(Syntax|Indentation|Tab)Error")
    ran = [c.get("execution_count") and not refused.search(str(c.get("outputs"))) for c in code]
    return Typed(
        [text(cell) for cell in code],
        [line for cell in prose for line in WORTH_KEEPING.findall(cell)],
        [str(cell.get("id", "")) for cell in code],
        python,
        [n for n, did in enumerate(ran) if did],
        _written([(cell.get("cell_type"), text(cell)) for cell in notebook["cells"]]),
    )


def _written(cells: list[tuple[str, str]]) -> dict[str, str]:
    """What stands under each written question. Where nothing does, any other text may be it."""
    found: dict[str, list[str]] = {"": []}
    name = ""
    for kind, text in cells:
        if OURS in text:
            name = asked[1] if (asked := ASKED.search(text)) else ""
            found.setdefault(name, [])
        elif (name or kind != "code") and (words := _without_placeholder(text)):
            found[name].append(words)
    strays = found.pop("")
    return {name: "\n".join(parts or strays)[:LONGEST_WRITTEN] for name, parts in found.items()}


def _without_placeholder(text: str) -> str:
    for lang in LANGUAGES:
        text = text.replace(placeholder(lang), "")
    return text.strip()


def _open(path: Path, name: str, students: Collection[str]) -> list[Submission]:
    try:
        with path.open("rb") as file:
            return list((_read if name else _unzip)(name, file, 0, students))
    except BAD_FILE:
        if name:
            return [Submission(name)]
        raise refusal("'{path}' is not a zip file that can be read.", path=path) from None


def _read(
    name: str, file: IO[bytes], depth: int, students: Collection[str]
) -> Iterator[Submission]:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".zip" and depth < MOST_NESTING:
        yield from _unzip(
            name, io.BytesIO(file.read(MOST_BYTES)) if depth else file, depth, students
        )
    elif suffix in NOTEBOOKS or ".ipynb" in name.lower():
        yield read_notebook(name, file.read(MOST_BYTES))
    else:
        yield Submission(name)


def _unzip(
    name: str, file: IO[bytes], depth: int, students: Collection[str]
) -> Iterator[Submission]:
    with zipfile.ZipFile(file) as archive:
        for entry, entry_name in _entry_names(archive, students).items():
            inner = "/".join(filter(None, (name, entry_name.replace("\\", "/"))))
            if inner.endswith("/") or _is_clutter(inner):
                continue
            try:
                with archive.open(entry) as member:
                    yield from _read(inner, member, depth + 1, students)
            except BAD_FILE:
                yield Submission(inner)


def _entry_names(archive: zipfile.ZipFile, students: Collection[str]) -> dict[zipfile.ZipInfo, str]:
    names = {entry: entry.filename for entry in archive.infolist()}
    raw = {e: e.orig_filename.encode("cp437") for e in names if not e.flag_bits & 0x800}
    together = b"\n".join(raw.values())
    if together.isascii():
        return names
    # A few short names are too little to go by, but the roster knows what they should say.
    chinese = [name for name in students if len(name) > 1 and not name.isascii()]
    fitting = (e for e in IN_ZIPS for n in chinese if n.encode(e, "replace") in together)
    with suppress(UnicodeError, ValueError):  # then zipfile's own reading stands
        text = decode(together, next(fitting, None), among=IN_ZIPS)[0]
        names |= dict(zip(raw, text.split("\n"), strict=True))
    return names


def _is_clutter(name: str) -> bool:
    parts = PurePosixPath(name).parts
    hidden = any(part.startswith((".", "~$")) and part not in ("..", ".ipynb") for part in parts)
    return hidden or bool({"__MACOSX", "Thumbs.db", "desktop.ini"} & set(parts))
