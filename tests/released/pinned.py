"""What a release promises, gathered through its public names alone.

To pin a release, check it out elsewhere and run, with Chromium and a new folder:
    PYTHONPATH=THAT_CHECKOUT:tests:tests/browser python tests/released/pinned.py tests/released/v3
Never write a folder again: later releases are held to it. v1 is 0.1.0, and v2 is 0.2.0.
Add to what is made here, but change none of it: the tests make it again to compare.
"""

import argparse
import gzip
import hashlib
import inspect
import json
import pickle
import re
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import records
from seeded import messy_table

import dtlab
from dtlab import authoring, estimators, explore, readable
from dtlab.cli import main

TREE_METHODS = "predict predict_proba path rules rule children cut save"
DRAFT_METHODS = "need prefer until_suitable table show number choice tree written add"
MODULES = dtlab, authoring, estimators, explore


def callables():
    for module in (dtlab, explore, estimators):
        for name in set(module.__all__) - {"Tree", "DtlabError"}:
            yield f"{module.__name__}.{name}", getattr(module, name)
    for name in ("id3", "best_threshold", "entropy", "gain", "split"):
        yield f"dtlab.readable.{name}", getattr(readable, name)
    for name in TREE_METHODS.split():
        yield f"dtlab.Tree.{name}", getattr(dtlab.Tree, name)
    for kind in (estimators.TreeClassifier, estimators.TreeRegressor):
        for name in ("fit", "predict"):
            yield f"{kind.__name__}.{name}", getattr(kind, name)
    yield "TreeClassifier.predict_proba", estimators.TreeClassifier.predict_proba
    rules = type(dtlab.prune_rules(dtlab.id3(dtlab.load("dragon_boat"))))
    for name in ("predict", "save"):
        yield f"rules.{name}", getattr(rules, name)
    yield from authors_callables()


def authors_callables():
    """A teacher's file starts as a template, so what the templates call is promised too."""
    for name in set(authoring.__all__) - {"Draft", "Unsuitable", "Working", "Wrong"}:
        if callable(thing := getattr(authoring, name)):
            yield f"dtlab.authoring.{name}", thing
    for name in DRAFT_METHODS.split():
        yield f"Draft.{name}", getattr(authoring.Draft, name)
    for part in ("common", "quantities"):
        module = getattr(authoring, part)
        for name, thing in inspect.getmembers(module, callable):
            if not name.startswith("_") and thing.__module__ == module.__name__:
                yield f"dtlab.authoring.{part}.{name}", thing


def names():
    return {module.__name__: sorted(module.__all__) for module in MODULES}


def signatures():
    """Each argument as [name, kind, default]."""
    return {
        name: [
            [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
            for p in inspect.signature(function).parameters.values()
        ]
        for name, function in sorted(callables())
    }


def flags():
    """Each command's arguments, as [how many words it takes, its choices, its default]."""
    with patch.object(argparse.ArgumentParser, "print_help", autospec=True) as print_help:
        main([])
    (commands,) = print_help.call_args.args[0]._subparsers._group_actions
    return {
        command: {
            spelling: [a.nargs, list(a.choices or ()), str(a.default)]
            for a in parser._actions
            for spelling in a.option_strings or [a.dest]
        }
        for command, parser in commands.choices.items()
    }


def lesson_code():
    """Each English lesson's code, with its folded solutions and a check of each."""
    found = {}
    for path in sorted((Path(dtlab.__file__).parents[1] / "notebooks").glob("*.ipynb")):
        cells, check = found.setdefault(path.stem, []), None
        for cell in json.loads(path.read_bytes())["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] == "code":
                cells.append(source)
                check = next(iter(re.findall(r"(?m)^check\(.*\Z", source)), None)
            elif check and (solution := re.search(r"(?s)```python\n(.*?)```", source)):
                cells.append(f"{solution[1]}assert {check}.correct")
                check = None
    return found


def seeded_trees(seed):
    """Every builder and pruner, with and without gaps, limits and validation rows."""
    missing, n = (0, 0.15, 0.4)[seed % 3], (25, 120)[seed % 2]
    for classes in (2, 4, 0):
        table, held_out = (messy_table(seed + k, n, classes, missing) for k in (0, 1000))
        two_way = dtlab.cart if classes else dtlab.regression_tree
        builders = {"two-way": (two_way, {}), "subsets": (two_way, {"subsets": True})}
        if classes:
            builders["c45"] = dtlab.c45, {}
            yield f"{classes} j48", dtlab.j48(table)
            yield f"{classes} j48 -U", dtlab.j48(table, min_leaf=1, prune=False)
            yield (
                f"{classes} id3",
                dtlab.id3(table[["b", "c", "d", "y"]].map(str).replace("nan", "?")),
            )
        for name, (build, options) in builders.items():
            tree = build(table, **options, max_depth=8)
            yield f"{classes} {name}", tree
            yield f"{classes} {name} budget", build(table, **options, max_leaves=7, prefer="d")
            yield f"{classes} {name} veto", build(table, **options, validation=held_out)
            yield f"{classes} {name} floor", build(table, **options, min_gain=0.05, min_rows=6)
            yield f"{classes} {name} rep", dtlab.rep(tree, held_out).tree
            yield f"{classes} {name} ccp", dtlab.ccp(tree, held_out).tree
            for pruner in (dtlab.pep, dtlab.ebp) if classes else ():
                yield f"{classes} {name} {pruner.__name__}", pruner(tree).tree
        counted = table.assign(n=table.index % 3 + 1)
        yield f"{classes} weights", two_way(counted, "y", max_depth=4, weights="n", min_leaf=3)
        if classes:
            yield f"{classes} error", dtlab.grow_tree(table, criterion="error", max_depth=3)
            options = {"ordinal": {"d": list("zxy")}, "empty_branches": True, "prefer_class": "k1"}
            yield f"{classes} ordinal", dtlab.c45(table, max_depth=3, **options)


def shape_of(tree, reasons):
    """A short fingerprint of every node's name, question and answer."""
    nodes = [
        [
            node.name,
            node.stop if reasons else None,
            node.feature,
            node.split and [node.split.test(i) for i in range(len(node.children))],
            node.prediction if tree.classes else round(node.prediction, 5),
        ]
        for node in tree
    ]
    return f"{tree.n_leaves} {hashlib.sha256(json.dumps(nodes).encode()).hexdigest()[:8]}"


def shapes(seed):
    # After raising, 0.1.0 could take a rounding error for new rows, and give that as the reason.
    return {name: shape_of(tree, "ebp" not in name) for name, tree in seeded_trees(seed)}


def things_to_pickle():
    penguins, loans = dtlab.load("penguins").iloc[::6], dtlab.load("loan_default")
    x, y = penguins.drop(columns="species"), penguins["species"]
    weighed = penguins.dropna()
    return {
        "id3": dtlab.id3(dtlab.load("dragon_boat", "zh")),
        "c45": dtlab.c45(penguins),
        "vetoed": dtlab.cart(loans, subsets=True, validation=dtlab.load("loan_default_test")),
        "j48": dtlab.j48(dtlab.load("watermelon"), min_leaf=1, prune=False),
        "regression": dtlab.regression_tree(dtlab.load("least_squares")),
        "counts": dtlab.tree_from_counts([(4, 1), [(1, 6), (0, 8)]]),
        "pep": dtlab.pep(dtlab.c45(penguins)),
        "rep": dtlab.rep(dtlab.cart(loans), dtlab.load("loan_default_test")),
        "ccp": dtlab.ccp(dtlab.cart(loans), alpha=0.05),
        "ebp": dtlab.ebp(dtlab.j48(loans, min_leaf=1, prune=False)),
        "classifier": estimators.TreeClassifier(max_depth=3).fit(x, y),
        "j48 classifier": estimators.TreeClassifier("j48").fit(x, y),
        "regressor": estimators.TreeRegressor(max_depth=2).fit(
            weighed.drop(columns="body_mass_g"), weighed["body_mass_g"]
        ),
        "weighted classifier": estimators.TreeClassifier(criterion="error", max_depth=3).fit(
            x, y, sample_weight=x.index % 5 + 1
        ),
        **things_of_version_2(),
    }


def things_of_version_2():
    """Each needs something that a saved tree of version 1 lacks. All can answer the loans."""
    loans, held_out = dtlab.load("loan_default"), dtlab.load("loan_default_test")
    order = {"marital_status": ["single", "divorced", "married"]}
    income = {"income": {"< 85": "no", ">= 85": "yes"}}  # one loan lies on the threshold
    status = {"marital_status": {"married": "yes", ("single", "divorced"): income}}
    given = {"owns_home": {"yes": "no", "no": status}}
    wealth = {"income": {"<= 500": income, "> 500": "yes"}}
    return {
        "error": dtlab.grow_tree(loans, criterion="error"),
        "min_leaf": dtlab.cart(loans, min_leaf=4),
        "weights": dtlab.c45(loans.assign(n=loans.index / 2), "defaults", weights="n"),
        "ordinal": dtlab.c45(loans.drop(columns="income"), ordinal=order),
        "preferred": dtlab.cart(loans, max_depth=1, prefer_class="yes"),
        "given": dtlab.tree_from_dict(given, target="defaults"),
        "given_rows": dtlab.tree_from_dict(given, loans),  # "married" goes against its rows
        "given_empty": dtlab.tree_from_dict(wealth, loans, empty_branches=True),
        "given_numbers": dtlab.tree_from_dict({"income < 85": {"yes": 0.5, "no": 2.5}}),
        "rules": dtlab.prune_rules(dtlab.cart(loans)),
        "rules_held_out": dtlab.prune_rules(dtlab.c45(loans), held_out),
    }


def answers(thing):
    return thing.predict(dtlab.load("loan_default")).tolist()


def trees_among(things):
    return {name: thing for name, thing in things.items() if isinstance(thing, dtlab.Tree)}


def pin(folder):
    folder.mkdir()
    things = things_to_pickle()
    for name, thing in things.items():
        if hasattr(thing, "save"):
            thing.save(folder / f"{name}.tree.json")
    for tree in trees_among(things).values():
        with suppress(AttributeError):  # a tree that has predicted holds more than a fresh one
            tree.predict(tree.data.table)
    (folder / "things.pickle.gz").write_bytes(gzip.compress(pickle.dumps(things), mtime=0))
    promised = {
        "dtlab": dtlab.__version__,
        "pandas": pd.__version__,
        "names": names(),
        "signatures": signatures(),
        "flags": flags(),
        "lessons": lesson_code(),
        "shapes": [shapes(seed) for seed in range(6)],
        "answers": {name: answers(thing) for name, thing in things_of_version_2().items()},
    }
    text = json.dumps(promised, ensure_ascii=False, separators=(",", ":"))
    (folder / "promised.json").write_text(text + "\n", encoding="utf-8")
    records.pin(folder)


if __name__ == "__main__":
    print(f"Pinning dtlab {dtlab.__version__} from {Path(dtlab.__file__).parent}")
    pin(Path(sys.argv[1]))
