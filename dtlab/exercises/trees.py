"""An answer that is a whole tree, {column: {branch: subtree or answer}}, marked node by node.

A node is right if it parts its rows as the right tree does, however its branches are worded.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any, NamedTuple

from ..core.splits import Split
from ..core.tree import Node, Tree
from ..wording import label, listing, refusal, say

Nested = Any
Row = dict[str, Any]  # a category is its label, and a missing value is left out
Parts = dict[str, frozenset[int]]  # for each branch, the places of the rows that take it
SIGNS = {"≤": operator.le, "<": operator.lt, ">": operator.gt, "≥": operator.ge, "≠": operator.ne}


class Finding(NamedTuple):
    words: str
    lost: int  # nodes of the right tree. With none, it is only a remark
    branches: tuple[int, ...]  # that lead to the node, in the right tree
    asked: str | None = None  # the student's column, if another question scores better


def as_nested(tree: Tree, node: Node | None = None) -> Nested:
    node = node or tree.root
    if node.split is None:
        return label(node.prediction) if tree.classes else float(node.prediction)
    keys = branch_keys(node.split)
    if node.split.test(len(keys) - 1)[0] == "≠" and tree.data:  # "the others" may be only one here
        cells = tree.data.table[node.feature].iloc[tree.rows_at(node).at].dropna()
        others = {*map(label, cells)} - {keys[0]}
        keys[-1] = others.pop() if len(others) == 1 else keys[-1]
    below = (as_nested(tree, child) for child in tree.children(node))
    return {label(node.feature): dict(zip(keys, below, strict=True))}


def branch_keys(split: Split) -> list[str]:
    tests = [split.test(branch) for branch in range(split.n_branches)]
    if any(sign in "∈∉" for sign, _ in tests):
        raise refusal("A tree to be marked cannot put groups of categories on a branch.")
    return [value if sign == "=" else f"{sign} {value}" for sign, value in tests]


def rows_of(tree: Tree) -> list[Row]:
    """The training rows, as plain values that a record can hold."""
    return [
        {
            label(column.name): x if column.numeric else label(column.category(int(x)))
            for column, x in zip(tree.columns, row, strict=True)
            if not isnan(x)
        }
        for row in (tree.data.x.T.tolist() if tree.data else [])
    ]


def as_test(column: str, key: str) -> str:
    return f"{column} {key}" if key[:1] in SIGNS and key[1:2] == " " else f"{column} = {key}"


def place_of(tests: Sequence[str]) -> str:
    return say("Under {way}", way=", ".join(tests)) if tests else say("At the root")


def size(tree: Nested) -> int:
    below = next(iter(tree.values())).values() if isinstance(tree, dict) else ()
    return 1 + sum(map(size, below))


def _cuts(keys: Sequence[str]) -> set[float]:
    return {float(key.rpartition(" ")[2]) for key in keys}


class Place(NamedTuple):
    """A node that both trees have."""

    rows: list[Row]
    tests: tuple[tuple[str, str], ...] = ()  # each column and branch, as the student wrote them
    branches: tuple[int, ...] = ()

    @property
    def words(self) -> str:
        return place_of([as_test(*test) for test in self.tests])


@dataclass(frozen=True)
class TreeJudge:
    columns: dict[str, list[str] | None]  # each one's categories, or None for numbers
    rows: list[Row]  # none, for a tree that was given with no table
    near: Callable[[Any, Any], bool]  # for the answers of leaves
    within: float

    def findings(self, answer: Nested, right: Nested, at: Place | None = None) -> Iterator[Finding]:
        """From the top down. A branch for rows that do not exist is no fault."""
        at = at or Place(self.rows)
        if isinstance(answer, dict) and isinstance(right, dict):
            yield from self._at_split(answer, right, at)
        elif words := self._at_leaf(answer, right, at.words):
            yield Finding(words, size(right), at.branches)

    def answer(self, tree: Nested, row: Row) -> Nested:
        """None if the row finds no branch."""
        while isinstance(tree, dict):
            [(column, below)] = tree.items()
            tree = next(
                (below[k] for k, part in self._parts(column, below, [row]).items() if part), None
            )
        return tree

    def _at_leaf(self, answer: Nested, right: Nested, place: str) -> str:
        if isinstance(answer, dict):
            return say("{place}, growth should stop.", place=place)
        if isinstance(right, dict):
            return say("{place}, the rows can be split further.", place=place)
        if self.near(answer, right):
            return ""
        return say("{place}, the leaf has the wrong answer.", place=place)

    def _at_split(self, answer: Nested, right: Nested, at: Place) -> Iterator[Finding]:
        [(asked, typed)], [(column, below)] = answer.items(), right.items()
        rows = at.rows if self.rows else self._possible_rows(column, below, at)
        mine, theirs = self._parts(asked, typed, rows), self._parts(column, below, rows)
        # A branch that has no rows is known only by its words.
        by_rows = {part or key: key for key, part in mine.items()}
        partners = {key: by_rows.get(part or key) for key, part in theirs.items()}
        lost = sum(size(below[key]) for key in below if partners[key] is None)
        taken = [part for part in mine.values() if part]
        if lost or len(taken) > sum(map(bool, theirs.values())):
            if (
                self.rows
                and len(taken) == 1
                and all(i in taken[0] for i, r in enumerate(rows) if asked in r)
            ):
                words = say("{place}, that test sends every row the same way.", place=at.words)
                yield Finding(words, size(right), at.branches)
                return
            if asked != column:
                words = say("{place}, another column beats {column}.", place=at.words, column=asked)
                yield Finding(words, size(right), at.branches, asked)
                return
            words = self._badly_made(column, mine, theirs, rows, at.words)
            beaten = words or self._beaten(column, mine, at.words)
            yield Finding(beaten, lost or 1, at.branches, None if words else column)
        elif asked != column or (not self.columns[column] and _cuts(typed) != _cuts(below)):
            facts = {"typed": as_test(asked, [*typed][0]), "right": as_test(column, [*below][0])}
            words = say("Your {typed} parts the rows just as {right} does.", **facts)
            yield Finding(words, 0, at.branches)
        for branch, (key, partner) in enumerate(partners.items()):
            if partner is not None:
                here = [row for i, row in enumerate(rows) if i in theirs[key] or column not in row]
                there = Place(here, (*at.tests, (asked, partner)), (*at.branches, branch))
                yield from self.findings(typed[partner], below[key], there)

    def _badly_made(
        self, column: str, mine: Parts, theirs: Parts, rows: list[Row], place: str
    ) -> str:
        """What is amiss with the branches themselves, whatever the split may score."""
        for i in sorted(frozenset().union(*theirs.values())):
            taken = [as_test(column, key) for key, part in mine.items() if i in part]
            facts = {"place": place, "row": f"{column} = {label(rows[i][column])}"}
            if not taken:
                return say("{place}, there is no branch for {row}.", **facts)
            if len(taken) > 1:
                tests = listing(taken)
                return say(
                    "{place}, {row} fits more than one branch: {tests}.", tests=tests, **facts
                )
        n_mine, n_theirs = (sum(map(bool, parts.values())) for parts in (mine, theirs))
        if n_mine > n_theirs == 2:
            return say(
                '{place}, there are only two branches. Write all but one value as "!= value".',
                place=place,
            )
        if n_mine < n_theirs > 2:
            return say(
                "{place}, each value of {column} needs its own branch.", place=place, column=column
            )
        for key in theirs:
            if not theirs[key] and key not in mine:
                row = as_test(column, key)
                return say("{place}, there is no branch for {row}.", place=place, row=row)
        return ""

    def _beaten(self, column: str, mine: Parts, place: str) -> str:
        if self.columns[column] is None:
            return say(
                "{place}, the cut is wrong. Try every midpoint between two values.", place=place
            )
        test = as_test(column, min(mine, key=lambda key: key.startswith("≠ ")))
        return say(
            "{place}, the column is right, but another test on it beats {test}.",
            place=place,
            test=test,
        )

    def _parts(self, column: str, keys: Sequence[str], rows: list[Row]) -> Parts:
        known = [(i, row[column]) for i, row in enumerate(rows) if column in row]
        return {key: frozenset(i for i, v in known if self._passes(v, column, key)) for key in keys}

    def _passes(self, value: Any, column: str, key: str) -> bool:
        categories, (sign, _, other) = self.columns[column], key.partition(" ")
        if categories is None:
            return SIGNS[sign](value, float(other)) if other else value == float(key)
        if key in categories:
            return bool(value == key)
        return bool(SIGNS[sign](categories.index(value), categories.index(other)))

    def _possible_rows(self, column: str, keys: Sequence[str], at: Place) -> list[Row]:
        """With no table: each category that can get here, or a number on either side of the cut."""
        if (categories := self.columns[column]) is None:
            cut = float([*keys][0].partition(" ")[2])
            return [{column: cut - self.within}, {column: cut + self.within}]
        above = [key for name, key in at.tests if name == column]
        return [
            {column: value}
            for value in categories
            if all(self._passes(value, column, key) for key in above)
            and any(self._passes(value, column, key) for key in keys)
        ]
