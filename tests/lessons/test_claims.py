"""What the lessons say a student will find by trying, and the mistakes their checks name."""

import re
from collections import Counter
from itertools import permutations
from math import log

import nbformat
import numpy as np
import pandas as pd
import pytest
from test_lessons import NOTEBOOKS

import dtlab
from dtlab.explore.random_column import RandomColumnScores, expected_gain


def fewest_leaves(table, first=None):
    if table.iloc[:, -1].nunique() == 1:
        return 1
    columns = [first] if first else [c for c in table.columns[:-1] if table[c].nunique() > 1]
    return min(sum(fewest_leaves(part) for _, part in table.groupby(c)) for c in columns)


def test_smallest_trees():
    weekends, patients = dtlab.load("weekend"), dtlab.load("cold")
    assert (fewest_leaves(weekends), fewest_leaves(weekends, "good_weather")) == (4, 6)
    assert fewest_leaves(patients) == fewest_leaves(patients, "temperature") == 8
    assert dtlab.id3(patients, prefer="muscle_ache").n_leaves == 11


def test_coins_found_early():
    early = [leaf.prediction for leaf in dtlab.coin_tree(12).leaves if leaf.depth == 2]
    assert sorted(early) == [1, 2, 5, 6, 9, 10]


def test_a_random_column_overtakes_water():
    random = RandomColumnScores(dtlab.load("pea"), None)
    needed = [min(k for k, s in random.scores.items() if s[i] > random.real[i][0]) for i in (0, 1)]
    assert needed == [4, 6]


def test_the_random_columns_gain_is_the_mean_over_every_deal():
    deals = [pd.DataFrame({"group": list("aaabbc"), "y": y}) for y in set(permutations("pppqqr"))]
    mean = sum(dtlab.information_gain(deal, "group") for deal in deals) / len(deals)
    assert expected_gain(np.array([3, 2, 1]), np.array([3, 2, 1])) == pytest.approx(mean)


def test_the_races_flips():
    roots = []
    for row, label in ((4, "cancel"), (2, "hold")):
        races = dtlab.load("dragon_boat")
        races.loc[row, "race"] = label
        roots.append(dtlab.c45(races).root.feature)
    assert roots == ["humidity", "weather"]


def test_an_outlier_takes_a_leaf():
    points = dtlab.load("least_squares")
    points.loc[1, "y"] = dtlab.explore.TweakValues(points, "y").controls["1"].max
    assert "IF x ≤ 1.5" in dtlab.regression_tree(points, max_leaves=3).rules()[0]


def test_noise_and_rows_grow_the_tree():
    leaves = [
        dtlab.cart(dtlab.generate(n, noise)).n_leaves
        for n, noise in ((80, 0), (80, 0.2), (400, 0.2))
    ]
    assert leaves[0] == 3 < leaves[1] < leaves[2]


def test_with_nothing_to_learn_a_leaf_beats_the_tree():
    rows = dtlab.generate(1080, noise=0.15, balance=0)
    leaf, tree = (dtlab.cart(rows.head(80), max_depth=depth) for depth in (0, None))
    fresh = rows.tail(1000)
    assert dtlab.error_rate(leaf, fresh) == pytest.approx(0.15, abs=0.01)
    assert dtlab.error_rate(tree, fresh) > 0.2


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        ("1.2", 2.25, "averages over leaves"),
        ("1.4", ["study"] * 8, "Rows 1 and 2"),
        ("2.1", 7, "three outcomes"),
        ("3.1", 0.562, "natural logarithm"),
        ("3.1", 0.815, "Very close"),
        ("3.3", 0.523, "plain mean"),
        ("4.2", "a", "Lower is better"),
        ("4.2", "b", "forget the weights"),
        ("4.2", 0.444, "score of c"),
        ("4.2", 0.5, "score of a"),
        ("12.3", 0.3, "score of b"),
        ("13.1", 0.167, "that is left"),
        ("13.1", 0.306, "plain mean"),
        ("13.2", 0.016, "each line as one person"),
        ("13.3", 5, "still weigh more"),
        ("13.4", "a", "Compare the rates"),
        ("14.1", 0.651, "at least once"),
        ("5.2", 0.145, "root's entropy"),
        ("6.1", 0.588, "divides by H(D)"),
        ("6.2", 8.258, "halves are missing"),
        ("7.1", 8.667, "mean squared error"),
        ("7.4", [0, 0, 5, 5, 9, 9], "greedy is the best"),
        ("8.2", 0.1, "all 50"),
        ("8.4", lambda trees, a: min(trees, key=lambda t: t[0] + a * t[1]), "ties with"),
        ("9.2", 2, "choose the label"),
        (
            "10.1",
            lambda y: -sum(n / len(y) * log(n / len(y)) for n in Counter(y).values()),
            "natural",
        ),
    ],
)
def test_a_wrong_answer_is_diagnosed(exercise, answer, words):
    feedback = dtlab.check(exercise, answer)
    assert not feedback.correct and words in feedback.message


@pytest.mark.parametrize(
    ("exercise", "function", "right", "wrong", "words"),
    [
        ("10.1", "entropy", "log2(p)", "log2(p + 1e-10)", "add nothing inside"),
        (
            "10.2",
            "split",
            "groups.setdefault(row[column], []).append(row)",
            "groups[row[column]] = [row]",
            "append",
        ),
        (
            "10.3",
            "gain",
            "len(group) / len(rows) *",
            "1 / len(split(rows, column)) *",
            "plain mean",
        ),
        ("10.3", "gain", "len(group) / len(rows)", "len(group) / 16", "not by 16"),
        ("10.4", "grow", "best = max(", "best = min(", "lowest score"),
        ("10.4", "grow", "len(set(labels)) == 1 or ", "", "all have one label"),
        ("10.4", "grow", " or not columns", "", "ValueError"),
        (
            "10.4",
            "grow",
            "rest = [column for column in columns if column != best]",
            "columns.remove(best); rest = columns",
            "lost|lose",
        ),
        ("10.5", "predict", "row[column] not in tree[column]", "False", "no branch"),
        ("10.6", "gain_ratio", " if q > 0 else 0", "", "Q = 0"),
        (
            "10.6",
            "gain_ratio",
            "[row[column] for row in rows]",
            "[row[target] for row in rows]",
            "divides by H",
        ),
        ("10.4", "grow", "score(rows, column,", "gain(rows, column,", "gain only"),
        ("10.4", "grow", "Counter(labels).most_common(1)[0][0]", "labels[0]", "commonest"),
        ("10.5", "predict", "return default", "return 'default'", "the argument default"),
        ("10.3", "gain", "return groups", "return ...", "earlier step"),
        ("10.3", "gain", "row[target]", "row['approved']", "fixed names"),
        ("10.3", "gain", "[row[target] for row in group]", "group", "labels, not rows"),
        ("10.9", "gini_gain", "** 2", "^ 2", "A square"),
        ("10.2", "split", "row[column], []", "row['column'], []", "without quotes"),
        (
            "10.2",
            "split",
            "groups.setdefault(row[column], [])",
            "groups[row[column]]",
            "no such key",
        ),
        ("10.3", "gain", "row[target] for row in group", "row[-1] for row in group", "position"),
        ("10.4", "grow", "rest = [", "[row.pop(target) for row in rows]; rest = [", "has gone"),
        ("10.7", "c45", "target, gain_ratio)", "target, gain)", "right score"),
    ],
)
def test_a_bug_in_the_students_id3_is_named(exercise, function, right, wrong, words):
    lesson = nbformat.read(NOTEBOOKS / "10_write_it_yourself.ipynb", 4)
    code = "\n".join(
        re.findall(r"```python\n(.*?)```", "\n".join(c.source for c in lesson.cells), re.DOTALL)
    )
    assert right in code
    names = {}
    exec(
        "from collections import Counter\nfrom math import log2\n" + code.replace(right, wrong),
        names,
    )
    feedback = dtlab.check(exercise, names[function])
    assert not feedback.correct and re.search(words, feedback.message), feedback


def test_the_bank_test_rows_all_leak():
    shared = pd.merge(dtlab.load("bank_loan").drop_duplicates(), dtlab.load("bank_loan_test"))
    assert len(shared) == 7


def test_six_of_ten_melons_change_the_root():
    melons = dtlab.load("watermelon").drop(
        columns=["density", "sugar"], index=[4, 5, 8, 9, 11, 12, 13]
    )
    roots = [dtlab.id3(melons.drop(index=row), prefer="navel").root.feature for row in melons.index]
    assert roots.count("navel") == 4


def test_two_possible_patients_reach_no_leaf():
    patients = dtlab.load("cold")
    everyone = pd.MultiIndex.from_product([set(patients[c]) for c in patients.columns[:-1]])
    rows = [dict(zip(patients.columns, row, strict=False)) for row in everyone]
    for empty_branches, lost in ((False, ["t4", "t4"]), (True, [])):
        tree = dtlab.id3(patients, prefer="muscle_ache", empty_branches=empty_branches)
        ends = [tree[tree.path(row).nodes[-1]] for row in rows]
        assert [node.name for node in ends if not node.is_leaf] == lost
