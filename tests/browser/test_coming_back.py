"""A student's second day, and the keys that a student's fingers press, in real JupyterLab."""

import json
import shutil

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


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_guess_outlasts_shift_enter_a_second_run_and_a_restart(tmp_path, lang):
    needs_chromium()
    typed = '0 : 4 "是" <b>&amp; \\1'
    with speaking(lang):
        why = say("Run this cell to type in the box.")

    with open_lab(tmp_path, lang) as lab, lab.visit(LESSON) as page:
        cells = nbformat.read(lab.course / LESSON, 4).cells
        place = [cell.id for cell in cells].index("05-017")
        guess = page.locator(".guess").first
        box, answer = guess.locator("input"), guess.locator("table")
        assert box.is_disabled() and why in guess.inner_text()
        select(page, place + 1)
        command(page, "notebook:run-all-above")
        page.set_default_timeout(30_000)  # sooner than Jupyter saves by itself
        box.fill(typed)
        box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
        assert not answer.is_visible()
        prompts = page.locator(".jp-InputPrompt").all_inner_texts()
        box.click()
        box.press("Shift+Enter")
        page.locator(".after-guess[open]").wait_for()
        assert answer.is_visible() and box.input_value() == typed
        with page.expect_response(
            lambda response: response.request.method == "PUT" and LESSON in response.url
        ):
            box.press("Control+s")
        box.press("Shift+Enter")
        page.wait_for_function(f"{ACTIVE} === {place + 1}")
        assert page.locator(".jp-InputPrompt").all_inner_texts() == prompts  # nothing ran
        select(page, place)
        command(page, "notebook:run-cell")
        page.locator(".guess:not(:has([open])) input:enabled").wait_for()
        assert box.input_value() == typed
        command(page, "docmanager:save")

    with open_lab(tmp_path, lang) as lab, lab.visit() as page:
        boxes = page.locator(".guess input")
        assert [box.input_value() for box in boxes.all()] == [typed, "", ""]
        command(page, "docmanager:save")
        assert nbformat.read(lab.course / LESSON, 4).cells[place].outputs[0].data == (
            cells[place].outputs[0].data  # or `dtlab check` would fail
        )
        command(page, "notebook:run-all-cells")
        page.locator(".guess input:enabled").nth(2).wait_for()
        assert [box.input_value() for box in boxes.all()] == [typed, "", ""]
        boxes.first.press("Enter")
        page.locator(".after-guess[open]").wait_for()  # the note has not come between them


def note_is_in_view(page):
    page.wait_for_function(
        """() => {
            const note = jupyterapp.shell.currentWidget.node.querySelector('.jp-mod-active .alert');
            const box = note?.getBoundingClientRect();
            return box && box.top > 80 && box.bottom < innerHeight;
        }""",
        timeout=30_000,
    )


def test_every_way_back_leads_to_the_note_and_no_export_holds_it(tmp_path):
    needs_chromium()
    with open_lab(tmp_path) as lab, lab.visit(LESSON) as page:
        select(page, 40)
        command(page, "notebook:run-all-above")
        command(page, "docmanager:save")
    shutil.rmtree(tmp_path / "JUPYTERLAB_WORKSPACES_DIR", ignore_errors=True)  # the saved layout

    with open_lab(tmp_path) as lab:
        with lab.load(None) as page:
            note_is_in_view(page)
            other = "03_entropy.ipynb"
            in_front = f'"current":"notebook:{other}"'
            with page.expect_response(lambda sent: in_front in (sent.request.post_data or "")):
                command(page, "docmanager:open", path=other)
        with lab.visit("/") as page:
            note_is_in_view(page)
            assert page.locator(".jp-NotebookPanel").count() == 2
            assert LESSON in page.url and lab.server["token"] not in page.url
            export = f"{lab.server['url']}nbconvert/html/{LESSON}?token={lab.server['token']}"
            exported = page.request.get(export).text()
            assert "Cold diagnosis" in exported and "You stopped here" not in exported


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
