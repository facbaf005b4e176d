"""A corrected key, and adjustments as teachers really write them."""

import re
from pathlib import Path

import openpyxl
import pytest
from classroom import ASSIGNMENTS, Classroom, words_of

from dtlab.cli import main
from dtlab.homework.record import load_record
from dtlab.homework.setting.stories import Stories

pytestmark = pytest.mark.usefixtures("no_sandbox")

RIGHT = """import dtlab
from dtlab.authoring import Assignment, Exhibit, Function
def assignment():
    return Assignment("Mine", ask, function=Function(
        "double", ["x"], "Double it.", "def double(x):\\n    return 2 * x", [1],
        lambda x: 2 * x, lambda random, n: [random.randint(2, 99)]))
def ask(draft):
    table = draft.table([3, 2], rows=12)
    gini = dtlab.gini(table.iloc[:, -1])
    draft.need(gini < 0.49)
    draft.number("Gini", "What is Gini(D)?", gini, points=2)
    row = draft.random.randint(1, 12)
    draft.number("Rows", f"How many rows are above row {row}?", row - 1)
"""
OWN_TABLE = RIGHT.replace(
    "draft.table([3, 2], rows=12)",
    "dtlab.load('dragon_boat').iloc[:, -2:].sample(9, random_state=draft.random.randrange(9999))\n"
    "    draft.show(Exhibit('Races.', table))",
)
HEADER = "student_id,question,mark,comment"


def wrong(source):
    return source.replace('?", gini,', '?", 1 - gini,').replace("x: 2 * x", "x: x + 1")


def set_with(tmp_path, source, *options):
    """The first student has the true answers, and the second those of the key."""
    (path := tmp_path / "mine.py").write_text(source, encoding="utf-8")
    room = Classroom(tmp_path, str(path), 3, *options)
    for n in (0, 2):
        labels = [*room.record.students[n].questions[0].exhibit.table.values()][-1]
        gini = 1 - sum((labels.count(label) / len(labels)) ** 2 for label in set(labels))
        folder = "../late" if n else "."
        room.hand_in(f"{folder}/{n}.ipynb", room.done(room.ids[n], q1=f"q1 = {gini:.3f}"))
    room.hand_in("1.ipynb", room.done(room.ids[1]))
    return room, path


def column(grades, name):
    return [row[name] for row in grades.values()]


def stored(room):
    return {path: path.read_bytes() for path in room.out.rglob("*") if path.is_file()}


@pytest.mark.parametrize("source", [RIGHT, OWN_TABLE], ids=["drawn table", "own table"])
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_corrected_key_moves_the_marks_and_lasts(tmp_path, capsys, source, lang):
    room, path = set_with(tmp_path, wrong(source), "--lang", lang)
    assert column(room.grade(), "total") == ["1", "3", ""]
    notebooks = {p: p.read_bytes() for p in (room.out / "students").iterdir()}
    (key := room.out / "keys" / f"{room.ids[0]}.html").write_text("My notes", encoding="utf-8")
    path.write_text(source, encoding="utf-8")
    capsys.readouterr()
    assert column(room.grade("--remark", path, inbox=[]), "total") == ["8", "6", ""]
    said = capsys.readouterr().out
    assert "(2024000) q1: 0 → 2" in said and "(2024001) q1: 2 → 0" in said
    assert "(2024000) q3: 0 → 5" in said
    assert column(room.grade(inbox=tmp_path / "late"), "total") == ["8", "6", "8"]
    right = load_record(room.out).students[0].questions[0].right[0]
    assert right < 0.5 and f"{right:.3f}"[:4] in words_of(key)
    assert words_of(room.out / "keys.old1" / key.name) == "My notes"
    assert notebooks == {p: p.read_bytes() for p in notebooks}
    assert room.assign({"new": "New"}) == 0 and "mine.py" not in capsys.readouterr().out


def test_it_needs_no_more_than_the_stored_tables(tmp_path, monkeypatch):
    room, path = set_with(tmp_path, wrong(RIGHT))
    room.grade()
    draw = Stories.labelled
    monkeypatch.setattr(Stories, "labelled", lambda s, r, *a: draw(s, type(r)(r.random()), *a))
    path.write_text(RIGHT, encoding="utf-8")
    assert column(room.grade("--remark", path, inbox=[]), "total") == ["8", "6", ""]


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("rows=12", "rows=14", "another problem, from q1 on"),
        ("[3, 2]", "[2, 2]", "another problem, from q1 on"),
        ("gini < 0.49", "gini > 0.49", "another problem, from q1 on"),
        ("above", "below", "another problem, from q2 on"),
        ("row - 1)", "row - 1)\n    draft.written('a', 'b')", "another problem, from q3 on"),
        ("Double it", "Halve it", "from the function on"),
        ("row - 1", "rows - 1", "line 13: NameError"),
    ],
)
def test_a_file_that_asks_something_else_changes_nothing(tmp_path, capsys, old, new, words):
    room, path = set_with(tmp_path, wrong(RIGHT))
    room.grade()
    before = stored(room)
    path.write_text(RIGHT.replace(old, new), encoding="utf-8")
    assert room.run("grade", room.out, "--remark", path) == 2
    assert words in capsys.readouterr().err and stored(room) == before


def test_the_manuals_plain_function_is_corrected_on_the_inputs_that_were_run(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/your-own-course.md").read_text(encoding="utf-8")
    right = re.search(r"(?s)```py\n(.*?)```", manual)[1]
    (path := tmp_path / "mine.py").write_text(right.replace("** 2", "** 3"), encoding="utf-8")
    room = Classroom(tmp_path, str(path), 1)
    code = re.search(r"(?s)def gini.*?\n\n", right)[0]
    room.hand_in("a.ipynb", room.done(room.ids[0], code=code))
    assert column(room.grade(), "q4") == ["0"]
    path.write_text(right, encoding="utf-8")
    assert column(room.grade("--remark", path, inbox=[]), "q4") == ["5"]


def test_a_mark_given_by_hand_stands_and_is_pointed_out(tmp_path, capsys):
    room, path = set_with(tmp_path, wrong(RIGHT))
    room.adjust(f"{room.ids[0]},q1,1,")
    path.write_text(RIGHT, encoding="utf-8")
    assert column(room.grade("--remark", path), "q1") == ["1", "0", ""]
    assert "Look again at: Student 000 (2024000)\n" in capsys.readouterr().out


@pytest.mark.parametrize("name", [*ASSIGNMENTS, "pruning"])
def test_a_built_ins_template_gives_its_own_key_again(tmp_path, name):
    room = Classroom(tmp_path, name, 4 if name == "regression" else 2)  # its puzzle is random
    assert main(["assign", name, "--template", str(path := tmp_path / "t.py")]) == 0
    room.grade("--remark", path, inbox=[])
    assert load_record(room.out).students == room.record.students


@pytest.fixture
def marked(tmp_path):
    """007 has 20, 008 has 19 for a wrong q1, and 009 has handed in nothing."""
    room = Classroom(tmp_path, "id3", {"007": "Ann", "008": "Bob", "009": "Cy"})
    room.hand_in("007.ipynb", room.done("007"))
    room.hand_in("008.ipynb", room.done("008", q1="q1 = 9"))
    room.grade()
    return room


def test_the_manuals_rows(marked):
    manual = (Path(__file__).parents[2] / "docs/homework.md").read_text(encoding="utf-8")
    marked.adjust(*re.search(f"(?s){HEADER}\n(.*?)\n```", manual)[1].splitlines())
    assert column(marked.grade(), "total") == ["19.5", "16", ""]


def test_a_star_is_everyone_who_hands_in(marked):
    marked.adjust("*,q1,0.5,Unclear", "007,q1,1,Yours is right", "008,q1,,See me")
    grades = marked.grade()
    assert column(grades, "q1") == ["1", "0.5", ""] and grades["009"]["status"] == "missing"
    assert "Unclear See me" in marked.feedback("008")
    assert "Unclear" not in marked.feedback("007") + marked.feedback("009")
    marked.hand_in("009.ipynb", marked.done("009", q1="q1 = 9"))
    assert [marked.grade()["009"][name] for name in ("status", "total")] == ["graded", "19.5"]


def test_a_star_settles_no_doubtful_or_broken_file(marked):
    marked.adjust("*,total,20,")
    marked.hand_in("009.ipynb", b"torn")
    assert [marked.grade()["009"][name] for name in ("status", "total")] == ["unreadable", ""]
    marked.hand_in("../more/009.ipynb", marked.done("007", q1="q1 = 8"))
    assert marked.grade(inbox=marked.inbox.parent / "more")["009"]["status"] == "unclear owner"


@pytest.mark.parametrize(
    "text",
    [
        f"8,q1,0.5,See me\n{HEADER}",
        f"7,q1,1,\n{HEADER}\n8,q1,0.5,See me",
        f"Appeals\n{HEADER}\n008,q1,0.5,See me",
        "student_id,question,mark,Feedback\n008,q1,0.5,See me",
        f"{HEADER},Feedback,checked by\n008,q1,0.5,,See me,Li",
        "学号,姓名,题号,分数,评语\n008,Bob,1,0.5,See me",
        f'{HEADER}\n008,q1,"0,5",See me',
    ],
)
@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_adjustments_are_read_however_they_are_laid_out(marked, text, ending):
    if ending == "csv":
        (marked.out / "adjustments.csv").write_text(text, encoding="utf-8")
    else:
        book = openpyxl.Workbook()
        book.active.append(["My", "notes"])
        sheet = book.create_sheet()
        for line in text.splitlines():
            sheet.append([cell.strip('"') for cell in re.split(r',(?!5")', line)])
        book.save(marked.out / "adjustments.xlsx")
    assert column(marked.grade(), "total") == ["20", "19.5", ""]
    assert "See me" in marked.feedback("008") and "Li" not in marked.feedback("008").split()


@pytest.mark.parametrize(
    "content, words",
    [
        (f"{HEADER}\n008,q2,1,5".encode(), "Is the mark 1 or 1.5?"),
        (b"student_id,question,mark\n008,q2,1,5", "under no heading"),
        (b"student_id,question,mark,why\n008,q2,1,Good", "Is the column 'why' for the student?"),
        (f"{HEADER},feedback\n008,q2,1,a,b".encode(), "Two columns hold a comment"),
        (f"008;q2;1\n{HEADER}\n007,q1,1,".encode(), "No student has the ID '008;q2;1'"),
        (f"{HEADER}\n008,q2,0,抄袭".encode("gbk"), "save it as CSV UTF-8"),
        (f"{HEADER}\n008,q2,0,Метод верный".encode("cp1251"), "save it as CSV UTF-8"),
        (b"008,q2,1,", "needs the headings"),
    ],
)
def test_adjustments_with_two_readings_are_refused(marked, capsys, content, words):
    (marked.out / "adjustments.csv").write_bytes(content)
    assert marked.run("grade", marked.out) == 2 and words in capsys.readouterr().err


@pytest.mark.parametrize(
    "mark, words", [(1, "Line 2 (adjustments.csv) gives"), ("=1/2", "formula")]
)
def test_a_workbook_that_cannot_be_taken_is_refused(marked, capsys, mark, words):
    marked.adjust("008,q1,0.5,")
    book = openpyxl.Workbook()
    book.active.append(HEADER.split(","))
    book.active.append([8, 1, mark])
    book.save(marked.out / "adjustments.xlsx")
    assert marked.run("grade", marked.out) == 2 and words in capsys.readouterr().err


def test_a_chinese_class_has_a_chinese_template_and_short_comments_in_gbk(tmp_path):
    room = Classroom(tmp_path, "id3", {"007": "安"}, "--lang", "zh")
    room.hand_in("007.ipynb", room.done("007"))
    room.grade()
    path = room.out / "adjustments.csv"
    assert path.read_text(encoding="utf-8-sig") == "学号,题号,分数,评语\n"
    for comment in ("抄袭", "好", "迟交"):
        path.write_bytes(f"学号,题号,分数,评语\r\n7,q1,0,{comment}\r\n".encode("gbk"))
        assert room.grade()["007"]["note"].endswith(f"q1: {comment}")
