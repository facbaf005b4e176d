"""The one grower behind every algorithm."""

from ..wording import refusal, short
from .criteria import TOLERANCE
from .frontier import BestFirst, Frontier, without_collecting_garbage
from .recipe import Limits, Recipe, Stop
from .search import Choice, best_splits
from .tables import Data
from .tree import Node, Tree

MOST_CLASSES = 10_000


@without_collecting_garbage()
def grow(data: Data, recipe: Recipe, limits: Limits) -> Tree:
    """Stop, choose, divide: the textbook's three steps, for a whole level of nodes at a time."""
    check_can_grow(data, limits)
    frontier = BestFirst(data, limits) if limits.max_leaves or limits.validation else Frontier(data)
    for level, nodes in frontier:  # the root, and then the children of whatever was divided
        stops = [reason_to_stop(node, limits) for node in nodes]
        best = best_splits(level, [i for i, stop in enumerate(stops) if not stop], recipe)
        # A node that has a reason to stop keeps it. Each of the others takes the next best split.
        frontier.divide(stop or if_good_enough(next(best), limits) for stop in stops)
    return Tree(frontier.nodes(), data.columns, data.target, recipe, limits, data)


def reason_to_stop(node: Node, limits: Limits) -> Stop | None:
    """The reasons that need no search."""
    if node.error == 0:
        return Stop.PURE if node.n_rows else Stop.EMPTY
    if limits.max_depth is not None and node.depth >= limits.max_depth:
        return Stop.DEPTH
    if node.n_rows < limits.min_rows * (1 - TOLERANCE):
        return Stop.ROWS
    return None


def if_good_enough(best: Choice | Stop, limits: Limits) -> Choice | Stop:
    """A split that gains nothing is good enough, unless a limit says not: XOR begins with one."""
    if isinstance(best, Stop):
        return best
    if best.most_gain < limits.min_gain - best.tolerance:
        return Stop.GAIN
    if best.score < limits.min_ratio - best.tolerance:
        return Stop.RATIO
    return Stop.GAPS if best.hopeless else best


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
