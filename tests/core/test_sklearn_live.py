"""dtlab beside the installed scikit-learn, on seeded random tables."""

import numpy as np
import pandas as pd
import pytest

import dtlab
from dtlab.core.recipe import Recipe
from dtlab.core.search import candidates
from dtlab.core.tables import Rows, encode

sklearn_tree = pytest.importorskip("sklearn.tree")


def random_table(seed, classes):
    """Multiples of 1/64, which scikit-learn's 32-bit floats hold exactly."""
    rng = np.random.RandomState(seed)
    n, width = rng.randint(60, 400), rng.randint(1, 7)
    x = (rng.normal(size=(n, width)) * rng.choice([2, 20, 2000], width)).round() / 64
    score = np.sin(2 * x / x.std(axis=0)).sum(axis=1) + rng.normal(size=n) * 0.6
    y = pd.qcut(score, classes, labels=False) if classes else score
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def peer(table, criterion, weights=None, **options):
    regression = criterion == "squared_error"
    kind = sklearn_tree.DecisionTreeRegressor if regression else sklearn_tree.DecisionTreeClassifier
    model = kind(criterion=criterion, random_state=0, **options)
    return model.fit(table.iloc[:, :-1], table.y, sample_weight=weights)


def stump_gain(model):
    nodes = model.tree_
    root, *sides = nodes.impurity * nodes.weighted_n_node_samples
    return (root - sum(sides)) / nodes.weighted_n_node_samples[0]


def recipe_for(criterion):
    return Recipe("", criterion.replace("entropy", "gain"), "one_against_rest")


def ours(table, criterion, **options):
    return dtlab.grow_tree(table, criterion=criterion.replace("entropy", "gain"), **options)


KINDS = [("gini", 2), ("gini", 4), ("entropy", 2), ("entropy", 3), ("squared_error", 0)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("criterion", "classes"), KINDS)
def test_every_split_of_a_full_tree_is_as_good_as_scikit_learns(criterion, classes, seed):
    table = random_table(seed, classes).head(120)
    tree = ours(table, criterion)
    for node in tree.inner_nodes:
        here = table.iloc[tree.rows_at(node).at]
        side = (here[node.feature] > node.split.threshold).astype(int)
        made = peer(pd.DataFrame({"side": side, "y": here.y}), criterion, max_depth=1)
        best = peer(here, criterion, max_depth=1)
        assert stump_gain(made) == pytest.approx(stump_gain(best), abs=1e-10)


@pytest.mark.parametrize("min_leaf", [1, 12])
@pytest.mark.parametrize(("criterion", "classes"), KINDS)
def test_without_ties_the_trees_paths_and_pruned_trees_are_the_same(criterion, classes, min_leaf):
    compared = 0
    for seed in range(25):
        table = random_table(seed, classes)
        tree = ours(table, criterion, max_depth=4, min_rows=30, min_leaf=min_leaf)
        if any(has_a_tie(tree, node) for node in tree.inner_nodes):
            continue
        compared += 1
        options = {"max_depth": 4, "min_samples_split": 30, "min_samples_leaf": min_leaf}
        model, x = peer(table, criterion, **options), table.iloc[:, :-1]
        new = x + 1 / 256
        assert tree.predict(new).tolist() == pytest.approx(model.predict(new).tolist())

        path = model.cost_complexity_pruning_path(x, table.y)
        pruning = dtlab.ccp(tree, cost="impurity")
        assert pruning.alphas == pytest.approx(path.ccp_alphas)
        assert pruning.steps.cost.tolist() == pytest.approx(path.impurities)
        alpha = path.ccp_alphas.mean() * 1.001
        pruned = dtlab.ccp(tree, alpha=alpha, cost="impurity").tree
        assert pruned.n_leaves == peer(table, criterion, ccp_alpha=alpha, **options).get_n_leaves()
    assert compared >= 10


def has_a_tie(tree, node):
    found = candidates(tree.data, tree.rows_at(node), tree.recipe)
    gains = np.concatenate([candidate.gains for candidate in found if candidate.valid])
    return (gains >= gains.max() - 1e-9).sum() > 1


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("criterion", "classes"), KINDS)
def test_weighted_rows_with_empty_cells_score_as_the_known_rows_do(criterion, classes, seed):
    table, rng = random_table(seed, classes), np.random.RandomState(seed)
    table.iloc[:, :-1] = table.iloc[:, :-1].mask(rng.uniform(size=table.shape)[:, 1:] < 0.2)
    weights = rng.uniform(0.01, 1, len(table))
    data = encode(table, regression=not classes)
    found = candidates(data, Rows.of(np.arange(len(table)), weights), recipe_for(criterion))
    assert len(found) == len(data.columns)
    for candidate in found:
        known = table[candidate.column.name].notna().to_numpy()
        model = peer(
            table[[candidate.column.name, "y"]][known], criterion, weights[known], max_depth=1
        )
        assert candidate.gain == pytest.approx(
            stump_gain(model) * weights[known].sum() / weights.sum()
        )
        assert candidate.split.threshold == model.tree_.threshold[0]
