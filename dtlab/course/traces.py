"""What working in JupyterLab leaves in a notebook."""

from typing import Any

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
