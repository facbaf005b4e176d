"""Set a row's values, and watch it go down the tree."""

import ipywidgets as ui
import numpy as np

from ..core.splits import Threshold
from ..core.tables import Column, Name, Value, as_table
from ..core.tree import Tree, check_tree
from ..render.page import Beside, Block, Paragraph, Table, Verdict
from ..wording import fixed, label, say
from .base import Explorer, slider_range, wrapping
from .pictures import fitted, shares


class AskTheTree(Explorer):
    """Set feature values; see the path and the rule. `row` gives the values to start from."""

    def __init__(self, tree: Tree, row: object = None) -> None:
        super().__init__()
        check_tree(tree)
        self.tree = tree
        start = {} if row is None else as_table(row).iloc[0].dropna().to_dict()
        self.open([self._control(column, start.get(column.name)) for column in tree.asked])

    def _control(self, column: Column, start: Value) -> ui.Widget:
        name = label(column.name)
        if column.categories is not None:
            new = say("(a new value)")
            options = [(label(c), c) for c in column.categories]
            menu = self.menu(name, name, [*options, (say("(missing)"), MISSING), (new, new)])
            with self.quietly():
                menu.value = start if start in column.categories else menu.value
            return menu
        splits = (node.split for node in self.tree if isinstance(node.split, Threshold))
        values = [v for split in splits if split.column == column for v in split.between]
        if self.tree.data:
            seen = self.tree.data.x[column.position]
            values += [np.nanmin(seen), np.nanmax(seen)]
        span, step = slider_range(values if start is None else [*values, start])
        slider = self.slider(name, name, span[0] if start is None else start, span, step)
        return wrapping([slider, self.tick(f"{name}?", say("missing"))])

    @property
    def row(self) -> dict[Name, Value]:
        """The values as they are set, ready for `tree.predict`."""
        row = {}
        for column in self.tree.asked:
            value = self.controls[label(column.name)].value
            unknown = column.numeric and self.controls[f"{label(column.name)}?"].value
            row[column.name] = None if unknown or value is MISSING else value
        return row

    def view(self) -> list[Block]:
        tree, path = self.tree, self.tree.path(self.row)
        ends = [n for n in path.nodes if not set(tree[n].children) & set(path.nodes)]
        words: list[Block] = [*map(Paragraph, path.lines[:-1][:14]), Verdict(path.lines[-1])]
        words += [Paragraph(tree.rule(tree[name])) for name in ends[:4]]
        if tree.classes:
            chances = tree.predict_proba(self.row).iloc[0]
            rows = [[label(c), fixed(p, 3)] for c, p in chances.items() if p]
            words.append(Table([label(tree.target.name), say("probability")], rows))
        return [Beside([[fitted(tree, 560, highlight=path)], words], shares(560))]


MISSING = object()  # a menu reads None as "nothing chosen"
