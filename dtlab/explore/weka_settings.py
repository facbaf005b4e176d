"""Weka's pruning settings, on any table."""

from collections.abc import Sequence
from functools import cache

import pandas as pd

from ..core.j48 import j48
from ..core.prune.ebp import ebp
from ..core.tables import Name
from ..explanations.pruning import outcome, steps_table
from ..render.page import Block, Fold, Verdict
from ..wording import say
from .base import Explorer
from .pictures import fitted


class PruneLikeWeka(Explorer):
    """J48's tree for a table, as its confidence, min_leaf and raising change."""

    def __init__(self, table: pd.DataFrame, target: Name = None) -> None:
        super().__init__()
        table = table.copy() if isinstance(table, pd.DataFrame) else table
        self._grown = cache(
            lambda least: j48(table, target, min_leaf=least, prune=False, collapse=False)
        )
        confidence = self.slider("confidence", say("confidence"), 0.25, (0.01, 0.5), 0.01)
        min_leaf = self.slider("min_leaf", "min_leaf", 2, (1, 20))
        self.open([confidence, min_leaf, self.tick("raising", say("raise subtrees"), True)])

    def view(self) -> Sequence[Block]:
        now = {name: self.controls[name].value for name in ("confidence", "min_leaf", "raising")}
        pruning = ebp(self._grown(now["min_leaf"]), now["confidence"], raising=now["raising"])
        self.tree = pruning.tree
        flags = f"-C {now['confidence']:.2f} -M {now['min_leaf']}" + " -S" * (not now["raising"])
        blocks: list[Block] = [
            Verdict([say("In Weka: J48 {flags}.", flags=flags), " ", outcome(pruning)]),
            fitted(pruning.tree),
        ]
        steps = steps_table(pruning)
        return [*blocks, Fold(say("The pruning steps"), steps)] if steps else blocks
