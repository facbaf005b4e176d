"""Marks that last: the mark book, late work, adjustments, and marks changed by hand."""

import shutil

import openpyxl
import pytest
from classroom import read_grades, words_of
from platforms import zipped

from dtlab.homework.marking import running


@pytest.fixture
def marked(room):
    """The first student has 20, the second 19, and the third has handed in nothing."""
    room.hand_in(f"{room.ids[0]}.ipynb", room.notebook(room.ids[0], "keys"))
    room.hand_in(f"{room.ids[1]}.ipynb", room.notebook(room.ids[1], q1="q1 = 9"))
    room.grade()
    return room


def totals(room, *options, inbox=()):
    return [row["total"] for row in room.grade(*options, inbox=list(inbox)).values()]


def more(room, folder, n, **cells):
    room.hand_in(f"../{folder}/{room.ids[n]}.ipynb", room.notebook(room.ids[n], **cells))
    return room.inbox.parent / folder


def test_later_work_adds_to_the_record(marked):
    pages = [marked.feedback(id) for id in marked.ids[:2]]
    shutil.rmtree(marked.inbox)
    assert totals(marked, inbox=[more(marked, "late", 2)]) == ["20", "19", "20"]
    assert [marked.feedback(id) for id in marked.ids[:2]] == pages


def test_no_code_takes_no_mark_away_and_its_files_are_not_run_later(marked, monkeypatch):
    late = more(marked, "late", 2, code="def information_gain(values, labels): return 1")
    monkeypatch.setattr(running, "run_steps", lambda *_: pytest.fail("code was run"))
    assert totals(marked, "--no-code", inbox=[marked.inbox, late]) == ["20", "19", "15"]
    assert marked.grade(inbox=[])[marked.ids[2]]["status"] == "code not run"


def test_the_penalty_and_the_choice_of_attempt_last(marked):
    late = more(marked, "late", 1)
    assert totals(marked, "--late", late, "--penalty", "10%") == ["20", "19", ""]
    assert totals(marked, "--keep", "latest") == ["20", "18", ""]
    row = marked.grade(inbox=[])[marked.ids[1]]
    assert (row["status"], row["total"], row["penalty"]) == ("graded", "18", "2")
    assert "earned 20, less 2 for being late" in marked.feedback(marked.ids[1])
    assert totals(marked, "--penalty", "0,5", "--keep", "best") == ["20", "19.5", ""]
    assert totals(marked, "--on-time", marked.ids[1]) == ["20", "20", ""]
    assert totals(marked, "--late", marked.ids[0]) == ["19.5", "20", ""]


@pytest.mark.parametrize("name", ["inbox", "again"])
def test_a_whole_new_download_makes_only_its_new_files_late(marked, name):
    again = shutil.copytree(marked.inbox, marked.inbox.parent / "second" / name)
    more(marked, f"second/{name}", 2)
    for _ in range(2):
        rows = marked.grade("--late", again, "--penalty", "2", inbox=[]).values()
        assert [(r["status"], r["total"]) for r in rows] == [
            ("graded", n) for n in ("20", "19", "18")
        ]


def test_naming_marked_work_again_changes_nobodys_lateness(marked, capsys):
    late = more(marked, "late", 2)
    assert totals(marked, "--late", late, "--penalty", "2") == ["20", "19", "18"]
    assert totals(marked, "--on-time", marked.ids[2]) == ["20", "19", "20"]
    assert totals(marked, "--late", late, marked.inbox) == ["20", "19", "20"]
    assert "Nothing in inbox is new" in capsys.readouterr().out


@pytest.mark.parametrize("n, row", [(1, "q1,0.5,"), (2, "total,0,")])
def test_an_adjustment_that_is_older_than_the_work_is_pointed_out(marked, n, row):
    id = marked.ids[n]
    marked.adjust(f"{id},{row}")
    assert marked.grade()[id]["status"] == "graded"
    assert marked.grade(inbox=more(marked, "again", n))[id]["status"] == "old adjustment"
    marked.adjust(f"{id},{row}Still so")
    assert marked.grade()[id]["status"] == "graded"


def test_a_second_change_by_hand_and_a_stale_upload_are_named(marked, capsys):
    (export := marked.inbox.parent / "export.csv").write_text(
        "id,Grade\n2024001,", encoding="utf-8"
    )
    marked.grade("--gradebook", export)
    marked.adjust("2024001,q1,0.5,")
    marked.grade()
    assert "export.csv is out of date" in capsys.readouterr().out
    book = openpyxl.load_workbook(marked.out / "grades.xlsx")
    book.active["F3"] = 1
    book.save(marked.out / "grades.xlsx")
    assert marked.grade()["2024001"]["status"] == "changed by hand"


def test_a_file_that_changed_replaces_its_old_self(marked):
    more(marked, "inbox", 0, q1="q1 = 9")
    row = marked.grade()[marked.ids[0]]
    assert (row["status"], row["total"]) == ("graded", "19") and "Replaced" in row["note"]


def test_withdrawing_a_file_does_not_bring_back_the_one_it_replaced(marked):
    more(marked, "inbox", 0, q1="q1 = 9")
    assert totals(marked, "--withdraw", marked.ids[0], inbox=[marked.inbox])[0] == ""
    assert totals(marked, "--restore", marked.ids[0])[0] == "19"


def test_a_renamed_file_is_one_file(marked, capsys):
    wrong = marked.inbox / f"{marked.ids[2]}.ipynb"
    (marked.inbox / f"{marked.ids[0]}.ipynb").rename(wrong)
    assert [r["status"] for r in marked.grade().values()] == ["missing", "graded", "wrong notebook"]
    wrong.rename(marked.inbox / "mine.ipynb")
    assert [r["status"] for r in marked.grade().values()] == ["graded", "graded", "missing"]


def test_a_withdrawn_file_stays_withdrawn_until_it_is_restored(marked):
    assert totals(marked, "--withdraw", marked.ids[0]) == ["", "19", ""]
    files = {path.name: path.read_bytes() for path in marked.inbox.iterdir()}
    marked.hand_in("../again.zip", zipped(files))
    grades = marked.grade(inbox=[marked.inbox, marked.inbox.parent / "again.zip"])
    assert grades[marked.ids[0]]["status"] == "withdrawn"
    assert totals(marked, "--restore", f"{marked.ids[0]}.ipynb") == ["20", "19", ""]
    assert totals(marked, "--withdraw", marked.inbox) == ["", "", ""]


def test_starting_over_keeps_the_old_record_beside_the_new(marked):
    before = (marked.out / "marks.json").read_bytes()
    assert totals(marked, "--start-over", inbox=[more(marked, "late", 2)]) == ["", "", "20"]
    assert (marked.out / "marks.old1.json").read_bytes() == before


def test_a_trial_on_the_keys_counts_for_nobody(room):
    assert totals(room, inbox=[room.out / "keys"]) == ["20"] * 3
    assert totals(room, inbox=[more(room, "inbox", 1, q1="q1 = 9")]) == ["", "19", ""]
    assert totals(room, inbox=[room.out / "keys"]) == ["", "19", ""]
    assert {row["total"] for row in read_grades(room.out / "trial/grades.csv").values()} == {"20"}


@pytest.mark.parametrize(
    "options",
    [["--withdraw", "nobody"], ["--penalty", "101%"], ["--penalty", "a"], ["--owner", "a=b"]],
)
def test_a_bad_ruling_changes_nothing(marked, options):
    before = (marked.out / "marks.json").read_bytes()
    assert marked.run("grade", marked.out, more(marked, "late", 2), *options) == 2
    assert (marked.out / "marks.json").read_bytes() == before


def test_adjustments_feed_every_sheet_and_page_and_are_never_written(marked):
    first, second, third = marked.ids
    marked.adjust(
        f"{second},Q1,0.5,Method right <b>",
        f"{first},,,Well done",
        *(f"{third},{name[1:]},{worth},On paper" for name, worth in marked.record.points.items()),
    )
    before = (marked.out / "adjustments.csv").read_bytes()
    for _ in range(2):
        rows = marked.grade().values()
        assert [(r["status"], r["total"]) for r in rows] == [
            ("graded", n) for n in ("20", "19.5", "20")
        ]
    assert (marked.out / "adjustments.csv").read_bytes() == before
    assert "Method right <b>" in marked.feedback(second) and "Well done" in marked.feedback(first)
    assert "Adjusted q1: 0 → 0.5" in words_of(marked.out / "summary.html")
    assert openpyxl.load_workbook(marked.out / "grades.xlsx").active["D3"].value == 19.5


def test_a_paper_sheet_is_unsettled_until_all_of_it_is_marked(marked):
    marked.adjust(f"{marked.ids[2]},q1,1,")
    assert marked.grade()[marked.ids[2]]["status"] == "not marked"
    marked.adjust(f"{marked.ids[2]},total,12,")
    row = marked.grade()[marked.ids[2]]
    assert (row["status"], row["total"]) == ("graded", "12")


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("student_id;question;mark;comment\r\n2024001;q1;0,5;申诉成立，过程正确\r\n;;;\r\n", "gbk"),
        ("Student ID\tQuestion\tMark\n02024001\t1\t.5\n", "utf-16"),
        ("学号,题号,分数,评语\n'2024001,第1题,０.５,\n2024001,q1,0.5,again\n", "utf-8"),
    ],
)
def test_adjustments_as_excel_saves_them(marked, text, encoding):
    (marked.out / "adjustments.csv").write_bytes(text.encode(encoding))
    assert totals(marked) == ["20", "19.5", ""]


def test_every_bad_row_is_named_and_nothing_is_written(marked, capsys):
    rows = {
        "2024999,q1,1,": "No student has the ID '2024999'",
        "2024000;q1;1;": "No student has the ID '2024000;q1;1;'",
        "2024000,q10,1,": "must be one of q1 to q9",
        "2024000,,1,": "or total",
        "2024000,q1,2,": "q1 takes a number from 0 to 1",
        "2024000,q2,+1,": "The mark is '+1'",
        "2024000,q2,1-Feb,": "The mark is '1-Feb'",
        "2.024E+06,q1,1,": "Excel has rounded",
        "2024000,q3,0,5,half": "under no heading",
        "2024001,q1,0,": "Line 2 gives this question another mark",
    }
    marked.adjust("2024001,q1,1,", *rows)
    before = (marked.out / "grades.csv").read_bytes()
    assert marked.run("grade", marked.out, more(marked, "late", 2)) == 2
    lines = capsys.readouterr().err.splitlines()[-len(rows) :]
    for n, (line, fault) in enumerate(zip(lines, rows.values(), strict=True), 3):
        assert line.startswith(f"Line {n}: ") and fault in line
    assert (marked.out / "grades.csv").read_bytes() == before


@pytest.mark.parametrize(
    "cells, row", [({"F3": 1}, "q1,1,"), ({"F3": 1, "D3": 20}, "q1,1,"), ({"D3": 20}, "total,20,")]
)
def test_a_mark_changed_by_hand_is_named_until_it_is_an_adjustment(marked, capsys, cells, row):
    book = openpyxl.load_workbook(marked.out / "grades.xlsx")
    for place, value in cells.items():
        book.active[place] = value
    book.save(marked.out / "grades.xlsx")
    late = more(marked, "late", 2)
    for _ in range(2):
        capsys.readouterr()
        statuses = [r["status"] for r in marked.grade(inbox=late).values()]
        assert statuses == ["graded", "changed by hand", "graded"]
        assert capsys.readouterr().out.endswith(f"delete that sheet.\n  {marked.ids[1]},{row}\n")
    marked.adjust(f"{marked.ids[1]},{row}")
    assert [(r["status"], r["total"]) for r in marked.grade().values()] == [("graded", "20")] * 3


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_line_ends_changed_by_git_are_no_edit(marked, ending):
    for path in marked.out.rglob("*"):
        if path.suffix in (".html", ".csv", ".json", ".jsonl", ".ipynb"):
            path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", ending))
    assert totals(marked, inbox=[more(marked, "late", 2)]) == ["20", "19", "20"]
    assert marked.assign({"new": "New"}) == 0 and not list(marked.out.rglob("*.new*"))
