"""A table that is edited one move at a time, and how its tree differs from the first."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count

import pandas as pd

from ..core.splits import Threshold, condition, question
from ..core.tables import Name, Value, describe
from ..core.tree import Tree
from ..explanations import explain
from ..render.amounts import answer, score_text
from ..render.page import Block, Paragraph, Table, Verdict
from ..wording import DtlabError, label, listing, n_leaves, refusal, say
from .pictures import fitted
from .pieces import Builder, builder_for, numeric_columns, target_for

Edit = list[str]  # ["set", row, column, text], ["add", row] or ["drop", row], all as labels


def edited(table: pd.DataFrame, edit: Edit, numeric: Sequence[Name]) -> pd.DataFrame:
    """A copy of the table with one edit made."""
    rows, columns = ({label(name): name for name in names} for names in table.axes)
    match edit:
        case ["add", row] if row not in rows:
            name = int(row) if table.index.dtype.kind in "iu" else row
            index = pd.Index([name], name=table.index.name)
            return pd.concat([table, table.tail(1).set_axis(index)])
        case ["drop", row] if row in rows:
            return table.drop(index=rows[row])
        case ["set", row, column, text] if row in rows and column in columns:
            return _with_cell(table, rows[row], columns[column], text, columns[column] in numeric)
    raise refusal("That row is no longer in the table.")


def after_each(
    table: pd.DataFrame,
    edits: list[Edit],
    numeric: Sequence[Name],
    check: Callable[[pd.DataFrame], object] = lambda table: None,
) -> dict[int, pd.DataFrame]:
    """The table after each edit that fits, by the edit's place in the list. `check` may refuse."""
    tables = {}
    for place, edit in enumerate(edits):
        with suppress(DtlabError):
            check(changed := edited(table, edit, numeric))
            tables[place] = table = changed
    return tables


def note_on_unfit(n: int) -> list[Block]:
    words = say("Edits that do not fit these settings, and are kept until they do: {n}.", n=n)
    return [Paragraph(words)] if n else []


def new_row_names(taken: pd.Index) -> Iterator[str]:
    start, sign = (taken.max() + 1, "") if taken.dtype.kind in "iu" else (1, "+")
    return (name for n in count(start) if (name := f"{sign}{n}") not in taken)


def _with_cell(
    table: pd.DataFrame, row: Name, name: Name, text: str, numeric: bool
) -> pd.DataFrame:
    table, kind, cells = table.copy(), table[name].dtype, table[name].astype(object)
    known = kind.categories if isinstance(kind, pd.CategoricalDtype) else cells.dropna().unique()
    value: Value = next((each for each in known if label(each) == text.strip()), text.strip())
    cells.at[row] = None if value == "" else _number(name, text) if numeric else value
    table[name] = pd.to_numeric(cells) if numeric else cells
    if isinstance(kind, pd.CategoricalDtype):  # which keeps the order of the branches
        order = list(dict.fromkeys([*kind.categories, *cells.dropna()]))
        table[name] = cells.astype(pd.CategoricalDtype(order, kind.ordered))
    return table.infer_objects()


def _number(name: Name, text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return int(number) if number.is_integer() and abs(number) < 1e15 else number
    raise refusal("Column '{name}' takes a number, not '{typed}'.", name=name, typed=text)


class EditedTable:
    """An edit that gives no tree is refused whole, so the table and the tree always match."""

    def __init__(self, table: pd.DataFrame, algorithm: Builder | None, target: Name) -> None:
        self.target = target_for(table, target, algorithm)
        self._build = builder_for(table, target, algorithm)
        self.original = table.copy()
        if not table.index.map(label).is_unique:
            self.original.index = pd.RangeIndex(1, len(table) + 1)
        self.first_tree = self._build(self.original, target=self.target)
        self.first_scores = root_scores(self.first_tree)
        self.numeric = [
            name
            for name in numeric_columns(self.original)
            if name != self.target or not self.first_tree.classes
        ]
        # Each state is the edits so far and their table. Undoing steps back; Reset is one more.
        self._states: list[tuple[list[Edit], pd.DataFrame]] = [([], self.original)]
        self._at, self.tree = 0, self.first_tree
        self._unfit: list[Edit] = []  # among the edits, but not made

    @property
    def edits(self) -> list[Edit]:
        return self._states[self._at][0]

    @property
    def table(self) -> pd.DataFrame:
        return self._states[self._at][1]

    def categories(self, name: Name) -> list[Value] | None:
        if name in self.numeric:
            return None
        first = self.first_tree.classes if name == self.target else None
        first = first or describe(self.original[name], 0).categories or ()
        return list(dict.fromkeys([*first, *self.table[name].dropna()]))

    def make(self, edit: Edit) -> None:
        self._go_on([*self.edits, edit], edited(self.table, edit, self.numeric))

    def replay(self, edits: list[Edit]) -> None:
        """Each can be undone alone. One that does not fit keeps its place in every state."""
        tables = {-1: self.original} | after_each(self.original, edits, self.numeric)
        try:
            self.tree = self._grow(tables[max(tables)])
        except DtlabError:  # only now is it worth growing a tree for each, to find which to blame
            tables = {-1: self.original} | after_each(
                self.original, edits, self.numeric, self._grow
            )
            self.tree = self._grow(tables[max(tables)])
        self._unfit = [edit for i, edit in enumerate(edits) if i not in tables]
        self._states = [
            ([edit for i, edit in enumerate(edits) if i <= place or i not in tables], table)
            for place, table in tables.items()
        ]
        self._at = len(self._states) - 1

    def set(self, row: Name, name: Name, value: Value) -> None:
        self.make(["set", label(row), label(name), cell_text(value)])

    def slide(self, row: Name, name: Name, value: Value) -> None:
        """A drag passes through many values, and is one edit."""
        edit = ["set", label(row), label(name), cell_text(value)]
        goes_on = self.edits and self.edits[-1][:3] == edit[:3]
        earlier = self.edits[:-1] if goes_on else self.edits
        self._go_on([*earlier, edit], edited(self.table, edit, self.numeric))

    def flip(self, row: Name) -> None:
        """Give a row the next class."""
        if not (classes := self.categories(self.target)):
            raise refusal("The target is a number, so there is no label to flip.")
        now = self.table.at[row, self.target]
        place = classes.index(now) + 1 if now in classes else 0
        self.set(row, self.target, classes[place % len(classes)])

    def add(self) -> None:
        """Add a copy of the last row, under a name that no row has had."""
        self.make(["add", next(new_row_names(self.original.index.append(self.table.index)))])

    def drop(self, row: Name) -> None:
        self.make(["drop", label(row)])

    def reset(self) -> None:
        self._go_on([], self.original)

    def can_step(self, by: int) -> bool:
        return 0 <= self._at + by < len(self._states)

    def step(self, by: int) -> None:
        """Undo with -1, and redo with 1."""
        if self.can_step(by):
            self.tree = self._grow(self._states[self._at + by][1])
            self._at += by

    def is_edited(self, row: Name, name: Name) -> bool:
        if row not in self.original.index:
            return True
        return cell_text(self.table.at[row, name]) != cell_text(self.original.at[row, name])

    def _grow(self, table: pd.DataFrame) -> Tree:
        self._retype(table)
        return self._build(table, target=self.target)

    def _retype(self, table: pd.DataFrame) -> None:
        """A category that no row had for a while, such as True or 3, comes back as itself."""
        for name in table.columns.difference(self.numeric, sort=False):
            known = {label(value): value for value in self.original[name].dropna()}
            if any(known.get(label(value), value) != value for value in table[name].dropna()):
                table[name] = [known.get(label(value), value) for value in table[name]]

    def _go_on(self, edits: list[Edit], table: pd.DataFrame) -> None:
        self.tree = self._grow(table)
        self._at += 1
        self._states[self._at :] = [(edits, table)]

    @property
    def n_unfit(self) -> int:
        # By identity, since the student may have made an equal edit that does fit.
        return sum(any(edit is unfit for unfit in self._unfit) for edit in self.edits)

    def view(self, width: float, height: float) -> list[Block]:
        changed = changed_nodes(self.first_tree, self.tree)
        now, (heading, sign) = root_scores(self.tree), _score_name(self.tree)
        names = [name for name in self.table.columns if name in now or name in self.first_scores]
        unit = max(now.values(), default=0) or 1  # so that rounding finds ties at any scale
        names.sort(key=lambda name: (name not in now, sign * round(now.get(name, 0) / unit, 12)))
        both = self.first_scores, now
        rows = [
            [label(name), *(score_text(self.tree, s[name]) if name in s else "—" for s in both)]
            for name in names[:8]
        ]
        root = [i for i, name in enumerate(names) if name == self.tree.root.feature]
        return [
            Verdict(self._news(changed)),
            fitted(self.tree, width, height, changed=changed),
            Table([heading, say("at first"), say("now")], rows, root),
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


def changed_nodes(old: Tree, new: Tree) -> list[str]:
    """The nodes of `new` that ask or answer otherwise than the node in their place in `old`."""

    def says(tree: Tree, name: str) -> tuple[str, Value]:
        node = tree[name]
        if node.split:
            return "asks", question(node.split)
        return "answers", node.prediction if tree.classes else answer(old, node.prediction, 9)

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


def _score_name(tree: Tree) -> tuple[str, int]:
    """The score that the tree's own algorithm goes by, and -1 if the largest wins."""
    if tree.recipe.by_ratio:
        return say("gain ratio at the root"), -1
    if tree.recipe.impurity == "gini":
        return say("Gini index at the root"), 1
    return (say("gain at the root"), -1) if tree.classes else (say("squared error at the root"), 1)


def root_scores(tree: Tree) -> dict[Name, float]:
    scores = explain(tree, None).scores
    names = ("gain_ratio", "gini_index", "squared_error", "gain")
    return scores[next(name for name in names if name in scores)].to_dict()
