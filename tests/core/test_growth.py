"""The grower against the readable twin, its limits, and inputs that break other tools."""

import os
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import dtlab
from dtlab import DtlabError, readable

CLASSIFIERS = [dtlab.id3, dtlab.c45, dtlab.cart]


def table_of(**columns):
    return pd.DataFrame(columns)


def nested(tree, node):
    if node.is_leaf:
        return node.prediction
    children = enumerate(tree.children(node))
    return {node.feature: {node.split.test(i)[1]: nested(tree, child) for i, child in children}}


@pytest.mark.parametrize("seed", range(150))
def test_id3_is_the_readable_id3(seed):
    draw = random.Random(seed)
    n = draw.randint(1, 40)
    table = pd.DataFrame({c: draw.choices("pqrs"[: draw.randint(1, 4)], k=n) for c in "abcdy"})
    tree = dtlab.id3(table)
    assert nested(tree, tree.root) == readable.id3(table.to_dict("records"), list("abcd"), "y")


@pytest.mark.parametrize("seed", range(60))
def test_every_threshold_is_the_naive_one(seed):
    draw = random.Random(seed)
    table = table_of(x=draw.choices(range(-8, 20), k=40), y=draw.choices("abc", k=40))
    tree = dtlab.c45(table)
    pending = [(tree.root, table)]
    for node, rows in pending:
        if node.split:
            threshold, gain = readable.best_threshold(rows.to_dict("records"), "x", "y")
            assert node.split.threshold == threshold
            assert dtlab.information_gain(rows, "x") == approx(gain, abs=1e-9)
            sides = rows[rows.x <= threshold], rows[rows.x > threshold]
            pending += zip(tree.children(node), sides, strict=True)
    assert len(pending) == len(tree.nodes) > 1


@pytest.mark.parametrize("seed", range(30))
def test_cart_and_regression_take_the_naive_best_cut(seed):
    draw = np.random.RandomState(seed)
    table = pd.DataFrame(draw.randint(0, 6, (25, 4)), columns=list("abcy"))
    for build, cost in (
        (dtlab.cart, lambda y: len(y) * dtlab.gini(y)),
        (dtlab.regression_tree, dtlab.squared_error),
    ):
        naive = min(
            (round(cost(table.y[table[c] <= v]) + cost(table.y[table[c] > v]), 9), c, v)
            for c in "abc"
            for v in sorted(set(table[c]))[:-1]
        )
        split = build(table).root.split
        assert (split.column.name, split.between[0]) == naive[1:]


@pytest.mark.parametrize("build", CLASSIFIERS)
@pytest.mark.parametrize("dtype", ["str", "string", "object", "category"])
def test_text_dtypes_give_one_tree(build, dtype):
    table = dtlab.load("cold")
    assert build(table.astype(dtype)) == build(table)


@pytest.mark.parametrize("build", CLASSIFIERS)
@pytest.mark.parametrize("dtype", [bool, "boolean", "Int64", int])
def test_flags_give_the_same_tree_as_words(build, dtype):
    words = dtlab.load("weekend")
    flags = (words.iloc[:, :3] == "yes").astype(dtype).assign(plan=words.plan)
    shapes = [[(n.feature, n.counts) for n in build(t)] for t in (words, flags)]
    assert shapes[0] == shapes[1]


def test_nullable_integers_with_a_gap():
    table = table_of(x=[1, 2, None, 8, 9], y=list("aaabb"))
    assert dtlab.c45(table.astype({"x": "Int64"})) == dtlab.c45(table)


@pytest.mark.parametrize("build", CLASSIFIERS)
@pytest.mark.parametrize("labels", [[0, 1], [False, True]])
def test_labels_come_back_as_given(build, labels):
    table = table_of(x=["a", "b"], y=labels)
    pd.testing.assert_series_equal(build(table).predict(table), table.y)


def test_twin_columns_tie_in_every_process():
    code = (
        "import dtlab; t = dtlab.load('dragon_boat'); t.insert(2, 'twin', t.weather);"
        "tree = dtlab.id3(t);"
        "print(tree.root.feature, dtlab.explain(tree).tied, ascii(dtlab.to_svg(tree)))"
    )
    runs = {
        subprocess.check_output(
            [sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(runs) == 1 and runs.pop().startswith(b"weather ['weather', 'twin']")


@pytest.mark.parametrize("build", [dtlab.c45, dtlab.cart, dtlab.regression_tree])
@pytest.mark.parametrize(
    "x", [[0, 1e-7], [1.0, np.nextafter(1, 2)], [np.nextafter(1, 0), 1.0], [1e308, 1.7e308]]
)
def test_close_values_are_separated(build, x):
    table = table_of(x=x, y=[0, 1])
    tree = build(table)
    assert tree.n_leaves == 2 and tree.predict(table).tolist() == [0, 1]
    assert x[0] <= float(tree.root.split.test(0)[1]) < x[1]


@pytest.mark.parametrize("build", CLASSIFIERS)
def test_xor_with_a_constant(build):
    tree = build(table_of(k=[7] * 4, a=[0, 0, 1, 1], b=[0, 1, 0, 1], y=[0, 1, 1, 0]))
    assert tree.n_leaves == 4 and {n.feature for n in tree.inner_nodes} == {"a", "b"}
    assert "gains nothing itself" in str(dtlab.explain(tree))


@pytest.mark.parametrize("build", CLASSIFIERS)
@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [("aa", "pq", "agree in every column"), ("a", "p", "same class"), ("ab", "pp", "same class")],
)
def test_a_single_leaf(build, x, y, reason):
    tree = build(table_of(x=list(x), y=list(y)))
    assert (tree.n_leaves, tree.depth, tree.rules()) == (1, 0, ["ALWAYS y = p"])
    assert tree.predict({}).tolist() == ["p"] and reason in str(dtlab.explain(tree))


def test_targets_near_a_billion():
    table = dtlab.load("least_squares")
    near, far = (dtlab.regression_tree(table.assign(y=table.y + shift)) for shift in (0, 1e9))
    assert [n.split for n in near] == [n.split for n in far]


def test_a_very_deep_tree(tmp_path):
    table = table_of(x=range(2000), y=["a", "b"] * 1000)
    tree = dtlab.cart(table)
    assert tree.depth == 1999 and (tree.predict(table) == table.y).all()
    assert "more nodes" in str(tree) and "Folded" in dtlab.to_svg(tree)
    tree.save(tmp_path / "deep.json")
    assert dtlab.load_tree(tmp_path / "deep.json") == tree
    assert dtlab.pep(tree).tree.n_leaves == dtlab.ccp(tree).trees[-1].n_leaves == 1
    assert "Stop" in str(dtlab.explain(tree, tree.leaves[-1].name))


def test_unseen_missing_shuffled_and_extra():
    tree = dtlab.c45(dtlab.load("dragon_boat"))
    rows = table_of(wind=["strong"] * 3, extra=1, humidity="high", weather=["fog", None, "rain"])
    rows.index = ["a", "b", "b"]
    assert tree.predict(rows).to_dict() == {"a": "hold", "b": "cancel"}
    assert tree.predict_proba(rows).hold.tolist() == approx([9 / 14, 4 / 14, 0])
    assert tree.path(rows.iloc[0]).nodes == ("t1",)
    assert tree.path(rows.iloc[1]).nodes == ("t1", "t4", "t2", "t5", "t3", "t7")
    assert tree.predict(rows.head(0)).empty


def test_an_unseen_category_follows_not_in():
    tree = dtlab.cart(dtlab.load("loan_default"))
    row = {"marital_status": "widowed", "owns_home": "no", "income": 90}
    assert tree.predict(row).tolist() == ["yes"] and "t2" in tree.path(row).nodes


def test_missing_values_are_shared_out_as_in_quinlans_example():
    table = dtlab.load("dragon_boat")
    table.loc[12, "weather"] = None
    assert dtlab.information_gain(table, "weather") == approx(0.199, abs=5e-4)
    assert dtlab.split_information(table, "weather") == approx(1.809, abs=5e-4)
    tree = dtlab.c45(table[["weather", "race"]])
    assert [n.n_rows for n in tree.leaves] == approx([3 + 3 / 13, 5 + 5 / 13, 5 + 5 / 13])
    assert "13/14 × (0.9612 − 0.7469) = 0.1990" in str(dtlab.explain(tree))


def test_a_row_with_no_values_is_not_chased_for_ever():
    tree = dtlab.c45(table_of(x=[1, 2, 3, 4, 5, None], y=list("aaaaab")))
    assert tree.n_leaves == 1 and "no values to ask about" in str(dtlab.explain(tree))


def test_a_column_may_have_any_name():
    table = dtlab.load("cold").set_axis(
        pd.Index([("a", 1), ("b", 2), 3, "", "y"], tupleize_cols=False), axis=1
    )
    assert dtlab.explain(dtlab.id3(table)).scores.gain.idxmax() == ("b", 2)


def test_editing_the_table_afterwards_changes_nothing():
    table = dtlab.load("loan_default")
    tree = dtlab.cart(table)
    before = str(dtlab.explain(tree)), dtlab.to_svg(tree)
    table.loc[:, "income"] = 1
    table.loc[:, "defaults"] = "no"
    assert (str(dtlab.explain(tree)), dtlab.to_svg(tree)) == before


@pytest.mark.parametrize(
    ("limit", "leaves", "node", "reason"),
    [
        ({"max_depth": 1}, 3, "t3", "depth 1, which is max_depth"),
        ({"min_rows": 6}, 3, "t3", "5 rows is fewer than min_rows = 6"),
        ({"min_gain": 0.25}, 1, "t1", "0.2467, is below min_gain = 0.25"),
        ({"min_ratio": 0.2}, 1, "t1", "0.1564, is below min_ratio = 0.2"),
        ({"max_leaves": 4}, 4, "t4", "budget of 4 leaves"),
        ({"max_leaves": 2}, 1, "t1", "budget of 2 leaves"),
        ({"validation": dtlab.load("dragon_boat").loc[[3]]}, 1, "t1", "is 0 as a leaf and 0 after"),
    ],
)
def test_each_limit_stops_and_says_why(limit, leaves, node, reason):
    tree = dtlab.c45(dtlab.load("dragon_boat"), **limit)
    assert tree.n_leaves == leaves and reason in str(dtlab.explain(tree, node))


def test_validation_keeps_a_split_that_helps():
    table = dtlab.load("dragon_boat")
    assert dtlab.id3(table, validation=table) == dtlab.id3(table)


def test_the_leaf_budget_goes_to_the_most_rewarding_split():
    table = table_of(x=range(8), y=[0, 0, 1, 1, 100, 100, 110, 110])
    assert [n.split.threshold for n in dtlab.regression_tree(table, max_leaves=3).inner_nodes] == [
        3.5,
        5.5,
    ]


def test_groupings():
    table = table_of(x=list("abcd"), y=list("pqpq"))
    assert dtlab.cart(table).n_leaves == 3
    assert dtlab.cart(table, subsets=True).rules() == [
        "IF x ∈ {a, c} THEN y = p",
        "IF x ∉ {a, c} THEN y = q",
    ]


@pytest.mark.parametrize("build", [dtlab.c45, dtlab.cart, dtlab.regression_tree])
@pytest.mark.parametrize("seed", range(5))
def test_the_blackboard_agrees_with_the_tree_at_every_node(build, seed, messy):
    tree = build(messy(seed))
    for node in tree.inner_nodes:
        board = dtlab.explain(tree, node.name)
        scores = board.scores.get("gain_ratio", board.scores.gain)
        assert scores[node.feature] == approx(scores.max())
        # The worked gain comes from the textbook's formula, the scores' from running sums.
        worked = [
            line.split()[-1]
            for line in str(board).splitlines()
            if line.strip().startswith(("gain =", "G(D"))
        ]
        assert list(map(float, worked)) == approx(board.scores.gain.tolist(), abs=6e-5)


LOANS = dtlab.load("loan_default")


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda: dtlab.cart(LOANS).predict(LOANS.drop(columns="income")), "no column 'income'"),
        (lambda: dtlab.cart(LOANS).predict(LOANS.assign(income="lots")), "'income'.*row 1.*lots"),
        (lambda: dtlab.cart(LOANS.set_axis(list("abay"), axis=1)), "Two columns are named 'a'"),
        (lambda: dtlab.cart(LOANS.assign(income=np.inf)), "'income' needs finite"),
        (lambda: dtlab.cart(LOANS.head(0)), "empty"),
        (lambda: dtlab.cart([[1, 2]]), "DataFrame"),
        (lambda: dtlab.cart(LOANS, "default"), "Did you mean 'defaults'"),
        (lambda: dtlab.cart(LOANS, prefer="wage"), "no column 'wage'"),
        (lambda: dtlab.cart(LOANS, max_depth=-1), "max_depth must be"),
        (lambda: dtlab.cart(LOANS.assign(defaults=[None] + ["no"] * 9)), "empty in these rows: 1"),
        (lambda: dtlab.cart(LOANS.assign(income=pd.Timestamp(0))), "'income' holds dates"),
        (lambda: dtlab.cart(dtlab.load("least_squares")), "regression_tree"),
        (lambda: dtlab.regression_tree(LOANS), "'defaults' needs finite numbers"),
        (lambda: dtlab.id3(LOANS), r"'income'.*c45.*categorical=\['income'\]"),
        (lambda: dtlab.id3(table_of(x=["a", None], y=[0, 1])), "missing.*'x'.*c45"),
        (lambda: dtlab.explain(dtlab.cart(LOANS), "t99"), "no node 't99'"),
        (lambda: dtlab.entropy([0.5, 0.5]), "counts or shares"),
        (lambda: dtlab.entropy([]), "empty"),
        (lambda: dtlab.information_content(2), "at most 1"),
        (lambda: dtlab.load("peas"), "Did you mean 'pea'"),
        (lambda: dtlab.tree_from_counts([(1, 2), (3,)]), "neither a leaf"),
        (lambda: dtlab.tree_from_dict({"owns_home": {"no": "no"}}, LOANS), "no branch for: yes"),
    ],
)
def test_a_mistake_is_named(slip, words):
    with pytest.raises(DtlabError, match=words):
        slip()


def test_the_way_out_that_id3_names_works():
    assert dtlab.id3(LOANS, categorical=["income"]).n_leaves == 10


def test_small_measures():
    assert [dtlab.information_content(p) for p in (1, 1 / 8, 0)] == [0, 3, float("inf")]
    assert str(dtlab.entropy(["a"])) == "0.0" and dtlab.entropy({"a": 0.5, "b": 0.5}) == 1
    assert dtlab.gain_ratio(table_of(k=["a", "a"], y=[0, 1]), "k") == 0
