"""The scan that makes a threshold search quick."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..core.criteria import Floats, gini_index
from ..core.splits import Threshold, condition
from ..core.tables import Name, encode, require, target_of
from ..explanations.formulas import added, gini_terms, ratio
from ..render.cards import counts_text
from ..render.page import Block, Bold, Equation, Paragraph, Table, Words
from ..wording import fixed, label, listing, refusal, say
from .base import Explorer

WINDOW = 12  # rows of the scan on show at once


class RunningSums(Explorer):
    """Move the sorted rows to the left side one at a time, and keep the counts up to date."""

    def __init__(self, table: pd.DataFrame, column: Name, target: Name = None) -> None:
        super().__init__()
        target = target_of(table, target)
        require(table, [column])
        if column == target:
            raise refusal("'{name}' is the target. Name a column to split on.", name=column)
        data = self._data = encode(table[[column, target]], target)
        order = data.x[0].argsort(kind="stable")
        self._order = order[~np.isnan(data.x[0, order])]
        if not data.columns[0].numeric or len(self._order) < 2:
            raise refusal("Column '{name}' must hold at least two numbers.", name=column)
        self._values, self._classes = data.x[0, self._order], data.target.categories or ()
        self._left = np.eye(len(self._classes))[data.y[self._order]].cumsum(axis=0)
        self.open([self.slider("moved", say("rows moved left"), 1, (1, len(self._order) - 1))])

    def view(self) -> Sequence[Block]:
        last = self.controls["moved"].value - 1
        start = max(0, min(last - WINDOW // 2, len(self._order) - WINDOW))
        shown = range(start, min(start + WINDOW, len(self._order)))
        header = [say("row"), label(self._data.columns[0].name), label(self._data.target.name)]
        header += [say("left side"), say("right side"), say("Gini index")]
        lines = [self._line(i, reached=i <= last) for i in shown]
        row, its_class = lines[last - start][0], lines[last - start][2]
        move = say(
            "Row {row} crosses over: one more {label} on the left, one fewer on the right. "
            "No other row is looked at.",
            row=row,
            label=its_class,
        )
        return [Table(header, lines, [last - start]), Paragraph(move), self._score(last)]

    def _sides(self, i: int) -> Floats:
        return np.array([self._left[i], self._left[-1] - self._left[i]])

    def _has_cut(self, i: int) -> bool:
        return bool(self._values[i] < self._values[i + 1])

    def _line(self, i: int, reached: bool) -> list[str]:
        at = self._order[i]
        cells = [self._data.table.index[at], self._values[i], self._classes[self._data.y[at]]]
        if not reached:
            return [*map(label, cells), "", "", ""]
        sides = self._sides(i)
        held = [listing(counts_text(self._classes, side), 6) for side in sides.tolist()]
        return [*map(label, cells), *held, fixed(gini_index(sides)) if self._has_cut(i) else "—"]

    def _score(self, i: int) -> Block:
        if not self._has_cut(i):
            return Paragraph(say("The next row has the same value, so no cut can go here."))
        cut = Threshold.halfway(self._data.columns[0], *self._values[i : i + 2].tolist())
        sides, n = self._sides(i), len(self._order)
        terms: list[Words] = [
            [ratio(sum(side), n), " × (", gini_terms(side), ")"] for side in sides.tolist()
        ]
        value = Bold(fixed(gini_index(sides)))
        return Equation(f"Gini(D, {condition(cut, 0)})", [[added(terms), " = ", value]])
