"""What a release leaves in a student's folder, a teacher's site and a reader's browser.

A folder is stored as one JSON file, {"files": {name: text}}, so that git neither ignores a record
nor changes a line end, and neither nbval nor ruff finds a notebook.
"""

import json
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch
from urllib.parse import urlparse

from lab import FLAGS, find_chromium

import dtlab
from dtlab import explore
from dtlab.cli import main

NOTEBOOKS = Path(dtlab.__file__).parents[1] / "notebooks"
EDITIONS = {"en": "", "zh": "zh/"}
# With a lesson's page, an exercise's name, and what is typed or chosen.
TYPED = [
    ("03_entropy.html", "3.1", "0.811"),
    ("03_entropy.html", "3.2", "7/4"),
    ("03_entropy.html", "3.2", "2"),  # once right, it stays done
    ("03_entropy.html", "3.3", "0.5"),
    ("zh/03_entropy.html", "3.1", "０.８１"),
    ("05_cold_diagnosis.html", "5.1", None),  # the last of its options
]


def read_files(folder, *names):
    return {name: (folder / name).read_bytes().decode() for name in names}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def short_lesson(name, wanted=lambda cell: False):
    """A lesson's first cell, and the others that are wanted."""
    notebook = json.loads((NOTEBOOKS / name).read_bytes())
    notebook["cells"][1:] = filter(wanted, notebook["cells"][1:])
    return notebook


@contextmanager
def speaking(lang):
    dtlab.set_language(lang)
    try:
        yield
    finally:
        dtlab.set_language("en")


def explorer(kind, lang):
    """Opened as a lesson opens it, on the work that this folder keeps."""
    loans = dtlab.load("loan_default", lang)
    return {
        "multiway": lambda: explore.GrowByHand(
            dtlab.load("dragon_boat", lang), dtlab.id3, remember="lesson 1"
        ),
        "two-way": lambda: explore.GrowByHand(loans, dtlab.cart, remember="我的"),
        "edits": lambda: explore.EditData(loans, dtlab.c45, remember="lesson 6"),
        "sliders": lambda: explore.TweakValues(
            loans, loans.columns[2], rows=[3, 5], remember="lesson 8"
        ),
    }[kind]()


def state_of(shown):
    """Free of wording, which may change so long as the stored moves are still understood."""
    table = shown.table.to_csv(lineterminator="\n") if hasattr(shown, "table") else None
    return {"table": table, "nodes": [f"{n.name} {n.feature} {n.n_rows:g}" for n in shown.tree]}


def _work_in(shown):
    controls = shown.controls
    if isinstance(shown, explore.GrowByHand):
        for place in (1, -1):  # not the greedy choices
            controls["split"].index = place % len(controls["split"].options)
            controls["grow"].click()
    elif isinstance(shown, explore.EditData):
        controls["add"].click()
        for edit in [("flip", 2), ("drop", 4), ("set", 11, 1, "丧偶"), ("set", 1, 2, "")]:
            shown._edit(*edit)  # as the grid does
        shown._edit("set", 6, 2, "92.5")
    else:
        controls["3"].value, controls["5"].value = 110, 65
    assert not shown.problem


def progress(folder):
    write_files(folder, {"00_start_here.ipynb": "{}"})  # exercises are kept only in a course
    for exercise, answer in [("0.1", 5), ("3.1", 0.811), ("3.2", 2), ("3.3", 0.5)]:
        dtlab.check(exercise, answer)
    states = []
    for lang in EDITIONS:
        for kind in ("multiway", "two-way", "edits", "sliders"):
            with speaking(lang):
                _work_in(shown := explorer(kind, lang))
            states.append([kind, lang, state_of(shown)])
    return {
        "files": read_files(folder, "00_start_here.ipynb", ".dtlab-progress.json"),
        "right": dtlab.progress().done,
        "tried": ["3.2", "3.3"],
        "explorers": states,
    }


def course(folder):
    """Cut short, the lessons are small, and older than those of every release."""
    names = ["00_start_here.ipynb", "01_trees_as_rules.ipynb"]
    for name in names:
        notebook = short_lesson(name, lambda cell: "answer = ..." in "".join(cell["source"]))
        notebook["cells"][2:] = []
        notebook["cells"][1]["metadata"] |= {"tags": ["a"], "slideshow": {"slide_type": "slide"}}
        write_files(folder, {name: json.dumps(notebook, ensure_ascii=False, indent=1)})
    with patch("dtlab.course.copying.lessons_for", return_value=[folder / n for n in names]):
        assert main(["copy", "course"]) == 0
    return {"files": read_files(folder / "course", ".dtlab-course.json", *names)}


def export_exercises(folder):
    """A site with the exercises of two lessons. With no explorer, it needs no kernel."""
    for place in EDITIONS.values():
        for name in (f"{place}03_entropy.ipynb", f"{place}05_cold_diagnosis.ipynb"):
            notebook = short_lesson(name, lambda cell: "blank exercise" in str(cell.get("outputs")))
            write_files(folder / "course", {name: json.dumps(notebook)})
    assert main(["export", str(folder / "site"), "--course", str(folder / "course")]) == 0
    return folder / "site"


def site(folder):
    return {"files": read_files(export_exercises(folder), ".dtlab-site.json", "zh/index.html")}


@contextmanager
def browser_page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        yield chromium.new_page(offline=True)


def form_of(page, exercise):
    return page.locator(f"[data-exercise*='\"{exercise}\"'] form")


def address_of(folder):
    """The browser keeps each site's progress under its address."""
    return urlparse(folder.as_uri()).path


def browser(folder):
    pages, shown = export_exercises(folder), {}
    with browser_page() as page:
        for name, exercise, typed in TYPED:
            page.goto((pages / name).as_uri())
            field = (form := form_of(page, exercise)).locator("input, select")
            if typed is None:
                (typed,) = field.select_option(index=field.locator("option").count() - 1)
            else:
                field.fill(typed)
            form.locator("button").click()
            shown.setdefault(name, {})[exercise] = [typed, "✓" in form.inner_text()]
        stored = page.evaluate("({...localStorage})")
        page.goto((pages / "index.html").as_uri())
        done = done_on(page)
    stored = {key.replace(address_of(pages), "{site}"): text for key, text in stored.items()}
    return {"localStorage": stored, "shown": shown, "done": done}


def done_on(page):
    """For each lesson, without its number of exercises, which may grow."""
    counts = page.locator(".contents [data-exercises]").all_text_contents()
    return [count.partition("/")[0] for count in counts]


def pin(folder):
    for make in (progress, course, site, browser):
        with TemporaryDirectory() as scratch, chdir(scratch):
            text = json.dumps(make(Path.cwd()), ensure_ascii=False, indent=1)
        (folder / f"{make.__name__}.json").write_bytes(f"{text}\n".encode())
