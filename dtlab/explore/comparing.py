"""Grow ID3, C4.5 and CART on one table, and find where they differ."""

from contextlib import suppress
from itertools import combinations

import pandas as pd

from ..core.algorithms import c45, cart, id3
from ..core.splits import condition, divide, question
from ..core.tables import Name, target_of
from ..core.tree import Node, Tree
from ..explanations import explain
from ..render.page import Beside, Block, Heading, Paragraph, Table, Verdict
from ..wording import DtlabError, fixed, label, n_leaves, say
from .base import Explorer, offer
from .pictures import HEIGHT, WHOLE, fitted
from .pieces import merit, rows_of, training_error


def grow_all(table: pd.DataFrame, target: Name, max_depth: int | None, subsets: bool) -> list[Tree]:
    trees = [c45(table, target, max_depth), cart(table, target, max_depth, subsets=subsets)]
    with suppress(DtlabError):
        trees.insert(0, id3(table, target, max_depth))
    return trees


def compare(trees: list[Tree]) -> list[Block]:
    blocks: list[Block] = []
    if len(trees) < 3:
        blocks.append(
            Paragraph(say("ID3 takes no numbers or gaps. Untick those columns to see it."))
        )
    lit: dict[str, list[str]] = {tree.recipe.name: [] for tree in trees}
    reasons: list[Block] = []
    for a, b in combinations(trees, 2):
        names = {"a": a.recipe.name, "b": b.recipe.name}
        if (pair := first_difference(a, b)) is None:
            reasons.append(
                Verdict(say("{a} and {b} part the rows in the same way throughout.", **names))
            )
        else:
            lit[a.recipe.name].append(pair[0].name)
            lit[b.recipe.name].append(pair[1].name)
            reasons += _why(a, b, *pair)
    pictures: list[list[Block]] = [
        [
            Heading(f"{t.recipe.name}: {n_leaves(t.n_leaves)}, {merit(t, training_error(t))}"),
            fitted(t, WHOLE / len(trees) - 20, HEIGHT - 40, highlight=lit[t.recipe.name]),
        ]
        for t in trees
    ]
    return [*blocks, Beside(pictures, [1] * len(pictures)), *reasons]


def first_difference(a: Tree, b: Tree) -> tuple[Node, Node] | None:
    """The highest two nodes that hold the same rows but do not part them alike."""
    pairs = [(a.root, b.root, rows_of(a).all_rows)]
    for one, other, rows in pairs:
        if one.is_leaf and other.is_leaf:
            continue
        if not one.split or not other.split or one.feature != other.feature:
            return one, other
        mine, theirs = (
            divide([one.split], rows_of(a).x, rows).parts(),
            divide([other.split], rows_of(b).x, rows).parts(),
        )
        partner = {
            frozenset(p.at): child for p, child in zip(theirs, b.children(other), strict=True)
        }
        if set(partner) != {frozenset(part.at) for part in mine}:
            return one, other
        pairs += [
            (c, partner[frozenset(p.at)], p) for p, c in zip(mine, a.children(one), strict=True)
        ]
    return None


def _why(a: Tree, b: Tree, one: Node, other: Node) -> list[Block]:
    way = ", ".join(condition(*a.branch_to(step)) for step in a.lineage(one)[1:])
    facts = {"a": a.recipe.name, "b": b.recipe.name, "place": way or say("the root")}
    if not one.split or not other.split:
        return [
            Verdict(say("{a} and {b} part at {place}: only one of them splits there.", **facts))
        ]
    sentence = say(
        "{a} and {b} part at {place}: {a} asks {first}, and {b} asks {second}.",
        first=question(one.split),
        second=question(other.split),
        **facts,
    )
    boards = [explain(a, one.name), explain(b, other.name)]
    if one.feature == other.feature:
        reason = say(
            "The column is the same, but they cut it differently: CART always cuts in two."
        )
        if one.split.n_branches == other.split.n_branches:
            reason = say(
                "The column is the same, but entropy and Gini favour different cuts of it."
            )
    elif any({one.feature, other.feature} <= set(board.tied) for board in boards):
        reason = say("For one of them it is a tie, which the order of the columns settles.")
    elif b.recipe.impurity == "entropy":
        reason = say("Dividing by Q(A) marks down the column that scatters the rows more.")
    else:
        reason = say(
            "They rank the columns by different scores, and CART tries only two-way splits."
        )
    header, columns = [""], []
    for tree, board in zip((a, b), boards, strict=True):
        by_ratio = "gain_ratio" in board.scores
        name = say("fall in Gini") if tree.recipe.impurity == "gini" else say("gain")
        header.append(f"{tree.recipe.name}: {say('gain ratio') if by_ratio else name}")
        columns.append(board.scores["gain_ratio" if by_ratio else "gain"].to_dict())
    features = dict.fromkeys([one.feature, other.feature])
    rows = [[label(f), *(fixed(scores[f]) for scores in columns)] for f in features]
    return [Verdict(f"{sentence} {reason}"), Table(header, rows)]


class Compare(Explorer):
    """ID3, C4.5 and CART on one table: where they part, and why. Read back `.trees` or `.tree`."""

    def __init__(self, table: pd.DataFrame, target: Name = None) -> None:
        super().__init__()
        self._table, self._target = table.copy(), target_of(table, target)
        names = [name for name in table.columns if name != self._target]
        self._used = {name: self.tick(f"use {name}", label(name), True) for name in names}
        depths = [(say("no limit"), 0), *((str(depth), depth) for depth in range(1, 6))]
        options = [
            self.menu("depth", say("depth limit"), depths),
            self.tick("subsets", say("CART tries every grouping")),
            self.menu("tree", say("tree to save"), []),
        ]
        self.open(self._used.values(), options)

    def view(self) -> list[Block]:
        table = self._table.drop(columns=[n for n, tick in self._used.items() if not tick.value])
        depth, subsets = self.controls["depth"].value, self.controls["subsets"].value
        trees = grow_all(table, self._target, depth or None, subsets)
        self.trees = {tree.recipe.name: tree for tree in trees}
        offer(self.controls["tree"], [(name, name) for name in self.trees])
        self.tree = self.trees[self.controls["tree"].value]
        return compare(trees)
