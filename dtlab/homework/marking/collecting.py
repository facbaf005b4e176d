"""Read what was handed in: folders, files, and zips within zips. Nothing is changed or unpacked."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ...data.zips import BAD_FILE, open_zip
from ...exercises.judging import Mark
from ...wording import refusal
from .. import record
from ..journal import digest
from .cells import OURS, Contents, contents_of, text_of
from .essays import Essay, essays_of
from .typed import Written

TICKET = re.compile(rb"dtlab-[0-9a-f]{12}")
UNPACKS = b"print(unpack(my_id, "  # in the notebook that is posted
SOLUTION = re.compile(r"q\d+-solution")  # the id of a key's cell
NOTEBOOKS = (".ipynb", ".json", ".txt", "")  # browsers and chat programs rename them
# What dtlab writes in an assignment's folder. The teacher may keep submissions there too.
DTLABS_OWN = re.compile(
    r"(students|keys(\.old\d+)?|sheets|feedback|upload|trial)/.*|(assignment|journal|marks|grades|summary"
    r"|written(-\d+)?|adjustments|handout|all-sheets|all-keys)\.[^/]*"
)
MOST_BYTES = 200_000_000  # a notebook that printed for ever can be large
MOST_NESTING = 3


@dataclass(eq=False)
class Submission:
    name: str  # its path within the source
    tickets: Sequence[str] = ()  # the commonest first
    contents: Contents | None = None  # None if it is not a readable notebook
    fingerprint: str = ""  # empty for a kind of file that is not opened
    is_key: bool = False
    source: str = ""  # the name of the folder or zip that it came in
    place: str = ""  # where that was
    is_handout: bool = False  # the notebook that was posted, which only unpacks the homework
    # The rest is decided once, and kept in the mark book.
    batch: int = 0  # the run that brought it
    late: bool = False
    excused: bool = False  # by the teacher, whatever a platform says
    withdrawn: bool = False
    owner: str = ""  # a student's ID
    doubt: str = ""  # about the owner, in words
    claimants: Sequence[str] = ()  # whose it could be, if there is doubt
    ruled: bool = False  # the owner is not to be worked out again
    work: dict[str, Written] = field(default_factory=dict)
    marks: dict[str, Mark] = field(default_factory=dict)  # empty if it is not this homework
    page: str = ""  # its feedback, if only that and its marks are known
    essays: dict[str, Essay] = field(default_factory=dict)  # its written answers, to be shown

    @property
    def path(self) -> str:
        return f"{self.source}/{self.name}"

    @property
    def whole_path(self) -> str:
        return f"{self.place}/{self.path}"


def collect(path: Path) -> list[Submission]:
    if not path.exists():
        raise refusal("There is no file or folder '{path}'.", path=path)
    root = path.resolve()
    if root.is_dir():
        names = {file: file.relative_to(root).as_posix() for file in sorted(root.rglob("*"))}
    else:
        names = {root: "" if root.suffix.lower() == ".zip" else root.name}
    files = {file: name for file, name in names.items() if file.is_file() and not _is_clutter(name)}
    found = [each for file, name in files.items() for each in _open(file, name)]
    source = root.parent if names.get(root) else root
    for submission in found:
        submission.source, submission.place = source.name, source.parent.as_posix().rstrip("/")
    return _without_dtlabs_own(found)


def read_notebook(name: str, content: bytes) -> Submission:
    counts = Counter(TICKET.findall(content.replace(b"\0", b"")))  # even in a broken file
    tickets = [ticket.decode("ascii") for ticket, _ in counts.most_common()]
    try:
        notebook = json.loads(content)
        contents = contents_of(notebook["cells"])
        essays = essays_of(notebook["cells"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Submission(name, tickets, fingerprint=digest(content))
    fingerprint = fingerprint_of(contents, tickets)
    return Submission(name, tickets, contents, fingerprint, _is_key(notebook), essays=essays)


def fingerprint_of(contents: Contents, tickets: Sequence[str]) -> str:
    """The same for the same work, however often it is saved."""
    code, *rest = astuple(contents)
    return digest([source for source, _, _ in code], rest, sorted(tickets))


def _is_key(notebook: Any) -> bool:
    match notebook:
        case {"metadata": {"dtlab": {"key": True}}}:
            return True
    # Some editors drop the metadata and the ids. Only in a key does dtlab fold anything away.
    cells = ((str(cell.get("id")), text_of(cell)) for cell in notebook["cells"])
    return any(SOLUTION.fullmatch(id) or (OURS in s and "<details" in s) for id, s in cells)


def _without_dtlabs_own(files: list[Submission]) -> list[Submission]:
    """Leave out a copy of an assignment's folder, and the page beside a key. Keys are kept."""
    paths = [PurePosixPath(file.name) for file in files]
    folders = [str(path).removesuffix(record.FILE) for path in paths if path.name == record.FILE]
    pages = {file.name.removesuffix(".ipynb") + ".html" for file in files if file.is_key}

    def is_ours(name: str) -> bool:
        inside = (name.removeprefix(folder) for folder in folders if name.startswith(folder))
        return name in pages or any(map(DTLABS_OWN.fullmatch, inside))

    return [file for file in files if file.is_key or not is_ours(file.name)]


def _open(path: Path, name: str) -> list[Submission]:
    try:
        with path.open("rb") as file:
            return list((_read if name else _unzip)(name, file, 0))
    except BAD_FILE:
        if name:
            return [Submission(name)]
        raise refusal("'{path}' is not a zip file that can be read.", path=path) from None


def _read(name: str, file: IO[bytes], depth: int) -> Iterator[Submission]:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".zip" and depth < MOST_NESTING:
        yield from _unzip(name, io.BytesIO(file.read(MOST_BYTES)) if depth else file, depth)
    elif suffix in NOTEBOOKS or ".ipynb" in name.lower():
        content = file.read(MOST_BYTES)
        yield replace(read_notebook(name, content), is_handout=UNPACKS in content)
    else:
        yield Submission(name)


def _unzip(name: str, file: IO[bytes], depth: int) -> Iterator[Submission]:
    with open_zip(file) as archive:
        for entry in archive.infolist():
            inner = "/".join(filter(None, (name, entry.filename.replace("\\", "/"))))
            if inner.endswith("/") or _is_clutter(inner):
                continue
            try:
                with archive.open(entry) as member:
                    yield from _read(inner, member, depth + 1)
            except BAD_FILE:
                yield Submission(inner)


def _is_clutter(name: str) -> bool:
    parts = PurePosixPath(name).parts
    hidden = any(part.startswith((".", "~$")) and part not in ("..", ".ipynb") for part in parts)
    return hidden or bool({"__MACOSX", "Thumbs.db", "desktop.ini"} & set(parts))
