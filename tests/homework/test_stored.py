"""Files that earlier releases wrote must always open. Never regenerate stored/: add a version.

Each folder holds a record, its journal and grade sheet, and the notebooks that were handed in
(as .json, so that no tool reformats or runs them): one key, and one with mistakes.
"""

import json
import shutil
from pathlib import Path

import pytest
from classroom import read_grades
from test_in_notebooks import form_check

from dtlab.cli import main
from dtlab.homework.assignments import MODULES
from dtlab.homework.marking import running
from dtlab.homework.record import load_record, save_record

STORED = sorted((Path(__file__).parent / "stored").glob("v*/*"))


@pytest.fixture(params=STORED, ids=lambda path: f"{path.parent.name}-{path.name}")
def folder(request, tmp_path):
    return Path(shutil.copytree(request.param, tmp_path / "hw"))


def test_marks_come_from_the_record_and_journal_alone(folder, monkeypatch):
    for name in list(MODULES):
        monkeypatch.delitem(MODULES, name)
    monkeypatch.setattr(running, "run_steps", lambda *_: pytest.fail("the journal was ignored"))
    then = read_grades(folder / "grades.csv")
    assert main(["grade", str(folder), str(folder / "inbox")]) == 0
    assert read_grades(folder / "grades.csv") == then
    assert then["007"]["total"] == "20" and 0 < float(then["008"]["total"]) < 20
    assert not (folder / "grades.new.csv").exists()


def test_marks_that_the_release_gave_survive_late_work(folder):
    then, page = read_grades(folder / "grades.csv"), folder / "feedback/008.html"
    page.parent.mkdir()
    page.write_bytes(b"as the release wrote it")
    assert main(["grade", str(folder), str(folder / "inbox/007.json")]) == 0
    now = read_grades(folder / "grades.csv")
    assert now == {"007": then["007"], "008": then["008"] | {"note": now["008"]["note"]}}
    assert list(page.parent.glob("008*")) == [page] and page.read_bytes().startswith(b"as the")


def test_a_mark_that_the_release_gave_takes_rulings_and_late_work(tmp_path):
    folder = Path(shutil.copytree(STORED[0], tmp_path / "hw"))

    def total(*words):
        assert main(["grade", str(folder), *words]) == 0
        return read_grades(folder / "grades.csv")["007"]["total"]

    assert (total("--withdraw", "007"), total("--restore", "007")) == ("", "20")
    assert total("--late", str(folder / "inbox/007.json"), "--penalty", "50%") == "20"
    assert total("--late", "007") == "10"


def test_a_sheet_that_may_be_a_trial_is_kept_but_not_trusted(room, capsys):
    room.grade(inbox=room.out / "keys")
    (room.out / "marks.json").unlink()  # the release kept none
    room.hand_in("a.ipynb", room.notebook(room.ids[0], q1="q1 = 9"))
    rows = [(row["status"], row["total"]) for row in room.grade().values()]
    assert rows == [("graded", "19"), ("perhaps a trial", "20"), ("perhaps a trial", "20")]
    assert "--start-over" in capsys.readouterr().out


def test_hidden_inputs_that_let_a_slip_pass_are_drawn_again(tmp_path):
    folder = Path(shutil.copytree(STORED[0].with_name("cart"), tmp_path / "hw"))
    record = load_record(folder)
    for pair in record.function.hidden:
        pair[0][2] += 0.25  # no value equals the cut now, so < and ≤ agree
    dict(record.function.slips)["strict_cut"][:] = [result for _, result in record.function.hidden]
    save_record(record, folder)
    assert main(["grade", str(folder), str(folder / "inbox")]) == 0
    grades = read_grades(folder / "grades.csv")
    assert grades["007"]["q11"] == "5" and float(grades["008"]["q11"]) < 5


def test_a_record_loses_nothing_when_it_is_written_again(folder):
    then = json.loads((folder / "assignment.json").read_bytes())
    save_record(load_record(folder), folder)

    def without_new_keys(part):
        assert not any(
            part.pop(key, None) for key in ("columns", "editions", "earlier", "grown", "source")
        )
        assert part.pop("rounded", True)
        assert "ticket" not in part or part.pop("lang") == ""
        return part

    now = json.loads((folder / "assignment.json").read_bytes(), object_hook=without_new_keys)
    assert now == {**then, "version": 2}


def test_an_old_notebook_still_checks_itself(folder):
    assert form_check(json.loads((folder / "inbox/007.json").read_bytes())).ready


def test_an_old_assignment_takes_a_late_student(folder):
    before, roster = load_record(folder), folder / "roster.csv"
    roster.write_text("id,name\n009,Late\n", encoding="utf-8")
    assert main(["assign", before.assignment, "--roster", str(roster), "--out", str(folder)]) == 0
    assert load_record(folder).students[:-1] == before.students


@pytest.mark.parametrize(
    "old, new, advice",
    [(b'"version": 1', b'"version": 99', "Upgrade dtlab"), (b'"students"', b"", "damaged")],
)
def test_a_newer_or_damaged_record_is_refused(tmp_path, capsys, old, new, advice):
    content = (STORED[0] / "assignment.json").read_bytes()
    (tmp_path / "assignment.json").write_bytes(content.replace(old, new))
    assert main(["grade", str(tmp_path), str(tmp_path)]) == 2
    assert advice in capsys.readouterr().err
