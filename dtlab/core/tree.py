"""A grown tree: it predicts, lists its rules and shows itself."""

import math
import pathlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..wording import label, listing, refusal, say, short
from .criteria import OF_COUNTS, Floats, shares
from .recipe import Limits, Recipe, Stop
from .router import Router
from .rules import Condition, Path, essential, outcome, rule
from .splits import MISSING, NO_BRANCH, Level, Split, branches, condition, divide
from .tables import (
    Column,
    Data,
    Name,
    Rows,
    Value,
    as_table,
    check_familiar,
    encode_held_out,
    encode_rows,
    target_of,
)


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """Every node can predict, so pruning only has to drop a split.

    Nodes point to each other by name, which keeps a very deep tree free of recursion.
    """

    name: str = ""
    parent: str | None = None
    depth: int = 0
    n_rows: float = 0.0  # a sum of weights: missing values make it fractional
    counts: tuple[float, ...] = ()  # by class; empty in a regression tree
    prediction: Value = None
    error: float = 0.0  # as a leaf: rows misclassified, or the squared error
    split: Split | None = None
    children: tuple[str, ...] = ()
    stop: Stop | None = None

    def __eq__(self, other: object) -> bool:
        """Sums that were added up in another order, or on another machine, are still equal."""
        if not isinstance(other, Node) or self._exact() != other._exact():
            return False
        pairs = zip(self._sums(), other._sums(), strict=True)
        return all(math.isclose(a, b, rel_tol=1e-12, abs_tol=1e-14) for a, b in pairs)

    def __hash__(self) -> int:
        return hash((self.name, self.split))

    def _exact(self) -> tuple[object, ...]:
        answer = (self.prediction, len(self.counts)) if self.counts else None
        return self.name, self.parent, self.depth, self.split, self.children, self.stop, answer

    def _sums(self) -> tuple[float, ...]:
        return self.n_rows, self.error, *(self.counts or [self.prediction])

    @property
    def is_leaf(self) -> bool:
        return self.split is None

    @property
    def feature(self) -> Name:
        """The column this node asks about, or None at a leaf."""
        return self.split.column.name if self.split else None


def leaves_of(data: Data, level: Level, parents: Sequence[Node] = ()) -> list[Node]:
    """Each node of a level as a leaf, before it is named. An empty one answers as its parent."""
    depth = parents[0].depth + 1 if parents else 0
    if data.target.numeric:
        sizes, means, errors = (each.tolist() for each in _means(data, level))
        sums = zip(sizes, means, errors, strict=True)
        leaves = [Node("", None, depth, n, (), mean, error) for n, mean, error in sums]
    else:
        leaves = leaves_of_counts(count_classes(data, level), data.target, depth)
    for i in (level.lengths == 0).nonzero()[0].tolist() if parents else ():
        leaves[i] = Node(
            "", None, depth, 0.0, leaves[i].counts, parents[level.parent[i]].prediction
        )
    return leaves


def leaves_of_counts(counts: Floats, target: Column, depth: int = 0) -> list[Node]:
    """counts: a row for each leaf, and a column for each class."""
    sizes, winners = counts.sum(axis=1), target.vote(counts)
    errors = sizes - counts[np.arange(len(counts)), winners]
    sums = zip(sizes.tolist(), counts.tolist(), winners.tolist(), errors.tolist(), strict=True)
    return [Node("", None, depth, n, tuple(c), target.category(won), e) for n, c, won, e in sums]


def count_classes(data: Data, level: Level) -> Floats:
    """A row for each node, and a column for each class."""

    def tally(rows: Rows, n_nodes: int) -> Floats:
        width = len(data.target.categories or ())
        cells = np.bincount(rows.node * width + data.y[rows.at], rows.weights, n_nodes * width)
        return cells.astype(float, copy=False).reshape(n_nodes, width)

    counts = tally(level.known, len(level))
    if len(level.gaps.at):
        counts += level.share[:, None] * tally(level.gaps, level.parent[-1] + 1)[level.parent]
    return counts


def _means(data: Data, level: Level) -> tuple[Floats, Floats, Floats]:
    """Each node's rows, mean and squared error."""

    def tally(rows: Rows) -> tuple[Floats, Floats, Floats]:
        def total(amounts: Floats | float) -> Floats:
            return np.bincount(rows.node, rows.weights * amounts, len(level)).astype(float)

        # Measured from one of the node's values, so that equal values give exactly that value.
        y, first, sizes = data.y[rows.at], np.zeros(len(level)), total(1.0)
        first[rows.node[::-1]] = y[::-1]
        means = first + total(y - first[rows.node]) / np.where(sizes, sizes, 1)
        return sizes, means, total((y - means[rows.node]) ** 2)

    sizes, means, errors = tally(level.known)
    if not len(level.gaps.at):
        return sizes, means, errors
    # Pool each node's own rows with its share of the gaps.
    gap_sizes, gap_means, gap_errors = (each[level.parent] for each in tally(level.gaps))
    extra, apart = level.share * gap_sizes, gap_means - means
    pull = extra / np.where(extra, sizes + extra, 1)
    errors += level.share * gap_errors + sizes * pull * apart**2
    return sizes + extra, means + pull * apart, errors


def named(unnamed: Iterable[Node], plans: Sequence[Split | Stop]) -> dict[str, Node]:
    """Name and link nodes that are listed breadth-first, each with its split or its reason to stop.

    Inner nodes are numbered first, and then the leaves.
    """
    stops = [plan if isinstance(plan, Stop) else None for plan in plans]
    inner, leaves = count(1), count(1 + stops.count(None))
    names = [f"t{next(leaves if stop else inner)}" for stop in stops]
    nodes: dict[str, Node] = {}
    parents: list[Node | None] = [None]  # grows as each node's children are placed
    for name, stop, node, plan, parent in zip(names, stops, unnamed, plans, parents, strict=True):
        split = None if isinstance(plan, Stop) else plan
        children = tuple(names[len(parents) : len(parents) + split.n_branches]) if split else ()
        above, depth = (parent.name, parent.depth + 1) if parent else (None, 0)
        held = node.n_rows, node.counts, node.prediction, node.error
        nodes[name] = Node(name, above, depth, *held, split, children, stop)
        parents += [nodes[name]] * len(children)
    return nodes


@dataclass(frozen=True, repr=False)
class Tree:
    """Inner nodes are t1, t2, … breadth-first, and the leaves follow. Pruning keeps the names."""

    nodes: Mapping[str, Node]  # breadth-first
    columns: tuple[Column, ...]
    target: Column
    recipe: Recipe = field(compare=False)
    limits: Limits = field(default=Limits(), compare=False)
    data: Data | None = field(default=None, compare=False)  # None if only counts are known

    def __getitem__(self, name: str) -> Node:
        if not isinstance(name, str) or name not in self.nodes:
            names = listing(sorted(self.nodes, key=lambda n: int(n[1:])), 20)
            raise refusal(
                "This tree has no node {name!r}. Its nodes are {names}.", name=name, names=names
            )
        return self.nodes[name]

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes.values())

    @property
    def root(self) -> Node:
        return next(iter(self))

    @property
    def leaves(self) -> list[Node]:
        return [node for node in self if node.is_leaf]

    @property
    def inner_nodes(self) -> list[Node]:
        return [node for node in self if not node.is_leaf]

    @property
    def n_leaves(self) -> int:
        return len(self.leaves)

    @property
    def depth(self) -> int:
        return max(node.depth for node in self)

    @property
    def classes(self) -> tuple[Value, ...]:
        """The labels, in the order of every node's counts. A regression tree has none."""
        return self.target.categories or ()

    @property
    def has_counts(self) -> bool:
        """False for a tree that was written down with no table."""
        return self.root.n_rows > 0

    @property
    def spread(self) -> float:
        """The standard deviation of a regression's targets, which decides the digits to show."""
        return math.sqrt(self.root.error / self.root.n_rows) if self.has_counts else 0

    def says(self, prediction: Value) -> str:
        return outcome(self.target, prediction, self.spread)

    def _node(self, node: Node | str) -> Node:
        return node if isinstance(node, Node) else self[node]

    def children(self, node: Node | str) -> list[Node]:
        return [self.nodes[name] for name in self._node(node).children]

    def walk(self, start: Node | str | None = None) -> Iterator[Node]:
        """A node and all below it, depth-first and left to right."""
        waiting = [self._node(start or self.root)]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(self.children(node))

    def branch_to(self, node: Node) -> tuple[Split, int]:
        """The parent's split, and the branch of it that leads to this node."""
        parent = self.nodes[node.parent or ""]
        assert parent.split
        return parent.split, parent.children.index(node.name)

    def lineage(self, node: Node | str) -> list[Node]:
        """The nodes from the root down to this one."""
        line = [self._node(node)]
        while parent := line[-1].parent:
            line.append(self.nodes[parent])
        return line[::-1]

    def rows_at(self, node: Node, held_out: Data | None = None) -> Rows:
        """The training rows that reach a node, or those of other data."""
        data = held_out or self.data
        assert data
        rows = data.all_rows
        for parent, child in pairwise(self.lineage(node)):
            split, branch = self.branch_to(child)
            sizes = [other.n_rows for other in self.children(parent)] if held_out else None
            rows = divide([split], data.x, rows, sizes).rows_of([branch])
        return rows

    def impurity(self, node: Node) -> float:
        """The entropy, Gini or error rate of a node's classes, or its summed squared error."""
        return float(OF_COUNTS[self.recipe.impurity](node.counts)) if self.classes else node.error

    def cut(self, *names: str) -> "Tree":
        """A new tree in which these nodes are leaves."""
        doomed = {self[name].name for name in names}
        kept: dict[str, Node] = {}
        for node in self:
            if node.parent is None or (node.parent in kept and node.parent not in doomed):
                kept[node.name] = node
                if node.name in doomed and node.split:
                    kept[node.name] = replace(node, split=None, children=(), stop=Stop.PRUNED)
        return replace(self, nodes=kept)

    def predict(self, table: object) -> pd.Series:
        """An answer for each row. Columns are matched by name; a dict is one row."""
        table = as_table(table)
        answers = self.decide(self.router.answer(self._encode(table)))
        return self.labelled(answers, table.index)

    def labelled(self, answers: np.ndarray, index: pd.Index) -> pd.Series:
        values = pd.Series(list(self.classes)).array.take(answers) if self.classes else answers
        return pd.Series(values, index=index, name=self.target.name)

    def predict_proba(self, table: object) -> pd.DataFrame:
        """The class shares of the training rows in the leaf that each row reaches."""
        if not self.classes:
            raise refusal("A regression tree predicts numbers, not classes. Use predict.")
        table = as_table(table)
        answers = self.router.answer(self._encode(table))
        return pd.DataFrame(answers, index=table.index, columns=list(self.classes))

    def decide(self, answers: Floats) -> np.ndarray:
        """The winning class's position, or the number, for each row of class shares."""
        return self.target.vote(answers) if self.classes else answers[:, 0]

    def answers_for(self, data: Data) -> np.ndarray:
        return self.decide(self.router.answer(data.x))

    def held_out(self, table: pd.DataFrame, *, fold: bool = False) -> Data:
        """Rows to judge this tree on, encoded as its own were. A fold may hold only rare values."""
        target = self.target
        weights = None if self.has_counts else self.recipe.weights  # a given tree was told of them
        last = target_of(table, None, weights)
        if not self.has_counts and target.name not in table.columns:  # no table has named it yet
            target = replace(target, name=last)
        data = encode_held_out(table, self.columns, target, self.asked, self.recipe.weights)
        self._check_can_answer(data.x, data.table)
        if not fold:
            check_familiar(data, self.asked, self.root.n_rows)
        return data

    def rules(self) -> list[str]:
        """One if-then rule for each leaf, from left to right."""
        return [self.rule(node) for node in self.walk() if node.is_leaf]

    def conditions(self, node: Node | str) -> list[Condition]:
        """What a row must satisfy to reach a node."""
        return essential([self.branch_to(step) for step in self.lineage(node)[1:]])

    def rule(self, node: Node | str) -> str:
        return rule(self.conditions(node), self.says(self._node(node).prediction))

    def path(self, row: object) -> Path:
        """The nodes that one row visits, and the question it answers at each."""
        table = as_table(row)
        if len(table) != 1:
            raise refusal("A path is for one row, not {n}. Try table.loc[1].", n=len(table))
        x = self._encode(table)
        visited, lines, waiting = [], [], [self.root]
        while waiting:
            node = waiting.pop()
            onward, line = self._step(node, x, table)
            visited.append(node.name)
            lines.append(f"{node.name}: {line}")
            waiting += reversed(onward)
        prediction = self.predict(table).tolist()[0]
        lines.append(say("So {outcome}", outcome=self.says(prediction)))
        return Path(tuple(visited), tuple(lines), prediction)

    def save(self, path: str | pathlib.Path) -> None:
        """Write the tree as JSON, without its training rows. `load_tree` reads it back."""
        from ..data.saving import save_tree  # which needs this class

        save_tree(self, path)

    def _step(self, node: Node, x: Floats, row: pd.DataFrame) -> tuple[list[Node], str]:
        if node.split is None:
            said = self.says(node.prediction)
            return [], say("a leaf that says {outcome}", outcome=said)
        branch, children = int(branches([node.split], x, Rows.first(1))[0]), self.children(node)
        facts = {"column": label(node.feature), "value": label(row[node.feature].iloc[0])}
        if branch == MISSING:
            children = [child for child in children if child.n_rows] or children
            amounts = shares([child.n_rows or 1 for child in children])
            parts = listing(
                f"{c.name} ({short(p, 3)})" for c, p in zip(children, amounts, strict=True)
            )
            return children, say("{column} is missing, so share out: {to}", to=parts, **facts)
        if branch == NO_BRANCH:
            return [], say("{column} = {value} has no branch, so this node answers", **facts)
        test = condition(node.split, branch)
        if test != "{column} = {value}".format(**facts):
            test = say("{column} is {value}: branch {test}", test=test, **facts)
        return [children[branch]], f"{test} → {children[branch].name}"

    @cached_property
    def asked(self) -> list[Column]:
        """The columns that some node asks about."""
        positions = {node.split.column.position for node in self if node.split}
        return [self.columns[position] for position in sorted(positions)]

    @cached_property
    def router(self) -> Router:
        """Each node's answer, ready for many rows."""
        nodes = list(self)
        parent = np.append(0, np.arange(len(nodes)).repeat([len(node.children) for node in nodes]))
        sizes = np.array([node.n_rows for node in nodes], dtype=float)
        answers = np.array([node.counts or [node.prediction] for node in nodes], dtype=float)
        if self.classes:
            answers = shares(np.where(sizes[:, None] > 0, answers, answers[parent]))
        if self.classes and not self.recipe.greedy:  # a person's answer stands, whatever the vote
            for i, said in enumerate(self.classes.index(node.prediction) for node in nodes):
                if not answers[i].any() or self.target.vote(answers[i]) != said:
                    answers[i] = np.arange(len(self.classes)) == said
        return Router([node.split for node in nodes], sizes, answers)

    def _encode(self, table: pd.DataFrame) -> Floats:
        x = encode_rows(table, self.columns, self.asked)
        self._check_can_answer(x, table)
        return x

    def _check_can_answer(self, x: Floats, table: pd.DataFrame) -> None:
        """Where a value has no branch, the node's rows vote. A tree with no counts has none."""
        if self.has_counts:
            return
        nodes = list(self)
        for rows in self.router.arrivals(x, Rows.first(len(table))):
            node, row = nodes[rows.node[0]], rows.at[0]
            if node.split:
                raise refusal(
                    "In row {row}, '{name}' is '{value}', and {node} has no such branch, "
                    "only: {branches}.",
                    row=table.index[row],
                    name=node.feature,
                    value=label(table[node.feature].iloc[row]),
                    node=node.name,
                    branches=listing(node.split.test(i)[1] for i in range(len(node.children))),
                )

    def __reduce__(self) -> tuple[Any, ...]:
        from ..data.saving.pickles import pickled

        return pickled(self)

    # Drawing sits above this layer, so these two look for it only when they are called.
    def __repr__(self) -> str:
        from ..render.text import to_text

        return to_text(self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from ..render.svg import draw

        return draw(self)._repr_mimebundle_()


def check_tree(tree: object) -> None:
    if hasattr(tree, "original") and hasattr(tree, "tree"):
        raise refusal("This is the result of a pruning. Pass its .tree instead.")
    if not isinstance(tree, Tree):
        raise refusal(
            "Expected a tree, such as dtlab.cart(table), not {kind}.", kind=type(tree).__name__
        )
