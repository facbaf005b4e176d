"""Files that earlier releases wrote must always open. Never regenerate stored/: add a version.

Each folder of v1 holds a record, its journal and grade sheet, and the notebooks that were handed
in (as .json, so that no tool reformats or runs them): one key, and one with mistakes. mid_term.py
tells what v2 holds.
"""

import json
import shutil
from pathlib import Path

import pytest
from classroom import ran, read_grades, words_of
from mid_term import ID

from dtlab.cli import main
from dtlab.exercises.judging import Mark
from dtlab.homework.marking import marks
from dtlab.homework.record import load_record, save_record

STORED = sorted((Path(__file__).parent / "stored").glob("v1/*"))


@pytest.fixture(params=STORED, ids=lambda path: path.name)
def folder(request, tmp_path):
    return Path(shutil.copytree(request.param, tmp_path / "hw"))


def unzipped(name, place):
    shutil.unpack_archive(Path(__file__).parent / f"stored/v2/{name}.zip", place)
    return place / "hw"


@pytest.fixture
def mid_term(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return unzipped("own_questions", tmp_path)


def grade(folder, *words):
    assert main(["grade", str(folder), *map(str, words)]) == 0
    return read_grades(folder / "grades.csv")


def old_grades(folder):
    """Without the tab that earlier releases put before an ID such as 007."""
    rows = read_grades(folder / "grades.csv")
    return {id.strip(): row | {"student_id": id.strip()} for id, row in rows.items()}


def figures(rows):
    return {id: row | {"status": "", "note": ""} for id, row in rows.items()}


def as_a_students(path):
    """The fixtures of 0.1.0 were made from keys, and a key is no work."""
    notebook = json.loads(path.read_bytes())
    notebook["cells"] = [cell for cell in notebook["cells"] if "solution" not in cell["id"]]
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def test_the_marks_of_the_first_release_stand(folder, monkeypatch, no_process):
    monkeypatch.setattr("dtlab.homework.assignments.MODULES", {})
    then, page = old_grades(folder), folder / "feedback/008.html"
    page.parent.mkdir()
    page.write_bytes(b"as the release wrote it")
    assert grade(folder) == grade(folder, "--remark") == then
    assert then["007"]["total"] == "20" and 0 < float(then["008"]["total"]) < 20
    assert not list(folder.rglob("*.new*")) and page.read_bytes().startswith(b"as the")


def test_its_notebooks_get_the_same_marks_today(folder):
    then, files = old_grades(folder), map(as_a_students, folder.glob("inbox/*"))
    assert grade(folder, *files, "--start-over", "--unconfined") == then


def test_a_mark_that_the_first_release_gave_takes_rulings_and_late_work(tmp_path):
    folder = Path(shutil.copytree(STORED[0], tmp_path / "hw"))

    def total(*words):
        return grade(folder, *words)["007"]["total"]

    assert (total("--withdraw", "007"), total("--restore", "007")) == ("", "20")
    assert total("--late", as_a_students(folder / "inbox/007.json"), "--penalty", "50%") == "20"
    assert total("--late", "007") == "10"
    assert "得分 10，满分 20" in words_of(folder / "feedback/007.html")


def test_a_sheet_that_may_be_a_trial_is_kept_but_not_trusted(room):
    room.grade(inbox=room.out / "keys")
    (room.out / "marks.json").unlink()  # the first release kept none
    for row in room.grade().values():
        assert (row["status"], row["total"]) == ("unclear owner", "20") and "trial" in row["note"]


@pytest.mark.parametrize("name", ["own_questions", "carried_over"])
@pytest.mark.parametrize("other_rules", [False, True])
def test_a_folder_in_mid_term_keeps_every_mark(
    name, other_rules, tmp_path, monkeypatch, no_process
):
    folder = unzipped(name, tmp_path)
    then, book = old_grades(folder), (folder / "marks.json").read_bytes()
    if other_rules:
        monkeypatch.setattr(marks, "judge", lambda *_: Mark("wrong", 0, value=0))
    assert figures(grade(folder)) == figures(grade(folder)) == figures(then)
    assert (folder / "marks.old1.json").read_bytes() == book and not list(folder.rglob("*.new*"))


def test_its_statuses_become_todays(mid_term):
    statuses = {name: grade(mid_term)[id]["status"] for name, id in ID.items()}
    assert {name: status for name, status in statuses.items() if status != "graded"} == {
        "withdrawn": "missing",
        "stuck": "awaiting mark",
        "unrun": "code not run",
        "borrower": "unclear owner",
        "lender": "missing",
        "keyed": "unclear owner",
        "unread": "awaiting mark",
        "torn": "unreadable",
    }
    assert "In the words of unread." in words_of(mid_term / "written.html")
    assert "The appeal is upheld." in words_of(mid_term / f"feedback/{ID['appeal']}.html")


@pytest.mark.parametrize("gone", [["grades.csv"], ["grades.csv", "grades.xlsx", "journal.jsonl"]])
def test_it_needs_no_sheet_where_todays_rules_agree(mid_term, gone):
    then = old_grades(mid_term)
    for name in gone:
        (mid_term / name).unlink()
    assert figures(grade(mid_term)) == figures(then)


def test_its_term_goes_on(mid_term, no_sandbox):
    then = old_grades(mid_term)
    assert main(["totals", "hw", "--out", "term.csv"]) == 0
    assert read_grades(Path("term.csv"))[ID["late"]]["total"] == "17.55"
    assert figures(grade(mid_term, "--late", *Path("in").iterdir())) == figures(then)
    assert figures(grade(mid_term, "--remark")) == figures(then)
    now = grade(mid_term, "--restore", ID["withdrawn"], "--on-time", "in/late", "--unconfined")
    assert [now[ID[name]]["total"] for name in ("withdrawn", "late", "unrun")] == [
        "17",
        "19.5",
        "19.5",
    ]


def test_running_its_code_again_leaves_a_doubted_mark_to_the_teacher(mid_term):
    row = grade(mid_term, "--fresh", "--unconfined", "--seconds", "2")[ID["asserts"]]
    assert (row["status"], row["q5"]) == ("awaiting mark", "")


def test_its_function_that_called_dtlab_still_earns_nothing_and_is_told_why(mid_term):
    book = json.loads((mid_term / "marks.json").read_bytes())
    book["files"][0]["work"]["function"] = {"stopped": "uses_dtlab"}
    for sheet in book["sheets"].values():
        sheet[ID["right"]] |= {"q5": "0", "total": "11.5"}
    (mid_term / "marks.json").write_text(json.dumps(book), encoding="utf-8")
    for options in ([], ["--remark"]):
        assert grade(mid_term, *options)[ID["right"]]["q5"] == "0"
        assert "Calls dtlab" in words_of(mid_term / f"feedback/{ID['right']}.html")


def test_its_handout_still_gives_a_notebook_that_checks_itself_and_is_marked(mid_term):
    handout = json.loads((mid_term / "handout.ipynb").read_bytes())
    ran(handout, ["unpack"], {"my_id": ID["lender"]})
    notebook = json.loads((path := Path(f"week3-{ID['lender']}.ipynb")).read_bytes())
    assert "Look again at q1, q2, q3, q5." in repr(form_check(notebook))
    key = json.loads((mid_term / f"keys/{ID['lender']}.ipynb").read_bytes())
    right = {cell["id"]: cell["source"] for cell in key["cells"] if cell["id"][1:].isdigit()}
    notebook["cells"] = [c | {"source": right.get(c["id"], c["source"])} for c in notebook["cells"]]
    assert form_check(notebook).ready
    path.write_text(json.dumps(notebook), encoding="utf-8")
    assert grade(mid_term, path, "--unconfined")[ID["lender"]]["total"] == "17"


def test_setting_it_again_gives_a_handout_that_records(mid_term, no_process):
    before = load_record(mid_term)
    assert main(["assign", "week3.py", "--roster", "roster.csv", "--out", "hw"]) == 0
    assert load_record(mid_term) == before
    ran(json.loads((mid_term / "handout.ipynb").read_bytes()), ["unpack"], {"my_id": ID["lender"]})
    notebook = json.loads((path := Path(f"week3-{ID['lender']}.ipynb")).read_bytes())
    notebook["cells"][-3]["source"] = before.function.right[0]
    path.write_text(json.dumps(ran(notebook)), encoding="utf-8")
    assert grade(mid_term, path)[ID["lender"]]["q5"] == "8"


def form_check(notebook):
    """Run the cells as Jupyter would, and give the value of the last."""
    names = {}
    ran(notebook, names=names)
    return eval(names["In"][-1].splitlines()[-1], names)


def test_a_record_loses_nothing_when_it_is_written_again(folder):
    then = json.loads((folder / "assignment.json").read_bytes())
    save_record(load_record(folder), folder)

    def without_new_keys(part):
        assert not any(
            part.pop(key, None) for key in ("columns", "editions", "earlier", "grown", "source")
        )
        assert part.pop("rounded", True)
        assert "ticket" not in part or (part.pop("lang"), part.pop("function")) == ("", None)
        return part

    now = json.loads((folder / "assignment.json").read_bytes(), object_hook=without_new_keys)
    assert now == {**then, "version": 3}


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
