"""Find notebooks, and tell which edition they are."""

import json
import re
from pathlib import Path
from typing import Any

from ..data.bundled import UNUSED, lessons
from ..wording import refusal

BESIDE = re.compile(r"\.new\d*$")  # ends the stem of a lesson that waits beside an edited one


def find_notebooks(path: Path) -> list[Path]:
    """One notebook, or all below a folder, leaving out hidden folders and dropped lessons."""
    if not path.exists():
        raise refusal("There is no file or folder '{path}'.", path=path)
    if path.is_file():
        found = [path] if path.suffix == ".ipynb" else []
    else:
        found = [
            notebook
            for notebook in sorted(path.rglob("*.ipynb"))
            if not any(map(_is_hidden, notebook.relative_to(path).parts))
            and not (notebook.parent.name == UNUSED and notebook.parent != path)
        ]
    if not found:
        raise refusal("There is no notebook (.ipynb) in '{path}'.", path=path)
    return found


def edition_of(notebook: Path) -> str | None:
    about = _about(notebook)
    return None if about is None else about.get("lang", "en")


def is_private(notebook: Path) -> bool:
    return (_about(notebook) or {}).get("format") in ("dtlab homework", "dtlab feedback")


def edition_in(course: Path) -> str | None:
    """That of the first of dtlab's lessons that the folder holds."""
    return next(filter(None, (edition_of(course / path.name) for path in lessons("en"))), None)


def _about(notebook: Path) -> dict[str, Any] | None:
    try:
        return dict(json.loads(notebook.read_bytes())["metadata"].get("dtlab", {}))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "site-packages"
