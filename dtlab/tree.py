"""A grown tree: it predicts, lists its rules and shows itself."""

import pathlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from .columns import Column
from .criteria import Floats, majority
from .node import Node
from .predict import Router
from .recipe import Limits, Recipe, Stop
from .rules import Path, outcome, rule
from .splits import MISSING, NO_BRANCH, Split, condition, route
from .tables import Data, Rows, as_table, encode_rows
from .wording import label, listing, mistake, say, short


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
            raise mistake(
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
    def classes(self) -> tuple[Any, ...]:
        """The labels, in the order of every node's counts. A regression tree has none."""
        return self.target.categories or ()

    def children(self, node: Node) -> list[Node]:
        return [self.nodes[name] for name in node.children]

    def walk(self, start: Node | None = None) -> Iterator[Node]:
        """A node and all below it, depth-first and left to right."""
        waiting = [start or self.root]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(self.children(node))

    def branch_to(self, node: Node) -> tuple[Split, int]:
        """The parent's split, and the branch of it that leads to this node."""
        parent = self.nodes[node.parent or ""]
        assert parent.split
        return parent.split, parent.children.index(node.name)

    def lineage(self, node: Node) -> list[Node]:
        """The nodes from the root down to this one."""
        line = [node]
        while parent := line[-1].parent:
            line.append(self.nodes[parent])
        return line[::-1]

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

    def predict(self, table: Any) -> pd.Series:
        """An answer for each row. Columns are matched by name; a dict is one row."""
        table = as_table(table)
        answers = self.decide(self.router.answer(self._encode(table)))
        if self.classes:
            answers = pd.Series(list(self.classes)).array.take(answers)
        return pd.Series(answers, index=table.index, name=self.target.name)

    def predict_proba(self, table: Any) -> pd.DataFrame:
        """The class shares of the training rows in the leaf that each row reaches."""
        if not self.classes:
            raise mistake("A regression tree predicts numbers, not classes. Use predict.")
        table = as_table(table)
        answers = self.router.answer(self._encode(table))
        return pd.DataFrame(answers, index=table.index, columns=list(self.classes))

    def decide(self, answers: Floats) -> Any:
        """The winning class's position, or the number, for each row of class shares."""
        return majority(answers) if self.classes else answers[:, 0]

    def rules(self) -> list[str]:
        """One if-then rule for each leaf, from left to right."""
        return [self.rule(node) for node in self.walk() if node.is_leaf]

    def rule(self, node: Node) -> str:
        steps = [self.branch_to(step) for step in self.lineage(node)[1:]]
        return rule(steps, self._outcome(node.prediction))

    def path(self, row: Any) -> Path:
        """The nodes that one row visits, and the question it answers at each."""
        table = as_table(row)
        if len(table) != 1:
            raise mistake("A path is for one row, not {n}. Try table.loc[1].", n=len(table))
        x = self._encode(table)
        visited, lines, waiting = [], [], [self.root]
        while waiting:
            node = waiting.pop()
            onward, line = self._step(node, x, table)
            visited.append(node.name)
            lines.append(f"{node.name}: {line}")
            waiting += reversed(onward)
        prediction = self.predict(table).tolist()[0]
        lines.append(say("So {outcome}", outcome=self._outcome(prediction)))
        return Path(tuple(visited), tuple(lines), prediction)

    def save(self, path: str | pathlib.Path) -> None:
        """Write the tree as JSON, without its training rows. `load_tree` reads it back."""
        from .saving import save_tree  # which needs this class

        save_tree(self, path)

    def _step(self, node: Node, x: Floats, row: pd.DataFrame) -> tuple[list[Node], str]:
        if node.split is None:
            return [], say("a leaf that says {outcome}", outcome=self._outcome(node.prediction))
        branch, children = int(route(node.split, x, Rows.first(1))[0]), self.children(node)
        facts = {"column": label(node.feature), "value": label(row[node.feature].iloc[0])}
        if branch == MISSING:
            children = [child for child in children if child.n_rows]
            parts = listing(f"{c.name} ({short(c.n_rows / node.n_rows, 3)})" for c in children)
            return children, say("{column} is missing, so share out: {to}", to=parts, **facts)
        if branch == NO_BRANCH:
            return [], say("{column} = {value} has no branch, so this node answers", **facts)
        test = condition(node.split, branch)
        if test != "{column} = {value}".format(**facts):
            test = say("{column} is {value}: branch {test}", test=test, **facts)
        return [children[branch]], f"{test} → {children[branch].name}"

    def _outcome(self, prediction: Any) -> str:
        return outcome(self.target.name, prediction, self.target.numeric)

    @cached_property
    def asked(self) -> list[Column]:
        """The columns that some node asks about."""
        positions = {node.split.column.position for node in self if node.split}
        return [self.columns[position] for position in sorted(positions)]

    @cached_property
    def router(self) -> Router:
        return Router(list(self))

    def _encode(self, table: pd.DataFrame) -> Floats:
        return encode_rows(table, self.columns, self.asked)

    # Drawing sits above this layer, so these two look for it only when they are called.
    def __repr__(self) -> str:
        from .render.text import to_text

        return to_text(self)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        from .render.svg import draw

        return draw(self)._repr_mimebundle_()
