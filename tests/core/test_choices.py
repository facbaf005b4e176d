"""Any criterion with any way of branching, and the options that every builder takes."""

import re
import tracemalloc
from functools import partial
from itertools import product

import naive
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import dtlab
from dtlab import DtlabError, explore
from dtlab.core import grow, splits
from dtlab.core.prune import holdout
from dtlab.core.search import scoreboard
from dtlab.wording import speaking

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
CRITERIA = ["gain", "gain_ratio", "gini", "error", "squared_error"]
BRANCHES = ["multiway", "one_against_rest", "groupings"]
each_recipe = pytest.mark.parametrize(("criterion", "branches"), [*product(CRITERIA, BRANCHES)])
BUILDERS = [dtlab.id3, dtlab.c45, dtlab.cart, dtlab.regression_tree, dtlab.j48, dtlab.grow_tree]
each_builder = pytest.mark.parametrize("build", BUILDERS, ids=lambda build: build.__name__)
SIZES = ["S", "M", "L", "XL"]


def table_for(seed, n=40, gaps=0.15, words=False):
    """Few distinct values, so that ties abound."""
    draw = np.random.RandomState(seed)
    cells = {"b": draw.choice(list("pqrst"), n), "d": draw.choice(SIZES, n)}
    table = pd.DataFrame(
        cells if words else {"a": draw.randint(0, 7, n), **cells, "c": draw.rand(n)}
    )
    table = table if words else table.mask(draw.rand(*table.shape) < gaps)
    return table.assign(y=draw.randint(0, 2 + seed % 3, n))


def flat(nested):
    return [x for part in nested for x in (flat(part) if isinstance(part, list) else [part])]


def outline(tree):
    return flat([[node.n_rows, node.feature or node.prediction] for node in tree.walk()])


@each_recipe
@pytest.mark.parametrize("seed", range(12))
def test_the_tree_is_the_naive_growers(criterion, branches, seed):
    table, min_leaf = table_for(seed, gaps=0.15 * (seed % 2)), [0, 0, 3][seed // 4]
    weights = np.random.RandomState(seed).randint(1, 4, len(table)) if seed % 4 > 1 else 1
    options = {"criterion": criterion, "branches": branches, "min_leaf": min_leaf}
    tree = dtlab.grow_tree(table.assign(n=weights), weights="n", max_depth=6, **options)
    rows = [(row, row["n"]) for row in table.assign(n=weights).to_dict("records")]
    assert outline(tree) == approx(flat(naive.grow(rows, "abdc", depth=6, **options)))
    assert min(leaf.n_rows for leaf in tree.leaves) >= min_leaf - 1e-9


@each_recipe
def test_it_explains_draws_steps_and_saves_in_both_languages(criterion, branches, tmp_path):
    table = table_for(1, 25).assign(n=np.arange(25) % 3)
    options = {"weights": "n", "ordinal": {"d": SIZES}, "min_leaf": 2, "empty_branches": True}
    options["prefer_class"] = None if criterion == "squared_error" else 1
    with speaking("zh"):
        tree = dtlab.grow_tree(table, criterion=criterion, branches=branches, **options)
        tree.save(tmp_path / "tree.json")
        loaded = dtlab.load_tree(tmp_path / "tree.json")
        words = [dtlab.explain(each, node.name) for each in (tree, loaded) for node in tree]
        stepper = explore.StepThrough(tree)
        stepper.controls["step"].value = len(tree.nodes)
        assert not stepper.problem and dtlab.to_svg(loaded) == dtlab.to_svg(tree)
        english = set(re.findall("[A-Za-z_]{4,}", f"{tree} {words}"))
    assert english <= {"Gini", "Error", "min_leaf", "min_rows", "prefer", "dtlab"}
    assert (loaded, loaded.recipe) == (tree, tree.recipe) and tree.n_leaves > 2
    assert loaded.predict(table).equals(tree.predict(table))
    for node in tree.inner_nodes:
        scores = dtlab.explain(tree, node.name).scores.query("valid")
        ranking = scores["gain_ratio" if criterion == "gain_ratio" else "gain"]
        assert ranking[node.feature] == approx(ranking.max())


@each_builder
@pytest.mark.parametrize("seed", range(6))
def test_weights_are_repeated_rows(build, seed):
    def both_ways(seed):
        table = table_for(seed, words=build is dtlab.id3)
        n = np.random.RandomState(seed).randint(0, 5, len(table))
        return table.assign(n=n), table.loc[table.index.repeat(n)]

    (counted, repeated), (counted_test, repeated_test) = both_ways(seed), both_ways(seed + 3)
    one, other = build(counted, weights="n"), build(repeated)
    assert outline(one) == approx(outline(other))
    for judge in (dtlab.rep, dtlab.ccp):
        assert outline(judge(one, counted_test).tree) == approx(
            outline(judge(other, repeated_test).tree)
        )
    assert dtlab.error_rate(one, counted_test) == approx(dtlab.error_rate(other, repeated_test))
    if build is not dtlab.j48:
        one = build(counted, weights="n", validation=counted_test, max_leaves=9)
        assert outline(one) == approx(
            outline(build(repeated, validation=repeated_test, max_leaves=9))
        )
    if one.classes:
        matrix = dtlab.confusion_matrix(one, counted_test)
        assert matrix.to_numpy().sum() == len(repeated_test)
        for measure in (dtlab.gain_ratio, dtlab.gini_index, dtlab.conditional_entropy):
            assert measure(counted, "b", weights="n") == approx(measure(repeated, "b"))
        for measure in (dtlab.entropy, dtlab.gini, dtlab.misclassification, dtlab.squared_error):
            assert measure(counted.y, weights=counted.n) == approx(measure(repeated.y))


def test_weights_that_are_not_counts_keep_each_row_in_one_fold():
    table = table_for(0).assign(n=1.5)
    folds = dtlab.cross_validate(dtlab.cart, table, folds=4, weights="n", max_depth=2)
    plain = dtlab.cross_validate(dtlab.cart, table_for(0), folds=4, max_depth=2)
    pd.testing.assert_frame_equal(folds, plain.assign(test_rows=15))


@each_builder
@pytest.mark.parametrize("seed", range(3))
def test_an_ordinal_column_is_cut_as_its_numbers_are(build, seed):
    table = table_for(seed, words=True)[["d", "y"]]
    ordered = table.astype({"d": pd.CategoricalDtype(SIZES, ordered=True)})
    numbers = table.assign(d=table.d.map(SIZES.index))
    tree = build(ordered, ordinal=["d"])
    assert tree == build(table, ordinal={"d": SIZES})
    twin = (dtlab.grow_tree if build is dtlab.id3 else build)(numbers)
    assert outline(tree) == outline(twin) and tree.predict(table).equals(twin.predict(numbers))


def test_an_order_places_a_category_that_no_row_had():
    table = pd.DataFrame({"size": ["S", "S", "L", "XL"], "y": list("aabc")})
    tree = dtlab.cart(table, ordinal={"size": SIZES})
    assert tree.rules() == [
        "IF size ≤ M THEN y = a",
        "IF M < size ≤ L THEN y = b",
        "IF size > L THEN y = c",
    ]
    assert tree.predict({"size": "M"}).item() == "a"
    assert tree.predict_proba({"size": "huge"}).iloc[0].tolist() == [0.5, 0.25, 0.25]


@pytest.mark.parametrize("build", [dtlab.id3, dtlab.c45, dtlab.cart, dtlab.j48])
def test_a_level_vote_goes_to_the_preferred_class(build):
    table = pd.DataFrame({"x": list("pppp"), "y": list("abab")})
    for favourite, answer in ((None, "a"), ("b", "b")):
        tree = build(table, prefer_class=favourite)
        assert {tree.root.prediction, *tree.predict(table)} == {answer}
        assert "The vote is level (a, b)" in repr(dtlab.explain(tree))
    assert build(table.assign(y=list("aaab")), prefer_class="b").root.prediction == "a"


def test_an_empty_branch_answers_as_its_parent():
    table = pd.DataFrame({"u": list("ppqqq"), "v": list("xyxyz"), "y": [1, 3, 9, 9, 9]})
    for criterion, answer in (("squared_error", 2), ("gini", 1)):
        tree = dtlab.grow_tree(table, criterion=criterion, empty_branches=True)
        (empty,) = [leaf for leaf in tree.leaves if not leaf.n_rows]
        assert empty.prediction == tree.predict({"u": "p", "v": "z"}).item() == answer
    assert "came from a level vote" in repr(dtlab.explain(tree, empty.name))


def test_rules_drop_the_conditions_that_others_imply():
    table = pd.DataFrame({"size": SIZES[:3] * 2 + ["S"], "y": list("abcabca")})
    assert dtlab.cart(table).rules() == [
        "IF size = S THEN y = a",
        "IF size = L THEN y = c",
        "IF size ≠ S AND size ≠ L THEN y = b",
    ]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("subsets", [False, True])
def test_a_rule_covers_exactly_its_leafs_rows(seed, subsets):
    table = table_for(seed, 80, gaps=0)
    tree = dtlab.cart(table, subsets=subsets)
    data = tree.data
    for leaf in tree.leaves:
        meets = [splits.branches([s], data.x, data.all_rows) == b for s, b in tree.conditions(leaf)]
        assert np.flatnonzero(np.all(meets, axis=0)).tolist() == tree.rows_at(leaf).at.tolist()
        for name in "bd":
            signs = re.findall(rf"\b{name} ([=≠∈∉])", tree.rule(leaf))
            assert len(signs) == 1 or not {"=", "∈"} & set(signs)


TABLE = table_for(0, 6, words=True)


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        (TABLE, {"criterion": "entropy"}, "criterion cannot be 'entropy'.*gain_ratio"),
        (TABLE, {"branches": "grouping"}, "Did you mean 'groupings'"),
        (TABLE, {"max_dept": 2}, "Did you mean 'max_depth'"),
        (TABLE, {"weights": "count"}, "no column 'count'"),
        (TABLE, {"weights": [1] * 6}, "name of a column"),
        (TABLE, {"weights": "b"}, "'b' needs finite numbers"),
        (TABLE, {"weights": "y", "target": "y"}, "both the target and the weights"),
        (TABLE.assign(n=[1, 1, -1, 1, 1, 1]), {"weights": "n"}, "row 2 holds '-1'"),
        (TABLE.assign(n=[1, None, 1, 1, 1, 1]), {"weights": "n"}, "row 1 holds"),
        (TABLE.assign(n=0), {"weights": "n"}, "all zero"),
        (TABLE.assign(n=1 / 6), {"weights": "n"}, "add up to only 1"),
        (TABLE, {"min_leaf": -1}, "min_leaf must be"),
        (TABLE, {"ordinal": ["d"]}, "'d' needs an order"),
        (TABLE, {"ordinal": {"d": ["XS"]}}, "order of 'd' lacks"),
        (TABLE, {"prefer_class": "yes"}, "no row has.*0, 1"),
        (TABLE, {"prefer_class": 1, "criterion": "squared_error"}, "no classes"),
    ],
)
def test_a_mistake_is_named(table, options, words):
    with pytest.raises(DtlabError, match=words):
        dtlab.grow_tree(table, **options)


@pytest.mark.parametrize(
    "build", [dtlab.c45, dtlab.j48, partial(dtlab.regression_tree, max_depth=7)]
)
def test_working_in_small_parts_changes_nothing(build, monkeypatch):
    table = table_for(1, 150)
    tree = build(table)
    answers = tree.router.answer(tree.data.x)
    steps = dtlab.rep(tree, table_for(2, 60)).steps
    monkeypatch.setattr(splits, "MOST_AT_ONCE", 30)
    monkeypatch.setattr(scoreboard, "BATCH", 20)
    monkeypatch.setattr(holdout, "MOST_KEPT", 100)
    pd.testing.assert_frame_equal(dtlab.rep(tree, table_for(2, 60)).steps, steps)
    assert build(table).rules() == tree.rules()
    np.testing.assert_allclose(tree.router.answer(tree.data.x), answers)


def test_nodes_of_very_different_scales_do_not_disturb_each_other():
    small = table_for(2, 60, gaps=0).assign(group=1)
    large = table_for(5, 60, gaps=0).assign(group=0)
    both = pd.concat([large.assign(y=1e9 + large.y * 1e6 / 7), small.assign(y=small.y * 1e-4)])
    tree, alone = (dtlab.regression_tree(table, "y") for table in (both, small))
    below = tree.walk(tree.children(tree.root)[1])
    assert [(n.feature, n.n_rows) for n in below] == [(n.feature, n.n_rows) for n in alone.walk()]


def test_gaps_and_many_categories_stay_within_memory():
    draw = np.random.RandomState(0)
    table = pd.DataFrame(draw.randint(100, size=(6_000, 4)).astype(str))
    table = table.mask(draw.rand(*table.shape) < 0.2).assign(y=draw.randint(2, size=len(table)))
    tracemalloc.start()
    dtlab.c45(table).predict(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 120e6


def test_too_many_nodes_or_classes_name_their_column(monkeypatch):
    with pytest.raises(DtlabError, match="'id' has 10,001 classes"):
        dtlab.cart(pd.DataFrame({"x": range(10_001), "id": range(10_001)}))
    monkeypatch.setattr(grow, "MOST_NODES", 10)
    line = pd.DataFrame({"x": range(40), "y": np.arange(40.0)})
    assert len(dtlab.regression_tree(line).nodes) == 79  # up to twice the rows is always allowed
    towns = pd.DataFrame({"half": np.arange(40) // 20, "town": np.arange(40).astype(str)})
    table = towns.assign(y=towns.half * 2 + np.arange(40) % 2)
    with pytest.raises(DtlabError, match="more than 80 nodes, and column 'town' makes"):
        dtlab.c45(table, empty_branches=True)


def test_long_work_reports_its_progress(monkeypatch, capsys):
    monkeypatch.setattr("dtlab.core.evaluate.PATIENCE", 0)
    tree = dtlab.cart(table_for(0))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(grow, "PATIENCE", 0)
    dtlab.ccp(tree, folds=2)
    said = capsys.readouterr()
    assert "Fold 2 of 2 is done" in said.out and said.err.endswith(
        "100% of the rows are in leaves.\n"
    )


@pytest.mark.parametrize("order", [{"S", "M", "L"}, {"L": 2, "S": 0, "M": 1}, 3])
def test_an_order_is_a_list(order):
    table = pd.DataFrame({"size": [*"SML"], "y": [*"aab"]})
    with pytest.raises(dtlab.DtlabError, match="needs an order"):
        dtlab.cart(table, ordinal={"size": order})


def test_min_ratio_is_for_the_gain_ratio_alone():
    with pytest.raises(dtlab.DtlabError, match="use min_gain"):
        dtlab.grow_tree(dtlab.load("loan_default"), criterion="gini", min_ratio=0.5)
