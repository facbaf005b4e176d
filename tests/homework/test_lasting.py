"""Marks that last: the mark book, late work, adjustments, and marking again."""

import json
import shutil
import subprocess
import sys

import openpyxl
import pytest
from classroom import read_grades, words_of
from platforms import zipped

from dtlab.exercises.judging import Mark
from dtlab.homework.marking import marks, owners
from dtlab.homework.record import locked

pytestmark = pytest.mark.usefixtures("no_sandbox")


@pytest.fixture
def marked(room):
    """The first student has 20, the second 19, and the third has handed in nothing."""
    room.hand_in(f"{room.ids[0]}.ipynb", room.done(room.ids[0]))
    room.hand_in(f"{room.ids[1]}.ipynb", room.done(room.ids[1], q1="q1 = 9"))
    room.grade()
    return room


def totals(room, *options, inbox=()):
    return [row["total"] for row in room.grade(*options, inbox=list(inbox)).values()]


def more(room, folder, n, **cells):
    room.hand_in(f"../{folder}/{room.ids[n]}.ipynb", room.done(room.ids[n], **cells))
    return room.inbox.parent / folder


def test_later_work_adds_to_the_record(marked):
    pages = [marked.feedback(id) for id in marked.ids[:2]]
    shutil.rmtree(marked.inbox)
    assert totals(marked, inbox=[more(marked, "late", 2)]) == ["20", "19", "20"]
    assert [marked.feedback(id) for id in marked.ids[:2]] == pages


def test_an_upgrade_moves_no_mark_or_owner_until_the_teacher_asks(marked, monkeypatch, capsys):
    monkeypatch.setattr(owners.Owners, "_decide", lambda _, file, __: setattr(file, "owner", ""))
    judge = marks.judge
    monkeypatch.setattr(
        marks, "judge", lambda q, a: judge(q, a) if a != 9 else Mark("right", 1, value=9)
    )
    page = marked.feedback(marked.ids[1])
    assert totals(marked, inbox=[marked.inbox]) == ["20", "19", ""]
    assert marked.feedback(marked.ids[1]) == page
    capsys.readouterr()
    assert totals(marked, "--remark") == totals(marked) == ["20", "20", ""]
    moves = [line for line in capsys.readouterr().out.splitlines() if "→" in line]
    assert moves == [f"  Student 001 (2024001) {move}" for move in ("q1: 0 → 1", "total: 19 → 20")]


def test_two_commands_at_once_take_turns(marked):
    words = [["--late", more(marked, "late", 2), "--penalty", "10%"], [more(marked, "again", 1)]]
    command = [sys.executable, "-m", "dtlab", "grade", marked.out]
    with locked(marked.out):
        both = [subprocess.Popen([*command, *w], stdout=-1, stderr=-1) for w in words]
        assert all(b"Waiting" in process.stderr.readline() for process in both)
    assert [(process.communicate(), process.returncode)[1] for process in both] == [0, 0]
    assert totals(marked) == ["20", "20", "18"]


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
    assert "nothing became late" in capsys.readouterr().out


@pytest.mark.parametrize("n, row", [(1, "q1,0.5,"), (2, "total,0,")])
def test_an_adjustment_that_is_older_than_the_work_is_pointed_out(marked, n, row):
    id = marked.ids[n]
    marked.adjust(f"{id},{row}")
    assert marked.grade()[id]["status"] == "graded"
    assert marked.grade(inbox=more(marked, "again", n))[id]["status"] == "awaiting mark"
    marked.adjust(f"{id},{row}Still so")
    assert marked.grade()[id]["status"] == "graded"


@pytest.mark.parametrize("folder", ["inbox", "elsewhere/inbox"])
@pytest.mark.parametrize("torn", [False, True])
def test_a_worse_file_of_the_same_name_displaces_nothing(marked, folder, torn):
    path = more(marked, folder, 0, q1="q1 = 9") / f"{marked.ids[0]}.ipynb"
    path.write_bytes(path.read_bytes()[: 3000 if torn else None])
    row = marked.grade(inbox=path.parent)[marked.ids[0]]
    assert (row["status"], row["total"]) == ("graded", "20")
    assert ("Damaged" if torn else "(20), inbox/2024000.ipynb (19)") in row["note"]
    assert totals(marked, "--keep", "latest")[0] == ("20" if torn else "19")
    assert totals(marked, "--withdraw", path)[0] == "20"


def test_an_attempt_that_may_yet_be_the_best_holds_the_total_back(marked):
    for id in marked.ids[:2]:
        marked.hand_in(f"../again/{id}.ipynb", marked.notebook(id))  # never run
    rows = marked.grade(inbox=marked.inbox.parent / "again").values()
    assert [(r["status"], r["total"]) for r in rows][:2] == [
        ("graded", "20"),
        ("code not run", "19"),
    ]
    assert totals(marked, "--unconfined") == ["20", "20", ""]


@pytest.mark.parametrize("cells, total", [({}, "20"), ({"q1": "q1 = 9"}, "17.1")])
def test_handing_in_again_cures_code_that_was_not_run(room, cells, total):
    room.hand_in("a.ipynb", room.notebook(room.ids[0]))
    assert room.grade()[room.ids[0]]["status"] == "code not run"
    row = room.grade("--late", more(room, "late", 0, **cells), "--penalty", "10%")[room.ids[0]]
    assert (row["status"], row["total"]) == ("graded", total)  # the same code was on time


def test_a_misnamed_file_counts_once_it_is_renamed(marked):
    (wrong := marked.inbox / "2024001 b.ipynb").write_text(json.dumps(marked.done("2024002")))
    rows = marked.grade()
    assert [r["status"] for r in rows.values()] == ["graded", "graded", "missing"]
    assert "inbox/2024001 b.ipynb: It could be from" in rows["2024002"]["note"]
    wrong.rename(marked.inbox / "mine.ipynb")
    assert totals(marked, inbox=[marked.inbox]) == ["20", "19", "20"]


def test_a_withdrawn_file_stays_withdrawn_until_it_is_restored(marked):
    assert totals(marked, "--withdraw", marked.ids[0]) == ["", "19", ""]
    files = {path.name: path.read_bytes() for path in marked.inbox.iterdir()}
    marked.hand_in("../again.zip", zipped(files))
    grades = marked.grade(inbox=[marked.inbox, marked.inbox.parent / "again.zip"])
    assert (grades["2024000"]["status"], grades["2024000"]["note"][:9]) == ("missing", "Withdrawn")
    assert totals(marked, "--restore", f"{marked.ids[0]}.ipynb") == ["20", "19", ""]
    assert totals(marked, "--withdraw", marked.inbox) == ["", "", ""]


def test_starting_over_keeps_the_old_record_beside_the_new(marked):
    before = (marked.out / "marks.json").read_bytes()
    assert totals(marked, "--start-over", inbox=[more(marked, "late", 2)]) == ["", "", "20"]
    assert (marked.out / "marks.old1.json").read_bytes() == before


def test_a_trial_on_the_keys_counts_for_nobody(room):
    assert totals(room, inbox=[room.out / "keys"]) == ["20"] * 3
    assert not (room.out / "upload").exists()  # its feedback would give every answer away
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
    assert marked.grade()[marked.ids[2]]["status"] == "awaiting mark"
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
        "2024001,q1,0,": "Line 2 (adjustments.csv) gives this question another mark",
    }
    marked.adjust("2024001,q1,1,", *rows)
    before = (marked.out / "grades.csv").read_bytes()
    assert marked.run("grade", marked.out, more(marked, "late", 2)) == 2
    lines = capsys.readouterr().err.splitlines()[-len(rows) :]
    for n, (line, fault) in enumerate(zip(lines, rows.values(), strict=True), 3):
        assert line.startswith(f"Line {n}: ") and fault in line
    assert (marked.out / "grades.csv").read_bytes() == before


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_line_ends_changed_by_git_are_no_edit(marked, ending):
    for path in marked.out.rglob("*"):
        if path.suffix in (".html", ".csv", ".json", ".jsonl", ".ipynb"):
            path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", ending))
    assert totals(marked, inbox=[more(marked, "late", 2)]) == ["20", "19", "20"]
    assert marked.assign({"new": "New"}) == 0 and not list(marked.out.rglob("*.new*"))
