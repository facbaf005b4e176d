"""Mock exports of the learning platforms, built from descriptions of their formats."""

import csv
import io
import json
import zipfile
from dataclasses import dataclass

from spreadsheets import as_xls

GIVEN = ["Ada", "Bo", "Cy", "Di", "Émile", "Flo", "Gus", "Hana"]
FAMILY = ["Ash", "Birch", "Cedar", "O'Elm", "Fir-Tree", "van Oak"]
PLATFORMS = ["Moodle", "Canvas", "Blackboard", "Chaoxing"]


@dataclass(frozen=True)
class Person:
    n: int
    chinese: bool = False

    @property
    def id(self):
        return f"202403{self.n + 10:02}"  # each is also a date

    @property
    def given(self):
        return "三四五六七八九十"[self.n % 8] if self.chinese else GIVEN[self.n % 8]

    @property
    def family(self):
        return "張李王趙孫周"[self.n % 6] if self.chinese else FAMILY[self.n % 6]

    @property
    def name(self):
        return self.family + self.given if self.chinese else f"{self.given} {self.family}"

    @property
    def login(self):
        return f"u_{chr(97 + self.n)}"


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def export(platform, people):
    """The gradebook, which is also the roster, and the heading of the column to fill."""
    if platform == "Moodle":
        header = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,"
        header += "Last modified (grade),Feedback comments"
        rows = [
            [
                f"Participant {700 + p.n}",
                p.name,
                f"{p.login}@example.edu",
                "",
                "",
                "20.00",
                "-",
                "Hi, you",
            ]
            for p in people
        ]
        return as_csv([header.split(","), *rows]).encode("utf-8-sig"), "Grade"
    if platform == "Canvas":
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW (501)", "Score"]
        rows = [
            ["", "", "", "", "", "Manual Posting", ""],
            ["    Points Possible", "", "", "", "", "20.00", "(read only)"],
            *(
                [f"{p.family}, {p.given}", 48200 + p.n, p.id, p.login, "A", "", "9.50"]
                for p in people
            ),
            ["Student, Test", 48999, "", "5f0c1a9e", "A", "", ""],
        ]
        return as_csv([header, *rows], lineterminator="\n").encode(), "HW (501)"
    if platform == "Blackboard":
        header = [
            "Last Name",
            "First Name",
            "Username",
            "Student ID",
            "HW [Total Pts: 20 Score] |53",
        ]
        rows = [[p.family, p.given, p.login, p.id, "Needs Grading"] for p in people]
        rows.append(["Yew_PreviewUser", "Ida", "iyew_previewuser", "", ""])
        return as_csv([header, *rows], delimiter="\t", quoting=csv.QUOTE_ALL).encode(
            "utf-16"
        ), header[-1]
    rows = [["作业"], ["学号/工号", "学生姓名", "班级", "分数", "作业批语"]]
    return as_xls(rows + [[p.id, p.name, "一班", "", ""] for p in people]), "分数"


def download(platform, person, name, content, late=False):
    """The entries that a student's file makes in the class's zip."""
    p = person
    if platform == "Moodle":
        return {f"{p.given} {p.family}_{700 + p.n}_assignsubmission_file/{name}": content}
    if platform == "Canvas":
        squashed = "".join(filter(str.isalnum, (p.family + p.given).lower()))
        return {f"{squashed}{'_LATE' * late}_{48200 + p.n}_{9000 + p.n + late}_{name}": content}
    if platform == "Blackboard":
        start = f"HW_1_{p.login}_attempt_2024-03-{15 + late}-10-00-00"
        return {f"{start}_{name}": content, f"{start}.txt": b"A receipt"}
    return {f"{p.id}-{p.name}.zip": zipped({name: content})}


def zipped(files, encoding=None):
    """With an `encoding`, the names are in it and do not say so, as from an old Windows."""

    class Undeclared(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in files.items():
            entry = Undeclared(name) if encoding else name
            archive.writestr(entry, file if isinstance(file, bytes) else json.dumps(file))
    return content.getvalue()
