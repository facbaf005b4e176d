"""Files as students hand them in, and the sheets and pages that come of them."""

import json

import openpyxl
import pytest
from classroom import Classroom, code_cell, read_grades, words_of
from platforms import zipped

from dtlab.cli import main
from dtlab.homework.marking.collecting import read_notebook

WRITTEN = ("code not run", "15")  # all the written answers right, under --no-code

# Each would stall a careless pattern.
SLOW = [
    "def f():\n" + "    # #" * 9999,
    "\n " * 40000 + "x",
    "q0 = " + "1" * 90000 + "，",
    "q1 " * 30000,
]
SLOW += ["# q1 = #" + " # 1" * 20000 + "x"]


def outcomes(room, **where):
    return [(row["status"], row["total"]) for row in room.grade("--no-code", **where).values()]


def test_copied_cells_lost_metadata_and_renamed_files_earn_full_marks(room):
    copied, stripped, renamed = map(room.notebook, room.ids)
    copied["cells"] += copied["cells"] + room.notebook(room.ids[0], "students")["cells"]
    cells = [c for c in stripped["cells"] if c["cell_type"] == "code" and c["id"] != "check"]
    room.hand_in(f"{room.ids[0]}.ipynb", copied)
    room.hand_in(f"{room.ids[1]} (1).ipynb", {"cells": [code_cell(c["source"]) for c in cells]})
    room.hand_in("作业 final.ipynb.txt", {**renamed, "metadata": {}})
    rows = room.grade("--unconfined").values()
    assert {(row["status"], row["total"]) for row in rows} == {("graded", "20")}


def test_an_answer_cell_turned_into_markdown_still_counts(room):
    notebook = room.notebook(room.ids[0])
    next(cell for cell in notebook["cells"] if cell["id"] == "q1")["cell_type"] = "markdown"
    room.hand_in("a.ipynb", notebook)
    assert outcomes(room)[0] == WRITTEN


def test_truncated_missing_and_doubled_files_get_a_status(room):
    room.hand_in("renamed.ipynb", json.dumps(room.notebook(room.ids[0])).encode()[:2000])
    room.hand_in("first.ipynb", room.notebook(room.ids[2], "students"))
    room.hand_in("second.ipynb", room.notebook(room.ids[2]))
    assert outcomes(room) == [("unreadable", ""), ("missing", ""), WRITTEN]
    assert "could not be read" in room.feedback(room.ids[0])


@pytest.mark.parametrize(
    "content", [b"", b"[]", b'{"cells": 3}', b'{"cells": [1]}', b"\xff\x00\xfe"]
)
def test_a_file_that_is_no_notebook_is_unreadable(room, content):
    room.hand_in(f"{room.ids[0]}.ipynb", content)
    assert outcomes(room)[0] == ("unreadable", "")


@pytest.mark.parametrize(
    "source", ["x = " + "1 + " * 900 + "1", "q0 = " + "(" * 999, "\0 \ud800", *SLOW], ids=range(8)
)
def test_a_freak_cell_does_not_stop_the_batch(room, source):
    notebook = room.notebook(room.ids[0])
    notebook["cells"].append(code_cell(source))
    room.hand_in("a.ipynb", notebook)
    assert outcomes(room)[0][1] == "15"


def test_a_notebook_past_the_limit_is_named_and_not_read(room):
    room.hand_in("a.ipynb", room.notebook(room.ids[0], q1="x = 1\n" * 100_000))
    row = room.grade()[room.ids[0]]
    assert row["status"] == "unreadable" and "too large" in row["note"]


def test_other_files_are_told_apart(room, tmp_path, capsys):
    last_week = Classroom(tmp_path / "last", "entropy")
    room.hand_in(f"{room.ids[0]}.ipynb", last_week.notebook(room.ids[0]))
    room.hand_in(f"{room.ids[1]}.pdf", b"%PDF")
    room.hand_in(f"{room.ids[2]}.pdf", b"%PDF")
    room.hand_in(f"{room.ids[2]}.ipynb", room.notebook(room.ids[2]))
    room.hand_in(f".ipynb_checkpoints/{room.ids[2]}-checkpoint.ipynb", room.notebook(room.ids[2]))
    room.hand_in("nobody.ipynb", {"cells": []})
    assert outcomes(room) == [("unreadable", ""), ("unreadable", ""), WRITTEN]
    assert "Not this assignment" in room.grade("--no-code")[room.ids[0]]["note"]
    assert "match nobody on the roster: nobody.ipynb" in capsys.readouterr().out


def test_options_may_stand_before_the_submissions(room):
    room.hand_in("a.ipynb", room.notebook(room.ids[0]))
    assert room.run("grade", room.out, "--no-code", room.inbox) == 0
    assert outcomes(room, inbox=[])[0] == WRITTEN


def test_keys_beside_the_submissions_are_not_marked(room):
    assert outcomes(room, inbox=room.out.parent) == [("missing", "")] * 3


def test_only_dtlabs_own_metadata_makes_a_notebook_a_key():
    for metadata in ({"dtlab": {"key": True}}, {"editor": {"key": True}}, {"dtlab": None}):
        content = json.dumps({"cells": [], "metadata": metadata}).encode()
        assert read_notebook("a.ipynb", content).is_key == bool(metadata.get("dtlab"))


def test_an_lms_zip(tmp_path):
    room = Classroom(tmp_path, "id3", {"007": "张三", "008": "张三丰", "009": "Student Nine"})
    bare = {"cells": [c for c in room.notebook("008")["cells"] if c["id"][1:].isdigit()]}
    files = {
        "Student Nine_31_assignsubmission_file_/work.ipynb": room.notebook("009"),
        "__MACOSX/._007.ipynb": b"\0",
        "class/007.zip": zipped({"../../007.ipynb": room.notebook("007")}),
        "XXXXXX.ipynb": bare,
    }
    room.hand_in("all.zip", zipped(files).replace(b"XXXXXX", "张三丰".encode("gbk")))
    assert outcomes(room, inbox=room.inbox / "all.zip") == [WRITTEN] * 3
    assert [path.name for path in room.inbox.iterdir()] == ["all.zip"]


def test_a_mistyped_path_or_broken_zip_changes_nothing(room, capsys):
    room.hand_in("all.zip", b"PK")
    for path in ("nowhere", "all.zip"):
        assert main(["grade", str(room.out), str(room.inbox / path)]) == 2
        assert path in capsys.readouterr().err
    assert not (room.out / "grades.csv").exists()


def test_handing_in_a_friends_notebook_does_not_hurt_the_friend(room):
    friend = room.notebook(room.ids[0])
    room.hand_in(f"{room.ids[0]}.ipynb", friend)
    room.hand_in(f"Student 001_77_assignsubmission_file_/{room.ids[0]}.ipynb", friend)
    first, second, _ = outcomes(room)
    assert first == WRITTEN and second[0] == "unclear owner"
    assert room.ids[0] not in room.feedback(room.ids[1])


def test_copied_answers_are_reported_to_the_teacher_only(tmp_path):
    room = Classroom(tmp_path, "c45", 12)
    source, copier = room.ids[:2]
    theirs = {c["id"]: c["source"] for c in room.notebook(source)["cells"] if c["id"][1:].isdigit()}
    for id in room.ids:
        room.hand_in(f"{id}.ipynb", room.notebook(id, **theirs if id == copier else {}))
    grades = room.grade("--no-code")
    assert [id for id, row in grades.items() if "fit the table" in row["note"]] == [copier]
    assert source in grades[copier]["note"] and source not in room.feedback(copier)
    assert source in words_of(room.out / "summary.html")


def test_the_same_code_is_reported_and_the_code_that_was_handed_out_is_not(tmp_path):
    room = Classroom(tmp_path, "entropy", 5)
    code = "def entropy(labels):\n    # " + "my very own words " * 9 + "\n    return 0"
    for id in room.ids:
        room.hand_in(f"{id}.ipynb", room.done(id, code=code if id in room.ids[:2] else "pass"))
    grades = room.grade()
    assert [id for id, row in grades.items() if "word for word" in row["note"]] == room.ids[:2]
    assert (
        room.ids[1] in grades[room.ids[0]]["note"]
        and room.ids[2] not in grades[room.ids[0]]["note"]
    )


def test_feedback_and_summary_name_the_mistake(room):
    for student in room.record.students[:2]:
        in_nats = student.questions[0].right[0] * 0.693147
        room.hand_in(f"{student.id}.ipynb", room.notebook(student.id, q1=f"q1 = {in_nats:.3f}"))
    assert outcomes(room)[0] == ("code not run", "14")
    assert "Natural log" in room.feedback(room.ids[0])
    page = (room.out / "summary.html").read_text(encoding="utf-8")
    assert 'alt="Natural log: 2"' in page and 'alt="q1  Entropy H(D): 0%;' in page


def test_ids_and_names_survive_excel_and_html(tmp_path):
    students = {
        "007": "张三",
        "202401020304": "=1+1",
        "42": "<b>May</b>",
        "1E5": "May",
        "3-4": "@x",
    }
    room = Classroom(tmp_path, "entropy", students)
    room.grade("--no-code", inbox=room.out / "keys")
    assert (room.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent_id,name,status,")
    rows = read_grades(room.out / "grades.csv").values()
    assert [(row["student_id"], row["name"]) for row in rows] == [
        ("007", "张三"),
        ("202401020304", "\t=1+1"),
        ("42", "<b>May</b>"),
        ("1E5", "May"),
        ("3-4", "\t@x"),
    ]
    cells = list(openpyxl.load_workbook(room.out / "grades.xlsx").active.iter_rows(min_row=2))
    assert {row[0].value: row[1].value for row in cells} == students
    assert {(row[0].data_type, row[1].data_type, row[3].value) for row in cells} == {("s", "s", 20)}
    assert "<b>May</b>" in room.feedback("42")


@pytest.mark.parametrize("name", ["grades.csv", "grades.xlsx", "feedback/2024000.html"])
def test_a_file_the_teacher_edited_is_never_replaced(room, name, capsys):
    room.grade("--no-code")
    path = room.out / name
    edited = path.read_bytes() + b"\n"
    path.write_bytes(edited)
    for _ in range(2):
        room.grade("--no-code", inbox=room.out / "keys")
    assert path.read_bytes() == edited
    (new,) = room.out.rglob("*.new*")
    assert new.name == f"{path.stem}.new{path.suffix}" and str(new) in capsys.readouterr().out


def test_a_sheet_that_excel_has_open_is_written_beside_it(room, monkeypatch):
    room.grade("--no-code")
    replace = type(room.out).replace

    def as_on_windows(draft, path):
        if path.name == "grades.csv":
            raise PermissionError(13, "Permission denied")
        return replace(draft, path)

    monkeypatch.setattr(type(room.out), "replace", as_on_windows)
    room.grade("--no-code", inbox=room.out / "keys")
    assert read_grades(room.out / "grades.new.csv")[room.ids[0]]["total"] == "20"


def test_the_workbook_is_protected_and_never_read_back(room):
    room.hand_in("a.ipynb", room.done(room.ids[0], q1="q1 = 9"))
    room.grade()
    book = openpyxl.load_workbook(room.out / "grades.xlsx")
    assert book.active.protection.sheet and book.active["F2"].protection.locked
    assert not book.active.protection.autoFilter  # filtering is still allowed
    book.active["F2"] = 1
    book.save(room.out / "grades.xlsx")
    row = room.grade()[room.ids[0]]
    assert (row["status"], row["total"]) == ("graded", "19")
    assert openpyxl.load_workbook(room.out / "grades.xlsx").active["F2"].value == 1
    assert openpyxl.load_workbook(room.out / "grades.new.xlsx").active["F2"].value == 0


def test_a_students_own_solution_cell_does_not_make_a_key():
    content = json.dumps({"cells": [code_cell("q1 = 1") | {"id": "my-solution"}]}).encode()
    assert not read_notebook("a.ipynb", content).is_key


def test_a_page_that_is_unchanged_is_known_again_after_the_journal_is_lost(room):
    room.grade()
    (room.out / "journal.jsonl").unlink()
    room.grade()
    room.hand_in("a.ipynb", room.done(room.ids[0]))
    room.grade()
    assert "20 out of 20" in room.feedback(room.ids[0])
