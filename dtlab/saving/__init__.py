"""A tree as a JSON file. It holds counts and questions: no training rows, and no code."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..columns import Column
from ..files import write_atomically
from ..node import Node
from ..recipe import Limits, Recipe, Stop
from ..splits import Multiway, Subset, Threshold
from ..tree import Tree
from ..wording import mistake
from .checks import Damaged, check_loaded
from .values import pack, unpack

FORMAT = "dtlab tree"
VERSION = 1
SPLITS: dict[str, Any] = {"multiway": Multiway, "subset": Subset, "threshold": Threshold}
KINDS = {kind: name for name, kind in SPLITS.items()}
BAD_CONTENT = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


def save_tree(tree: Tree, path: str | Path) -> None:
    path = _as_path(path)
    if path.is_file() and path.stat().st_size and not _is_a_tree(path):
        raise mistake(
            "'{path}' already exists and is not a saved tree. Choose another name.", path=path
        )
    head = {
        "format": FORMAT,
        "version": VERSION,
        "recipe": _packed(tree.recipe),
        "limits": _packed(tree.limits, "validation"),
        "target": _packed(tree.target, "position"),
    }
    lists = {
        "columns": [_packed(column, "position") for column in tree.columns],
        "nodes": [_stored_node(node) for node in tree],
    }
    # A line for each column and each node, so that a person can read it and git can compare it.
    parts = [f' "{key}": {_json(value)}' for key, value in head.items()]
    for key, items in lists.items():
        parts.append(f' "{key}": [\n  ' + ",\n  ".join(map(_json, items)) + "\n ]")
    text = "{\n" + ",\n".join(parts) + "\n}\n"
    write_atomically(path, text.encode("utf-8", "backslashreplace"))


def load_tree(path: str | Path) -> Tree:
    """A tree written by `tree.save`. It predicts, draws and prunes as it did before."""
    path = _as_path(path)
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise mistake(
            "Could not read '{path}': {reason}.", path=path, reason=error.strerror
        ) from None
    except (ValueError, RecursionError):
        raise mistake(
            "'{path}' is not a saved tree, or is damaged: it is not complete JSON.", path=path
        ) from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise mistake("'{path}' is not a tree saved by dtlab.", path=path)
    version = stored.get("version")
    if type(version) is int and version > VERSION:
        raise mistake(
            "'{path}' is in format {version}, and this dtlab reads up to {known}. Upgrade dtlab.",
            path=path,
            version=version,
            known=VERSION,
        )
    try:
        return _restored(stored)
    except Damaged as damage:
        raise mistake(
            "'{path}' is damaged, at '{part}'. Save the tree again.", path=path, part=damage
        ) from None


def _as_path(path: Any) -> Path:
    if not isinstance(path, str | Path):
        raise mistake("Expected a file's path, not {kind}.", kind=type(path).__name__)
    return Path(path).expanduser()


def _is_a_tree(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return f'"{FORMAT}"'.encode() in file.read(200)
    except OSError:
        return False


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _packed(record: Any, *without: str) -> dict[str, Any]:
    return {f.name: pack(getattr(record, f.name)) for f in fields(record) if f.name not in without}


def _unpacked(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: unpack(value) for name, value in stored.items()}


def _stored_node(node: Node) -> dict[str, Any]:
    if node.split is None:
        return _packed(node, "depth", "split", "children")
    split = {"kind": KINDS[type(node.split)], "column": node.split.column.position}
    return _packed(node, "depth", "split", "stop") | {
        "split": split | _packed(node.split, "column")
    }


def _restored(stored: dict[str, Any]) -> Tree:
    part = "version"
    try:
        if stored[part] != VERSION:
            raise Damaged(part)
        recipe = Recipe(**_unpacked(stored[part := "recipe"]))
        limits = Limits(**_unpacked(stored[part := "limits"]), validation=None)
        target = Column(position=-1, **_unpacked(stored[part := "target"]))
        listed = enumerate(stored[part := "columns"])
        columns = {i: Column(position=i, **_unpacked(column)) for i, column in listed}
        nodes: dict[str, Node] = {}
        for entry in stored[part := "nodes"]:
            nodes[entry["name"]] = _restored_node(dict(entry), columns, nodes)
        tree = Tree(nodes, tuple(columns.values()), target, recipe, limits)
        check_loaded(tree)
    except BAD_CONTENT:
        raise Damaged(part) from None
    return tree


def _restored_node(
    entry: dict[str, Any], columns: dict[int, Column], earlier: dict[str, Node]
) -> Node:
    split, stop = entry.pop("split", None), entry.pop("stop", None)
    if split is not None:
        kind, column = SPLITS[split.pop("kind")], columns[split.pop("column")]
        split = kind(column, **_unpacked(split))
    depth = 0 if entry["parent"] is None else earlier[entry["parent"]].depth + 1
    stop = None if stop is None else Stop(stop)
    return Node(**_unpacked(entry), depth=depth, split=split, stop=stop)
