"""Trees as an exam gives them."""

import pandas as pd
import pytest

import dtlab
from dtlab import DtlabError, explore, tree_from_dict
from dtlab.wording import speaking

LOANS = dtlab.load("loan_default")
INCOME = {"income": {"< 80": "no", ">= 80": "yes"}}
GIVEN = {
    "owns_home": {
        "yes": "no",
        "no": {"marital_status": {"married": "no", ("single", "divorced"): INCOME}},
    }
}
SALARY = {"years": {"<4.5": 5.11, "≥4.5": {"hits < 117.5": {"yes": 6.0, "no": 6.74}}}}
SQUARES = dtlab.load("least_squares")
TREES = {
    "no table": lambda: tree_from_dict(GIVEN),
    "values": lambda: tree_from_dict(SALARY, target="salary"),
    "a table": lambda: tree_from_dict(GIVEN, LOANS),
    "few rows": lambda: tree_from_dict(GIVEN, LOANS.head(1), empty_branches=True),
    "not the majority": lambda: tree_from_dict({"owns_home": {"yes": "yes", "no": "maybe"}}, LOANS),
    "not the mean": lambda: tree_from_dict({SQUARES.columns[0]: {"<= 5": 5, "> 5": 8.25}}, SQUARES),
    "one leaf": lambda: tree_from_dict("no"),
}


@pytest.mark.parametrize("name", ["no table", "a table", "few rows"])
def test_the_tree_answers_as_it_was_written(name):
    tree = TREES[name]()
    assert tree.predict(LOANS).tolist() == LOANS.defaults.tolist()
    assert (tree.n_leaves, dtlab.error_rate(tree, LOANS)) == (4, 0)
    assert dtlab.confusion_matrix(tree, LOANS).to_numpy().trace() == 10
    assert any("AND income ≥ 80 THEN" in rule for rule in tree.rules())
    assert (
        tree.predict({"owns_home": "no", "marital_status": "single", "income": 80}).item() == "yes"
    )


@pytest.mark.parametrize(
    ("nested", "at_three"),
    [
        ({"x": {"<= 3": "a", "> 3": "b"}}, "a"),
        ({"x": {">3": "b", "≤3.0": "a"}}, "a"),
        ({"x": {"＜３": "a", "≥ 3": "b"}}, "b"),
        ({"x <= 3": {True: "a", False: "b"}}, "a"),
        ({"x>=3?": {"Yes": "b", "No": "a"}}, "b"),
        ({"x > 3": {"否": "a", "是": "b"}}, "a"),
    ],
)
def test_a_threshold_as_people_type_it(nested, at_three):
    table = pd.DataFrame({"x": [2, 3, 4], "y": list("abb")})
    for tree in (tree_from_dict(nested), tree_from_dict(nested, table)):
        assert tree.predict(table).tolist() == ["a", at_three, "b"]


def test_categories_that_look_like_thresholds_stay_categories():
    table = pd.DataFrame({"age": ["<=30", "31...40", ">40"], "buys": ["no", "yes", "no"]})
    nested = {"age": dict(zip(table.age, table.buys, strict=True))}
    assert tree_from_dict(nested).n_leaves == tree_from_dict(nested, table).n_leaves == 3


def test_values_make_a_regression_tree():
    tree = TREES["values"]()
    players = pd.DataFrame({"years": [4, 4.5, 9, 9], "hits": [200, 117, 117.5, None]})
    assert tree.predict(players).tolist() == pytest.approx([5.11, 6, 6.74, 6.37])
    assert "(0.5)" in repr(tree.path(players.loc[3])) and "rows" not in dtlab.to_svg(tree)
    tree, (x, y) = TREES["not the mean"](), SQUARES.to_numpy().T
    assert tree.leaves[0].error == pytest.approx(((y[x <= 5] - 5) ** 2).sum())
    assert "says 5, as it was given" in repr(dtlab.explain(tree, "t2"))


def test_a_leaf_need_not_be_its_rows_majority():
    tree = TREES["not the majority"]()
    assert tree.predict(LOANS).tolist() == LOANS.owns_home.replace("no", "maybe").tolist()
    assert sum(leaf.error for leaf in tree.leaves) == 10
    assert "as it was given" in repr(dtlab.explain(tree, "t3"))
    assert dtlab.rep(tree, LOANS).tree.n_leaves == 1


def test_a_branch_that_no_row_takes_is_left_out_unless_it_is_asked_for(tmp_path):
    nested = {"owns_home": {"yes": "no", "no": "no", "shared": "no"}}
    tree = tree_from_dict(nested, LOANS)
    assert (tree.n_leaves, tree_from_dict(nested, LOANS, empty_branches=True).n_leaves) == (2, 3)
    tree.save(tmp_path / "tree.json")
    assert dtlab.load_tree(tmp_path / "tree.json") == tree


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", TREES)
def test_it_explains_draws_steps_and_saves(name, lang, tmp_path):
    with speaking(lang):
        tree = TREES[name]()
        tree.save(tmp_path / "tree.json")
        loaded, stepper = dtlab.load_tree(tmp_path / "tree.json"), explore.StepThrough(tree)
        assert loaded == tree and dtlab.to_svg(loaded) == dtlab.to_svg(tree)
        assert not explore.AskTheTree(tree).problem
        for step, node in enumerate(tree, 1):
            stepper.controls["step"].value = step
            assert not stepper.problem and node.name in repr(dtlab.explain(loaded, node.name))


@pytest.mark.parametrize(
    ("nested", "table", "words"),
    [
        ({"income": {"< 80": "no", "> 80": "yes"}}, None, "meet at one number"),
        ({"income": {"<= 80": "no", "> 90": "yes"}}, LOANS, "meet at one number"),
        ({"incom": {"<= 80": "no", "> 80": "yes"}}, LOANS, "Did you mean 'income'"),
        ({"income": {"low": INCOME, "high": "no"}}, None, "cut at a number in one place"),
        ({"a": {("p", "q"): "no", "q": "yes"}}, None, "one branch"),
        ({"a": {"p": ["no"]}}, None, "one label or number"),
        ({"a": {}}, None, "An inner node is"),
        ({"owns_home": {"yes": "No", "no": "yes"}}, LOANS, "where the table has 'no'"),
        ({"defaults": {"yes": "yes", "no": "no"}}, LOANS, "is the target"),
    ],
)
def test_a_mistake_is_named(nested, table, words):
    with pytest.raises(DtlabError, match=words):
        tree_from_dict(nested, table)


@pytest.mark.parametrize("prune", [dtlab.pep, dtlab.ccp, dtlab.ebp, lambda t: dtlab.rep(t, LOANS)])
def test_a_tree_with_no_counts_is_not_pruned_by_guesswork(prune):
    with pytest.raises(DtlabError, match="Give tree_from_dict the table"):
        prune(tree_from_dict(GIVEN))


def test_a_tree_with_no_counts_does_not_guess_where_a_value_has_no_branch():
    tree = dtlab.tree_from_dict(
        {"home": {"yes": "no", "no": {"income": {"<=80K": "a", ">80K": "b"}}}}
    )
    assert tree.predict({"home": "yes", "income": 85}).tolist() == ["no"]
    row = pd.DataFrame({"home": ["no"], "income": [85], "y": ["b"]})
    for ask in (tree.predict, tree.predict_proba, tree.path, lambda t: dtlab.error_rate(tree, t)):
        with pytest.raises(dtlab.DtlabError, match="'income' is '85'.*<=80K, >80K"):
            ask(row)


def test_a_table_of_counts_gives_the_tree_of_its_repeated_rows():
    counts = [(5, 40), (0, 15), (10, 5), (45, 0), (10, 5), (25, 0), (5, 20), (0, 15)]
    rows = [
        (i // 4, i // 2 % 2, i % 2, name, n)
        for i, pair in enumerate(counts)
        for name, n in zip(("C1", "C2"), pair, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["X", "Y", "Z", "class", "count"])
    nested = {"X": {0: {"Y": {0: "C2", 1: "C1"}}, 1: {"Y": {0: "C1", 1: "C2"}}}}
    tree = dtlab.tree_from_dict(nested, table, weights="count")
    repeated = table.loc[table.index.repeat(table["count"])].drop(columns="count")
    assert tree == dtlab.tree_from_dict(nested, repeated)
    bare = dtlab.tree_from_dict(nested, weights="count")
    assert [dtlab.error_rate(each, table) for each in (tree, bare)] == pytest.approx([0.1, 0.1])
    with pytest.raises(dtlab.DtlabError, match="holds the weights"):
        dtlab.tree_from_dict({"count": {"<= 1": "C1", "> 1": "C2"}}, table, weights="count")
