"""The facts that lesson 12 quotes, its exercises and its explorers. Weka's are in test_weka.py."""

import math
import re
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

import dtlab
from dtlab.core.prune.ebp import estimated_errors
from dtlab.explore.running_sums import RunningSums
from dtlab.explore.weka_settings import PruneLikeWeka

LESSON = Path(__file__).parents[2] / "notebooks" / "12_real_tools.ipynb"


def fits(table, **options):
    """scikit-learn's trees for twenty seeds, each with its root column and its alphas."""
    classifier = pytest.importorskip("sklearn.tree").DecisionTreeClassifier
    x, y = pd.get_dummies(table.iloc[:, :-1], **options), table.iloc[:, -1]
    for seed in range(20):
        model = classifier(random_state=seed).fit(x, y)
        alphas = tuple(model.cost_complexity_pruning_path(x, y).ccp_alphas.round(9))
        yield x.columns[model.tree_.feature[0]], model.get_n_leaves(), alphas


def test_scikit_learns_roots_for_the_dragon_boat():
    boats = dtlab.load("dragon_boat")
    assert {fit[:2] for fit in fits(boats)} == {("weather_overcast", 7)}
    assert {fit[0] for fit in fits(boats, drop_first=True)} == {"humidity_normal"}
    hot = pd.get_dummies(boats.iloc[:, :-1], dtype=int).assign(race=boats.race)
    scores = [dtlab.gini_index(hot, name) for name in ("weather_overcast", "humidity_high")]
    assert np.round(scores, 3).tolist() == [0.357, 0.367]
    assert (hot.shape[1] - 1, dtlab.cart(hot).n_leaves, dtlab.c45(boats).n_leaves) == (10, 7, 5)


def test_drop_first_depends_on_the_language():
    kept = pd.get_dummies(dtlab.load("dragon_boat").iloc[:, :-1], drop_first=True).columns
    assert not {"weather_overcast", "temperature_cold", "humidity_high", "wind_strong"} & set(kept)
    chinese = dtlab.load("dragon_boat", "zh")
    hot = pd.get_dummies(chinese.iloc[:, :-1], dtype=int, drop_first=True).join(chinese["比赛"])
    assert "天气_晴" not in hot and dtlab.cart(hot).root.feature == "天气_阴"


def test_scikit_learns_alphas_for_the_loans():
    loans = dtlab.load("loan_default")
    assert set(fits(loans)) == {("marital_status_married", 4, (0, 0.14)), ("income", 3, (0, 0.21))}
    assert dtlab.ccp(dtlab.cart(loans), cost="impurity").alphas == [0, 0.14]
    assert dtlab.ccp(dtlab.cart(loans)).alphas == [0, 0.1, 0.1]


def test_the_watermelons_hurdles():
    melons = dtlab.load("watermelon")
    scores = dtlab.explain(dtlab.j48(melons)).scores
    assert dtlab.c45(melons).root.feature == "sugar" and melons.sugar.nunique() - 1 == 16
    assert scores.penalty["sugar"] == pytest.approx(math.log2(14) / 17)
    assert scores.split["sugar"] == "sugar ≤ 0.103"
    assert list(scores.index[scores.eligible]) == ["texture", "navel"] and len(scores) == 8


def test_the_pruning_figures():
    assert [round(estimated_errors(n, 0, 0.25), 3) for n in (1, 6)] == [0.75, 1.238]
    loans = dtlab.load("loan_default")
    assert dtlab.ebp(dtlab.j48(loans, prune=False)).steps.action.tolist() == ["keep", "prune"]
    steps = dtlab.ebp(dtlab.j48(loans, min_leaf=1, prune=False)).steps
    (raised,) = steps[steps.action == "raise"].itertuples()
    assert (raised.rows, round(raised.as_branch, 3), round(raised.as_subtree, 3)) == (
        7,
        3.282,
        3.61,
    )


def test_the_penguins_follow_the_controls():
    penguins = dtlab.load("penguins")
    explorer = PruneLikeWeka(penguins)
    assert (len(penguins), penguins.body_mass_g.isna().sum(), explorer.tree.n_leaves) == (344, 2, 9)
    explorer.controls["confidence"].value = 0.01
    assert explorer.tree.n_leaves == 7
    survivors = {column.name for column in explorer.tree.asked}
    explorer.controls["confidence"].value, explorer.controls["min_leaf"].value = 0.25, 20
    survivors &= {column.name for column in explorer.tree.asked}
    assert survivors == {"flipper_length_mm", "bill_length_mm"}
    explorer.controls["raising"].value = False
    assert "J48 -C 0.25 -M 20 -S." in repr(explorer) and not explorer.problem


def test_running_sums_score_each_cut_as_gini_index_does():
    loans = dtlab.load("loan_default")
    explorer, incomes = RunningSums(loans, "income"), sorted(loans.income)
    for moved in range(1, 10):
        explorer.controls["moved"].value = moved
        cut = (incomes[moved - 1] + incomes[moved]) / 2
        last = repr(explorer).splitlines()[-1]
        assert f"≤ {cut:g})" in last
        assert last.endswith(f"{dtlab.gini_index(loans, 'income', at=cut):.4f}")


def test_running_sums_with_repeats_empty_cells_and_the_wrong_column():
    table = pd.DataFrame({"x": [1, None, 1, 2], "word": list("abab"), "y": list("pqqp")})
    assert "no cut can go here" in repr(RunningSums(table, "x"))
    for column in ("word", "y", "z"):
        with pytest.raises(dtlab.DtlabError, match=f"'{column}'"):
            RunningSums(table, column)


def test_each_solution_passes_its_check():
    text = "\n".join(cell.source for cell in nbformat.read(LESSON, 4).cells)
    pairs = re.findall(r'^(check\("12.*?)$.*?```python\n(.*?)```', text, re.DOTALL | re.MULTILINE)
    assert len(pairs) == 4
    for check, solution in pairs:
        names = {"check": dtlab.check, "log2": math.log2}
        exec(solution, names)
        assert eval(check, names).correct


def from_the_start(values):
    heads = [values[: n + 1] for n in range(len(values))]
    return [sum(y * y for y in head) - sum(head) ** 2 / len(head) for head in heads]


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        ("12.1", 4, "all 200 rows"),
        ("12.1", 0.03, "80 rows"),
        ("12.2", 0.125, "That is the penalty"),
        ("12.3", "c", "may it compete"),
        ("12.4", lambda v: [np.var(v[: n + 1]) for n in range(len(v))], "variance"),
        ("12.4", from_the_start, "Keep running sums"),
        ("12.4", lambda v: 26, "Return a list"),
    ],
)
def test_a_likely_mistake_is_named(exercise, answer, words):
    feedback = dtlab.check(exercise, answer)
    assert not feedback.correct and words in feedback.message
