"""The one grower behind every algorithm."""

import heapq
from dataclasses import replace

import numpy as np

from .criteria import TOLERANCE
from .recipe import Limits, Recipe, Stop
from .search import candidates, winners
from .splits import Split, divide, sort_out
from .tables import Data, Rows
from .tree import Node, Tree, branch_out, leaf_of, named

Place = tuple[int, ...]  # the branches that lead to a node


def grow(data: Data, recipe: Recipe, limits: Limits) -> Tree:
    """Split the most rewarding leaf until none is left. The order matters only to max_leaves."""
    nodes: dict[Place, Node] = {}
    queue: list[tuple[float, int, Place, Split, Rows, Rows]] = []

    def consider(place: Place, node: Node, rows: Rows, held_out: Rows) -> None:
        plan = choose_split(node, len(place), rows, data, recipe, limits)
        nodes[place] = replace(node, stop=plan) if isinstance(plan, Stop) else node
        if not isinstance(plan, Stop):
            split, gain = plan
            reward = float(f"{gain * node.n_rows:.9g}")  # rounded, so that ties go to the elder
            heapq.heappush(queue, (-reward, len(nodes), place, split, rows, held_out))

    validation, n_leaves = limits.validation, 1
    consider((), leaf_of(data, data.all_rows), data.all_rows, (validation or data).all_rows)
    while queue:
        _, _, place, split, rows, held_out = heapq.heappop(queue)
        node, parts = nodes[place], [held_out] * split.n_branches
        if limits.max_leaves and n_leaves + split.n_branches - 1 > limits.max_leaves:
            nodes[place] = replace(node, stop=Stop.LEAVES)
            continue
        children = branch_out(node, split, rows, data)
        if validation:
            leaves = [child for child, _ in children]
            before, after = validation_errors(node, split, leaves, held_out, validation)
            if after >= before * (1 - TOLERANCE):
                nodes[place] = replace(node, stop=Stop.VALIDATION)
                continue
            parts = divide(split, validation.x, held_out, [leaf.n_rows for leaf in leaves])
        nodes[place] = replace(node, split=split)
        n_leaves += len(children) - 1
        for branch, (child, part) in enumerate(children):
            consider((*place, branch), child, part, parts[branch])
    breadth_first = [nodes[place] for place in sorted(nodes, key=lambda p: (len(p), p))]
    return Tree(named(breadth_first), data.columns, data.target, recipe, limits, data)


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


def choose_split(
    node: Node, depth: int, rows: Rows, data: Data, recipe: Recipe, limits: Limits
) -> tuple[Split, float] | Stop:
    """The best split of a node with its gain, or the reason to stop there."""
    if node.error == 0:
        return Stop.PURE if node.n_rows else Stop.EMPTY
    if limits.max_depth is not None and depth >= limits.max_depth:
        return Stop.DEPTH
    if node.n_rows < limits.min_rows * (1 - TOLERANCE):
        return Stop.ROWS
    found = candidates(data, rows, recipe)
    if not found:
        return Stop.NO_SPLIT
    tied = winners(found, recipe)
    if not tied:
        return Stop.SCREENED
    best = tied[0]
    if limits.min_gain and max(c.gain for c in found) < limits.min_gain - best.tolerance:
        return Stop.GAIN
    if best.score < limits.min_ratio - best.tolerance:
        return Stop.RATIO
    if best.gain > best.tolerance:
        return best.split, best.gain
    # A split that gains nothing may prepare for one that does, as with XOR. But rows with
    # no values go down every branch, so no split will ever part them from the rest.
    at = rows.at
    values = np.array([data.x[candidate.column.position, at] for candidate in found])
    answerable = data.y[at[~np.isnan(values).all(axis=0)]]
    return (best.split, 0.0) if np.ptp(answerable) else Stop.GAPS
