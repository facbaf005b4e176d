"""Programs, lessons, trees and pickles made with a release work in every later one."""

import gzip
import json
import pickle
import pickletools
from functools import cache
from pathlib import Path

import pandas as pd
import pinned
import pytest

import dtlab

HERE = Path(__file__).parent
PROMISED = {
    path.parent.name: json.loads(path.read_bytes())
    for path in sorted(HERE.glob("v*/promised.json"))
}
signatures, shapes = cache(pinned.signatures), cache(pinned.shapes)


def each_promise(part):
    """A name and what was promised of it, once however many releases promise the same."""
    found = {}
    for release, promised in PROMISED.items():
        made = promised.get(part, {})
        for name, then in made.items() if isinstance(made, dict) else enumerate(made):
            case = pytest.param(name, then, id=f"{release}-{name}")
            found.setdefault(json.dumps([name, then]), case)
    return pytest.mark.parametrize(("name", "then"), list(found.values()))


@pytest.fixture(scope="module")
def fresh():
    return pinned.things_to_pickle()


@each_promise("names")
def test_public_names_stay(name, then):
    assert set(then) <= set(pinned.names()[name])


@each_promise("signatures")
def test_arguments_keep_their_names_places_and_defaults(name, then):
    now = signatures()[name]
    required = {name for name, _, default in then if default is None}  # these may gain a default
    now = [[name, kind, None if name in required else default] for name, kind, default in now]
    by_place = [argument for argument in then if argument[1] == "POSITIONAL_OR_KEYWORD"]
    assert now[: len(by_place)] == by_place
    assert [argument for argument in then if argument not in now] == []
    assert [new for new in now if new not in then and not new[2] and "VAR" not in new[1]] == []


@each_promise("flags")
def test_flags_keep_their_choices_and_defaults(name, then):
    now = pinned.flags()[name]
    for flag, (words, choices, default) in then.items():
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
        (fresh["rules"], "rules default steps original"),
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
    assert " ".join(fresh["rules"].steps) == "node rule rows errors estimate dropped estimate_after"


@each_promise("lessons")
def test_a_students_copy_of_a_lesson_runs_and_its_solutions_pass(name, then, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    names = {}
    for cell in then:
        exec(cell, names)  # each solution ends with its own assertion


@each_promise("shapes")
def test_seeded_tables_give_the_same_trees(name, then):
    assert {tree: shapes(name)[tree] for tree in then} == then


def keys_of(stored):
    if isinstance(stored, dict):
        return [(key, keys_of(value)) for key, value in stored.items()]
    if isinstance(stored, list):
        return [keys_of(value) for value in stored]
    return round(stored, 9) if isinstance(stored, float) else stored


@pytest.mark.parametrize(
    "path", sorted(HERE.glob("v*/*.tree.json")), ids=lambda path: f"{path.parent.name}-{path.name}"
)
def test_a_saved_tree_loads_and_is_saved_as_it_was(path, fresh, tmp_path):
    tree, loaded = fresh[path.name.partition(".")[0]], dtlab.load_tree(path)
    assert (type(loaded), repr(loaded)) == (type(tree), repr(tree))
    old, new = (getattr(each, "original", each) for each in (loaded, tree))  # rules hold a tree
    assert (old, old.recipe) == (new, new.recipe)
    for each in (tree, loaded):
        each.save(tmp_path / "tree.json")
        now = json.loads((tmp_path / "tree.json").read_bytes())
        assert keys_of(now) == keys_of(json.loads(path.read_bytes()) | {"version": 2})


@pytest.mark.parametrize("release", [r for r in PROMISED if "answers" in PROMISED[r]])
def test_saved_trees_and_rules_answer_as_they_did(release):
    then = PROMISED[release]["answers"]
    loaded = {name: dtlab.load_tree(HERE / release / f"{name}.tree.json") for name in then}
    assert {name: pinned.answers(thing) for name, thing in loaded.items()} == then


@pytest.fixture(scope="module", params=[*PROMISED, "just now"])
def unpickled(request, fresh):
    if request.param == "just now":
        return pickle.loads(pickle.dumps(fresh))
    if pd.__version__[0] < PROMISED[request.param]["pandas"][0]:
        pytest.skip("an older pandas cannot read the tables in this pickle")
    return pickle.loads(gzip.decompress((HERE / request.param / "things.pickle.gz").read_bytes()))


def test_a_new_pickle_names_no_class_of_dtlab_but_its_estimators(fresh):
    words = {word for _, word, _ in pickletools.genops(pickle.dumps(fresh)) if type(word) is str}
    modules = {word for word in words if word.startswith("dtlab")}
    assert modules == {"dtlab.data.saving.pickles", "dtlab.estimators"}


def test_an_old_module_gives_the_true_class():
    from dtlab.tree import Tree

    assert Tree is dtlab.Tree


def pairs(unpickled, fresh, like):
    """Each pickled thing that is of the kind of `like`, with one made today."""
    kind = type(fresh[like])
    return [(old, fresh[name]) for name, old in unpickled.items() if type(fresh[name]) is kind]


def test_a_pickled_tree_predicts_explains_and_prunes(unpickled, fresh):
    for old, tree in pairs(unpickled, fresh, "id3"):
        assert type(old) is dtlab.Tree and (repr(old), old.recipe) == (repr(tree), tree.recipe)
        assert repr(dtlab.explain(old)) == repr(dtlab.explain(tree))
        assert repr(pickle.loads(pickle.dumps(old))) == repr(tree)
        if tree.data:
            pd.testing.assert_series_equal(*(t.predict(tree.data.table) for t in (old, tree)))
            folds = 3 if tree.recipe.greedy else None  # a given tree cannot be regrown
            assert repr(dtlab.ccp(old, folds=folds)) == repr(dtlab.ccp(tree, folds=folds))


@pytest.mark.parametrize("name", ["pep", "rep", "ccp", "ebp"])
def test_a_pickled_pruning_shows_its_steps(unpickled, fresh, name):
    assert repr(dtlab.explain(unpickled[name], None)) == repr(dtlab.explain(fresh[name], None))
    assert repr(unpickled[name]) == repr(fresh[name])


@pytest.mark.parametrize("unpickled", [*PROMISED, "just now"][1:], indirect=True)  # v1 has none
@pytest.mark.parametrize("name", ["rules", "rules_held_out"])
def test_pickled_rules_predict_and_show_their_steps(unpickled, fresh, name):
    old, new = unpickled[name], fresh[name]
    assert (old.rules, pinned.answers(old)) == (new.rules, pinned.answers(new))
    assert repr(dtlab.explain(old, None)) == repr(dtlab.explain(new, None))


@pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")
@pytest.mark.parametrize("like", ["classifier", "regressor"])
def test_a_pickled_estimator_predicts_and_fits_again(unpickled, fresh, like):
    table = dtlab.load("penguins").dropna()
    for old, new in pairs(unpickled, fresh, like):
        x, y = table[list(new.feature_names_in_)], table[new.tree_.target.name]
        assert old.predict(x).tolist() == pytest.approx(new.predict(x).tolist())
        assert old.get_params() == new.get_params()
        assert pickle.loads(pickle.dumps(old)).fit(x, y).score(x, y) > 0.7
