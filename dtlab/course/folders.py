"""Find notebooks, and copy the course without ever replacing a file."""

import json
from pathlib import Path

from ..data.bundled import lessons
from ..wording import refusal

FIRST_LESSON = "00_start_here.ipynb"


def find_notebooks(path: Path) -> list[Path]:
    """One notebook, or all below a folder, leaving out checkpoints and other hidden folders."""
    if not path.exists():
        raise refusal("There is no file or folder '{path}'.", path=path)
    if path.is_file():
        found = [path] if path.suffix == ".ipynb" else []
    else:
        found = [
            notebook
            for notebook in sorted(path.rglob("*.ipynb"))
            if not any(map(_is_hidden, notebook.relative_to(path).parts))
        ]
    if not found:
        raise refusal("There is no notebook (.ipynb) in '{path}'.", path=path)
    return found


def copy_course(destination: Path, lang: str = "en") -> tuple[list[str], list[str]]:
    """The names of the lessons that were copied, and of those that were there already."""
    if destination.exists() and not destination.is_dir():
        raise refusal("'{path}' is a file. Name a folder for the course.", path=destination)
    if _edition_in(destination) not in (None, lang):
        raise refusal(
            "'{path}' holds the course in the other language. Name another folder.",
            path=destination,
        )
    destination.mkdir(parents=True, exist_ok=True)
    copied, kept = [], []
    for lesson in lessons(lang):
        try:
            with (destination / lesson.name).open("xb") as copy:  # "x" refuses to replace
                copy.write(lesson.read_bytes())
            copied.append(lesson.name)
        except FileExistsError:
            kept.append(lesson.name)
    return copied, kept


def _edition_in(course: Path) -> str | None:
    try:
        metadata = json.loads((course / FIRST_LESSON).read_bytes())["metadata"]
        return metadata.get("dtlab", {}).get("lang", "en")
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "site-packages"
