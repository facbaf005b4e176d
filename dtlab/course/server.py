"""What dtlab changes in Jupyter's server, so that a lesson reopens as the student left it.

On JupyterHub: c.ServerApp.contents_manager_class = "dtlab.course.server.LessonFiles"
"""

import re
from html import escape
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from nbformat.v4 import new_markdown_cell

from ..data import memory
from ..render.guess import guess_name
from ..wording import speaking
from .traces import BOOKMARK, RUN, SERVED, drop_live_views, set_number, show_kept_work, stopped_here

LESSON_CELL = re.compile(r"\d\d-\d{3}")
GUESS_BOX = re.compile(r'<input size="20" disabled(?: value="[^"]*")?>')


class OwnPython(KernelSpecManager):
    """With no folder to look in, `python3` is the Python that runs the server, and has dtlab."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, kernel_dirs=[])


class LessonFiles(AsyncLargeFileManager):
    async def get(self, *arguments: Any, **options: Any) -> Any:
        model = await super().get(*arguments, **options)
        if model["type"] == "notebook" and model["content"]:
            folder = Path(self.root_dir, model["path"]).parent
            # The editor names the type. To export, copy or trust a notebook, Jupyter does not.
            if options.get("type") == "notebook":
                as_opened(model["content"], memory.recall("guesses", folder))
            show_kept_work(model["content"]["cells"], folder)
        return model

    async def save(self, model: Any, path: str = "") -> Any:
        if model.get("type") == "notebook" and model.get("content"):
            as_saved(model["content"])
        return await super().save(model, path)


def as_opened(notebook: dict[str, Any], guesses: dict[str, str]) -> None:
    """A lesson comes with every cell numbered. Show numbers only where the student ran one."""
    cells = notebook["cells"]
    drop_live_views(cells)
    _fill_in(cells, guesses)
    if not any(LESSON_CELL.fullmatch(cell.get("id", "")) for cell in cells):
        return
    for cell in _code(cells):
        cell["metadata"][SERVED] = cell["execution_count"]
        if RUN not in cell["metadata"]:
            set_number(cell, None)
    if last := [n for n, cell in enumerate(cells) if cell["metadata"].get(RUN) == "last"]:
        place = last[-1] + 1
        if place < len(cells) and 'class="after-guess"' in cells[place]["source"]:
            place += 1  # a guess opens this paragraph only while it is the very next cell
        with speaking(notebook["metadata"].get("dtlab", {}).get("lang", "en")):
            cells.insert(place, _bookmark())


def as_saved(notebook: dict[str, Any]) -> None:
    """Undo `as_opened`, so that `dtlab check` finds the file as it was, and note what was run."""
    cells = notebook["cells"] = [cell for cell in notebook["cells"] if cell.get("id") != BOOKMARK]
    drop_live_views(cells)
    _fill_in(cells, {})
    if not any(SERVED in cell["metadata"] for cell in cells):
        return
    run_now = []
    for cell in _code(cells):
        served = cell["metadata"].pop(SERVED, None)
        if cell["execution_count"] is None:
            set_number(cell, served)
        elif cell["execution_count"] != served or RUN not in cell["metadata"]:
            run_now.append(cell)
    for cell in _code(cells) if run_now else []:
        if cell in run_now or RUN in cell["metadata"]:
            cell["metadata"][RUN] = "earlier"
    if run_now:
        max(run_now, key=lambda cell: cell["execution_count"])["metadata"][RUN] = "last"


def _code(cells: list[Any]) -> list[Any]:
    return [cell for cell in cells if cell["cell_type"] == "code"]


def _fill_in(cells: list[Any], guesses: dict[str, str]) -> None:
    """Put each guess into its stored box, where it shows before the cell is run again."""
    for cell in _code(cells):
        stored = [output.get("data", {}) for output in cell["outputs"]]
        boxed = [data for data in stored if GUESS_BOX.search(str(data.get("text/html")))]
        for place, data in enumerate(boxed, 1):
            typed = guesses.get(guess_name(cell.get("id", ""), place))
            value = f' value="{escape(str(typed))}"' if typed else ""
            before, after = GUESS_BOX.split("".join(data["text/html"]), maxsplit=1)
            data["text/html"] = f'{before}<input size="20" disabled{value}>{after}'


def _bookmark() -> Any:
    html = f'<div class="alert alert-info">{stopped_here()}</div>'
    return new_markdown_cell(html, id=BOOKMARK, metadata={"editable": False})
