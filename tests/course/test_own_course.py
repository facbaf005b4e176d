"""docs/your-own-course.md, followed from top to bottom."""

import csv
import os
import re
import shlex
from contextlib import chdir
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

import dtlab
from dtlab.cli import main
from dtlab.course.lab import last_worked_on

PAGE = (Path(__file__).parents[2] / "docs" / "your-own-course.md").read_text(encoding="utf-8")
QUESTIONS, EXERCISES = re.findall(r"(?s)```py\n(.*?)```", PAGE)
SET, MOODLE, COPY, FINISH = (
    [shlex.split(line)[1:] for line in block.splitlines()]
    for block in re.findall(r"(?s)```sh\n(.*?)```", PAGE)
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def grade():
    with Path("week3/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return [(row["status"], row["total"]) for row in csv.DictReader(file)]


def test_the_homework():
    write("week3.py", QUESTIONS)
    write("roster.csv", "student_id,name\n007,Ann\n")
    assert [main(command) for command in (*SET[:2], *MOODLE)] == [0, 0, 0]
    Path("week3.py").unlink()
    Path("submissions").mkdir()
    work, key = (nbformat.read(f"week3/{folder}/007.ipynb", 4) for folder in ("students", "keys"))
    answers = {cell.id: cell for cell in key.cells if re.fullmatch(r"q\d", cell.id)}
    work.cells = [answers.get(cell.id, cell) for cell in work.cells]
    nbformat.write(work, "submissions/007.ipynb")
    assert main(SET[2]) == 0 and grade() == [("awaiting mark", "11")]
    write("week3/adjustments.csv", "student_id,question,mark,comment\n007,q3,2.5,Nearly.")
    assert main(["grade", "week3"]) == 0 and grade() == [("graded", "13.5")]


def test_the_course(capfd):
    assert main(COPY[0]) == 0
    for other in Path("my-course").glob("*.ipynb"):
        if not other.name.startswith("06"):
            os.renames(other, other.parent / "unused" / other.name)
    races = dtlab.load("dragon_boat")
    races.loc[2, "race"] = "hold"
    races.to_csv("my-course/races.csv", index=False)
    dtlab.save_image(dtlab.c45(races), "my-course/my tree.svg")
    write("my-course/dtlab_exercises.py", EXERCISES)
    lesson = nbformat.read(path := Path("my-course/06_dragon_boat.ipynb"), 4)
    for cell in lesson.cells:
        cell.source = cell.source.replace(
            'dtlab.load("dragon_boat")', 'dtlab.read_table("races.csv")'
        )
    solution = "![](my%20tree.svg)<details>\n\n```python\nanswer = dtlab.entropy(races.race)\n```"
    lesson.cells += [
        new_code_cell('answer = ...\ncheck("6.7", answer)'),
        new_markdown_cell(solution),
    ]
    nbformat.write(lesson, path)

    assert [main(command) for command in FINISH[:3]] == [0, 0, 0]
    report = capfd.readouterr().out
    assert "No output shows" in report and "not accepted" not in report  # the prose is now stale
    assert "worked by hand for a table that has changed: 0.940" in report
    page = Path("site/06_dragon_boat.html").read_text(encoding="utf-8")
    assert "races.csv" in page and "my%20tree" not in page and 'class="switch"' not in page
    assert "07_least_squares" not in page
    mine = path.read_bytes()
    assert main(FINISH[3]) == 0 and path.read_bytes() == mine
    assert list(path.parent.glob("*.ipynb")) == [path] and last_worked_on(path.parent) == path.name
    with chdir(path.parent):
        assert "0 of 7" in repr(dtlab.progress())


def test_an_exercise_beside_the_lessons_replaces_a_built_in_one():
    Path("13_mine.ipynb").touch()
    source = "from dtlab.authoring import *\nexercise_6_1 = exercise_13_1 = lambda: number(7)\n"
    write("dtlab_exercises.py", f"{source}def exercise_6_2():\n    return number(1 / 0)\n")
    assert dtlab.check("6.1", 7).correct and dtlab.check("13.1", 7).correct
    assert dtlab.progress().done == ["6.1", "13.1"]
    with pytest.raises(dtlab.DtlabError, match="dtlab_exercises.py, line 4: ZeroDivisionError"):
        dtlab.check("6.2", 1)
