from functools import partial

import numpy as np
import pandas as pd
import pytest

import dtlab
from dtlab import DtlabError, load
from dtlab.core import evaluate

PENGUINS = load("penguins")


def test_a_split_is_seeded_whole_and_stratified():
    training, test = dtlab.split_table(PENGUINS, test=0.25, seed=3)
    assert sorted([*training.index, *test.index]) == PENGUINS.index.tolist()
    assert test["species"].value_counts().to_dict() == {"Adelie": 38, "Gentoo": 31, "Chinstrap": 17}
    assert test.equals(dtlab.split_table(PENGUINS, test=0.25, seed=3)[1])
    assert not test.equals(dtlab.split_table(PENGUINS, test=0.25, seed=4)[1])


def test_a_split_of_measurements_varies_with_the_seed():
    table = load("least_squares")
    assert len({tuple(dtlab.split_table(table, seed=s)[1].index) for s in range(5)}) > 3


@pytest.mark.parametrize("test", [0, 1, 30, "half"])
def test_the_test_share_is_checked(test):
    with pytest.raises(DtlabError, match="test"):
        dtlab.split_table(PENGUINS, test=test)


def test_error_rate():
    tree = dtlab.cart(load("loan_default"))
    assert dtlab.error_rate(tree, load("loan_default_test")) == pytest.approx(1 / 3)
    points = load("least_squares")
    stump = dtlab.regression_tree(points, max_depth=1)
    assert dtlab.error_rate(stump, points) == pytest.approx(1.9300 / 10, abs=1e-5)


def test_confusion_matrix_counts_every_row_even_of_a_new_class():
    tree = dtlab.cart(PENGUINS[PENGUINS["species"] != "Chinstrap"], max_depth=1)
    expected = pd.crosstab(PENGUINS["species"], tree.predict(PENGUINS))
    assert dtlab.confusion_matrix(tree, PENGUINS).to_dict() == expected.to_dict()


def test_leaving_one_out_matches_a_plain_loop():
    table = load("dragon_boat")
    wrong = [
        dtlab.id3(table.drop(i)).predict(table.loc[[i]])[i] != table.loc[i, "race"]
        for i in table.index
    ]
    folds = dtlab.cross_validate(dtlab.id3, table, folds=14)
    assert folds["test_error"].sum() == sum(wrong) > 0


def test_cross_validation_passes_options_and_target_and_takes_a_pruning():
    def pruned(rows, **options):
        assert rows.columns[-1] == "island"
        return dtlab.pep(dtlab.cart(rows, **options))

    folds = dtlab.cross_validate(pruned, PENGUINS, "island", folds=3, max_depth=1)
    assert folds["leaves"].tolist() == [2, 2, 2]
    assert folds["test_rows"].sum() == len(PENGUINS)


def test_a_fold_that_holds_only_an_unseen_class():
    table = pd.DataFrame({"x": [1, 2, 3], "y": ["a", "b", "c"]})
    assert dtlab.cross_validate(dtlab.cart, table, folds=3)["test_error"].tolist() == [1, 1, 1]


@pytest.mark.parametrize(("patience", "lines"), [(np.inf, 0), (-1, 3)])
def test_only_a_long_run_reports_progress(monkeypatch, capsys, patience, lines):
    monkeypatch.setattr(evaluate, "PATIENCE", patience)
    dtlab.cross_validate(dtlab.id3, load("cold"), folds=3)
    assert capsys.readouterr().out.count("of 3 is done") == lines


def test_importance_is_the_share_of_impurity_removed():
    # The tree ends pure, so the root's gain is its share of H(D).
    importance = dtlab.feature_importance(dtlab.id3(load("dragon_boat")))
    assert importance["weather"] == pytest.approx(0.24675 / 0.94029, abs=1e-4)
    assert importance["temperature"] == 0
    assert importance.sum() == pytest.approx(1)


def test_shuffling_exposes_a_column_that_was_only_memorised():
    random = np.random.RandomState(0)
    table = pd.DataFrame({"summand": random.randint(2, size=2000), "noise": random.rand(2000)})
    table["y"] = table["summand"] ^ (random.rand(2000) < 0.2)
    training, test = dtlab.split_table(table)
    tree = dtlab.cart(training)
    assert dtlab.feature_importance(tree)["noise"] > 0.5
    shuffled = dtlab.feature_importance(tree, test)
    assert abs(shuffled["noise"]) < 0.04 < 0.1 < shuffled["summand"]


def test_folds_of_counts_are_those_of_the_repeated_rows():
    counts = pd.DataFrame({"a": [*"xxyyzzz"], "y": [*"pqpqpqq"], "n": [40, 10, 5, 45, 30, 2, 0]})
    repeated = counts.loc[counts.index.repeat(counts.n), ["a", "y"]]
    expected = dtlab.cross_validate(dtlab.cart, repeated, folds=3)
    for algorithm, options in (
        (dtlab.cart, {"weights": "n"}),
        (partial(dtlab.cart, weights="n"), {}),
    ):
        found = dtlab.cross_validate(algorithm, counts, folds=3, **options)
        pd.testing.assert_frame_equal(found, expected)
    errors = dtlab.ccp(dtlab.cart(counts, weights="n"), folds=3).errors
    assert errors == pytest.approx(dtlab.ccp(dtlab.cart(repeated), folds=3).errors)
    with pytest.raises(dtlab.DtlabError, match="at most 10,000,000"):
        dtlab.cross_validate(dtlab.cart, counts.assign(n=10**9), weights="n")


def test_a_fold_may_take_the_only_row_of_the_preferred_class():
    table = pd.DataFrame({"x": range(9), "y": [*"aaaabbbbc"]})
    assert dtlab.cross_validate(dtlab.cart, table, folds=3, prefer_class="c").test_rows.sum() == 9
    with pytest.raises(dtlab.DtlabError, match="no row has"):
        dtlab.cross_validate(dtlab.cart, table, folds=3, prefer_class="d")


def test_your_own_algorithm_may_have_an_option_called_weights():
    def mine(table, weights):
        return dtlab.cart(table, max_depth=len(weights))

    loans = dtlab.load("loan_default")
    expected = dtlab.cross_validate(dtlab.cart, loans, folds=2, max_depth=1)
    assert dtlab.cross_validate(mine, loans, folds=2, weights={"yes": 3}).equals(expected)
