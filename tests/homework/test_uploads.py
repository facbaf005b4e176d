"""What goes back to a platform can do no harm there."""

import io
import json
import re
import zipfile

import openpyxl
import pytest
from classroom import Classroom
from platforms import zipped
from spreadsheets import as_xls

CANVAS = "Student,ID,SIS User ID,Section,Midterm (4),HW (5)\n    Points Possible,,,,50,{}\n"
CANVAS += '"Birch, Bo",41,008,A,44,{}\n"Cedar, Cy",42,009,A,,\n'


@pytest.fixture
def marked(tmp_path):
    room = Classroom(tmp_path, "entropy", {"007": "张三", "008": "Bo Birch", "009": "Cy Cedar"})
    room.adjust("007,total,17.5,", "008,total,20,")
    return room


def give(room, content, *options):
    path = room.inbox.parent / "export.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return room.run("grade", room.out, "--gradebook", path, *options)


def filled(room, content, *options):
    assert give(room, content, *options) == 0
    return (room.out / "upload/export.csv").read_bytes()


def uploads(room):
    return sorted(path.name for path in (room.out / "upload").iterdir())


def sent(room):
    with zipfile.ZipFile(room.out / "upload/feedback.zip") as archive:
        assert len(archive.namelist()) == len(set(archive.namelist()))
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize(
    "before, after, encoding",
    [
        (
            '学号,姓名,HW,备注\r\n7,张三,,"缺席\r\n一次"\r\n8,Bo Birch,3',
            "学号,姓名,HW\r\n7,张三,17.5\r\n8,Bo Birch,20\r\n",
            "gbk",
        ),
        (
            'id;name;HW;User study\n="007";张三;;1,25\n009;Cy Cedar;4;\n',
            "id;name;HW\r\n007;张三;17,5\r\n",
            "utf-8-sig",
        ),
        (
            "name\tid\tHW\n张三\t007\n\nBo Birch\t008\tEX\n",
            "name\tid\tHW\r\n张三\t007\t17.5\r\n",
            "utf-16",
        ),
        ("id,name,HW\n008,Bo Birch,20\n", "id,name,HW\r\n008,Bo Birch,20\r\n", "utf-8"),
        (
            "Matrikel,name,Login,Quiz,HW\n008,Bo Birch,bb,7,\n",
            "Matrikel,name,Login,HW\r\n008,Bo Birch,bb,20\r\n",
            "utf-8",
        ),
    ],
    ids=range(5),
)
def test_only_who_it_is_and_their_mark_go_back(marked, before, after, encoding):
    assert filled(marked, before.encode(encoding), "--column", "HW") == after.encode(encoding)


def test_a_workbook_gives_a_workbook_with_no_formula(marked):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me", "first"])
    sheet = book.create_sheet("class")
    sheet.append(["学号", "用户名", "姓名", "得分", "得分", "sum"])
    sheet.append(["007", "=1+1", "张三", 1, None, "=D2+E2"])
    sheet["B2"].data_type = "s"
    book.save(file)
    (sheet,) = openpyxl.load_workbook(
        io.BytesIO(filled(marked, file.getvalue(), "--column", "得分 #2"))
    )
    assert list(sheet.values)[1:] == [("007", "=1+1", "张三", 17.5)]
    assert sheet["B2"].data_type == "s"


@pytest.mark.parametrize("most, old, new", [("100.00", "95", "100"), ("2.5", "", "2.5")])
def test_marks_are_scaled_to_the_columns_maximum(marked, most, old, new):
    assert filled(marked, CANVAS.format(most, old), "--column", "HW").decode().splitlines() == [
        "Student,ID,SIS User ID,Section,HW (5)",
        f'"Birch, Bo",41,008,A,{new}',
    ]


def test_the_teacher_gives_a_maximum_that_the_export_lacks(marked):
    content = filled(marked, "id,Grade\n007,95\n", "--out-of", "100")
    assert content == b"id,Grade\r\n007,87.5\r\n"


@pytest.mark.parametrize("word", ["Needs Marking", "需要评分", "Benotung erforderlich"])
def test_blackboard_awaits_a_mark_in_any_language(marked, word):
    header = "Last Name,First Name,Username,Student ID,Last Access,HW [Total Pts: 10 Score] |53"
    content = f"{header}\nBirch,Bo,bb,008,Monday,{word}\n张,三,zs,007,,Exempt\n"
    rows = filled(marked, content, "--column", "HW").splitlines()
    assert rows[1:] == [b'"Birch","Bo","bb","008","10"']


@pytest.mark.parametrize(
    "content, options, cause",
    [
        ("id,name,HW1\n008,Bo Birch,\n", "HW2", "Did you mean|Choose from: HW1"),
        ("id,name,HW,HW\n008,Bo Birch,,\n", "HW", "HW #1, HW #2"),
        ("id,name,HW\n008,Bo Birch,\n", "name", "Choose from: HW"),
        ("id,name,HW\n008,Di Elm,\n", "HW", "No row of"),
        (as_xls([["a", "b"], [1, 2]])[:900], "HW", "damaged"),
        ("id,name,HW\n008,Bo Birch,95\n", "HW", "mark of 95.*--out-of"),
        (CANVAS.format(10, ""), "HW --out-of 100", "is out of 10"),
        ("Identifier,Full name,Grade,Scale\nParticipant 1,Bo Birch,,Good\n", "Grade", "a scale"),
    ],
    ids=range(8),
)
def test_a_gradebook_that_does_not_fit_is_refused(marked, capsys, content, options, cause):
    assert give(marked, content, "--column", *options.split()) == 2
    assert re.search(cause, capsys.readouterr().err) and not (marked.out / "upload").exists()


def test_an_upload_is_not_taken_for_an_export(marked):
    content, path = filled(marked, "id,Grade\n008,\n"), marked.out / "upload/export.csv"
    assert marked.run("grade", marked.out, "--gradebook", path) == 2
    assert path.read_bytes() == content


@pytest.mark.parametrize("options", [[], ["--start-over"]])
def test_an_upload_stands_only_while_it_is_true(marked, capsys, options):
    filled(marked, "id,Grade\n008,\n")
    marked.grade()
    assert uploads(marked) == ["export.csv", "feedback.zip"]
    marked.adjust("008,total,3,")
    marked.grade(*options)
    assert uploads(marked) == ["feedback.zip"]
    assert "export.csv was out of date" in capsys.readouterr().out


def test_other_points_outdate_a_scaled_upload(marked):
    filled(marked, "id,Grade\n008,\n", "--out-of", "100")
    marked.assign(marked.roster.read_bytes(), "--points", "q1=10")
    marked.grade()
    assert uploads(marked) == ["feedback.zip"]


def test_an_edited_upload_is_set_aside_once_a_mark_changes(marked):
    filled(marked, "id,Grade\n008,\n")
    for name in uploads(marked):
        (marked.out / "upload" / name).write_bytes(b"mine")
    marked.adjust("008,total,3,")
    assert filled(marked, "id,Grade\n008,\n").endswith(b"008,3\r\n")
    assert "3 out of 20" in sent(marked)["008.html"]
    kept = {path.name: path.read_bytes() for path in marked.out.glob("upload/*.outdated")}
    assert kept == {"export.csv.outdated": b"mine", "feedback.zip.outdated": b"mine"}


def add_note(path, note):
    path.write_bytes(path.read_bytes() + note.encode())


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", ["008.ipynb", "birchbo_41_9001_hw.ipynb"])
def test_an_edited_page_is_sent_while_its_total_is_true(tmp_path, capsys, name, lang):
    room = Classroom(tmp_path, "entropy", {"008": "Bo Birch"}, "--lang", lang)
    room.hand_in(name, room.done("008"))
    room.grade()
    add_note(room.out / "feedback/008.html", "<p>写得好</p>")
    room.grade()
    ((file, page),) = sent(room).items()
    assert "写得好" in (str(json.loads(page)) if file.endswith(".ipynb") else page)
    room.adjust("008,total,12.5,")
    capsys.readouterr()
    room.grade()
    assert sent(room) == {} and capsys.readouterr().out.count("008.html") == 2
    add_note(room.out / "feedback/008.new.html", "<p>Again</p>")
    room.grade()
    assert "Again" in sent(room)[file] and "12.5" in sent(room)[file]


@pytest.mark.parametrize(
    "name, label",
    [
        ("bo_roe@uni.edu", "bo_roeuniedu_LATE_48214_9004_"),
        ("प्रिया शर्मा", "शर्माप्रिया_LATE_48214_9004_"),
        ("สมศักดิ์ ใจดี", "ใจดีสมศักดิ์_LATE_48214_9004_"),
        ("Bo Roe", "LATE_anon_aB1xZ_9002_"),
        ("Bo Roe", "anon_aB1xZ_9002_"),
        ("Bo Roe", "anon_48215_9002_"),
    ],
)
def test_canvas_labels_of_any_name_or_none(tmp_path, name, label):
    roster = f"Student,ID,SIS User ID,Section\n{name},48214,008,A\nCy Cedar,48215,009,A\n"
    room = Classroom(tmp_path, "entropy", roster.encode())
    room.hand_in("all.zip", zipped({f"{label}hw.ipynb": room.done("008")}))
    row = room.grade("--penalty", "2", inbox=room.inbox / "all.zip")["008"]
    assert (row["status"], row["total"]) == ("graded", "18" if "LATE" in label else "20")
    assert list(sent(room)) == [f"{label}feedback.ipynb"]


def test_feedback_does_not_go_to_the_classmate_who_handed_the_work_in(marked):
    marked.hand_in("cedarcy_42_9001_hw.ipynb", marked.done("008"))
    marked.grade("--owner", "cedarcy_42_9001_hw.ipynb=008")
    assert sorted(sent(marked)) == ["007.html", "008.html"]
