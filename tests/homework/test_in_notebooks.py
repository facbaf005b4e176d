"""What runs on a student's machine: the form check, and practice."""

import json

import by_hand
import nbformat
import pytest
from classroom import ASSIGNMENTS
from nbclient import NotebookClient

import dtlab


def form_check(notebook):
    """Run the cells as Jupyter would, and give the value of the last."""
    cells = ["".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "code"]
    names = {"In": ["", *cells]}
    *_, call = cells[-1].splitlines()
    for cell in cells:
        exec(cell, names)
    return eval(call, names)


def test_a_key_runs_in_a_kernel_and_passes_its_check(room):
    notebook = nbformat.reads(json.dumps(room.notebook(room.ids[0])), 4)
    NotebookClient(notebook, timeout=120).execute()
    assert "Every answer can be read" in notebook.cells[-1].outputs[0].data["text/plain"]


def test_the_check_reads_the_saved_page_not_the_order_of_running(room, monkeypatch):
    monkeypatch.chdir(room.inbox)
    room.hand_in("blank.ipynb", room.notebook(room.ids[0], "students"))
    page = room.notebook(
        room.ids[0], q1="q1 = H * 1", q2="H = 0.5\nq2 = 0.3", q3="q3 = 1\nq2 = 0.4"
    )
    room.hand_in("mine.ipynb", page)
    by_id = {cell["id"]: cell for cell in page["cells"]}
    order = ["q3", "q2", "q1", *(f"q{n}" for n in range(4, 10)), "check"]
    check = repr(form_check({"cells": [by_id[id] for id in order]}))
    assert "the saved mine.ipynb" in check and "Look again at q1, q2." in check
    assert "q1 = H * 1 → NameError" in check and "0.4, although it is 0.3 here" in check


def test_the_check_lists_every_blank(room):
    check = form_check(room.notebook(room.ids[0], "students"))
    assert not check.ready and "q1, q2, q3, q4, q5, q6, q7, q8, q9." in repr(check)


def test_the_check_minds_the_form_but_not_the_value(room):
    assert form_check(room.notebook(room.ids[0], q1="q1 = 123")).ready
    assert "0.25" in repr(form_check(room.notebook(room.ids[0], q1="q1 = table.shape[1] / 16")))
    for cell, advice in [
        ({"q1": "import dtlab\nq1 = dtlab.entropy(['a', 'b'])"}, "without dtlab"),
        ({"q1": "q1 = 'much'"}, "should be a number"),
        ({"q6": "q6 = 'no such column'"}, "should be one of"),
        ({"code": "def information_gain(v, k):\n    print(1)"}, "should return a number"),
        ({"code": "from dtlab import information_gain"}, "without dtlab"),
    ]:
        check = form_check(room.notebook(room.ids[0], **cell))
        assert not check.ready and advice in repr(check)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_practice_by_calls(assignment):
    problem = dtlab.practice(assignment, seed=3)
    assert repr(problem) == repr(dtlab.practice(assignment, seed=3))
    worked = enumerate(by_hand.work(assignment, problem._questions), 1)
    answers = {f"q{n}": answer for n, answer in worked if not callable(answer)}
    [function] = problem._functions
    answers[function.name] = by_hand.FUNCTIONS[function.form["name"]]
    assert problem.check(**answers).correct
    assert not problem.check(q1=-5).correct and not problem.check(q1=...).correct
    assert "Worked solution" in repr(problem.solution())
    with pytest.raises(dtlab.DtlabError, match="no question 'q99'"):
        problem.check(q99=1)


def test_practice_by_widget():
    problem = dtlab.practice("id3", seed=1)
    right, before = by_hand.work("id3", problem._questions), repr(problem)
    problem.controls["q1"].value = f"{right[0] * 0.693147:.3f}"
    assert "Natural log" in problem._replies["q1"].value
    problem.controls["q6"].value = right[5]
    assert "Right so far: 1 of 8" in problem._screen.value
    problem.controls["solution"].click()
    assert "Worked solution" in problem._screen.value
    problem.controls["next"].click()
    assert repr(problem) != before and not problem.controls["q1"].value and not problem.problem
