"""Imports run one way, so the package can be read from the top of these lists down."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import dtlab

LAYERS = {
    "dtlab": """wording reporter readable core estimators data render explanations exercises
        explore homework authoring course cli __main__""",
    "dtlab.core": """criteria tables splits recipe search rules router tree budget grow
        algorithms by_hand labels_or_counts measures evaluate from_dict prune j48""",
    "dtlab.homework": """storing record recorder journal identities class_list puzzles assignments
        blocks setting marking reports assign grade totals hand_in practising""",
}
# A tree or a pruning looks upwards, when asked, to show or save itself.
ON_CALL = {
    ("dtlab.core.tree", "render"),
    ("dtlab.core.tree", "data"),
    ("dtlab.core.prune.result", "explanations"),
    ("dtlab.core.prune.result", "data"),
    ("dtlab.core.prune.rule_list", "explanations"),
    ("dtlab.core.prune.rule_list", "data"),
}
PACKAGE = Path(dtlab.__file__).parent
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in PACKAGE.rglob("*.py")
}


def imports(module):
    """What a module imports from dtlab, and whether each import waits inside a function."""
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (
                (f"{source}.{a.name}", node not in MODULES[module].body) for a in node.names
            )


@pytest.mark.parametrize("package", LAYERS)
def test_imports_run_one_way(package):
    def layer(name):
        inside = name.startswith(f"{package}.") and name[len(package) + 1 :].partition(".")[0]
        return inside if inside not in ("__init__", "__version__", "__all__") else None

    order = LAYERS[package].split()
    upwards = [
        (module, name)
        for module in filter(layer, MODULES)
        for name, waits in imports(module)
        if layer(name)
        and order.index(layer(name)) > order.index(layer(module))
        and not (".assignments." in module and layer(name) == "authoring")  # a teacher's examples
        and not (waits and (module, layer(name)) in ON_CALL)
    ]
    assert upwards == []


def test_importing_dtlab_loads_no_file_reader_homework_course_or_widgets():
    code = "import sys, dtlab; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    heavy = ("dtlab.homework", "dtlab.course", "dtlab.explore", "ipywidgets")
    heavy += ("dtlab.data.reading", "chardet", "python_calamine", "openpyxl")
    assert "dtlab.core.grow" in loaded and [name for name in loaded if name.startswith(heavy)] == []
