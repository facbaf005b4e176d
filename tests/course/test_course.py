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
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from dtlab.cli import main
from dtlab.data.bundled import lessons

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
        and "failed:\n    1 / 0\nZeroDivisionError" in capsys.readouterr().err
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


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("import os\nos._exit(1)", "Python died"), ("while True: pass", "2 seconds")],
)
def test_refresh_notices_a_dead_or_endless_kernel(tmp_path, capsys, monkeypatch, cell, cause):
    monkeypatch.setattr("dtlab.course.notebooks.CELL_SECONDS", 60 if "died" in cause else 2)
    assert main(["refresh", str(write(tmp_path / "a.ipynb", [cell]))]) == 1
    assert cause in capsys.readouterr().err


def test_refresh_keeps_an_edit_that_was_saved_while_it_ran(tmp_path, capsys):
    path = write(tmp_path / "a.ipynb", ["open('a.ipynb', 'wb').write(b'my edit')"])
    assert main(["refresh", str(path)]) == 1
    assert path.read_bytes() == b"my edit" and "saved while it ran" in capsys.readouterr().err


def test_check_passes_straight_after_refresh_whatever_the_surroundings(tmp_path):
    (folder := tmp_path / "ML [2026]").mkdir()
    for name in ("random.py", "test_mine.py"):
        (folder / name).write_text("raise SystemExit('mine')", encoding="utf-8")
    cells = [
        "object()",
        "from IPython.display import clear_output\nprint(1)\nclear_output(wait=True)\nprint('≤')",
        "bar = display('0%', display_id=True)\nbar.update('50%')",
        "bar.update('100%')",
    ]
    path = write(folder / "课 [1].ipynb", cells)
    assert main(["refresh", str(folder)]) == 0
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
    command = [sys.executable, "-P", "-m", "dtlab", "check"]
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=folder, env=western, capture_output=True)
    assert done.returncode == 0 and b"4 passed" in done.stdout, done.stdout


def test_check_fails_on_a_bad_magic_and_a_changed_image_but_not_on_an_older_figure(tmp_path, capfd):
    figure = "import dtlab, matplotlib.pyplot as plt\ndtlab.show(plt.imshow([[1, 2], [3, 4]]))"
    path = write(tmp_path / "a.ipynb", [figure, figure, "1"])
    assert main(["refresh", str(path)]) == 0
    changed, older, magic = (notebook := nbformat.read(path, 4)).cells
    changed.source = figure.replace("3, 4", "4, 3")
    data = older.outputs[0].data
    data["text/plain"] = re.sub("\nimage: .*", "", data["text/plain"])
    told = "UsageError: Line magic function `%nosuch` not found.\n"
    magic.source, magic.outputs = "%nosuch", [new_output("stream", name="stderr", text=told)]
    nbformat.write(notebook, path)
    assert main(["check", str(path)]) == 1
    report = capfd.readouterr().out
    assert "2 failed, 1 passed" in report and "bad % command" in report and "+image: " in report


def test_check_warns_of_a_wrong_solution_or_number_and_fails_only_if_asked(tmp_path, capfd):
    prose = "H is 0.94, or 94.0%, not 0.81. <details>\n\n```py\nanswer = 4\n```\n</details>"
    path = write(
        tmp_path / "a.ipynb", [*CELLS[:2], *["answer = ...\ndtlab.check('0.1', answer)"] * 2]
    )
    (notebook := nbformat.read(path, 4)).cells.insert(-1, new_markdown_cell(prose))
    notebook.cells.append(new_markdown_cell("<details>\n\n```py\nanswer = 5\n```"))  # a right one
    nbformat.write(notebook, path)
    assert main(["refresh", str(path)]) == main(["check", str(path)]) == 0
    report = capfd.readouterr().out
    assert "prose: 0.81\n" in report and "exercise 0.1 is not accepted" in report
    assert main(["check", str(path), "--strict"]) == 1


def test_a_failed_copy_leaves_no_half_lesson(tmp_path, monkeypatch):
    def full(path, content):
        with path.open("wb") as file:
            file.write(content[:100])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    assert main(["copy", str(tmp_path)]) == 2 and not list(tmp_path.iterdir())


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_update_replaces_what_was_only_run_and_keeps_what_was_edited(
    tmp_path, monkeypatch, capsys, lang
):
    def older(path):
        notebook = nbformat.read(path, 4)
        notebook.cells[0].source += " An older sentence."
        nbformat.write(notebook, tmp_path / path.name)
        return tmp_path / path.name

    course, today = tmp_path / "course", lessons(lang)[:3]
    with monkeypatch.context() as then:
        then.setattr("dtlab.course.copying.lessons_for", lambda *_: [*map(older, today)])
        assert main(["copy", str(course), "--lang", lang]) == 0
    _, run, edited = (course / lesson.name for lesson in today)
    for path, typed in ((run, ""), (edited, "mine = 1")):
        (notebook := nbformat.read(path, 4)).cells.append(new_code_cell(typed))
        nbformat.write(notebook, path)
    mine = edited.read_bytes()
    assert main(["copy", str(course), "--lang", lang]) == 0
    assert "--update" in capsys.readouterr().out and run.read_bytes() != today[1].read_bytes()
    assert main(["copy", str(course), "--update"]) == 0
    beside = edited.with_suffix(".new.ipynb")
    assert beside.name in capsys.readouterr().out and edited.read_bytes() == mine
    assert [run.read_bytes(), beside.read_bytes()] == [path.read_bytes() for path in today[1:]]
    beside.unlink()
    for again in (["--lang", lang], ["--update"]):
        assert main(["copy", str(course), *again]) == 0
    assert "--update" not in capsys.readouterr().out and not beside.exists()
