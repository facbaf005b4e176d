"""The Chinese edition: one source for code, and prose in step."""

import ast
import copy
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import dtlab
from dtlab.cli import main
from dtlab.course.edition import carry
from dtlab.data.bundled import lessons

each_lesson = pytest.mark.parametrize("english", lessons("en"), ids=lambda path: path.stem)


def pair(english):
    path = english.parent / "zh" / english.name
    return nbformat.read(english, 4), nbformat.read(path, 4), path


@each_lesson
def test_the_editions_are_in_step(english):
    source, stored, path = pair(english)
    carried = copy.deepcopy(stored)
    assert carry(source, carried, path) == [], "the English prose of these cells has changed"
    assert carried == stored, "run dtlab refresh"


def skeleton(code):
    """Code with its strings blanked and the choice of language removed."""
    tree = ast.parse(code.replace(', lang="zh"', "").replace('dtlab.set_language("zh")', ""))
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            node.values = [part for part in node.values if isinstance(part, ast.FormattedValue)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree)


@each_lesson
def test_labels_change_only_strings_and_the_prose_is_chinese(english):
    source, translated, _ = pair(english)
    for one, other in zip(source.cells, translated.cells, strict=True):
        if one.cell_type == "code":
            assert skeleton(one.source) == skeleton(other.source)
        else:
            assert re.search("[一-鿿]", other.source)


@pytest.fixture
def editions(tmp_path):
    (tmp_path / "zh" / "labels").mkdir(parents=True)
    (tmp_path / "zh" / "labels" / "a.toml").write_text('"rows" = "行"', encoding="utf-8")
    code = 'import dtlab\nprint("rows", len(dtlab.load("pea")["water"]))'
    cells = [new_markdown_cell("Peas.", id="prose"), new_code_cell(code, id="code")]
    english, translated = (
        new_notebook(cells=cells),
        new_notebook(cells=[new_markdown_cell("豌豆。", id="prose")]),
    )
    assert carry(english, translated, tmp_path / "zh" / "a.ipynb") == []
    return english, translated, tmp_path / "zh" / "a.ipynb"


def test_refresh_carries_code_and_reports_stale_prose(editions, tmp_path, capsys):
    english, translated, path = editions
    english.cells[0].source = "Beans."
    english.cells[1].source += "\nprint(dtlab.wording.language())"
    nbformat.write(english, tmp_path / "a.ipynb")
    nbformat.write(translated, path)
    assert (
        main(["refresh", str(path)]) == 1
        and "translate these cells: prose" in capsys.readouterr().out
    )
    translated = nbformat.read(path, 4)
    assert translated.cells[1].outputs[0].text == "行 9\nzh\n"
    assert carry(english, translated, path) == ["prose"]
    translated.cells[0].source = "蚕豆。"
    assert carry(english, translated, path) == []


def test_new_english_prose_waits_for_its_translation(editions):
    english, translated, path = editions
    english.cells.append(new_markdown_cell("More.", id="more"))
    assert carry(english, translated, path) == carry(english, translated, path) == ["more"]


def test_work_in_the_chinese_lesson_is_never_dropped(editions):
    english, translated, path = editions
    edited = copy.deepcopy(translated)
    edited.cells[1].source += "\nmine = 1"
    with pytest.raises(dtlab.DtlabError, match="edited by hand"):
        carry(english, edited, path)
    del english.cells[0]
    with pytest.raises(dtlab.DtlabError, match="lacks: prose"):
        carry(english, translated, path)


def test_copying_keeps_the_editions_apart(tmp_path, capsys):
    assert main(["copy", str(tmp_path), "--lang", "zh"]) == 0
    assert [p.name for p in sorted(tmp_path.glob("[!.]*"))] == [p.name for p in lessons("en")]
    assert "set_language" in (tmp_path / "03_entropy.ipynb").read_text(encoding="utf-8")
    assert main(["copy", str(tmp_path)]) == 2 and "other language" in capsys.readouterr().err


def test_with_no_chinese_font_no_dot_and_an_ascii_locale(tmp_path):
    """Lessons 4 and 7 use Graphviz and matplotlib, which are what need fonts."""
    for lesson in lessons("zh")[4], lessons("zh")[7]:
        shutil.copy(lesson, tmp_path)
    startup = tmp_path / "ipython" / "profile_default" / "startup"
    startup.mkdir(parents=True)
    hide = "import dtlab.render.fonts\ndtlab.render.fonts.CJK_FONTS = ()"
    (startup / "hide.py").write_text(hide, encoding="utf-8")
    bare = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PATH": ""}
    environment = {**os.environ, **bare, "IPYTHONDIR": str(tmp_path / "ipython")}
    command = [sys.executable, "-m", "dtlab", "check", str(tmp_path)]
    run = subprocess.run(command, env=environment, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout.decode(errors="replace")
