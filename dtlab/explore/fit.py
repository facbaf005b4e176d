"""Explorers of how closely a tree fits: noise, depth and the price of a leaf."""

from typing import Any

import pandas as pd

from ..algorithms import cart
from ..columns import describe
from ..evaluate import error_on, split_table
from ..experiments.common import builder_for, merit, training_error
from ..experiments.complexity import DEEPEST, Family, priced
from ..experiments.planes import plane
from ..generated import generate
from ..prune.ccp import ccp
from ..render.page import Beside, Block, Verdict
from ..render.svg import draw
from ..tables import encode_held_out, require, target_of
from ..tree import Tree
from ..wording import label, mistake, n_leaves, say, short
from .base import Explorer, close_widgets, offer, slider_range

FRESH_ROWS = 1000


class GenerateData(Explorer):
    """Sample size, label noise, class balance and seed. Read back `.table` and `.tree`."""

    def __init__(
        self, n: int = 80, noise: float = 0.0, balance: float = 0.5, seed: int = 0
    ) -> None:
        super().__init__()
        generate(n, noise, balance, seed)  # to refuse bad values in its words
        shapes = [
            (say("corner"), "corner"),
            (say("diagonal"), "diagonal"),
            (say("circle"), "circle"),
        ]
        self.open(
            [
                self.slider("n", say("sample size"), n, (min(n, 10), max(n, 400)), 10),
                self.slider("noise", say("label noise"), noise, (0, max(noise, 0.5)), 0.05),
                self.slider("balance", say("share of yes"), balance, (0, 1), 0.05),
                self.slider("seed", say("seed"), seed, (0, max(seed, 50))),
                self.menu("shape", say("true rule"), shapes),
            ]
        )

    def view(self) -> list[Block]:
        settings = {name: control.value for name, control in self.controls.items()}
        n = settings.pop("n")
        rows = generate(n + FRESH_ROWS, **settings)
        self.table = rows.head(n)
        tree = self.tree = cart(self.table)
        fresh = encode_held_out(rows.tail(FRESH_ROWS), tree.columns, tree.target, tree.columns)
        news = say(
            "{leaves}. Its own rows: {train}. {n} fresh rows: {fresh}.",
            leaves=n_leaves(tree.n_leaves),
            train=merit(tree, training_error(tree)),
            n=FRESH_ROWS,
            fresh=merit(tree, error_on(tree, fresh)),
        )
        return [Verdict(news), Beside([[plane(tree)], [draw(tree, max_leaves=7)]], (4, 6))]


class Regions(Explorer):
    """Two numeric columns as a plane beside the tree, with depth and α, and the error curves.

    With no `validation` rows, 30% of the table is held out.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        x: Any = None,
        y: Any = None,
        validation: pd.DataFrame | None = None,
        target: Any = None,
    ) -> None:
        super().__init__()
        self._target, self._build = target_of(table, target), builder_for(table, target, None, cart)
        named = [name for name in (x, y) if name is not None]
        require(table, named)
        numeric = [
            n for n, cells in table.items() if n != self._target and describe(cells, 0).numeric
        ]
        if len(numeric) < 2 or not set(named) <= set(numeric):
            raise mistake("A plane needs two numeric columns besides the target.")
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
            raise mistake("Choose two different columns.")
        tree = self._build(self._table[[*names, self._target]], max_depth=DEEPEST)
        self._family = Family(tree, self._validation)
        offer(self.controls["alpha"], [(short(a, 6), a) for a in self._family.alphas()])

    def view(self) -> list[Block]:
        return self._family.view(self.controls["depth"].value, self.controls["alpha"].value)


class SlideAlpha(Explorer):
    """Raise the price of a leaf, and watch CCP cut the tree back."""

    def __init__(self, tree: Tree, validation: pd.DataFrame | None = None) -> None:
        super().__init__()
        self._pruning = ccp(tree, validation)
        span, step = slider_range([0, 2 * self._pruning.alphas[-1] or 0.1], room=0)
        self.open([self.slider("alpha", "α", 0.0, span, step)])

    def view(self) -> list[Block]:
        slider = self.controls["alpha"]
        return priced(self._pruning, slider.value, slider.max)
