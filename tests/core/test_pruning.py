"""The pruners against brute force."""

from itertools import product
from typing import NamedTuple

import pytest
from pytest import approx

import dtlab
from dtlab import DtlabError
from dtlab.core.prune.result import Pruning

BUILDERS = [dtlab.c45, dtlab.cart, dtlab.regression_tree]


def subtrees(tree, node):
    """The errors and leaves of every way to prune below a node."""
    below = product(*(subtrees(tree, child) for child in tree.children(node))) if node.split else []
    return [(node.error, 1), *(tuple(map(sum, zip(*parts, strict=True))) for parts in below)]


@pytest.mark.parametrize("build", BUILDERS)
@pytest.mark.parametrize("seed", range(6))
def test_ccp_finds_the_smallest_cheapest_subtree(build, seed, messy):
    tree = build(messy(seed), max_leaves=10)
    for alpha in [0, 0.003, 0.01, 0.03, 0.1, *dtlab.ccp(tree).alphas]:
        costs = [(round(e / 30 + alpha * n, 8), n) for e, n in subtrees(tree, tree.root)]
        assert dtlab.ccp(tree, alpha=alpha).tree.n_leaves == min(costs)[1]


@pytest.mark.parametrize("build", BUILDERS)
@pytest.mark.parametrize("seed", range(4))
def test_validation_errors_are_those_of_predict(build, seed, messy):
    tree, held_out = build(messy(seed)), messy(seed + 100)
    held_out.loc[:3, "b"] = "new"
    pruning = dtlab.ccp(tree, held_out)
    errors = [dtlab.error_rate(subtree, held_out) for subtree in pruning.trees]
    assert pruning.steps.validation_error.tolist() == approx(errors)

    for step in dtlab.rep(tree, held_out).records:
        before, after = (dtlab.error_rate(t, held_out) * 30 for t in (tree, tree.cut(step.node)))
        assert step.as_leaf - step.as_subtree == approx(after - before, abs=1e-9)
        assert step.pruned == (after <= before + 1e-9)
        tree = tree.cut(step.node) if step.pruned else tree


def test_cross_validation_finds_the_true_rule_and_repeats():
    tree = dtlab.cart(dtlab.generate(200, noise=0.15, seed=2))
    first, again, other = (dtlab.ccp(tree, folds=5, seed=seed) for seed in (0, 0, 1))
    assert tree.n_leaves > 30 and first.tree.n_leaves == 3
    assert first.errors == again.errors != other.errors


def test_pruning_keeps_names_and_leaves_the_tree_alone():
    tree = dtlab.id3(dtlab.load("cold"))
    small = tree.cut("t2")
    assert tree.n_leaves == 10 and small["t3"] == tree["t3"] and "t4" not in small.nodes
    assert "pruning has made it a leaf" in str(dtlab.explain(small, "t2"))


def test_pep_does_not_visit_what_it_has_cut():
    pruning = dtlab.pep(dtlab.id3(dtlab.load("cold")))
    assert pruning.steps.node.tolist() == ["t1"]
    assert "a node above is cut" in str(dtlab.explain(pruning, "t2"))


def test_rep_shows_each_validation_row():
    table = dtlab.load("dragon_boat")
    pruning = dtlab.rep(dtlab.c45(table), table.loc[[4, 6]])
    lines = [line.split() for line in str(dtlab.explain(pruning, "t2")).splitlines()]
    assert ["4", "hold", "hold", "hold"] in lines and [
        "6",
        "cancel",
        "cancel",
        "hold",
        "✗",
    ] in lines


def test_a_single_leaf_has_no_steps():
    table = dtlab.load("cold")
    leaf = dtlab.id3(table, max_depth=0)
    for pruning in (dtlab.pep(leaf), dtlab.rep(leaf, table)):
        assert pruning.steps.empty and "Nothing is pruned" in str(pruning)
    assert dtlab.ccp(leaf, table).alphas == [0]


def test_mistakes():
    table = dtlab.load("loan_default")
    tree = dtlab.cart(table)
    for slip, words in [
        (lambda: dtlab.pep(dtlab.regression_tree(dtlab.load("least_squares"))), "ccp or rep"),
        (lambda: dtlab.pep(dtlab.pep(tree)), r"Pass its \.tree"),
        (lambda: dtlab.ccp(tree, table, alpha=0.1), "one way"),
        (lambda: dtlab.ccp(tree, cost="gini"), "cost must be"),
        (lambda: dtlab.ccp(tree, folds=11), "10 rows cannot fill"),
        (lambda: dtlab.ccp(dtlab.tree_from_counts([(1, 0), (0, 1)]), folds=2), "regrows"),
        (lambda: dtlab.rep(tree, table.drop(columns="defaults")), "no column 'defaults'"),
        (lambda: dtlab.rep(tree, table.assign(defaults="n")), "knows only no, yes"),
    ]:
        with pytest.raises(DtlabError, match=words):
            slip()


def test_a_new_pruner_shows_its_steps_before_it_has_words():
    class Step(NamedTuple):
        node: str
        smallness: float
        pruned: bool

    class Small(Pruning):
        step_type = Step

    tree = dtlab.cart(dtlab.load("loan_default"))
    pruning = Small(tree, tree.cut("t2"), [Step("t2", 0.125, True)])
    for shown in (pruning, dtlab.explain(pruning, "t2")):
        assert "smallness" in repr(shown) and "0.125" in repr(shown)


def test_folds_never_judge_another_tree_than_the_one_given():
    tree = dtlab.cart(dtlab.load("penguins").dropna())
    for cut in (tree.cut("t2", "t3"), dtlab.pep(tree).tree, dtlab.ccp(tree, alpha=0.05).tree):
        with pytest.raises(dtlab.DtlabError, match="cut or pruned"):
            dtlab.ccp(cut, folds=5)
