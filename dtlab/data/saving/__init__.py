"""A tree as a JSON file. It holds counts and questions: no training rows, and no code."""

import json
from pathlib import Path
from typing import Any

from ...core.prune.rule_list import RuleList
from ...core.tree import Tree
from ...wording import refusal
from ..files import write_atomically
from .checks import Damaged
from .keys import VERSION, restored_tree, stored_tree

FORMAT = "dtlab tree"


def save_tree(tree: Tree | RuleList, path: str | Path) -> None:
    path = _as_path(path)
    if path.is_file() and path.stat().st_size and not _is_a_tree(path):
        raise refusal(
            "'{path}' already exists and is not a saved tree. Choose another name.", path=path
        )
    head: dict[str, Any] = {"format": FORMAT, **stored_tree(tree)}
    lists = {key: head.pop(key) for key in ("columns", "nodes", "steps") if key in head}
    # A line for each column and each node, so that a person can read it and git can compare it.
    parts = [f' "{key}": {_json(value)}' for key, value in head.items()]
    for key, items in lists.items():
        parts.append(f' "{key}": [\n  ' + ",\n  ".join(map(_json, items)) + "\n ]")
    text = "{\n" + ",\n".join(parts) + "\n}\n"
    write_atomically(path, text.encode("utf-8", "backslashreplace"))


def load_tree(path: str | Path) -> Tree | RuleList:
    """A tree, or a list of rules, written by its `save`. It predicts and draws as before."""
    path = _as_path(path)
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise refusal(
            "Could not read '{path}': {reason}.", path=path, reason=error.strerror
        ) from None
    except (ValueError, RecursionError):
        raise refusal(
            "'{path}' is not a saved tree, or is damaged: it is not complete JSON.", path=path
        ) from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise refusal("'{path}' is not a tree saved by dtlab.", path=path)
    version = stored.get("version")
    if type(version) is int and version > VERSION:
        raise refusal(
            "'{path}' is in format {version}, and this dtlab reads up to {known}. Upgrade dtlab.",
            path=path,
            version=version,
            known=VERSION,
        )
    try:
        if version not in range(1, VERSION + 1):
            raise Damaged("version")
        return restored_tree(stored)
    except Damaged as damage:
        raise refusal(
            "'{path}' is damaged, at '{part}'. Save the tree again.", path=path, part=damage
        ) from None


def _as_path(path: object) -> Path:
    if not isinstance(path, str | Path):
        raise refusal("Expected a file's path, not {kind}.", kind=type(path).__name__)
    return Path(path).expanduser()


def _is_a_tree(path: Path) -> bool:
    try:
        stored = json.loads(path.read_bytes())
        return stored["format"] == FORMAT and "version" in stored and "nodes" in stored
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=_refuse)


def _refuse(value: object) -> None:
    raise refusal(
        "The tree holds {value!r}, a {kind}, which cannot be saved. "
        "Turn that column into text or numbers, and grow the tree again.",
        value=value,
        kind=type(value).__name__,
    )
