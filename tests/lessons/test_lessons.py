"""What nbval cannot see: the prose, the solutions, the links and the form of each lesson."""

import re
from pathlib import Path

import nbformat
import pytest

import dtlab
from dtlab.course.proofreading import VOUCHED, solutions, unsupported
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


def test_the_numbers_that_were_worked_by_hand():
    text = "".join(path.read_text(encoding="utf-8") for path in LESSONS)
    h = dtlab.entropy(RACES.race)
    worked = dtlab.entropy(["a", "b", "c"]), h, dtlab.information_gain(RACES, "weather") / h
    assert set(", ".join(VOUCHED.findall(text)).replace(",", "").split()) == {
        f"{n:.3f}" for n in worked
    }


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
