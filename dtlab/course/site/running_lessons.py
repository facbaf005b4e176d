"""Run each lesson as far as its last explorer, for the recordings."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from ...explore.recording import RECORDING
from ...reporter import counting
from ...wording import DtlabError, say
from ..notebooks import CellFailed, code_cells, execute, read_notebook

Recordings = dict[int, list[dict[str, Any]]]  # by the place of their cell among the code cells
FIRST_CELL = "import dtlab.explore.recording as _dtlab; _dtlab.start_recording(get_ipython())"


def role_of(output: NotebookNode) -> str:
    return output.get("metadata", {}).get("dtlab", {}).get("role", "")


def record_lessons(paths: list[Path]) -> dict[Path, Recordings]:
    """Each thread only waits for a kernel."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        made = counting(pool.map(recordings_in, paths), len(paths), say("Recording lessons:"))
        return dict(zip(paths, made, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)


def recordings_in(path: Path) -> Recordings:
    cells = code_cells(read_notebook(path))
    while cells and "explorer" not in map(role_of, cells[-1].outputs):
        cells.pop()
    try:
        if cells:
            execute(new_notebook(cells=[new_code_cell(FIRST_CELL), *cells]), path)
    except CellFailed as failure:
        advice = say("Nothing was written. Mend it, or export with --still, which runs nothing.")
        raise DtlabError(f"{failure}\n{advice}") from None
    return {
        place: [out.data[RECORDING] for out in cell.outputs if RECORDING in out.get("data", {})]
        for place, cell in enumerate(cells)
    }
