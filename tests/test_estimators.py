"""The optional scikit-learn estimators."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from seeded import messy_table

import dtlab

pytest.importorskip("sklearn")
from sklearn.compose import make_column_transformer  # noqa: E402
from sklearn.impute import SimpleImputer  # noqa: E402
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402
from sklearn.utils import estimator_checks  # noqa: E402

from dtlab.estimators import TreeClassifier, TreeRegressor  # noqa: E402

CHECKED = [TreeClassifier(), TreeClassifier("c45"), TreeClassifier("j48"), TreeRegressor()]


def parts(table):
    return table.iloc[:, :-1], table.iloc[:, -1]


@estimator_checks.parametrize_with_checks(CHECKED)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", CHECKED, ids=repr)
def test_column_names_are_checked_as_scikit_learn_does(estimator):
    estimator_checks.check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c45", "j48"])
def test_the_fitted_tree_is_dtlabs_own(algorithm):
    table = dtlab.load("dragon_boat") if algorithm == "id3" else messy_table(1)
    x, y = parts(table)
    model, tree = TreeClassifier(algorithm).fit(x, y), getattr(dtlab, algorithm)(table)
    assert model.tree_ == tree
    assert model.predict(x).tolist() == tree.predict(x).tolist()
    assert model.predict_proba(x) == pytest.approx(tree.predict_proba(x).to_numpy())
    assert list(x.columns) == list(table.columns[:-1])


def test_cross_val_score_takes_text_and_empty_cells():
    table, folds = messy_table(2, classes=0), KFold(3)
    by_hand = []
    for train, test in folds.split(table):
        answers = dtlab.regression_tree(table.iloc[train], max_depth=2).predict(table.iloc[test])
        by_hand.append(-np.mean((answers - table.y.iloc[test]) ** 2))
    model, scoring = TreeRegressor(max_depth=2), "neg_mean_squared_error"
    assert cross_val_score(model, *parts(table), cv=folds, scoring=scoring) == pytest.approx(
        by_hand
    )


def test_a_grid_search_over_a_pipeline():
    fill = make_column_transformer((SimpleImputer(), ["a", "c"]), remainder="passthrough")
    pipeline = make_pipeline(fill.set_output(transform="pandas"), TreeClassifier())
    grid = [
        {"treeclassifier__max_depth": np.array([0, 3])},
        {"treeclassifier__algorithm": ["j48"], "treeclassifier__confidence": [0.1, 0.25]},
    ]
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise")
    stump, *others = search.fit(*parts(messy_table(3, 300, 2))).cv_results_["mean_test_score"]
    assert stump == pytest.approx(0.5) and min(others) > 0.6


def test_alpha_prunes():
    table = messy_table(4)
    model = TreeClassifier(alpha=0.02, cost="impurity").fit(*parts(table))
    assert model.tree_ == dtlab.ccp(dtlab.cart(table), alpha=0.02, cost="impurity").tree
    assert model.tree_.n_leaves < dtlab.cart(table).n_leaves


def test_labels_go_by_position_and_may_share_a_columns_name():
    x = pd.DataFrame({"y": ["a", "b", "a", "b"]}, index=[7, 7, 5, 1])
    y = pd.Series([True, False, True, False], name="y")
    assert TreeClassifier().fit(x, y).predict(x).tolist() == y.tolist()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"algorithm": "c4.5"}, "Did you mean 'c45'"),
        ({"algorithm": "j48", "max_depth": 2}, "j48 has no setting max_depth"),
        ({"categorical": ["z"]}, "no column 'z'"),
    ],
)
def test_a_wrong_setting_is_named(settings, words):
    with pytest.raises(dtlab.DtlabError, match=words):
        TreeClassifier(**settings).fit(*parts(messy_table(0)))


def test_dtlab_does_without_scikit_learn():
    script = (
        "import sys; sys.modules['sklearn'] = None; import dtlab; "
        "print(dtlab.j48(dtlab.load('dragon_boat')).n_leaves); import dtlab.estimators"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.strip() == "5"
    assert "pip install -U scikit-learn" in run.stderr


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_importances_weights_and_criteria_are_scikit_learns(criterion):
    from sklearn.tree import DecisionTreeClassifier

    draw = np.random.RandomState(0)
    x = draw.randint(0, 500, (300, 4)).astype(float)
    y, weights = x[:, 0] + x[:, 2] + 300 * draw.rand(300) > 650, draw.rand(300) / 300
    ours, theirs = (
        kind(criterion=criterion, max_depth=2).fit(x, y, sample_weight=weights)
        for kind in (TreeClassifier, DecisionTreeClassifier)
    )
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)
    assert ours.predict_proba(x) == pytest.approx(theirs.predict_proba(x))


def test_the_algorithm_branches_and_the_criterion_chooses():
    melons = dtlab.load("watermelon")
    x, y = melons.iloc[:, :-1], melons.ripe
    assert TreeClassifier("c45", criterion="gain").fit(x, y).tree_ == dtlab.grow_tree(melons)
    with pytest.raises(dtlab.DtlabError, match="j48 has no setting criterion"):
        TreeClassifier("j48", criterion="gini").fit(x, y)
    with pytest.raises(dtlab.DtlabError, match="criterion cannot be"):
        TreeClassifier(criterion="squared_error").fit(x, y)


def test_boosting_improves_on_a_stump():
    from sklearn.ensemble import AdaBoostClassifier

    table, stump = dtlab.generate(200, noise=0, shape="diagonal"), TreeClassifier(max_depth=1)
    x, y = table.iloc[:, :-1], table.label
    assert stump.fit(x, y).score(x, y) < 0.9 < AdaBoostClassifier(stump).fit(x, y).score(x, y)
