"""C4.5's error-based pruning: collapse idle splits, then prune or raise from the leaves up."""

import math
import numbers
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

import pandas as pd

from ...wording import refusal, say
from ..recipe import Stop
from ..search.screening import SLACK
from ..splits import Level, divide
from ..tables import Rows
from ..tree import Node, Tree, leaves_of
from .result import Pruning, check_counted, sum_over_leaves

MARGIN = 0.1  # the smaller tree wins unless it is this many estimated errors worse
COLLAPSE_MARGIN = 1e-3


class Tally(NamedTuple):
    """A leaf, as it was at one step."""

    name: str
    n_rows: float
    error: float


class EbpStep(NamedTuple):
    node: str
    rows: float
    errors: float
    as_leaf: float  # L: estimated errors; in a collapse, training errors
    as_subtree: float  # T
    as_branch: float  # B; infinite if raising was not tried
    action: str  # "collapse", "prune", "raise" or "keep"
    pruned: bool  # the node became a leaf
    leaves: tuple[Tally, ...]  # behind T
    branch: str | None = None  # the largest, if raising was tried
    branch_leaves: tuple[Tally, ...] = ()  # behind B


@dataclass(frozen=True, repr=False)
class EbpPruning(Pruning):
    confidence: float
    raising: bool
    step_type = EbpStep

    @property
    def steps(self) -> pd.DataFrame:
        return super().steps.drop(columns=["leaves", "branch_leaves"])

    def after(self, n: int) -> Tree:
        collapses = [step.node for step in self.records[:n] if step.action == "collapse"]
        pruner = _Pruner(self.original.cut(*collapses), self.confidence, self.raising)
        list(islice(pruner.run(), n - len(collapses)))
        return pruner.result()


def ebp(
    tree: Tree, confidence: float = 0.25, *, raising: bool = True, collapse: bool = True
) -> EbpPruning:
    """Prune as C4.5 and Weka's J48 do, on pessimistic estimates from the training rows.

    confidence: the lower, the gloomier the estimates and the smaller the tree.
    raising: let a node's largest branch take its place. The node keeps its name.
    collapse: first cut every subtree that makes as many training errors as a leaf would.
    """
    check_counted(tree)
    check_confidence(confidence)
    if not tree.classes:
        raise refusal("ebp counts misclassified rows. Prune a regression tree with ccp or rep.")
    if raising and tree.data is None:
        raise refusal(
            "Raising a subtree needs the training rows, and this tree has only their counts. "
            "Pass raising=False."
        )
    if confidence > 0.5:
        warnings.warn(
            say("With confidence above 0.5, nothing is added to the training errors."), stacklevel=2
        )
    start, steps = collapsed(tree) if collapse else (tree, [])
    pruner = _Pruner(start, confidence, raising)
    steps += pruner.run()
    return EbpPruning(tree, pruner.result(), steps, confidence, raising)


def estimated_errors(n: float, errors: float, confidence: float) -> float:
    """For a leaf that gets `errors` of its n training rows wrong."""
    if n == 0 or confidence > 0.5:
        return errors
    if errors == 0:  # exact: the rate at which n right answers in a row have this probability
        return n * (1 - confidence ** (1 / n))
    if errors < 1:  # part of a row: draw a straight line from no errors to one
        none, one = (estimated_errors(n, e, confidence) for e in (0, 1))
        return none + errors * (one - none)
    if errors + 0.5 >= n:
        return max(n, errors)
    return n * upper_rate(n, errors, confidence)


def upper_rate(n: float, errors: float, confidence: float) -> float:
    """U, the top of the confidence interval around the error rate f."""
    f, z = (errors + 0.5) / n, z_score(confidence)
    spread = z * sqrt(f * (1 - f) / n + z**2 / (4 * n**2))
    return (f + z**2 / (2 * n) + spread) / (1 + z**2 / n)


@cache
def z_score(confidence: float) -> float:
    """How many standard deviations leave this much probability above them."""
    return -NormalDist().inv_cdf(confidence)


def check_confidence(confidence: float) -> None:
    if not (isinstance(confidence, numbers.Real) and 0 < float(confidence) < 1):
        raise refusal(
            "confidence must be a number between 0 and 1, such as 0.25, not {value!r}.",
            value=confidence,
        )


def collapsed(tree: Tree) -> tuple[Tree, list[EbpStep]]:
    """From the root down, cut the subtrees that get no more training rows right than a leaf."""
    errors = sum_over_leaves(tree, lambda leaf: leaf.error)
    steps, waiting = [], [tree.root]
    for node in waiting:
        if node.split and errors[node.name] >= node.error - COLLAPSE_MARGIN:
            leaves = _tallies(tree.walk(node))
            scores = node.error, errors[node.name], math.inf
            steps.append(
                EbpStep(node.name, node.n_rows, node.error, *scores, "collapse", True, leaves)
            )
        else:
            waiting += tree.children(node)
    nodes = dict(tree.cut(*(step.node for step in steps)).nodes)
    for step in steps:
        nodes[step.node] = replace(nodes[step.node], stop=Stop.COLLAPSED)
    return replace(tree, nodes=nodes), steps


class _Pruner:
    """Edits a private copy of the nodes. Their parents and depths are put right at the end."""

    def __init__(self, tree: Tree, confidence: float, raising: bool) -> None:
        self.nodes = dict(tree.nodes)
        self.tree = replace(tree, nodes=self.nodes)
        self.confidence = confidence
        self.data = tree.data if raising else None  # only raising needs the rows

    def run(self) -> Iterator[EbpStep]:
        all_rows = self.data.all_rows if self.data else Rows.first(0)
        waiting = [(self.tree.root.name, all_rows, False)]
        while waiting:
            name, rows, children_done = waiting.pop()
            node = self.nodes[name]
            if node.split is None:
                continue
            if children_done:
                yield (step := self._decide(node, rows))
                if step.action == "raise":  # its leaves have new rows, so prune it afresh
                    waiting.append((name, rows, False))
                continue
            waiting.append((name, rows, True))
            n = len(node.children)
            parts = divide([node.split], self.data.x, rows).parts() if self.data else [rows] * n
            waiting += [(node.children[i], parts[i], False) for i in reversed(range(n))]

    def result(self) -> Tree:
        nodes = [self.tree.root]
        for node in nodes:
            children = self.tree.children(node)
            nodes += [replace(c, parent=node.name, depth=node.depth + 1) for c in children]
        return replace(self.tree, nodes={node.name: node for node in nodes})

    def _decide(self, node: Node, rows: Rows) -> EbpStep:
        leaves = _tallies(self.tree.walk(node))
        as_leaf, as_subtree = self._estimate((node,)), self._estimate(leaves)
        children = self.tree.children(node)
        most = max(child.n_rows for child in children)
        largest = [child for child in children if child.n_rows >= most - SLACK][-1]
        trial = self._send_down(largest, rows)
        branch_leaves = _tallies(trial)
        as_branch = self._estimate(branch_leaves) if trial else math.inf

        if as_leaf <= min(as_subtree, as_branch) + MARGIN + SLACK:
            action = "prune"
            self.nodes[node.name] = replace(node, split=None, children=(), stop=Stop.PRUNED)
        elif as_branch <= as_subtree + MARGIN + SLACK:
            action = "raise"
            self.nodes.update({other.name: other for other in trial})
            self.nodes[node.name] = replace(node, split=largest.split, children=largest.children)
        else:
            action = "keep"
        scores, branch = (as_leaf, as_subtree, as_branch), largest.name if trial else None
        return EbpStep(
            node.name,
            node.n_rows,
            node.error,
            *scores,
            action,
            action == "prune",
            leaves,
            branch,
            branch_leaves,
        )

    def _estimate(self, leaves: Iterable[Node | Tally]) -> float:
        return sum(estimated_errors(leaf.n_rows, leaf.error, self.confidence) for leaf in leaves)

    def _send_down(self, top: Node, rows: Rows) -> list[Node]:
        """The subtree's nodes as they would be with these rows; none if it cannot take them."""
        if not self.data:
            return []
        level, nodes = Level.of(rows), [top]
        leaves, recounted = leaves_of(self.data, level), dict[str, Node]()
        while True:
            recounted |= zip((node.name for node in nodes), leaves, strict=True)
            splits = {i: node.split for i, node in enumerate(nodes) if node.split}
            if not splits:
                return [_refilled(node, recounted[node.name]) for node in self.tree.walk(top)]
            level = divide([*splits.values()], self.data.x, level.rows_of([*splits]))
            if level.stranded.weights.sum() > SLACK:
                return []  # the textbook's trees have no branch for a category they never met
            leaves = leaves_of(self.data, level, [leaves[i] for i in splits])
            nodes = [child for i in splits for child in self.tree.children(nodes[i])]


def _tallies(nodes: Iterable[Node]) -> tuple[Tally, ...]:
    return tuple(Tally(node.name, node.n_rows, node.error) for node in nodes if node.is_leaf)


def _refilled(node: Node, recounted: Node) -> Node:
    # With other rows, the reason why a leaf stopped may not hold.
    outdated = node.is_leaf and not all(map(math.isclose, recounted.counts, node.counts))
    return replace(
        node,
        n_rows=recounted.n_rows,
        counts=recounted.counts,
        prediction=recounted.prediction,
        error=recounted.error,
        stop=Stop.RAISED if outdated else node.stop,
    )
