"""Set homework and hand it in, as the tests and the benchmark do."""

import csv
import html
import io
import json
import re
from contextlib import redirect_stdout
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

    def notebook(self, id, kind="right", **cells):
        """A student's own notebook with the right answers, or one from `kind`'s folder.

        Some cells may be rewritten. `code` is the function's cell, which is pasted over whole.
        """
        notebook, key = (
            json.loads((self.out / folder / f"{id}.ipynb").read_bytes())
            for folder in ("students" if kind == "right" else kind, "keys")
        )
        if "code" in cells:
            cells[self.record.function.name] = cells.pop("code")
        right = {c["id"]: c["source"] for c in key["cells"] if c["id"][1:].isdigit()}
        for cell in notebook["cells"]:
            usual = right.get(cell["id"], cell["source"]) if kind == "right" else cell["source"]
            cell["source"] = "".join(cells.pop(cell["id"], usual))
        assert not cells
        return notebook

    def done(self, id, **cells):
        """As a student hands it in who has run it."""
        return ran(self.notebook(id, **cells))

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
        return {row["student_id"]: row for row in csv.DictReader(file)}


def words_of(path):
    page = re.sub(r"(?s)<style>.*?</style>", "", path.read_text(encoding="utf-8"))
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def cell_of(notebook, id):
    return next(cell for cell in notebook["cells"] if cell.get("id") == id)


def ran(notebook, order=None, names=None):
    """Store outputs as a kernel would, but quickly. test_recording.py has the real thing."""
    names = {} if names is None else names
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for cell in [cell_of(notebook, id) for id in order] if order else cells:
        names.setdefault("In", []).append(source := "".join(cell["source"]))
        with redirect_stdout(io.StringIO()) as printed:
            try:
                exec(source, names)
                errors = []
            except Exception as error:
                errors = [{"ename": type(error).__name__, "evalue": str(error)}]
        cell["outputs"] = [{"name": "stdout", "text": printed.getvalue()}, *errors]
    return notebook


def code_cell(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}
