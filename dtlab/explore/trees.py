"""Explorers of how a tree is made: by hand, step by step, and by three algorithms."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..experiments.by_hand import Gardener
from ..experiments.common import Builder, builder_for
from ..experiments.parting import compare
from ..experiments.steps import Growth, Trimming
from ..prune.result import Pruning
from ..render.page import Block
from ..splits import question
from ..tables import target_of
from ..tree import Tree
from ..wording import label, n_rows, say
from .base import Explorer, offer


class GrowByHand(Explorer):
    """Pick a leaf, pick a split. Scores stay hidden until you commit. Read back `.tree`.

    start: questions already asked, worded as in the menu, for the mixed leaves level by level.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        algorithm: Builder | None = None,
        target: Any = None,
        start: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._gardener = Gardener(builder_for(table, target, algorithm)(table, target=target))
        for words in start:
            self._gardener.ask(words)
        self._committed = False
        self.open(
            [
                self.menu("leaf", say("leaf"), [], self._go_on),
                self.menu("split", say("question"), [], self._go_on),
                self.button("grow", say("Split"), self._split, main=True),
                self.button("undo", say("Undo"), self._undo),
                self.button("commit", say("Commit and compare"), self._commit),
            ]
        )

    @property
    def tree(self) -> Tree:
        return self._gardener.tree

    def _go_on(self) -> None:
        self._committed = False

    def _commit(self) -> None:
        self._committed = True

    def _split(self) -> None:
        self._gardener.split(self.controls["leaf"].value, self.controls["split"].value)
        self._go_on()

    def _undo(self) -> None:
        self._gardener.undo()
        self._go_on()

    def view(self) -> list[Block]:
        leaf, gardener = self.controls["leaf"], self._gardener
        offer(leaf, [(f"{n.name} ({n_rows(n.n_rows)})", n.name) for n in gardener.open_leaves()])
        splits = gardener.splits_at(leaf.value) if leaf.value else []
        offer(self.controls["split"], [(question(split), split) for split in splits])
        return gardener.comparison() if self._committed else gardener.view(leaf.value)


class StepThrough(Explorer):
    """Go forwards and back through a tree's growth, or through a pruner's result."""

    def __init__(self, what: Tree | Pruning) -> None:
        super().__init__()
        self._film = Trimming(what) if isinstance(what, Pruning) else Growth(what)
        self.open(
            [
                self.button("back", say("◀ Back"), lambda: self._step(-1)),
                self.button("next", say("Next ▶"), lambda: self._step(1), main=True),
                self.slider("step", say("step"), 1, (1, len(self._film))),
            ]
        )

    def _step(self, by: int) -> None:
        self.controls["step"].value += by

    def view(self) -> list[Block]:
        return self._film.frame(self.controls["step"].value - 1)


class Compare(Explorer):
    """ID3, C4.5 and CART on one table: where they part, and why."""

    def __init__(self, table: pd.DataFrame, target: Any = None) -> None:
        super().__init__()
        self._table, self._target = table.copy(), target_of(table, target)
        names = [name for name in table.columns if name != self._target]
        self._used = {name: self.tick(f"use {name}", label(name), True) for name in names}
        depths = [(say("no limit"), 0), *((str(depth), depth) for depth in range(1, 6))]
        options = [
            self.menu("depth", say("depth limit"), depths),
            self.tick("subsets", say("CART tries every grouping")),
        ]
        self.open(self._used.values(), options)

    def view(self) -> list[Block]:
        table = self._table.drop(columns=[n for n, tick in self._used.items() if not tick.value])
        depth, subsets = self.controls["depth"].value, self.controls["subsets"].value
        return compare(table, self._target, depth or None, subsets)
