"""Score the splits of some categorical columns, from a tally of each category at each node."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from ...wording import refusal
from ..criteria import OF_COUNTS, Floats, Impurity, Ints, entropy, x_log_x
from ..recipe import Recipe
from ..splits import Multiway, Split, Subset
from ..tables import Column
from .batch import NOT_ALLOWED, Batch, Proposals

FEW = 5  # up to 15 groupings: try them all, as a student would
MOST = 15  # 16,383 groupings, where no shortcut is known

Groups = tuple[Floats, Callable[[int], Ints]]  # each grouping's left-hand tally, and its categories


class Tallies:
    """A line for each category: its rows, then its rows by class or the sum of its targets.

    The lines come in runs, one for each column at each node where it has two or more categories.
    """

    def __init__(self, batch: Batch, columns: Sequence[Column]) -> None:
        order, repeats, missing = batch.sort(columns)
        assert repeats is not None
        order, is_first, width = order.ravel(), ~repeats.ravel(), batch.most_classes
        (firsts,), weights, y = is_first.nonzero(), batch.rows.weights[order], batch.y[order]
        if width:
            cells = (is_first.cumsum() - 1) * width + y
            lines = np.bincount(cells, weights, len(firsts) * width).reshape(-1, width)
        else:
            lines = np.add.reduceat(weights * y, firsts)[:, None]
        lines = np.concatenate([np.add.reduceat(weights, firsts)[:, None], lines], axis=1)
        which, place = np.divmod(firsts, len(batch.node))
        run = which * len(batch.lengths) + batch.node[place]
        if missing is not None:  # into a run that is never kept
            run[missing.take(firsts)] = len(columns) * len(batch.lengths)
        lengths = np.bincount(run)
        lengths[len(columns) * len(batch.lengths) :] = 0
        (kept,), (runs,) = (lengths[run] > 1).nonzero(), (lengths > 1).nonzero()

        positions = np.array([column.position for column in columns])[which[kept]]
        self.batch, self.lines, self.lengths = batch, lines.take(kept, axis=0), lengths[runs]
        self.codes = batch.data.x[positions, batch.rows.at[order[firsts[kept]]]].astype(int)
        self.starts = self.lengths.cumsum() - self.lengths
        self.columns, self.nodes = positions[self.starts], runs % len(batch.lengths)
        self.known, self.sizes = self.total(self.lines), batch.sizes[self.nodes]

    def total(self, amounts: np.ndarray) -> np.ndarray:
        return np.add.reduceat(amounts, self.starts)

    def run(self, i: int) -> slice:
        return slice(self.starts[i], self.starts[i] + self.lengths[i])

    def column(self, i: int) -> Column:
        return self.batch.data.columns[self.columns[i]]


def propose_categories(batch: Batch, columns: Sequence[Column], recipe: Recipe) -> Proposals | None:
    tallies = Tallies(batch, columns)
    if not len(tallies.starts):
        return None
    return (_multiway if recipe.branches == "multiway" else _two_way)(tallies, recipe)


def _impurity_of(lines: Floats, impurity: Impurity) -> Floats:
    """Rows × impurity for each line. A squared error lacks Σ y², which no split changes."""
    rows = lines[..., 0]
    if impurity == "squared_error":
        return -(lines[..., 1] ** 2) / np.where(rows > 0, rows, np.inf)
    return rows * OF_COUNTS[impurity](lines[..., 1:])


def _multiway(tallies: Tallies, recipe: Recipe) -> Proposals:
    # The gain is the impurity before, less the branches'. Dividing by all the rows, known or not,
    # is C4.5's discount for missing values.
    before = _impurity_of(tallies.known, recipe.impurity)
    gains = (before - tallies.total(_impurity_of(tallies.lines, recipe.impurity))) / tallies.sizes
    rows, known = tallies.lines[:, 0], tallies.known[:, 0]

    def split_at(i: int) -> Split:
        column, present = tallies.column(i), tallies.codes[tallies.run(i)].tolist()
        every = range(len(column.categories or ()))
        return Multiway(column, tuple(every if recipe.empty_branches else present))

    def split_information_at(_: Ints) -> Floats:
        branches = tallies.total(x_log_x(rows / tallies.sizes.repeat(tallies.lengths)))
        return -branches - x_log_x(1 - known / tallies.sizes)

    def sizes() -> tuple[Floats, Floats]:
        rising = rows[np.lexsort((rows, tallies.starts.repeat(tallies.lengths)))]
        return rising[tallies.starts], rising[tallies.starts + tallies.lengths - 2]

    runs = np.arange(len(gains)), tallies.columns, tallies.nodes, known
    return Proposals(gains, *runs, _each(split_at), split_information_at, sizes)


def _two_way(tallies: Tallies, recipe: Recipe) -> Proposals:
    known, impurity, by_order = tallies.known, recipe.impurity, None

    def removed(left: Floats, both: Floats) -> Floats:
        first, second, before = _impurity_of(np.array([left, both - left, both]), impurity)
        return before - first - second

    if recipe.branches == "one_against_rest":
        lengths, n_left = tallies.lengths, tallies.lines[:, 0]
        gains = removed(tallies.lines, known.repeat(lengths, axis=0))
        # With two categories, "the first" and "the second" are the same question.
        gains[tallies.starts[lengths == 2] + 1] = NOT_ALLOWED
        groups: list[Callable[[int], Ints | slice]] = [lambda i: slice(i, i + 1)] * len(lengths)
    else:
        few = MOST if recipe.min_leaf else FEW  # with a floor on size, the order may miss the best
        by_order = (tallies.lengths > few) & (tallies.batch.n_classes[tallies.nodes] <= 2)
        parts, groups = [], []
        for i, in_order in enumerate(by_order):
            lines = tallies.lines[tallies.run(i)]
            left, group = (
                _ordered_groupings(lines) if in_order else _groupings(tallies.column(i), lines)
            )
            parts.append(
                np.array([removed(left, np.broadcast_to(known[i], left.shape)), left[:, 0]])
            )
            groups.append(group)
        (gains, n_left), lengths = np.hstack(parts), np.array([part.shape[1] for part in parts])
    starts, n = lengths.cumsum() - lengths, known[:, 0]

    def split_at(place: int) -> Split:
        i = int(starts.searchsorted(place, side="right")) - 1
        codes = tallies.codes[tallies.run(i)][groups[i](place - starts[i])]
        return Subset(tallies.column(i), tuple(codes.tolist()))

    def split_information_at(places: Ints) -> Floats:
        return entropy(np.column_stack([n_left[places], n - n_left[places], tallies.sizes - n]))

    def sizes() -> tuple[Floats, Floats]:
        smaller = np.minimum(n_left, n.repeat(lengths) - n_left)
        return smaller, smaller

    gains = gains / tallies.sizes.repeat(lengths)
    runs = starts, tallies.columns, tallies.nodes, n
    return Proposals(gains, *runs, _each(split_at), split_information_at, sizes, by_order=by_order)


def _each(split_at: Callable[[int], Split]) -> Callable[[Ints], list[Split]]:
    return lambda places: [split_at(place) for place in places.tolist()]


def _groupings(column: Column, tally: Floats) -> Groups:
    n_categories = len(tally)
    if n_categories > MOST:
        raise refusal(
            "Column '{name}' has {n} categories. With more than two classes every grouping "
            "must be tried, which dtlab does up to {most}. Merge some, or test each against "
            "the rest: subsets=False, or branches='one_against_rest' in grow_tree.",
            name=column.name,
            n=n_categories,
            most=MOST,
        )
    members = _all_groups(n_categories)
    return members @ tally, lambda i: np.flatnonzero(members[i])


def _ordered_groupings(tally: Floats) -> Groups:
    """Sort the categories by mean, or by one class's share: a best grouping cuts that order."""
    order = (tally[:, 1] / tally[:, 0]).argsort(kind="stable")

    def group(i: int) -> Ints:
        sides = np.sort(order[: i + 1]), np.sort(order[i + 1 :])
        return min(sides, key=lambda side: (len(side), side[0]))

    return tally[order].cumsum(axis=0)[:-1], group


@cache
def _all_groups(n: int) -> Floats:
    """A row of 0s and 1s for the smaller side of each of the 2ⁿ⁻¹ − 1 groupings."""
    groups = [
        group
        for size in range(1, n // 2 + 1)
        for group in combinations(range(n), size)
        if 2 * size < n or group[0] == 0
    ]
    return np.array([[i in group for i in range(n)] for group in groups], dtype=float)
