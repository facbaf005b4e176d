"""The algorithms and explorers that suit a table, for Upload's menus."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import pandas as pd

from ..core.algorithms import c45, cart, id3, regression_tree
from ..core.evaluate import holds_measurements, split_table
from ..core.prune.ccp import ccp
from ..core.prune.pep import pep
from ..core.prune.rep import rep
from ..wording import DtlabError, say
from .alpha import SlideAlpha
from .ask import AskTheTree
from .base import Explorer
from .comparing import Compare
from .cuts import SlideTheCut
from .editing import EditData, TweakValues
from .growing import GrowByHand
from .pieces import Builder, numeric_columns
from .random_column import RandomColumn
from .regions import Regions
from .stepping import StepThrough

Opener = Callable[[pd.DataFrame, Builder], Explorer]
FEWEST_TO_SPLIT = 4  # rows, to hold some out


def counting(build: Builder, table: pd.DataFrame) -> Builder:
    """The builder, told of the table's column of counts if it has one."""
    return partial(build, weights=table.attrs["weights"]) if "weights" in table.attrs else build


def algorithms_for(table: pd.DataFrame) -> list[tuple[str, Builder]]:
    builders: dict[str, Builder] = {"ID3": id3, "C4.5": c45, "CART": cart}
    if holds_measurements(table.iloc[:, -1]):
        builders = {}
    found = []
    for name, build in {**builders, say("regression"): regression_tree}.items():
        with suppress(DtlabError):
            counting(build, table)(table, max_depth=0)
            found.append((name, build))
    return found


def explorers_for(table: pd.DataFrame, algorithm: Builder | None) -> dict[str, Opener]:
    weights = table.attrs.get("weights")
    numbers = [n for n in numeric_columns(table) if n != weights and table[n].nunique() > 1]
    features = [name for name in numbers if name != table.columns[-1]]
    classes, long = algorithm is not regression_tree, len(table) >= FEWEST_TO_SPLIT
    plain = weights is None  # some explorers grow trees of their own, in which each row counts once
    plane = plain and long and features[1:]
    every: dict[str, tuple[object, Opener]] = {
        say("Step through growth"): (True, lambda t, build: StepThrough(build(t))),
        say("Ask the tree"): (True, lambda t, build: AskTheTree(build(t))),
        say("Edit the data"): (True, EditData),
        say("Grow it yourself"): (True, GrowByHand),
        say("Compare algorithms"): (classes and plain, lambda t, _: Compare(t)),
        say("Regions"): (plane, lambda t, _: Regions(t, features[0], features[1])),
        say("Slide the cut"): (features, lambda t, build: SlideTheCut(t, algorithm=build)),
        say("Tweak the values"): (numbers, lambda t, b: TweakValues(t, numbers[0], algorithm=b)),
        say("Add a random column"): (classes and plain, lambda t, _: RandomColumn(t)),
        say("Slide α"): (True, lambda t, build: SlideAlpha(build(t))),
        say("Step through PEP"): (classes, lambda t, build: StepThrough(pep(build(t)))),
        say("Step through CCP"): (True, lambda t, build: StepThrough(ccp(build(t)))),
        say("Step through REP"): (long, _rep_steps),
    }
    return {name: opener for name, (suits, opener) in every.items() if suits}


def _rep_steps(table: pd.DataFrame, build: Builder) -> Explorer:
    training, validation = split_table(table)
    return StepThrough(rep(build(training), validation))
