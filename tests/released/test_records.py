"""The progress, course records and site records that a release wrote are still honoured."""

import json
import re
from pathlib import Path

import pytest
import records
from lab import needs_chromium

import dtlab
from dtlab.cli import main

FIRST, SECOND = "00_start_here.ipynb", "01_trees_as_rules.ipynb"


def each_stored(kind):
    paths = sorted(Path(__file__).parent.glob(f"v*/{kind}.json"))
    assert paths
    cases = [pytest.param(json.loads(path.read_bytes()), id=path.parent.name) for path in paths]
    return pytest.mark.parametrize("stored", cases)


@pytest.fixture
def folder(stored, tmp_path, monkeypatch):
    """As the release left it, and made the working folder."""
    monkeypatch.delenv("DTLAB_FORGET", raising=False)
    records.write_files(tmp_path / "then", stored["files"])
    monkeypatch.chdir(tmp_path / "then")
    return tmp_path / "then"


def assert_progress(right, tried):
    shown = dtlab.progress()
    assert sorted(shown.done) == sorted(right)
    assert re.findall(r"✗\s(\d+\.\d+)", repr(shown)) == tried


def assert_explorers_are_back(stored):
    for kind, lang, state in stored["explorers"]:
        with records.speaking(lang):
            assert records.state_of(records.explorer(kind, lang)) == state, (kind, lang)


@each_stored("progress")
def test_progress_shows_what_was_right_and_what_was_tried(stored, folder):
    assert_progress(stored["right"], stored["tried"])


@each_stored("progress")
def test_explorers_come_back_as_they_were_left(stored, folder):
    assert_explorers_are_back(stored)


@each_stored("progress")
def test_new_progress_is_kept_with_the_old(stored, folder, monkeypatch):
    assert dtlab.check("3.2", 1.75).correct
    # In another folder, only the file can tell.
    monkeypatch.chdir(folder.parent)
    monkeypatch.chdir(folder.rename(folder.with_name("moved")))
    assert_progress([*stored["right"], "3.2"], [name for name in stored["tried"] if name != "3.2"])
    assert_explorers_are_back(stored)


def change(path, **keys):
    notebook = json.loads(path.read_bytes())
    notebook["cells"][1] |= keys
    path.write_bytes(content := json.dumps(notebook).encode())
    return content


@each_stored("course")
def test_update_replaces_a_lesson_that_was_only_run_and_keeps_an_edited_one(stored, folder):
    change(folder / FIRST, execution_count=99, outputs=[])
    mine = change(folder / SECOND, source="answer = 3")
    assert main(["copy", str(folder), "--update"]) == 0
    assert (folder / FIRST).read_bytes() == (records.NOTEBOOKS / FIRST).read_bytes()
    assert (folder / SECOND).read_bytes() == mine
    assert [path.name for path in folder.glob("*.new*")] == ["01_trees_as_rules.new.ipynb"]


@each_stored("course")
def test_update_offers_nothing_for_an_edited_lesson_that_has_no_newer_one(
    stored, folder, tmp_path, monkeypatch
):
    records.write_files(tmp_path, {SECOND: stored["files"][SECOND]})
    monkeypatch.setattr("dtlab.course.copying.lessons_for", lambda *_: [tmp_path / SECOND])
    mine = change(folder / SECOND, source="answer = 3")
    assert main(["copy", str(folder), "--update"]) == 0
    assert (folder / SECOND).read_bytes() == mine and not list(folder.glob("*.new*"))


@each_stored("site")
@pytest.mark.parametrize("edited", [False, True], ids=["unedited", "edited"])
def test_export_replaces_a_page_only_if_it_is_unedited(stored, folder, tmp_path, edited):
    page, course = folder / "zh/index.html", tmp_path / "course"
    page.write_bytes(before := page.read_bytes() + b"<p>Mine" * edited)
    for name in (FIRST, f"zh/{FIRST}"):  # another course, so that the page has to change
        records.write_files(course, {name: json.dumps(records.short_lesson(name))})
    assert main(["export", str(folder), "--course", str(course), "--still"]) == int(edited)
    assert (page.read_bytes() == before) == edited


@each_stored("browser")
def test_the_site_shows_the_answers_that_a_browser_kept(stored, tmp_path):
    needs_chromium()
    site = records.export_exercises(tmp_path)
    with records.browser_page() as page:
        page.goto((site / "index.html").as_uri())
        for key, text in stored["localStorage"].items():
            pair = [key.replace("{site}", records.address_of(site)), text]
            page.evaluate("pair => localStorage.setItem(...pair)", pair)
        page.reload()
        assert records.done_on(page) == stored["done"]
        for name, exercises in stored["shown"].items():
            page.goto((site / name).as_uri())
            for exercise, then in exercises.items():
                form = records.form_of(page, exercise)
                typed = form.locator("input, select").input_value()
                assert [typed, "✓" in form.inner_text()] == then, (name, exercise)
