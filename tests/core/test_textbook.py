"""The chapter's printed values and results, from the algorithms."""

import csv
from pathlib import Path

import pytest
from pytest import approx

import dtlab

with (Path(__file__).parents[1] / "stored" / "printed_values.csv").open(encoding="utf-8") as file:
    PRINTED = list(csv.DictReader(file))


def rows_at(tree, name):
    table = tree.data.table
    return [row for row in table.index if name in tree.path(table.loc[row]).nodes]


def child(tree, name, value):
    node = tree[name]
    return next(c for i, c in enumerate(tree.children(node)) if node.split.test(i)[1] == value)


@pytest.mark.parametrize("row", PRINTED, ids=lambda r: "-".join(list(r.values())[1:5]))
def test_printed_value(row):
    table = dtlab.load(row["table"])
    if row["rows"]:
        column, value = row["rows"].split("=")
        table = table[table[column] == value]
    column, _, at = row["column"].replace("<=", "=").partition("=")
    if row["quantity"] == "entropy":
        computed = dtlab.entropy(table.iloc[:, -1])
    else:
        at = float(at) if "<=" in row["column"] else at or None
        computed = getattr(dtlab, row["quantity"])(table, column, at=at)
    assert computed == approx(float(row["exact"]), abs=1e-6)
    digits = len(row["printed"].partition(".")[2])
    off = round(abs(round(computed, digits) - float(row["printed"])) * 10**digits)
    assert row["status"] == {0: "agrees", 1: "last digit"}.get(off, "misprint")


def test_all_44_values_are_there():
    assert len(PRINTED) == 44


def test_twelve_coins():
    tree = dtlab.coin_tree(12)
    assert [node.n_rows for node in tree.children(tree.root)] == [4, 4, 4]
    assert (tree.n_leaves, tree.depth, dtlab.check_coin_tree(tree, 12)) == (12, 3, 3)


@pytest.mark.parametrize("build", [dtlab.id3, dtlab.cart])
def test_peas(build):
    tree = build(dtlab.load("pea"))
    assert rows_at(tree, child(tree, "t1", "much").name) == [1, 3, 4, 8]
    path = tree.path(dtlab.load("pea_test"))
    assert [tree[name].feature for name in path.nodes] == ["water", "sunlight", "size", None]
    assert path.prediction == "yes"


def test_cold():
    table = dtlab.load("cold")
    tree = dtlab.id3(table)
    runny, dry = child(tree, "t1", "yes"), child(tree, "t1", "no")
    assert (tree.root.feature, runny.feature) == ("runny_nose", "temperature")
    assert rows_at(tree, runny.name) == [1, 3, 4, 6, 7, 8, 10, 11]
    assert dtlab.explain(tree, dry.name).tied == ["temperature", "muscle_ache"]
    assert dry.feature == "temperature"
    assert dtlab.id3(table, prefer=["muscle_ache"])[dry.name].feature == "muscle_ache"


def test_dragon_boat():
    tree = dtlab.c45(dtlab.load("dragon_boat"))
    assert (tree.root.feature, tree.n_leaves) == ("weather", 5)
    assert [child(tree, "t1", v).feature for v in ("sunny", "rain")] == ["humidity", "wind"]
    pruning = dtlab.pep(tree)
    assert pruning.tree == tree
    assert pruning.steps.as_leaf.tolist() == [5.5, 2.5, 2.5]
    assert pruning.steps.as_subtree.tolist() == [2.5, 1, 1]
    assert pruning.steps.se.tolist() == approx([1.433, 0.894, 0.894], abs=5e-4)


def ways(tree, node):
    """The table of every cut on the blackboard, as {test: score}."""
    lines = (line.strip(" *").split("  ") for line in str(dtlab.explain(tree, node)).splitlines())
    cells = [[cell.strip() for cell in line if cell] for line in lines]
    return {row[0]: float(row[3]) for row in cells if len(row) == 5 and row[3][0].isdigit()}


def test_least_squares():
    tree = dtlab.regression_tree(dtlab.load("least_squares"), max_leaves=3)
    root = [15.7231, 12.0834, 8.3656, 5.7755, 3.9113, 1.9300, 8.0098, 11.7354, 15.7386]
    assert ways(tree, "t1") == {f"x ≤ {i}.5": f for i, f in enumerate(root, 1)}
    assert list(ways(tree, "t2").values()) == [1.3087, 0.7540, 0.2771, 0.4367, 1.0643]
    assert tree.rules() == [
        "IF x ≤ 3.5 THEN y = 5.7233",
        "IF 3.5 < x ≤ 6.5 THEN y = 6.75",
        "IF x > 6.5 THEN y = 8.9125",
    ]


def test_loan_default_growth():
    tree = dtlab.cart(dtlab.load("loan_default"))
    cuts = [65, 72.5, 80, 87.5, 92.5, 97.5, 110, 122.5, 172.5]
    ginis = [0.400, 0.375, 0.343, 0.417, 0.400, 0.300, 0.343, 0.375, 0.400]
    expected = {f"income ≤ {cut}": gini for cut, gini in zip(cuts, ginis, strict=True)}
    for status, gini in {"married": 0.3, "single": 0.367, "divorced": 0.4}.items():
        expected[f"marital_status = {status}"] = gini
    assert ways(tree, "t1") == approx(expected, abs=5e-4)
    root, second = dtlab.explain(tree), dtlab.explain(tree, "t2")
    assert root.scores.gini_index["owns_home"] == approx(0.343, abs=5e-4)
    assert (root.tied, second.tied) == (["marital_status", "income"], ["owns_home", "income"])
    assert second.scores.split["income"] == "income ≤ 110"
    assert [node.feature for node in tree.inner_nodes] == ["marital_status", "owns_home", "income"]
    assert (tree["t3"].split.threshold, tree.n_leaves) == (77.5, 4)


def test_loan_default_pruning():
    pruning = dtlab.ccp(dtlab.cart(dtlab.load("loan_default")), dtlab.load("loan_default_test"))
    assert [tree.n_leaves for tree in pruning.trees] == [4, 3, 1]
    assert pruning.alphas == [0, 0.1, 0.1]
    assert pruning.steps.validation_error.tolist() == approx([1 / 3, 1 / 2, 1 / 3])
    assert pruning.tree == pruning.trees[-1]
    lines = str(dtlab.explain(pruning, None)).splitlines()
    alphas = [(line.strip(" *")[:2], line.split()[-1]) for line in lines if "− 1) =" in line]
    assert alphas == [("t1", "0.1"), ("t2", "0.15"), ("t3", "0.1"), ("t1", "0.1"), ("t2", "0.2")]


def test_figure_3_14():
    tree = dtlab.tree_from_counts([[[(44, 1), (2, 3)], [(4, 0), (0, 6)]], [(4, 1), (1, 14)]])
    assert [n.counts for n in tree.inner_nodes] == [(55, 25), (50, 10), (5, 15), (46, 4), (4, 6)]
    steps = dtlab.pep(tree).steps
    assert steps.node.tolist() == ["t1", "t2", "t3", "t4", "t5"]
    assert steps.as_leaf.tolist() == [25.5, 10.5, 5.5, 4.5, 4.5]
    assert steps.as_subtree.tolist() == [8, 5, 3, 4, 1]
    assert steps.se.tolist() == approx([2.683, 2.141, 1.597, 1.918, 0.949], abs=5e-4)
    assert steps.node[steps.pruned].tolist() == ["t4"]


@pytest.mark.parametrize("name", dtlab.list_tables().index)
def test_a_chinese_table_gives_the_same_tree(name):
    english, chinese = dtlab.load(name), dtlab.load(name, "zh")
    assert (english.isna().to_numpy() == chinese.isna().to_numpy()).all()
    assert english.index[0] == 1
    build = dtlab.regression_tree if name in ("least_squares", "rents") else dtlab.cart
    shapes = [[(n.name, n.counts, n.children) for n in build(t)] for t in (english, chinese)]
    assert shapes[0] == shapes[1]
