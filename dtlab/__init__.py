"""Decision trees with every number worked out.

The names in `__all__` are the public interface. docs/reference.md describes them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .core.algorithms import c45, cart, grow_tree, id3, regression_tree
from .core.by_hand import tree_from_counts
from .core.evaluate import (
    confusion_matrix,
    cross_validate,
    error_rate,
    feature_importance,
    split_table,
)
from .core.from_dict import tree_from_dict
from .core.j48 import j48
from .core.measures import (
    conditional_entropy,
    entropy,
    gain_ratio,
    gini,
    gini_index,
    information_content,
    information_gain,
    misclassification,
    split_information,
    squared_error,
)
from .core.prune.ccp import ccp
from .core.prune.ebp import ebp
from .core.prune.pep import pep
from .core.prune.rep import rep
from .core.prune.rule_list import prune_rules
from .core.tree import Tree
from .data.bundled import list_tables, load
from .data.coins import check_coin_tree, coin_tree
from .data.generated import generate
from .data.saving import load_tree
from .data.saving.old_pickles import open_old_pickles
from .exercises import check
from .exercises.overview import progress
from .explanations import explain
from .render.dot import to_graphviz
from .render.guess import after_guess
from .render.images import plot_tree, save_image
from .render.show import show
from .render.svg import draw, to_svg
from .wording import DtlabError, set_language

if TYPE_CHECKING:
    from .data.reading import read_table
    from .homework import check_homework, practice

open_old_pickles()

__version__ = "0.3.0"

__all__ = [
    "DtlabError",
    "Tree",
    "after_guess",
    "c45",
    "cart",
    "ccp",
    "check",
    "check_coin_tree",
    "check_homework",
    "coin_tree",
    "conditional_entropy",
    "confusion_matrix",
    "cross_validate",
    "draw",
    "ebp",
    "entropy",
    "error_rate",
    "explain",
    "feature_importance",
    "gain_ratio",
    "generate",
    "gini",
    "gini_index",
    "grow_tree",
    "id3",
    "information_content",
    "information_gain",
    "j48",
    "list_tables",
    "load",
    "load_tree",
    "misclassification",
    "pep",
    "plot_tree",
    "practice",
    "progress",
    "prune_rules",
    "read_table",
    "regression_tree",
    "rep",
    "save_image",
    "set_language",
    "show",
    "split_information",
    "split_table",
    "squared_error",
    "to_graphviz",
    "to_svg",
    "tree_from_counts",
    "tree_from_dict",
]


def __getattr__(name: str) -> object:
    """Widgets, file readers and homework are slow to import, so they wait until they are wanted."""
    if name == "explore":
        return import_module(".explore", __name__)
    if name == "read_table":
        return import_module(".data.reading", __name__).read_table
    if name in ("check_homework", "practice"):
        return getattr(import_module(".homework", __name__), name)
    raise AttributeError(f"module 'dtlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, "explore"})
