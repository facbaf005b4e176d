"""How depth and α change a tree, and its errors on training and validation rows."""

import math

import numpy as np
import pandas as pd

from ..core.algorithms import cart
from ..core.evaluate import split_table
from ..core.prune.ccp import Subtrees, best_for, errors_along, rounds
from ..core.tables import Name, require, target_of
from ..core.tree import Tree
from ..render.amounts import error_text, score_text
from ..render.chart import Chart
from ..render.page import Beside, Block, Verdict
from ..render.style import LIT, class_colour
from ..render.svg import Picture
from ..wording import label, listing, n_leaves, refusal, say
from .base import Explorer, close_widgets, offer
from .pictures import fitted, shares
from .pieces import builder_for, merit, numeric_columns, rows_of
from .planes import plane

DEEPEST = 12


class TreesByDepth:
    """Every tree that the two sliders can ask for, scored once so that a move is a look-up."""

    def __init__(self, tree: Tree, validation: pd.DataFrame) -> None:
        held_out = tree.held_out(validation)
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

    def view(self, depth: int, alpha: float) -> tuple[Tree, list[Block]]:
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
        charts = [plane(tree, (400, 270)), _error_curves(tree, curves, depth)]
        return tree, [Verdict(news), Beside([charts, [fitted(tree, 440)]], shares(440)[::-1])]


def _error_curves(tree: Tree, curves: np.ndarray, depth: int) -> Picture:
    name = say("error rate") if tree.classes else say("mean squared error")
    y_axis = name, (0, 1.1 * curves.max() or 1)
    chart = Chart((say("depth limit"), (0, DEEPEST)), y_axis, (400, 180), whole_x=True)
    chart.upright(depth, LIT)
    for i, rows in enumerate((say("training"), say("validation"))):
        chart.line(enumerate(curves[:, i]), class_colour(2 + 3 * i), rows, dashed=not i)
        chart.dots([(depth, curves[depth, i])], class_colour(2 + 3 * i))
    errors = listing((score_text(tree, e, 3) for e in curves[:, 1]), DEEPEST + 1)
    return chart.picture(say("Validation error at each depth: {errors}", errors=errors))


class Regions(Explorer):
    """Two numeric columns as a plane beside the tree, with depth and α, and the error curves.

    With no `validation` rows, 30% of the table is held out.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        x: Name = None,
        y: Name = None,
        validation: pd.DataFrame | None = None,
        target: Name = None,
    ) -> None:
        super().__init__()
        self._target, self._build = target_of(table, target), builder_for(table, target, None, cart)
        named = [name for name in (x, y) if name is not None]
        require(table, named)
        numeric = numeric_columns(table.drop(columns=[self._target]))
        if len(numeric) < 2 or not set(named) <= set(numeric):
            raise refusal("A plane needs two numeric columns besides the target.")
        x = next(n for n in numeric if n != y) if x is None else x
        y = next(n for n in numeric if n != x) if y is None else y
        if validation is None:
            table, validation = split_table(table, target=target)
        self._table, self._validation = table.copy(), validation.copy()
        row = [
            self.slider("depth", say("depth limit"), 2, (0, DEEPEST)),
            self.ladder("alpha", "α", [("0", 0.0)]),
        ]
        axes = [
            self.menu(n, text, [], self._regrow)
            for n, text in (("x", say("across")), ("y", say("up")))
        ]
        with self.quietly():
            for menu, name in zip(axes, (x, y), strict=True):
                offer(menu, [(label(n), n) for n in numeric], name)
            self._regrow()
        if len(numeric) == 2:  # there is no choice to offer
            for name in ("x", "y"):
                close_widgets(self.controls.pop(name))
            axes = []
        self.open(row + axes)

    def _regrow(self) -> None:
        names = [self.controls["x"].value, self.controls["y"].value]
        if names[0] == names[1]:
            raise refusal("Choose two different columns.")
        tree = self._build(self._table[[*names, self._target]], max_depth=DEEPEST)
        self._trees = TreesByDepth(tree, self._validation)
        offer(self.controls["alpha"], [(error_text(tree, a, 6), a) for a in self._trees.alphas()])

    def view(self) -> list[Block]:
        self.tree, blocks = self._trees.view(
            self.controls["depth"].value, self.controls["alpha"].value
        )
        return blocks
