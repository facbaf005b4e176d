"""A pytest plugin that closes nbval's gaps and makes its differences readable."""

import base64
import difflib
import json
import os
import re
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import nbformat
import pytest
from nbval.plugin import coalesce_streams

from ..data.memory import FORGET

PICTURE = re.compile(r"data:image/svg\+xml;base64,([\w+/=]+)")
ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]{6,}")
IMAGE = re.compile(r"\nimage: .*")
MOST_LINES = 24


def pytest_addoption(parser: Any) -> None:
    parser.addoption("--only-notebooks", help="a JSON list of the only files to collect")


def pytest_ignore_collect(collection_path: Path, config: Any) -> bool | None:
    chosen = config.getoption("--only-notebooks")
    return collection_path.resolve() not in _with_folders(chosen) if chosen else None


@cache
def _with_folders(listed: str) -> set[Path]:
    paths = map(Path, json.loads(Path(listed).read_bytes()))
    return {place for path in paths for place in (path, *path.parents)}


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report() -> Any:
    """Notepad starts a file with a byte-order mark, which nbval would stumble on."""

    def read(path: str, as_version: int) -> Any:
        return nbformat.reads(Path(path).read_text(encoding="utf-8-sig"), as_version)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("nbval.plugin.nbformat", SimpleNamespace(read=read))
        return (yield)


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
    messages: list[Any] = []
    with pytest.MonkeyPatch.context() as patch:
        listen = partial(_noting, item.parent.get_kernel_message, messages)
        patch.setattr(item.parent, "get_kernel_message", listen)
        patch.setattr(item, "compare_outputs", partial(_compare, item.compare_outputs, messages))
        result = yield
    # IPython prints this one, and raises nothing.
    bad_magic = any(o.get("text", "").startswith("UsageError: ") for o in item.test_outputs)
    if bad_magic and not item.options["check_exception"]:
        item.raise_cell_error("This cell ends in a UsageError, from a bad % command.")
    # nbval passes a cleared cell unchecked. It has run, for the cells below; now fail it.
    if item.cell.source.strip() and item.cell.execution_count is None:
        item.raise_cell_error("This cell has no stored output to compare. Run dtlab refresh.")
    return result


def _noting(receive: Any, messages: list[Any], *arguments: Any, **options: Any) -> Any:
    messages.append(message := receive(*arguments, **options))
    return message


def _compare(usual: Any, messages: list[Any], computed: list[Any], stored: list[Any]) -> bool:
    if any(m["msg_type"] in ("update_display_data", "clear_output") for m in messages):
        computed = coalesce_streams(_as_last_shown(messages))
    # A figure that was stored by dtlab 0.1.0 does not list its images.
    skipped = [ADDRESS] if "\\nimage: " in str(stored) else [ADDRESS, IMAGE]
    return bool(usual(_without(skipped, computed), _without(skipped, stored)))


def _as_last_shown(messages: list[Any]) -> list[Any]:
    """nbval keeps whatever was first displayed, where a notebook stores what was left."""
    shown: list[tuple[str | None, Any]] = []
    clearing = False
    for message in messages:
        kind, content = message["msg_type"], message["content"]
        name = content.get("transient", {}).get("display_id")
        if message["parent_header"].get("msg_id") != messages[-1]["parent_header"].get("msg_id"):
            continue
        for output in (output for its_name, output in shown if name and its_name == name):
            output["data"] = content["data"]
        if kind == "clear_output":
            shown, clearing = shown if content["wait"] else [], content["wait"]
        elif kind in ("stream", "display_data", "execute_result", "error"):
            shown = [*([] if clearing else shown), (name, nbformat.v4.output_from_msg(message))]
            clearing = False
    return [output for _, output in shown]


def _without(patterns: list[re.Pattern[str]], part: Any) -> Any:
    if isinstance(part, dict):
        return nbformat.from_dict({key: _without(patterns, value) for key, value in part.items()})
    if isinstance(part, list):
        return [_without(patterns, inner) for inner in part]
    for pattern in patterns if isinstance(part, str) else ():
        part = pattern.sub("", part)
    return part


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
