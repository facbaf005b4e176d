"""The one grower behind every algorithm."""

import heapq
from itertools import count

import numpy as np

from .criteria import TOLERANCE
from .recipe import Limits, Recipe, Stop
from .search import candidates, winners
from .splits import Split
from .sprout import Sprout, freeze
from .tables import Data, Rows
from .tree import Tree

NO_ROWS = Rows.first(0)


def grow(data: Data, recipe: Recipe, limits: Limits) -> Tree:
    """Split the most rewarding leaf until none is left. The order matters only to max_leaves."""
    queue: list[tuple[float, int, Sprout, Split]] = []
    arrival = count()

    def consider(sprout: Sprout) -> None:
        plan = choose_split(sprout, data, recipe, limits)
        if isinstance(plan, Stop):
            sprout.stop = plan
        else:
            split, gain = plan
            reward = float(f"{gain * sprout.n_rows:.9g}")  # rounded, so that ties go to the elder
            heapq.heappush(queue, (-reward, next(arrival), sprout, split))

    root, n_leaves = Sprout.root(data, limits.validation), 1
    consider(root)
    while queue:
        _, _, sprout, split = heapq.heappop(queue)
        if limits.max_leaves and n_leaves + split.n_branches - 1 > limits.max_leaves:
            sprout.stop = Stop.LEAVES
            continue
        children = sprout.branch(split, data, limits.validation)
        if limits.validation:
            before, after = sprout.validation_errors(split, children, limits.validation)
            if after >= before * (1 - TOLERANCE):
                sprout.stop = Stop.VALIDATION
                continue
        sprout.split, sprout.children = split, children
        sprout.rows = NO_ROWS  # the children have them now, and a deep tree would hoard copies
        n_leaves += len(children) - 1
        for child in children:
            consider(child)
    return freeze(root, data, recipe, limits)


def choose_split(
    sprout: Sprout, data: Data, recipe: Recipe, limits: Limits
) -> tuple[Split, float] | Stop:
    """The best split of a node with its gain, or the reason to stop there."""
    if sprout.error == 0:
        return Stop.PURE if sprout.n_rows else Stop.EMPTY
    if limits.max_depth is not None and sprout.depth >= limits.max_depth:
        return Stop.DEPTH
    if sprout.n_rows < limits.min_rows * (1 - TOLERANCE):
        return Stop.ROWS
    found = candidates(data, sprout.rows, recipe)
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
    at = sprout.rows.at
    values = np.array([data.x[candidate.column.position, at] for candidate in found])
    answerable = data.y[at[~np.isnan(values).all(axis=0)]]
    return (best.split, 0.0) if np.ptp(answerable) else Stop.GAPS
