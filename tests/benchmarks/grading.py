"""Mark 200 submissions, a tenth of them damaged; then time 20 beside `nbgrader autograde`.

    pip install nbgrader
    python tests/benchmarks/grading.py

Both tools are timed as whole commands, from cold. Every student's function differs, so that
dtlab starts a Python for each. nbgrader gets the same answer cells and hidden inputs, without the
form check. This is done twice: with typed answers, and with one computed from the table by pandas.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

sys.path.insert(0, str(Path(__file__).parents[1] / "homework"))
from classroom import Classroom, read_grades  # noqa: E402

TARGET = 0.5
HEAD = "def information_gain(values, labels):\n    "
BAD_CODE = {
    "timed out": HEAD + "while True: pass  # {}\n    return {}",
    "too much output": HEAD + "while True: print({}, {}, 'spam' * 20)",
    "out of memory": HEAD + "x = [{}, {}]\n    while True: x.append(b'x' * 10**7)",
    "exited": HEAD + "exit({} + {})",
    "crashed": "import os\n" + HEAD + "os._exit({} * 0 * {})",
    "asked for input": HEAD + "return input({} + {})",
    "syntax error": HEAD + "return ({} + {}",
}
DAMAGE = [*BAD_CODE, "unreadable", "missing", "duplicate"]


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


def whole_class(folder):
    room, expected = new_class(folder, 200), {}
    for n, id in enumerate(room.ids):
        status = expected[id] = "graded" if n % 10 else DAMAGE[n // 10 % len(DAMAGE)]
        code = BAD_CODE[status].format(n, n) if status in BAD_CODE else own_code(room, n)
        content = json.dumps(room.notebook(id, code=code)).encode()
        if status != "missing":
            room.hand_in(f"{id}.ipynb", content[:3000] if status == "unreadable" else content)
        if status == "duplicate":
            room.hand_in(f"{id} (1).ipynb", content)
    seconds = timed("dtlab", "grade", room.out, room.inbox)
    grades = read_grades(room.out / "grades.csv")
    assert {id: row["status"] for id, row in grades.items()} == expected
    assert all(row["total"] == "20" for row in grades.values() if row["status"] == "graded")
    print(f"200 submissions: {seconds:.0f} s; {dict(Counter(expected.values()))}")
    print(f"The same again: {timed('dtlab', 'grade', room.out, room.inbox):.1f} s")


def nbgrader_cell(source, id, points=None):
    about = {"grade_id": id, "schema_version": 3, "task": False, "solution": points is None}
    about |= {"grade": points is not None, "locked": points is not None}
    return new_code_cell(
        source, metadata={"nbgrader": about | ({"points": points} if points else {})}
    )


def computed(question):
    return f"{question.name} = {question.right[0]!r} * len(table) / table.shape[0]"


def nbgrader_course(room, course, with_pandas):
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
    if with_pandas:
        table = next(c for c in room.notebook(room.ids[0])["cells"] if c["id"] == "table")
        cells.insert(0, new_code_cell("".join(table["source"])))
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


def beside_nbgrader(folder, with_pandas):
    room, course = new_class(folder, 20), folder / "nbgrader"
    for n, id in enumerate(room.ids):
        cells = {"q1": computed(room.record.students[n].questions[0])} if with_pandas else {}
        room.hand_in(f"{id}.ipynb", room.notebook(id, code=own_code(room, n), **cells))
    nbgrader_course(room, course, with_pandas)
    print("With pandas" if with_pandas else "Typed answers")
    ours = timed("dtlab", "grade", room.out, room.inbox)
    theirs = timed("nbgrader", "autograde", "hw", cwd=course)
    alone = timed("dtlab", "grade", room.out, room.inbox, "--fresh", "--jobs", "1")
    timed("nbgrader", "export", cwd=course)
    assert [row["total"] for row in read_grades(room.out / "grades.csv").values()] == ["20"] * 20
    assert [row["score"] for row in read_grades(course / "grades.csv").values()] == ["20.0"] * 20
    for name, seconds in {"nbgrader": theirs, "dtlab": ours, "dtlab --jobs 1": alone}.items():
        print(f"{name}: {seconds / 20:.2f} s a submission, {seconds / theirs:.2f}× nbgrader")
    return ours / theirs


if __name__ == "__main__":
    print(f"{os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        ratio = max(beside_nbgrader(Path(scratch, str(way)), way) for way in (False, True))
        whole_class(Path(scratch, "all"))
    sys.exit(ratio > TARGET)
