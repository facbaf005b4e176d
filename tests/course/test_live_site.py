"""The site in a browser, from files: what it shows and marks is what Python does."""

import ast
import base64
import contextlib
import json
import os
import random
import re
from itertools import compress, product
from math import log, log2, sqrt
from pathlib import Path
from urllib.parse import unquote, urlsplit

import matplotlib.pyplot as plt
import nbformat
import pandas as pd
import pytest
from lab import await_script, lessons_to_drive
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import dtlab
from dtlab.cli import main
from dtlab.course.site import place_of, site_pages
from dtlab.course.site.writing import write_site
from dtlab.data.memory import FORGET
from dtlab.exercises.finding import exercises_of, find_exercise
from dtlab.explore.base import Explorer
from dtlab.explore.recording import FREE_INPUT
from dtlab.wording import LANGUAGES, label, speaking

PAGES = {
    place_of(f"{path.stem}.html", lang): (lang, path)
    for lang in LANGUAGES
    for path in lessons_to_drive(lang)
}
PAPER = 672  # pixels across A4, inside the margins
AS_PARSED = "html => Object.assign(document.createElement('div'), {innerHTML: html}).innerHTML"
TYPE_EACH = """(form, answers) => answers.map(answer => {
    form.elements[0].value = answer;
    form.requestSubmit();
    return form.querySelector('[role=status]').innerHTML;
})"""
FILL_EACH = """(form, answers) => answers.map(answer => {
    form.querySelectorAll('input, select').forEach((field, i) => {
        field[field.type == 'checkbox' ? 'checked' : 'value'] = answer[i] ?? '';
    });
    form.onsubmit(new Event('submit'));
    return form.querySelector('[role=status]').innerHTML;
})"""
OFF_THE_EDGE = """() => {
    const isCut = (part, frame = part.parentNode) => frame != document && (
        part.getBoundingClientRect().right > frame.getBoundingClientRect().right + 1
        && (frame == document.body || getComputedStyle(frame).overflowX != 'visible')
        || isCut(part, frame.parentNode));
    const cut = within => {
        within.querySelectorAll('details').forEach(fold => fold.open = true);
        const verdicts = 'tr > :last-child, [style*="border-left:4px"], .answer *, .elsewhere *';
        const lines = [...within.querySelectorAll('.output > pre')];
        return [
            ...[...within.querySelectorAll(verdicts)].filter(part => isCut(part)),
            ...lines.filter(part => part.scrollWidth > part.clientWidth + 1),
        ].map(part => part.textContent);
    };
    const found = cut(document.querySelector('.lesson'));
    for (const next of document.querySelectorAll('.explorer .next'))
        for (let presses = 0; presses < 14; presses++) {
            next.click();
            found.push(...cut(next.closest('.explorer')));
        }
    return found;
}"""
MEASURE = Path(__file__).with_name("measure_slides.js").read_text(encoding="utf-8")
MOST_VIEWS = None if os.environ.get("DTLAB_BOTH_EDITIONS") else 8  # CI measures every one


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "决策树 #1"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dtlab.course.site.lessons", lessons_to_drive)
        pages = {name: page.encode() for name, page in site_pages(lite=True).items()}
    assert write_site(folder, pages) == []
    return folder


@pytest.fixture(autouse=True)
def no_progress_is_kept(monkeypatch):
    monkeypatch.setenv(FORGET, "1")


def visit(page, path):
    page.goto(path.as_uri())
    page.wait_for_selector("[data-recording]:not(.replaced)", state="detached")


def form_of(page, exercise):
    return page.locator(f"form[aria-label$=' {exercise}']")


def explorers_in(path):
    """Live ones, from the lesson's own code."""
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    while cells and "'role': 'explorer'" not in str(cells[-1].outputs):
        cells.pop()
    names, shown = {}, []
    for cell in cells:
        *first, last = ast.parse(cell.source).body
        with contextlib.chdir(path.parent):
            exec(ast.unparse(first), names)
            run = eval if isinstance(last, ast.Expr) else exec
            shown.append(run(ast.unparse(last), names))
    plt.close("all")
    return [thing for thing in shown if isinstance(thing, Explorer)]


def plain(html):
    """With its pictures decoded, since the page spells them another way."""
    html = re.sub(r';base64,([^"]*)', lambda m: "," + base64.b64decode(m[1]).decode(), html)
    return re.sub(r'svg\+xml,[^"]*%[^"]*', lambda m: unquote(m[0]), html)


def copy_controls(player, explorer):
    """Set Python's controls to what the page says that its own are."""
    for field in player.locator("input, select").all():
        control = explorer.controls[field.get_attribute("name")]
        words = field.evaluate("e => e.selectedOptions?.[0].text ?? e.ariaValueText ?? e.checked")
        if hasattr(control, "options"):
            control.index = [" ".join(option[0].split()) for option in control.options].index(
                " ".join(words.split())
            )
        else:
            control.value = words if isinstance(words, bool) else float(words)


def moves_on(player):
    """Use each control in turn, by keyboard or by touch. Gives the name of a button."""
    for name in ["next"] * 3 + ["back"] + ["next"] * 2:
        if player.locator(f".{name}").count():
            player.locator(f".{name}").tap()
            yield name
    for field in player.locator("input, select").all():
        ticks = field.get_attribute("type") == "checkbox"
        for key in ["Space"] if ticks else ["End", "Home", "ArrowRight"]:
            field.press(key)
            yield None


@pytest.mark.parametrize("name", PAGES)
def test_every_explorer_shows_what_python_shows(site, phone, name):
    lang, path = PAGES[name]
    visit(phone, site / name)
    with speaking(lang):
        explorers = explorers_in(path)
        free = [explorer for explorer in explorers if isinstance(explorer, FREE_INPUT)]
        captions = phone.locator(".still:visible figcaption").all_inner_texts()
        assert len(captions) == len(free) and all("JupyterLab" in words for words in captions)
        recorded = [explorer for explorer in explorers if explorer not in free]
        for explorer, player in zip(recorded, phone.locator(".explorer").all(), strict=True):
            views = set()
            for pressed in moves_on(player):
                explorer.controls[pressed].click() if pressed else copy_controls(player, explorer)
                views.add(view := plain(player.locator(".screen").inner_html()))
                assert view == plain(phone.evaluate(AS_PARSED, explorer.problem or explorer.html))
            assert len(views) > 1
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_exam_tree_is_answered_from_the_menus(site, phone):
    visit(phone, site / "05_cold_diagnosis.html")
    player = phone.locator(".explorer").last
    steps = ["time", "rain", "yes", "rain", "no", "yes", "no", "roadworks", "no", "yes"]
    for word in steps:
        menu = player.locator("select")
        assert menu.input_value() == "0" and "start to finish" not in player.inner_text()
        menu.select_option(label="stop, and say no" if word != "no" else "ask: time")
        player.locator(".next").tap()
        assert "Not yet" in player.inner_text()
        menu.select_option(
            label=f"stop, and say {word}" if word in ("yes", "no") else f"ask: {word}"
        )
        player.locator(".next").tap()
        if word == "roadworks":
            visit(phone, site / "05_cold_diagnosis.html")  # the tree so far is kept
            assert "✓" not in phone.text_content(".menu [aria-current]")
    assert "start to finish" in player.inner_text()
    assert phone.text_content(".menu [aria-current] small") == "✓ 1/5 (1 in the notebook)"
    assert not phone.locator("[data-id='05-110']").inner_text().strip()  # no blank to fill in


def numbers_to_try(question):
    """The answer and the slips, rounded as people do, and their neighbours."""
    draw, within = random.Random(0), question.within
    for value in [0, *question.right, *(wrong for _, wrong in question.slips)]:
        for near in [value, *(value + draw.uniform(-k, k) * within for k in (1, 2, 2, 4, 8))]:
            yield from (round(near, digits) for digits in range(6))
        yield from (round(value + k * within, 6) for k in (-6, -1, 1, 6))


@pytest.mark.parametrize("name", PAGES)
def test_every_number_or_choice_is_marked_as_check_marks_it(site, phone, name):
    lang, path = PAGES[name]
    visit(phone, site / name)
    code = "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code")
    with speaking(lang):
        asked = {n: find_exercise(n) for n in re.findall(r'check\("([\d.]+)", (?!\d)', code)}
        asked = {n: q for n, q in asked.items() if q.kind == "number" or "options" in q.form}
        for number, question in asked.items():
            form = form_of(phone, number)
            answers = question.form.get("options") or list(set(numbers_to_try(question)))
            typed = [label(a) if "options" in question.form else str(a) for a in answers]
            marks = [dtlab.check(number, answer) for answer in answers]
            expected = phone.evaluate(f"all => all.map({AS_PARSED})", [m.to_html() for m in marks])
            assert form.evaluate(TYPE_EACH, typed) == expected
            assert {mark.correct for mark in marks} == {True, False}


def assert_marked_as_by_check(page, number, typed, answers):
    marks = [dtlab.check(number, answer) for answer in answers]
    expected = page.evaluate(f"all => all.map({AS_PARSED})", [mark.to_html() for mark in marks])
    assert form_of(page, number).evaluate(FILL_EACH, typed) == expected
    assert {mark.correct for mark in marks} == {True, False}


@pytest.mark.parametrize(
    "name, number, right",
    [
        ("06_dragon_boat.html", "6.6", ["t3", "t5"]),
        ("09_overfitting_and_pruning.html", "9.5", ["t3", "t4"]),
    ],
)
def test_a_list_of_nodes_is_ticked_marked_and_kept(site, phone, name, number, right):
    visit(phone, site / name)
    form = form_of(phone, number)
    nodes = form.locator("label").all_inner_texts()
    ticks = list(product([False, True], repeat=len(nodes)))
    assert_marked_as_by_check(phone, number, ticks, [list(compress(nodes, way)) for way in ticks])
    for node in nodes:
        form.get_by_label(node).set_checked(node in right)
    form.get_by_role("button").tap()
    visit(phone, site / name)
    assert form.locator("label:has(:checked)").all_inner_texts() == right
    assert "✓ Right" in form.inner_text()


def test_other_lists_are_chosen_from_menus(site, phone):
    visit(phone, site / "01_trees_as_rules.html")
    plans = [["study", "sport"][row.bit_count() % 2] for row in range(8)]
    answers = [plans, *([*plans[:n], "study", *plans[n + 1 :]] for n in range(8))]
    assert_marked_as_by_check(phone, "1.4", answers, answers)
    visit(phone, site / "zh/03_entropy.html")
    pairs = [(0, 0), (1, 2), (2, 1), (7, 4), (9, 0), (9, 5)]
    with speaking("zh"):
        assert_marked_as_by_check(phone, "3.4", pairs, pairs)


def test_a_pruning_sequence_is_marked_round_by_round(site, phone):
    visit(phone, site / "08_loan_default.html")
    form, right = form_of(phone, "8.6"), [("t2", 0.02), ("t3", 0.04), ("t1", 0.16)]
    for k, (node, alpha) in enumerate(right):
        assert form.locator("select:visible").count() == k + 1
        form.locator("select").nth(k).select_option(node)
        form.locator("input").nth(k).fill(str(alpha))
        form.get_by_role("button").tap()
    visit(phone, site / "08_loan_default.html")
    assert "✓ Right" in form.inner_text() and form.locator("select:visible").count() == 3
    alphas = [0.02, 0.0133, 0.04, 0.0415, 0.16, 1, "much"]
    tries = list(product(["t1", "t2", "t3", "t4", "t5"], alphas))
    answers = [[*right[:k], last] for k in range(3) for last in tries]
    answers += [[last, *right[1:]] for last in tries]
    typed = [[part for pair in answer for part in pair] for answer in answers]
    assert_marked_as_by_check(phone, "8.6", typed, answers)


def test_a_formula_may_stand_for_a_number(site, phone):
    visit(phone, site / "03_entropy.html")
    formulas = {
        "-6 / 8 * log2(6 / 8) - 2 / 8 * log2(2 / 8)": 2 - 0.75 * log2(3),
        "2 − ３÷４ × Log(3, 2)": 2 - 0.75 * log2(3),
        "-2**2 + 4.811": 0.811,
        "1 - (1/2)^2 + 2^-4": 0.8125,
        "0.9²": 0.81,
        "2^3^0 - 1.189": 0.811,
        "√(0.658)": sqrt(0.658),
        "-.75*log(.75)-.25*ln(.25)": -0.75 * log(0.75) - 0.25 * log(0.25),
        "8.11e-1": 0.811,
        "8/2/4": 1,
    }
    formulas |= dict.fromkeys(["(0.811", "0.811)", "0.8 11", "log2 3", "0,811", "1/0", "x"], "")
    typed = [[formula] for formula in formulas]
    assert_marked_as_by_check(phone, "3.1", typed, formulas.values())


def test_progress_that_an_earlier_release_kept_is_shown(site, phone):
    stored = json.loads((Path(__file__).parents[1] / "released/v2/browser.json").read_bytes())
    visit(phone, site / "index.html")
    [kept] = stored["localStorage"].values()
    key = "'dtlab progress ' + new URL('.', location).pathname"
    phone.evaluate(f"kept => localStorage.setItem({key}, kept)", kept)
    for name, answers in stored["shown"].items():
        visit(phone, site / name)
        for number, (typed, right) in answers.items():
            form = form_of(phone, number)
            assert form.locator("input, select").input_value() == typed
            assert ("✓" if right else "✗") in form.inner_text()
    assert phone.text_content(".menu a[href^='03'] small") == "✓ 2/4"


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_honest_named_and_within_a_phone(site, phone, name):
    lang, path = PAGES[name]
    phone.set_viewport_size({"width": 390, "height": 700})
    visit(phone, site / name)
    with speaking(lang):
        exercises = list(exercises_of(int(path.name[:2]), {}))
    count = phone.locator(".menu [aria-current] small")
    assert json.loads(count.get_attribute("data-exercises")) == exercises
    groups = phone.locator("form, .explorer").evaluate_all("all => all.map(e => e.ariaLabel)")
    notices = " ".join(phone.locator(".lesson .elsewhere").all_inner_texts())
    unmarked = [n for n in exercises if n not in [group.split()[-1] for group in groups]]
    assert re.findall(r"\d+\.\d+", notices) == unmarked
    assert count.get_attribute("data-unmarked") == str(len(unmarked))
    assert all(find_exercise(number).kind == "rule" for number in unmarked)
    # One for each explorer that is a picture, and none for one that works.
    pictures = phone.locator(".still:visible").count()
    assert len(re.findall("only a picture|只是一张静态图", notices)) == pictures

    boxes = phone.locator(".lesson :is(input, select)")
    names = boxes.evaluate_all("all => all.map(box => box.ariaLabel)")
    assert all(names) and len(set(names)) == len(names)
    assert phone.evaluate(OFF_THE_EDGE) == []


def test_a_solution_shows_its_tree(site, phone):
    trees = {"05_cold_diagnosis": 2, "06_dragon_boat": 2, "08_loan_default": 2}
    for lesson, n in trees.items():
        visit(phone, site / f"{lesson}.html")
        assert phone.locator(".prose details img").count() == n
    alt = phone.locator("[data-id='08-067'] img").get_attribute("alt")
    assert alt == repr(dtlab.draw(dtlab.cart(dtlab.load("loan_default"), prefer=["income"])))


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_tree_that_is_drawn_for_a_solution_is_accepted(lang):
    with speaking(lang):
        for number in ("5.4", "8.3"):
            assert dtlab.check(number, find_exercise(number).given["drawn"]).correct


def test_a_screen_reader_hears_what_changed(site, phone):
    visit(phone, site / "06_dragon_boat.html")
    heard = phone.locator("body > [role=status]")
    assert heard.text_content() == ""
    phone.locator(".explorer .next").first.tap()
    assert "keep" in heard.text_content().splitlines()[0]
    phone.get_by_label("At the marked node (exercise 6.5)").select_option(label="ask: genre")
    assert heard.text_content().startswith("✗ Not yet.") and "\n" not in heard.text_content()
    phone.get_by_label("Your guess, number 2").press("Enter")
    heard.filter(has_text="ε = 0.16").wait_for()


def test_the_notebook_is_offered_only_where_it_can_run(site, browser):
    def serve(route):
        route.fulfill(path=site / urlsplit(route.request.url).path.removeprefix("/course/"))

    with browser.new_page() as page:
        page.route("http://127.0.0.1/**", serve)
        lab = "http://127.0.0.1/course/lite/lab/index.html?path="
        for name, selector, place in [
            ("index.html", ".reading", "00_start_here.ipynb"),
            ("zh/03_entropy.html", ".reading", "zh/03_entropy.ipynb"),
            ("zh/03_entropy.html", ".explorer small", "zh/03_entropy.ipynb#cell-id=03-023"),
            ("06_dragon_boat.html", ".lesson .elsewhere", "06_dragon_boat.ipynb#cell-id=06-012"),
        ]:
            page.goto(f"http://127.0.0.1/course/{name}")
            offer = page.locator(selector).first
            assert offer.locator("a:visible").evaluate("link => link.href") == lab + place
            assert "dtlab start" not in offer.inner_text()
        visit(page, site / name)
        assert not page.locator("a[href*='lite/']:visible").count()
        assert "dtlab start" in offer.inner_text() and "dtlab start" in page.inner_text(".reading")


def test_paper_has_every_working_and_every_round_to_compare(site, phone):
    visit(phone, site / "08_loan_default.html")
    folds = "[...document.querySelectorAll('.lesson details')].map(fold => fold.open)"
    before = phone.evaluate(folds)
    phone.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert all(phone.evaluate(folds)) and not all(before)
    phone.evaluate("dispatchEvent(new Event('afterprint'))")
    assert phone.evaluate(folds) == before
    phone.emulate_media(media="print")
    working = phone.locator("[data-id='08-013'] details:not([open]) table").first
    assert working.evaluate("table => table.checkVisibility()")
    assert re.findall(r"Round \d|The result", phone.inner_text("[data-id='08-030']")) == [
        "Round 1",
        "Round 2",
        "The result",
    ]


def test_answers_as_people_type_them_and_progress_that_lasts(site, phone):
    visit(phone, site / "03_entropy.html")
    form = phone.locator("form.answer:has(input)").first
    name = json.loads(form.locator("..").get_attribute("data-exercise"))["name"]
    right = f"{find_exercise(name).right[0]:.3f}"
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in right)
    said = form.evaluate(TYPE_EACH, [f" {wide} ", f"{right}/1", "<b>x", "1/0", "1,5", right])
    assert ["✓" in words for words in said] == [True, True, False, False, False, True]
    assert "<b>x" not in said[2]
    assert "# = 0.8113" in phone.text_content(".lesson")  # what the solution's Python comes to
    phone.reload()
    assert form.locator("input").input_value() == right and "✓" in form.inner_text()
    phone.goto((site / "zh/index.html").as_uri())
    assert "✓ 1/" in phone.inner_text(".contents a[href^='03']")
    phone.once("dialog", lambda dialog: dialog.accept())
    with phone.expect_navigation():
        phone.click("main > button")
    assert "✓" not in phone.inner_text(".contents")


def test_progress_from_a_later_release_is_left_alone(site, phone):
    visit(phone, site / "03_entropy.html")
    form = phone.locator("form.answer:has(input)").first
    form.evaluate(TYPE_EACH, ["1"])
    phone.evaluate(
        'localStorage.setItem(localStorage.key(0), \'{"format":2,"exercises":{"3.1":1}}\')'
    )
    phone.reload()
    assert "✗" in form.evaluate(TYPE_EACH, ["77"])[0]
    assert json.loads(phone.evaluate("localStorage.getItem(localStorage.key(0))"))["format"] == 2


def test_a_guess_hides_its_answer_and_the_paragraph_about_it(site, phone):
    visit(phone, site / "05_cold_diagnosis.html")
    answer, paragraph = phone.locator(".guess table").first, phone.locator(".after-guess p").first
    assert not answer.is_visible() and not paragraph.is_visible()
    phone.locator(".guess input").first.press("Enter")
    paragraph.wait_for()
    assert answer.is_visible()


def test_a_guess_is_kept_until_it_is_forgotten(site, phone):
    boxes, typed = phone.locator(".guess input"), '0 : 4 "是" <b>'
    visit(phone, site / "05_cold_diagnosis.html")
    assert "Run this cell" not in phone.inner_text(".guess")
    boxes.nth(1).fill(typed)
    boxes.nth(1).press("Shift+Enter")
    phone.locator(".after-guess[open]").wait_for()
    visit(phone, site / "03_entropy.html")
    assert {box.input_value() for box in boxes.all()} == {""}
    visit(phone, site / "05_cold_diagnosis.html")
    assert [box.input_value() for box in boxes.all()] == ["", typed, ""]
    visit(phone, site / "index.html")
    phone.once("dialog", lambda dialog: dialog.accept())
    with phone.expect_navigation():
        phone.click("main > button")
    visit(phone, site / "05_cold_diagnosis.html")
    assert {box.input_value() for box in boxes.all()} == {""}


def project(page, path, wanted=None):
    """Open the slides, and go on to the first that shows what is wanted."""
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(path.as_uri() + "#slide=1")
    page.wait_for_selector(".presenting .bar")
    while wanted and not page.locator(wanted).locator("visible=true").count():
        before = page.inner_text(".counter")
        page.keyboard.press("ArrowDown")
        assert page.inner_text(".counter") != before


@pytest.mark.parametrize("name", PAGES)
def test_every_slide_is_whole_and_legible_in_every_state(site, phone, name):
    project(phone, site / name)
    measured = await_script(phone, MEASURE, MOST_VIEWS)
    assert not measured["faults"]
    assert measured["views"] >= 2 * phone.locator(".explorer").count()
    assert measured["verdicts"] >= 2 * phone.locator("form.answer").count()


def test_page_down_steps_a_stepper_before_it_reveals_why(site, phone):
    project(phone, site / "09_overfitting_and_pruning.html", "[name=step]")
    place, shown = phone.inner_text(".counter"), []
    why = phone.locator(".prose > details[open]")
    for _ in range(11):  # five questions, their verdicts, and the result
        shown.append(phone.locator(".screen").first.inner_text())
        assert not why.count() and phone.get_by_text("Step through the rest").is_visible()
        phone.keyboard.press("PageDown")
    assert ["Predict" in words for words in shown] == [True, False] * 5 + [False]
    assert "the subtree says" in shown[0] and "The result" in shown[-1]
    assert "On a tie it prunes" in why.inner_text()
    phone.keyboard.press("PageUp")
    assert phone.inner_text(".counter").startswith(place)
    assert phone.locator("[name=step]").input_value() == "4"


def test_controls_stay_put_and_the_page_comes_back_as_it_was(site, phone):
    path = site / "09_overfitting_and_pruning.html"
    phone.set_viewport_size({"width": 1280, "height": 720})
    visit(phone, path)
    page = phone.inner_text(".lesson"), phone.locator(".lesson").bounding_box()["height"]
    phone.goto("about:blank")
    project(phone, path, "[name=noise]")
    slider = phone.locator("[name=noise]")
    place, calm = slider.bounding_box(), phone.inner_text(".lesson")
    slider.press("End")
    assert slider.bounding_box() == place and phone.inner_text(".lesson") != calm
    slider.press("Home")
    phone.keyboard.press("Escape")
    assert (phone.inner_text(".lesson"), phone.locator(".lesson").bounding_box()["height"]) == page


def test_an_exercise_has_the_tree_that_it_asks_about(site, phone):
    project(phone, site / "05_cold_diagnosis.html", "h3:has-text('5.1')")
    assert phone.locator(".tree:visible text", has_text="headache?").count() == 3
    assert phone.locator(".answer button:visible").count() == 1


def test_a_teachers_oversized_lesson_continues_on_further_sheets(tmp_path, phone):
    def showing(source, thing):
        output = new_output("display_data", {"text/html": thing._repr_html_()})
        return new_code_cell(source, outputs=[output])

    rows = dtlab.generate(100, noise=0.3, seed=1)
    fan = pd.DataFrame({"x": [f"value {n}" for n in range(30)], "y": ["<b>", "no"] * 15})
    cells = [
        new_markdown_cell(
            '# Mine\n\n<span style="font-size:9px">fine</span> <sub>print</sub> $2^{x_i}$'
        ),
        new_markdown_cell("\n".join(f"1. point {n}" for n in range(60))),
        showing("\n".join(f"step_{n} = {n}" for n in range(70)), dtlab.show(rows)),
        showing("deep", dtlab.draw(dtlab.cart(rows), max_leaves=None)),
        showing("wide", dtlab.draw(dtlab.id3(fan), max_leaves=None)),
        new_markdown_cell("<details><summary>Solution</summary>\n\n" + "Because.\n\n" * 50),
        new_markdown_cell("## Too long to break\n\n$$" + "x+" * 70 + "1$$"),
    ]
    cells[-2].source += "</details>"
    nbformat.write(new_notebook(cells=cells), tmp_path / "20_mine.ipynb")
    assert main(["export", str(tmp_path / "site"), "--course", str(tmp_path), "--still"]) == 0
    project(phone, tmp_path / "site/20_mine.html")
    faults = await_script(phone, MEASURE)["faults"]
    # Only the formula suffers: it is made smaller, and is not cut off.
    assert faults and all(re.fullmatch(r"slide \d+: \d+ px: [x+1]", fault) for fault in faults)


def test_keys_reveal_an_answer_before_they_turn_the_slide(site, phone):
    project(phone, site / "05_cold_diagnosis.html", ".guess input")
    place = phone.inner_text(".counter")
    assert not phone.locator(".guess table:visible").count()
    phone.keyboard.press("ArrowRight")
    assert phone.locator(".guess table:visible").count() and phone.inner_text(".counter") == place
    phone.keyboard.press("ArrowRight")
    assert phone.inner_text(".counter") != place
    phone.keyboard.press("Escape")
    assert phone.is_visible("h1") and "#slide" not in phone.url


def test_every_page_is_small_fits_a_phone_and_paper_and_fetches_nothing(site, phone):
    asked, pages = [], sorted(site.rglob("*.html"))
    sizes = [page.stat().st_size for page in pages]
    assert max(sizes) < 2e6 and sum(sizes) < 30e6
    phone.on("request", lambda request: asked.append(unquote(request.url)))
    for page in pages:
        visit(phone, page)
        await_script(phone, "Promise.all([...document.images].map(image => image.decode()))")
        for media, width in ("print", PAPER), ("screen", 360):
            phone.emulate_media(media=media)
            phone.set_viewport_size({"width": width, "height": 700})
            assert phone.evaluate("document.documentElement.scrollWidth") <= width, page
    assert asked == [unquote(page.as_uri()) for page in pages]


def test_paper_and_a_browser_without_scripts_get_the_stills(site, browser, phone):
    without = browser.new_page(java_script_enabled=False)
    without.goto((site / "05_cold_diagnosis.html").as_uri())
    visit(phone, site / "05_cold_diagnosis.html")
    phone.emulate_media(media="print")
    for page in (without, phone):
        assert page.locator(".live:visible").count() == 0
        assert page.locator(".still:visible").count() == page.locator(".still").count() == 4
        assert page.locator(".output.blank:visible").count() == 5
    assert "Scripts are off" in without.inner_text("main")
    assert not without.locator("a[href*='lite/']:visible").count()


def test_a_teachers_own_explorer_and_exercise(tmp_path, phone, capsys):
    (course := tmp_path / "course").mkdir()
    (course / "dtlab_exercises.py").write_text(
        "from dtlab.authoring import choice, whole_tree\nimport dtlab\n"
        'exercise_20_2 = lambda: whole_tree(dtlab.cart(dtlab.load("loan_default")))\n'
        "def exercise_20_1():\n"
        '    return choice(["<i>a", "b"], "b", {"Not </script><u>that.": "<i>a"})\n',
        encoding="utf-8",
    )
    cells = [
        "import dtlab, pandas as pd\nfrom dtlab import explore",
        'table = pd.DataFrame({"<s>x": ["p", "q"], "y": ["</script>", "n"]})',
        "explore.AskTheTree(dtlab.id3(table))",
        'answer = ...\ndtlab.check("20.1", answer)',
    ]
    lesson = course / "20_mine.ipynb"
    cells = [*map(new_code_cell, [*cells, 'dtlab.check("20.2", ...)'])]
    cells.append(new_markdown_cell("<details>\n\n```python\nanswer = mine\n```\n\n</details>"))
    nbformat.write(new_notebook(cells=cells), lesson)
    export = ["export", str(tmp_path / "site"), "--course", str(course)]
    assert main(["refresh", str(course)]) == 0 and main(export) == 0
    visit(phone, tmp_path / "site/20_mine.html")
    phone.select_option(".explorer select", label="p")
    assert "</script>" in phone.inner_text(".screen") and "<s>x" in phone.inner_text(".controls")
    phone.select_option(".answer select", label="<i>a")
    phone.tap(".answer button")
    assert "Not </script><u>that." in phone.inner_text(".answer")
    assert not phone.locator(".lesson :is(s, u, i)").count()
    assert "cannot mark exercise 20.2" in phone.inner_text(".cell.code .elsewhere")
    assert "income" in phone.get_attribute(".prose details img", "alt")

    lesson.write_text(lesson.read_text("utf-8").replace("id3(", "id4("), "utf-8")
    assert main(export) == 2 and "--still" in capsys.readouterr().err
    assert main([*export, "--still"]) == 0
