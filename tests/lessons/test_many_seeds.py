"""Each general claim of the course, on thirty tables and not on the one that a lesson shows."""

import random

import pandas as pd
import pytest

import dtlab

SEEDS = range(30)


@pytest.fixture(scope="module")
def errors():
    found = []
    for seed in SEEDS:
        rows = dtlab.generate(1300, noise=0.15, seed=seed)
        training, validation, test = rows.loc[:200], rows.loc[201:300], rows.loc[301:]
        full = dtlab.cart(training)
        trees = {
            "full": full,
            "depth": dtlab.cart(training, max_depth=2),
            "rows": dtlab.cart(training, min_rows=40),
            "gain": dtlab.cart(training, min_gain=0.05),
            "validation": dtlab.cart(training, validation=validation),
            "too shallow": dtlab.cart(training, max_depth=1),
            "entropy": dtlab.grow_tree(training),
            "half the rows": dtlab.cart(training.head(100)),
        }
        found.append({name: dtlab.error_rate(tree, test) for name, tree in trees.items()})
        found[-1]["growth"] = full.n_leaves - trees["half the rows"].n_leaves
    return pd.DataFrame(found)


def test_each_early_stop_beats_the_full_tree(errors):
    for rule in ("depth", "rows", "gain", "validation"):
        assert (errors[rule] < errors["full"]).sum() >= 28


def test_a_tree_underfits_overfits_and_grows_with_noisy_rows(errors):
    assert errors["too shallow"].mean() > errors["depth"].mean() + 0.05
    assert errors["full"].mean() == pytest.approx(2 * 0.15 * 0.85, abs=0.02)
    assert (errors["growth"] > 0).all()


def test_neither_entropy_nor_gini_is_clearly_better(errors):
    gaps = errors["entropy"] - errors["full"]
    assert abs(gaps.mean()) < gaps.std() / 2 and gaps.min() < 0 < gaps.max()


def test_the_penguins_need_no_flippers():
    gaps = []
    for seed in SEEDS:
        training, test = dtlab.split_table(dtlab.load("penguins"), seed=seed)
        tables = training, training.drop(columns="flipper_length_mm")
        with_it, without = (dtlab.error_rate(dtlab.cart(t, max_depth=3), test) for t in tables)
        gaps.append(without - with_it)
    assert sum(gaps) <= 0


def test_boosting_overfits_with_more_trees_and_bagging_does_not():
    x = pd.Series(range(1, 11))
    totals = pd.DataFrame(0.0, index=["bagging", "boosting"], columns=[4, 20])
    for seed in SEEDS:
        dice = random.Random(seed)
        table = pd.DataFrame({"x": x, "y": [5 + k / 2 + dice.gauss(0, 1) for k in x]})
        left, bag = table.copy(), []
        for n in range(1, 21):
            left["y"] -= dtlab.regression_tree(left, max_depth=1).predict(left)
            bag.append(dtlab.regression_tree(table.loc[dice.choices(x.index, k=10)]).predict(table))
            if n in totals:
                answers = sum(bag) / n, table["y"] - left["y"]
                totals[n] += [((each - 5 - x / 2) ** 2).mean() for each in answers]
    assert totals.loc["bagging", 20] < totals.loc["bagging", 4]
    assert totals.loc["boosting", 20] > totals.loc["boosting", 4]
