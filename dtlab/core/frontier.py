"""The grower's bookkeeping: the nodes made so far, and which of them to divide next."""

import gc
import heapq
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from ..reporter import PATIENCE, Reporter
from ..wording import refusal, say
from .criteria import TOLERANCE, Ints
from .recipe import Limits, Stop
from .search import Choice
from .search.level import Level
from .splits import Split, divide, sort_out
from .tables import Data, Name, Rows
from .tree import Node, branch_out, named

MOST_NODES = 2_000_000  # or twice the table's rows, if that is more
MOST_AT_ONCE = 200_000  # rows, or parts of rows, divided together

Division = tuple[Level, int, Ints]  # a level, the number of its first node, and some of its nodes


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


class Frontier:
    """Gives the root, and then the children of whatever has been divided."""

    def __init__(self, data: Data) -> None:
        self.data, self.level = data, Level.root(data)
        self.leaves: list[Node] = []  # each node as a leaf; its number is its place here
        self.plans: list[Split | Stop] = []
        self.first_child: dict[int, int] = {}
        self.waiting: list[Division] = []
        self.n_planned, self.most_nodes = 1, max(MOST_NODES, 2 * len(data.y))
        self.rows_done = 0.0
        self.reporter = Reporter(data.weights.sum(), PATIENCE, stream=sys.stderr)

    def __iter__(self) -> Iterator[tuple[Level, list[Node]]]:
        while True:
            nodes = [Node("", None, self.level.depth, *s) for s in self.level.summaries()]
            self.leaves += nodes
            yield self.level, nodes
            if not (division := self._next_division()):
                return self._report(self.reporter.total)
            level, first, places = division
            splits, child = [], len(self.leaves)
            for number in (first + places).tolist():
                splits.append(split := self._split(number))
                self.first_child[number], child = child, child + split.n_branches
            self.level = level.divide(places, splits)

    def divide(self, choices: Iterable[Choice | Stop]) -> None:
        """What has been decided for each node of the level that was given last."""
        first, chosen = len(self.plans), dict[int, Choice]()
        for i, choice in enumerate(choices):
            if isinstance(choice, Stop):
                self.plans.append(choice)
                self.rows_done += self.leaves[first + i].n_rows
            else:
                self.plans.append(choice.split)
                chosen[i] = choice
                self._expect(choice.split.n_branches)
            if i % 100 == 0:
                self._report(min(self.rows_done, 0.999 * self.reporter.total))
        self._wait(first, chosen)

    def nodes(self) -> dict[str, Node]:
        order = [0]
        for number in order:  # breadth-first
            if first := self.first_child.get(number):
                order += range(first, first + self._split(number).n_branches)
        unnamed = [self.leaves[number] for number in reversed(order)]
        self.leaves.clear()  # so that each is freed as soon as its named copy is made
        return named((unnamed.pop() for _ in order), [self.plans[number] for number in order])

    def _wait(self, first: int, chosen: dict[int, Choice]) -> None:
        parts = self.level.in_parts(np.array([*chosen], dtype=np.intp), MOST_AT_ONCE)
        self.waiting += [(self.level, first, part) for part in parts]

    def _next_division(self) -> Division | None:
        """The newest first: gaps multiply the rows, and this holds the fewest at a time."""
        return self.waiting.pop() if self.waiting else None

    def _split(self, number: int) -> Split:
        split = self.plans[number]
        assert not isinstance(split, Stop)
        return split

    def _expect(self, more: int) -> None:
        """Count nodes before they are made, so as to stop in good time."""
        self.n_planned += more
        if self.n_planned > self.most_nodes:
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
        if self.reporter.silent:
            return
        facts = {"n": self.n_planned, "share": done / self.reporter.total}
        self.reporter.report(
            done, say("Growing: {n:,} nodes; {share:.0%} of the rows are in leaves.", **facts)
        )


class BestFirst(Frontier):
    """Pre-pruning by a budget of leaves or by validation rows, which go one split at a time."""

    def __init__(self, data: Data, limits: Limits) -> None:
        super().__init__(data)
        self.limits, self.n_leaves = limits, 1
        self.queue: list[tuple[float, int, Division]] = []
        self.held_out = {0: limits.validation.all_rows} if limits.validation else {}

    def _expect(self, more: int) -> None:
        """A split that is chosen here may never be made."""

    def _wait(self, first: int, chosen: dict[int, Choice]) -> None:
        for i, choice in chosen.items():
            # Rounded, so that of two equal rewards the elder node's comes first.
            reward = float(f"{choice.gain * self.leaves[first + i].n_rows:.9g}")
            heapq.heappush(self.queue, (-reward, first + i, (self.level, first, np.array([i]))))

    def _next_division(self) -> Division | None:
        while self.queue:
            _, number, (level, first, place) = heapq.heappop(self.queue)
            more = self._split(number).n_branches - 1
            if self.limits.max_leaves and self.n_leaves + more > self.limits.max_leaves:
                self.plans[number] = Stop.LEAVES
            elif self.limits.validation and not self._helps(number, level.gather(place)[0]):
                self.plans[number] = Stop.VALIDATION
            else:
                self.n_leaves += more
                super()._expect(more + 1)
                return level, first, place
        return None

    def _helps(self, number: int, rows: Rows) -> bool:
        """If it does, the validation rows are handed on to the children."""
        node, split, validation = self.leaves[number], self._split(number), self.limits.validation
        assert validation
        children = [child for child, _ in branch_out(node, split, rows, self.data)]
        held_out = self.held_out.pop(number)
        before, after = validation_errors(node, split, children, held_out, validation)
        if after >= before * (1 - TOLERANCE):
            return False
        parts = divide(split, validation.x, held_out, [child.n_rows for child in children])
        self.held_out.update(enumerate(parts, len(self.leaves)))
        return True


def validation_errors(
    node: Node, split: Split, children: list[Node], rows: Rows, validation: Data
) -> tuple[float, float]:
    """The errors on the validation rows at a node, without the split and with it."""

    def errors(leaf: Node, its_rows: Rows) -> float:
        classes = validation.target.categories
        answer = classes.index(leaf.prediction) if classes else leaf.prediction
        return validation.losses(its_rows, answer)

    parts = divide(split, validation.x, rows, [child.n_rows for child in children])
    stranded = sort_out(split, validation.x, rows)[1]
    return errors(node, rows), sum(map(errors, children, parts)) + errors(node, stranded)
