"""The price of a leaf, and the tree of CCP's sequence that is cheapest at it."""

from functools import partial

import numpy as np
import pandas as pd

from ..core.prune.ccp import CcpPruning, best_for, ccp
from ..core.tree import Tree
from ..render.amounts import error_text
from ..render.chart import Chart
from ..render.page import Beside, Block, Table, Verdict
from ..render.style import LIT, class_colour
from ..wording import n_leaves, say
from .base import Explorer, slider_range
from .pictures import HALF, fitted


def priced(pruning: CcpPruning, alpha: float, top: float) -> list[Block]:
    """Each tree's cost R(T) + α · leaves as a line over α, and the cheapest tree."""
    sequence, k = pruning.records, int(best_for(pruning.records, alpha))
    shown = sorted({k, *np.linspace(0, len(sequence) - 1, 5).round().astype(int).tolist()})
    ceiling = 1.5 * (sequence[-1].cost + top)
    chart = Chart(("α", (0, top)), (say("cost R(T) + α × leaves"), (0, ceiling)), (420, 250))
    text, rows = partial(error_text, pruning.original), []
    for i, j in enumerate(shown):
        step = sequence[j]
        end = min(top, (ceiling - step.cost) / step.leaves)
        points = [(a, step.cost + a * step.leaves) for a in (0, end)]
        chart.line(points, class_colour(i), f"T{j}", dashed=j != k)
        total = f"{text(step.cost)} + {text(alpha)} × {step.leaves}"
        rows.append([f"T{j}", f"{total} = {text(step.cost + alpha * step.leaves)}"])
        if pruning.errors:
            rows[-1].append(text(pruning.errors[j]))
    chart.upright(alpha, LIT)
    chart.dots([(alpha, sequence[k].cost + alpha * sequence[k].leaves)], LIT, radius=5)
    header = [say("tree"), say("cost"), *([say("validation error")] if pruning.errors else [])]
    news = say(
        "At α = {alpha} the cheapest tree is T{k}, with {leaves}.",
        alpha=text(alpha),
        k=k,
        leaves=n_leaves(sequence[k].leaves),
    )
    costs = chart.picture(say("Each tree's cost as a line over α; the solid line is the lowest"))
    tree = fitted(pruning.original, HALF, pruned=pruning.trees[k])
    return [Verdict(news), Beside([[costs, Table(header, rows, [shown.index(k)])], [tree]], (1, 1))]


class SlideAlpha(Explorer):
    """Raise the price of a leaf, and watch CCP cut the tree back."""

    def __init__(self, tree: Tree, validation: pd.DataFrame | None = None) -> None:
        super().__init__()
        self._pruning = ccp(tree, validation)
        span, step = slider_range([0, 2 * self._pruning.alphas[-1] or 0.1], room=0)
        self.open([self.slider("alpha", "α", 0.0, span, step)])

    @property
    def tree(self) -> Tree:
        alpha = self.controls["alpha"].value
        return self._pruning.trees[int(best_for(self._pruning.records, alpha))]

    def view(self) -> list[Block]:
        slider = self.controls["alpha"]
        return priced(self._pruning, slider.value, slider.max)
