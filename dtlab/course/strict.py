"""A pytest plugin that closes nbval's gaps and makes its differences readable."""

import base64
import difflib
import os
import re
from functools import partial
from typing import Any

import pytest

from ..data.memory import FORGET

PICTURE = re.compile(r"data:image/svg\+xml;base64,([\w+/=]+)")
MOST_LINES = 24


def pytest_configure() -> None:
    os.environ.pop("MPLBACKEND", None)  # kernels inherit it, and would show no figures


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: Any) -> Any:
    """A notebook's kernel starts here. A student's saved work must not reach it, or be changed."""
    with pytest.MonkeyPatch.context() as patch:
        if hasattr(item, "cell"):
            patch.setenv(FORGET, "1")
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: Any) -> Any:
    if not hasattr(item, "cell"):
        return (yield)
    item.format_output_compare = partial(_report, item)
    result = yield
    # nbval passes a cleared cell unchecked. It has run, for the cells below; now fail it.
    if item.cell.source.strip() and item.cell.execution_count is None:
        item.raise_cell_error("This cell has no stored output to compare. Run dtlab refresh.")
    return result


def _report(item: Any, kind: str, stored: Any, computed: Any) -> None:
    lines = difflib.unified_diff(
        _lines(stored), _lines(computed), "stored", "now", n=0, lineterm=""
    )
    shown = [line[:200] for line in lines if not line.startswith("@@")]
    shown = shown or ["Only its styling differs, as it may after an upgrade. Run dtlab refresh."]
    item.comparison_traceback += [f"The output differs ({kind}):", *shown[:MOST_LINES]]


def _lines(output: Any) -> list[str]:
    """Pictures unpacked and styles dropped, so that the changed number can be seen."""
    text = PICTURE.sub(lambda m: base64.b64decode(m[1]).decode(errors="replace"), str(output))
    return re.sub(r' style="[^"]*"', "", text).replace("</div>", "</div>\n").splitlines()
