"""What working in JupyterLab leaves in a notebook."""

from pathlib import Path
from typing import Any

from ..data import memory
from ..wording import say

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
RUN = "dtlab-run"  # in a saved cell's metadata: "last" or "earlier"
# These two are only in the browser's copy.
SERVED = "dtlab-count"
BOOKMARK = "you-stopped-here"


def drop_live_views(cells: list[Any]) -> None:
    """A stored widget would show "model not found". The still picture beside it stays."""
    for output in (output for cell in cells for output in cell.get("outputs", ())):
        if "text/html" in output.get("data", {}):
            output["data"].pop(WIDGET_VIEW, None)


def show_kept_work(cells: list[Any], folder: Path) -> None:
    """Put each explorer's newest picture in place of the one from when its cell was run."""
    stills = memory.recall("stills", folder)
    for cell in cells:
        for output in cell.get("outputs", ()):
            if still := stills.get(output.get("metadata", {}).get("dtlab", {}).get("kept")):
                output["data"] = still
                cell["metadata"]["trusted"] = False  # the notebook's signature does not cover it


def set_number(cell: dict[str, Any], count: int | None) -> None:
    for part in (cell, *cell["outputs"]):
        if "execution_count" in part:
            part["execution_count"] = count


def stopped_here() -> str:
    return say(
        "<b>You stopped here.</b> Python forgets everything when it is closed. To go on, click "
        "this note and choose <b>Run ▸ Run All Above Selected Cell</b>. Your answers, trees and "
        "tables are kept."
    )
