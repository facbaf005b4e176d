"""A whole term on each platform's mock exports, and what goes back to the platform."""

import base64
import io
import json
import re
import zipfile
import zlib

import openpyxl
import pytest
from classroom import Classroom, read_grades
from nbclient import NotebookClient
from nbformat import read
from platforms import PLATFORMS, Person, download, export, zipped
from spreadsheets import as_xls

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

    before, after = cells_of(content), cells_of((first.out / "upload/roster.csv").read_bytes())
    at = next(row.index(column) for row in before if column in row)
    rows = zip(before, after, strict=True)
    changed = [
        (x, new)
        for a, b in rows
        for x, (old, new) in enumerate(zip(a, b, strict=True))
        if old != new
    ]
    assert changed == [(at, "20"), (at, "19.5"), (at, "15")]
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
    kept = {"Moodle": "Status", "Canvas": "Section", "Blackboard": "Username", "Chaoxing": "班级"}
    assert kept[platform] in term[ids[0]]


@pytest.fixture
def marked(tmp_path):
    room = Classroom(tmp_path, "entropy", {"007": "张三", "008": "Bo Birch", "009": "Cy Cedar"})
    room.adjust("007,total,17.5,", "008,total,20,")
    return room


def filled(room, content, *options):
    (path := room.inbox.parent / "export").write_bytes(content)
    room.grade("--gradebook", path, *options, inbox=[])
    return (room.out / "upload/export").read_bytes()


@pytest.mark.parametrize(
    "before, after, encoding",
    [
        ('学号,姓名,HW,备注\r\n7,张三,,"缺席\r\n一次"\r\n8,Bo Birch,3', None, "gbk"),
        ('id;name;HW;x\n="007";张三;;1,25\n009;Cy Cedar;4;\n', "17,5", "utf-8-sig"),
        ("name\tid\tHW\n张三\t007\n\nBo Birch\t008\tEX\n", None, "utf-16"),
    ],
)
def test_only_the_marks_change_byte_for_byte(marked, before, after, encoding):
    expected = before.replace("张三,,", "张三,17.5,").replace("Birch,3", "Birch,20")
    expected = expected.replace("张三;;", f"张三;{after};").replace("007\n", "007\t17.5\n")
    assert filled(marked, before.encode(encoding), "--column", "HW") == expected.encode(encoding)


def test_a_workbook_keeps_its_other_sheets_formulas_and_styles(marked):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me", "first"])
    sheet = book.create_sheet("class")
    for row in (
        ["Term marks"],
        ["学号", "姓名", "得分", "得分", "sum"],
        ["007", "张三", 1, None, "=C3+D3"],
    ):
        sheet.append(row)
    sheet["D3"].number_format = "0.0"
    book.save(file)
    book = openpyxl.load_workbook(
        io.BytesIO(filled(marked, file.getvalue(), "--column", "得分 #2"))
    )
    assert [cell.value for cell in book["class"][3]] == ["007", "张三", 1, 17.5, "=C3+D3"]
    assert book["class"]["D3"].number_format == "0.0" and book.active["A1"].value == "Read me"


def test_other_points_are_pointed_out_and_scaled_only_when_asked(marked, capsys):
    content = b'Student,ID,Section,HW (5)\n    Points Possible,,,100.00\n"Birch, Bo",41,A,\n'
    assert filled(marked, content, "--column", "HW").endswith(b"A,20\n")
    assert "add --out-of 100" in capsys.readouterr().out
    assert filled(marked, content, "--column", "HW", "--out-of", "100").endswith(b"A,100\n")


@pytest.mark.parametrize(
    "content, column, cause",
    [
        (b"id,name,HW1\n008,Bo Birch,\n", "HW2", "Did you mean|Choose from: HW1"),
        (b"id,name,HW,HW\n008,Bo Birch,,\n", "HW", "HW #1, HW #2"),
        (b"id,name,HW\n008,Bo Birch,\n", "name", "Choose from: HW"),
        (b"id,name,HW\n008,Di Elm,\n", "HW", "No row of"),
        (as_xls([["a", "b"], [1, 2]])[:900], "HW", "damaged"),
    ],
    ids=range(5),
)
def test_a_gradebook_that_does_not_fit_is_refused(marked, capsys, content, column, cause):
    (path := marked.inbox.parent / "export").write_bytes(content)
    assert marked.run("grade", marked.out, "--gradebook", path, "--column", column) == 2
    assert re.search(cause, capsys.readouterr().err) and not (marked.out / "upload").exists()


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


def test_totals_name_an_assignment_that_was_never_marked(room, tmp_path, capsys):
    assert room.run("totals", room.out, "--out", tmp_path / "term.csv") == 0
    assert "Has it been marked yet?" in capsys.readouterr().out
