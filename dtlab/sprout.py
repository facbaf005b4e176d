"""A node that is still growing, and the freezing of such nodes into a tree."""

from dataclasses import dataclass, field
from typing import Any

from .columns import Column
from .criteria import majority, mean
from .node import Node
from .recipe import Limits, Recipe, Stop
from .splits import Split, divide, sort_out
from .tables import Data, Rows
from .tree import Tree


@dataclass(eq=False, slots=True)
class Sprout:
    n_rows: float
    counts: tuple[float, ...]
    answer: Any  # a class's position, or the mean
    error: float
    rows: Rows
    held_out: Rows | None = None  # the validation rows that get here
    depth: int = 0
    split: Split | None = None
    children: list["Sprout"] = field(default_factory=list, repr=False)
    stop: Stop = Stop.BY_HAND

    @classmethod
    def of(cls, data: Data, rows: Rows, depth: int = 0) -> "Sprout":
        if len(rows.at) == 1 and data.target.numeric:  # half the nodes of a full regression tree
            return cls(
                float(rows.weights[0]), (), float(data.y[rows.at[0]]), 0.0, rows, depth=depth
            )
        n = float(rows.weights.sum())
        if data.target.numeric:
            centre = mean(data.y[rows.at], rows.weights)
            return cls(n, (), centre, data.losses(rows, centre), rows, depth=depth)
        counts = data.counts(rows)
        answer, by_class = int(majority(counts)), tuple(counts.tolist())
        return cls(n, by_class, answer, sum(by_class) - by_class[answer], rows, depth=depth)

    @classmethod
    def root(cls, data: Data, validation: Data | None = None) -> "Sprout":
        root = cls.of(data, data.all_rows)
        root.held_out = validation.all_rows if validation else None
        return root

    def branch(self, split: Split, data: Data, validation: Data | None = None) -> list["Sprout"]:
        """The children that this split would give."""
        parts = divide(split, data.x, self.rows)
        children = [Sprout.of(data, part, self.depth + 1) for part in parts]
        for child in children:
            if not child.n_rows:  # with nothing to count, it can only repeat its parent
                child.answer = self.answer
        if validation and self.held_out:
            sizes = [child.n_rows for child in children]
            held_out = divide(split, validation.x, self.held_out, sizes)
            for child, part in zip(children, held_out, strict=True):
                child.held_out = part
        return children

    def validation_errors(
        self, split: Split, children: list["Sprout"], validation: Data
    ) -> tuple[float, float]:
        """The errors on the validation rows here, without the split and with it."""
        assert self.held_out
        stranded = sort_out(split, validation.x, self.held_out)[1]
        after = sum(validation.losses(c.held_out, c.answer) for c in children if c.held_out)
        before = validation.losses(self.held_out, self.answer)
        return before, after + validation.losses(stranded, self.answer)


def name_nodes(root: Sprout, target: Column) -> dict[str, Node]:
    """Freeze the sprouts, breadth-first: inner nodes are t1, t2, …, and the leaves follow."""
    sprouts = [root]
    for sprout in sprouts:
        sprouts += sprout.children
    inner_first = sorted(sprouts, key=lambda sprout: sprout.split is None)
    names = {sprout: f"t{number}" for number, sprout in enumerate(inner_first, 1)}
    parents = {child: names[sprout] for sprout in sprouts for child in sprout.children}
    return {
        names[s]: Node(
            name=names[s],
            parent=parents.get(s),
            depth=s.depth,
            n_rows=s.n_rows,
            counts=s.counts,
            prediction=s.answer if target.numeric else target.category(s.answer),
            error=s.error,
            split=s.split,
            children=tuple(names[child] for child in s.children),
            stop=None if s.split else s.stop,
        )
        for s in sprouts
    }


def freeze(root: Sprout, data: Data, recipe: Recipe, limits: Limits | None = None) -> Tree:
    nodes = name_nodes(root, data.target)
    return Tree(nodes, data.columns, data.target, recipe, limits or Limits(), data)


def replay(tree: Tree, node: Node) -> Sprout:
    """A node as the grower saw it: the training rows sent down again."""
    assert tree.data
    sprout = Sprout.root(tree.data, tree.limits.validation)
    for step in tree.lineage(node)[1:]:
        split, branch = tree.branch_to(step)
        sprout = sprout.branch(split, tree.data, tree.limits.validation)[branch]
    return sprout
