"""dtlab copy, start, check and refresh."""

import base64
import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from dtlab.cli import main

CELLS = [
    "import dtlab\nraces = dtlab.load('dragon_boat')",
    "round(dtlab.entropy(races['race']), 3)",
    "dtlab.id3(races)",
    "dtlab.explore.AskTheTree(dtlab.id3(races))",
]


def write(path, sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("课程 one") / "lesson.ipynb", CELLS)
    assert main(["refresh", str(path.parent)]) == 0
    return path


def test_refresh_is_clean_and_stable(lesson, capsys):
    stored = lesson.read_bytes()
    assert b"widget-view" not in stored and b"widget-state" not in stored and b"<img" in stored
    assert main(["refresh", str(lesson)]) == 0
    assert lesson.read_bytes() == stored and "no output changed" in capsys.readouterr().out


def test_check_passes_an_untouched_lesson(lesson, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    (lesson.parent / ".ipynb_checkpoints").mkdir()
    write(lesson.parent / ".ipynb_checkpoints" / "old.ipynb", ["1 / 0"])
    assert main(["check", str(lesson.parent)]) == 0


def test_a_changed_number_picture_or_cleared_cell_each_fails(lesson, tmp_path, capfd):
    def recolour(match):
        svg = base64.b64decode(match[1]).replace(b"#e69f00", b"#e69f01")
        return "base64," + base64.b64encode(svg).decode()

    notebook = nbformat.read(lesson, 4)
    cleared, number, picture, widget = notebook.cells
    cleared.execution_count = None
    number.outputs[0].data["text/plain"] = "0.941"
    for data in (picture.outputs[0].data, widget.outputs[0].data):
        data["text/html"] = re.sub(r"base64,([\w+/=]+)", recolour, data["text/html"])
    nbformat.write(notebook, tmp_path / "edited.ipynb")
    assert main(["check", str(tmp_path)]) == 1
    report = capfd.readouterr().out
    assert "4 failed" in report and "no stored output" in report
    assert "-0.941" in report and "#e69f01" in report


def test_a_failing_refresh_leaves_the_file(tmp_path, capsys):
    path = write(tmp_path / "broken.ipynb", ["1", "1 / 0"])
    before = path.read_bytes()
    assert main(["refresh", str(path)]) == 1
    assert (
        path.read_bytes() == before
        and "cell 1 failed. ZeroDivisionError" in capsys.readouterr().err
    )


@pytest.mark.parametrize("command", ["check", "refresh"])
def test_nothing_to_check_is_an_error(command, tmp_path, capsys):
    assert main([command, str(tmp_path)]) and main([command, str(tmp_path / "absent")])
    (tmp_path / "cut.ipynb").write_text('{"cells": [', encoding="utf-8")
    assert main([command, str(tmp_path)])
    errors = capsys.readouterr().err
    assert all(s in errors for s in ("no notebook", "no file or folder", "not a readable notebook"))


def test_copy_never_overwrites(tmp_path, capsys):
    assert main(["copy", str(tmp_path)]) == 0
    mine, lost = sorted(tmp_path.glob("*.ipynb"))[:2]
    mine.write_text("my work", encoding="utf-8")
    lost.unlink()
    assert main(["copy", str(tmp_path)]) == 0
    assert mine.read_text(encoding="utf-8") == "my work" and lost.exists()
    assert main(["copy", str(mine)]) == 2 and "is a file" in capsys.readouterr().err


def listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def test_start_serves_lesson_00_behind_a_token(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    command = [
        sys.executable,
        "-m",
        "dtlab",
        "start",
        "my course",
        "--",
        "--no-browser",
        "--ip=127.0.0.1",
    ]
    command += [f"--port={port}", "--ServerApp.port_retries=0"]
    environment = {**os.environ, **{name: str(tmp_path / name) for name in folders}}
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as server:
        try:
            address = rb"(http://127\.0\.0\.1:\d+)/lab/tree/(00_start_here\.ipynb)\?(token=\w+)"
            found = next(m for line in server.stdout if (m := re.search(address, line)))
            site, lesson, token = (part.decode() for part in found.groups())
            while not listening(port):  # Jupyter prints its address just before it listens
                assert server.poll() is None
                time.sleep(0.1)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{site}/api/contents/{lesson}?{token}") as reply:
                assert json.load(reply)["type"] == "notebook"
            with pytest.raises(urllib.error.HTTPError, match="403"):
                direct.open(f"{site}/api/contents/{lesson}")
        finally:
            for process in [*psutil.Process(server.pid).children(recursive=True), server]:
                process.kill()
