"""What nbval cannot see: the prose, the solutions, the links and the form of each lesson."""

import re
from itertools import pairwise
from math import log2
from pathlib import Path

import nbformat
import pandas as pd
import pytest

import dtlab
from dtlab.course.proofreading import VOUCHED, solutions, unsupported
from dtlab.exercises import find_exercise
from dtlab.wording import speaking

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("*.ipynb")) + sorted(NOTEBOOKS.glob("zh/*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda p: f"{p.parent.name}-{p.stem}")

RACES = dtlab.load("dragon_boat")


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


@each_lesson
def test_every_cell_is_stored_and_compared(path):
    text = path.read_text(encoding="utf-8")
    assert not re.search(r"(?i)nbval[-_]|validate_ignore|raises-exception|widget-view", text)
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert not re.search(r'class=\\"dataframe|np\.(float|int)|dtype|<Figure', str(outputs))
    assert "▶" in text and "<img" in text  # a widget, and pictures that show before it is run


@each_lesson
def test_links_lead_somewhere(path):
    links = [
        link
        for cell in cells(path, "markdown")
        for link in re.findall(r"\]\((\S+\.ipynb)\)", cell.source)
    ]
    assert links and all((path.parent / link).exists() for link in links)


@each_lesson
def test_each_decimal_in_the_prose_was_computed(path):
    assert unsupported(nbformat.read(path, 4)) == []


def worked_in_solutions():
    def h(*counts):
        return dtlab.entropy(counts=counts)

    staff = [(80, 30), (23, 8), (4, 10), (6, 4)]
    mixes = [(3, 5), (2, 1), (7, 4), (2, 2, 4), (2, 2, 1), *staff]
    known = [h(*counts) for counts in mixes] + [sum(sum(c) * h(*c) for c in staff) / 165]
    known += [h(9, 5) - (3 * h(2, 1) + 11 * h(7, 4)) / 14, h(3, 2) - 2 / 5]
    known += [h(5, 4) / log2(n) for n in (19, 20)]
    known += [find_exercise(n).right[0] for n in ("3.3", "4.3", "5.2", "6.1", "11.3", "13.2")]
    for k in (3, 4):
        step = dtlab.pep(dtlab.tree_from_counts([(44 * k, k), (2 * k, 3 * k)])).records[0]
        known += [step.as_leaf, step.se]
    rows = dtlab.generate(1300, noise=0.15, seed=1)
    trees = [dtlab.cart(rows.loc[1:200], max_depth=depth) for depth in range(5)]
    line = dtlab.regression_tree(pd.DataFrame({"x": range(6), "y": range(6)}), max_leaves=3)
    errors = [leaf.error for leaf in line.leaves]
    return [*known, *errors, sum(errors), *(dtlab.error_rate(t, rows.loc[201:300]) for t in trees)]


def test_the_numbers_that_were_worked_by_hand():
    h, points = dtlab.entropy(RACES.race), dtlab.load("least_squares")
    known = [dtlab.entropy(["a", "b", "c"]), h, dtlab.information_gain(RACES, "weather") / h]
    known += worked_in_solutions()
    known += [0.018, 0.151, 0.246]  # the books' misroundings, which are quoted as such
    trees = [dtlab.id3(dtlab.load("bus")), dtlab.c45(dtlab.load("films"))]
    trees += [dtlab.cart(dtlab.load("revision")), dtlab.regression_tree(points, max_leaves=3)]
    trees += [dtlab.regression_tree(dtlab.load("rents"), max_depth=2)]
    working = [dtlab.explain(tree, node.name) for tree in trees for node in tree]
    working += [dtlab.pep(exam_tree("06")).records]
    working += [dtlab.explain(dtlab.ccp(exam_tree("08")), name) for name in ("t2", "t3", "t1")]
    known += map(float, re.findall(r"\d+\.\d+", "".join(map(repr, working))))
    text = "".join(path.read_text(encoding="utf-8") for path in LESSONS)
    for quoted in ", ".join(VOUCHED.findall(text)).replace(",", "").split():
        digits = len(quoted.partition(".")[2])
        assert any(abs(n - float(quoted)) <= 0.51 * 10**-digits for n in known), quoted


@pytest.mark.parametrize("folder", ["", "zh"])
@pytest.mark.parametrize("cell", ["06-003", "06-005", "06-060"], ids=["table", "result", "exam"])
def test_numbers_by_hand_hold_only_for_their_own_table(folder, cell):
    lesson = nbformat.read(NOTEBOOKS / folder / "06_dragon_boat.ipynb", 4)
    lesson.cells += [nbformat.v4.new_code_cell("1"), nbformat.v4.new_markdown_cell("My 0.8631.")]
    lesson.cells[-1].source += "<!-- by hand: 0.8631 -->"
    assert unsupported(lesson) == []
    changed = next(c for c in lesson.cells if c.id == cell)
    changed.outputs[0].data["text/plain"] = "what other rows give"
    assert "0.940" in unsupported(lesson) and "0.8631" not in unsupported(lesson)
    lesson.cells[-1].source += "<!-- by hand for races.csv: 0.940 -->"
    assert "0.940" in unsupported(lesson)
    lesson.cells[-2].source = 'dtlab.read_table("races.csv")'
    assert "0.940" not in unsupported(lesson)


def exam_tree(lesson):
    code = cells(next(NOTEBOOKS.glob(f"{lesson}_*")), "code")
    return eval(next(c.source for c in code if c.source.startswith("dtlab.tree_from_counts")))


@each_lesson
def test_no_answer_shows_before_it_is_asked_for(path):
    lesson = nbformat.read(path, 4).cells
    for cell, following in pairwise(lesson):
        assert cell.source.count("<summary>") < 2  # a double click shows a whole cell's source
        if re.search(r"(?m)\*\*(Guess first|先猜一猜)", cell.source) and path.name[:2] != "00":
            assert re.search(r"after_guess\(|explore\.|^### ", following.source), cell.source
        if 'class="after-guess"' in following.source:
            assert "after_guess(" in cell.source


def in_sight(cell):
    """What a reader sees of a cell without opening anything."""
    shown = [o.get("text") or o.data["text/plain"] for o in cell.get("outputs", [])]
    if "after_guess(" in cell.source:
        shown = []
    return re.sub(r"(?s)<details.*?</details>", "", "\n".join([cell.source, *shown]))


# For a guess's cell: what would give it away, in that cell or the next four.
TELLTALES = {
    "01-018": r"tree, saturday",
    "02-013": r"four suspects|四枚",
    "03-103": r"0\.469",
    "04-042": r"idxmin|lowest|最小",
    "06-009": r"were close|很接近",
    "06-028": r"t4 is|t4 被|t4 成为",
    "07-020": r"6\.5",
    "07-042": r"0\.0623|ten leaves|十个叶结点",
    "08-037": r"four of the six|判对了四位",
    "08-040": r"useless|毫无用处",
    "09-032": r"useless|无用|1 leaf,|1 个叶结点",
    "09-041": r"CCP the|CCP 更",
    "10-045": r"worthless|失去了",
    "11-042": r"is needed|不可缺少",
    "12-007": r"\[t1;",
    "13-013": r"CART",
}


@pytest.mark.parametrize("edition", ["", "zh"])
@pytest.mark.parametrize("guess", TELLTALES)
def test_nothing_near_a_guess_gives_it_away(guess, edition):
    lesson = nbformat.read(next((NOTEBOOKS / edition).glob(f"{guess[:2]}_*")), 4).cells
    place = [cell.id for cell in lesson].index(guess)
    near = lesson[place].source + "".join(map(in_sight, lesson[place + 1 : place + 5]))
    assert re.findall(TELLTALES[guess], near) == []


@each_lesson
def test_the_code_is_plain(path):
    code = "\n".join(cell.source for cell in cells(path, "code"))
    assert not re.findall(r"MultiIndex|\.(?:transform|agg|apply|assign|set_axis|T)\b|lambda", code)


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_lesson_is_one_sitting(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown")).partition("## Exercises")[0]
    assert len(prose.split()) < 1800


@each_lesson
def test_each_solution_passes_and_each_blank_waits(path, tmp_path, monkeypatch):
    """In this process, which is quicker than the kernels of `dtlab check`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    names, notebook = {}, nbformat.read(path, 4)
    found = {cell.id: (check, code) for cell, check, code in solutions(notebook)}
    with speaking("en"):  # a Chinese lesson switches language, and this switches back
        for cell in cells(path, "code"):
            exec(cell.source, names)
            assert (cell.id in found) == cell.source.splitlines()[-1].startswith("check(")
            if cell.id in found:
                check, code = found[cell.id]
                assert re.match("Your turn|轮到你", repr(eval(check[0], names)))
                exec(code, names)
                feedback = eval(check[0], names)
                assert feedback.correct, feedback
                for junk in (None, "junk", -123.456, [], {}, (1,), len, RACES):
                    assert not dtlab.check(check[1], junk).correct
    assert len(found) >= (1 if path.name.startswith("00") else 4)
