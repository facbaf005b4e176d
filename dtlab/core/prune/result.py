"""What every pruner returns, and the sums they all need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from ...wording import refusal
from ..tree import Node, Tree, check_tree


@dataclass(frozen=True, repr=False)
class Pruning:
    original: Tree
    tree: Tree
    records: Sequence[Any]  # numbers only; words are added when they are shown
    step_type: ClassVar[Any]

    @property
    def steps(self) -> pd.DataFrame:
        index = pd.RangeIndex(1, len(self.records) + 1, name="step")
        return pd.DataFrame(list(self.records), columns=self.step_type._fields, index=index)

    def after(self, n: int) -> Tree:
        """The tree once the first n records have been acted on."""
        return self.original.cut(*(step.node for step in self.records[:n] if step.pruned))

    def __reduce__(self) -> tuple[Any, ...]:
        from ...data.saving.pickles import pickled

        return pickled(self)

    # Words sit above this layer, so these two look for them only when they are called.
    def __repr__(self) -> str:
        from ...explanations.pruning import summary

        return repr(summary(self))

    def _repr_html_(self) -> str:
        from ...explanations.pruning import summary

        return summary(self)._repr_html_()


def raised(original: Tree, pruned: Tree) -> list[str]:
    """The nodes that now ask another node's question."""
    return [n.name for n in pruned.inner_nodes if n.children != original[n.name].children]


def sum_over_leaves(tree: Tree, value: Callable[[Node], float]) -> dict[str, float]:
    """For each node, the total of `value` over the leaves at or below it."""
    totals: dict[str, float] = {}
    for node in reversed(list(tree)):
        totals[node.name] = sum(totals[c] for c in node.children) if node.split else value(node)
    return totals


def check_counted(tree: Tree) -> None:
    check_tree(tree)
    if not tree.has_counts:
        raise refusal(
            "Pruning needs to know the training rows at each node, and this tree was written "
            "down with none. Give tree_from_dict the table, or use tree_from_counts."
        )
