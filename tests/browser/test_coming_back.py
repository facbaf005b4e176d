"""A student's second day, and the keys that a student's fingers press, in real JupyterLab."""

import json

import nbformat
import pytest
from lab import command, needs_chromium, open_lab
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from dtlab.cli import main
from dtlab.wording import say, speaking

LESSON = "05_cold_diagnosis.ipynb"
ERRORS = '.jupyter-widgets-error-widget, [data-mime-type="application/vnd.jupyter.stderr"]'
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
ACTIVE = "() => jupyterapp.shell.currentWidget.content.activeCellIndex"


def select(page, index):
    page.evaluate("n => { jupyterapp.shell.currentWidget.content.activeCellIndex = n }", index)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_lesson_is_saved_and_carried_on_after_a_restart(tmp_path, lang):
    needs_chromium()
    # Another python3 kernel, which has no dtlab and must not be used.
    other = tmp_path / "JUPYTER_DATA_DIR/kernels/python3"
    other.mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    (other / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    with speaking(lang):
        split, back = say("Split"), say("Your earlier work is back. Press Reset to start afresh.")

    with open_lab(tmp_path, lang) as lab, lab.visit(LESSON) as page:
        ids = [cell.id for cell in nbformat.read(lab.course / LESSON, 4).cells]
        assert set(page.locator(".jp-CodeCell .jp-InputPrompt").all_inner_texts()) == {"[ ]:"}
        select(page, ids.index("05-045") + 1)
        command(page, "notebook:run-all-above")
        grower = page.locator(".dtlab-GrowByHand")
        grower.get_by_role("button", name=split, exact=True).click()
        grower.locator("img[alt*=t4]").wait_for()
        grown = grower.locator(".dtlab-screen img").get_attribute("alt")
        command(page, "docmanager:save")

    with open_lab(tmp_path, lang) as lab, lab.visit() as page:
        assert page.evaluate("() => jupyterapp.shell.currentWidget.context.path") == LESSON
        assert lab.server["opens"].encode() in (tmp_path / "printed.txt").read_bytes()
        assert (
            page.locator(".lm-MenuBar-itemLabel").first.inner_text()
            == {"en": "File", "zh": "文件"}[lang]
        )
        page.wait_for_function(f"{ACTIVE} === {ids.index('05-045') + 1}")
        prompts = page.locator(".jp-CodeCell .jp-InputPrompt").all_inner_texts()
        assert (prompts[0], prompts[-1]) == ("[1]:", "[ ]:")
        assert not page.locator(f"{ERRORS}, .dtlab-explorer, .jp-toast-message").count()
        page.locator(".jp-mod-active .alert-info").click()
        command(page, "notebook:run-all-above")
        page.get_by_text(back).wait_for()
        assert page.locator(".dtlab-GrowByHand .dtlab-screen img").get_attribute("alt") == grown
        command(page, "docmanager:save")

    assert [cell.id for cell in nbformat.read(lab.course / LESSON, 4).cells] == ids


def test_saved_work_neither_reaches_check_and_refresh_nor_is_written_by_them(tmp_path):
    cells = [
        "import dtlab\nmine = dtlab.explore.GrowByHand(dtlab.load('dragon_boat'), remember='a')",
        "mine.controls['grow'].click()\nmine.tree.n_leaves",
        "dtlab.check('0.1', 5)\ndtlab.progress().done",
    ]
    path, kept = tmp_path / "00_mine.ipynb", tmp_path / ".dtlab-progress.json"
    nbformat.write(new_notebook(cells=list(map(new_code_cell, cells)), metadata=KERNEL), path)
    assert main(["refresh", str(path)]) == 0 and not kept.exists()
    NotebookClient(nbformat.read(path, 4), resources={"metadata": {"path": tmp_path}}).execute()
    before = kept.read_bytes()
    assert main(["check", str(path)]) == 0 and kept.read_bytes() == before


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    needs_chromium()
    with open_lab(tmp_path_factory.mktemp("keys")) as opened:
        yield opened


def write(lab, name, explorer):
    start = "import dtlab\nt = dtlab.load('dragon_boat').rename(lambda n: f'K{100 + n}')"
    cells = [new_code_cell(start), new_code_cell(explorer), new_markdown_cell("Below\n\n" * 40)]
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), lab.course / name)


def top_is_in_view(explorer):
    check = """e => { const top = e.getBoundingClientRect().top;
        const edge = e.closest('.jp-WindowedPanel-outer').getBoundingClientRect().top;
        return top >= edge && top < edge + 100 }"""
    explorer.page.wait_for_function(check, arg=explorer.element_handle())


def test_the_keys_in_the_grid(lab):
    write(lab, "keys.ipynb", "dtlab.explore.EditData(t)")
    with lab.visit("keys.ipynb") as page:
        page.set_default_timeout(30_000)
        page.locator(".jp-Cell .jp-InputPrompt").first.click()
        for _ in range(2):
            page.keyboard.press("Shift+Enter")
        editor = page.locator(".dtlab-EditData")
        top_is_in_view(editor)
        editor.get_by_label("Drop the row K103").dblclick(delay=120)
        editor.get_by_label("wind K103").wait_for(state="detached")
        assert editor.get_by_label("Drop the row").count() == 13
        page.keyboard.press("Control+z")
        editor.get_by_label("wind K103").wait_for()

        editor.get_by_label("weather K101").select_option(label="new…")
        page.keyboard.type("snow")
        page.keyboard.press("Enter")
        editor.locator("img[alt*=snow], select.edited").first.wait_for()
        assert editor.get_by_label("weather K101").input_value() == "snow"
        page.keyboard.press("Shift+Enter")
        page.wait_for_function(f"{ACTIVE} === 2")
        assert editor.get_by_label("weather K101").input_value() == "snow"
        assert "EditData(t)" in page.locator(".jp-CodeCell").nth(1).inner_text()
        assert not editor.get_by_role("alert").count()


def test_a_new_practice_problem_starts_at_its_top(lab):
    write(lab, "practice.ipynb", "dtlab.practice('id3', seed=1)")
    with lab.run("practice.ipynb") as page:
        page.get_by_role("button", name="New problem").click()
        page.get_by_text("practice problem 2").wait_for()
        top_is_in_view(page.locator(".dtlab-Practice"))
