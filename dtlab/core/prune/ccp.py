"""Cost-complexity pruning: make the sequence of trees, then choose one."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...wording import check_number, refusal
from ..criteria import OF_COUNTS, TOLERANCE, Floats, Ints
from ..evaluate import each_fold
from ..grow import grow
from ..recipe import Stop
from ..tables import Data
from ..tree import Tree
from .holdout import Holdout
from .result import Pruning, check_counted


class Round(NamedTuple):
    node: str | None  # None for the uncut tree
    alpha: float
    leaves: int
    cost: float  # R(T) after the cut


class Subtrees(Sequence[Tree]):
    """T₀, T₁, …, each built when it is asked for: a big tree has thousands."""

    def __init__(self, tree: Tree, sequence: Sequence[Round]) -> None:
        self._tree, self._cuts = tree, [step.node for step in sequence if step.node]

    def __len__(self) -> int:
        return len(self._cuts) + 1

    def __getitem__(self, k: Any) -> Any:
        if isinstance(k, slice):
            return [self[i] for i in range(len(self))[k]]
        return self._tree.cut(*self._cuts[: range(len(self))[k]])

    def __repr__(self) -> str:
        return f"[T0 … T{len(self) - 1}]"


@dataclass(frozen=True, repr=False)
class CcpPruning(Pruning):
    cost: str
    chosen: int  # tree is trees[chosen]
    chosen_by: str | None  # "alpha", "validation", "folds" or nothing
    errors: Sequence[float] | None  # of each tree, on rows it was not grown from
    step_type = Round

    @property
    def alphas(self) -> list[float]:
        """For each of `trees`, the α from which it is the best."""
        return [step.alpha for step in self.records]

    @property
    def trees(self) -> Subtrees:
        return Subtrees(self.original, self.records)

    def after(self, n: int) -> Tree:
        return self.trees[max(n - 1, 0)]

    @property
    def steps(self) -> pd.DataFrame:
        steps = super().steps.set_axis(pd.RangeIndex(len(self.records), name="tree"))
        if self.errors is not None:
            steps["validation_error"] = self.errors
        return steps.assign(chosen=steps.index == self.chosen)


def ccp(
    tree: Tree,
    validation: pd.DataFrame | None = None,
    alpha: float | None = None,
    cost: str = "error",
    *,
    folds: int | None = None,
    seed: int = 0,
) -> CcpPruning:
    """Cut the weakest link, round after round, until only the root is left.

    The result's .tree is chosen by one of `validation` rows, a price `alpha` for each leaf,
    or cross-validation in so many `folds`; the smaller tree wins a tie. With none of them
    it is the uncut tree. cost="error" is the textbook's R; "impurity" is scikit-learn's.
    """
    check_counted(tree)
    if cost not in ("error", "impurity"):
        raise refusal("cost must be 'error' or 'impurity', not {cost!r}.", cost=cost)
    choosers = {"validation": validation, "alpha": alpha, "folds": folds}
    given = [name for name, value in choosers.items() if value is not None]
    if len(given) > 1:
        raise refusal("Choose the tree one way: {a} or {b}, not both.", a=given[0], b=given[1])

    sequence = list(rounds(tree, cost))
    errors, chosen = None, 0
    if validation is not None:
        held_out = tree.held_out(validation)
        errors = errors_along(tree, sequence, held_out)
    elif folds is not None:
        errors = _cross_validate(tree, sequence, cost, folds, seed)
    elif alpha is not None:
        check_number("alpha", alpha, 0)
        chosen = int(best_for(sequence, alpha))
    if errors is not None:
        chosen = int(np.flatnonzero(errors <= errors.min() * (1 + TOLERANCE))[-1])
    return CcpPruning(
        original=tree,
        tree=Subtrees(tree, sequence)[chosen],
        records=sequence,
        cost=cost,
        chosen=chosen,
        chosen_by=given[0] if given else None,
        errors=None if errors is None else errors.tolist(),
    )


class Links:
    """R(t), R(Tₜ) and the leaves of every node. Depth-first, so a subtree is one slice."""

    def __init__(self, tree: Tree, cost: str) -> None:
        self.nodes = list(tree.walk())
        place = {node.name: i for i, node in enumerate(self.nodes)}
        self.parent = [place.get(node.parent or "", -1) for node in self.nodes]
        self.inner = np.array([not node.is_leaf for node in self.nodes])
        as_leaf = self._costs(tree, cost) / tree.root.n_rows
        self.as_leaf: list[float] = as_leaf.tolist()
        self.as_subtree: list[float] = np.where(self.inner, 0.0, as_leaf).tolist()
        self.leaves: list[int] = np.where(self.inner, 0, 1).tolist()
        self.size = [1] * len(self.nodes)  # of each node's slice
        for i in range(len(self.nodes) - 1, 0, -1):
            self.size[self.parent[i]] += self.size[i]
            self.as_subtree[self.parent[i]] += self.as_subtree[i]
            self.leaves[self.parent[i]] += self.leaves[i]

    def _costs(self, tree: Tree, cost: str) -> Floats:
        if cost == "error" or not tree.classes:
            return np.array([node.error for node in self.nodes])
        counts = np.array([node.counts for node in self.nodes])
        return counts.sum(axis=1) * OF_COUNTS[tree.recipe.impurity](counts)

    def alpha(self, i: int) -> float:
        """α(t) = (R(t) − R(Tₜ)) / (leaves − 1)."""
        saved = self.as_leaf[i] - self.as_subtree[i]
        return 0.0 if saved < TOLERANCE * self.as_leaf[i] else saved / max(self.leaves[i] - 1, 1)

    def cut(self, i: int) -> list[int]:
        """Gives the ancestors, whose sums have changed."""
        dearer, fewer, changed = self.as_leaf[i] - self.as_subtree[i], self.leaves[i] - 1, []
        self.inner[i : i + self.size[i]] = False
        while i >= 0:
            self.as_subtree[i] += dearer
            self.leaves[i] -= fewer
            changed.append(i)
            i = self.parent[i]
        return changed[1:]

    def weakest(self) -> Iterator[set[int]]:
        """The nodes that tie for the smallest α; and once those are cut, the next."""
        heap = sorted((self.alpha(i), i) for i in np.flatnonzero(self.inner).tolist())
        while self.inner[0]:
            tied, most = set(), math.inf
            while heap and heap[0][0] <= most:
                noted, i = heapq.heappop(heap)
                if not self.inner[i]:
                    continue
                if (alpha := self.alpha(i)) > noted:  # a cut below a node can only raise its α
                    heapq.heappush(heap, (alpha, i))
                else:
                    tied.add(i)
                    most = min(most, alpha * (1 + TOLERANCE))
            yield tied


def rounds(tree: Tree, cost: str) -> Iterator[Round]:
    links, alpha = Links(tree, cost), 0.0
    yield Round(None, alpha, links.leaves[0], links.as_subtree[0])
    for tied in links.weakest():
        if (found := float(f"{min(map(links.alpha, tied)):.13g}")) > alpha * (1 + TOLERANCE):
            alpha = found  # otherwise it ties with the last round, and should be the same number
        smallest = sorted((links.leaves[i], i) for i in tied)  # a heap
        while smallest:
            if links.inner[i := heapq.heappop(smallest)[1]]:
                for above in tied.intersection(links.cut(i)):
                    heapq.heappush(smallest, (links.leaves[above], above))
                yield Round(links.nodes[i].name, alpha, links.leaves[0], links.as_subtree[0])


def best_for(sequence: Sequence[Round], alpha: float | Floats) -> Ints:
    """The place in the sequence of the smallest tree with the least R(T) + α · leaves."""
    return np.searchsorted([s.alpha for s in sequence], alpha * (1 + TOLERANCE), side="right") - 1


def errors_along(tree: Tree, sequence: Sequence[Round], held_out: Data) -> Floats:
    holdout, errors = Holdout(tree, held_out), []
    for step in sequence:
        if step.node:
            holdout.cut(tree[step.node])
        errors.append(holdout.error_rate)
    return np.array(errors)


def _cross_validate(tree: Tree, sequence: list[Round], cost: str, folds: int, seed: int) -> Floats:
    """Regrow without each fold, and try each tree's typical α on that fold."""
    if tree.data is None or not tree.recipe.greedy:
        raise refusal(
            "Cross-validation regrows the tree from its rows, which cannot be done for this one. "
            "Choose by validation= or alpha= instead."
        )
    # A collapse only cuts links whose α is 0, and so changes no tree that could be chosen.
    cut = (Stop.PRUNED, Stop.RAISED, *([] if cost == "error" else [Stop.COLLAPSED]))
    if any(leaf.stop in cut for leaf in tree.leaves):
        raise refusal(
            "Cross-validation regrows the whole tree, and this one has been cut or pruned. "
            "Pass the tree as it was grown (for j48, with prune=False and collapse=False), "
            "or choose by validation= or alpha= instead."
        )
    alphas = np.array([step.alpha for step in sequence])
    typical = np.append(np.sqrt(alphas[:-1] * alphas[1:]), np.inf)  # Breiman's geometric middle
    errors = np.zeros(len(sequence))
    for rest, fold in each_fold(tree.data, folds, seed):
        held_out = tree.data.take(fold)
        regrown = grow(tree.data.take(rest), tree.recipe, tree.limits)
        its_sequence = list(rounds(regrown, cost))
        rates = errors_along(regrown, its_sequence, held_out)
        errors += rates[best_for(its_sequence, typical)] * held_out.weights.sum()
    return errors / tree.data.weights.sum()
