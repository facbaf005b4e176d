"""Counts are never taken for labels in silence, nor labels for counts."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import dtlab

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
each_measure = pytest.mark.parametrize(
    "measure", [dtlab.entropy, dtlab.gini, dtlab.misclassification]
)
BOATS = dtlab.load("dragon_boat")
TARGETS = [BOATS.race, (BOATS.race == "hold").astype(int), BOATS.race == "hold", BOATS.temperature]


@each_measure
@pytest.mark.parametrize("y", TARGETS, ids=["words", "0 and 1", "booleans", "three classes"])
def test_a_series_of_counts_is_counts(measure, y):
    by_class = y.groupby(y).size()
    for counts in (y.value_counts(), y.value_counts(normalize=True), by_class):
        assert measure(counts) == approx(measure(y))
    for column in (BOATS.weather, BOATS.index.to_series()):
        for options in ({}, {"margins": True}, {"normalize": "index"}):
            for value, row in pd.crosstab(column, y, **options).iterrows():
                assert measure(row) == approx(measure(y if value == "All" else y[column == value]))
    assert measure(pd.Series({"yes": 9, "no": 5})) == measure({"yes": 9, "no": 5})


def test_a_crosstab_of_many_classes_is_counts_or_gets_a_warning():
    classes = pd.Index(list("abcdef"), name="kind")
    assert dtlab.entropy(pd.Series([0, 0, 4, 0, 0, 4], classes, name="sunny")) == 1
    with pytest.warns(UserWarning, match="read as labels"):
        dtlab.entropy(pd.Series([2, 2, 1, 2, 1, 2], classes, name="sunny"))


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(3),
        pd.Index([4, 9, 12]),
        pd.Index([1, 2, 3], name="编号"),
        pd.Index(["D1", "D2", "D3"], name="Day"),
        pd.Index(["D1", "D2", "D3"]),
        pd.Index(["ant", "bee", "cow"], name="name"),
    ],
)
@pytest.mark.parametrize("labels", [[0, 1, 1], [3, 7, 7]])
def test_a_column_of_numbered_classes_is_labels(index, labels):
    assert dtlab.entropy(pd.Series(labels, index, name="y")) == approx(0.918, abs=1e-3)


@each_measure
@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series])
def test_a_list_that_looks_like_counts_is_labels_with_a_warning(measure, kind):
    with pytest.warns(UserWarning, match=r"\{'a': 9, 'b': 5\}.*\['9', '5'\]") as warned:
        assert measure(kind([9, 5])) == measure(["9", "5"])
    assert warned[0].filename == __file__


@pytest.mark.parametrize("labels", [[0, 1, 1], [0, 1], [7], [1, 2, 3], [True, False], [10, 20] * 4])
def test_other_lists_get_no_warning(labels):
    assert dtlab.entropy(labels) == dtlab.entropy(list(map(str, labels)))


@pytest.mark.parametrize("labels", [[1, 1, 1, 0], [1, 2, 3, 4, 1, 2]])
def test_a_column_under_named_rows_is_labels_with_a_warning(labels):
    animals = pd.Index(["bat", "cat", "dog", "eel", "fox", "gnu"][: len(labels)], name="animal")
    with pytest.warns(UserWarning, match="read as labels"):
        found = dtlab.entropy(pd.Series(labels, animals, name="kind"))
    assert found == dtlab.entropy(list(map(str, labels)))


def test_weighted_sums_and_totals_by_other_names_are_counts():
    sums = {"p": 112.5, "q": 85.5}
    assert dtlab.entropy(pd.Series(sums)) == dtlab.entropy(sums)
    for total in ("合计", "Total"):
        crosstab = pd.crosstab(BOATS.weather, BOATS.race, margins=True, margins_name=total)
        assert dtlab.entropy(crosstab.loc[total]) == approx(dtlab.entropy(BOATS.race))
    with pytest.warns(UserWarning, match="read as labels"):
        dtlab.entropy(pd.Series(list("aaabbc")).value_counts().to_numpy())


def test_a_class_that_is_named_like_a_total_is_kept():
    counts = {"None": 2, "Some": 4, "All": 5}
    assert dtlab.entropy(pd.Series(counts)) == dtlab.entropy(counts)
