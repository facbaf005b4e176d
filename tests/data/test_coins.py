from dataclasses import replace

import pytest

import dtlab


@pytest.mark.parametrize("n", [*range(1, 30), 81, 82, 244])
def test_the_solver_meets_the_bound(n):
    tree = dtlab.coin_tree(n)
    assert tree.n_leaves == n
    assert dtlab.check_coin_tree(tree, n) == next(h for h in range(9) if 3**h >= n)


def with_node(tree, name, **changes):
    return replace(tree, nodes={**tree.nodes, name: replace(tree[name], **changes)})


def test_the_checker_catches_bad_strategies():
    tree = dtlab.coin_tree(12)
    unfair = replace(tree.root.split, column=replace(tree.columns[0], name="1–4 vs 5–7"))
    for bad, n, words in [
        (with_node(tree, "t8", prediction=2), 12, "coin 1 fake, the tree blames 2"),
        (with_node(tree, "t1", split=unfair), 12, "not a fair weighing"),
        (tree.cut("t5"), 12, "blames"),
        (tree, 13, "coin 13 fake.*no branch"),
    ]:
        with pytest.raises(dtlab.DtlabError, match=words):
            dtlab.check_coin_tree(bad, n)


def test_a_weighing_can_be_explained():
    assert dtlab.explain(dtlab.coin_tree(12)).scores.gain.iloc[0] == pytest.approx(1.585, abs=1e-4)
