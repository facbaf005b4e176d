"""cart, regression_tree and ccp against stored results of rpart and scikit-learn."""

import json
from pathlib import Path

import numpy as np
import pytest
from peers import reference
from seeded import messy_table

import dtlab
from dtlab.core.splits import Threshold

COMPLETE = ["auto-mpg", "car", "contact-lenses", "iris", "wine"]  # no missing values
SEEDED = json.loads((Path(__file__).parents[1] / "stored" / "rpart_trees.json").read_bytes())


def grown(table, expected, **options):
    return (dtlab.cart if expected["classes"] else dtlab.regression_tree)(table, **options)


def assert_same_predictions(tree, table, peer):
    clear = np.setdiff1d(np.arange(len(table)), peer["ambiguous_rows"])
    ours, theirs = tree.predict(table).tolist(), peer["train_predictions"]
    assert [ours[i] for i in clear] == pytest.approx([theirs[i] for i in clear])


def distinct_rounds(pruning):
    """dtlab cuts one node a round, where others cut all that tie at once."""
    return list({step.alpha: step for step in pruning.records}.values())


@pytest.mark.parametrize("peer", SEEDED, ids=lambda peer: f"{peer['table']} {peer['depth']}")
def test_seeded_tables_give_rparts_tree(peer):
    table = messy_table(*peer["table"])
    tree = grown(table, {"classes": peer["table"][2]}, subsets=True, max_depth=peer["depth"])
    assert tree.root.feature == peer["root"]
    # rpart gives the fall in Gini times the rows, or the share of the squared error removed.
    scale = len(table) / (1 if tree.classes else tree.root.error)
    assert dtlab.explain(tree).scores.gain.max() * scale == pytest.approx(peer["gain"])
    useful = dtlab.ccp(tree, alpha=0).tree  # rpart drops the splits that correct no error
    assert useful.predict(table).tolist() == pytest.approx(peer["predictions"])
    scale = len(table) / tree.root.error
    rounds = distinct_rounds(dtlab.ccp(tree))[::-1]
    ours = [[s.alpha * scale, s.leaves - 1, s.cost * scale] for s in rounds]
    np.testing.assert_allclose(ours, peer["cp_table"], 1e-7, 1e-9)


@pytest.mark.parametrize("name", [name for name in COMPLETE if name != "auto-mpg"])
def test_the_textbook_scores_at_the_root(name):
    table, expected = reference(name)
    for column, scores in expected["root"]["columns"].items():
        assert dtlab.information_gain(table, column) == pytest.approx(scores["gain"])
        if scores["tie_free"]:
            assert dtlab.gain_ratio(table, column) == pytest.approx(scores["gain_ratio"])


@pytest.mark.parametrize("name", COMPLETE)
def test_the_root_is_rparts(name):
    table, expected = reference(name)
    tree, theirs = (
        grown(table, expected, subsets=True, max_depth=1),
        expected["rpart"]["root_split"],
    )
    worked, split = dtlab.explain(tree), tree.root.split
    assert sorted(worked.tied or [tree.root.feature]) == sorted(theirs["best_columns"])
    assert worked.scores.gain.max() == pytest.approx(theirs["impurity_decrease"])
    if theirs["tie_free"] and isinstance(split, Threshold):
        assert split.threshold == pytest.approx(theirs["threshold"])
    elif theirs["tie_free"]:
        assert [split.column.category(c) for c in split.codes] in map(sorted, theirs["groups"])


@pytest.mark.parametrize("depth", [2, 3, None])
@pytest.mark.parametrize("name", COMPLETE)
def test_predictions_and_weakest_links_are_rparts(name, depth):
    table, expected = reference(name)
    tree = grown(table, expected, subsets=True, max_depth=depth)
    peer = expected["rpart"][f"depth_{depth}" if depth else "full"]
    if depth:
        assert_same_predictions(tree, table, peer)
    scale = len(table) / peer["root_risk"]
    ours = [
        [s.alpha * scale, s.leaves - 1, s.cost * scale] for s in distinct_rounds(dtlab.ccp(tree))
    ]
    stable = peer["cp_exact_stable_rows"]
    np.testing.assert_allclose(ours[::-1][:stable], peer["cp_table_exact"][:stable], 1e-7, 1e-12)


@pytest.mark.parametrize("name", ["auto-mpg", "iris", "wine"])
def test_predictions_and_paths_are_scikit_learns(name):
    table, expected = reference(name)
    table = table[[*expected["sklearn"]["columns"], expected["target"]]]
    peers = {
        depth: peer for depth in range(1, 5) if (peer := expected["sklearn"][f"depth_{depth}"])
    }
    assert peers
    for depth, peer in peers.items():
        tree = grown(table, expected, max_depth=depth)
        assert_same_predictions(tree, table, peer)
        if peer["partition_unique"]:
            pruning = dtlab.ccp(tree, cost="impurity")
            assert tree.n_leaves == peer["leaves"]
            assert pruning.alphas == pytest.approx(peer["ccp_path"]["alphas"])
            assert pruning.steps.cost.tolist() == pytest.approx(peer["ccp_path"]["impurities"])
