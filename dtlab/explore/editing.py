"""Change the data, in a grid or with sliders, and see how the tree differs from the first."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as ui
import pandas as pd
import traitlets

from ..core.algorithms import cart
from ..core.splits import Threshold, condition, question
from ..core.tables import Name, Value, describe, require
from ..core.tree import Tree
from ..explanations import explain
from ..render.page import Beside, Block, Table, Verdict
from ..render.svg import draw
from ..wording import fixed, label, listing, n_leaves, refusal, say, short
from .base import Explorer, slider_range
from .pieces import Builder, builder_for, some_rows, target_for
from .planes import staircase

PAGE = 17
MOST_CHOICES = 50  # a column with more gets a box to type in
MOST_SLIDERS = 12


class EditedTable:
    """An edit that gives no tree is refused whole, so the table and the tree always match."""

    def __init__(self, table: pd.DataFrame, algorithm: Builder | None, target: Name) -> None:
        self.target = target_for(table, target, algorithm)
        self._build = builder_for(table, target, algorithm)
        self.original = table.copy()
        if not table.index.is_unique or table.index.dtype.kind not in "iu":
            self.original.index = pd.RangeIndex(1, len(table) + 1)
        self.first_tree = self._build(self.original, target=self.target)
        self.first_scores = root_scores(self.first_tree)
        self.categories = {
            name: self.first_tree.target.categories
            if name == self.target
            else describe(cells, 0).categories
            for name, cells in self.original.items()
        }
        self.reset()

    def reset(self) -> None:
        self.table, self.tree = self.original.copy(), self.first_tree

    def set(self, row: int, name: Name, typed: Value) -> None:
        table, value = self.table.copy(), self._read(name, typed)
        cells = table[name].astype(object)
        cells.at[row] = value
        table[name] = cells if self.categories[name] else pd.to_numeric(cells)
        kind = self.original[name].dtype
        if isinstance(kind, pd.CategoricalDtype) and cells.dropna().isin(kind.categories).all():
            table[name] = cells.astype(kind)  # which keeps the order of the branches
        self._accept(table.infer_objects())

    def flip(self, row: int) -> None:
        """Give a row the next class."""
        if not (classes := self.categories[self.target]):
            raise refusal("The target is a number, so there is no label to flip.")
        now = self.table.at[row, self.target]
        self.set(
            row,
            self.target,
            classes[(classes.index(now) + 1 if now in classes else 0) % len(classes)],
        )

    def add(self) -> None:
        """Add a copy of the last row, under a number that no row has had."""
        number = max(self.table.index.max(), self.original.index.max()) + 1
        self._accept(pd.concat([self.table, self.table.tail(1).set_axis([number])]))

    def drop(self, row: int) -> None:
        self._accept(self.table.drop(index=row))

    def is_edited(self, row: int, name: Name) -> bool:
        if row not in self.original.index:
            return True
        return cell_text(self.table.at[row, name]) != cell_text(self.original.at[row, name])

    def _read(self, name: Name, typed: Value) -> Value:
        if isinstance(typed, str) and not typed.strip():
            return None
        if (categories := self.categories[name]) is not None:
            return next((c for c in categories if label(c) == label(typed)), typed)
        try:
            if math.isfinite(number := float(typed)):
                return int(number) if number.is_integer() and abs(number) < 1e15 else number
        except ValueError:
            pass
        raise refusal("Column '{name}' takes a number, not '{typed}'.", name=name, typed=typed)

    def _accept(self, table: pd.DataFrame) -> None:
        self.tree = self._build(table, target=self.target)
        self.table = table

    def view(self) -> list[Block]:
        changed = changed_nodes(self.first_tree, self.tree)
        now = root_scores(self.tree)
        names = [name for name in self.table.columns if name in now or name in self.first_scores]
        names = sorted(names, key=lambda name: -round(now.get(name, 0), 12))[:8]
        by_ratio = self.tree.recipe.by_ratio
        header = [say("gain ratio at the root") if by_ratio else say("gain at the root")]
        rows = [
            [label(name), *(fixed(s[name]) if name in s else "—" for s in (self.first_scores, now))]
            for name in names
        ]
        root = [i for i, name in enumerate(names) if name == self.tree.root.feature]
        return [
            Verdict(self._news(changed)),
            draw(self.tree, changed=changed),
            Table([*header, say("at first"), say("now")], rows, root),
        ]

    def _news(self, changed: list[str]) -> str:
        old, new = self.first_tree, self.tree
        if not changed:
            return say("The questions and the answers are those of the first tree.")
        sizes = say(
            "It had {old} and has {new}.", old=n_leaves(old.n_leaves), new=n_leaves(new.n_leaves)
        )
        sizes = sizes if old.n_leaves != new.n_leaves else ""
        if new.root.name in changed and old.root.split and new.root.split:
            asks = {"old": question(old.root.split), "new": question(new.root.split)}
            return say("The root has changed, from {old} to {new}. {sizes}", sizes=sizes, **asks)
        return say(
            "The tree has changed at {nodes}. {sizes}", nodes=listing(changed, 6), sizes=sizes
        )


def cell_text(value: Value) -> str:
    return "" if pd.isna(value) else label(value)


def root_scores(tree: Tree) -> dict[Name, float]:
    scores = explain(tree, None).scores
    return scores["gain_ratio" if "gain_ratio" in scores else "gain"].to_dict()


def changed_nodes(old: Tree, new: Tree) -> list[str]:
    """The nodes of `new` that ask or answer otherwise than the node in their place in `old`."""

    def says(tree: Tree, name: str) -> tuple[str, Value]:
        node = tree[name]
        if node.split:
            return "asks", question(node.split)
        return "answers", node.prediction if tree.classes else short(node.prediction, 9)

    def by_branch(tree: Tree, name: str) -> dict[str, str]:
        return {condition(*tree.branch_to(c)): c.name for c in tree.children(tree[name])}

    changed: list[str] = []
    pairs: list[tuple[str | None, str]] = [(old.root.name, new.root.name)]
    for was, name in pairs:
        if was is None or says(old, was) != says(new, name):
            changed.append(name)
        before = by_branch(old, was) if was else {}
        if was and isinstance(new[name].split, Threshold) and old[was].feature == new[name].feature:
            pairs += zip(old[was].children, new[name].children, strict=True)  # it may have moved
        else:
            pairs += [(before.get(test), child) for test, child in by_branch(new, name).items()]
    return changed


class TableGrid(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("grid.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("grid.css").read_text(encoding="utf-8")
    sheet = traitlets.Dict().tag(sync=True)


class Editor(Explorer):
    def __init__(self, table: pd.DataFrame, algorithm: Builder | None, target: Name) -> None:
        super().__init__()
        self._edited = EditedTable(table, algorithm, target)

    @property
    def table(self) -> pd.DataFrame:
        """A copy of the table as it is now. The one passed in is never changed."""
        return self._edited.table.copy()

    @property
    def tree(self) -> Tree:
        return self._edited.tree


class EditData(Editor):
    """Change a cell, flip a label, add or drop a row. Read back `.table` and `.tree`."""

    def __init__(
        self, table: pd.DataFrame, algorithm: Builder | None = None, target: Name = None
    ) -> None:
        super().__init__(table, algorithm, target)
        self._grid, self._version = TableGrid(), 0
        self._grid.on_msg(lambda _, message, __: self._edit(**message))
        row = [
            self.button("add", say("Add a row"), self._add),
            self.button("reset", say("Reset"), self._edited.reset),
            self.slider("page", say("page"), 1, (1, 1)),
        ]
        self.open(row, beside=self._grid)

    def _edit(self, action: str, row: int, column: int = 0, value: str = "") -> None:
        edited = self._edited
        change = partial(edited.set, name=edited.table.columns[column], typed=value)
        edits: dict[str, Any] = {"set": change, "flip": edited.flip, "drop": edited.drop}
        self.act(partial(edits[action], row))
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
        flip = [["flip", "⇄", say("Flip the label")]] if edited.tree.classes else []
        self._version += 1
        self._grid.sheet = {
            "version": self._version,  # so that it is sent even when nothing else differs
            "names": [label(name) for name in edited.table.columns],
            "numbers": rows,
            "choices": [
                [*map(label, found), ""] if found and len(found) <= MOST_CHOICES else None
                for found in edited.categories.values()
            ],
            "cells": [
                [
                    [cell_text(edited.table.at[r, c]), edited.is_edited(r, c)]
                    for c in edited.categories
                ]
                for r in rows
            ],
            "buttons": [*flip, ["drop", "✕", say("Drop the row")]],
        }

    def view(self) -> list[Block]:
        self._fill()
        return self._edited.view()

    def _still(self) -> list[Block]:
        return [Beside([some_rows(self._edited.table), self._page.blocks], (1, 1))]


class TweakValues(Editor):
    """A slider for each of some `rows` of a numeric column. Read back `.table` and `.tree`."""

    def __init__(
        self,
        table: pd.DataFrame,
        column: Name,
        rows: Sequence[int] | None = None,
        algorithm: Builder | None = None,
        target: Name = None,
    ) -> None:
        super().__init__(table, builder_for(table, target, algorithm, cart), target)
        require(table, [column])
        if self._edited.categories[column] is not None:
            raise refusal("Column '{name}' is not numeric. Use EditData for it.", name=column)
        values = self._edited.original[column].dropna()
        self._start = {}
        for row in values.index[:MOST_SLIDERS] if rows is None else rows:
            if row not in values.index:
                raise refusal("Column '{name}' has no value in row {row}.", name=column, row=row)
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

    def _move(self, row: int, column: Name) -> None:
        slider, start = self.controls[str(row)], self._start[row]
        # The browser rounds a slider to its step as it appears. That is no edit.
        unmoved = abs(slider.value - start) < 0.501 * slider.step
        self._edited.set(row, column, start if unmoved else round(slider.value, 12))

    def _reset(self) -> None:
        self._edited.reset()
        for row, value in self._start.items():
            self.controls[str(row)].value = value

    def view(self) -> list[Block]:
        news, picture, scores = self._edited.view()
        one_number = [column.numeric for column in self.tree.columns] == [True]
        other = staircase(self.tree) if one_number and not self.tree.classes else scores
        halves = (1, 1) if self.tree.n_leaves <= 6 else ()  # a wider tree needs the whole width
        return [news, Beside([[picture], [other]], halves)]
