"""A table under edit, its tree, and how that tree differs from the first one."""

import math
from typing import Any

import pandas as pd

from ..columns import describe
from ..explanations import explain
from ..render.page import Block, Table, Verdict
from ..render.svg import draw
from ..splits import Threshold, condition, question
from ..tables import target_of
from ..tree import Tree
from ..wording import fixed, label, listing, mistake, n_leaves, say, short
from .common import Builder, builder_for


class Draft:
    """An edit that gives no tree is refused whole, so the table and the tree always match."""

    def __init__(self, table: pd.DataFrame, algorithm: Builder | None, target: Any) -> None:
        self.target, self._build = target_of(table, target), builder_for(table, target, algorithm)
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

    def set(self, row: int, name: Any, typed: Any) -> None:
        table, value = self.table.copy(), self._read(name, typed)
        cells = table[name].astype(object)
        cells.loc[row] = value
        table[name] = cells if self.categories[name] else pd.to_numeric(cells)
        kind = self.original[name].dtype
        if isinstance(kind, pd.CategoricalDtype) and cells.dropna().isin(kind.categories).all():
            table[name] = cells.astype(kind)  # which keeps the order of the branches
        self._accept(table.infer_objects())

    def flip(self, row: int) -> None:
        """Give a row the next class."""
        if not (classes := self.categories[self.target]):
            raise mistake("The target is a number, so there is no label to flip.")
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

    def is_edited(self, row: int, name: Any) -> bool:
        if row not in self.original.index:
            return True
        return cell_text(self.table.at[row, name]) != cell_text(self.original.at[row, name])

    def _read(self, name: Any, typed: Any) -> Any:
        if isinstance(typed, str) and not typed.strip():
            return None
        if (categories := self.categories[name]) is not None:
            return next((c for c in categories if label(c) == label(typed)), typed)
        try:
            if math.isfinite(number := float(typed)):
                return int(number) if number.is_integer() and abs(number) < 1e15 else number
        except ValueError:
            pass
        raise mistake("Column '{name}' takes a number, not '{typed}'.", name=name, typed=typed)

    def _accept(self, table: pd.DataFrame) -> None:
        self.tree = self._build(table, target=self.target)
        self.table = table

    def view(self) -> list[Block]:
        changed = changed_nodes(self.first_tree, self.tree)
        now = root_scores(self.tree)
        names = [name for name in self.table.columns if name in now or name in self.first_scores]
        names = sorted(names, key=lambda name: -round(now.get(name, 0), 12))[:8]
        by_ratio = self.tree.recipe.rank_by != "gain"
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


def cell_text(value: Any) -> str:
    return "" if pd.isna(value) else label(value)


def root_scores(tree: Tree) -> dict[Any, float]:
    scores = explain(tree, None).scores
    return scores["gain_ratio" if "gain_ratio" in scores else "gain"].to_dict()


def changed_nodes(old: Tree, new: Tree) -> list[str]:
    """The nodes of `new` that ask or answer otherwise than the node in their place in `old`."""

    def says(tree: Tree, name: str) -> Any:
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
