"""Set homework and hand it in, as the tests and the benchmark do."""

import csv
import html
import json
import re
from hashlib import sha256
from unittest.mock import patch

from platforms import as_csv

from dtlab.cli import main
from dtlab.homework.record import load_record

ASSIGNMENTS = ["entropy", "id3", "c45", "regression", "cart"]


class Classroom:
    def __init__(self, folder, assignment="id3", students=3, *options):
        self.roster, self.out, self.inbox = folder / "roster.csv", folder / "hw", folder / "inbox"
        self.assignment = assignment
        self.inbox.mkdir(parents=True)
        if isinstance(students, int):
            students = {f"2024{n:03}": f"Student {n:03}" for n in range(students)}
        secret = sha256(folder.name.encode()).hexdigest()  # the same problems in every run
        with patch("dtlab.homework.assign.token_hex", return_value=secret):
            assert self.assign(students, *options) == 0

    def run(self, *words):
        return main(list(map(str, words)))

    def assign(self, students, *options):
        """`students` is each ID's name, or a whole file."""
        if isinstance(students, dict):
            students = as_csv([("student_id", "name"), *students.items()]).encode()
        self.roster.write_bytes(students)
        status = self.run(
            "assign", self.assignment, "--roster", self.roster, "--out", self.out, *options
        )
        if status == 0:
            self.record = load_record(self.out)
            self.ids = [student.id for student in self.record.students]
        return status

    def notebook(self, id, kind="keys", **cells):
        """A student's key or blank, with some cells rewritten. `code` is the function's cell."""
        notebook = json.loads((self.out / kind / f"{id}.ipynb").read_bytes())
        if "code" in cells:
            cells[self.record.function.name] = cells.pop("code")
        for cell in notebook["cells"]:
            cell["source"] = cells.pop(cell["id"], cell["source"])
        assert not cells
        return notebook

    def hand_in(self, name, content):
        path = (self.inbox / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())

    def grade(self, *options, inbox=None):
        inputs = inbox if isinstance(inbox, list) else [inbox or self.inbox]
        assert self.run("grade", self.out, *inputs, *options) == 0
        return read_grades(self.out / "grades.csv")

    def adjust(self, *rows):
        text = "\n".join(["student_id,question,mark,comment", *rows])
        (self.out / "adjustments.csv").write_text(text, encoding="utf-8")

    def feedback(self, id):
        return words_of(self.out / "feedback" / f"{id}.html")


def read_grades(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"].strip(): row for row in csv.DictReader(file)}


def words_of(path):
    page = re.sub(r"(?s)<style>.*?</style>", "", path.read_text(encoding="utf-8"))
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def code_cell(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}
