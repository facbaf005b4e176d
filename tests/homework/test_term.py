"""A whole term on each platform's mock exports, and what goes back to the platform."""

import base64
import io
import json
import re
import zipfile
import zlib

import openpyxl
import pandas as pd
import pytest
from classroom import Classroom, read_grades
from nbclient import NotebookClient
from nbformat import read
from platforms import PLATFORMS, Person, download, export, zipped

from dtlab.data.reading import read_cells
from dtlab.data.reading.options import Options

PEOPLE = [Person(n, chinese=n == 0) for n in range(5)]


def cells_of(content):
    return read_cells(content, Options(), [])[0].cells.tolist()


def hand_in(room, platform, name, late=False, **whose):
    entries = {}
    for n, cells in whose.items():
        person = PEOPLE[int(n[1:])]
        notebook = room.done(room.record.students[person.n].stem, **cells)
        entries |= download(platform, person, "hw.ipynb", notebook, late)
    room.hand_in(name, zipped(entries))
    return room.inbox / name


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_whole_term(tmp_path, platform):
    content, column = export(platform, PEOPLE)
    first = Classroom(tmp_path / "a", "entropy", content)
    ids, stuck = first.ids, {"code": "def entropy(labels): return log2(len(labels))"}
    first.grade(inbox=hand_in(first, platform, "all.zip", p0={}, p1={"q1": "q1 = 9"}, p3=stuck))
    late = hand_in(first, platform, "late.zip", late=True, p2={})
    first.grade(*["--late"] * (platform != "Canvas"), late, "--penalty", "25%", inbox=[])
    first.adjust(f"{ids[1]},q1,1.5,Appeal upheld")
    grades = first.grade(
        "--gradebook", first.roster, "--column", column, inbox=first.inbox / "all.zip"
    )
    assert [(row["status"], row["total"]) for row in grades.values()] == [
        ("graded", "20"),
        ("graded", "19.5"),
        ("graded", "15"),
        ("awaiting mark", "15"),
        ("missing", ""),
    ]

    *above, a, b, c = cells_of((first.out / "upload/roster.csv").read_bytes())
    assert (
        above
        == {
            "Moodle": [
                ["Identifier", "Full name", "Email address", "Grade", "Last modified (grade)"]
            ],
            "Canvas": [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]],
            "Blackboard": [["Last Name", "First Name", "Username", "Student ID", column]],
            "Chaoxing": [["作业", "", "", ""], ["学号/工号", "学生姓名", "班级", "分数"]],
        }[platform]
    )
    assert [row[above[-1].index(column)] for row in (a, b, c)] == ["20", "19.5", "15"]
    assert all(id in row for id, row in zip(ids, (a, b, c), strict=False))
    assert first.roster.read_bytes() == content

    with zipfile.ZipFile(first.out / "upload/feedback.zip") as archive:
        name = {
            "Moodle": "Bo Birch_701_assignsubmission_file/feedback.html",
            "Canvas": "birchbo_48201_9001_feedback.ipynb",
        }.get(platform, f"{ids[1]}.html")
        assert "Appeal upheld" in archive.read(name).decode() and len(archive.namelist()) == 4

    second = Classroom(tmp_path / "b", "regression", export(platform, PEOPLE[::-1])[0])
    second.record.students.reverse()
    second.grade(inbox=hand_in(second, platform, "all.zip", p0={}, p1={}, p3={}))
    assert first.run("totals", first.out, second.out, "--out", tmp_path / "term.csv") == 0
    term = read_grades(tmp_path / "term.csv")
    assert [(r["a/hw"], r["b/hw"], r["total"], r["status"]) for r in term.values()] == [
        ("20", "20", "40", "graded"),
        ("19.5", "20", "39.5", "graded"),
        ("15", "", "15", "missing"),
        ("", "20", "", "unsettled"),
        ("", "", "", "missing"),
    ]
    assert (
        list(term[ids[0]])[3:-5]
        == {
            "Moodle": [],
            "Canvas": ["ID", "SIS Login ID", "Section"],
            "Blackboard": ["Username"],
            "Chaoxing": ["班级"],
        }[platform]
    )


@pytest.fixture
def marked(tmp_path):
    room = Classroom(tmp_path, "entropy", {"007": "张三", "008": "Bo Birch", "009": "Cy Cedar"})
    room.adjust("007,total,17.5,", "008,total,20,")
    return room


def test_totals_leave_an_edited_sheet_alone_and_refuse_another_class(marked, tmp_path, capsys):
    out = tmp_path / "term.xlsx"
    for _ in range(2):
        assert marked.run("totals", marked.out, "--out", out) == 0
    assert not (tmp_path / "term.new.xlsx").exists()
    out.write_bytes(b"mine")
    assert marked.run("totals", marked.out, "--out", out) == 0 and out.read_bytes() == b"mine"
    assert openpyxl.load_workbook(tmp_path / "term.new.xlsx").active["D2"].value == 17.5
    other = Classroom(tmp_path / "other", "entropy", {"008": "Di Elm"})
    assert marked.run("totals", marked.out, other.out, "--out", out) == 2
    assert "Di Elm (008)" in capsys.readouterr().err


def test_the_notebook_to_post_gives_each_student_their_own_problem(tmp_path):
    room = Classroom(tmp_path, "cart", export("Canvas", PEOPLE)[0])
    posted, home = read(room.out / "handout.ipynb", 4), tmp_path / "home"
    home.mkdir()
    unpack = posted.cells[-1].source
    tries = [f"my_id = {id!r}\n{unpack}" for id in (" U_B ", "U_B", "2024", room.ids[2])]
    posted.cells += [{**posted.cells[-1], "source": s, "id": f"c{n}"} for n, s in enumerate(tries)]
    posted = read(io.StringIO(json.dumps(posted)), 4)
    NotebookClient(posted, timeout=120, resources={"metadata": {"path": home}}).execute()
    said = [cell.outputs[0].text for cell in posted.cells[-4:]]
    assert "Open cart-U_B.ipynb" in said[0] and "no problem for the ID '2024'" in said[2]
    assert "left as it is" in said[1]
    mine = json.loads((home / f"cart-{room.ids[2]}.ipynb").read_bytes())
    assert (
        mine["cells"][1:]
        == json.loads((room.out / f"students/{room.ids[2]}.ipynb").read_bytes())["cells"][1:]
    )
    assert room.record.students[1].ticket in (home / "cart-U_B.ipynb").read_text(encoding="utf-8")


def test_what_is_posted_holds_no_name_id_answer_or_secret(tmp_path):
    room = Classroom(tmp_path, "entropy", export("Canvas", PEOPLE)[0])
    text = (room.out / "handout.ipynb").read_text(encoding="utf-8")
    packed = re.search(r'unpack\(my_id, \\"(.*?)\\"', text)[1]
    contents = json.loads(zlib.decompress(base64.b64decode(packed)))
    notebooks = "".join(contents.pop("notebooks").values())
    opened = text.replace(packed, "") + json.dumps(contents, ensure_ascii=False) + notebooks
    private = [room.record.secret, "-solution", "return sum"]
    private += [word for p in PEOPLE for word in (p.id, p.login, f"{p.family}, ")]
    private += [f"= {s.questions[0].right[0]:.4f}" for s in room.record.students]
    assert [word for word in private if word in opened] == [] and notebooks.count("q1 = ...") == 5


def unpacked(room, id, monkeypatch):
    monkeypatch.chdir(room.inbox)
    exec(read(room.out / "handout.ipynb", 4).cells[-1].source, {"my_id": id})
    return (room.inbox / f"id3-{id}.ipynb").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "old, new, is_posted",
    [
        ("Question 1", "Question 1, corrected", True),
        ("Question 1", "Question 1, dear Student 001", False),
        ("q1 = ...", "q1 = 0.971", False),
        ('"cells"', "torn", False),
    ],
)
def test_an_edited_notebook_is_posted_or_named(room, monkeypatch, capsys, old, new, is_posted):
    path = room.out / "students/2024001.ipynb"
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    assert room.assign(room.roster.read_bytes()) == 0
    assert ("2024001.ipynb" in capsys.readouterr().out) != is_posted
    mine = unpacked(room, "2024001", monkeypatch)
    assert (new in mine) == is_posted and "Student 001" not in mine and "For 2024001 " in mine
    assert new not in unpacked(room, "2024002", monkeypatch)


def test_whoever_hands_in_the_handout_is_told_so(room):
    room.hand_in("2024001/homework.ipynb", (room.out / "handout.ipynb").read_bytes())
    row = room.grade()["2024001"]
    assert (row["status"], row["total"]) == ("unreadable", "") and "is the handout" in row["note"]
    assert "You handed in handout.ipynb" in room.feedback("2024001")


def test_a_chinese_teachers_workbooks_are_chinese_and_the_csv_keeps_its_keys(tmp_path):
    room = Classroom(tmp_path, "entropy", {"007": "张三", "008": "李四"}, "--lang", "zh")
    room.adjust("007,total,17,")
    assert [row["status"] for row in room.grade().values()] == ["graded", "missing"]
    assert room.run("totals", room.out, "--out", tmp_path / "term.xlsx") == 0
    for path in (room.out / "grades.xlsx", tmp_path / "term.xlsx"):
        header, first, _ = openpyxl.load_workbook(path)["成绩"].values
        assert [h for h in header if not re.fullmatch(r"q\d|hw", h)][:5] == [
            *("学号", "姓名", "状态", "总分", "满分")
        ]
        assert first[:4] == ("007", "张三", "已批改", 17) and header[-1] == "备注"


def test_the_csv_joins_to_the_roster(marked):
    marked.grade()
    roster, grades = (pd.read_csv(p, dtype=str) for p in (marked.roster, marked.out / "grades.csv"))
    assert roster.merge(grades, on="student_id")["student_id"].tolist() == ["007", "008", "009"]


def test_totals_name_an_assignment_that_was_never_marked(room, tmp_path, capsys):
    assert room.run("totals", room.out, "--out", tmp_path / "term.csv") == 0
    assert "Has it been marked yet?" in capsys.readouterr().out
