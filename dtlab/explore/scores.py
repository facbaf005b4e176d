"""Explorers of the criteria."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..algorithms import cart
from ..experiments.common import Builder, builder_for
from ..experiments.cuts import Cuts
from ..experiments.impurity import Lottery, mixture
from ..render.page import Block
from ..tables import require
from ..wording import check_number, mistake, say
from .base import Explorer

LETTERS = "ABCDEFGH"


class MixClasses(Explorer):
    """A slider for the count of each class, over the entropy curve."""

    def __init__(self, counts: Sequence[int] = (9, 5, 0), gini: bool = False) -> None:
        super().__init__()
        if not 2 <= len(counts) <= len(LETTERS):
            raise mistake("Give from 2 to {most} counts.", most=len(LETTERS))
        for count in counts:
            check_number(say("A count"), count, 0, whole=True)
        self._sliders = [
            self.slider(name, say("class {name}", name=name), int(n), (0, int(max(20, *counts))))
            for name, n in zip(LETTERS, counts, strict=False)
        ]
        self.open([*self._sliders, self.tick("gini", say("show Gini"), gini)])

    def view(self) -> list[Block]:
        return mixture([slider.value for slider in self._sliders], self.controls["gini"].value)


class RandomColumn(Explorer):
    """Add a column of pure chance, and give it more and more values."""

    def __init__(self, table: pd.DataFrame, target: Any = None) -> None:
        super().__init__()
        self._lottery = Lottery(table, target)
        self.open([self.slider("values", say("values"), 2, (2, self._lottery.most))])

    def view(self) -> list[Block]:
        return self._lottery.view(self.controls["values"].value)


class SlideTheCut(Explorer):
    """Move a threshold along a numeric column, over the curve of every cut's score."""

    def __init__(
        self,
        table: pd.DataFrame,
        column: Any = None,
        algorithm: Builder | None = None,
        target: Any = None,
    ) -> None:
        super().__init__()
        build = builder_for(table, target, algorithm, cart)
        require(table, [] if column is None else [column])
        self._cuts = Cuts(build(table, target=target, max_depth=0), column)
        cuts = [(trial.split.test(0)[1], i) for i, trial in enumerate(self._cuts.trials)]
        self.open([self.ladder("cut", say("cut at"), cuts)])

    def view(self) -> list[Block]:
        return self._cuts.view(self.controls["cut"].value)
