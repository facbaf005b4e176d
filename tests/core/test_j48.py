"""j48 and ebp as a student meets them: rules one at a time, explanations, and bad input."""

import math

import numpy as np
import pandas as pd
import pytest
from seeded import messy_table

import dtlab
from dtlab.core.prune.ebp import estimated_errors
from dtlab.core.search.screening import first_clear_best, least_side

# Any warning is a fault, except for sockets that earlier tests' kernels left to the collector.
pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def table_of(**columns):
    return pd.DataFrame({name: list(cells) for name, cells in columns.items()})


@pytest.fixture
def with_empty_leaf():
    table = table_of(a="x" * 10 + "y" * 12, b="ppppppqqqq" + "pppppppppqqr", y="Y" * 6 + "N" * 16)
    return table, dtlab.j48(table)


def raisings():
    for seed in range(12):
        table = messy_table(seed, 60)
        for grown in (dtlab.j48(table, prune=False, collapse=False), dtlab.c45(table)):
            pruning = dtlab.ebp(grown)
            if "raise" in pruning.steps.action.tolist():
                yield pruning


def test_an_empty_leaf_answers_as_its_parent(with_empty_leaf):
    _, tree = with_empty_leaf
    (empty,) = [leaf for leaf in tree.leaves if not leaf.n_rows]
    row = {"a": "x", "b": "r"}
    assert tree.path(row).nodes[-1] == empty.name
    assert empty.prediction == tree.predict(row).item() == "Y"
    assert tree.predict_proba(row).iloc[0].tolist() == pytest.approx([0.4, 0.6])
    assert "repeats its parent's answer, Y" in repr(dtlab.explain(tree, empty.name))
    assert f"[{empty.name}; 0 rows]" in repr(tree)
    assert "0 rows" in dtlab.to_svg(tree) and "0 rows" in dtlab.to_graphviz(tree).source


def test_every_pruner_takes_empty_leaves(with_empty_leaf):
    table, tree = with_empty_leaf
    validation = pd.concat([table, table_of(a="x", b="r", y="Y")])
    for pruning in (
        dtlab.pep(tree),
        dtlab.rep(tree, validation),
        dtlab.ccp(tree, validation),
        dtlab.ccp(tree, alpha=0.01, cost="impurity"),
        dtlab.ccp(tree, folds=3),
        dtlab.ebp(tree),
    ):
        assert pruning.tree.n_leaves == 4
        assert "nan" not in repr(pruning) + repr(dtlab.explain(pruning, None))


def test_two_branches_must_reach_min_leaf():
    table = table_of(a="xxxxxy", y="YYYYYN")
    assert dtlab.j48(table, min_leaf=1, prune=False).n_leaves == 2
    worked = repr(dtlab.explain(dtlab.j48(table, prune=False)))
    assert "would hold 5, 1 rows" in worked and "no column offers a valid test" in worked


def test_a_number_pays_for_its_cuts_and_is_cut_at_a_real_value():
    tree = dtlab.j48(table_of(x=range(10, 110, 10), y="YYYYNNNNNN"))
    scores = dtlab.explain(tree).scores.loc["x"]
    assert tree.root.split.threshold == 40
    assert scores.penalty == pytest.approx(math.log2(7) / 10)
    assert scores.gain == pytest.approx(dtlab.entropy({"Y": 4, "N": 6}) - scores.penalty)
    assert "0.9710 − 0.2807 = 0.6902" in repr(dtlab.explain(tree))


def test_the_best_ratio_loses_if_its_gain_is_below_the_average():
    table = table_of(
        rare="aabbbbbbbbbbbbbbbbbb", good="ppppqqqrrsppqrrrssss", y="Y" * 10 + "N" * 10
    )
    assert dtlab.c45(table).root.feature == "rare"
    worked = dtlab.explain(dtlab.j48(table, prune=False))
    assert worked.scores.eligible.to_dict() == {"rare": False, "good": True}
    assert "rare: gain below the average" in repr(worked) and "Split on good." in repr(worked)


def test_xor_is_never_split():
    tree = dtlab.j48(table_of(a="xxyy" * 5, b="pqpq" * 5, y="YNNY" * 5), prune=False)
    assert "no valid test gains anything" in repr(dtlab.explain(tree))


def test_a_many_valued_column_cannot_split_without_an_average_to_beat():
    table = table_of(pair="aabbccdd", other="xxxxxxxy", y="YYNNYYNN")
    assert "only columns with too many" in repr(dtlab.explain(dtlab.j48(table, prune=False)))
    assert dtlab.j48(table[["pair", "y"]], prune=False).n_leaves == 4


def test_a_split_that_corrects_nothing_collapses():
    table = table_of(a="xxxxxyyyyy", y="YYYYYYYYNN")
    grown = dtlab.j48(table, prune=False, collapse=False)
    assert grown.n_leaves == 2
    assert "collapsed" in repr(dtlab.explain(dtlab.j48(table, prune=False)))
    assert dtlab.ebp(grown).steps.action.tolist() == ["collapse"]
    assert "training errors = 0 + 2 = 2" in repr(dtlab.explain(dtlab.ebp(grown)))


def test_the_small_print():
    assert [least_side(n, 2, 2) for n in (10, 100, 1000)] == [2, 5, 25]
    assert least_side(100, 2, 40) == 40
    assert first_clear_best(0.5 + np.array([0, 8e-7, 16e-7, 20e-7])) == 2
    cases = (0, 0), (2, 0), (1, 0.5), (1.4, 1)
    assert [estimated_errors(n, e, 0.25) for n, e in cases] == pytest.approx([0, 1, 0.875, 1.4])


def test_a_raised_tree_is_counted_afresh_and_can_be_saved(tmp_path):
    prunings = list(raisings())
    assert len(prunings) >= 5
    for pruning in prunings:
        tree = pruning.tree
        assert tree.root.name == "t1" and set(tree.nodes) < set(pruning.original.nodes)
        for node in tree:
            rows = tree.rows_at(node)
            counts = np.bincount(tree.data.y[rows.at], rows.weights, len(tree.classes))
            assert node.counts == pytest.approx(tuple(counts))
            assert node.depth == len(tree.lineage(node)) - 1
        tree.save(tmp_path / "tree.json")
        assert dtlab.load_tree(tmp_path / "tree.json") == tree


def test_explanations_of_a_raised_tree_claim_only_what_is_true():
    owned_up = 0
    for pruning in list(raisings())[:8]:
        tree = pruning.tree
        for node in tree:
            worked = dtlab.explain(tree, node.name)
            if "pruning raised it here" in repr(worked):
                owned_up += 1
            elif node.split:
                scores = worked.scores
                scores = scores[scores.eligible] if "eligible" in scores else scores
                assert scores.gain_ratio[node.feature] == pytest.approx(scores.gain_ratio.max())
            elif "every row has the same class" in repr(worked):
                assert node.error == 0
        assert "so raise" in repr(dtlab.explain(pruning, None)) or len(pruning.steps) > 40
    assert owned_up


def test_a_tree_that_was_not_raised_is_never_said_to_be():
    table = messy_table(3, 60)
    for tree in (dtlab.j48(table, raising=False), dtlab.cart(table, max_depth=3), dtlab.c45(table)):
        assert not any("raised" in repr(dtlab.explain(tree, node.name)) for node in tree)


def test_the_steps_lead_to_j48s_tree():
    table = messy_table(5)
    assert dtlab.ebp(dtlab.j48(table, prune=False), 0.1).tree == dtlab.j48(table, confidence=0.1)


def test_a_very_deep_tree_is_pruned():
    tree = dtlab.cart(pd.DataFrame({"x": range(1100), "y": np.arange(1100) % 2}))
    assert tree.depth > 1000
    assert dtlab.ebp(tree, raising=False).tree.n_leaves < tree.n_leaves


def test_rows_with_no_class_are_left_out():
    table = messy_table(1)
    assert dtlab.j48(table.assign(y=table.y.mask(table.index < 9))) == dtlab.j48(table[9:])


def test_declared_categories_get_branches_in_their_order():
    table = table_of(a="xxxyyy", y="YYYNNN").astype({"a": pd.CategoricalDtype(["y", "z", "x"])})
    assert [rule.split()[3] for rule in dtlab.j48(table).rules()] == ["y", "z", "x"]


def test_a_tree_of_counts_is_pruned_without_raising():
    tree = dtlab.tree_from_counts([(6, 0), (9, 0), (0, 1)])
    step = dtlab.ebp(tree, raising=False).steps.iloc[0]
    assert (step.action, round(step.as_subtree, 3)) == ("prune", 3.273)
    with pytest.raises(dtlab.DtlabError, match="raising=False"):
        dtlab.ebp(tree)


@pytest.mark.parametrize(
    "options",
    [{"confidence": value} for value in (0, 1, 25, "0.25", math.nan)]
    + [{"min_leaf": value} for value in (0, 1.5, None)],
)
def test_a_bad_setting_is_named(options):
    with pytest.raises(dtlab.DtlabError, match=next(iter(options))):
        dtlab.j48(dtlab.load("dragon_boat"), **options)


def test_a_high_confidence_warns_as_weka_does():
    with pytest.warns(UserWarning, match="above 0.5"):
        pruning = dtlab.ebp(dtlab.j48(messy_table(0), prune=False), 0.6)
    assert pruning.steps.as_leaf.tolist() == pruning.steps.errors.tolist()


def test_a_regression_tree_is_refused():
    with pytest.raises(dtlab.DtlabError, match="ccp or rep"):
        dtlab.ebp(dtlab.regression_tree(dtlab.load("least_squares")))
