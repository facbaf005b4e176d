"""Answers are recorded on the student's computer, and marked with no process started."""

import json
import re

import nbformat
import pytest
from classroom import Classroom, cell_of, code_cell, ran
from nbclient import NotebookClient

from dtlab.homework.recorder import fingerprint

HELPER = """from math import log2
def bits(labels):
    shares = [labels.count(k) / len(labels) for k in set(labels)]
    return -sum(p * log2(p) for p in shares)
"""
USES_IT = "def entropy(labels):\n    return bits(labels)\n"
NO_DTLAB = """import os, subprocess, sys
sys.modules["dtlab"] = subprocess.Popen = os.fork = os.system = None
"""


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path, "entropy", 2)


@pytest.fixture
def notebook(room):
    """All right, with a helper, a computed answer, and the function's own recording line."""
    notebook = room.notebook(room.ids[0])
    blank = cell_of(room.notebook(room.ids[0], "students"), "q7")["source"]
    cell_of(notebook, "q7")["source"] = blank.replace("...", "return bits(labels)")
    cell_of(notebook, "q2")["source"] = "labels = list(table.iloc[:, -1])\nq2 = bits(labels)"
    notebook["cells"].insert(3, nbformat.v4.new_code_cell(HELPER, id="helper"))
    return notebook


@pytest.fixture
def mark(room, no_sandbox):
    def mark(notebook):
        room.hand_in("a.ipynb", notebook)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("subprocess.Popen", lambda *_, **__: pytest.fail("a process was started"))
            row = room.grade()[room.ids[0]]
        return row["status"], row["q2"], row["q7"]

    return mark


def in_a_kernel(notebook, *ids):
    """Run these cells, in a kernel that has no dtlab and can start no process."""
    cells = [nbformat.v4.new_code_cell(NO_DTLAB)]
    cells += [nbformat.v4.new_code_cell(cell_of(notebook, id)["source"]) for id in ids]
    NotebookClient(run := nbformat.v4.new_notebook(cells=cells), timeout=120).execute()
    for id, cell in zip(ids, run.cells[1:], strict=True):
        cell_of(notebook, id)["outputs"] = cell.outputs
    return notebook


def shown(notebook, id="check"):
    return "".join(output.get("text", "") for output in cell_of(notebook, id)["outputs"])


def test_the_functions_cell_alone_records_it(notebook, mark):
    in_a_kernel(notebook, "helper", "q7")
    assert mark(notebook) == ("code not run", "", "5")
    assert "gave 0.8113, and should give 0.8113" in shown(notebook, "q7")


def test_the_last_cell_records_a_cell_that_was_pasted_over(notebook, mark):
    cell_of(notebook, "q7")["source"] = f"%%time\nimport numpy as np\n{USES_IT}"
    cell_of(notebook, "q2")["source"] = "%time q2 = np.array([bits(list(table.iloc[:, -1]))])"
    assert mark(in_a_kernel(notebook, "table", "helper", "q7", "q2", "check")) == (
        "graded",
        "2",
        "5",
    )
    assert {output.output_type for output in cell_of(notebook, "check")["outputs"]} == {"stream"}


def test_recording_sets_no_name_and_minds_none(notebook, mark):
    names = {}
    ran(notebook, ["table", "helper", "q2", "q7"], names)
    names |= {"print": 1, "list": 2, "json": 3, "max": 4}
    before = set(names)
    cell_of(notebook, "q7")["outputs"] = []
    assert mark(ran(notebook, ["check"], names)) == ("graded", "2", "5") and set(names) == before


def change(id, old, new):
    def changed(notebook):
        cell = cell_of(notebook, id)
        assert old in cell["source"]
        cell["source"] = cell["source"].replace(old, new)

    return changed


def add(source):
    return lambda notebook: notebook["cells"].append(code_cell(source))


def delete(id):
    return lambda notebook: notebook["cells"].remove(cell_of(notebook, id))


@pytest.mark.parametrize(
    "afterwards, q2, q7",
    [
        (change("q7", "bits(labels)", "bits(labels) + 0"), "2", ""),
        (change("q2", "bits(labels)", "bits(labels) + 0"), "", "5"),
        (change("table", "index=", "index ="), "", "5"),
        (change("helper", "-sum", "+sum"), "", ""),
        (delete("helper"), "", ""),
        (add("def bits(labels): return 1"), "", ""),
        (add("table['more'] = 1"), "", "5"),
        (change("q1", "q1 = ", "q1 = 1 + "), "2", "5"),
        (change("q7", "\n", "  \r\n"), "2", "5"),
        (add("print(entropy(['a', 'b']), q2)\ntable.head()"), "2", "5"),
        (delete("check"), "2", "5"),
    ],
    ids=range(11),
)
def test_code_that_changed_after_it_ran_is_not_run(notebook, mark, afterwards, q2, q7):
    afterwards(ran(notebook))
    assert mark(notebook) == ("graded" if q2 and q7 else "code not run", q2, q7)


def test_going_back_to_code_that_ran_earlier_is_a_change_too(notebook, mark):
    names = {}
    ran(notebook, names=names)
    change("helper", "-sum", "+sum")(notebook)
    ran(notebook, ["helper", "q7", "check"], names)
    change("helper", "+sum", "-sum")(notebook)
    assert mark(notebook) == ("code not run", "2", "")  # q2 is from the first run


def test_a_classmates_record_is_of_other_inputs(room, notebook, mark):
    theirs = room.done(room.ids[1], code=USES_IT + HELPER)
    cell_of(notebook, "q7")["source"] = USES_IT + HELPER
    cell_of(notebook, "check")["outputs"] = cell_of(theirs, "check")["outputs"]
    assert mark(notebook)[2] == ""


def test_what_the_student_sees_is_what_is_marked(room, notebook, mark):
    change("helper", "-sum", "-0.6931 * sum")(notebook)
    status, q2, q7 = mark(ran(notebook))
    value = float(shown(notebook).partition("q2 = ")[2].split()[0])
    assert (status, q2) == ("graded", "0") and float(q7) < 1
    assert f"= {value:.4f}".rstrip("0") in (page := room.feedback(room.ids[0]))
    assert page.count("Natural log") == 2


def test_scratch_work_below_does_not_undo_the_functions_own_record(notebook, mark):
    notebook["cells"].insert(-1, code_cell("sum = 3 + 4"))
    assert mark(ran(notebook)) == ("graded", "2", "5")


@pytest.mark.parametrize(
    "code",
    [
        "from dtlab import entropy",
        "def entropy(labels): return __import__('dtlab').entropy(labels)",
        "import dtlab\ndef bits(labels): return float(str(dtlab.entropy(labels)))\n" + USES_IT,
    ],
)
def test_a_function_that_calls_dtlab_earns_nothing_but_an_answer_may(room, notebook, mark, code):
    cell_of(notebook, "q7")["source"] = code
    cell_of(notebook, "q2")["source"] = "import dtlab\nq2 = dtlab.entropy(table.iloc[:, -1])"
    assert mark(ran(notebook)) == ("graded", "2", "0")
    assert "without dtlab" in shown(notebook) and "Calls dtlab" in room.feedback(room.ids[0])


def test_the_student_is_told_of_blanks_wrong_forms_and_errors(room):
    cells = {"q1": "q1 = 'much'", "q3": "q3 = ...", "q6": "q6 = [1, 2]"}
    text = shown(room.done(room.ids[0], code="def entropy(k): return 1 / (len(k) < 5)", **cells))
    assert '"much"   ← The answer should be a number.' in text and "list of 3 whole" in text
    assert "No value yet: q3." in text and "]) → ZeroDivisionError" in text
    assert text.count("←") == 2


@pytest.mark.parametrize(
    "value",
    [[], 3, "x", [{}] * 9, [{"value": "1"}] * 9, {"a": None}, [[[1] * 9]] * 9, 10**400],
    ids=range(8),
)
def test_a_record_that_was_tampered_with_stops_nothing(notebook, mark, value):
    ran(notebook)
    for output in (cell_of(notebook, id)["outputs"][0] for id in ("q7", "check")):
        record = json.loads(re.search(r"dtlab record (.*})", output["text"])[1])
        record["answers"]["entropy"]["value"] = record["answers"]["q2"]["value"] = value
        output["text"] = "dtlab record " + json.dumps(record)
    _, q2, q7 = mark(notebook)
    assert q2 in ("", "0") and q7 == ""


def test_a_blank_that_is_run_after_the_real_function_is_pointed_out(room, notebook, mark):
    notebook["cells"].insert(-1, code_cell("def entropy(labels):\n    ..."))
    assert mark(ran(notebook)) == ("graded", "2", "5")
    assert "a blank copy was run after it" in shown(notebook)


@pytest.mark.parametrize(
    "below", ["from dtlab import entropy", "from dtlab import *", "def bits(shares): return 2"]
)
def test_a_name_that_is_taken_further_down_never_makes_a_zero(room, notebook, mark, below):
    notebook["cells"].insert(-1, code_cell(below))
    assert mark(ran(notebook)) == ("graded", "2", "5")
    cell_of(notebook, "q7")["outputs"] = []
    room.hand_in("a.ipynb", notebook)
    row = room.grade("--start-over")[room.ids[0]]
    assert (row["status"], row["q7"]) == ("awaiting mark", "") and below[:15] in row["note"]


@pytest.mark.parametrize(
    "q2, below, then",
    [("q2 = H", "H = {}", "2"), ("H = 9\nq2 = H * 1", "H = 1", "0"), ("q2 = {}", "q2 = 0.2", "")],
)
def test_a_right_answer_that_was_shown_out_of_order_is_no_zero(
    room, notebook, mark, q2, below, then
):
    right = room.record.students[0].questions[1].right[0]
    cell_of(notebook, "q2")["source"] = q2.format(right)
    notebook["cells"].insert(-1, code_cell(below.format(right)) | {"id": "below"})
    assert mark(ran(notebook, ["helper", "below", "q2", "q7", "check"]))[1] == then


def test_an_answer_from_before_its_helper_was_mended_is_not_run(notebook, mark):
    change("helper", "-sum", "+sum")(notebook)
    ran(notebook, names=(names := {}))
    change("helper", "+sum", "-sum")(notebook)
    assert mark(ran(notebook, ["helper", "q7", "check"], names)) == ("code not run", "", "5")


def test_scratch_work_that_shares_a_name_may_come_and_go(notebook, mark):
    ran(notebook, names=(names := {}))
    ran(
        {"cells": [code_cell("import pandas as pd\nfrom math import log2\nlabels = 1")]},
        names=names,
    )
    notebook["cells"].append(code_cell("for labels in range(3): pass"))
    cell_of(notebook, "q7")["outputs"] = []
    assert mark(ran(notebook, ["check"], names)) == ("graded", "2", "5")


def test_a_record_does_not_depend_on_the_teachers_python(notebook, mark):
    """As a newer Python would record a cell that this one cannot parse."""
    ran(notebook)
    old = cell_of(notebook, "helper")["source"]
    new = cell_of(notebook, "helper")["source"] = old + "print(of => the future)"
    for output in (cell_of(notebook, id)["outputs"][0] for id in ("q7", "check")):
        output["text"] = output["text"].replace(fingerprint(old), fingerprint(new))
    assert mark(notebook) == ("graded", "2", "5")


def test_a_cell_that_python_refused_made_nothing(notebook, mark):
    ran(notebook, names=(names := {}))
    change("helper", "(labels):", "(labels)")(notebook)
    assert mark(ran(notebook, ["helper", "q7", "check"], names))[1:] == ("", "")
