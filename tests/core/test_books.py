"""The standard problems of other books, with the answers that they print."""

import pandas as pd
import pytest
from pytest import approx

import dtlab

MELONS = dtlab.load("watermelon", "zh")  # Zhou Zhihua, Machine Learning, data set 3.0
WORDS = MELONS.drop(columns=["密度", "含糖率"])  # 2.0
TRAINING = WORDS.loc[[1, 2, 3, 6, 7, 10, 14, 15, 16, 17]]
VALIDATION = WORDS.drop(TRAINING.index)
ZHOU = {"prefer": ["脐部", "色泽", "根蒂"], "prefer_class": "是", "empty_branches": True}


def columns(**cells):
    return pd.DataFrame({name: text.split() for name, text in cells.items()})


def gains(table, names, **options):
    return [dtlab.information_gain(table, name, **options) for name in names]


def right(tree):
    return (tree.predict(VALIDATION) == VALIDATION["好瓜"]).sum()


def questions(tree):
    return [node.feature for node in tree.inner_nodes]


def test_zhous_gains_and_his_empty_branch():
    printed = {"根蒂": 0.143, "敲声": 0.141, "纹理": 0.381, "脐部": 0.289, "触感": 0.006}
    assert gains(WORDS, printed) == approx(list(printed.values()), abs=5e-4)
    tree = dtlab.id3(WORDS, empty_branches=True)
    (empty,) = [leaf for leaf in tree.leaves if not leaf.n_rows]
    assert tree.n_leaves == 9
    assert tree.rule(empty) == "IF 纹理 = 清晰 AND 根蒂 = 稍蜷 AND 色泽 = 浅白 THEN 好瓜 = 是"


def test_zhous_pruning():
    tree = dtlab.id3(TRAINING, **ZHOU)
    assert (tree.n_leaves, right(tree)) == (11, 3)
    stump = dtlab.id3(TRAINING, validation=VALIDATION, **ZHOU)
    assert (questions(stump), right(stump)) == (["脐部"], 5)
    pruning = dtlab.rep(tree, VALIDATION, ties="keep")
    assert (pruning.tree.n_leaves, right(pruning.tree)) == (7, 5)
    assert dtlab.rep(tree, VALIDATION).tree.n_leaves == 3
    assert 'ties="keep", so keep' in repr(dtlab.explain(pruning, None))
    assert "level votes: 脐部 = 稍凹 → 是" in repr(dtlab.explain(stump))
    assert "says 是, as you prefer" in repr(dtlab.explain(pruning, "t1"))


def test_zhous_numbers():
    tree = dtlab.grow_tree(MELONS)
    scores = dtlab.explain(tree).scores.loc[["密度", "含糖率"]]
    assert scores.gain.tolist() == approx([0.262, 0.349], abs=5e-4)
    assert scores.split.tolist() == ["密度 ≤ 0.3815", "含糖率 ≤ 0.126"]
    assert (questions(tree)[0], set(questions(tree)[1:])) == ("纹理", {"密度", "触感"})
    assert tree.n_leaves == 5


def test_zhous_gaps():
    table = WORDS.copy()
    gaps = {"色泽": [1, 5, 13], "根蒂": [9, 17], "敲声": [3, 12], "纹理": [8, 10]}
    for name, rows in (gaps | {"脐部": [6, 15], "触感": [2, 11]}).items():
        table.loc[rows, name] = None
    assert gains(table.dropna(subset="色泽"), ["色泽"]) == approx([0.306], abs=5e-4)
    assert gains(table, ["色泽", "纹理"]) == approx([0.252, 0.424], abs=5e-4)
    assert dtlab.grow_tree(table).root.feature == "纹理"


def test_li_hangs_loans():
    loans = columns(
        age="young " * 5 + "middle " * 5 + "old " * 5,
        job="n n y y n n n y n n n n y y n",
        house="n n n y n n n y y y y y n n n",
        credit="fair good good fair fair fair good good best best best good good best fair",
        approved="n n y y n n n y y y y y y y n",
    )
    assert gains(loans, loans.columns[:-1]) == approx([0.083, 0.324, 0.420, 0.363], abs=5e-4)
    assert questions(dtlab.id3(loans)) == ["house", "job"]


def test_hans_counted_employees():
    staff = columns(
        department="sales " * 3 + "systems " * 4 + "marketing " * 2 + "secretary " * 2,
        age="31 26 31 21 31 26 41 36 31 46 26",
        salary="46 26 31 46 66 46 66 46 41 36 26",
        status="senior junior junior junior senior junior senior senior junior senior junior",
    ).assign(count=[30, 40, 40, 20, 5, 3, 3, 10, 4, 4, 6])
    found = gains(staff, ["department", "age", "salary"], weights="count")
    assert found == approx([0.0486, 0.4247, 0.5375], abs=5e-5)
    tree = dtlab.id3(staff, weights="count")
    assert (tree.root.n_rows, questions(tree)) == (165, ["salary", "department"])


def test_tans_criteria_disagree():
    table = columns(A="T T T T T F F F T T", B="F T T F T F F F T F", y="+ + + - + - - - - -")
    assert gains(table, "AB") == approx([0.2813, 0.2564], abs=5e-5)
    assert [dtlab.gini_index(table, name) for name in "AB"] == approx([0.3429, 0.3167], abs=5e-5)
    roots = [dtlab.grow_tree(table, criterion=c).root.feature for c in ("gain", "gini", "error")]
    assert roots == ["A", "B", "B"]
    worked = dtlab.explain(dtlab.grow_tree(table, criterion="error"))
    assert worked.scores.misclassification.tolist() == approx([0.3, 0.2])
    assert dtlab.misclassification(table.y) == approx(0.4) and "1 − 6/10" in repr(worked)


@pytest.mark.parametrize(("se", "leaves"), [(1, 1), (0, 2)])
def test_tans_pessimistic_error_has_no_standard_error(se, leaves):
    pruning = dtlab.pep(dtlab.tree_from_counts([(44, 1), (2, 3)]), se=se)
    assert pruning.tree.n_leaves == leaves
    assert ("4.5 > 4 + 0 × 1.918" in repr(dtlab.explain(pruning))) == (se == 0)
