"""Open the pickles of 0.1.0 and 0.2.0, which name each class by the module that it was in.

Those of 0.2.0 name modules of dtlab.core. If one of their classes moves, list it here.
"""

import sys
from collections.abc import Callable
from dataclasses import fields
from types import ModuleType
from typing import Any

import numpy as np

from ...core.prune import ccp, ebp, pep, rep
from ...core.recipe import Limits, Recipe, Stop
from ...core.router import Router
from ...core.splits import Multiway, Subset, Threshold
from ...core.tables import Column, Data
from ...core.tree import Node, Tree
from .keys import Stored, restored_recipe

MOVED: dict[str, list[type]] = {
    "columns": [Column],
    "node": [Node],
    "predict": [Router],
    "recipe": [Recipe, Limits, Stop],
    "splits": [Multiway, Subset, Threshold],
    "tables": [Data],
    "tree": [Tree],
    "prune": [],
    "prune.ccp": [ccp.CcpPruning],
    "prune.ebp": [ebp.EbpPruning, ebp.EbpStep, ebp.Tally],
    "prune.pep": [pep.PepPruning, pep.PepStep],
    "prune.rep": [rep.RepPruning, rep.RepStep],
    "prune.weakest_link": [ccp.Round],
}


def open_old_pickles() -> None:
    for name, classes in MOVED.items():
        module = sys.modules[f"dtlab.{name}"] = ModuleType(f"dtlab.{name}")
        vars(module).update({kind.__name__: kind for kind in classes})
    _upgrade(Tree, lambda old: old)
    _upgrade(Data, lambda old: {"weights": np.ones(len(old["y"]))} | old)
    _upgrade(Recipe, lambda old: vars(restored_recipe(old)) if "rank_by" in old else old)


def _upgrade(kind: Any, upgraded: Callable[[Stored], Stored]) -> None:
    """Only the fields are kept. What had been worked out from them is worked out again."""

    def set_state(self: object, old: Stored) -> None:
        state = upgraded(old)
        vars(self).update({part.name: state[part.name] for part in fields(kind)})

    kind.__setstate__ = set_state
