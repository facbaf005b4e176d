"""Check notebooks against their stored outputs, and store new ones."""

import copy
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from ..data.files import write_atomically
from ..data.memory import FORGET
from ..wording import DtlabError, refusal, say
from .edition import carry, english_partner
from .traces import RUN, WIDGET_VIEW

CELL_SECONDS = 600


class CellFailed(DtlabError):
    def __init__(self, path: Path, cell: NotebookNode, error: Exception) -> None:
        if isinstance(error, CellExecutionError):
            reason = f"{error.ename}: {error.evalue}".partition("\n")[0]
        elif isinstance(error, CellTimeoutError):
            reason = say("It ran for more than {n} seconds.", n=CELL_SECONDS)
        else:
            reason = say("Python died while it ran.")
        self.reason = reason
        words = say("{path} was left as it was, because this cell failed:", path=path)
        start = [f"    {line[:100]}" for line in cell.source.strip().splitlines()[:3]]
        super().__init__("\n".join([words, *start, reason]))


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError):
        raise refusal("'{path}' is not a readable notebook.", path=path) from None


def write_notebook(path: Path, notebook: NotebookNode) -> None:
    write_atomically(path, (nbformat.writes(notebook) + "\n").encode("utf-8"))


def check_notebooks(paths: list[Path]) -> bool:
    """Run strict nbval, apart from any pytest settings that lie around the notebooks."""
    for path in paths:
        read_notebook(path)
    root = Path(os.path.commonpath([path.resolve().parent for path in paths]))
    with tempfile.TemporaryDirectory() as scratch:
        settings, chosen = Path(scratch, "pytest.ini"), Path(scratch, "notebooks.json")
        settings.write_text("[pytest]\nnorecursedirs =\n", encoding="utf-8")
        chosen.write_text(json.dumps([str(path.resolve()) for path in paths]), encoding="utf-8")
        # -P: a random.py among the lessons is not Python's. No paths: pytest misreads a [ in one.
        command = [sys.executable, "-P", "-m", "pytest", "-c", str(settings), "--rootdir=.", "."]
        command += ["--nbval", "--nbval-current-env", f"--nbval-cell-timeout={CELL_SECONDS}"]
        command += ["-p", "dtlab.course.strict", "-p", "no:cacheprovider", "--noconftest"]
        command += ["--no-header", f"--only-notebooks={chosen}"]
        command += [] if sys.stdout.isatty() else ["--color=no"]
        environment = os.environ | {"PYTHONIOENCODING": "utf-8:backslashreplace"}
        return subprocess.run(command, cwd=root, env=environment, check=False).returncode == 0


def refresh_notebook(path: Path) -> tuple[list[int], list[str]]:
    """Rerun a notebook and store clean outputs. If a cell fails, the file is left as it was.

    A Chinese lesson first takes its English partner's code. Gives the numbers of the code cells
    whose outputs changed, and the ids of the prose cells that wait to be translated.
    """
    as_found, stored = path.read_bytes(), read_notebook(path)
    notebook = copy.deepcopy(stored)
    partner = english_partner(path)
    stale = carry(read_notebook(partner), notebook, path) if partner else []
    before = [_compared(cell) for cell in code_cells(notebook)]
    try:
        execute(notebook, path)
    except RuntimeError as error:  # how jupyter_client reports a kernel that did not start
        raise refusal("{path} was left as it was: {reason}", path=path, reason=error) from None
    changed = [n + 1 for n, cell in enumerate(code_cells(notebook)) if _compared(cell) != before[n]]
    if path.read_bytes() != as_found:
        raise refusal(
            "{path} was saved while it ran, so it was left alone. Refresh it again.", path=path
        )
    if notebook != stored:
        write_notebook(path, notebook)
    return changed, stale


def execute(notebook: NotebookNode, path: Path) -> None:
    """Run every cell in the folder of `path`, with this Python, and clean the outputs."""
    ensure_event_loop(prefer_selector_loop=True)  # which the kernel's sockets need on Windows
    # With the blocking manager, nbclient notices neither its time-out nor a kernel's death.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, kernel, timeout=CELL_SECONDS, record_timing=False)
    client.shutdown_kernel = "immediate"
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    environment[FORGET] = "1"
    cells = [(i, cell) for i, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
    options = {"cwd": str(path.parent), "env": environment, "stderr": subprocess.DEVNULL}
    with client.setup_kernel(cleanup_kc=True, **options):
        for number, (index, cell) in enumerate(cells, 1):
            try:
                # Without history, as nbval runs it: a trailing semicolon then acts the same.
                client.execute_cell(cell, index, store_history=False)
            except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
                raise CellFailed(path, cell, error) from None
            client.clear_display_id_mapping(index)  # nbval compares a cell as soon as it ends
            _clean(cell, number)
    notebook.metadata.pop("widgets", None)


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _clean(cell: NotebookNode, count: int) -> None:
    cell.execution_count = count if cell.source.strip() else None
    for trace in ("execution", RUN):
        cell.metadata.pop(trace, None)
    outputs: list[NotebookNode] = []
    for output in cell.outputs:
        # A stored widget view would show "model not found"; the picture beside it stays.
        output.get("data", {}).pop(WIDGET_VIEW, None)
        if "execution_count" in output:
            output.execution_count = count
        if output.output_type == "stream" and outputs and outputs[-1].get("name") == output.name:
            outputs[-1].text += output.text  # where a stream is broken up depends on timing
        else:
            outputs.append(output)
    cell.outputs = outputs


def _compared(cell: NotebookNode) -> list[Any]:
    """What nbval compares: not PNGs, which vary with fonts, nor widget ids."""
    skipped = ("image/png", "image/jpeg", WIDGET_VIEW)
    return [
        (output.get("text"), {k: v for k, v in output.get("data", {}).items() if k not in skipped})
        for output in cell.outputs
    ]
