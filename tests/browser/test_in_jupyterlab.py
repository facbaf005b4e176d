"""Every lesson in real JupyterLab. Set DTLAB_REQUIRE_BROWSER=1 to fail rather than skip."""

import nbformat
import pytest
from lab import FAULTS, OUT_OF_VIEW, lessons_to_drive, needs_chromium, open_lab, operate, press
from nbformat.v4 import new_code_cell, new_notebook

from dtlab import c45, explore, load
from dtlab.data.bundled import lessons

LESSONS = lessons("en")
# Beside Chinese punctuation, Markdown's emphasis may be left unread.
STRAY_STARS = """() => [...document.querySelectorAll('.jp-RenderedMarkdown :is(p, li, td)')]
    .flatMap(part => [...part.childNodes].map(node => node.data ?? ''))
    .filter(text => text.includes('*'))"""


@pytest.fixture(scope="module", params=["en", "zh"])
def lang(request):
    return request.param


@pytest.fixture(scope="module")
def lab(lang, tmp_path_factory):
    needs_chromium()
    with open_lab(tmp_path_factory.mktemp("lab"), lang) as opened:
        yield opened


def test_every_explorer_is_in_some_lesson():
    text = "".join(lesson.read_text(encoding="utf-8") for lesson in LESSONS)
    assert [name for name in explore.__all__ if f"{name}(" not in text] == []


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs_and_its_widgets_answer(lab, lang, lesson):
    if lesson.name not in [path.name for path in lessons_to_drive(lang)]:
        pytest.skip("DTLAB_BOTH_EDITIONS=1 drives every Chinese lesson too")
    cells = nbformat.read(lesson, 4).cells
    expected = sum("▶ Run this cell" in str(cell.get("outputs")) for cell in cells)
    with lab.run(lesson.name) as page:
        assert page.locator(FAULTS).all_inner_texts() == []
        assert page.evaluate(STRAY_STARS) == []
        explorers = page.locator(".dtlab-explorer")
        explorers.nth(expected - 1).wait_for()
        assert explorers.count() == expected
        assert "has changed" not in "".join(explorers.all_inner_texts())  # by merely appearing
        for explorer in explorers.all():
            assert explorer.evaluate(OUT_OF_VIEW) == []
            operate(explorer)
            assert explorer.evaluate(OUT_OF_VIEW) == []
        assert page.locator(".guess details[open]:visible, .after-guess[open]").count() == 0
        boxes = page.locator(".guess input:enabled")
        assert boxes.count() == sum("after_guess(" in cell.source for cell in cells)
        for box in boxes.all():
            box.press("Enter")
        page.wait_for_function("!document.querySelector('.after-guess:not([open])')")
        assert page.locator(f"{FAULTS}, .dtlab-explorer [role=alert]").all_inner_texts() == []
        assert page.evaluate("() => [...document.images].every(i => !i.src || i.naturalWidth)")


@pytest.mark.parametrize("table", ["cold", "dragon_boat", "loan_default"])
def test_every_step_of_growth_has_all_its_rows_on_the_screen(lab, lang, table):
    source = f"import dtlab\ndtlab.set_language('{lang}')\n"
    source += f"dtlab.explore.StepThrough(dtlab.c45(dtlab.load('{table}', '{lang}')), predict=True)"
    name = f"{table}.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(source)], metadata=KERNEL), lab.course / name)
    tree = c45(load(table))
    with lab.run(name) as page:
        stepper = page.locator(".dtlab-explorer")
        for step, node in enumerate(tree):
            for presses in (min(step, 1), 1):  # to the question, and to its answer
                if presses:
                    press(stepper, stepper.locator(".dtlab-next"), "Enter")
                assert stepper.evaluate(OUT_OF_VIEW) == []
                rows = stepper.locator("table").first.locator("tbody tr")
                assert rows.count() == node.n_rows


def test_typing_in_the_grid_and_text_that_looks_like_a_formula(lab):
    source = [
        "import dtlab, pandas as pd\n"
        "t = pd.DataFrame({'k': ['$5-$9', '<b>hi</b>'], 'n': [1, 2], 'y': ['p', 'q']})",
        "dtlab.explain(dtlab.c45(t))",
        "dtlab.explore.EditData(t)",
    ]
    nbformat.write(
        new_notebook(cells=list(map(new_code_cell, source)), metadata=KERNEL),
        lab.course / "grid.ipynb",
    )
    with lab.run("grid.ipynb") as page:
        page.set_default_timeout(30_000)
        board = page.locator(".jp-OutputArea-output").first.inner_text()
        assert "k = $5-$9" in board and "k = <b>hi</b>" in board
        editor = page.locator(".dtlab-EditData")
        cell = editor.get_by_label("n 1")
        cell.fill("many")
        cell.press("Enter")
        assert "takes a number" in editor.get_by_role("alert").inner_text()
        page.wait_for_function("e => e.value === '2'", arg=cell.element_handle())
        press(editor, editor.get_by_label("Drop the row 1"), "Space")
        assert editor.get_by_role("alert").count() == 0


KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
