"""The algorithms and explorers that suit a table, for Upload's menus."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import pandas as pd

from ..core.algorithms import c45, cart, id3, regression_tree
from ..core.evaluate import holds_measurements, split_table
from ..core.prune.ccp import ccp
from ..core.prune.pep import pep
from ..core.prune.rep import rep
from ..core.tables import Name
from ..core.tree import Tree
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

FEWEST_TO_SPLIT = 4  # rows, to hold some out


@dataclass(frozen=True)
class Opener:
    make: Callable[..., Explorer]  # from a table and an algorithm, and a column if it takes one
    columns: Sequence[Name] = ()  # those that it can slide
    takes_depth: bool = True  # or it has a depth limit of its own, or needs none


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
    compare = Opener(lambda t, _: Compare(t), takes_depth=False)
    regions = Opener(lambda t, _: Regions(t, features[0], features[1]), takes_depth=False)
    cut = Opener(lambda t, build, name: SlideTheCut(t, name, build), features, takes_depth=False)
    tweak = Opener(lambda t, build, name: TweakValues(t, name, algorithm=build), numbers)
    chance = Opener(lambda t, _: RandomColumn(t), takes_depth=False)
    every: dict[str, tuple[object, Opener]] = {
        say("Step through growth"): (True, _on_the_tree(StepThrough)),
        say("Ask the tree"): (True, _on_the_tree(AskTheTree)),
        say("Edit the data"): (True, Opener(EditData)),
        say("Grow it yourself"): (True, Opener(GrowByHand)),
        say("Compare algorithms"): (classes and plain, compare),
        say("Regions"): (plane, regions),
        say("Slide the cut"): (features, cut),
        say("Tweak the values"): (numbers, tweak),
        say("Add a random column"): (classes and plain, chance),
        say("Slide α"): (True, _on_the_tree(SlideAlpha)),
        say("Step through PEP"): (classes, _on_the_tree(lambda tree: StepThrough(pep(tree)))),
        say("Step through CCP"): (True, _on_the_tree(lambda tree: StepThrough(ccp(tree)))),
        say("Step through REP"): (long, Opener(_rep_steps)),
    }
    return {name: opener for name, (suits, opener) in every.items() if suits}


def _on_the_tree(make: Callable[[Tree], Explorer]) -> Opener:
    return Opener(lambda table, build: make(build(table)))


def _rep_steps(table: pd.DataFrame, build: Builder) -> Explorer:
    training, validation = split_table(table)
    return StepThrough(rep(build(training), validation))
