"""Decision trees with every number worked out.

The names in `__all__` are the public interface. docs/reference.md describes them.
"""

from importlib import import_module
from types import ModuleType

from .algorithms import c45, cart, id3, regression_tree
from .bundled import list_tables, load
from .coins import check_coin_tree, coin_tree
from .evaluate import confusion_matrix, cross_validate, error_rate, feature_importance, split_table
from .exercises import check
from .explanations import explain
from .from_counts import tree_from_counts
from .from_dict import tree_from_dict
from .generated import generate
from .homework import check_homework, practice
from .measures import (
    conditional_entropy,
    entropy,
    gain_ratio,
    gini,
    gini_index,
    information_content,
    information_gain,
    split_information,
    squared_error,
)
from .prune.ccp import ccp
from .prune.ebp import ebp
from .prune.pep import pep
from .prune.rep import rep
from .reading import read_table
from .render.dot import to_graphviz
from .render.images import save_image
from .render.plot import plot_tree
from .render.show import show
from .render.svg import draw, to_svg
from .saving import load_tree
from .tree import Tree
from .weka import j48
from .wording import DtlabError, set_language

__version__ = "0.1.0"

__all__ = [
    "DtlabError",
    "Tree",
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
    "id3",
    "information_content",
    "information_gain",
    "j48",
    "list_tables",
    "load",
    "load_tree",
    "pep",
    "plot_tree",
    "practice",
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


def __getattr__(name: str) -> ModuleType:
    if name == "explore":  # ipywidgets is slow to import, so wait until it is wanted
        return import_module(".explore", __name__)
    raise AttributeError(f"module 'dtlab' has no attribute {name!r}")
