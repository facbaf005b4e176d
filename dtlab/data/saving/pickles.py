"""Open pickles made by dtlab 0.1.0. A pickle names each class by the module that it was in."""

import sys
from types import ModuleType
from typing import Any

import numpy as np

from ...core.prune import ccp, ebp, pep, rep
from ...core.recipe import Limits, Stop
from ...core.splits import Multiway, Subset, Threshold
from ...core.tables import Column, Data
from ...core.tree import Node, Tree
from .keys import restored_recipe


class OldRecipe:
    """Its fields were the keys of a saved tree's recipe."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        _become(self, restored_recipe(state))


class OldTree:
    def __setstate__(self, state: dict[str, Any]) -> None:
        parts = ("nodes", "columns", "target", "recipe", "limits", "data")
        _become(self, Tree(**{part: state[part] for part in parts}))


class OldData:
    def __setstate__(self, state: dict[str, Any]) -> None:
        parts = {part: state[part] for part in ("table", "columns", "target", "x", "y")}
        _become(self, Data(**parts, weights=np.ones(len(state["y"]))))


class OldRouter:
    """A tree that had predicted held one. It is made again when needed."""


class OldTally:
    def __new__(cls, name: str, n_rows: float, error: float) -> Any:
        return Node(name, n_rows=n_rows, error=error)


MOVED: dict[str, dict[str, type]] = {
    "columns": {"Column": Column},
    "node": {"Node": Node},
    "predict": {"Router": OldRouter},
    "recipe": {"Recipe": OldRecipe, "Limits": Limits, "Stop": Stop},
    "splits": {"Multiway": Multiway, "Subset": Subset, "Threshold": Threshold},
    "tables": {"Data": OldData},
    "tree": {"Tree": OldTree},
    "prune": {},
    "prune.ccp": {"CcpPruning": ccp.CcpPruning},
    "prune.ebp": {"EbpPruning": ebp.EbpPruning, "EbpStep": ebp.EbpStep, "Tally": OldTally},
    "prune.pep": {"PepPruning": pep.PepPruning, "PepStep": pep.PepStep},
    "prune.rep": {"RepPruning": rep.RepPruning, "RepStep": rep.RepStep},
    "prune.weakest_link": {"Round": ccp.Round},
}


def keep_old_modules() -> None:
    for name, classes in MOVED.items():
        module = sys.modules[f"dtlab.{name}"] = ModuleType(f"dtlab.{name}")
        vars(module).update(classes)


def _become(old: object, new: object) -> None:
    vars(old).update(vars(new))
    old.__class__ = type(new)
