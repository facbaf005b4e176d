"""Score every threshold of some columns: sort the rows, then keep running sums."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property

import numpy as np

from ..criteria import Floats, Ints, Numbers, entropy, x_log_x
from ..recipe import Recipe
from ..splits import Split, Threshold
from ..tables import Column
from .batch import NOT_ALLOWED, Batch, Mask, Proposals

FEW_CLASSES = 8  # what is added up for more is made again for each column, to save memory
Sides = tuple[np.ndarray, np.ndarray]  # a sum to the left of each cut, and over both its sides


class ThresholdScan:
    """There is a cut after each place of [column, place], though many are not allowed."""

    def __init__(self, batch: Batch, recipe: Recipe) -> None:
        """What does not depend on the column."""
        self.batch, self.recipe = batch, recipe
        self.weights = np.ones(len(batch.node), dtype=int) if batch.whole else batch.rows.weights
        self.squares = recipe.impurity in ("gini", "squared_error")
        # Dividing by all the rows, known or not, is C4.5's discount for missing values.
        self.per_row = batch.each_row(1 / batch.sizes)
        self.kept = [*self._summands()] if batch.most_classes <= FEW_CLASSES else None

    def propose(self, columns: Sequence[Column]) -> Proposals:
        batch, width = self.batch, len(self.weights)
        order, repeats, missing = batch.sort(columns)
        alike = missing is None and batch.whole
        n_left, n = self._counting if alike else self._sizes(order, missing)
        with np.errstate(divide="ignore", invalid="ignore"):  # cuts with an empty side
            if self.squares:
                gains = self._surpluses_squared(order, missing, n_left, n)
                gains *= self._same_scale if alike else self._scale(n_left, n)
            else:
                gains = self._impurity_removed(order, missing, n_left, n) * self.per_row
        for no_cut in (repeats, missing):
            if no_cut is not None:
                np.putmask(gains.ravel()[:-1], no_cut.ravel()[1:], NOT_ALLOWED)
        gains[:, batch.starts + batch.lengths - 1] = NOT_ALLOWED
        if not batch.whole:  # a sliver of a row can round to nothing
            np.putmask(gains, ~np.isfinite(gains), NOT_ALLOWED)

        positions = np.array([column.position for column in columns])
        which, nodes = np.divmod(np.arange(len(columns) * len(batch.starts)), len(batch.starts))
        starts = which * width + batch.starts[nodes]
        known = n.take(starts % n.size)

        def values_at(places: Ints) -> Floats:
            return batch.data.x[positions[places // width], batch.rows.at[order.take(places)]]

        def splits_at(places: Ints) -> Sequence[Split]:
            owners = [columns[i] for i in (places // width).tolist()]
            between = values_at(places).tolist(), values_at(places + 1).tolist()
            return list(map(Threshold.halfway, owners, *between))

        def split_information_at(places: Ints) -> Floats:
            left = n_left.take(places % n_left.size)
            return entropy(np.array([left, known - left, batch.sizes[nodes] - known]).T)

        def sizes() -> tuple[Floats, Floats]:
            smaller = np.broadcast_to(np.minimum(n_left, n - n_left), order.shape).ravel()
            return smaller, smaller

        def values() -> Floats:
            cells = batch.rows.at.take(order) + positions[:, None] * len(batch.data.y)
            return batch.data.x.take(cells.ravel())

        runs = starts, positions[which], nodes, known
        return Proposals(gains.ravel(), *runs, splits_at, split_information_at, sizes, values)

    def _summands(self) -> Iterator[np.ndarray]:
        """What to add up on each side: the target, or "is it this class?" for each class."""
        batch, n_classes = self.batch, self.batch.most_classes
        if not n_classes:
            yield self.weights * batch.y
        # In a Gini of two classes, what one has too many of, the other has too few.
        for k in range(1 if self.squares and n_classes == 2 else n_classes):
            yield self.weights * (batch.y == k)

    def _running(self, amounts: np.ndarray, order: Ints, missing: Mask) -> Sides:
        """Add up the rows that have a value, in each column's order, afresh for each node."""
        batch, left = self.batch, amounts.take(order)
        if missing is not None:
            np.putmask(left, missing, 0)
        totals, firsts = batch.total(amounts if missing is None else left), left[:, batch.starts]
        left[:, batch.starts[1:]] -= totals[..., :-1]
        left.cumsum(axis=1, out=left)
        if left.dtype.kind == "f" and len(batch.starts) > 1:  # undo what rounding carried over
            left -= batch.each_row(left[:, batch.starts] - firsts)
        return left, totals

    def _surpluses_squared(self, order: Ints, missing: Mask, n_left: Numbers, n: Numbers) -> Floats:
        """How far the left sum is from what a useless split would put there.

        Gini is the squared error of the answers to "is it this class?", so this serves both.
        """
        total, known = None, n[..., self.batch.starts]
        for amounts in self.kept or self._summands():
            left, both = self._running(amounts, order, missing)
            surplus = left.astype(float, copy=False)
            surplus -= n_left * self.batch.each_row(both / known)
            surplus *= surplus
            total = surplus if total is None else np.add(total, surplus, out=total)
        assert total is not None
        return total

    def _scale(self, n_left: Numbers, n: Numbers) -> Floats:
        """What turns squared surpluses into a gain."""
        both_classes = 2 if self.batch.most_classes == 2 else 1  # only one was added up
        return both_classes * self.per_row * n / (n_left * (n - n_left))

    def _impurity_removed(self, order: Ints, missing: Mask, n_left: Numbers, n: Numbers) -> Floats:
        """n · (impurity before − weighted impurity after), with one class in memory at a time."""
        sums = (self._running(amounts, order, missing) for amounts in self.kept or self._summands())
        sides = ((left, self.batch.each_row(both)) for left, both in sums)
        if self.recipe.impurity == "error":  # n · error = n − the largest count
            most: Numbers = 0
            for left, both in sides:
                most = np.maximum(most, np.broadcast_arrays(left, both - left, both))
            return most[0] + most[1] - most[2]
        # n · H = n log n − Σ count log count
        term = _x_log_x_up_to(int(n.max()).bit_length()) if self.batch.whole else x_log_x
        removed = term(n) - term(n_left) - term(n - n_left)
        for left, both in sides:
            removed = removed + term(left) + term(both - left) - term(both)
        return removed

    def _sizes(self, order: Ints, missing: Mask) -> Sides:
        n_left, known = self._running(self.weights, order, missing)
        return n_left, self.batch.each_row(known)

    @cached_property
    def _counting(self) -> Sides:
        """With no weights and no gaps, the left side holds 1, 2, 3, … rows in every column."""
        batch = self.batch
        n_left = np.arange(1, len(batch.node) + 1) - batch.each_row(batch.starts)
        return n_left, batch.each_row(batch.lengths)

    @cached_property
    def _same_scale(self) -> Floats:
        return self._scale(*self._counting)


@cache
def _x_log_x_up_to(bits: int) -> Callable[[Numbers], Numbers]:
    """Looking up a whole number is many times quicker than taking its logarithm."""
    return x_log_x(np.arange(2.0**bits)).take
