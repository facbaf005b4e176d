"""Rosters, late students, points, a teacher's own table, and Chinese."""

import io
import json
import re

import openpyxl
import pytest
from classroom import ASSIGNMENTS, Classroom, words_of

import dtlab
from dtlab.cli import main
from dtlab.data.reading.options import Options
from dtlab.homework.record import load_record
from dtlab.homework.setting.roster import file_stem, read_roster


def enrolled(path):
    return {entry.id: entry.name for entry in read_roster(path, Options())[0]}


def contents(folder):
    return {path: path.read_bytes() for path in folder.glob("*/*")}


def test_the_list_has_the_assignments_and_their_questions(capsys):
    assert main(["assign", "--list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[1:]] == [
        *ASSIGNMENTS,
        "pruning",
    ]
    assert main(["assign", "c45", "--list"]) == 0
    assert re.search(r"q12 +5 +Write gain_ratio", capsys.readouterr().out)


@pytest.mark.parametrize(
    "text, encoding, name",
    [
        ("序号,学号,姓名,班级\n1,007,张三,一班\n", "gbk", "张三"),
        ("Student ID;Full Name\n007;NA\n007;NA\n", "utf-8-sig", "NA"),
        ("First name,Last name,ID number\nGiven,Family,007\n", "utf-16", "Given Family"),
        ("名,姓,学号\n三,张,００７\n", "utf-8", "张三"),
        ("Student,ID,SIS User ID\nPoints Possible,,\nSomeone,55,007\n", "utf-8", "Someone"),
        ("student_id\n007\n", "utf-8", ""),
    ],
)
def test_rosters_as_they_come(tmp_path, text, encoding, name):
    (tmp_path / "roster.csv").write_text(text, encoding=encoding)
    assert enrolled(tmp_path / "roster.csv") == {"007": name}


@pytest.mark.parametrize(
    "text, cause",
    [
        ("who,name\n1,A\n", "--id-column"),
        ("id,who\n1,A\n", "--name-column"),
        ("id,name\n1,A\n1,B\n", "both 'A' and 'B'"),
        ("id,name\n1,A\n,B\n", "'B', has no ID"),
        ("id,name\n2.02401E+11,A\n", "Excel has rounded it"),
    ],
)
def test_a_bad_roster_names_the_cause_and_writes_nothing(tmp_path, capsys, text, cause):
    (tmp_path / "r.csv").write_text(text, encoding="utf-8")
    out = tmp_path / "hw"
    assert main(["assign", "id3", "--roster", str(tmp_path / "r.csv"), "--out", str(out)]) == 2
    assert cause in capsys.readouterr().err and not out.exists()


@pytest.mark.parametrize(
    "text, id, note",
    [
        (
            'Student,ID,SIS User ID\n"Ash, Ada",41,007\n"Student, Test",49,\n',
            "007",
            "Line 3 is not",
        ),
        ('Student,ID,SIS User ID\n"Ash, Ada",41,\n', "41", "'SIS User ID' is empty"),
        (
            "First name,Surname,ID number,Email address\nAda,Ash,,a@example.edu\n",
            "a@example.edu",
            "is empty",
        ),
        ("Identifier,Full name,Grade\nParticipant 7,Ada Ash,\n", "Participant 7", ""),
        ("Identifier,Status,Grade\nParticipant 7,,\n", "Participant 7", ""),
        (
            ",,1班,2班\n学号,姓名,得分,得分\n007,张三,1,2\n007,张三,,\n",
            "007",
            "",
        ),
        ('学号,姓名,班级\n="007",张三,一班\n任课教师,王老师,\n', "007", "任课教师 王老师"),
        ("id,name\n'007,Ada\nid,name\n", "007", ""),
    ],
)
def test_rosters_as_platforms_export_them(tmp_path, text, id, note):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    entries, notes = read_roster(tmp_path / "roster.csv", Options())
    assert [entry.id for entry in entries] == [id] and note in " ".join(notes)


def test_advice_on_a_roster_or_table_works_when_it_is_followed(tmp_path, capsys):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Course", "Trees"], ["Term", "Spring"]):
        book.active.append(row)
    for n in "12":
        sheet = book.create_sheet(f"class{n}")
        sheet.append(["学号", "姓名"])
        sheet.append([f"00{n}", f"Student {n}"])
    book.save(file)
    table = dtlab.load("dragon_boat").rename_axis("day").replace({"rain": "NA"})
    table.to_csv(tmp_path / "own.csv", encoding="utf-8")
    room = Classroom(tmp_path, "id3", file.getvalue(), "--table", tmp_path / "own.csv")
    advice = re.findall(r"(--[a-z-]+) (\w+)", capsys.readouterr().out)
    assert {"--sheet", "--table-as-text"} <= {flag for flag, _ in advice} and room.ids == ["001"]
    assert room.assign(file.getvalue(), *(word for pair in advice for word in pair)) == 0
    assert room.ids == ["001", "002"]


def test_a_second_roster_renames_nobody_unasked(room, capsys):
    before = (room.out / "assignment.json").read_bytes()
    assert room.assign({room.ids[0]: "Ada Ash"}) == 2
    assert "Student 000 (2024000) → Ada Ash" in capsys.readouterr().err
    assert (room.out / "assignment.json").read_bytes() == before
    assert room.assign({room.ids[0]: "Ada Ash"}, "--rename") == 0
    assert room.assign({room.ids[0]: "ASH, Ada"}) == 0
    assert room.record.students[0].name == "Ada Ash"


def test_a_student_who_gains_an_id_keeps_their_problem(tmp_path):
    roster = b'Student,ID,SIS User ID\n"Ash, Ada",41001,%s\n'
    room = Classroom(tmp_path, "entropy", roster % b"")
    assert room.assign(roster % b"730001") == 0 and room.ids == ["41001"]
    assert room.record.students[0].columns["SIS User ID"] == "730001"


def test_any_id_makes_a_safe_file_name():
    stems = [file_stem(id, {"ab"}) for id in ("../x", "CON", "AB", "2024/17", "学号1")]
    assert stems == ["_x", "_CON", "AB_", "2024_17", "学号1"]


def test_late_students_change_nobodys_problem_and_no_edited_file(room):
    (room.out / "students" / f"{room.ids[0]}.ipynb").write_text("edited", encoding="utf-8")
    lost = room.out / "keys" / f"{room.ids[1]}.ipynb"
    files, students = contents(room.out), room.record.students
    lost.unlink()
    assert room.assign({"late": "Late", room.ids[1]: "Student 001"}) == 0
    assert room.record.students[:3] == students and room.ids[3:] == ["late"]
    assert files.items() < contents(room.out).items()
    assert "Late (late)" in words_of(room.out / "all-sheets.html")


def test_two_assignments_have_different_secrets_and_problems(room, tmp_path):
    records = []
    for out in (tmp_path / "a", tmp_path / "b"):
        assert main(["assign", "id3", "--roster", str(room.roster), "--out", str(out)]) == 0
        records.append(load_record(out))
    assert records[0].secret != records[1].secret
    assert records[0].students[0].questions != records[1].students[0].questions


def test_a_used_folder_is_not_given_another_assignment(room):
    files = contents(room.out)
    assert room.assign({"1": "A"}, "--lang", "zh") == 2
    room.assignment = "cart"
    assert room.assign({"1": "A"}) == 2
    (room.out / "assignment.json").unlink()
    assert room.assign({"1": "A"}) == 2
    assert contents(room.out) == files


def test_points_can_be_set_and_changed(tmp_path):
    room = Classroom(tmp_path, "entropy", {"1": "A"}, "--points", "10,10,10,10,10,20,30")
    assert "Question 6 (20 points)" in words_of(room.out / "sheets" / "1.html")
    for bad in ("1,2", "q9=1", "q1=-1", "q1=nan", "0,0,0,0,0,0,0"):
        assert room.assign({"1": "A"}, "--points", bad) == 2
    assert room.assign({"1": "A"}, "--points", "q1=0.5,q7=0") == 0
    row = room.grade("--no-code", inbox=room.out / "keys")["1"]
    assert (row["status"], row["total"], row["possible"]) == ("graded", "60.5", "60.5")


@pytest.mark.parametrize(
    "assignment, table",
    [
        ("entropy", "watermelon"),
        ("id3", "dragon_boat"),
        ("c45", "bank_loan"),
        ("cart", "loan_default"),
        ("regression", "least_squares"),
    ],
)
def test_a_teachers_own_table(tmp_path, assignment, table):
    dtlab.load(table, lang="zh").to_csv(tmp_path / "own.csv", index=False, encoding="gbk")
    room = Classroom(tmp_path, assignment, 4, "--table", tmp_path / "own.csv")
    (tmp_path / "own.csv").unlink()
    assert room.assign({"late": "Late"}) == 0
    tables = [student.questions[0].exhibit.table for student in room.record.students]
    assert all(set(t) <= set(dtlab.load(table, lang="zh").columns) for t in tables)
    assert len({json.dumps(t) for t in tables}) == 5
    grades = room.grade("--no-code", inbox=room.out / "keys")
    assert {row["total"] for row in grades.values()} == {"20"}


def test_a_table_too_small_for_the_class_is_reported(tmp_path, capsys):
    dtlab.load("least_squares").head(9).to_csv(tmp_path / "own.csv", index=False)
    Classroom(tmp_path, "regression", 12, "--table", tmp_path / "own.csv")
    assert re.search(r"Students who share their rows: [3-9]\.", capsys.readouterr().out)


def test_a_teachers_awkward_words_stay_text(tmp_path):
    table = dtlab.load("dragon_boat").replace(
        {"sunny": "$5-$9", "rain": '<b>6"</b>', "high": "a\\b"}
    )
    table.columns = ["it's", 'say "x"', "*a*", "{0}", "race"]
    table.to_csv(tmp_path / "own.csv", index=False)
    room = Classroom(tmp_path, "id3", 6, "--table", tmp_path / "own.csv")
    assert {row["total"] for row in room.grade("--no-code", inbox=room.out / "keys").values()} == {
        "20"
    }
    assert '<b>6"</b>' in words_of(room.out / "all-keys.html")


@pytest.mark.parametrize(
    "assignment, table, cause",
    [
        ("regression", "dragon_boat", "Regression needs numbers"),
        ("id3", "loan_default_test", "at least 8 complete rows"),
    ],
)
def test_an_unsuitable_table_names_the_cause(tmp_path, capsys, assignment, table, cause):
    dtlab.load(table).to_csv(tmp_path / "own.csv", index=False)
    with pytest.raises(AssertionError):
        Classroom(tmp_path, assignment, 1, "--table", tmp_path / "own.csv")
    assert cause in capsys.readouterr().err and not (tmp_path / "hw").exists()


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_chinese_throughout(tmp_path, assignment):
    room = Classroom(tmp_path, assignment, {str(n): "张三" for n in range(6)}, "--lang", "zh")
    room.hand_in("0.ipynb", room.notebook("0", q1="q1 = 9.99", q2="q2 = f()"))
    assert room.grade("--no-code", inbox=room.out / "keys")["0"]["total"] == "20"
    room.grade("--no-code")
    pages = [*room.out.glob("*.html"), *room.out.glob("feedback/*")]
    text = "".join(re.sub(r"(?s)<pre>.*?</pre>", "", p.read_text(encoding="utf-8")) for p in pages)
    (tmp_path / "all.html").write_text(text.replace("<", " <"), encoding="utf-8")
    code = f"{room.record.function.form} dtlab ipynb log Gini"
    words = re.findall(r"\b[A-Za-z][a-z]{2,}\b", words_of(tmp_path / "all.html"), re.ASCII)
    assert {word for word in words if word not in code} == set()
    assert dtlab.wording.language() == "en"
