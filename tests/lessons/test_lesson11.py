"""The numbers that lesson 11 quotes, and the mistakes that its exercises name."""

import pandas as pd
import pytest

import dtlab

PENGUINS = dtlab.load("penguins")
TRAINING, TEST = dtlab.split_table(PENGUINS)


def held_out_error(table, depth):
    return dtlab.cross_validate(dtlab.cart, table, max_depth=depth)["test_error"].mean()


def test_the_gaps():
    assert len(PENGUINS) == 344
    assert PENGUINS.select_dtypes("number").isna().all(axis=1).sum() == 2
    stump = dtlab.c45(PENGUINS.loc[[1, 2, 3, 4, 5, 153, 154, 155]].iloc[:, [3, 6]], max_depth=1)
    assert stump.root.split.threshold == 202.5
    assert stump["t3"].counts == pytest.approx((3 / 7, 3))
    assert stump.predict_proba({"flipper_length_mm": None}).iloc[0, 0] == pytest.approx(5 / 8)


def test_depth_three_is_chosen_and_does_not_need_flippers():
    errors = {depth: round(held_out_error(TRAINING, depth), 3) for depth in range(1, 6)}
    assert min(errors, key=errors.get) == 3
    assert errors[5] == errors[3]
    assert held_out_error(TRAINING.drop(columns="flipper_length_mm"), 3) < errors[3] - 0.001


def test_the_scores():
    tree = dtlab.cart(TRAINING, max_depth=3)
    matrix = dtlab.confusion_matrix(tree, TEST).to_numpy()
    assert (matrix.sum(), matrix.trace(), matrix[0, 1] + matrix[1, 0]) == (103, 100, 3)
    assert sum(n.n_rows for n in tree if n.name in ("t3", "t5") and n.feature == "island") > 241 / 2


def test_the_chinese_table_has_the_same_gaps():
    chinese = dtlab.load("penguins", "zh")
    pd.testing.assert_frame_equal(
        chinese.set_axis(PENGUINS.columns, axis=1).isna(), PENGUINS.isna()
    )


@pytest.mark.parametrize(
    ("exercise", "right", "wrong", "named"),
    [
        ("11.1", 7.5, 7, "Not half"),
        ("11.2", 0.6, 0.529, "six alone"),
        ("11.3", 0.9, 18 / 19, "precision"),
        ("11.4", lambda x, y: x - y, lambda x, y: x + y, "still gets"),
        ("11.4", lambda x, y: y > x, lambda x, y: y / x, "ZeroDivisionError"),
    ],
)
def test_exercises(exercise, right, wrong, named):
    assert dtlab.check(exercise, right).correct
    assert named in dtlab.check(exercise, wrong).message
