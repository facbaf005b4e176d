"""Change the data, in a grid or with sliders, and watch the tree follow."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as ui
import pandas as pd
import traitlets

from ..algorithms import cart
from ..experiments.common import Builder, builder_for, some_rows
from ..experiments.editing import Draft, cell_text
from ..experiments.planes import staircase
from ..render.page import Beside, Block
from ..tables import require
from ..tree import Tree
from ..wording import label, mistake, say
from .base import Explorer, slider_range

PAGE = 17
MOST_CHOICES = 50  # a column with more gets a box to type in
MOST_SLIDERS = 12


class Grid(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("grid.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("grid.css").read_text(encoding="utf-8")
    sheet = traitlets.Dict().tag(sync=True)


class Editor(Explorer):
    def __init__(self, table: pd.DataFrame, algorithm: Builder | None, target: Any) -> None:
        super().__init__()
        self._draft = Draft(table, algorithm, target)

    @property
    def table(self) -> pd.DataFrame:
        """A copy of the table as it is now. The one passed in is never changed."""
        return self._draft.table.copy()

    @property
    def tree(self) -> Tree:
        return self._draft.tree


class EditData(Editor):
    """Change a cell, flip a label, add or drop a row. Read back `.table` and `.tree`."""

    def __init__(
        self, table: pd.DataFrame, algorithm: Builder | None = None, target: Any = None
    ) -> None:
        super().__init__(table, algorithm, target)
        self._grid, self._version = Grid(), 0
        self._grid.on_msg(lambda _, message, __: self._edit(**message))
        row = [
            self.button("add", say("Add a row"), self._add),
            self.button("reset", say("Reset"), self._draft.reset),
            self.slider("page", say("page"), 1, (1, 1)),
        ]
        self.open(row, beside=self._grid)

    def _edit(self, action: str, row: int, column: int = 0, value: str = "") -> None:
        draft = self._draft
        change = partial(draft.set, name=draft.table.columns[column], typed=value)
        edits: dict[str, Any] = {"set": change, "flip": draft.flip, "drop": draft.drop}
        self.act(partial(edits[action], row))
        if self.problem:
            self._fill()  # put back what the refused edit overtyped

    def _add(self) -> None:
        self._draft.add()
        self._fill()
        self.controls["page"].value = self.controls["page"].max

    def _fill(self) -> None:
        draft, page = self._draft, self.controls["page"]
        page.max = -(-len(draft.table) // PAGE)
        page.layout.display = None if page.max > 1 else "none"
        rows = draft.table.index[(page.value - 1) * PAGE :][:PAGE].tolist()
        flip = [["flip", "⇄", say("Flip the label")]] if draft.tree.classes else []
        self._version += 1
        self._grid.sheet = {
            "version": self._version,  # so that it is sent even when nothing else differs
            "names": [label(name) for name in draft.table.columns],
            "numbers": rows,
            "choices": [
                [*map(label, found), ""] if found and len(found) <= MOST_CHOICES else None
                for found in draft.categories.values()
            ],
            "cells": [
                [[cell_text(draft.table.at[r, c]), draft.is_edited(r, c)] for c in draft.categories]
                for r in rows
            ],
            "buttons": [*flip, ["drop", "✕", say("Drop the row")]],
        }

    def view(self) -> list[Block]:
        self._fill()
        return self._draft.view()

    def _still(self) -> list[Block]:
        return [Beside([some_rows(self._draft.table), self._page.blocks], (1, 1))]


class TweakValues(Editor):
    """A slider for each of some `rows` of a numeric column. Read back `.table` and `.tree`."""

    def __init__(
        self,
        table: pd.DataFrame,
        column: Any,
        rows: Sequence[int] | None = None,
        algorithm: Builder | None = None,
        target: Any = None,
    ) -> None:
        super().__init__(table, builder_for(table, target, algorithm, cart), target)
        require(table, [column])
        if self._draft.categories[column] is not None:
            raise mistake("Column '{name}' is not numeric. Use EditData for it.", name=column)
        values = self._draft.original[column].dropna()
        self._start = {}
        for row in values.index[:MOST_SLIDERS] if rows is None else rows:
            if row not in values.index:
                raise mistake("Column '{name}' has no value in row {row}.", name=column, row=row)
            self._start[row] = float(values[row])
        span, step = slider_range(values, room=0.5)
        if any(abs(value / step - round(value / step)) > 1e-6 for value in self._start.values()):
            step /= 10
        for row, value in self._start.items():
            text = say("{column}, row {row}", column=label(column), row=row)
            self.slider(str(row), text, value, span, step, action=partial(self._move, row, column))
        sliders = list(self.controls.values())
        reset = self.button("reset", say("Reset"), self._reset)
        if len(sliders) > 3:
            self.open(beside=ui.VBox([*sliders, reset]))
        else:
            self.open([*sliders, reset])

    def _move(self, row: int, column: Any) -> None:
        slider, start = self.controls[str(row)], self._start[row]
        # The browser rounds a slider to its step as it appears. That is no edit.
        unmoved = abs(slider.value - start) < 0.501 * slider.step
        self._draft.set(row, column, start if unmoved else round(slider.value, 12))

    def _reset(self) -> None:
        self._draft.reset()
        for row, value in self._start.items():
            self.controls[str(row)].value = value

    def view(self) -> list[Block]:
        news, picture, scores = self._draft.view()
        one_number = [column.numeric for column in self.tree.columns] == [True]
        other = staircase(self.tree) if one_number and not self.tree.classes else scores
        halves = (1, 1) if self.tree.n_leaves <= 6 else ()  # a wider tree needs the whole width
        return [news, Beside([[picture], [other]], halves)]
