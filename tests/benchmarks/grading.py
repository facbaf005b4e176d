"""Mark 200 submissions that their students ran, beside `nbgrader autograde`; then 20 unrun ones.

    pip install nbgrader
    python tests/benchmarks/grading.py

Both tools are timed as whole commands, from cold, and compared per submission. Every student's
function differs, and one answer is computed from the table by pandas. nbgrader gets the same
answer cells and inputs, for 20 students.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

sys.path[:0] = [str(Path(__file__).parents[1] / folder) for folder in ("", "homework")]
from classroom import Classroom, ran, read_grades  # noqa: E402

TARGET = 0.05


def timed(*words, cwd=None):
    start = time.perf_counter()
    command = [sys.executable, "-m", *map(str, words)]
    subprocess.run(command, cwd=cwd, check=True, capture_output=True)
    return time.perf_counter() - start


def new_class(folder, students):
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        return Classroom(folder, "id3", students)


def own_code(room, n):
    return room.record.function.right[0].replace("after", f"after_{n}")


def nbgrader_cell(source, id, points=None):
    about = {"grade_id": id, "schema_version": 3, "task": False, "solution": points is None}
    about |= {"grade": points is not None, "locked": points is not None}
    return new_code_cell(
        source, metadata={"nbgrader": about | ({"points": points} if points else {})}
    )


def computed(question):
    return f"{question.name} = {question.right[0]!r} * len(table) / table.shape[0]"


def nbgrader_course(room, course):
    cells, answers = [], {}
    for q in room.record.questions(room.record.students[0]):
        if q.kind == "function":
            test = f"for inputs, result in {q.hidden}:\n"
            test += f"    assert abs({q.form['name']}(*inputs) - result) < 1e-3"
        else:
            answers[q.name] = f"{q.name} = {q.right[0]!r}"
            near = f"abs({q.name} - {q.right[0]}) < 0.002"
            test = "assert " + (near if q.kind == "number" else f"{q.name} in {q.right}")
        hidden = f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"
        cells.append(nbgrader_cell("### BEGIN SOLUTION\n### END SOLUTION", q.name))
        cells.append(nbgrader_cell(hidden, f"test_{q.name}", room.record.points[q.name]))
    table = next(c for c in room.notebook(room.ids[0])["cells"] if c["id"] == "table")
    cells.insert(0, new_code_cell(table["source"]))
    answers["q1"] = computed(room.record.students[0].questions[0])
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (course / "source/hw").mkdir(parents=True)
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, course / "source/hw/hw.ipynb")
    timed("nbgrader", "generate_assignment", "hw", cwd=course)
    for n, id in enumerate(room.ids):
        notebook = nbformat.read(course / "release/hw/hw.ipynb", 4)
        for cell in notebook.cells:
            if cell.metadata.get("nbgrader", {}).get("solution"):
                cell.source = answers.get(cell.metadata.nbgrader.grade_id, own_code(room, n))
        (course / "submitted" / id / "hw").mkdir(parents=True)
        nbformat.write(notebook, course / "submitted" / id / "hw/hw.ipynb")


def nbgrader_seconds(folder):
    room, course = new_class(folder, 20), folder / "nbgrader"
    nbgrader_course(room, course)
    seconds = timed("nbgrader", "autograde", "hw", cwd=course)
    timed("nbgrader", "export", cwd=course)
    assert [row["score"] for row in read_grades(course / "grades.csv").values()] == ["20.0"] * 20
    return seconds / 20


def dtlab_seconds(folder, students, were_run):
    room = new_class(folder, students)
    for n, student in enumerate(room.record.students):
        notebook = room.notebook(
            student.id, code=own_code(room, n), q1=computed(student.questions[0])
        )
        room.hand_in(f"{student.id}.ipynb", ran(notebook) if were_run else notebook)
    seconds = timed("dtlab", "grade", room.out, room.inbox)
    assert [r["total"] for r in read_grades(room.out / "grades.csv").values()] == ["20"] * students
    return seconds / students


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        theirs = nbgrader_seconds(Path(scratch, "theirs"))
        recorded = dtlab_seconds(Path(scratch, "run"), 200, were_run=True)
        sandboxed = dtlab_seconds(Path(scratch, "unrun"), 20, were_run=False)
    print(f"{os.cpu_count()} cores")
    times = {"nbgrader": theirs, "dtlab, recorded": recorded, "dtlab, in the sandbox": sandboxed}
    for name, seconds in times.items():
        print(f"{name}: {seconds:.3f} s a submission, {seconds / theirs:.3f}× nbgrader")
    sys.exit(recorded / theirs > TARGET)
