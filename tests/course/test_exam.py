"""Question papers and solutions in Markdown, Word and LaTeX."""

import json
import re
import shutil
import subprocess
import zipfile
from html import unescape
from pathlib import Path

import pandas as pd
import pytest

import dtlab
from dtlab.render.fonts import installed_cjk_font
from dtlab.render.pandoc import READER

ZHOU = "训练.csv --prefer 脐部 --prefer-class 是 --empty-branches --validation 验证.csv"
AWKWARD = ["<b>x</b>", "a&amp;b", "$5-$9", "a|b", "*x* _y_", "`c`", "[a](b)", "\\input{x}", "50%"]
AWKWARD += ["1. #1", "~a~ ^b^", "@me", "it's -- 6\"", "http://a.b", ":smile:"]
needs_font = pytest.mark.skipif(not installed_cjk_font(), reason="no CJK font is installed")
METHODS = [
    "melons.csv --criterion gain",
    "loan_default.csv --algorithm j48",
    "loan_default.csv --algorithm cart --prune ccp --validation loan_default_test.csv",
    "dragon_boat.csv --algorithm c45 --prune pep",
    "dragon_boat.csv --prune rep",
    "melons.csv --min-rows 6 --min-leaf 2 --min-gain 0.1 --max-depth 2",
    "least_squares.csv --max-depth 2 --prune ccp --alpha 0.1",
    pytest.param(f"{ZHOU} --prune rep --ties keep --lang zh", marks=needs_font),
    pytest.param(f"{ZHOU} --prune pre", marks=needs_font),
]


@pytest.fixture
def awkward(solve):
    table = {"a_$b$|%": AWKWARD, "plain name": "k", "y\\": [*"pq" * 7, "<u>"]}
    pd.DataFrame(table).to_csv("awkward.csv", index=False)
    return "awkward.csv --keep 'a_$b$|%'"


def text(name):
    return Path(name).read_text(encoding="utf-8")


def in_word(name):
    xml = zipfile.ZipFile(name).read("word/document.xml").decode()
    return xml, unescape(re.sub("<[^>]*>", "", xml))


@pytest.mark.parametrize("line", METHODS)
def test_the_marks_of_the_paper_and_of_the_solution_agree_and_no_option_is_hinted(solve, line):
    solve(f"{line} --out s.md --question q.md")
    totals = []
    for page in (text("q.md"), text("s.md")):
        marks = re.findall(r"[\[（](\d+) (?:marks?\\\]|分）)", page)
        totals += [sum(map(int, marks)), int(re.search(r"(?:Total: |满分：)(\d+)", page)[1])]
        assert not re.search(r"--[a-z]|[a-z]=[\\\"]|\.steps|Raise |min_|max_", page)
        assert all(Path(figure).is_file() for figure in re.findall(r"\]\((.*\.png)\)", page))
    assert len(set(totals)) == 1 and totals[0] > 10
    assert "Node" not in text("q.md") and "IF " not in text("q.md")


def test_the_paper_has_exactly_the_teachers_table(solve):
    rows = ["A,yes,0.460,125K", "B,no,0.5,70K", "C,no,1.0000001,?", "D,?,2,80K"]
    Path("t.csv").write_text("\n".join(["ID,buys,x,pay", *rows]), encoding="utf-8")
    solve("t.csv --target buys --question q.md --out s.md")
    for row in ("ID | buys | x | pay", "A | yes | 0.460 | 125K", "C | no | 1.0000001 | —", "D | 2"):
        assert f"| {row} |" in text("q.md") and f"| {row} |" in text("s.md")


@pytest.mark.parametrize("line", METHODS)
def test_the_key_has_the_papers_tables_and_its_tasks_by_number(solve, line):
    solve(f"{line} --out s.md --question q.md")
    paper, (shown, *answers) = text("q.md"), re.split(r"(?m)^## (?:Task|问题) ", text("s.md"))
    assert re.findall(r"(?m)^\|.*", paper) == re.findall(r"(?m)^\|.*", shown)
    tasks = re.findall(r"(?m)^\*\*\((\d)\)\*\* (.*) (?:\\\[|（)(\d+) ", paper)
    assert len(tasks) > 2
    for (number, words, marks), answer in zip(tasks, answers, strict=True):
        assert re.findall(r"\d+", answer)[:2] == [number, marks] and words in answer
        steps = re.findall(r"(?m)^\*\*(?:\\\[|（)(\d+) ", answer)
        assert sum(map(int, steps)) == int(marks)


def test_formulas_are_latex(solve):
    solve("dragon_boat.csv --prune pep --out s.md")
    assert r"$G(D, \text{weather}) = 0.9403 - 0.6935 = \mathbf{0.2467}$" in text("s.md")
    assert r"\sqrt{\frac{2.5 \times  (14 - 2.5)}{14}}" in text("s.md")


def test_a_brief_solution_keeps_every_decision(solve):
    solve("melons.csv --out full.md")
    solve("melons.csv --out brief.md --brief")
    full, brief = text("full.md"), text("brief.md")
    assert re.findall("(?m)^> .*", brief) == re.findall("(?m)^> .*", full)
    assert len(brief) < len(full) / 3


def test_without_pandoc_one_line_says_how_to_get_it(solve, monkeypatch):
    monkeypatch.setenv("PATH", "")
    err = solve("melons.csv --question q.md --out s.docx", status=2).err
    assert re.fullmatch("dtlab: .*pandoc.org.*\n", err) and not Path("q.md").exists()


@pytest.mark.parametrize("line", METHODS)
def test_word_gets_equations_that_can_be_edited(solve, pandoc, line):
    solve(f"{line} --out s.docx")
    xml, words = in_word("s.docx")
    assert "<m:f>" in xml and "<w:drawing>" in xml
    assert "$" not in words and "\\" not in words


@pytest.mark.parametrize("reader", [READER, "markdown-smart", "gfm+tex_math_dollars"])
def test_text_stays_text_in_markdown(solve, pandoc, awkward, reader):
    solve(f"{awkward} --out s.md")
    tree = subprocess.check_output(["pandoc", "-f", reader, "-t", "json", "s.md"]).decode()
    kinds = set(re.findall(r'"t":"(\w+)"', tree))
    assert not kinds & {
        "RawInline",
        "RawBlock",
        "Link",
        "Code",
        "Emph",
        "Cite",
        "Span",
        "Subscript",
    }
    words = [found or '" "' for found in re.findall(r'"Str","c":("(?:\\.|[^"])*")|"Space"', tree)]
    assert [word for word in AWKWARD if word not in "".join(map(json.loads, words))] == []


def test_text_stays_text_in_word(solve, pandoc, awkward):
    solve(f"{awkward} --out s.docx --question q.docx")
    for name in ("s.docx", "q.docx"):
        assert [word for word in (*AWKWARD, "a_$b$|%") if word not in in_word(name)[1]] == []


def test_text_stays_text_in_latex(solve, pandoc, awkward):
    solve(f"{awkward} --out s.tex")
    latex = text("s.tex")
    assert r"\textbackslash input\{x\}" in latex and r"\input{x}" not in latex
    assert r"\$5-\$9" in latex and not re.search(r"(?<!\\)50%", latex)
    if shutil.which("xelatex"):
        subprocess.run(["xelatex", "-halt-on-error", "s.tex"], check=True, capture_output=True)
        assert "Missing character" not in Path("s.log").read_text(errors="replace")


@pytest.mark.skipif(not shutil.which("xelatex"), reason="xelatex is not on PATH")
def test_the_symbols_of_pruning_compile(solve, pandoc):
    solve("dragon_boat.csv --prune pep --question q.tex")
    subprocess.run(["xelatex", "-halt-on-error", "q.tex"], check=True, capture_output=True)
    assert "Missing character" not in Path("q.log").read_text(errors="replace")


def test_a_plain_tree_has_no_colour_and_a_blank_one_no_answers():
    tree = dtlab.c45(dtlab.load("dragon_boat"))
    for source in (
        dtlab.to_svg(tree, style="plain"),
        dtlab.to_graphviz(tree, style="plain").source,
    ):
        assert all(c[:2] == c[2:4] == c[4:] for c in re.findall("#([0-9a-f]{6})", source))
        assert "weather?" in source and "hold: 9" in source
    blank = dtlab.draw(tree, style="blank")
    for source in (blank.svg, repr(blank), dtlab.to_graphviz(tree, style="blank").source):
        assert not re.search("weather|sunny|hold|cancel|rows|race", source)
    assert len(set(re.findall(r'<rect x=.*? width="(.*?)"', blank.svg))) == 1
    assert dtlab.to_graphviz(tree, style="blank")._repr_mimebundle_()["image/svg+xml"]


def test_no_document_is_written_with_boxes_for_its_words(solve, monkeypatch):
    monkeypatch.setattr("dtlab.render.fonts.installed_cjk_font", lambda: None)
    assert "No Chinese font" in solve("训练.csv --question q.md --out a.md", status=2).err
    assert not list(Path().glob("*.md"))
    solve("训练.csv --question q.md --out a.html")
