"""The manual's examples run, its links lead somewhere, and it leaves no public name out."""

import re
from pathlib import Path

import pytest

import dtlab
from dtlab.wording import speaking

ROOT = Path(__file__).parents[1]
PAGES = {p: p.read_text(encoding="utf-8") for p in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
EXAMPLES = {
    p: code for p, text in PAGES.items() if (code := re.findall(r"(?s)```python\n(.*?)```", text))
}


@pytest.mark.parametrize("page", sorted(EXAMPLES), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with speaking("en"):
        exec("\n".join(EXAMPLES[page]), {})


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links():
    for page, text in PAGES.items():
        for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", text):
            target = page.parent / link if link else page
            assert target.exists(), (page.name, link)
            assert not anchor or anchor in anchors(target), (page.name, link, anchor)
    assert [p.name for p in ROOT.glob("docs/*.md") if p.name not in PAGES[ROOT / "README.md"]] == []


@pytest.mark.parametrize(
    ("page", "names"), [("reference", dtlab.__all__), ("explorers", dtlab.explore.__all__)]
)
def test_every_public_name_is_described(page, names):
    text = PAGES[ROOT / "docs" / f"{page}.md"]
    assert [name for name in names if not re.search(rf"`{name}\b", text)] == []


def test_every_table_is_listed_with_its_kind_and_origin():
    text = PAGES[ROOT / "docs" / "tables.md"]
    assert set(dtlab.list_tables().index) == {path.stem for path in ROOT.glob("datasets/*.csv")}
    for name, table in dtlab.list_tables().iterrows():
        assert f"| `{name}` | {table.kind} | {table.origin} |" in text


def test_ci_runs_the_readmes_test_command():
    command = re.findall(r"```sh\n(.*)\n", PAGES[ROOT / "README.md"])[1]
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8").splitlines()
