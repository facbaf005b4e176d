"""Change the data, in a grid or with sliders, and see how the tree differs from the first."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as ui
import pandas as pd
import traitlets

from ..core.algorithms import cart
from ..core.tables import Name, require
from ..core.tree import Tree
from ..render.page import Beside, Block
from ..render.style import text_width
from ..wording import label, refusal, say
from .base import Explorer, slider_range
from .edits import Edit, EditedTable, cell_text, note_on_unfit
from .pictures import HALF, HEIGHT, WHOLE
from .pieces import Builder, builder_for, some_rows
from .planes import staircase

PAGE = 17
MOST_CHOICES = 50  # a column with more gets a box to type in
MOST_SLIDERS = 12
WIDEST_GRID = 520  # pixels; a wider one scrolls, so that the tree stays beside it


class TableGrid(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("grid.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("grid.css").read_text(encoding="utf-8")
    sheet = traitlets.Dict().tag(sync=True)


class Editor(Explorer):
    def __init__(
        self, table: pd.DataFrame, algorithm: Builder | None, target: Name, remember: str | None
    ) -> None:
        super().__init__()
        self._edited = EditedTable(table, algorithm, target)
        self.recall(remember, table)

    @property
    def table(self) -> pd.DataFrame:
        """A copy of the table as it is now. The one passed in is never changed."""
        return self._edited.table.copy()

    @property
    def tree(self) -> Tree:
        return self._edited.tree

    def moves(self) -> list[Edit]:
        return self._edited.edits

    def replay(self, moves: list[Edit]) -> None:
        self._edited.replay(moves)


class EditData(Editor):
    """Change a cell, flip a label, add or drop a row. Read back `.table` and `.tree`.

    remember: a name under which the edits are kept in this folder, until Reset is pressed.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        algorithm: Builder | None = None,
        target: Name = None,
        *,
        remember: str | None = None,
    ) -> None:
        super().__init__(table, algorithm, target, remember)
        self._grid, self._version = TableGrid(layout={"max_width": f"{WIDEST_GRID}px"}), 0
        self._grid.on_msg(lambda _, message, __: self._edit(**message))
        row = [
            self.button("add", say("Add a row"), self._add),
            self.button("undo", say("Undo"), partial(self._edited.step, -1)),
            self.button("redo", say("Redo"), partial(self._edited.step, 1)),
            self.button("reset", say("Reset"), self._edited.reset),
            self.slider("page", say("page"), 1, (1, 1)),
        ]
        self.open(row, beside=self._grid)

    def _edit(self, action: str, row: object, column: int = 0, value: str = "") -> None:
        edited = self._edited
        rows = {label(name): name for name in edited.table.index}
        if label(row) in rows:  # a second click may arrive after its row has gone
            change = partial(edited.set, name=edited.table.columns[column], value=value)
            edits: dict[str, Any] = {"set": change, "flip": edited.flip, "drop": edited.drop}
            self.act(partial(edits[action], rows[label(row)]))
        if self.problem:
            self._fill()  # put back what the refused edit overtyped

    def _add(self) -> None:
        self._edited.add()
        self._fill()
        self.controls["page"].value = self.controls["page"].max

    def _fill(self) -> None:
        edited, page = self._edited, self.controls["page"]
        page.max = -(-len(edited.table) // PAGE)
        page.layout.display = None if page.max > 1 else "none"
        rows = edited.table.index[(page.value - 1) * PAGE :][:PAGE].tolist()
        names = edited.table.columns
        flip = [["flip", "⇄", say("Flip the label")]] if edited.tree.classes else []
        self._version += 1
        self._grid.sheet = {
            "version": self._version,  # so that it is sent even when nothing else differs
            "names": [label(name) for name in names],
            "numbers": [label(row) for row in rows],
            "choices": [
                [*map(label, found), ""] if found and len(found) <= MOST_CHOICES else None
                for found in map(edited.categories, names)
            ],
            "another": say("new…"),
            "cells": [
                [[cell_text(edited.table.at[r, c]), edited.is_edited(r, c)] for c in names]
                for r in rows
            ],
            "buttons": [*flip, ["drop", "✕", say("Drop the row")]],
        }

    def _grid_width(self) -> float:
        sheet = self._grid.sheet
        columns = zip(sheet["names"], sheet["choices"], strict=True)
        widths = (
            max(text_width(name, 12, True), *(text_width(c, 12) + 10 for c in choices or ["0000"]))
            for name, choices in columns
        )
        return min(sum(width + 4 for width in widths) + 75, WIDEST_GRID)

    def view(self) -> list[Block]:
        self._fill()
        for name, by in (("undo", -1), ("redo", 1)):
            self.controls[name].disabled = not self._edited.can_step(by)
        blocks = self._edited.view(WHOLE - self._grid_width() - 10, HEIGHT - 20)
        return [*note_on_unfit(self._edited.n_unfit), *blocks]

    def _still(self) -> list[Block]:
        return [Beside([some_rows(self._edited.table), self._page.blocks], (1, 1))]


class TweakValues(Editor):
    """A slider for each of some `rows` of a numeric column. Read back `.table` and `.tree`.

    remember: a name under which the values are kept in this folder, until Reset is pressed.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        column: Name,
        rows: Sequence[Name] | None = None,
        algorithm: Builder | None = None,
        target: Name = None,
        *,
        remember: str | None = None,
    ) -> None:
        super().__init__(table, builder_for(table, target, algorithm, cart), target, remember)
        require(table, [column])
        if column not in self._edited.numeric:
            raise refusal("Column '{name}' is not numeric. Use EditData for it.", name=column)
        self._column, cells = column, self._edited.original[column]
        values = cells.dropna()
        # Rows with names, such as K101, can also be counted from 1.
        by_place: dict[Any, Any] = (
            {} if cells.index.dtype.kind in "iu" else dict(enumerate(cells.index, 1))
        )
        self._sliders: dict[Any, str] = {}
        span, step = slider_range(values, room=0.5)
        wanted: Any = values.index[:MOST_SLIDERS] if rows is None else rows
        for row in wanted:
            if (name := row if row in cells.index else by_place.get(row)) not in values.index:
                raise refusal("Column '{name}' has no value in row {row}.", name=column, row=row)
            self._sliders[name] = str(row)
        if any(abs(v / step - round(v / step)) > 1e-6 for v in values[list(self._sliders)]):
            step /= 10
        for row, key in self._sliders.items():
            text, move = say("row {row}", row=label(row)), partial(self._move, row)
            self.slider(
                key, text, float(values[row]), span, step, action=move
            ).layout.width = "270px"
        heading = ui.Label(label(column), style={"font_weight": "bold"})
        sliders = list(self.controls.values())
        reset = self.button("reset", say("Reset"), self._edited.reset)
        self.open(
            *([[heading], [*sliders, reset]] if len(sliders) > 2 else [[heading, *sliders, reset]])
        )

    def _move(self, row: Name) -> None:
        slider = self.controls[self._sliders[row]]
        start = self._edited.original.at[row, self._column]
        # The browser rounds a slider to its step as it appears. That is no edit.
        if not _points_at(slider, self._edited.table[self._column].get(row, pd.NA)):
            value = start if _points_at(slider, start) else round(slider.value, 12)
            self._edited.slide(row, self._column, value)

    def view(self) -> list[Block]:
        for row, key in self._sliders.items():  # after Reset, or on another day
            value, slider = self._edited.table[self._column].get(row), self.controls[key]
            if pd.notna(value) and not _points_at(slider, value):
                slider.value = value
        one_number = [column.numeric for column in self.tree.columns] == [True]
        n = len(self._sliders)
        height = HEIGHT - 32 * (n // 3 + (n > 2))  # below the sliders
        is_stairs = one_number and not self.tree.classes
        news, picture, scores = self._edited.view(HALF if is_stairs else 1.35 * HALF, height)
        above = [*note_on_unfit(self._edited.n_unfit), news]
        if is_stairs:
            return [*above, Beside([[picture], [staircase(self.tree)]], (1, 1))]
        return [*above, Beside([[picture], [scores]], (2, 1))]


def _points_at(slider: ui.Widget, value: Any) -> bool:
    return bool(pd.notna(value) and abs(slider.value - value) < 0.501 * slider.step)
