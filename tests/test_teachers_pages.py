"""The teaching plan and the glossary point at things that the lessons really hold."""

import re
from pathlib import Path

import nbformat
import pytest

from dtlab.data.bundled import lessons

DOCS = Path(__file__).parents[1] / "docs"
PLAN = (DOCS / "teaching.md").read_text(encoding="utf-8")


def sources(lang):
    return {
        int(path.name[:2]): "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
        for path in lessons(lang)
    }


def test_the_plan_names_real_headings_explorers_and_exercises():
    english = sources("en")
    places = re.findall(r"(\d+), \*(.+?)\*", PLAN)
    explorers = re.findall(r"(?m)^\| (\d+) \| `(\w+)`", PLAN)
    exercises = re.findall(r"(\d+)\.(\d)", " ".join(re.findall(r"Exercises? ([\d., ]+)", PLAN)))
    assert places and explorers and exercises
    wanted = [(n, f"# {heading}\n") for n, heading in places]
    wanted += [(n, f"explore.{name}(") for n, name in explorers]
    wanted += [(n, f'check("{n}.{k}"') for n, k in exercises]
    assert [(n, words) for n, words in wanted if words not in english[int(n)]] == []


def test_the_map_has_every_example_table_and_figure():
    for kind, first, last in [("Example 3.", 4, 9), ("Table 3-", 4, 17), ("Figure 3-", 7, 18)]:
        found = re.findall(re.escape(kind) + r"(\d+)", PLAN)
        assert sorted(map(int, found)) == list(range(first, last + 1))


@pytest.mark.parametrize(("lang", "column"), [("en", 0), ("zh", 1)])
def test_each_term_of_the_glossary_is_in_its_lesson(lang, column):
    page = (DOCS / "glossary.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (.+?) \| (.+?) \|.* (\d+) \|$", page)
    texts = sources(lang)
    terms = [(re.split("[,，]", row[column])[0], int(row[2])) for row in rows]
    assert terms
    assert [(t, n) for t, n in terms if n in texts and t.lower() not in texts[n].lower()] == []
