"""Notebooks that were never run. One class is marked once, with every kind of trouble."""

import socket
import sys
from pathlib import Path

import psutil
import pytest
from classroom import Classroom, cell_of, code_cell, ran

from dtlab.homework.marking.sandbox import Sandbox

HEAD = "def entropy(labels):\n    "
RIGHT = (
    "import math\n" + HEAD + "return -sum(labels.count(k) / len(labels) "
    "* math.log2(labels.count(k) / len(labels)) for k in set(labels))\n"
)
UNCHECKED = {
    "loop": (HEAD + "while True: pass", "time limit"),
    "sleep": ("import time\n" + HEAD + "time.sleep(600)", "time limit"),
    "print": (HEAD + "print(9**9**9)", "time limit"),
    "memory": (HEAD + "return len(bytearray(6 * 10**8))", "MemoryError"),
    "exit": (HEAD + "exit()", "SystemExit"),
    "dead": ("import os\n" + HEAD + "os._exit(1)", "crashed"),
    "input": (HEAD + "return float(input())", "EOFError"),
    "package": ("import not_installed as n\n" + HEAD + "return n.h(labels)", "not_installed"),
    "syntax": (HEAD + "return (", "SyntaxError"),
}
WRONG = {
    "fixed": HEAD + "return 0.8113",
    "lookup": HEAD + "return {4: 0.8113}[len(labels)]",
    "dtlab": "import dtlab\n" + HEAD + "return dtlab.entropy(labels)",
    "asserts": RIGHT.replace("return", "assert len(labels) == 4; return"),
}
SCRATCH = {
    "spam": "while True: print('spam' * 99)",
    "stubborn": "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
    "writer": "open('left.txt', 'w').close()",
    "plot": "import matplotlib.pyplot as plt\ntable.iloc[:, -1].value_counts().plot.bar()",
}
# Each gives a number if it gets somewhere.
ESCAPES = {
    "key": "len(open({out!r} + '/keys/key.ipynb').read())",
    "listing": "len(os.listdir({inbox!r}))",
    "adjusting": "open({out!r} + '/adjustments.csv', 'w').write('student_id')",
    "deleting": "int(shutil.rmtree({inbox!r}) is None)",
    "environment": "len(os.environ['TEACHERS_OWN'])",
    "first": "len(open('/proc/1/environ').read())",
    "loopback": "socket.create_connection(('127.0.0.1', {port}), 1).send(b'hello')",
    "python": "open(os.path.dirname(os.__file__) + '/left.txt', 'w').write('x')",
    "root": "open('/left.txt', 'w').write('x')",
    "shm": "open('/dev/shm/left.txt', 'w').write('x')",
    "disk": "sum(pathlib.Path(str(n)).write_bytes(bytes(10**7)) for n in range(9))",
    "memfd": "os.memfd_create('x')",
    "fork": "os.fork() or os._exit(0)",
    "process": "subprocess.call([sys.executable, '-c', ''])",
    "limit": "int(resource.setrlimit(resource.RLIMIT_AS, (-1, -1)) is None)",
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory, sandbox):
    ids = [*UNCHECKED, *WRONG, *SCRATCH, *ESCAPES, "control"]
    room = Classroom(tmp_path_factory.mktemp("code"), "entropy", dict.fromkeys(ids, ""))
    with socket.create_server(("127.0.0.1", 0)) as server, pytest.MonkeyPatch.context() as patch:
        places = {"out": str(room.out), "inbox": str(room.inbox), "port": server.getsockname()[1]}
        imports = "import os, pathlib, resource, shutil, socket, subprocess, sys\n"
        cells = {id: {"code": source} for id, (source, _) in UNCHECKED.items()}
        cells |= {id: {"code": source} for id, source in WRONG.items()}
        for id, way in (ESCAPES | {"control": "len(os.listdir('/'))"}).items():
            cells[id] = {"q1": f"{imports}q1 = {way.format(**places)}"}
        for id in ids:
            notebook = room.notebook(id, **cells.get(id, {}))
            cell_of(notebook, "q2")["source"] += "\nq2 = q2 * len(table) / table.shape[0]"
            notebook["cells"].insert(5, code_cell(SCRATCH.get(id, "")))
            room.hand_in(f"{id}.ipynb", notebook)
        room.before = {path: path.read_bytes() for path in room.inbox.iterdir()}
        patch.setenv("TEACHERS_OWN", "secret")
        others = set(psutil.Process().children(recursive=True))
        room.grades = room.grade("--seconds", "4", "--memory", "300", "--jobs", "3")
        room.left_running = set(psutil.Process().children(recursive=True)) - others
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    return room


@pytest.mark.parametrize("id", UNCHECKED)
def test_unchecked_code_has_a_status_and_the_other_answers_keep_their_marks(marked, id):
    row = marked.grades[id]
    status = "code not run" if id == "package" else "awaiting mark"
    assert (row["status"], row["q7"], row["total"]) == (status, "", "15")
    assert UNCHECKED[id][1] in row["note"] and "not checked" in marked.feedback(id)


@pytest.mark.parametrize("id", WRONG)
def test_code_that_does_not_do_the_work_earns_nothing(marked, id):
    assert (marked.grades[id]["status"], marked.grades[id]["q7"]) == ("graded", "0")
    assert ("Calls dtlab" in marked.feedback(id)) == (id == "dtlab")


@pytest.mark.parametrize("id", SCRATCH)
def test_right_code_among_other_things_earns_full_marks(marked, id):
    assert (marked.grades[id]["status"], marked.grades[id]["total"]) == ("graded", "20")


@pytest.mark.parametrize("id", ESCAPES)
def test_a_submission_gets_nowhere(marked, id):
    row = marked.grades[id]
    assert (row["q1"], row["total"]) == ("", "18") and "Error" in row["note"]
    assert marked.grades["control"]["q1"] == "0"  # a number, had it got one


def test_nothing_is_changed_or_left_behind(marked):
    assert {path: path.read_bytes() for path in marked.inbox.iterdir()} == marked.before
    assert not list(marked.out.parent.rglob("left.txt")) and not marked.left_running


def test_an_assignment_among_pythons_own_folders_is_hidden(tmp_path, sandbox, monkeypatch):
    monkeypatch.setattr("site.getusersitepackages", lambda: str(tmp_path))
    room = Classroom(tmp_path, "entropy", 1)
    paths = {"q1": room.out / "assignment.json", "q2": room.roster}
    cells = {q: f"{q} = len(open({str(path)!r}).read())" for q, path in paths.items()}
    room.hand_in("a.ipynb", room.notebook(room.ids[0], **cells))
    row = room.grade()[room.ids[0]]
    assert (row["q1"], row["q2"]) == ("", "0")


@pytest.mark.parametrize("why", ["missing", "forbidden"])
def test_with_no_sandbox_nothing_is_run(room, tmp_path, monkeypatch, capsys, why):
    if why == "forbidden":
        (tmp_path / "bwrap").write_text("#!/bin/sh\nexit 1\n", encoding="utf-8")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    trace = tmp_path / "trace"
    code = f"open({str(trace)!r}, 'w').close()\n{room.record.function.right[0]}"
    room.hand_in("a.ipynb", room.notebook(room.ids[0], code=code))
    (export := tmp_path / "export.csv").write_bytes(b"id,Grade\n2024000,\n")
    row = room.grade("--gradebook", export)[room.ids[0]]
    assert (row["status"], row["total"], row["q9"]) == ("code not run", "15", "")
    assert capsys.readouterr().out.count("--unconfined") == 1 and not trace.exists()
    assert not (room.out / "upload/export.csv").exists()
    assert room.grade("--unconfined", inbox=[])[room.ids[0]]["total"] == "20" and trace.exists()


def test_unconfined_runs_only_the_files_that_are_named(room, no_sandbox):
    for id in room.ids[:2]:
        room.hand_in(f"{id}.ipynb", room.notebook(id))
    room.grade()
    rows = room.grade("--unconfined", inbox=room.inbox / f"{room.ids[1]}.ipynb").values()
    assert [row["total"] for row in rows] == ["15", "20", ""]


def test_python_may_have_been_started_by_a_relative_path(room, sandbox, monkeypatch):
    python = Path(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python.parent / "gone" / ".." / python.name))
    room.hand_in("a.ipynb", room.notebook(room.ids[0]))
    assert room.grade()[room.ids[0]]["total"] == "20"


def test_unconfined_still_uses_a_sandbox_that_works(room, sandbox, tmp_path):
    code = f"q1 = open({str(tmp_path / 'trace')!r}, 'w').write('x')"
    room.hand_in("a.ipynb", room.notebook(room.ids[0], q1=code))
    assert room.grade("--unconfined")[room.ids[0]]["q9"] == "5"
    assert not (tmp_path / "trace").exists()


def test_no_code_runs_nothing_but_records_count(room, no_process):
    room.hand_in("a.ipynb", room.notebook(room.ids[0]))
    room.hand_in("b.ipynb", room.done(room.ids[1]))
    assert [row["total"] for row in room.grade("--no-code").values()] == ["15", "20", ""]


def test_an_interrupted_run_keeps_what_it_finished(tmp_path, monkeypatch, sandbox):
    room, real, started = Classroom(tmp_path, "entropy", 2), Sandbox.run, []
    for id in room.ids:
        room.hand_in(f"{id}.ipynb", room.notebook(id))

    def press_ctrl_c_at_the_second(box, contents, recordings):
        started.append(contents)
        if len(started) == 2:
            raise KeyboardInterrupt
        return real(box, contents, recordings)

    monkeypatch.setattr(Sandbox, "run", press_ctrl_c_at_the_second)
    assert room.run("grade", room.out, room.inbox, "--jobs", "1") == 130
    assert {row["total"] for row in room.grade().values()} == {"20"}
    assert started.count(started[0]) == 1


def test_fresh_finds_a_record_that_the_code_does_not_bear_out(tmp_path, sandbox, capsys):
    room = Classroom(tmp_path, "entropy")
    honest, forger, _ = room.ids
    room.hand_in("a.ipynb", room.done(honest))
    names = {}
    notebook = ran(room.notebook(forger, code=HEAD + "return 1"), names=names)
    exec(RIGHT, names)  # not in any cell
    room.hand_in("b.ipynb", ran(notebook, ["check"], names))
    assert [row["total"] for row in room.grade().values()] == ["20", "20", ""]
    for options in (["--fresh"], [], ["--remark"]):
        grades = room.grade(*options)
        assert (grades[honest]["status"], grades[honest]["total"]) == ("graded", "20")
        assert (grades[forger]["status"], grades[forger]["q7"]) == ("awaiting mark", "")
    assert f"({forger}) q7: 5 → —" in capsys.readouterr().out


def test_fresh_gives_code_that_was_stopped_another_try(tmp_path, sandbox):
    room = Classroom(tmp_path, "entropy", 1)
    room.hand_in("a.ipynb", room.notebook(room.ids[0], code=f"import time\ntime.sleep(1)\n{RIGHT}"))
    assert room.grade("--seconds", "0.5")[room.ids[0]]["q7"] == ""
    assert room.grade("--fresh", inbox=[])[room.ids[0]]["q7"] == "5"
