"""What lessons 5 to 8 say a student will find, and the slips that their checks must catch."""

from math import sqrt

import pytest

import dtlab


def test_a_blank_weather_is_shared_among_the_humid_years():
    races = dtlab.load("dragon_boat")
    races.loc[12, "weather"] = None
    tree = dtlab.c45(races)
    humid = tree.children(tree.root)[0]
    assert (tree.root.feature, humid.feature) == ("humidity", "weather")
    shares = [child.n_rows % 1 for child in tree.children(humid)]
    assert shares == pytest.approx([1 / 6, 2 / 6, 3 / 6])


@pytest.mark.parametrize(
    ("income", "root", "leaves"),
    [
        (84, "marital_status", 4),
        (86, "marital_status", 5),
        (94, "marital_status", 5),
        (96, "income", 3),
    ],
)
def test_raising_the_low_earner(income, root, leaves):
    loans = dtlab.load("loan_default")
    loans.loc[3, "income"] = income
    tree = dtlab.cart(loans)
    assert (tree.root.feature, tree.n_leaves) == (root, leaves)


@pytest.mark.parametrize("slip", [None, "no half for the leaf", "SE from the leaf"])
def test_slips_in_peps_test_are_caught(slip):
    def should_prune(leaves):
        a, b = map(sum, zip(*leaves, strict=True))
        as_leaf = min(a, b) + (0 if slip == "no half for the leaf" else 1 / 2)
        as_subtree = sum(map(min, leaves)) + len(leaves) / 2
        errors = as_leaf if slip == "SE from the leaf" else as_subtree
        return as_leaf <= as_subtree + sqrt(errors * (a + b - errors) / (a + b))

    assert dtlab.check("6.4", should_prune).correct == (slip is None)


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        ("7.2", 5, "The right gap"),
        ("8.1", 0.343, "all ten rows"),
        ("8.1", 0.15, "these 7 rows"),
        ("8.1", 0.375, "Weight each side"),
        ("8.1", 0.188, "plain mean"),
        ("8.1", 0.276, "fall in Gini"),
    ],
)
def test_a_wrong_answer_is_diagnosed(exercise, answer, words):
    feedback = dtlab.check(exercise, answer)
    assert not feedback.correct and words in feedback.message
