"""The site in a browser, from files: what it shows and marks is what Python does."""

import ast
import base64
import contextlib
import json
import random
import re
from urllib.parse import unquote

import matplotlib.pyplot as plt
import nbformat
import pytest
from lab import lessons_to_drive
from nbformat.v4 import new_code_cell, new_notebook

import dtlab
from dtlab.cli import main
from dtlab.course.site import place_of
from dtlab.data.memory import FORGET
from dtlab.exercises.finding import find_exercise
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
EVERY_SLIDE = """() => {
    const stage = document.querySelector('.stage'), seen = new Set(), tooTall = [];
    const parts = [...stage.querySelectorAll('.prose > *, .output:not(.blank), .controls > *')];
    const state = () => stage.innerText + stage.scrollTop + location.hash;
    for (let before = '', presses = 0; before != (before = state()); presses++) {
        if (presses > 300) throw Error('The slides never end');
        parts.filter(part => part.checkVisibility()).forEach(part => seen.add(part));
        if (stage.scrollHeight > 1.5 * stage.clientHeight) tooTall.push(location.hash);
        document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'PageDown', bubbles: true}));
    }
    return [parts.filter(part => !seen.has(part)).map(part => part.textContent), tooTall];
}"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "决策树 #1"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dtlab.course.site.lessons", lessons_to_drive)
        assert main(["export", str(folder)]) == 0
    return folder


@pytest.fixture(autouse=True)
def no_progress_is_kept(monkeypatch):
    monkeypatch.setenv(FORGET, "1")


def visit(page, path):
    page.goto(path.as_uri())
    page.wait_for_selector("[data-recording]:not(.replaced)", state="detached")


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
    assert "start to finish" in player.inner_text()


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
        forms = phone.locator("form.answer").all()
        for (number, question), form in zip(asked.items(), forms, strict=True):
            answers = question.form.get("options") or list(set(numbers_to_try(question)))
            typed = [label(a) if "options" in question.form else str(a) for a in answers]
            marks = [dtlab.check(number, answer) for answer in answers]
            expected = phone.evaluate(f"all => all.map({AS_PARSED})", [m.to_html() for m in marks])
            assert form.evaluate(TYPE_EACH, typed) == expected
            assert {mark.correct for mark in marks} == {True, False}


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


@pytest.mark.parametrize("name", PAGES)
def test_the_slides_show_the_whole_lesson(site, phone, name):
    phone.set_viewport_size({"width": 1280, "height": 720})
    visit(phone, site / name)
    phone.click(".present")
    phone.wait_for_selector(".presenting .bar")
    assert phone.evaluate(EVERY_SLIDE) == [[], []]


def test_keys_reveal_an_answer_before_they_turn_the_slide(site, phone):
    phone.set_viewport_size({"width": 1280, "height": 720})
    phone.goto((site / "05_cold_diagnosis.html").as_uri() + "#slide=2")
    phone.wait_for_selector(".presenting .bar")
    while not phone.locator(".guess:visible").count():
        phone.keyboard.press("ArrowRight")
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
        phone.evaluate("Promise.all([...document.images].map(image => image.decode()))")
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


def test_a_teachers_own_explorer_and_exercise(tmp_path, phone, capsys):
    (course := tmp_path / "course").mkdir()
    (course / "dtlab_exercises.py").write_text(
        "from dtlab.authoring import choice\n\ndef exercise_20_1():\n"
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
    nbformat.write(new_notebook(cells=list(map(new_code_cell, cells))), lesson)
    export = ["export", str(tmp_path / "site"), "--course", str(course)]
    assert main(["refresh", str(course)]) == 0 and main(export) == 0
    visit(phone, tmp_path / "site/20_mine.html")
    phone.select_option(".explorer select", label="p")
    assert "</script>" in phone.inner_text(".screen") and "<s>x" in phone.inner_text(".controls")
    phone.select_option(".answer select", label="<i>a")
    phone.tap(".answer button")
    assert "Not </script><u>that." in phone.inner_text(".answer")
    assert not phone.locator(".lesson :is(s, u, i)").count()

    lesson.write_text(lesson.read_text("utf-8").replace("id3(", "id4("), "utf-8")
    assert main(export) == 2 and "--still" in capsys.readouterr().err
    assert main([*export, "--still"]) == 0
