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


def as_text(labels):
    return [str(label) for label in labels]


@each_measure
@pytest.mark.parametrize("y", TARGETS, ids=["words", "0 and 1", "booleans", "three classes"])
def test_a_dict_value_counts_and_the_keyword_are_counts(measure, y):
    expected, tally = approx(measure(as_text(y))), y.value_counts()
    assert measure(y) == expected
    for counts in (tally, tally.sort_index(), y.value_counts(normalize=True), dict(tally)):
        assert measure(counts) == measure(counts=counts) == expected
    unnamed = y.rename(None).value_counts()
    assert measure(unnamed) == measure(unnamed.sort_index()) == expected
    assert measure(y.astype("category").cat.add_categories("unused").value_counts()) == expected
    for counts in (y.groupby(y).size(), tally.to_numpy(), list(tally), iter(tally)):
        assert measure(counts=counts) == expected
    for options in ({}, {"margins": True}, {"normalize": "index"}):
        for value, row in pd.crosstab(BOATS.weather, y, **options).iterrows():
            rows = y if value == "All" else y[BOATS.weather == value]
            assert measure(counts=row) == approx(measure(rows))


Y = pd.Series([0] * 9 + [1] * 5, name="y")
PATIENTS = pd.Index(["Ann", "Bob", "Cat", "Dan"], name="patient")
LISTS = [9, 5], [4, 0], [2, 2], [1, 1], [1, 0], [2, 2, 2], [1, 2, 3], [2, 0, 1], [10] * 10, [1] * 30


@each_measure
@pytest.mark.parametrize(
    "either",
    [
        *LISTS,
        [0.64, 0.35],
        np.bincount(Y),
        Y.groupby(Y).size(),
        Y.groupby(Y.to_numpy()).size(),
        Y.to_frame().groupby("y", as_index=False).size()["size"],
        Y.value_counts().reset_index()["count"],
        pd.Series([0, 1, 1], pd.Index(list("abc"), name="kind"), name="sunny"),
        pd.Series([2, 2, 3, 3], PATIENTS, name="grade"),
        pd.Series([0, 1, 1, 0], PATIENTS, name="count"),
        pd.Series([2, 2, 1, 1], name="count"),
    ],
)
def test_what_may_be_either_is_refused_with_both_spellings(measure, either):
    with pytest.raises(dtlab.DtlabError, match=r"counts=\[[\d.]+, [\d.]+.*\['[\d.]+', '"):
        measure(either)


@pytest.mark.parametrize(
    "labels",
    [
        [0, 1, 1],
        [0, 0],
        [7],
        [-1, 1, 1],
        [True, False],
        np.array([True, False, True]),
        np.repeat([0, 1, 2], 50),
        np.repeat([1, 2, 3], 50),
        range(150),
        pd.Series([3, 7, 7], name="y"),
        pd.Series([1, 1], [4, 9], name="y"),
        pd.Series([0, 0, 0, 1, 1, 1], name="count"),
        pd.Series(["a", "b", "b", "b"], PATIENTS, name="count"),
        pd.Series([0, 1, 1] * 10, [f"P{i}" for i in range(30)], name="ill"),
    ],
)
def test_words_columns_and_numbered_classes_are_labels(labels):
    assert dtlab.entropy(labels) == dtlab.entropy(as_text(labels))


@pytest.mark.parametrize("name", dtlab.list_tables().index)
def test_the_columns_of_the_bundled_tables_are_labels(name):
    for _, cells in dtlab.load(name).dropna().items():
        if cells.name != "count":
            assert dtlab.entropy(cells) == approx(dtlab.entropy(as_text(cells)))


def test_a_column_of_a_file_with_ids_is_labels_and_its_tally_is_not():
    table = dtlab.read_table(text="ID,x,grade\nA1,p,3\nA2,q,3\nA3,p,5\nA4,q,5", quiet=True)
    assert table.index.name == "ID" and dtlab.entropy(table.grade) == 1
    with pytest.raises(dtlab.DtlabError, match="counts or labels"):
        dtlab.entropy(table.groupby("grade").x.count())


def test_weights_make_labels_of_any_numbers():
    assert dtlab.entropy([9, 5], weights=[1, 3]) == dtlab.entropy(counts=[1, 3])


def test_a_class_that_is_named_like_a_total_is_kept():
    counts = pd.Series({"None": 2, "Some": 4, "All": 5})
    assert dtlab.entropy(counts=counts) == dtlab.entropy(counts=[2, 4, 5])


@pytest.mark.parametrize(
    "given", [{}, {"labels": ["a"], "counts": [1]}, {"labels": {"a": 1}, "counts": [1]}]
)
def test_it_takes_labels_or_counts_but_not_both(given):
    with pytest.raises(dtlab.DtlabError, match="either labels"):
        dtlab.entropy(**given)


@pytest.mark.parametrize("counts", [[], [1, -1], ["a", "b"], [1, np.nan], [1, np.inf], 5])
def test_bad_counts_are_refused(counts):
    with pytest.raises(dtlab.DtlabError):
        dtlab.entropy(counts=counts)
