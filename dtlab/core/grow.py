"""The one grower behind every algorithm."""

import gc
import heapq
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ..reporter import PATIENCE, Reporter
from ..wording import refusal, say, short
from .budget import Budget
from .criteria import TOLERANCE, Ints
from .recipe import Limits, Recipe, Stop
from .search import Choice, best_splits
from .splits import Level, Split, divide
from .tables import Data, Name, Rows
from .tree import Node, Tree, leaves_of, named

MOST_CLASSES = 10_000
MOST_NODES = 2_000_000  # or twice the table's rows, if that is more


def grow(data: Data, recipe: Recipe, limits: Limits) -> Tree:
    """Stop, choose, divide.

    The textbook recurses on one node. This loop takes many of one depth side by side, a level,
    which is quicker and gives the same tree.
    """
    check_can_grow(data, limits)
    growth = Growth(data, limits)
    level, parents = Level.of(data.all_rows), list[Node]()  # the root
    with without_collecting_garbage():
        while True:
            # Each node begins as a leaf: its rows' majority or mean or, with none, its parent's.
            leaves = leaves_of(data, level, parents)

            # Stop where a leaf is all that is needed or allowed.
            stops = [reason_to_stop(leaf, limits) for leaf in leaves]

            # Choose for each other node the split that scores best by the recipe's criterion.
            # If no column can part its rows, the search gives that as a reason to stop.
            best = best_splits(data, level, [i for i, stop in enumerate(stops) if not stop], recipe)
            for leaf, stop in zip(leaves, stops, strict=True):
                growth.add(leaf, stop or if_good_enough(next(best), limits))
            growth.put_in_line(level)

            # Divide the rows of the nodes whose turn it is. Their children are the next level.
            # A split that would pass max_leaves, or not lower the validation error, loses its turn.
            if not (turn := growth.next_in_line()):
                return Tree(growth.nodes(), data.columns, data.target, recipe, limits, data)
            parents, splits, rows = turn
            level = divide(splits, data.x, rows)


def reason_to_stop(node: Node, limits: Limits) -> Stop | None:
    """The reasons that need no search."""
    if node.error == 0:  # its rows all agree, or it has none
        return Stop.PURE if node.n_rows else Stop.EMPTY
    if limits.max_depth is not None and node.depth >= limits.max_depth:
        return Stop.DEPTH
    if node.n_rows < limits.min_rows * (1 - TOLERANCE):
        return Stop.ROWS
    return None


def if_good_enough(best: Choice | Stop, limits: Limits) -> Choice | Stop:
    """Unless a limit forbids it, a split may gain nothing, as the first split of XOR does."""
    if isinstance(best, Stop):
        return best
    if best.most_gain < limits.min_gain - best.tolerance:  # no column gains enough
        return Stop.GAIN
    if best.score < limits.min_ratio - best.tolerance:  # C4.5's score is the gain ratio
        return Stop.RATIO
    if best.hopeless:  # the only rows that differ have missing values, so go down every branch
        return Stop.GAPS
    return best


def check_can_grow(data: Data, limits: Limits) -> None:
    if len(data.target.categories or ()) > MOST_CLASSES:
        raise refusal(
            "The target '{name}' has {n:,} classes, and the limit is {most:,}. "
            "Name another target, or use regression_tree if it holds measurements.",
            name=data.target.name,
            n=len(data.target.categories or ()),
            most=MOST_CLASSES,
        )
    if (total := data.weights.sum()) < min(limits.min_rows, 2, len(data.y)) * (1 - TOLERANCE):
        raise refusal(
            "Weights count rows, and these add up to only {total}, too few to split. "
            "Multiply them by the number of rows.",
            total=short(total),
        )


class Growth:
    """The nodes made so far, and those that wait to be divided. Only a budget minds their order."""

    def __init__(self, data: Data, limits: Limits) -> None:
        self.leaves: list[Node] = []  # each node as a leaf; its number is its place here
        self.plans: list[Split | Stop] = []
        self.first_child: dict[int, int] = {}
        self.gains: dict[int, float] = {}  # of the splits that are chosen, and not yet in line
        self.line: list[tuple[float, int, Level, Ints]] = []  # a heap: rank, first number, nodes
        self.budget = Budget(data, limits) if limits.max_leaves or limits.validation else None
        self.n_nodes, self.most_nodes = 1, max(MOST_NODES, 2 * len(data.y))
        self.n_rows, self.rows_done = data.weights.sum(), 0.0
        self.reporter = Reporter(self.n_rows, PATIENCE, stream=sys.stderr)

    def add(self, leaf: Node, choice: Choice | Stop) -> None:
        if isinstance(choice, Stop):
            self.plans.append(choice)
            self.rows_done += leaf.n_rows
        else:
            self.gains[len(self.plans)] = choice.gain
            self.plans.append(choice.split)
            if not self.budget:  # with one, a split is counted once the budget allows it
                self._count(choice.split.n_branches)
        if len(self.leaves) % 100 == 0:
            self._report(min(self.rows_done, 0.999 * self.n_rows))
        self.leaves.append(leaf)

    def put_in_line(self, level: Level) -> None:
        """With a budget, the most rewarding split is made first, and otherwise the newest."""
        first = len(self.leaves) - len(level)
        if self.budget:
            for number, gain in self.gains.items():
                # Rounded, so that of two equal rewards the elder node's comes first.
                reward = float(f"{gain * self.leaves[number].n_rows:.9g}")
                heapq.heappush(self.line, (-reward, number, level, np.array([number - first])))
        else:  # rows with missing values are copied, and this order holds the fewest at a time
            for run in level.in_runs(np.array([*self.gains], dtype=np.intp) - first):
                heapq.heappush(self.line, (-first, first + int(run[0]), level, run))
        self.gains.clear()

    def next_in_line(self) -> tuple[list[Node], list[Split], Rows] | None:
        while self.line:
            _, first, level, run = heapq.heappop(self.line)
            numbers, child = (first + run - run[0]).tolist(), len(self.leaves)
            parents, rows = [self.leaves[number] for number in numbers], level.rows_of(run)
            splits = [self._split(number) for number in numbers]
            if self.budget:
                if stop := self.budget.veto(first, parents[0], splits[0], rows, child):
                    self.plans[first] = stop
                    continue
                self._count(splits[0].n_branches)
            for number, split in zip(numbers, splits, strict=True):
                self.first_child[number], child = child, child + split.n_branches
            return parents, splits, rows
        self._report(self.n_rows)
        return None

    def nodes(self) -> dict[str, Node]:
        order = [0]
        for number in order:  # breadth-first
            if first := self.first_child.get(number):
                order += range(first, first + self._split(number).n_branches)
        unnamed = [self.leaves[number] for number in reversed(order)]
        self.leaves.clear()  # so that each is freed as soon as its named copy is made
        return named((unnamed.pop() for _ in order), [self.plans[number] for number in order])

    def _split(self, number: int) -> Split:
        split = self.plans[number]
        assert not isinstance(split, Stop)
        return split

    def _count(self, more: int) -> None:
        """Count nodes before they are made, so as to stop in good time."""
        self.n_nodes += more
        if self.n_nodes > self.most_nodes:
            branches: Counter[Name] = Counter()
            for plan in self.plans:
                if not isinstance(plan, Stop):
                    branches[plan.column.name] += plan.n_branches
            raise refusal(
                "The tree would have more than {most:,} nodes, and column '{name}' makes the most "
                "of them. Leave that column out, merge its categories or fill its gaps, "
                "or pass max_depth or a larger min_rows.",
                most=self.most_nodes,
                name=branches.most_common(1)[0][0],
            )

    def _report(self, done: float) -> None:
        facts = {"n": self.n_nodes, "share": done / self.n_rows}
        words = say("Growing: {n:,} nodes; {share:.0%} of the rows are in leaves.", **facts)
        self.reporter.report(done, words)


@contextmanager
def without_collecting_garbage() -> Iterator[None]:
    """Making many nodes sets Python searching for cycles, which they never hold."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
