"""Versions of an exam, each with its key."""

import re
import shlex
import shutil
import subprocess
import zipfile
from html import unescape
from pathlib import Path

import pandas as pd
import pytest

import dtlab
from dtlab.cli import main

MANUAL = (Path(__file__).parents[2] / "docs" / "exam-papers.md").read_text(encoding="utf-8")
TITLE = "Mid_term <b>1</b> $5 & 50%"
OWN = f"""
import dtlab
from dtlab.authoring import Assignment

def assignment():
    return Assignment({TITLE!r}, ask)

def ask(draft):
    table = draft.table([3, 2], rows=draft.random.randint(8, 16))
    draft.number("Gini", "What is Gini(D)?", dtlab.gini(table.iloc[:, -1]))
    draft.tree("ID3", "Grow the tree.", dtlab.id3(table), points=4)
    draft.written("Why", "Why stop at x ≤ 1?", "No split can gain.", points=3)
"""


@pytest.fixture
def assign(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("dtlab.homework.assign.token_hex", lambda _: "the same in every run")
    monkeypatch.setattr("dtlab.homework.setting.versions.MOST_SECONDS", 600)  # on a slow day too
    Path("own.py").write_text(OWN, encoding="utf-8")

    def run(line, status=0):
        assert main(["assign", *shlex.split(line)]) == status
        return capsys.readouterr()

    return run


def text(name):
    if name.endswith(".docx"):
        xml = zipfile.ZipFile(name).read("word/document.xml").decode()
    else:
        xml = Path(name).read_text(encoding="utf-8")
    return unescape(re.sub("<[^>]*>", "", xml)) if name.endswith((".docx", ".html")) else xml


def tables(name):
    found = re.findall(r"(?m)(?:^\|.*\n)+", text(name))
    grids = [[line[2:-2].split(" | ") for line in table.splitlines()] for table in found]
    return [pd.DataFrame(grid[2:], columns=grid[0]) for grid in grids]


def answers(name):
    return [cell.strip("*") for cell in tables(name)[0].iloc[:, 2]]


def test_each_key_answers_its_own_paper(assign):
    assign("id3 --paper exam.md --variants 3")
    assert len(list(Path().glob("exam*"))) == 6
    codes = set()
    for letter in "ABC":
        paper, key = f"exam-{letter}.md", f"exam-{letter}-key.md"
        table = tables(paper)[0].drop(columns="row no.")
        assert tables(key)[1].equals(tables(paper)[0])
        gains = [dtlab.information_gain(table, column) for column in table.columns[:-1]]
        assert list(map(float, answers(key)[2:5])) == pytest.approx(gains, abs=6e-5)
        assert answers(key)[5] == dtlab.id3(table).root.feature
        assert answers(key)[0] not in text(paper) and "def " not in text(paper)
        assert f"version {letter}" in text(paper) and "    def information_gain" in text(key)
        codes |= {re.search(r"· paper (\w+)", text(name))[1] for name in (paper, key)}
    assert len(codes) == 3


@pytest.mark.parametrize("name", ["entropy", "id3", "c45", "regression", "cart", "pruning"])
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_paper_and_its_key_have_the_same_questions_numbered_from_one(assign, name, lang):
    assign(f"{name} --paper e.html --lang {lang} --points q2=0")
    pattern = r"Question (\d+) \((\d+) point" if lang == "en" else r"第 (\d+) 题（(\d+) 分"
    asked, answered = (re.findall(pattern, text(file)) for file in ("e-A.html", "e-A-key.html"))
    assert asked == answered and [int(n) for n, _ in asked] == list(range(1, len(asked) + 1))
    total = sum(int(points) for _, points in asked)
    assert re.search(f"{total} points ·|满分 {total} 分", text("e-A.html"))


def test_versions_are_of_like_size_where_the_draws_are_not(assign):
    assign("own.py --paper e.md --variants 3")
    shown = [tables(f"e-{letter}.md")[0].drop(columns="row no.") for letter in "ABC"]
    leaves = [len(tables(f"e-{letter}-key.md")[2]) for letter in "ABC"]
    assert leaves == [dtlab.id3(table).n_leaves for table in shown] == [leaves[0]] * 3
    assert max(map(len, shown)) - min(map(len, shown)) <= 1


def test_versions_from_one_small_table_share_few_answers(assign):
    dtlab.load("dragon_boat").to_csv("races.csv", index=False)
    assign("entropy --paper e.md --variants 2 --table races.csv")
    pairs = zip(answers("e-A-key.md")[:-1], answers("e-B-key.md"), strict=False)
    assert sum(a == b for a, b in pairs) <= 1
    assert tables("e-A.md")[0].columns[-1] == "race"


@pytest.mark.parametrize("kind", ["html", "docx", "tex"])
def test_a_teachers_words_stay_text(assign, pandoc, kind):
    assign(f"own.py --paper e.{kind}")
    title = r"\$5 \& 50\%" if kind == "tex" else TITLE
    assert all(title in text(f"{name}.{kind}") for name in ("e-A", "e-A-key"))
    assert "No split" not in text(f"e-A.{kind}") and "No split" in text(f"e-A-key.{kind}")
    if kind == "tex" and shutil.which("xelatex"):
        subprocess.run(["xelatex", "-halt-on-error", "e-A.tex"], check=True, capture_output=True)
        assert "Missing character" not in Path("e-A.log").read_text(errors="replace")


def test_the_manuals_commands(assign, pandoc):
    dtlab.load("loan_default").to_csv("loans.csv", index=False)
    for line in re.findall(r"(?m)^dtlab assign (.*)", MANUAL):
        assign(line)
    assert "version C" in text("exam-C-key.docx") and "gini_index" not in text("resit-B.html")


def test_one_file_in_the_way_stops_them_all(assign):
    Path("e-B-key.md").write_text("mine")
    assert "'e-B-key.md' already exists" in assign("entropy --paper e.md --variants 2", 2).err
    assert [path.read_text() for path in Path().glob("e-*")] == ["mine"]
    assign("entropy --paper e.md --variants 2 --force")
    assert "version B" in text("e-B-key.md")


def test_a_key_that_cannot_be_drawn_leaves_no_paper(assign, monkeypatch):
    monkeypatch.setattr("dtlab.render.fonts.installed_cjk_font", lambda: None)
    assert "字体" in assign("id3 --paper e.md --lang zh", 2).err
    assert not list(Path().glob("e-*"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("id3 --paper e.pdf", "'e.pdf' must end in one of"),
        ("id3 --paper nowhere/e.md", "no folder"),
        ("id3 --paper e.md --variants 27", "at most 26"),
        ("id3 --paper e.md --variants 0", "1 or more"),
        ("id3 --paper e.md --moodle e.xml", "one of these"),
        ("id3 --moodle e.xml --force", "only used by --paper"),
        ("fixed.py --paper e.md --variants 2", "gave only 1"),
    ],
)
def test_refusals(assign, line, words):
    fixed = OWN.partition("    table =")[0] + "    draft.number('Bits', 'log₂ 8?', 3)"
    Path("fixed.py").write_text(fixed, encoding="utf-8")
    assert words in assign(line, 2).err and not list(Path().glob("e*"))
