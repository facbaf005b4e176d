"""A term on Moodle, in both languages: on a real site's exports, and on small ones like them."""

import io
import os
import re

import pytest
from classroom import Classroom, read_grades
from peers import REFERENCE
from platforms import as_csv, zipped
from test_term import cells_of
from test_uploads import sent, uploads

from dtlab.cli import main

REAL = REFERENCE.parent / "moodle"
# By participant number. 4 is late, 3 hands in nothing, and 1 has no ID number.
IDS = {6: "2026001", 2: "2026002", 5: "2026003", 4: "2026004", 1: "", 3: "0026006"}
NAMES = {6: "林 海", 2: "林 海", 5: "周 晴", 4: "司马 南", 1: "吴 桐", 3: "何 小川"}
HEADINGS = {
    "en": (
        "First name,Last name,ID number,Email address,Assignment: Homework 3 (Real),"
        "Midterm (Real),Last downloaded from this course",
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (grade),Feedback comments",
        "First name,Last name,Email address,Groups",
    ),
    "zh": (
        "名,姓,学号,电子邮件地址,作业：Homework 3 (分数),Midterm (分数),最近从本课程下载的",
        "标识符,全名,电子邮件地址,状态,成绩,最高分,允许更改成绩,上次修改（评分）,反馈意见",
        "名,姓,电子邮件地址,小组",
    ),
}
WORDS = {
    "en": ("Participant ", "Submitted", "Submitted - 2 days late", "No submission", "Yes", "No"),
    "zh": ("参与人", "已提交", "已提交 - 迟2 天", "没有作业", "是的", "否"),
}


def write_small_site(folder, lang):
    prefix, on_time, late, absent, yes, no = WORDS[lang]
    gradebook, worksheet, participants = (line.split(",") for line in HEADINGS[lang])
    parts = {n: name.split()[::-1] for n, name in NAMES.items()}
    full = {n: " ".join(parts[n]) if lang == "en" else NAMES[n].replace(" ", "") for n in IDS}
    mail, status = {n: f"s{n}@example.org" for n in IDS}, {4: late, 3: absent}
    people = [[*parts[n], mail[n], ""] for n in IDS] + [["老师", "孙", "sun@example.org", ""]]
    tables = {
        "gradebook": [gradebook, *([*parts[n], IDS[n], mail[n], "-", 77, 1] for n in IDS)],
        "participants": [participants, *people],
    }
    for name, free in (("worksheet", yes), ("worksheet-graded", yes), ("worksheet-overridden", no)):
        rows = [[f"{prefix}{n}", full[n], mail[n], status.get(n, on_time)] for n in IDS]
        tables[name] = [worksheet, *([*row, "", "20.00", free, "-", ""] for row in rows)]
    for name, table in tables.items():
        (folder / f"{name}-{lang}.csv").write_bytes(as_csv(table).encode())
    for layout, joint in (("flat", "_"), ("folders", "/")):
        names = [f"{full[n]}_{n}_assignsubmission_file{joint}hw.ipynb" for n in IDS if n != 3]
        (folder / f"submissions-{layout}-{lang}.txt").write_bytes("\n".join(names).encode())


class Course(Classroom):
    def __init__(self, folder, site, lang, roster="gradebook"):
        self.site, self.lang = site, lang
        super().__init__(folder, "entropy", self.export(roster).read_bytes(), "--lang", lang)
        by_mail = {id: s.id for s in self.record.students for id in s.columns.values()}
        rows = cells_of(self.export("worksheet").read_bytes())[1:]
        self.id = {int(row[0][-1]): by_mail[row[2]] for row in rows}

    def export(self, name, kind="csv"):
        return self.site / f"{name}-{self.lang}.{kind}"

    def download(self, layout="folders", whose=None):
        """Participant 2 loses two points. `whose` says who hands in another's notebook."""
        entries = {}
        for name in self.export(f"submissions-{layout}", "txt").read_text("utf-8").splitlines():
            for n in (whose or {}).get(sender := int(name.split("_")[1]), [sender]):
                slips = {"q1": "q1 = 9", "q2": "q2 = 9"} if n == 2 else {}
                entries[name.replace(".ipynb", f"{'x' * n}.ipynb")] = self.done(self.id[n], **slips)
        self.hand_in("all.zip", zipped(entries))
        return self.inbox / "all.zip"

    def fill(self, name, *options, kind="csv"):
        self.grade("--gradebook", self.export(name, kind), *options, inbox=[])
        return cells_of((self.out / "upload" / self.export(name).name).read_bytes())

    def reached(self):
        """By participant number, the ID on the page that Moodle would give them."""
        pages = {name.split("_")[1]: page for name, page in sent(self).items() if "/" in name}
        return {int(n): next(id for id in self.ids if f"({id})" in p) for n, p in pages.items()}


def real_site():
    if not REAL.is_dir():
        assert not os.environ.get("DTLAB_REQUIRE_REFERENCE"), f"there is no {REAL}"
        pytest.skip("Moodle's exports are not beside this checkout")
    return REAL


@pytest.fixture(params=["small-en", "small-zh", "real-en", "real-zh"])
def site(request, tmp_path):
    kind, lang = request.param.split("-")
    if kind == "small":
        write_small_site(tmp_path, lang)
    return tmp_path if kind == "small" else real_site(), lang


def marks_in(worksheet):
    return {int(row[0][-1]): row[3] for row in worksheet[1:]}


@pytest.mark.parametrize("layout", ["folders", "flat"])
def test_a_whole_term(tmp_path, site, layout, capsys):
    first = Course(tmp_path / "a", *site)
    first.grade("--penalty", "25%", inbox=first.download(layout))
    capsys.readouterr()
    sheet = first.fill("worksheet")
    assert marks_in(sheet) == {6: "20", 2: "16", 5: "20", 4: "15", 1: "20"}
    exported = HEADINGS[first.lang][1].split(",")
    assert sheet[0][:4] == [*exported[:3], exported[4]] and sheet[0][-1] == exported[-2]
    assert not {exported[3], exported[-1]} & {*sheet[0]} and {row[-1] for row in sheet[1:]} == {"-"}
    assert first.reached() == {n: id for n, id in first.id.items() if n != 3}
    steps = (
        r"(?s)1\. .*2\. .*worksheet-.*3\. .*(Allow updating|允许更新记录).*4\. .*feedback\.zip\n$"
    )
    assert re.search(steps, capsys.readouterr().out)

    first.adjust(f"{first.id[2]},total,19,Appeal upheld")
    first.grade("--on-time", first.id[4], inbox=[])
    assert uploads(first) == ["feedback.zip"]
    assert marks_in(first.fill("worksheet-graded")) == {6: "20", 2: "19", 5: "20", 4: "20", 1: "20"}

    second = Course(tmp_path / "b", *site)
    second.grade(inbox=second.download(layout))
    second.fill("worksheet")
    assert first.run("totals", first.out, second.out, "--out", tmp_path / "term.csv") == 0
    term = read_grades(tmp_path / "term.csv")
    assert [term[first.id[n]]["total"] for n in IDS] == ["40", "35", "40", "40", "40", ""]
    own = ["a/hw", "b/hw", "total", "possible", "note"]
    assert list(term["0026006"]) == ["student_id", "name", "status", exported[2], *own]


def test_a_locked_worksheet_gives_way_to_the_gradebook(tmp_path, site, capsys):
    course = Course(tmp_path, *site)
    course.grade("--gradebook", course.export("worksheet-overridden"), inbox=course.download())
    assert uploads(course) == ["feedback.zip"]
    assert re.search("cannot be changed|不允许更改", capsys.readouterr().out)
    header, *rows = course.fill("gradebook", "--column", "Homework 3")
    exported = HEADINGS[course.lang][0].split(",")
    assert header == [*exported[:2], *exported[3:5]]  # no ID numbers, as one student has none
    assert sorted(row[3] for row in rows) == ["16", "20", "20", "20", "20"]
    assert exported[3] in capsys.readouterr().out and len(course.reached()) == 5


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_a_gradebook_in_a_workbook_goes_back_as_csv(tmp_path, lang, kind):
    course = Course(tmp_path, real_site(), lang)
    course.adjust("0026006,total,12.5,")
    _, row = course.fill("gradebook", "--column", "Homework 3", kind=kind)
    assert row == ["三丰", "张", "0026006", "zhangsanfeng@example.com", "12.5"]
    assert b",12.5\r\n" in (course.out / f"upload/gradebook-{lang}.csv").read_bytes()


def test_namesakes_who_swap_notebooks_get_nothing_of_each_others(tmp_path, site):
    course = Course(tmp_path, *site)
    course.grade(inbox=course.download(whose={6: [2], 2: [6]}))
    assert set(marks_in(course.fill("worksheet"))) == set(course.reached()) == {5, 4, 1}
    file = read_grades(course.out / "grades.csv")[course.id[2]]["file"]
    course.grade("--owner", f"{file}={course.id[6]}", inbox=[])
    assert course.reached()[6] == course.id[6] and 2 not in course.reached()


def test_one_namesake_who_hands_in_both_notebooks_gets_neither_page(tmp_path, site):
    course = Course(tmp_path, *site)
    grades = course.grade(inbox=course.download(whose={6: [6, 2], 2: []}))
    assert [grades[course.id[n]]["status"] for n in (6, 2)] == ["unclear owner"] * 2
    course.grade("--owner", course.id[6], course.id[2], inbox=[])
    assert set(course.reached()) == {5, 4, 1}
    course.fill("worksheet")
    assert course.reached() == {n: id for n, id in course.id.items() if n != 3}


def test_only_the_work_that_came_last_is_late(tmp_path, site):
    course = Course(tmp_path, *site)
    course.grade("--penalty", "50%", inbox=course.download())
    again = "Participant_4_assignsubmission_file/again.ipynb"
    course.hand_in("again.zip", zipped({again: course.done(course.id[4], q1="q1 = 9")}))
    course.grade(inbox=course.inbox / "again.zip")
    assert marks_in(course.fill("worksheet"))[4] == "20"
    assert marks_in(course.fill("worksheet", "--keep", "latest"))[4] == "9"


def test_teachers_among_the_participants_get_no_problem(tmp_path, site):
    course = Course(tmp_path, *site, roster="participants")
    assert sorted(course.ids) == sorted(course.id.values())


@pytest.mark.parametrize("heading, word", [("role", "teacher"), ("角色", "教师")])
def test_participants_of_whom_none_is_called_a_teacher_need_roles(tmp_path, capsys, heading, word):
    lines = ["First name,Last name,Email address,Groups", "Ann,Ash,a@x.org,", "Bo,Birch,b@x.org,"]
    (roster := tmp_path / "participants.csv").write_text("\n".join(lines), encoding="utf-8")
    assert main(["assign", "entropy", "--roster", str(roster), "--out", str(tmp_path / "hw")]) == 2
    assert "does not say who teaches" in capsys.readouterr().err
    assert not (tmp_path / "hw").exists()
    roles = "\n".join(map(",".join, zip(lines, [heading, "", word], strict=True)))
    assert Classroom(tmp_path / "again", "entropy", roles.encode()).ids == ["a@x.org"]


@pytest.mark.parametrize("typed, marks", [("100", {"100", "80"}), ("20", {"20", "16"}), ("", None)])
def test_a_teacher_is_asked_for_the_maximum_that_the_gradebook_lacks(
    tmp_path, site, monkeypatch, typed, marks
):
    course = Course(tmp_path, *site)
    course.grade(inbox=course.download())
    course.fill("worksheet")  # it tells the namesakes apart
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{typed}\n"))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    export = course.export("gradebook")
    code = main(["grade", str(course.out), "--gradebook", str(export), "--column", "Homework 3"])
    upload = course.out / "upload" / export.name
    if marks:
        assert {row[-1] for row in cells_of(upload.read_bytes())[1:]} == marks
    else:
        assert code == 2 and not upload.exists()


@pytest.mark.parametrize(
    "roster, names",
    [
        ("名,姓氏,学号\n海,林,1\n", ["林海"]),
        ("名字,姓氏,学号\n海,林,1\n", ["林海"]),
        ("名字,学号\n林海,1\n", ["林海"]),
        ("id,name,Roles\n1,Al Ash,Teacher\n2,Bo Teacher,Student\n", ["Bo Teacher"]),
        ("学号,姓名,角色\n1,林海,学生\n2,周晴,助教\n3,吴桐,学生，助教\n", ["林海", "吴桐"]),
    ],
    ids=range(5),
)
def test_surnames_and_roles(tmp_path, roster, names):
    room = Classroom(tmp_path, "entropy", roster.encode())
    assert [student.name for student in room.record.students] == names
