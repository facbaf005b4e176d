"""How depth and α change a tree, and its errors on training and validation rows."""

import math

import numpy as np
import pandas as pd

from ..prune.ccp import CcpPruning, Subtrees, best_for, errors_along
from ..prune.weakest_link import rounds
from ..render.chart import Chart
from ..render.page import Beside, Block, Table, Verdict
from ..render.style import LIT, class_colour
from ..render.svg import Picture, draw
from ..tables import encode_held_out
from ..tree import Tree
from ..wording import fixed, listing, n_leaves, say, short
from .common import merit, rows_of
from .planes import plane

DEEPEST = 12


class Family:
    """Every tree that the two sliders can ask for, scored once so that a move is a look-up."""

    def __init__(self, tree: Tree, validation: pd.DataFrame) -> None:
        held_out = encode_held_out(validation, tree.columns, tree.target, tree.columns)
        self.by_depth = []
        for depth in range(DEEPEST + 1):
            top = tree.cut(*(node.name for node in tree if node.depth == depth))
            sequence = list(rounds(top, "error"))
            errors = [errors_along(top, sequence, data) for data in (rows_of(tree), held_out)]
            self.by_depth.append((Subtrees(top, sequence), sequence, np.array(errors)))

    def alphas(self) -> list[float]:
        """0, then round numbers up to one that leaves only the root."""
        top = max(sequence[-1].alpha for _, sequence, _ in self.by_depth) or 0.1
        power = math.floor(math.log10(top))
        ladder = [float(f"{m}e{p}") for p in range(power - 3, power + 2) for m in (1, 2, 3, 5, 7)]
        return [
            0.0,
            *[a for a in ladder if top / 400 < a < top],
            next(a for a in ladder if a >= top),
        ]

    def view(self, depth: int, alpha: float) -> list[Block]:
        # At α = 0 the tree is shown as grown, though a split that mends no error could go.
        chosen = [best_for(sequence, alpha) if alpha else 0 for _, sequence, _ in self.by_depth]
        curves = np.array([e[:, k] for (_, _, e), k in zip(self.by_depth, chosen, strict=True)])
        tree = self.by_depth[depth][0][chosen[depth]]
        news = say(
            "{leaves}. Training rows: {train}. Validation rows: {held_out}.",
            leaves=n_leaves(tree.n_leaves),
            train=merit(tree, curves[depth, 0]),
            held_out=merit(tree, curves[depth, 1]),
        )
        charts = [plane(tree, (400, 330)), _error_curves(tree, curves, depth)]
        return [Verdict(news), Beside([charts, [draw(tree, max_leaves=7)]], (4, 6))]


def _error_curves(tree: Tree, curves: np.ndarray, depth: int) -> Picture:
    name = say("error rate") if tree.classes else say("mean squared error")
    y_axis = name, (0, 1.1 * curves.max() or 1)
    chart = Chart((say("depth limit"), (0, DEEPEST)), y_axis, (400, 200), whole_x=True)
    chart.upright(depth, LIT)
    for i, rows in enumerate((say("training"), say("validation"))):
        chart.line(enumerate(curves[:, i]), class_colour(2 + 3 * i), rows, dashed=not i)
        chart.dots([(depth, curves[depth, i])], class_colour(2 + 3 * i))
    errors = listing((fixed(error, 3) for error in curves[:, 1]), DEEPEST + 1)
    return chart.picture(say("Validation error at each depth: {errors}", errors=errors))


def priced(pruning: CcpPruning, alpha: float, top: float) -> list[Block]:
    """Each tree's cost R(T) + α · leaves as a line over α, and the cheapest tree."""
    sequence, k = pruning.records, int(best_for(pruning.records, alpha))
    shown = sorted({k, *np.linspace(0, len(sequence) - 1, 5).round().astype(int).tolist()})
    ceiling = 1.5 * (sequence[-1].cost + top)
    chart = Chart(("α", (0, top)), (say("cost R(T) + α × leaves"), (0, ceiling)))
    rows = []
    for i, j in enumerate(shown):
        step = sequence[j]
        end = min(top, (ceiling - step.cost) / step.leaves)
        points = [(a, step.cost + a * step.leaves) for a in (0, end)]
        chart.line(points, class_colour(i), f"T{j}", dashed=j != k)
        total = f"{short(step.cost)} + {short(alpha)} × {step.leaves}"
        rows.append([f"T{j}", f"{total} = {short(step.cost + alpha * step.leaves)}"])
        if pruning.errors:
            rows[-1].append(short(pruning.errors[j]))
    chart.upright(alpha, LIT)
    chart.dots([(alpha, sequence[k].cost + alpha * sequence[k].leaves)], LIT, radius=5)
    header = [say("tree"), say("cost"), *([say("validation error")] if pruning.errors else [])]
    news = say(
        "At α = {alpha} the cheapest tree is T{k}, with {leaves}.",
        alpha=short(alpha),
        k=k,
        leaves=n_leaves(sequence[k].leaves),
    )
    costs = chart.picture(say("Each tree's cost as a line over α; the solid line is the lowest"))
    tree = draw(pruning.original, pruned=pruning.trees[k])
    return [Verdict(news), Beside([[costs, Table(header, rows, [shown.index(k)])], [tree]], (4, 5))]
