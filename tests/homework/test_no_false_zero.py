"""Right answers, written in the many ways that students write them, through the real command."""

import json
from random import Random

import pytest
from classroom import Classroom, cell_of, code_cell, ran

import dtlab
from dtlab.homework.assignments import MODULES, find_assignment
from dtlab.homework.assignments.assignment import untold

# Each sets {q} to the number {v}, and must earn the marks.
NUMBERS = [
    "{q} = {v}",
    "{q} = {v}，",
    "{q} = {v},",
    "{q} ＝ {v}。",
    "{q} = '{v}'",
    "{q} = [{v}]",
    "  {q} = {v}",
    "%time {q} = {v}",
    "{q}: float = {v}",
    "{q} = {v}\n{Q} = 1.577",
    "{q} = {v}\nprint({q}\n",
    "{q} = log2(2 ** {v})",
    "import numpy as np\nH = np.float64({v})\n{q} = H.round(3)",
    "import numpy as np\n{q} = np.array([{v}])",
    "import pandas as pd\nterms = pd.Series([{v} / 2] * 2)\n{q} = terms.sum()",
    "from math import log2 as log\n{q} = log(2 ** {v})",
    "from fractions import Fraction\n{q} = Fraction('{v}')",
    "from decimal import Decimal\n{q} = Decimal('{v}')",
    "xs = [{v} / 2]\nxs.append({v} / 2)\n{q} = sum(xs)",
    "xs = [1, {v}]\nys = xs\nys[0] = 0\n{q} = sum(xs)",
    "{q} = 0\nfor _ in range(4):\n    {q} += {v} / 4",
    "def work():\n    global {q}\n    {q} = {v}\n{q} = 0\nwork()",
    "{q} = f'{{{v}:.3f}}'",
    "{q} = {v} * len(table) / table.shape[0]",
    "import dtlab\n{q} = float({v})\nprint({q}, round(dtlab.entropy(table.iloc[:, -1]), 3))",
    "import dtlab, math\n{q} = math.fabs({v})",
    "import dtlab\n{q} = dtlab.information_content(2 ** -{v})",
]
# Right too, but nobody can be sure of it: these must be left empty.
UNSURE = [
    "{q} = ...\nglobals()['{q}'] = {v}",
    "{q}: {v}",
    "{q} == {v}",
    "# {q} = {v}",
    "{q} = ...  # {v}",
    "{v}",
    "answer = {v}",
    "print({v})",
    "{q} = {v} bits",
    "{q} = ...  # {v} bits",
    "{q} = {v}\n{q}, other = sorted([7, 8])",
    "{q} = '{v} bits'",
    "{q} = from_a_deleted_cell",
    "{q} = 2 * from_a_deleted_cell",
    "{q} = {{'H': {v}}}",
    "import not_installed\n{q} = not_installed.entropy(table)",
    "{q} = float(open('my_working.txt').read())",
    "{q} = float(input())",
    "parts = [0]\nparts.append(read_my_file())\n{q} = sum(parts)",
    "{q} = 0\nfor part in from_a_deleted_cell:\n    {q} += part",
    "import dtlab\n{q} = my_entropy = len(dtlab.read_table('mine.csv')) * {v}",
]
WORDS = ["{q} = '{v}'", "{q} = “{v}”", "{q} = {v}", "{q} = ['{v}']", "{q} = '{v}'.upper()"]
WORDS += ["scores = {{'{v}': 1, 'x': 0}}\n{q} = max(scores, key=scores.get)"]
# Around the key's function, {f}, which is called information_gain and has a helper, entropy.
FUNCTIONS = [
    "{f}",
    "import dtlab\ndef information_gain(v, k):\n    return dtlab.information_gain(v, k)\n{f}",
    "from dtlab import entropy\n{f}",
    "from dtlab import *\n{f}",
    "import dtlab, math\n{f}",
    "{f}\nexact = information_gain\ndef information_gain(v, k): return round(exact(v, k), 2)",
    "{f}\nmine = information_gain\ndef information_gain(v, k):\n"
    "    try: assert mine(v, k) < 0\n    except AssertionError: return mine(v, k)",
    "{f}\ndef information_gain(values, labels):\n    ...",
    "! pip list\nfiles = !ls\n%matplotlib inline\n{f}",
    "{f}\nprint(information_gain(1, 2))",
    "%%time\n{f}",
    "def information_gain(v, k):\n    import dtlab\n    return mine(v, k)\n"
    "kept = information_gain\n{f}\nmine, information_gain = information_gain, kept",
]
# Right too, but the cell spoils it.
SPOILT = [
    "shares = input()\n{f}",
    "{f}\nentropy = entropy(['a', 'b'])",
    "{f}\ninformation_gain = information_gain('ab', 'ab')",
    "{f}\nsum = 3 + 4",
    "{f}\ndef information_gain(values, labels:\n    return 1",
    "import not_installed\n{f}",
    "sum = 0\n{f}",
    "{f}\nfrom dtlab import entropy, information_gain",
    "{f}\ndef entropy(shares): return 2",
]
SCRATCH = ["", "1 / 0", "exit()", "input()", "import os\nos._exit(1)", "some notes, in words"]
SCRATCH += [
    "table.plot()\nentropy?",
    "display(table)",
    "%%timeit\nq1 = q2 = q3 = 5",
]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """Every way is used at least once, beside random others."""
    random, room = (
        Random(12),
        Classroom(tmp_path_factory.mktemp("ways"), "id3", len(FUNCTIONS + SPOILT)),
    )
    ways = random.sample(NUMBERS + UNSURE, len(NUMBERS + UNSURE))
    room.written = {}
    for n, student in enumerate(room.record.students):
        cells, way_of = {}, {}
        for k, question in enumerate(student.questions[:7]):
            right = question.right[0]
            way = ways[(5 * n + k) % len(ways)] if k < 5 else random.choice(WORDS)
            value = round(right, 4) if k < 5 else right
            cells[question.name] = way.format(q=question.name, Q=question.name.upper(), v=value)
            way_of[question.name] = way
        way_of["q9"] = (FUNCTIONS + SPOILT)[n]
        cells["code"] = way_of["q9"].format(f=room.record.function.right[0])
        notebook = room.notebook(student.id, "students", **cells)
        notebook["cells"].insert(random.randint(4, 20), code_cell(SCRATCH[n % len(SCRATCH)]))
        room.hand_in(f"{student.id}.ipynb", notebook)
        room.written[student.id] = way_of
    return room


def marks(room, *options):
    grades = room.grade("--start-over", *options)
    for id, ways in room.written.items():
        for question, way in ways.items():
            yield way, grades[id][question], f"{room.record.points[question]:g}", grades[id]


def assert_fair(found):
    for way, mark, full, row in found:
        assert mark == ("" if way in UNSURE + SPOILT else full), (way, row)
        assert mark or row["status"] != "graded"


def test_in_the_sandbox_every_way_earns_its_marks_or_is_left_empty(marked, sandbox):
    assert_fair(marks(marked))


def test_so_it_does_unconfined(marked, no_sandbox):
    assert_fair(marks(marked, "--unconfined"))


def test_with_no_sandbox_what_is_typed_counts_and_the_rest_is_empty(marked, no_sandbox, no_process):
    found = list(marks(marked))
    assert [(way, mark) for way, mark, full, _ in found if mark not in ("", full)] == []
    assert all(mark == full for way, mark, full, _ in found if way in NUMBERS[:12])
    assert all(row["status"] != "graded" for _, mark, _, row in found if not mark)


def test_run_by_their_students_no_way_gets_a_zero(marked, tmp_path, no_sandbox, no_process):
    for path in marked.inbox.iterdir():
        notebook = json.loads(path.read_bytes())
        notebook["cells"] = [c for c in notebook["cells"] if "exit" not in c["source"]]
        (tmp_path / path.name).write_text(json.dumps(ran(notebook)), encoding="utf-8")
    grades = marked.grade("--start-over", inbox=tmp_path)
    for id, ways in marked.written.items():
        for question, way in ways.items():
            full = f"{marked.record.points[question]:g}"
            is_sure = way in NUMBERS + FUNCTIONS[:6]
            assert grades[id][question] in ([full] if is_sure else [full, ""]), (way, grades[id])


@pytest.fixture
def mark_one(tmp_path):
    room = Classroom(tmp_path, "entropy", 1)

    def mark(*options, extra=(), **cells):
        notebook = room.notebook(room.ids[0], **cells)
        notebook["cells"][3:3] = map(code_cell, extra)
        room.hand_in("work.ipynb", notebook)
        return room.grade("--unconfined", *options)[room.ids[0]], room.feedback(room.ids[0])

    return mark


def test_wrong_code_is_still_wrong_beside_a_cell_that_had_to_be_stopped(mark_one):
    wrong = {"q2": "q2 = len(table) / 5", "code": "def entropy(labels): return -len(labels)"}
    row, _ = mark_one("--seconds", "2", extra=["while True: pass", "print(nothing)"], **wrong)
    assert (row["status"], row["q2"], row["q7"], row["total"]) == ("graded", "0", "0", "13")


def test_the_page_order_counts(mark_one):
    row, feedback = mark_one(q2="q2 = H * 1", q3="H = 0.5")
    assert (row["status"], row["q2"]) == ("awaiting mark", "")
    assert "NameError: name 'H' is not defined" in feedback


@pytest.mark.parametrize(
    "code",
    [
        "def my_entropy(classes: list): return 1",
        "def entropy(labels): return format(len(labels), '.3f')",
        "def entropy(labels): return log2(len(labels))",
    ],
)
def test_a_function_that_may_be_right_is_left_for_the_teacher(mark_one, code):
    row, _ = mark_one(code=code)
    assert (row["status"], row["q7"]) == ("awaiting mark", "")


def test_a_number_in_a_new_cell_below_a_blank_is_left_for_the_teacher(room):
    notebook = room.notebook(room.ids[0], q1="q1 = ...", q2="q2 = ...", code="")
    at = [cell["id"] for cell in notebook["cells"]].index("q1")
    notebook["cells"].insert(at + 1, code_cell("print(0.8905)"))
    room.hand_in("a.ipynb", notebook)
    row = room.grade()[room.ids[0]]
    assert (row["status"], row["q1"], row["q2"]) == ("awaiting mark", "", "0")


@pytest.mark.parametrize("beside, after", [("q9", 0), ("q9-question", 0), ("q9", 1), ("check", 0)])
def test_an_added_cell_is_never_the_previous_questions_answer(room, beside, after):
    stub = cell_of(room.notebook(room.ids[0], "students"), "q9")["source"]
    notebook = room.notebook(room.ids[0], q8="q8 = ...", code=stub)
    at = notebook["cells"].index(cell_of(notebook, beside)) + after
    notebook["cells"].insert(at, code_cell(room.record.function.right[0]))
    room.hand_in("a.ipynb", ran(notebook))  # the blank function may be run after the real one
    row = room.grade("--unconfined")[room.ids[0]]
    assert (row["status"], row["q8"], row["q9"]) == ("graded", "0", "5")


@pytest.mark.parametrize("assignment", MODULES)
def test_hidden_inputs_tell_every_slip_from_the_right_function(assignment):
    function = find_assignment(assignment).function
    for seed in range(40):
        question = function.question("q9", Random(seed))
        assert not untold(question) and question.slips


def test_less_than_for_at_most_and_another_splits_score_are_named():
    problem, names = dtlab.practice("cart", seed=7), {}
    [function] = problem._functions
    exec(function.right[0].replace("<= cut", "< cut").replace("> cut", ">= cut"), names)
    assert "< instead of ≤" in repr(problem.check(q11=names["gini_index"]))
    told = repr(problem.check(q3=0.371))
    assert "Another split's score" in told and "decimals" not in told
