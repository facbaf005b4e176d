"""Students' functions in a real Python. One class is marked once, with every kind of trouble."""

import json
import re

import psutil
import pytest
from classroom import Classroom, code_cell, words_of

from dtlab.cli import main
from dtlab.homework.marking import running

HEAD = "def entropy(labels):\n    "
RIGHT = (
    "import math\n" + HEAD + "return -sum(labels.count(k) / len(labels) "
    "* math.log2(labels.count(k) / len(labels)) for k in set(labels))\n"
)
UNCHECKED = {
    "loop": (HEAD + "while True: pass", "timed out"),
    "sleep": ("import time\n" + HEAD + "time.sleep(600)", "timed out"),
    "print": (HEAD + "while True: print('spam' * 50)", "too much output"),
    "memory": (HEAD + "x = []\n    while True: x.append(b'x' * 10**7)", "out of memory"),
    "exit": (HEAD + "exit()", "exited"),
    "sysexit": ("import sys\n" + HEAD + "sys.exit(1)", "exited"),
    "dead": ("import os\n" + HEAD + "os._exit(1)", "crashed"),
    "input": (HEAD + "return float(input())", "asked for input"),
    "package": ("import not_installed as n\n" + HEAD + "return n.h(labels)", "missing package"),
    "syntax": (HEAD + "return (", "syntax error"),
}
CHECKED = {
    "fixed": HEAD + "return 0.8113",
    "lookup": HEAD + "return {4: 0.8113}[len(labels)]",
    "leak": HEAD + "print(labels)\n    raise ValueError(labels)",
    "dtlab": "import dtlab\n" + HEAD + "return dtlab.entropy(labels)",
    "stray": RIGHT + "exit()\nwhile True: print(entropy(input()))",
    "writer": RIGHT.replace("return", "open('left.txt', 'w').close(); return"),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    sources = {**{id: source for id, (source, _) in UNCHECKED.items()}, **CHECKED}
    room = Classroom(tmp_path_factory.mktemp("code"), "entropy", dict.fromkeys(sources, ""))
    for id, source in sources.items():
        room.hand_in(f"{id}.ipynb", room.notebook(id, code=source))
    room.before = {path: path.read_bytes() for path in room.inbox.iterdir()}
    others = set(psutil.Process().children(recursive=True))
    room.grades = room.grade("--seconds", "2", "--memory", "200", "--jobs", "3")
    room.left_running = set(psutil.Process().children(recursive=True)) - others
    return room


@pytest.mark.parametrize("id", UNCHECKED)
def test_unchecked_code_has_a_status_and_the_other_answers_keep_their_marks(marked, id):
    row = marked.grades[id]
    assert (row["status"], row["q7"], row["total"]) == (UNCHECKED[id][1], "", "15")
    assert "not checked" in marked.feedback(id)


@pytest.mark.parametrize("id", ["fixed", "lookup", "leak", "dtlab"])
def test_code_that_does_not_do_the_work_earns_nothing(marked, id):
    assert (marked.grades[id]["status"], marked.grades[id]["q7"]) == ("graded", "0")


def test_calling_dtlab_is_named(marked):
    assert "Calls dtlab" in marked.feedback("dtlab")


def test_feedback_reveals_no_hidden_input(marked):
    pages = [marked.feedback(id) for id in marked.ids] + [words_of(marked.out / "summary.html")]
    words = {word for (labels,), _ in marked.record.function.hidden for word in labels}
    assert not re.search(f"['\"]({'|'.join(words)})['\"]", "".join(pages))
    assert "raised ValueError: ['yes', 'yes', 'yes', 'no']" in marked.feedback("leak")


@pytest.mark.parametrize("id", ["stray", "writer"])
def test_right_code_among_other_things_earns_full_marks(marked, id):
    assert (marked.grades[id]["status"], marked.grades[id]["total"]) == ("graded", "20")


def test_nothing_is_changed_or_left_behind(marked):
    assert {path: path.read_bytes() for path in marked.inbox.iterdir()} == marked.before
    assert not list(marked.out.parent.rglob("left.txt")) and not marked.left_running


def test_no_code_runs_nothing(room, monkeypatch):
    monkeypatch.setattr(running, "run_steps", lambda *_: pytest.fail("code was run"))
    row = room.grade("--no-code", inbox=room.out / "keys")[room.ids[0]]
    assert (row["status"], row["total"], row["q9"]) == ("code not run", "15", "")


def test_an_interrupted_run_keeps_what_it_finished(tmp_path, monkeypatch):
    room = Classroom(tmp_path, "entropy")
    for n, id in enumerate(room.ids):
        room.hand_in(f"{id}.ipynb", room.notebook(id, code=RIGHT.replace("-sum", f"{n} * 0 - sum")))
    real, started = running.run_steps, []

    def press_ctrl_c_at_the_second(*arguments):
        started.append([step.source for step in arguments[0]])
        if len(started) == 2:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(running, "run_steps", press_ctrl_c_at_the_second)
    assert main(["grade", str(room.out), str(room.inbox), "--jobs", "1"]) == 130
    with (room.out / "journal.jsonl").open("a") as journal:
        journal.write("\n" + json.dumps({"version": 1, "run": "half a line"})[:-5])
    assert {row["total"] for row in room.grade().values()} == {"20"}
    assert started.count(started[0]) == 1


def test_a_helper_in_another_cell_is_found(tmp_path):
    room = Classroom(tmp_path, "entropy", 1)
    notebook = room.notebook(room.ids[0], code=HEAD + "return np.float64(helper(labels))")
    notebook["cells"].append(code_cell("import numpy as np\n" + RIGHT.replace("entropy", "helper")))
    room.hand_in("work.ipynb", notebook)
    assert room.grade()[room.ids[0]]["total"] == "20"
