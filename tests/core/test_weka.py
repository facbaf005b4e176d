"""j48 against the results of Weka 3.6.14."""

import json
from pathlib import Path

import numpy as np
import pytest
from peers import CLASSIFICATION, as_weka_prints, reference
from seeded import messy_table

import dtlab
from dtlab.core.search import candidates

OPTIONS = {"default": {}, "unpruned": {"prune": False}, "no_raising": {"raising": False}}
# What Weka printed for bundled tables, and for some from `messy_table` that raise a subtree.
PRINTED = json.loads((Path(__file__).parents[1] / "stored" / "weka_trees.json").read_text("utf-8"))


@pytest.mark.parametrize("case", PRINTED, ids=lambda c: f"{c['table']} {c['weka_options']}")
def test_bundled_and_messy_tables_give_wekas_tree(case):
    source = case["table"]
    table = dtlab.load(source) if isinstance(source, str) else messy_table(*source)
    assert as_weka_prints(dtlab.j48(table, **case["options"])) == case["tree"]


@pytest.mark.parametrize("way", OPTIONS)
@pytest.mark.parametrize("name", CLASSIFICATION)
def test_the_tree_and_its_predictions_are_wekas(name, way):
    table, expected = reference(name)
    tree, weka = dtlab.j48(table, **OPTIONS[way]), expected["j48"][way]
    assert as_weka_prints(tree) == weka["tree"]
    assert (tree.n_leaves, len(tree.nodes)) == (weka["leaves"], weka["size"])
    assert tree.predict(table).tolist() == weka["train_predictions"]


@pytest.mark.parametrize("name", CLASSIFICATION)
def test_the_scores_at_the_root_are_wekas(name):
    table, expected = reference(name)
    tree = dtlab.j48(table, prune=False)
    valid = [c for c in candidates(tree.data, tree.data.all_rows, tree.recipe) if c.valid]
    weka = {column: test for column, test in expected["j48"]["root_tests"].items() if test}
    assert [c.column.name for c in valid] == list(weka)
    for c in valid:
        assert {"gain": c.gain, "gain_ratio": c.score} == pytest.approx(weka[c.column.name])


@pytest.mark.parametrize("name", CLASSIFICATION)
def test_every_fold_scores_as_in_weka(name):
    table, expected = reference(name)
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    fold_of, scores = np.arange(len(table)) % 10, []
    for fold in range(10):
        held_out = table[fold_of == fold]
        answers = dtlab.j48(table[fold_of != fold]).predict(held_out)
        scores.append(np.mean(answers.to_numpy() == held_out.iloc[:, -1].to_numpy()))
    assert scores == pytest.approx(expected["cv"]["j48"]["per_fold"])


@pytest.mark.parametrize("name", ["car", "contact-lenses"])
def test_id3_predicts_as_wekas_id3(name):
    table, expected = reference(name)
    tree = dtlab.id3(table)
    assert tree.root.feature == expected["id3"]["root_attribute"]
    assert tree.predict(table).tolist() == expected["id3"]["train_predictions"]
