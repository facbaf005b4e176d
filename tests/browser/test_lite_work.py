"""A student's work in JupyterLite: it lasts, it travels, and homework can be done there."""

import base64
import io
import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from lab import FAULTS, await_script, open_lab
from lite import RUN_ALL, Student, chromium, export, serving
from PIL import Image
from playwright.sync_api import expect

import dtlab
from dtlab.cli import main

sys.path.insert(0, str(Path(__file__).parents[1] / "homework"))
from classroom import Classroom

LESSON = "05_cold_diagnosis.ipynb"
SOON = {"timeout": 60_000}
GBK_TABLE = "天气,风力,比赛\n晴,弱,举行\n下雨,强,取消\n阴天,弱,举行\n".encode("gbk")
TYPE_WHILE_SAVING = """async () => {
    const { context, model } = jupyterapp.shell.currentWidget;
    const stored = jupyterapp.serviceManager.contents.fileChanged;
    const type = () => model.cells.get(0).sharedModel.setSource('last keys');
    stored.connect(type);
    await context.save();
    stored.disconnect(type);
}"""
PASTE = """(editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }));
}"""
EXERCISES = """from dtlab.authoring import number
def exercise_5_9():
    return number(7)
"""


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """A teacher's own course, with a table and an exercise of their own."""
    host = tmp_path_factory.mktemp("host")
    for folder, lang in (("course", "en"), ("course/zh", "zh")):
        main(["copy", str(host / folder), "--lang", lang])
    (host / "course/dtlab_exercises.py").write_text(EXERCISES + "TABLE = '比赛.csv'", "utf-8")
    (host / "course/比赛.csv").write_bytes(GBK_TABLE)
    export(host / "site", "--course", str(host / "course"))
    return host


@pytest.fixture(scope="module")
def site(host):
    with serving(host) as address, chromium() as browser:
        yield browser, f"{address}/site"


def cell_with(student, words):
    cells = student.notebook()["cells"]
    return student.cell(next(c["id"] for c in cells if words in c["source"] and "outputs" in c))


def paste_into(student, id, source):
    """On a busy machine, `fill` may leave only the first of several lines in the editor."""
    editor = student.cell(id).locator(".cm-content")
    editor.click()
    editor.press("ControlOrMeta+a")
    editor.evaluate(PASTE, source)
    assert [cell["source"] for cell in student.notebook()["cells"] if cell["id"] == id] == [source]


def drop_in(student, name, content):
    with student.page.expect_file_chooser() as chooser:
        student.page.locator("[data-jp-item-name=uploader]").click()
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})
    student.page.locator(".jp-DirListing-item", has_text=name).wait_for()


def take_away(student):
    with student.page.expect_download() as download:
        student.bar.get_by_role("button").first.click()
    return Path(download.value.path()).read_bytes()


def bring_back(student, packed):
    with student.page.expect_file_chooser() as chooser:
        student.bar.get_by_role("button").last.click()
    chooser.value.set_files({"name": "work.zip", "mimeType": "", "buffer": packed})


def expect_the_work(student, tree):
    """Before any cell is run."""
    expect(student.page.locator(".alert-info")).to_be_in_viewport(**SOON)
    expect(cell_with(student, "GrowByHand(").locator("img").first).to_have_attribute("src", tree)
    expect(cell_with(student, "after_guess(").locator("input")).to_have_value('a "guess"')
    assert "model not found" not in student.page.locator(".jp-Notebook:visible").inner_text()
    assert student.notebook()["cells"][-2]["source"] == "check('5.9', 7).correct"


def test_work_survives_a_reload_and_a_new_export_and_goes_to_other_computers(site, host, tmp_path):
    with Student(*site) as student:
        student.visit(LESSON)
        student.run_all()
        cell_with(student, "after_guess(").locator("input").fill('a "guess"')
        grower = cell_with(student, "GrowByHand(")
        grower.get_by_role("button", name="Split", exact=True).click()
        tree = grower.locator("img[alt*=t3]").first.get_attribute("src")
        assert student.run("check('5.9', 7).correct") == "True"
        student.wait_until_saved()

        lesson = host / "course" / LESSON
        lesson.write_bytes(lesson.read_bytes().replace(b"# 5", b"# Week 5", 1))
        export(host / "site", "--course", str(host / "course"))
        student.page.reload()
        expect_the_work(student, tree)
        expect(student.bar).to_contain_text("Your teacher has changed this lesson", **SOON)
        packed = take_away(student)

    with Student(*site) as elsewhere:
        elsewhere.visit(LESSON)
        assert elsewhere.run("import dtlab\nx = dtlab.check('0.1', 5)") == ""
        bring_back(elsewhere, b"not a zip")
        expect(elsewhere.bar).to_contain_text("not a zip of a course folder", **SOON)
        bring_back(elsewhere, packed)
        expect(elsewhere.bar).to_contain_text(f"kept as replaced/{LESSON}", **SOON)
        elsewhere.visit(None)
        expect_the_work(elsewhere, tree)
        elsewhere.run_all()
        expect(cell_with(elsewhere, "GrowByHand(")).to_contain_text("Your earlier work is back")
        assert elsewhere.run("dtlab.progress().done") == "['0.1', '5.9']"

    zipfile.ZipFile(io.BytesIO(packed)).extractall(tmp_path)
    shutil.move(tmp_path / "dtlab-work", tmp_path / "course")
    with open_lab(tmp_path, browser=site[0]) as lab, lab.run(LESSON) as page:
        expect(page.locator(".dtlab-GrowByHand img[alt*=t3]").first).to_have_attribute("src", tree)
        assert page.locator(FAULTS).count() == 0


def test_two_tabs_keep_one_record_and_reading_a_lesson_stores_nothing(site):
    with Student(*site) as first:
        first.visit("00_start_here.ipynb")
        second = Student(*site, window=first.window)
        second.visit(f"{LESSON}#cell-id=05-030")
        note = second.page.locator(".alert-info", has_text="Here is the place")
        expect(note).to_be_in_viewport(**SOON)
        ids = [cell["id"] for cell in second.notebook()["cells"]]
        assert ids[ids.index("05-030") - 1] == "you-stopped-here"
        assert not [name for name in second.stored() if name.endswith(".ipynb")]
        note.click()
        await_script(second.page, RUN_ALL.replace("run-all-cells", "run-all-above"))
        expect(note).to_be_in_viewport(**SOON)
        first.run("import dtlab\ndtlab.check('0.1', 5)")
        second.run("import dtlab\ndtlab.check('5.9', 7)")
        assert first.run("dtlab.progress().done") == "['0.1', '5.9']"


def test_the_last_keys_are_saved_and_an_endless_cell_can_be_escaped(site):
    with Student(*site) as student:
        student.visit(LESSON)
        await_script(student.page, TYPE_WHILE_SAVING)
        student.wait_until_saved()
        student.visit(LESSON)
        assert student.notebook()["cells"][0]["source"] == "last keys"

        paste_into(student, "05-001", "while True: pass")
        student.page.keyboard.press("Control+Enter")
        student.page.locator(".jp-Notebook-ExecutionIndicator[data-status=busy]").first.wait_for()
        student.page.locator("[data-command='notebook:interrupt-kernel']").click()
        expect(student.bar).to_contain_text("Restart Kernel")
        student.page.locator("[data-command='notebook:restart-kernel']").click()
        student.page.locator(".jp-Dialog .jp-mod-accept").click()
        expect(student.bar).to_contain_text("Python is ready", **SOON)
        assert student.run("6 * 7") == "42"


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_homework_from_the_handout_to_full_marks(site, tmp_path, lang):
    room = Classroom(tmp_path, "id3", 2, "--lang", lang)
    id = room.ids[0]
    with Student(*site) as student:
        student.visit(None, wait=False)
        drop_in(student, "handout.ipynb", (room.out / "handout.ipynb").read_bytes())
        student.open("handout.ipynb")
        paste_into(student, "id", f'my_id = "{id}"')
        student.run_all()
        student.page.locator(".jp-DirListing-item", has_text=f"id3-{id}").wait_for()
        student.open(f"id3-{id}.ipynb")
        for cell in room.notebook(id)["cells"]:
            if cell["id"][1:].isdigit():
                paste_into(student, cell["id"], cell["source"])
        student.run_all()
        with student.page.expect_download() as download:
            await_script(student.page, "jupyterapp.commands.execute('docmanager:download')")
        room.hand_in(download.value.suggested_filename, Path(download.value.path()).read_bytes())
    marked = room.grade("--no-code")[id]
    assert (marked["status"], marked["total"]) == ("graded", "20")


def test_tables_pictures_and_practice_in_chinese(site, tmp_path):
    dtlab.load("cold").to_excel(tmp_path / "cold.xlsx")
    (tmp_path / "races.csv").write_bytes(GBK_TABLE)
    with Student(*site) as student:
        page = student.page
        student.visit("zh/00_start_here.ipynb")
        expect(student.bar).to_contain_text("Python 已就绪")
        expect(page.locator(".lm-MenuBar-itemLabel").first).to_have_text("文件")
        student.run_all()
        drop_in(student, "我的.csv", GBK_TABLE)
        for name in ("我的.csv", "../比赛.csv"):
            assert "天气" in student.run(f"list(dtlab.read_table('{name}', encoding='gbk'))")

        student.run("dtlab.explore.Upload()")
        for name, news in (("cold.xlsx", "另存为"), ("races.csv", "阴天")):
            with page.expect_file_chooser() as chooser:
                page.locator(".dtlab-Upload .widget-upload").click()
            chooser.value.set_files(tmp_path / name)
            expect(page.locator(".dtlab-Upload")).to_contain_text(news, **SOON)

        assert student.run("import dtlab.authoring, dtlab.homework.practising") == ""  # no warning
        for name in ("entropy", "id3", "c45", "regression", "cart", "pruning"):
            assert "DtlabError" not in student.run(f"p = dtlab.practice('{name}', seed=1)\np")
            problem = page.locator(".jp-mod-active .dtlab-Practice")
            problem.locator("input").first.fill("123")
            problem.locator(".dtlab-check").click()
            expect(problem).to_contain_text(re.compile("✗|123"), **SOON)

        for name in ("树.png", "树.pdf", "树.svg"):
            assert student.run(f"dtlab.save_image(tree, '{name}')") == ""
            page.locator(".jp-DirListing-item", has_text=name).wait_for()
        cell_with(student, "AskTheTree(").locator(".dtlab-save").click()
        page.locator(".jp-DirListing-item", has_text="tree-1.png").wait_for()

        # With no font, both would be the same empty box.
        assert ink(student, "一") * 3 < ink(student, "鑫")


def ink(student, letter):
    student.run(
        "from matplotlib import pyplot\n"
        f"figure = pyplot.figure()\nfigure.text(0.5, 0.5, '{letter}', size=40)\n"
        "dtlab.show(figure, alt='a letter')"
    )
    [output] = student.notebook()["cells"][-1]["outputs"]
    picture = Image.open(io.BytesIO(base64.b64decode(output["data"]["image/png"])))
    return (np.array(picture.convert("L")) < 128).sum()


def test_a_python_that_cannot_be_fetched_is_said_to_be_so(site):
    student = Student(*site)
    student.window.route("**/pyodide/*", lambda route: route.abort())
    student.visit(LESSON)
    expect(student.bar).to_contain_text("Python could not be loaded from course.test")
    assert json.dumps(student.notebook()).count("image/svg+xml") > 5  # it can still be read
    student.window.close()
