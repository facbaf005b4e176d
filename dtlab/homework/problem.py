"""One student's problem, as plain data."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ..from_counts import tree_from_counts
from ..tree import Tree

Columns = dict[str, list[Any]]  # a table, with the target last


@dataclass(frozen=True)
class Exhibit:
    """What the reader is shown before a question: words, then a table or a tree of counts."""

    text: str
    table: Columns | None = None
    shape: list[Any] | None = None  # a leaf is a list of counts; an inner node, a list of nodes
    classes: list[str] = field(default_factory=list)
    title: str = ""  # for one that starts a new part

    @property
    def frame(self) -> pd.DataFrame:
        table = pd.DataFrame(self.table)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1))

    @property
    def tree(self) -> Tree:
        return tree_from_counts(_with_tuples(self.shape), self.classes)


@dataclass(frozen=True)
class Question:
    """Everything needed to mark an answer. Only `exhibit`, `prompt` and `form` are handed out."""

    name: str  # q1, q2, …
    topic: str  # the same for the whole class
    prompt: str
    form: dict[str, Any]  # see forms.py
    right: list[Any]  # every tied answer; for a puzzle or a function, one solution
    mistakes: list[Any] = field(default_factory=list)  # [code, the answer it leads to]
    within: float = 0.002  # three decimals, worked from rounded values
    follows: Any = None  # the answer in terms of earlier ones; see follow.py
    puzzle: dict[str, Any] | None = None  # a rule of puzzles.py, and its givens
    hidden: list[Any] = field(default_factory=list)  # a function's [arguments, result] pairs
    given: dict[str, Any] = field(default_factory=dict)  # from the prompt, for the working
    exhibit: Exhibit | None = None

    @property
    def kind(self) -> str:
        return str(self.form["kind"])


def _with_tuples(node: Any) -> Any:
    return [_with_tuples(child) for child in node] if isinstance(node[0], list) else tuple(node)
