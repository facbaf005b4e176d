"""What a student makes is kept: edits, hand-grown trees, and the exercises that are done."""

import base64
import json
import os
import re
import time
from pathlib import Path

import pandas as pd
import pytest
from ipywidgets.widgets.widget import _instances
from test_explorers import CASES, LOANS, RACES, press, put

import dtlab
from dtlab import explore
from dtlab.course.copying import copy_course
from dtlab.course.lab import last_worked_on
from dtlab.data import memory
from dtlab.wording import DtlabError


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("05_cold_diagnosis.ipynb").touch()


def edit(editor, action, row, column=0, value=""):
    editor._grid._handle_custom_msg(
        {"action": action, "row": row, "column": column, "value": value}, []
    )


MAKERS = {
    "grow": (lambda t, **k: explore.GrowByHand(t, dtlab.cart, **k), lambda e: press(e, "grow")),
    "edit": (
        explore.EditData,
        lambda e: (edit(e, "flip", "5"), press(e, "add"), edit(e, "drop", "2")),
    ),
    "tweak": (
        lambda t, **k: explore.TweakValues(t, "income", [3], **k),
        lambda e: put(e, **{"3": 200}),
    ),
}


@pytest.mark.parametrize("name", MAKERS)
def test_work_comes_back_until_it_is_reset(name):
    make, work = MAKERS[name]
    fresh, first = repr(make(LOANS)), make(LOANS, remember="mine")
    work(first)
    again = make(LOANS, remember="mine")
    assert again.tree == first.tree and repr(make(LOANS)) == fresh != repr(again)
    assert not make(LOANS.head(9), remember="mine").moves()
    press(again, "reset")
    assert repr(make(LOANS, remember="mine")) == fresh


@pytest.mark.parametrize("stored", [None, b"{", b'{"format": "dtlab progress", "version": 99}'])
def test_a_folder_or_file_that_cannot_be_written_loses_nothing_today(monkeypatch, stored):
    def read_only(*_):
        raise DtlabError("read-only")

    if stored:
        Path(memory.FILE).write_bytes(stored)
    else:
        monkeypatch.setattr(memory, "write_atomically", read_only)
    press(explore.GrowByHand(RACES, remember="a"), "grow")
    assert explore.GrowByHand(RACES, remember="a").tree.n_leaves == 3
    assert dtlab.check("0.1", 5).correct and dtlab.progress().done == ["0.1"]
    assert "will not last" in repr(dtlab.progress())
    assert not stored or Path(memory.FILE).read_bytes() == stored


def test_progress():
    for exercise, answer in [("0.1", 5), ("0.1", 4), ("3.1", -1), ("3.2", ...)]:
        dtlab.check(exercise, answer)
    shown = repr(dtlab.progress()).replace("\u00a0", " ")
    assert "✓ 0.1" in shown and "✗ 3.1" in shown and "○ 3.2" in shown and "done is 1.1" in shown
    assert json.loads(Path(memory.FILE).read_bytes())["version"] == 1


def test_outside_a_course_nothing_is_written():
    Path("05_cold_diagnosis.ipynb").unlink()
    dtlab.check("0.1", 5)
    press(explore.GrowByHand(RACES), "grow")
    assert not list(Path().iterdir())


def test_the_lesson_that_was_saved_last_is_opened(tmp_path):
    assert last_worked_on(course := tmp_path / "course") == "00_start_here.ipynb"
    copy_course(course)
    assert last_worked_on(course) == "00_start_here.ipynb"
    lesson = course / "05_cold_diagnosis.ipynb"
    os.utime(lesson, (later := time.time() + 1, later))
    assert last_worked_on(course) == lesson.name


def test_undo_redo_new_categories_and_rows_with_names():
    editor = explore.EditData(RACES.rename(lambda n: f"K{100 + n}").astype("category"))
    edit(editor, "set", "K101", 0, "snow")
    for _ in range(2):
        edit(editor, "drop", "K102")
    press(editor, "add")
    assert not editor.problem and editor.table.index[[0, 1, -1]].tolist() == ["K101", "K103", "+1"]
    assert "snow" in editor._grid.sheet["choices"][0] and editor.table.weather["K101"] == "snow"
    for button, rows in [("undo", 13), ("undo", 14), ("redo", 13), ("reset", 14), ("undo", 13)]:
        press(editor, button)
        assert len(editor.table) == editor.tree.root.n_rows == rows
    named = LOANS.rename(lambda n: f"K{100 + n}")
    for rows in (["K103"], [3]):
        tweak = explore.TweakValues(named, "income", rows)
        assert "Gini index at the root" in put(tweak, **{str(rows[0]): 200})
        assert tweak.table.income["K103"] == 200


@pytest.mark.parametrize("prune", [lambda tree: tree, dtlab.pep, dtlab.ccp, dtlab.prune_rules])
def test_a_stepper_holds_its_verdict_back(prune):
    what = prune(dtlab.c45(RACES))
    held, plain = explore.StepThrough(what, predict=True), explore.StepThrough(what)
    assert "Predict" in repr(held) and "gain" not in repr(held)
    assert press(held, "next") == repr(plain) and held.tree == plain.tree
    assert "Pass validation" not in put(plain, step=99)


@pytest.mark.parametrize("case", CASES)
def test_every_explorer_with_a_tree_gives_it_and_saves_it(case):
    explorer = CASES[case]()
    pictures = re.findall(r"svg\+xml;base64,([^\"]*)", explorer._screen.value)
    assert not any(b"max_leaves" in base64.b64decode(picture) for picture in pictures)
    if "tree for" in repr(explorer):
        Path("tree-1.png").write_bytes(b"mine")
        press(explorer, "save")
        assert isinstance(explorer.tree, dtlab.Tree) and Path("tree-1.png").read_bytes() == b"mine"
        assert Path("tree-2.png").read_bytes().startswith(b"\x89PNG")


def test_only_the_grid_needs_anywidget():
    before = set(_instances)
    made = [make() for make in CASES.values()]
    custom = [
        w for id, w in _instances.items() if id not in before and w._model_module == "anywidget"
    ]
    assert len(custom) == sum(isinstance(explorer, explore.EditData) for explorer in made)


def choose(upload, name, content):
    file = {"name": name, "content": memoryview(content), "type": "", "size": 1}
    return put(upload, file=({**file, "last_modified": pd.Timestamp(0)},))


def test_upload_keeps_edits_and_choices_and_never_shows_a_stale_tree():
    upload = explore.Upload()
    choose(upload, "龙舟.csv", dtlab.load("dragon_boat", "zh").to_csv(index=False).encode("gbk"))
    first, *_, fourth, _ = upload.table.columns
    put(upload, **{f"kind of {fourth}": "drop"}, explorer="Edit the data")
    press(upload, "open")
    edit(upload.explorer, "flip", "1")
    edited = upload.table
    for change in [
        {"algorithm": dtlab.cart},
        {"explorer": "Ask the tree"},
        {"encoding": "gb18030"},
    ]:
        put(upload, **change)
        assert upload.table.equals(edited) and upload.tree.data.table.equals(edited)
    put(upload, **{f"kind of {first}": "drop"})
    assert first not in [column.name for column in upload.tree.columns]
    assert upload._name.value == "龙舟.csv" and not upload.problem

    assert "No table yet" in choose(upload, "bad.xlsx", b"PK\x03\x04")
    assert upload.problem and upload.explorer is None and upload.controls["open"].disabled
    press(upload, "open")
    assert upload.explorer is None


def test_uploads_advice_names_its_own_controls():
    upload = explore.Upload()
    rows = [f"{n},{'gone' if n == 4 else n * 1.5},{'ab'[n % 2]}" for n in range(1, 13)]
    choose(upload, "t.csv", "\n".join(["id,size,kind", *rows]).encode())
    assert "“missing words”" in upload.problem and "=" not in upload.problem.partition(">")[2]
    assert "“use it” in the menu “id”" in put(upload, missing="gone")
    put(upload, **{"kind of id": "keep"})
    assert list(upload.table) == ["id", "size", "kind"]


@pytest.mark.parametrize("name", ["dragon_boat", "loan_default", "least_squares", "watermelon"])
def test_upload_offers_only_what_opens(name):
    upload = explore.Upload()
    choose(upload, "t.csv", dtlab.load(name).to_csv(index=False).encode())
    for _, algorithm in upload.controls["algorithm"].options:
        put(upload, algorithm=algorithm)
        for _, explorer in upload.controls["explorer"].options:
            put(upload, explorer=explorer)
            press(upload, "open")
            assert not upload.problem, (algorithm, explorer)


@pytest.mark.parametrize("kind", ["counts", "dates"])
def test_upload_chooses_columns_as_solve_does_and_every_explorer_opens(kind):
    table = pd.DataFrame({"sky": ["grey", "blue"] * 4, "who": [f"Guest {c}" for c in "ABCDEFGH"]})
    if kind == "counts":
        table = table.assign(who=list("ppqqrrss"), busy=["no"] * 5 + ["yes"] * 3, count=5)
    else:
        table = table.assign(
            day=[f"{n}/3/2024" for n in range(9, 17)], busy=["no"] * 5 + ["yes"] * 3
        )
    upload = explore.Upload()
    put(upload, text=table.to_csv(index=False))
    press(upload, "read", "open")
    for _, name in upload.controls["explorer"].options:
        put(upload, explorer=name)
        assert not upload.problem
    put(upload, explorer="Edit the data")
    press(upload.explorer, "add")
    if kind == "counts":
        assert upload.tree.root.n_rows == 45
    else:
        assert upload.tree.rules()[0] == "IF day ≤ 2024-03-13 THEN busy = no"
        assert "who" not in upload.table
        put(upload, **{"kind of who": "keep"})
        assert "who" in upload.table
