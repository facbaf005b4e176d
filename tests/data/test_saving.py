import copy
import datetime
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dtlab
from dtlab import DtlabError, load, load_tree

FIXTURE = Path(__file__).parents[1] / "stored" / "loan_tree_v1.json"
PENGUINS = load("penguins")
KINDS = pd.DataFrame(
    {
        7: [True, False] * 4,
        "band": pd.cut(range(8), 3),
        "day": [datetime.date(2024, 1, 1 + i // 4) for i in range(8)],
        "<b>天气</b>": ["1", 1, 'a"\\', "1", 1, 1, "1", 1],
        "y": [0, 1, 2, 0, 1, 1, 2, 2],
    }
)
TREES = {
    "id3": lambda: dtlab.id3(load("dragon_boat", "zh"), prefer="湿度"),
    "c45 with gaps": lambda: dtlab.c45(PENGUINS, max_depth=4),
    "subsets": lambda: dtlab.cart(load("watermelon"), subsets=True),
    "regression": lambda: dtlab.regression_tree(PENGUINS.dropna(), "body_mass_g", max_leaves=9),
    "vetoed": lambda: dtlab.cart(load("loan_default"), validation=load("loan_default_test")),
    "one leaf": lambda: dtlab.id3(load("pea"), min_gain=float("inf")),
    "pep": lambda: dtlab.pep(dtlab.c45(PENGUINS)).tree,
    "ccp": lambda: dtlab.ccp(dtlab.cart(PENGUINS), alpha=0.01).tree,
    "j48": lambda: dtlab.j48(PENGUINS),
    "j48 with empty leaves": lambda: dtlab.j48(load("watermelon"), min_leaf=1, prune=False),
    "coins": lambda: dtlab.coin_tree(12),
    "counts": lambda: dtlab.tree_from_counts([(4, 1), [(1, 6), (0, 8)]]),
    "kinds of value": lambda: dtlab.id3(KINDS, categorical=["day"]),
}


@pytest.mark.parametrize("name", TREES)
def test_a_loaded_tree_is_the_same_tree(name, tmp_path):
    tree = TREES[name]()
    tree.save(tmp_path / "tree.json")
    loaded = load_tree(tmp_path / "tree.json")
    assert loaded == tree
    assert loaded.recipe == tree.recipe
    assert loaded.limits.min_gain == tree.limits.min_gain
    assert (dtlab.to_svg(loaded), loaded.rules()) == (dtlab.to_svg(tree), tree.rules())
    assert dtlab.ccp(loaded).alphas == dtlab.ccp(tree).alphas
    assert all(node.name in repr(dtlab.explain(loaded, node.name)) for node in loaded)
    if tree.data:
        pd.testing.assert_series_equal(
            loaded.predict(tree.data.table), tree.predict(tree.data.table)
        )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"criterion": "gini", "empty_branches": True},
        {"criterion": "gain_ratio", "branches": "groupings"},
        {"criterion": "error"},
        {"min_leaf": 2},
        {"weights": "income"},
        {"prefer_class": "yes"},
        {"ordinal": {"owns_home": ["yes", "no"]}},
    ],
)
def test_every_option_is_saved(options, tmp_path):
    tree = dtlab.grow_tree(load("loan_default"), **options)
    tree.save(tmp_path / "tree.json")
    assert json.loads((tmp_path / "tree.json").read_bytes())["version"] == 2
    loaded = load_tree(tmp_path / "tree.json")
    assert (loaded, loaded.recipe) == (tree, tree.recipe)


@pytest.mark.parametrize("name", TREES)
def test_a_pickled_tree_is_the_same_tree_with_its_rows(name):
    tree = TREES[name]()
    for again in (pickle.loads(pickle.dumps(tree)), copy.deepcopy(tree)):
        assert (again, again.recipe) == (tree, tree.recipe)
        assert repr(dtlab.explain(again)) == repr(dtlab.explain(tree))


def test_a_pickle_holds_categories_that_a_file_cannot(tmp_path):
    table = pd.DataFrame({"month": pd.period_range("2024-01", periods=2, freq="M"), "y": [*"ab"]})
    tree = dtlab.id3(table, categorical=["month"])
    assert pickle.loads(pickle.dumps(tree)).predict(table).tolist() == ["a", "b"]
    with pytest.raises(DtlabError, match="a Period, which cannot be saved"):
        tree.save(tmp_path / "tree.json")


def test_a_very_deep_tree(tmp_path):
    table = pd.DataFrame({"x": np.arange(2000), "y": np.arange(2000) % 2})
    dtlab.cart(table).save(tmp_path / "deep.json")
    loaded = load_tree(tmp_path / "deep.json")
    assert loaded.depth > 1000
    assert loaded.predict(table).tolist() == table["y"].tolist()


def test_a_file_of_version_1_still_loads():
    tree, table = load_tree(FIXTURE), load("loan_default")
    assert tree == dtlab.cart(table)
    assert tree.predict(table).tolist() == table["defaults"].tolist()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "format 3.*Upgrade"),
        ('"dtlab tree"', '"other"', "not a tree saved by dtlab"),
        ("\n ]\n}", "", "not complete JSON"),
        ("[7.0, 3.0]", "[7.0, 4.0]", "damaged, at 't1'"),
        ('"threshold": 77.5', '"threshold": NaN', "damaged, at 't3'"),
        ('"gini"', '"luck"', "damaged, at 'recipe'"),
        ('"children": ["t', '"children": ["t1", "t', "damaged, at 'nodes'"),
    ],
)
def test_a_damaged_or_newer_file(tmp_path, old, new, message):
    text = FIXTURE.read_text(encoding="utf-8").replace(old, new, 1)
    (tmp_path / "tree.json").write_text(text, encoding="utf-8")
    with pytest.raises(DtlabError, match=message):
        load_tree(tmp_path / "tree.json")


def places(value, way=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*way, key)
            yield from places(value[key], (*way, key))


def test_any_one_wrong_value_is_refused_or_harmless(tmp_path):
    stored, table = json.loads(FIXTURE.read_bytes()), load("loan_default")
    outcomes = []
    for *way, last in places(stored):
        for wrong in (None, -1, "x", [{}], {}, ...):
            part = damaged = copy.deepcopy(stored)
            for key in way:
                part = part[key]
            if wrong is ...:
                del part[last]
            else:
                part[last] = wrong
            (tmp_path / "tree.json").write_text(json.dumps(damaged), encoding="utf-8")
            try:
                tree = load_tree(tmp_path / "tree.json")
                dtlab.to_svg(tree), tree.rules(), dtlab.explain(tree), tree.predict(table)
                outcomes.append("used")
            except DtlabError:
                outcomes.append("refused")
    assert outcomes.count("refused") > 0.85 * len(outcomes)


def test_saving_replaces_a_tree_but_no_other_file(tmp_path):
    tree = dtlab.id3(load("pea"))
    dtlab.cart(load("pea")).save(tmp_path / "tree.json")
    tree.save(tmp_path / "tree.json")
    assert load_tree(tmp_path / "tree.json") == tree
    (tmp_path / "marks.csv").write_bytes(b"a,b")
    with pytest.raises(DtlabError, match="not a saved tree"):
        tree.save(tmp_path / "marks.csv")
    assert (tmp_path / "marks.csv").read_bytes() == b"a,b"


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(path, content):
        with path.open("wb") as file:
            file.write(content[:10])
        raise OSError(28, "No space left on device")

    (tmp_path / "tree.json").write_bytes(FIXTURE.read_bytes())
    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(DtlabError, match="No space"):
        dtlab.id3(load("pea")).save(tmp_path / "tree.json")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [FIXTURE.read_bytes()]
