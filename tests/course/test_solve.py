import re
from functools import partial
from html import escape
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from peers import REFERENCE, reference

import dtlab

AWKWARD = ["<script>x</script>", "a&b", '6"', "it's", "a\\b", "$5-$9", "{x}", "```", "'''"]


ZHOU = (
    "--algorithm id3 --prefer 脐部 --prefer 色泽 --prefer 根蒂 --prefer-class 是 --empty-branches"
)
COUNTS = "team,age,rank,count\nx,young,low,40\nx,old,high,5\ny,young,high,3\ny,old,low,2\n"


@pytest.fixture(autouse=True)
def tables(solve):
    pd.DataFrame({"<i>$x$": AWKWARD, "y'": [*"pqpqpqpq", "<u>"]}).to_csv("awkward.csv", index=False)
    Path("counts.csv").write_text(COUNTS, encoding="utf-8")
    days = "".join(f"{n}/3/2024,{'yes' if n > 13 else 'no'}\n" for n in range(8, 18))
    Path("days.csv").write_text(f"day,busy\n{days}", encoding="utf-8")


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
    assert re.search("--target.*race", solve("remarks.csv", status=2).err)
    table.assign(remarks="ok").to_csv("remarks.csv", index=False)
    assert re.search("never varies.*race", solve("remarks.csv", status=2).err)
    assert "ALWAYS remarks = ok" in solve("remarks.csv --target remarks").out


def test_the_hint_lists_the_columns_that_could_be_the_target(solve):
    table = dtlab.load("penguins").assign(year=2007)
    table[["year", *table.columns.drop("year")]].to_csv("t.csv", index=False)
    hint = re.search("last column.*", solve("t.csv").err)[0]
    assert "class: sex, island. These would give a regression tree: bill" in hint
    assert "year" not in hint and "could be" not in solve("t.csv --target sex").err


def test_numbers_that_may_be_codes_get_a_hint(solve):
    table = pd.DataFrame({"job": [1, 2, 3] * 4, "flag": [0, 1] * 6, "y": list("pqp") * 4})
    table.to_csv("t.csv", index=False)
    assert re.search("numbers in job are.*use --categorical", solve("t.csv").err)
    out, err = solve("t.csv --categorical")
    assert "job = 2" in out and "codes" not in err
    table.assign(flag=[n / 7 for n in range(12)]).to_csv("t.csv", index=False)
    assert "codes, use --as-text job." in solve("t.csv").err
    out, err = solve("t.csv --as-text job")
    assert "job = 2" in out and "codes" not in err


def test_many_numbered_classes_get_a_hint(solve):
    pd.DataFrame({"a": [*"abcdefghijkl"] * 3, "y": [*range(12)] * 3}).to_csv("t.csv", index=False)
    assert "only name classes, use --as-text y." in solve("t.csv").err
    assert solve("t.csv --as-text y").out.startswith("ID3")


def test_id3_takes_no_gaps(solve):
    Path("t.csv").write_text("a,b,y\nu,k,p\n,k,q\nv,m,q\n", encoding="utf-8")
    assert re.search("'a'.*row 2", solve("t.csv --algorithm id3", status=2).err)
    assert "C4.5" in solve("t.csv").out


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
        ("penguins.csv --algorithm id3", "--criterion gain"),
        ("least_squares.csv --algorithm cart", "--algorithm regression"),
        ("least_squares.csv --prune pep", "ccp or rep"),
        ("least_squares.csv --criterion gain", "--criterion squared_error"),
        ("dragon_boat.csv --algorithm j48 --max-depth 2", "takes no --max-depth"),
        ("dragon_boat.csv --ties keep", "--prune rep"),
        ("dragon_boat.csv --prefer-class held", "Did you mean 'hold'"),
        ("dragon_boat.csv --ordinal temperature", "LOW,…,HIGH.*hot, mild, cold"),
        ("dragon_boat.csv --prune rep --validation-sheet 2", "would be the training rows"),
        ("dragon_boat.csv --prune rep --validation ./dragon_boat.csv", "would be the training"),
        ("counts.csv --prune rep", "table of counts.*--validation"),
        ("dragon_boat.csv --algorithm cart --subsets --branches multiway", "--branches groupings"),
        ("dragon_boat.csv --min-ratio 0.1", "--algorithm c45"),
        ("dragon_boat.csv --criterion gini --min-ratio 0.1", "gain ratio"),
        ("dragon_boat.csv --question a.md --out a.md", "different names"),
        ("dragon_boat.csv --question a.md --prune ccp", "by hand"),
        ("penguins.csv --question a.md", "at most 40 rows"),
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
        "counts.csv",
        "days.csv --algorithm j48",
        f"训练.csv {ZHOU} --prune pre --validation 验证.csv",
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


@pytest.mark.parametrize(("method", "leaves"), [("rep --ties keep", "7"), ("pre", "3")])
def test_zhous_pruning_from_one_command(solve, method, leaves):
    out = solve(f"训练.csv {ZHOU} --prune {method} --validation 验证.csv").out
    assert f"from 11 leaves to {leaves} leaves" in out
    assert "3/7 = 42.9% before pruning, 5/7 = 71.4% after" in out


@pytest.mark.parametrize(
    ("line", "grow"),
    [
        ("melons.csv --criterion gain", dtlab.grow_tree),
        ("penguins.csv --algorithm j48", dtlab.j48),
        ("penguins.csv --algorithm j48 --prune none", partial(dtlab.j48, prune=False)),
        (
            "penguins.csv --algorithm j48 --confidence 0.01 --min-leaf 5",
            partial(dtlab.j48, confidence=0.01, min_leaf=5),
        ),
        (
            "melons.csv --algorithm cart --criterion error",
            partial(dtlab.grow_tree, criterion="error", branches="one_against_rest"),
        ),
        (
            "dragon_boat.csv --ordinal weather=rain,overcast,sunny",
            partial(dtlab.id3, ordinal={"weather": ["rain", "overcast", "sunny"]}),
        ),
        ("counts.csv", partial(dtlab.id3, weights="count")),
        ("counts.csv --keep count --target rank", partial(dtlab.c45, target="rank")),
    ],
)
def test_the_options_give_the_librarys_tree(solve, line, grow):
    tree = grow(dtlab.read_table(line.split()[0], quiet=True))
    assert re.findall("(?m)^(?:IF|ALWAYS) .*", solve(line).out) == tree.rules()


def test_dates_are_cut_in_order(solve):
    assert "IF day ≤ 2024-03-13 THEN busy = no" in solve("days.csv").out


def test_the_validation_rows_can_be_another_sheet(solve):
    with pd.ExcelWriter("both.xlsx") as book:
        for name in ("训练", "验证"):
            pd.read_csv(f"{name}.csv").to_excel(book, sheet_name=name, index=False)
    right = solve(f"训练.csv {ZHOU} --prune rep --validation 验证.csv").out
    for way in ("--validation-sheet 验证", "--sheet 1 --validation-sheet 2"):
        assert solve(f"both.xlsx {ZHOU} --prune rep {way}").out == right
    for way in (
        "--validation both.xlsx",
        "--validation-sheet 训练",
        "--sheet 2 --validation-sheet 验证",
    ):
        assert "name both sheets" in solve(f"both.xlsx --prune rep {way}", status=2).err


@pytest.mark.parametrize("line", ["--algorithm c45", "--algorithm j48", "--drop x --drop x2"])
def test_the_advice_on_a_large_tree_cures_it(solve, line):
    table = dtlab.generate(900, noise=0.3).rename(columns={"x1": "x"})
    table["label"] = (table.x > 8) | ((table.x // 1 + table.x2 // 2) % 2 > 0) & (table.x < 5)
    table.insert(0, "town", [f"town {n % 30}" for n in range(900)])
    table.to_csv("big.csv", index=False)
    advice = re.search(
        "too many to read. For a smaller one, add (.*)\\.", solve(f"big.csv {line}").err
    )
    out, err = solve(f"big.csv {line} {advice[1]}")
    assert "too many" not in err and 1 < out.count("IF ") <= 20


def test_one_option_settles_every_column_of_codes(solve):
    Path("codes.csv").write_text("0,0,0,0\n1,1,2,1\n2,0,1,1\n0,2,1,0\n", encoding="utf-8")
    line = "codes.csv --header 0 --algorithm id3"
    assert re.search("column 1, column 2, column 3.*--categorical", solve(line, status=2).err)
    assert "column 1 = 2" in solve(f"{line} --categorical").out


@pytest.mark.parametrize("stray", ["-x", "$gone", "not known"])
def test_advice_survives_a_shell(solve, stray):
    rows = "".join(f"{n * 3},{'pq'[n > 9]}\n" for n in range(20))
    Path("t.csv").write_text(f"a,y\n{rows}{stray},q\n", encoding="utf-8")
    advice = re.search("or use (.*) if it means", solve("t.csv", status=2).err)[1]
    assert '"$' not in advice and "a ≤ 28.5" in solve(f"t.csv {advice}").out


def test_kaggles_titanic(solve):
    reference("titanic")  # or skip
    [path] = REFERENCE.parent.glob("inputs/*/titanic*")
    line = f"'{path}' --target Survived"
    out, err = solve(line)
    assert "254 leaves" in out and "only name the rows: Name, Ticket, Cabin" in err
    assert "23 leaves, depth" in solve(f"{line} --algorithm j48").out


def test_a_row_to_answer_does_not_hide_the_counts(solve):
    Path("t.csv").write_text(f"{COUNTS}x,old,?,?\n", encoding="utf-8")
    out, err = solve("t.csv --target rank")
    assert "low: 42" in out and "So rank = high" in out and "--as-text rank" not in err


@pytest.mark.parametrize("how", ["respelled", "no header"])
def test_validation_rows_are_matched_with_the_training_rows(solve, how):
    rows, line = dtlab.load("dragon_boat"), "dragon_boat.csv --prune rep --validation v.csv"
    if how == "respelled":
        rows.map(str.title).to_csv("v.csv", index=False)
    else:
        rows.to_csv("v.csv", index=False, header=False)
        line += " " + re.search("Use (.*) if there is no header", solve(line, status=2).err)[1]
    assert "14/14 = 100.0% after" in solve(line).out


def test_a_column_of_remarks_is_pointed_out(solve, tmp_path):
    rows = "wind,race,note\nweak,hold,\nstrong,cancel,ask\nweak,hold,\nstrong,cancel,\n"
    (tmp_path / "t.csv").write_text(rows, encoding="utf-8")
    assert "leave it out: --drop note." in solve("t.csv --target race").err
    assert "mostly empty" not in solve("t.csv --target race --drop note").err


def test_small_targets_keep_their_digits(solve):
    Path("t.csv").write_text("dose,yield\n2,0.001\n3,0.002\n5,0.008\n8,0.009\n", encoding="utf-8")
    line = "t.csv --prune ccp --alpha 0.000001"
    assert "0.0000 before pruning, 2.5e-07 after" in solve(line).out
    solve(f"{line} --out a.md")
    page = Path("a.md").read_text(encoding="utf-8")
    assert "| 2.867e-05 | 5.333e-06 |" in page and r"\mathbf{1.225\times 10^{-5}}" in page


def test_validation_rows_take_the_training_rows_decimal_mark_and_drops(solve):
    training = 'junk,income,y\n1,"950,5",no\n2,800,no\n1,1.200,yes\n2,2.500,yes\n'
    Path("t.csv").write_text(training, encoding="utf-8")
    Path("v.csv").write_text("junk,income,y\nNA,1.300,yes\nEU,2.400,yes\n", encoding="utf-8")
    out = solve("t.csv --drop junk --validation v.csv --prune rep").out
    assert "IF income > 1075.25 THEN y = yes" in out


@pytest.mark.parametrize("month", ["typed", "dates", "only held out"])
def test_doubtful_dates_that_the_tree_does_not_ask_about_stop_no_notebook(solve, month):
    """With over 500 cells, the notebook reads the validation file for itself."""
    months = [f"01/{n % 12 + 1:02}/2024" for n in range(240)]
    rows = pd.DataFrame({"sky": ["sun", "rain"] * 120, "month": months, "y": ["no", "yes"] * 120})
    rows.to_csv("v.csv", index=False)
    training = {
        "typed": rows,
        "dates": rows.assign(month=["25/01/2024", *months[1:]]),
        "only held out": rows.drop(columns="month"),
    }
    training[month].to_csv("t.csv", index=False)
    advised = "--as-text month" if month == "typed" else ""
    solve(f"t.csv {advised} --prune rep --validation v.csv --out a.ipynb")
    assert "IF sky = rain THEN y = yes" in Path("a.ipynb").read_text(encoding="utf-8")


def test_validation_rows_may_have_an_empty_column_and_a_stray_remark(solve):
    Path("t.csv").write_text("sky,y\nsun,no\nrain,yes\n", encoding="utf-8")
    Path("v.csv").write_text("sky,y,note,\nsun,no,,\nrain,yes,,ask\nsun,no,,\n", encoding="utf-8")
    line = "t.csv --prune rep --validation v.csv --validation-header 1"
    assert "3/3 = 100.0% after" in solve(line).out
