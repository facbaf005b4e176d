"""Tell the teacher's own files, and copies of them, from what students handed in."""

import re
from pathlib import PurePosixPath

from .. import record
from .collecting import Submission

# What dtlab writes in an assignment's folder. The teacher may keep submissions there too.
WRITTEN = re.compile(
    r"(students|keys|sheets|feedback|upload|trial)/.*"
    r"|(assignment|journal|marks|grades|summary|written|adjustments|handout|all-sheets|all-keys)\.[^/]*"
)
KEPT_COPIES = re.compile(r"(?i)keys|backup|\bbak\b|\bcopy\b|答案|[备備]份|副本")


def without_teachers(files: list[Submission]) -> tuple[list[Submission], list[Submission]]:
    """Gives the students' files, and the keys that were left out. All come from one source."""
    names = {file.name for file in files}
    assignments = [
        n.removesuffix(record.FILE) for n in names if PurePosixPath(n).name == record.FILE
    ]
    ours = {
        name
        for name in names
        for folder in assignments
        if name.startswith(folder) and WRITTEN.fullmatch(name.removeprefix(folder))
    }
    for file in files:
        folder, page = file.name.rpartition("/")[0], file.name.removesuffix(".ipynb") + ".html"
        if file.is_key and (KEPT_COPIES.search(folder) or (folder and page in names)):
            ours |= {file.name, page}
    keys = [file for file in files if file.name in ours and file.is_key]
    return [file for file in files if file.name not in ours], keys
