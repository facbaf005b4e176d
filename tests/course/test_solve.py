import re
from html import escape

import nbformat
import pandas as pd
import pytest

import dtlab
from dtlab.cli import main

AWKWARD = ["<script>x</script>", "a&b", '6"', "it's", "a\\b", "$5-$9", "{x}", "```", "'''"]


@pytest.fixture
def solve(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("dragon_boat", "loan_default", "loan_default_test", "least_squares", "penguins"):
        dtlab.load(name).to_csv(f"{name}.csv", index=False)
    pd.DataFrame({"<i>$x$": AWKWARD, "y'": [*"pqpqpqpq", "<u>"]}).to_csv("awkward.csv", index=False)

    def run(line, status=0):
        assert main(["solve", *line.split()]) == status
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("name", "algorithm"),
    [
        ("dragon_boat", dtlab.id3),
        ("loan_default", dtlab.c45),
        ("penguins", dtlab.c45),
        ("least_squares", dtlab.regression_tree),
    ],
)
def test_it_prints_the_tree_and_rules_of_a_fitting_algorithm(solve, name, algorithm):
    tree = algorithm(dtlab.load(name))
    assert solve(f"{name}.csv").out == "\n".join([repr(tree), "", *tree.rules(), ""])


def test_the_textbooks_pruning(solve):
    out = solve("loan_default.csv --algorithm cart --prune ccp --validation loan_default_test.csv")
    assert "shared by T0, T2" in out.out
    assert "ALWAYS defaults = no" in out.out


@pytest.mark.parametrize(
    ("method", "note"), [("pep", "C4.5"), ("rep", "Held out 103 rows"), ("ccp", "10 folds")]
)
def test_pruning_without_a_validation_file(solve, method, note):
    out, err = solve(f"penguins.csv --prune {method}")
    assert note in err
    assert 2 < out.count("IF ") < 25


def test_a_row_with_no_target_is_answered(solve, tmp_path):
    with (tmp_path / "dragon_boat.csv").open("a", encoding="utf-8") as file:
        file.write("overcast,hot,high,strong,?\n")
    out, err = solve("dragon_boat.csv")
    assert "no 'race': 15" in err
    assert re.search(r"Row 15\n.*\n.*\nSo race = hold\n$", out)


def test_a_column_of_remarks_is_not_taken_for_the_target(solve):
    table = dtlab.load("dragon_boat")
    table.loc[1, "remarks"] = "late"
    table.to_csv("remarks.csv", index=False)
    assert "--target race" in solve("remarks.csv", status=2).err
    table.assign(remarks="ok").to_csv("remarks.csv", index=False)
    assert "Is it the right target?" in solve("remarks.csv").err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("nothing.csv", "no file"),
        ("dragon_boat.csv --target rac", "Did you mean 'race'"),
        ("dragon_boat.csv --prefer luck", "no column 'luck'"),
        ("dragon_boat.csv --separator :", "Only one column"),
        ("dragon_boat.csv --max-depth -1", "0 or more"),
        ("dragon_boat.csv --subsets", "--algorithm cart"),
        ("dragon_boat.csv --algorithm regression", "needs finite numbers"),
        ("dragon_boat.csv --out a.pdf", ".docx, .tex, .ipynb"),
        ("dragon_boat.csv --out no/a.html", "no folder"),
        ("dragon_boat.csv --validation penguins.csv", "--prune"),
        ("dragon_boat.csv --prune rep --validation penguins.csv", "penguins.csv: .*no column"),
        ("loan_default.csv --algorithm id3", "income.*--categorical"),
        ("penguins.csv --algorithm id3", "row 4"),
        ("least_squares.csv --algorithm cart", "--algorithm regression"),
        ("least_squares.csv --prune pep", "ccp or rep"),
    ],
)
def test_a_mistake_gets_one_line(solve, line, cause):
    out, err = solve(line, status=2)
    assert not out
    assert re.fullmatch(f"dtlab: .*{cause}.*\n", err)


def test_a_file_is_replaced_only_by_force(solve, tmp_path):
    (tmp_path / "a.html").write_bytes(b"mine")
    assert "--force" in solve("dragon_boat.csv --out a.html", status=2).err
    assert (tmp_path / "a.html").read_bytes() == b"mine"
    solve("dragon_boat.csv --out a.html --force")
    assert (tmp_path / "a.html").read_bytes().startswith(b"<!doctype html>")


def test_the_page_is_whole_and_needs_nothing_else(solve, tmp_path):
    solve("dragon_boat.csv --prune pep --out a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    for part in ("Node t1:", "Node t2:", "Node t3:", "0.2467", "1.433", "IF weather = overcast"):
        assert part in page
    assert all(link.startswith(("#", "data:")) for link in re.findall('(?:src|href)="(.*?)"', page))
    assert "<script" not in page
    assert page.count("<details") == page.count("<details open") > 0


def test_a_large_table_works_the_top_nodes_and_says_so(solve, tmp_path):
    solve("penguins.csv --out a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "only the top 3 of" in page
    assert re.findall(r"Node (t\d+):", page) == ["t1", "t2", "t3"]


def test_text_stays_text_in_the_page(solve, tmp_path):
    solve("awkward.csv --out a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert all(escape(word) in page for word in AWKWARD)
    assert not re.search("<(script|i|u)>", page)


@pytest.mark.parametrize(
    "line",
    [
        "awkward.csv",
        "penguins.csv --target sex --drop island --algorithm cart --max-depth 3 --prune rep",
        "loan_default.csv --algorithm cart --prune ccp --validation loan_default_test.csv",
    ],
)
def test_the_notebook_runs_to_the_same_rules(solve, line):
    rules = re.findall("(?m)^(?:IF|ALWAYS) .*", solve(line).out)
    solve(f"{line} --out a.ipynb")
    notebook = nbformat.read("a.ipynb", 4)
    nbformat.validate(notebook)
    [cell] = [cell for cell in notebook.cells if "tree.rules()" in cell.source]
    assert cell.outputs[0].text.splitlines() == rules


def test_a_gbk_file_solved_in_chinese(solve, tmp_path):
    dtlab.load("dragon_boat", "zh").to_csv("龙舟.csv", index_label="编号", encoding="gbk")
    assert "“编号”" in solve("龙舟.csv --lang zh --out 解.html").err
    page = (tmp_path / "解.html").read_text(encoding="utf-8")
    assert "G(D, 天气)" in page
    assert "生成决策树" in page
