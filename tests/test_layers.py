"""Imports run one way, so the library can be read from the top of this list down."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import dtlab

LAYERS = """
    wording files criteria columns tables bundled folds generated readable
    recipe splits node predict rules tree
    search sprout grow algorithms measures from_counts from_dict coins
    prune weka evaluate estimators saving reading
    render explanations exercises experiments explore course solution homework cli __main__
"""
ORDER = LAYERS.split()
# A tree or a pruning looks upwards, when asked, to show or save itself.
ON_CALL = {("tree", "render"), ("tree", "saving"), ("prune", "explanations")}
PACKAGE = Path(dtlab.__file__).parent


def imports(path):
    """The layers that a file imports, and whether each import waits inside a function."""
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            parts = resolve_name("." * node.level + (node.module or ""), package).split(".")
            for layer in parts[1:2] or [alias.name for alias in node.names]:
                if layer in ORDER:
                    yield layer, node not in tree.body


def test_imports_run_one_way():
    upwards = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for layer, waits in imports(path):
            if ORDER.index(layer) > ORDER.index(own) and not (waits and (own, layer) in ON_CALL):
                upwards.append((path.name, layer))
    assert upwards == []
