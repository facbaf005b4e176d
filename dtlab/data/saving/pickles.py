"""A pickle holds the keys of a saved tree, and its rows. It names no class, so classes may move."""

from dataclasses import fields, replace
from typing import Any

from ...core.prune.ccp import CcpPruning
from ...core.prune.ebp import EbpPruning, Tally
from ...core.prune.pep import PepPruning
from ...core.prune.rep import RepPruning
from ...core.prune.result import Pruning
from ...core.prune.rule_list import RuleList
from ...core.tables import Data
from ...core.tree import Tree
from ...wording import refusal
from .keys import VERSION, Stored, restored_tree, stored_tree

PRUNERS: dict[str, type[Pruning]] = {
    "pep": PepPruning,
    "rep": RepPruning,
    "ccp": CcpPruning,
    "ebp": EbpPruning,
}
TALLIES = ("leaves", "branch_leaves")  # in a step of ebp


def pickled(thing: Tree | RuleList | Pruning) -> tuple[Any, ...]:
    if isinstance(thing, Pruning):
        return unpickled, (_stored_pruning(thing),)
    tree = thing.original if isinstance(thing, RuleList) else thing
    rows = {"rows": _stored_rows(tree.data), "validation": _stored_rows(tree.limits.validation)}
    return unpickled, (stored_tree(thing) | rows,)


def unpickled(stored: Stored) -> Tree | RuleList | Pruning:
    """Every pickle names this function, so it must keep its name and its module."""
    if stored["version"] > VERSION:
        raise refusal("This pickle was made by a newer dtlab. Upgrade dtlab.")
    if "pruner" in stored:
        return _restored_pruning(stored)
    thing = restored_tree(stored, checked=False)
    tree = thing.original if isinstance(thing, RuleList) else thing
    limits = replace(tree.limits, validation=_restored_rows(stored["validation"], tree))
    tree = replace(tree, limits=limits, data=_restored_rows(stored["rows"], tree))
    return replace(thing, original=tree) if isinstance(thing, RuleList) else tree


def _stored_rows(data: Data | None) -> Stored | None:
    if data is None:
        return None
    return {"table": data.table, "x": data.x, "y": data.y, "weights": data.weights}


def _restored_rows(stored: Stored | None, tree: Tree) -> Data | None:
    return Data(columns=tree.columns, target=tree.target, **stored) if stored else None


def _stored_pruning(pruning: Pruning) -> Stored:
    parts = {part.name: getattr(pruning, part.name) for part in fields(pruning)}
    steps = [step._asdict() for step in parts.pop("records")]
    if isinstance(pruning, RepPruning):
        parts["validation"] = _stored_rows(pruning.validation)
    for step in steps if isinstance(pruning, EbpPruning) else ():
        step |= {key: [(n.name, n.n_rows, n.error) for n in step[key]] for key in TALLIES}
    pruner = next(name for name, kind in PRUNERS.items() if isinstance(pruning, kind))
    return {"version": VERSION, "pruner": pruner, "parts": parts, "steps": steps}


def _restored_pruning(stored: Stored) -> Pruning:
    kind, parts, steps = PRUNERS[stored["pruner"]], stored["parts"], stored["steps"]
    if kind is RepPruning:
        parts["validation"] = _restored_rows(parts["validation"], parts["original"])
    for step in steps if kind is EbpPruning else ():
        step |= {key: tuple(Tally(*leaf) for leaf in step[key]) for key in TALLIES}
    return kind(records=[kind.step_type(**step) for step in steps], **parts)
