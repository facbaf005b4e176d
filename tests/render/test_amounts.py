"""A regression tree's numbers can be compared at any scale, and rounding noise is 0."""

import re

import pandas as pd
import pytest

import dtlab
from dtlab import explore

SCALES = [(1e-3, 0), (1e-6, 0), (1e9, 0), (1e-3, 1000), (1e-6, 1000)]
at_any_scale = pytest.mark.parametrize(("unit", "base"), SCALES)


def doses(unit, base=0):
    return pd.DataFrame({"dose": [2, 3, 5, 8], "y": [base + unit * y for y in (1, 2, 8, 9)]})


def numbers(thing):
    words = str(thing).replace("−", "-")
    return [float(n) for n in re.findall(r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?", words)]


def shows(thing, unit, *wanted, base=0, rel=1e-3):
    found = [(n - base) / unit for n in numbers(thing)]
    return all(pytest.approx(value, rel=rel) in found for value in wanted)


@at_any_scale
def test_the_working_has_every_error_gain_and_mean(unit, base):
    working = dtlab.explain(dtlab.regression_tree(doses(unit, base)))
    assert shows(working, unit**2, 50, 86 / 3, 1, 49 / 4, 16 / 3)
    assert shows(working, unit, 5, 1.5, 8.5, 19 / 3, base=base)
    assert shows(dtlab.show(working.scores), unit**2, 1, 49 / 4)


@at_any_scale
def test_a_tree_shows_its_means_and_errors(unit, base):
    tree = dtlab.regression_tree(doses(unit, base), max_depth=1)
    cards = " ".join(re.findall(">([^<>]+)</text>", dtlab.to_svg(tree)))
    assert shows(cards, unit**2, 50, 0.5)
    for thing in (tree, cards):
        assert shows(thing, unit, 1.5, 8.5, base=base)


def test_a_table_keeps_the_digits_of_a_small_column_only():
    table = pd.DataFrame({"small": [0.001151, 1.249e-5], "usual": [0.24671, 0.24674]})
    assert numbers(dtlab.show(table)) == [0, 0.001151, 0.2467, 1, 1.249e-5, 0.2467]


def test_a_far_larger_number_does_not_turn_the_others_into_0():
    assert numbers(dtlab.show({"a": 1e16, "b": 3.0})) == [1e16, 3]
    table = pd.DataFrame({"x": [1, 2, 3], "y": [1, 2, 1e9]})
    assert shows(dtlab.rep(dtlab.regression_tree(table, max_depth=1), table), 1, 0.5)


def test_rules_keep_four_digits_of_a_small_answer():
    table = pd.DataFrame({"x": [1, 2], "y": [0.001151, 0.001249]})
    assert shows(dtlab.regression_tree(table).rules(), 1e-6, 1151, 1249)


@at_any_scale
def test_pruning_shows_its_prices_and_errors(unit, base):
    table = doses(unit, base)
    tree = dtlab.regression_tree(table)
    pruning = dtlab.ccp(tree, table)
    for thing in (pruning, dtlab.explain(pruning, None), dtlab.show(pruning.steps)):
        assert shows(thing, unit**2, 0.125, 0.25, 12.25, 12.5)
    for thing in (reduced := dtlab.rep(tree, table), dtlab.explain(reduced, None)):
        assert shows(thing, unit**2, 0.5, 50)


@at_any_scale
def test_explorers_show_them_too(unit, base):
    table = doses(unit, base)
    assert shows(explore.SlideTheCut(table).view()[0], unit**2, 86 / 3)
    assert shows(explore.EditData(table).view(), unit**2, 1)
    assert shows(explore.SlideAlpha(dtlab.regression_tree(table)).view(), unit**2, 0.125, 12.5)
    by_hand = explore.GrowByHand(table)
    by_hand.controls["commit"].click()
    assert "greedy tree fits the table better" in str(by_hand.view()[0])


@pytest.mark.parametrize("unit", [1e-6, 1e-3, 1, 1e9])
def test_a_gain_that_is_only_rounding_is_0(unit):
    table = pd.DataFrame({"x": list("aabb"), "y": [unit * y for y in (0.1, 0.7, 0.3, 0.5)]})
    working = str(dtlab.explain(dtlab.regression_tree(table)))
    assert re.search(r"gain = .* = 0\.0000\n", working)
    assert re.search(r"\* x = a .* 0\.0000\n", working)


def test_other_rounding_is_0_too():
    residuals = pd.DataFrame({"x": [1, 2, 3], "y": [0.1, 0.2, -0.3]})
    assert "(mean 0)" in str(dtlab.explain(dtlab.regression_tree(residuals)))
    level = pd.DataFrame({"x": list("aabb"), "y": [0.1, 0.7, 0.3, 0.5]})
    assert "e-" not in str(dtlab.explain(dtlab.ccp(dtlab.regression_tree(level), level), None))
    assert numbers(dtlab.show({"gain": 1e-17})) == [0]
    assert numbers(dtlab.show({"a": 1e-21, "b": 2e-6})) == [0, 2e-6]


def test_the_best_cuts_are_listed_at_any_scale():
    def listed(unit):
        table = pd.DataFrame({"x": range(30), "y": [unit * (n > 24) for n in range(30)]})
        return re.findall(r"x ≤ \S+", str(dtlab.explain(dtlab.regression_tree(table))))

    assert listed(1e-9) == listed(1.0)
