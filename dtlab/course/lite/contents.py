"""Which of a course's files are published: the lessons, what they name, and nothing else."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from ...data.bundled import EXPORTED
from ...exercises.finding import OWN_FILE
from ...homework import record
from ...homework.recorder import UNPARSABLE, python_in
from ...wording import refusal
from ..copying import fingerprints
from ..notebooks import code_cells, read_notebook
from ..traces import RUN, drop_live_views, set_number

# As JupyterLite writes them, so that merely opening a lesson does not make it the student's own.
KERNEL = {"name": "python3", "display_name": "Python (Pyodide)", "language": "python"}
LANGUAGE = {
    "codemirror_mode": {"name": "python", "version": 3},
    "file_extension": ".py",
    "mimetype": "text/x-python",
    "name": "python",
    "nbconvert_exporter": "python",
    "pygments_lexer": "ipython3",
    "version": "3.8",
}
LINK = re.compile(r"""\]\(<?([^)#>"]+)|(?:src|href)=["']([^"'#]+)""")


class Contents:
    def __init__(self, by_language: dict[str, list[Path]]) -> None:
        lessons = [path for paths in by_language.values() for path in paths]
        self.root = lessons[0].resolve().parent
        self.files: dict[str, bytes] = {}
        self.imports: set[str] = set()
        self.editions = {self._place(path): self._add_lesson(path) for path in lessons}
        # How the place of a Chinese lesson begins, if there is one.
        self.chinese = ["zh/" if "en" in by_language else ""] if "zh" in by_language else []

    @property
    def extras(self) -> list[str]:
        return sorted(self.files.keys() - self.editions.keys())

    def _place(self, path: Path) -> str:
        return (path.parent.resolve() / path.name).relative_to(self.root).as_posix()

    def _add_lesson(self, path: Path) -> str:
        """Gives its fingerprint, by which a browser knows that the teacher has changed it."""
        notebook = read_notebook(path)
        drop_live_views(notebook.cells)
        for cell in code_cells(notebook):
            set_number(cell, None)  # only what the student has run has a number
            cell.metadata.pop(RUN, None)
            self._follow_code(python_in(cell.source), path.parent)
        for cell in notebook.cells:
            for link in LINK.finditer(cell.source if cell.cell_type == "markdown" else ""):
                self._add(path.parent, unquote(link[1] or link[2]).strip())
        self._add(path.parent, OWN_FILE)
        [edition] = fingerprints(path.read_bytes())["cells"]
        notebook.metadata.pop("widgets", None)
        notebook.metadata |= {"kernelspec": KERNEL, "language_info": LANGUAGE, EXPORTED: edition}
        self.files[self._place(path)] = json.dumps(notebook, ensure_ascii=False).encode()
        return edition

    def _follow_code(self, code: str | bytes, folder: Path) -> None:
        for name in self._names_in(code):
            self._add(folder, name)

    def _names_in(self, code: str | bytes) -> Iterator[str]:
        """Whatever may be a file's name: each string, and each module."""
        with suppress(*UNPARSABLE):
            for node in ast.walk(ast.parse(code)):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value
                elif isinstance(node, ast.Import | ast.ImportFrom):
                    above = getattr(node, "module", None)
                    modules = [above] if above else [each.name for each in node.names]
                    self.imports.update(module.partition(".")[0] for module in modules)
                    yield from (f"{module.replace('.', '/')}.py" for module in modules)

    def _add(self, folder: Path, name: str) -> None:
        path = _file_at(folder, name)
        if not path or self.root not in path.parents or path.suffix == ".ipynb":
            return
        place = self._place(path)
        if place in self.files or "/." in f"/{place}":
            return
        inside = (above for above in path.parents if above.is_relative_to(self.root))
        if any((above / record.FILE).exists() for above in inside):
            raise refusal(
                "A lesson names '{path}', which lies among an assignment's answers. "
                "Nothing was written. Move one of them.",
                path=path,
            )
        self.files[place] = path.read_bytes()
        if path.suffix == ".py":
            self._follow_code(self.files[place], folder)


def _file_at(folder: Path, name: str) -> Path | None:
    with suppress(OSError, ValueError):  # most strings are no file's name, and some cannot be
        if (path := (folder / name).resolve()).is_file():
            return path
    return None
