"""Each quick method against the slow one that it replaces, with empty cells and weights."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from seeded import messy_table

import dtlab
from dtlab.core.search import candidates, scoreboard
from dtlab.core.splits import MISSING, NO_BRANCH, Subset, branches
from dtlab.core.tables import Rows, encode_rows
from dtlab.explanations.split import Trial

# Any warning is a fault, except for sockets that earlier tests' kernels left to the collector.
pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def binary_tree(table, **options):
    return (dtlab.regression_tree if table.y.dtype == float else dtlab.cart)(table, **options)


def some_trees(seed):
    table, numbers = messy_table(seed, 70), messy_table(seed, 70, classes=0)
    yield table, dtlab.c45(table)
    yield table, dtlab.j48(table, prune=False)
    yield table, dtlab.cart(table, subsets=True)
    yield numbers, dtlab.regression_tree(numbers, max_depth=5)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_the_best_grouping_is_the_best_of_all(classes, seed):
    tree = binary_tree(messy_table(seed, 150, classes), subsets=True, max_depth=0)
    rows = Rows.of(np.arange(150), np.random.RandomState(seed).uniform(0.01, 1, 150))
    found = candidates(tree.data, rows, tree.recipe)[1]
    groups = [group for size in (1, 2, 3) for group in combinations(range(7), size)]
    best = max(Trial.on(tree, Subset(found.column, group), rows).gain for group in groups)
    assert found.by_order == (classes < 3)
    assert found.gain == pytest.approx(best)
    assert Trial.on(tree, found.split, rows).gain == pytest.approx(best)


@pytest.mark.parametrize("labels", [("no", "yes"), (0.5, 7.5)])
def test_two_hundred_categories_are_grouped_exactly(labels):
    side = np.random.RandomState(0).randint(2, size=200)
    table = pd.DataFrame({"town": [f"t{i}" for i in range(200)], "y": np.take(labels, side)})
    tree = binary_tree(table, subsets=True)
    assert tree.n_leaves == 2 and tree.predict(table).tolist() == table.y.tolist()
    assert "only 199 ways" in repr(dtlab.explain(tree))


def test_three_classes_are_searched_up_to_fifteen_categories():
    table = pd.DataFrame({"town": [f"t{i}" for i in range(16)], "y": [i % 3 for i in range(16)]})
    assert dtlab.cart(table.head(15), subsets=True).n_leaves == 3
    with pytest.raises(dtlab.DtlabError, match="'town' has 16 categories.*up to 15"):
        dtlab.cart(table, subsets=True)


@pytest.mark.parametrize("seed", range(2))
def test_every_way_to_split_gains_what_counting_afresh_gives(seed, monkeypatch):
    monkeypatch.setattr(scoreboard, "BLOCK", 100)  # several blocks, one of them short
    for _, tree in some_trees(seed):
        rows = Rows.of(np.arange(10, 60), np.random.RandomState(seed).uniform(0.01, 1, 50))
        for found in candidates(tree.data, rows, tree.recipe):
            for way in np.flatnonzero(np.isfinite(found.gains)):
                slow = Trial.on(tree, found.split_at(way), rows).gain
                assert found.gains[way] == pytest.approx(slow, abs=1e-12)


def test_a_column_with_no_values_is_passed_over():
    table = messy_table(0)
    padded = pd.DataFrame({"text": None, "number": np.nan}, table.index).join(table)
    for grower in (dtlab.cart, dtlab.c45, dtlab.j48):
        assert grower(padded).rules() == grower(table).rules()
        assert grower(padded[["text", "y"]]).n_leaves == 1


def answer_slowly(tree, node, x):
    if not node.n_rows:
        node, branch = tree[node.parent], NO_BRANCH
    else:
        branch = branches([node.split], x, Rows.first(1))[0] if node.split else NO_BRANCH
    if branch == NO_BRANCH:
        return np.divide(node.counts, node.n_rows) if node.counts else np.array([node.prediction])
    children = tree.children(node)
    if branch == MISSING:
        return sum(c.n_rows / node.n_rows * answer_slowly(tree, c, x) for c in children)
    return answer_slowly(tree, children[branch], x)


@pytest.mark.parametrize("seed", range(3))
def test_rows_sent_down_together_get_the_answers_of_rows_sent_alone(seed):
    new = messy_table(seed + 50, 60, missing=0.3).replace({"b": {"q": "unheard of"}})
    for _, tree in some_trees(seed):
        x = encode_rows(new, tree.columns, tree.columns)
        slow = [answer_slowly(tree, tree.root, x[:, [i]]) for i in range(len(new))]
        np.testing.assert_allclose(tree.router.answer(x), slow, atol=1e-12)


def cheapest(tree, node, alpha):
    """The least R(T) + α · leaves of any pruning, and the fewest leaves that reach it."""
    as_leaf = node.error / tree.root.n_rows + alpha
    below = [cheapest(tree, child, alpha) for child in tree.children(node)]
    cost, leaves = np.sum(below, axis=0) if below else (as_leaf, 1)
    return (as_leaf, 1) if as_leaf <= cost + 1e-12 else (cost, leaves)


@pytest.mark.parametrize("seed", range(3))
def test_ccp_finds_the_cheapest_tree_for_every_alpha(seed):
    for _, tree in some_trees(seed):
        alphas = np.unique(dtlab.ccp(tree).alphas)
        for alpha in [*alphas, *(alphas[:-1] + alphas[1:]) / 2, alphas[-1] + 1]:
            chosen = dtlab.ccp(tree, alpha=alpha).tree
            assert chosen.n_leaves == cheapest(tree, tree.root, alpha)[1]


@pytest.mark.parametrize("seed", range(2))
def test_ccps_validation_errors_are_those_of_predicting_with_each_tree(seed):
    for _, tree in some_trees(seed):
        new = messy_table(seed + 50, 60, len(tree.classes), missing=0.3)
        pruning = dtlab.ccp(tree, new)
        answers = [each.predict(new) for each in pruning.trees]
        slow = [np.mean(a != new.y if tree.classes else (a - new.y) ** 2) for a in answers]
        assert pruning.errors == pytest.approx(slow)
