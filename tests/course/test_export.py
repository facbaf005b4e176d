"""The static site: what it holds, how it reads in a browser, and what it leaves alone."""

import re
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from dtlab import DtlabError
from dtlab.cli import main
from dtlab.course.site import place_of, site_pages
from dtlab.course.site.lesson import read_lesson
from dtlab.course.site.writing import RECORD, write_site
from dtlab.data.bundled import lessons
from dtlab.render.mathml import mathml
from dtlab.wording import LANGUAGES

LESSONS = {
    place_of(f"{path.stem}.html", lang): path for lang in LANGUAGES for path in lessons(lang)
}
CODE = re.compile(r"(?s)```.*?```|`[^`]*`")
NEEDS_A_NOTEBOOK = re.compile(
    r"(?i)\b(run|running) (the|this|that|each|it)\b.{0,12}\b(cell|one)|new cell|Shift\+Enter|Ctrl\+"
    r"|terminal|dtlab\.practice|dtlab start|in quotes|运行.{0,8}(单元格|一格)|新建一个单元格|终端"
)
FORMULA = re.compile(r"(?s)\$\$.+?\$\$|\$.+?\$")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "决策树 #1" / "site"
    assert main(["export", str(folder), "--still"]) == 0
    return folder


@pytest.fixture(scope="module")
def pages(site):
    return {
        path.relative_to(site).as_posix(): BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for path in sorted(site.rglob("*.html"))
    }


def follow(site, name, link):
    address = urlsplit(link["href"])
    assert not address.scheme and not address.netloc
    target = (site / name).parent / unquote(address.path) if address.path else site / name
    return target.resolve().relative_to(site.resolve()).as_posix(), unquote(address.fragment)


def test_every_link_leads_to_a_page_and_a_heading(site, pages):
    assert set(pages) == {"index.html", "zh/index.html", *LESSONS}
    anchors = {name: [tag["id"] for tag in page.select("[id]")] for name, page in pages.items()}
    for name, page in pages.items():
        assert len(anchors[name]) == len(set(anchors[name]))
        for link in page.select("a"):
            target, anchor = follow(site, name, link)
            assert target in pages, (name, link)
            assert not anchor or anchor in anchors[target], (name, link)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_contents_previous_and_next_follow_the_course(pages, lang):
    names = [f"{path.stem}.html" for path in lessons(lang)]
    assert [a["href"] for a in pages[place_of("index.html", lang)].select(".contents a")] == names
    for n, name in enumerate(names):
        page = pages[place_of(name, lang)]
        assert [a["href"] for a in page.select("[rel=prev]")] == names[:n][-1:]
        assert [a["href"] for a in page.select("[rel=next]")] == names[n + 1 : n + 2]


def test_the_switch_leads_to_the_same_lesson_in_the_other_language(site, pages):
    for name, page in pages.items():
        chinese = name.startswith("zh/")
        partner = name.removeprefix("zh/") if chinese else f"zh/{name}"
        target, _ = follow(site, name, page.select_one(".switch"))
        assert target == (partner if partner in pages else "zh/index.html")
        assert page.html["lang"] == ("zh-CN" if chinese else "en")
        assert ("决策树" in page.header.text) == chinese


@pytest.mark.parametrize("name", LESSONS)
def test_a_page_holds_its_whole_lesson(pages, name):
    page, cells = pages[name].main, nbformat.read(LESSONS[name], 4).cells
    prose = [CODE.sub("", cell.source) for cell in cells if cell.cell_type == "markdown"]
    code = [cell for cell in cells if cell.cell_type == "code"]
    outputs = [output for cell in code for output in cell.outputs]
    listings = page.select(".cell > .highlight")
    assert [listing.text.strip() for listing in listings] == [cell.source for cell in code]
    assert len(page.select(".output")) == len(outputs)
    assert all(output.text.strip() or output.img for output in page.select(".output"))
    assert all(image["alt"].strip() for image in page.select("img"))
    assert len(page.select("math")) == sum(len(FORMULA.findall(text)) for text in prose)
    assert len(page.select(".prose details")) == "".join(prose).count("<details")
    words = "".join(t for t in page.select(".prose") for t in t.strings if not t.find_parent("pre"))
    assert not re.search(r"\$|\\[a-z]|\*\*[^ ]|\|--", words)  # LaTeX or Markdown left unread


@pytest.mark.parametrize("name", LESSONS)
def test_no_output_asks_a_reader_to_run_it(pages, name):
    cells = nbformat.read(LESSONS[name], 4).cells
    texts = [o.get("data", {}).get("text/plain", "") for c in cells for o in c.get("outputs", [])]
    stills = pages[name].select(".still")
    assert len(stills) == sum(text.startswith("▶") for text in texts)
    assert all(
        "JupyterLab" in still.figcaption.text and still.div.text
        for still in stills
        if not still.img
    )
    shown = " ".join(output.text for output in pages[name].select(".output"))
    assert not re.search("run this cell|运行.{0,6}单元格", shown, re.IGNORECASE)
    assert re.search("solution below|下面的解答", shown)


@pytest.mark.parametrize("name", LESSONS)
def test_what_needs_a_notebook_has_a_notice_above_it_in_its_section(pages, name):
    warned = False
    for part in pages[name].select(".lesson :is(.prose > *, .still, .output.blank)"):
        if part.name in ("h1", "h2", "h3") or part.get("class") == ["elsewhere"]:
            warned = part.name == "p"
            assert not warned or ("dtlab start" in part.text and not part.a)
        elif part.name == "figure" or "blank" in part.get("class", ""):
            assert warned, part.text  # in a still site, none of them works
        else:
            assert warned or not NEEDS_A_NOTEBOOK.search(part.text), part.text


@pytest.mark.parametrize("path", LESSONS.values(), ids=LESSONS)
def test_a_solution_that_calls_a_function_also_gives_the_arithmetic(path):
    for cell in nbformat.read(path, 4).cells:
        words, _, code = cell.source.partition("```python")
        called = set(re.findall(r"(\w+)\(", code)) - {"log2", "log", "sqrt", "ceil"}
        if called and "answer = " in code and cell.id not in ("05-107", "08-067"):  # trees
            assert re.search(r"\d\.\d", words), cell.id


def test_a_teacher_says_what_needs_the_notebook(tmp_path):
    texts = [
        '# Mine\n\nCount them<span class="notebook-only">, in a *new* cell</span>.',
        '<div class="notebook-only">\n\nSave it:\n\n```\nCtrl+S\n```\n\n</div>\n\nRead on.',
        "One.\n\n<!-- needs the notebook: Not <b>here. -->\n\nTwo.\n\n<!-- by hand: 1.5 -->",
    ]
    cells = [new_markdown_cell(text, id=f"c{n}") for n, text in enumerate(texts)]
    nbformat.write(new_notebook(cells=cells), tmp_path / "树 #1.ipynb")
    page = BeautifulSoup(site_pages(tmp_path, True, True)["树 #1.html"], "html.parser")
    shown = [paragraph.contents[0].strip() for paragraph in page.select(".lesson :is(p, pre)")]
    assert shown == ["Count them.", "Read on.", "One.", "Not <b>here.", "Two."]
    link = page.select_one(".lesson .elsewhere a")["href"]
    assert link == "./lite/lab/index.html?path=%E6%A0%91%20%231.ipynb#cell-id=c2"


def test_text_stays_text_and_only_local_notebook_links_change(tmp_path):
    outputs = [
        new_output("stream", text="<b>hi</b> $5-$9"),
        new_output("execute_result", {"text/plain": "'<i>a&b'"}),
        new_output("display_data", {"image/png": "AA=="}, metadata={"image/png": {"alt": '6" <'}}),
    ]
    prose = "# a < b\n\n`$x$` [1](a.ipynb#Top) [2](https://example.org/a.ipynb) $\\text{<u>&}$"
    cells = [new_markdown_cell(prose), new_code_cell("'<s>'", outputs=outputs)]
    nbformat.write(new_notebook(cells=cells), tmp_path / "odd.ipynb")
    (tmp_path / "a.ipynb").touch()
    lesson = read_lesson(tmp_path / "odd.ipynb")
    page = BeautifulSoup(lesson.body, "html.parser")
    assert not page.select("b, i, u, s")
    assert [pre.text.strip() for pre in page.select("pre")][1:] == ["<b>hi</b> $5-$9", "'<i>a&b'"]
    assert (lesson.title, page.code.text, page.img["alt"]) == ("a < b", "$x$", '6" <')
    assert [a["href"] for a in page.select("a")] == ["a.html#Top", "https://example.org/a.ipynb"]


def test_a_logarithm_stands_apart_from_its_neighbours():
    row = BeautifulSoup(mathml(r"-p \log_2 p", "inline"), "html.parser").mrow
    assert [part.name for part in row] == ["mo", "mi", "mspace", "msub", "mspace", "mi"]
    assert row.text == "−plog2p"


def test_a_second_export_updates_its_own_pages_and_no_others(tmp_path):
    (tmp_path / "theirs.html").write_text("a teacher's page")
    names = ["same.html", "zh/edited.html", "deleted.html", "theirs.html"]
    assert write_site(tmp_path, dict.fromkeys(names, b"old\n")) == ["theirs.html"]
    (tmp_path / "same.html").write_bytes(b"old\r\n")
    (tmp_path / "zh/edited.html").write_text("old, with a note")
    (tmp_path / "deleted.html").unlink()
    for _ in range(2):
        assert write_site(tmp_path, dict.fromkeys(names, b"new")) == names[1::2]
        now = [(tmp_path / name).read_text() for name in names]
        assert now == ["new", "old, with a note", "new", "a teacher's page"]


def test_what_left_the_course_leaves_the_site_unless_it_was_edited(tmp_path):
    names = ["01.html", "Untitled.html", "lite/files/roster.csv", "edited.html"]
    write_site(tmp_path, dict.fromkeys(names, b"old"))
    (tmp_path / "edited.html").write_text("mine")
    write_site(tmp_path, {"01.html": b"new"})
    assert [name for name in names if (tmp_path / name).exists()] == ["01.html", "edited.html"]


def test_forgetting_lite_does_not_take_the_notebooks_away(tmp_path, capsys):
    write_site(tmp_path, {"lite/jupyter-lite.json": b"{}"})
    assert main(["export", str(tmp_path)]) == 2
    assert (
        "Add --lite" in capsys.readouterr().err and (tmp_path / "lite/jupyter-lite.json").exists()
    )


def test_the_command_names_what_it_left_alone(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("dtlab.course.site.site_pages", lambda *_: {"index.html": "", "a.html": ""})
    (tmp_path / "index.html").write_text("mine")
    assert main(["export", str(tmp_path)]) == 1
    said = capsys.readouterr()
    assert "up to date: 1." in said.out and "did not write them: index.html." in said.err
    assert main(["export", str(tmp_path / "index.html")]) == 2
    assert "is a file" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.parametrize("record", ["{", "[]", '{"format": 2, "files": {}}', '{"format": 1}'])
def test_an_unreadable_record_stops_the_export(tmp_path, record):
    (tmp_path / RECORD).write_text(record)
    with pytest.raises(DtlabError, match="Nothing was written"):
        write_site(tmp_path, {"index.html": b"new"})
    assert [path.read_text() for path in tmp_path.iterdir()] == [record]


def test_an_interrupted_export_still_knows_its_pages(tmp_path, monkeypatch):
    def write(path, content):
        if content == b"stop":
            raise KeyboardInterrupt
        path.write_bytes(content)

    monkeypatch.setattr("dtlab.data.ledger.write_atomically", write)
    with pytest.raises(KeyboardInterrupt):
        write_site(tmp_path, {"a.html": b"old", "b.html": b"stop"})
    assert write_site(tmp_path, {"a.html": b"new", "b.html": b"new"}) == []


def test_a_reader_finds_a_lesson_and_prints_its_solutions(site, phone):
    phone.goto((site / "index.html").as_uri())
    phone.click(".contents a[href^='02']")
    phone.click("[rel=next]")
    phone.click(".menu summary")
    phone.click(".menu a[href^='04']")
    assert phone.inner_text("h1").startswith("4 ·")
    top, bottom = (phone.locator("mfrac > *").nth(n).bounding_box() for n in (0, 1))
    assert top["y"] + top["height"] <= bottom["y"]
    solution = phone.locator(".prose details pre").first
    assert not solution.is_visible()
    phone.emulate_media(media="print")
    assert solution.evaluate("code => code.checkVisibility()")
    assert not phone.is_visible(".turn")
