"""Programs, lessons, trees and pickles made with a release work in every later one."""

import gzip
import json
import pickle
from pathlib import Path

import pandas as pd
import pinned
import pytest

import dtlab

RELEASE = Path(__file__).parent / "v1"
PROMISED = json.loads((RELEASE / "promised.json").read_bytes())


@pytest.fixture(scope="module")
def fresh():
    return pinned.things_to_pickle()


@pytest.mark.parametrize("name", PROMISED["signatures"])
def test_arguments_keep_their_names_places_and_defaults(name):
    then, now = PROMISED["signatures"][name], pinned.signatures()[name]
    required = {name for name, _, default in then if default is None}  # these may gain a default
    now = [[name, kind, None if name in required else default] for name, kind, default in now]
    by_place = [argument for argument in then if argument[1] == "POSITIONAL_OR_KEYWORD"]
    assert now[: len(by_place)] == by_place
    assert [argument for argument in then if argument not in now] == []
    assert [new for new in now if new not in then and not new[2] and "VAR" not in new[1]] == []


@pytest.mark.parametrize("command", PROMISED["flags"])
def test_flags_keep_their_choices_and_defaults(command):
    now = pinned.flags()[command]
    for flag, (words, choices, default) in PROMISED["flags"][command].items():
        assert (now[flag][0], now[flag][2]) == (words, default), flag
        assert set(choices) <= set(now[flag][1]), flag


def test_results_keep_their_attributes(fresh):
    tree, pruning = fresh["vetoed"], fresh["ccp"]
    for thing, names in [
        (tree, "n_leaves depth classes root leaves inner_nodes"),
        (tree.root, "name feature is_leaf depth n_rows counts prediction error"),
        (tree.path(dtlab.load("loan_default").loc[1]), "nodes prediction"),
        (dtlab.explain(tree), "scores tied"),
        (pruning, "tree original steps alphas trees"),
        (dtlab.check("0.1", 5), "correct message"),
        (dtlab.practice("id3", seed=0), "check solution"),
    ]:
        assert [name for name in names.split() if not hasattr(thing, name)] == []
    assert issubclass(dtlab.DtlabError, ValueError)
    assert {name: " ".join(fresh[name].steps) for name in ("pep", "rep", "ccp", "ebp")} == {
        "pep": "node rows errors leaves as_leaf as_subtree se pruned",
        "rep": "node rows as_subtree as_leaf pruned",
        "ccp": "node alpha leaves cost chosen",
        "ebp": "node rows errors as_leaf as_subtree as_branch action pruned branch",
    }


@pytest.mark.parametrize("lesson", PROMISED["lessons"])
def test_a_students_copy_of_a_lesson_runs_and_its_solutions_pass(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    names = {}
    for cell in PROMISED["lessons"][lesson]:
        exec(cell, names)  # each solution ends with its own assertion


@pytest.mark.parametrize("seed", range(len(PROMISED["shapes"])))
def test_seeded_tables_give_the_same_trees(seed):
    assert pinned.shapes(seed) == PROMISED["shapes"][seed]


def keys_of(stored):
    if isinstance(stored, dict):
        return [(key, keys_of(value)) for key, value in stored.items()]
    if isinstance(stored, list):
        return [keys_of(value) for value in stored]
    return round(stored, 9) if isinstance(stored, float) else stored


@pytest.mark.parametrize("path", sorted(RELEASE.glob("*.tree.json")), ids=lambda path: path.name)
def test_a_saved_tree_loads_and_is_saved_as_it_was(path, fresh, tmp_path):
    tree, loaded = fresh[path.name.partition(".")[0]], dtlab.load_tree(path)
    assert (loaded, loaded.recipe) == (tree, tree.recipe)
    for each in (tree, loaded):
        each.save(tmp_path / "tree.json")
        now = json.loads((tmp_path / "tree.json").read_bytes())
        assert keys_of(now) == keys_of(json.loads(path.read_bytes()))


@pytest.fixture(scope="module", params=["by the release", "just now"])
def unpickled(request, fresh):
    if request.param == "just now":
        return pickle.loads(pickle.dumps(fresh))
    if pd.__version__[0] < PROMISED["pandas"][0]:
        pytest.skip("an older pandas cannot read the tables in this pickle")
    return pickle.loads(gzip.decompress((RELEASE / "things.pickle.gz").read_bytes()))


def test_a_pickled_tree_predicts_explains_and_prunes(unpickled, fresh):
    for name, tree in pinned.trees_among(fresh).items():
        old = unpickled[name]
        assert type(old) is dtlab.Tree and (repr(old), old.recipe) == (repr(tree), tree.recipe)
        assert repr(dtlab.explain(old)) == repr(dtlab.explain(tree))
        assert repr(pickle.loads(pickle.dumps(old))) == repr(tree)
        if tree.data:
            pd.testing.assert_series_equal(*(t.predict(tree.data.table) for t in (old, tree)))
            assert repr(dtlab.ccp(old, folds=3)) == repr(dtlab.ccp(tree, folds=3))


@pytest.mark.parametrize("name", ["pep", "rep", "ccp", "ebp"])
def test_a_pickled_pruning_shows_its_steps(unpickled, fresh, name):
    assert repr(dtlab.explain(unpickled[name], None)) == repr(dtlab.explain(fresh[name], None))
    assert repr(unpickled[name]) == repr(fresh[name])


@pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")
@pytest.mark.parametrize("name", ["classifier", "j48 classifier", "regressor"])
def test_a_pickled_estimator_predicts_and_fits_again(unpickled, fresh, name):
    old, new, table = unpickled[name], fresh[name], dtlab.load("penguins").dropna()
    x, y = table[list(new.feature_names_in_)], table[new.tree_.target.name]
    assert old.predict(x).tolist() == pytest.approx(new.predict(x).tolist())
    assert old.get_params() == new.get_params()
    assert pickle.loads(pickle.dumps(old)).fit(x, y).score(x, y) > 0.7
