"""Check a table, and encode it as the numbers that the grower works on."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .columns import UNSEEN, Column, describe
from .criteria import Floats, Ints
from .wording import choices, listing, mistake


class Rows(NamedTuple):
    """The rows at a node. One that is missing a value on the way has a weight below 1."""

    at: Ints
    weights: Floats

    @classmethod
    def first(cls, n: int) -> "Rows":
        return cls(np.arange(n), np.ones(n))

    @property
    def whole(self) -> bool:
        return not np.count_nonzero(self.weights != 1)

    def where(self, chosen: Any) -> "Rows":
        return Rows(self.at[chosen], self.weights[chosen])


@dataclass(frozen=True, eq=False)
class Data:
    """A private copy of a table, with x[column, row] and y[row] encoded."""

    table: pd.DataFrame
    columns: tuple[Column, ...]
    target: Column
    x: Floats
    y: Any  # class positions, or the numbers to predict

    @property
    def all_rows(self) -> Rows:
        return Rows.first(len(self.y))

    @cached_property
    def ranks(self) -> np.ndarray:
        """For each numeric column, every value's place among the distinct ones.

        A missing value has the number of rows for its rank, so it sorts last.
        """
        numbers = [self.x[column.position] for column in self.columns if column.numeric]
        ranks = np.empty((len(numbers), len(self.y)), dtype=np.uint32)
        for places, values in zip(ranks, numbers, strict=True):
            places[:] = np.unique(values, return_inverse=True)[1]
            places[np.isnan(values)] = len(values)
        return ranks

    @cached_property
    def slots(self) -> tuple[Ints, Ints, Ints]:
        """The categories of all columns, numbered in one run, so that one count serves them all.

        Gives the slot of each [row, categorical column], then each slot's column and code.
        """
        named = [column for column in self.columns if not column.numeric]
        sizes = np.array([len(column.categories or ()) for column in named])
        starts, owners = sizes.cumsum() - sizes, np.arange(len(named)).repeat(sizes)
        slots = self.x[[column.position for column in named]].T + starts
        slots[np.isnan(slots)] = len(owners)
        return slots.astype(np.intp, order="C"), owners, np.arange(len(owners)) - starts[owners]

    @cached_property
    def in_order(self) -> Floats:
        return np.sort(self.x, axis=1)

    def take(self, at: Ints) -> "Data":
        return replace(self, table=self.table.iloc[at], x=self.x[:, at], y=self.y[at])

    def counts(self, rows: Rows) -> Floats:
        n_classes = len(self.target.categories or ())
        return np.bincount(self.y[rows.at], rows.weights, n_classes).astype(float, copy=False)

    def losses(self, rows: Rows, answer: Any) -> float:
        """Rows misclassified, or squared error, if `rows` get `answer` (one, or one each)."""
        y = self.y[rows.at]
        return float(rows.weights @ ((y - answer) ** 2 if self.target.numeric else y != answer))


def encode(
    table: pd.DataFrame,
    target: Any = None,
    categorical: Collection[Any] = (),
    regression: bool = False,
    declared: bool = False,
) -> Data:
    """Encode a training table. Text is categorical, and so are the columns named.

    declared: a `category` column keeps its own list of categories, even those that no row has.
    """
    target = target_of(table, target)
    require(table, categorical)
    names = [name for name in table.columns if name != target]
    cells = [table[name] for name in names]
    columns = tuple(describe(c, i, c.name in categorical) for i, c in enumerate(cells))
    labels = table[target]
    goal = _describe_target(labels, regression, target in categorical)
    if declared:
        columns, goal = tuple(map(_as_declared, columns, cells)), _as_declared(goal, labels)
    x = np.array([column.encode(c) for column, c in zip(columns, cells, strict=True)])
    y = _encode_target(goal, labels)
    return Data(table.copy(), columns, goal, x.reshape(len(names), len(table)), y)


def encode_held_out(
    table: pd.DataFrame, columns: Sequence[Column], target: Column, needed: Iterable[Column]
) -> Data:
    """Encode validation rows with the training table's codes."""
    target_of(table, target.name)
    y = _encode_target(target, table[target.name])
    if target.categories and (y == UNSEEN).all():
        raise mistake(
            "No label of the validation rows is among the training labels: {labels}.",
            labels=listing(target.categories),
        )
    return Data(table.copy(), tuple(columns), target, encode_rows(table, columns, needed), y)


def encode_rows(table: pd.DataFrame, columns: Sequence[Column], needed: Iterable[Column]) -> Floats:
    """Encode the columns that a tree asks about, matched by name."""
    x = np.zeros((len(columns), len(table)))
    for column in needed:
        require(table, [column.name])
        x[column.position] = column.encode(table[column.name])
    return x


def as_table(rows: Any) -> pd.DataFrame:
    """A table as it is; a dict or a Series as one row."""
    if isinstance(rows, pd.Series):
        rows = rows.to_frame().T
    elif isinstance(rows, Mapping):
        rows = pd.DataFrame([dict(rows)], index=[1])
    _check_shape(rows)
    return rows


def target_of(table: pd.DataFrame, target: Any) -> Any:
    _check_shape(table)
    if table.empty:
        raise mistake("The table is empty: it needs at least one row and one column.")
    if target is None:
        return table.columns[-1]
    require(table, [target])
    return target


def require(table: pd.DataFrame, names: Iterable[Any]) -> None:
    for name in names:
        if not pd.api.types.is_hashable(name) or name not in table.columns:
            hint = choices(name, table.columns)
            raise mistake("The table has no column '{name}'. {hint}", name=name, hint=hint)


def _as_declared(column: Column, cells: pd.Series) -> Column:
    if not isinstance(cells.dtype, pd.CategoricalDtype):
        return column
    return replace(column, categories=tuple(cells.cat.categories.tolist()))


def _check_shape(table: Any) -> None:
    if not isinstance(table, pd.DataFrame):
        raise mistake("Expected a pandas DataFrame, not {kind}.", kind=type(table).__name__)
    if not table.columns.is_unique:
        twice = table.columns[table.columns.duplicated()][0]
        raise mistake("Two columns are named '{name}'. Rename or drop one.", name=twice)


def _describe_target(cells: pd.Series, regression: bool, categorical: bool) -> Column:
    if regression:
        return Column(cells.name, -1)
    target = describe(cells, -1, categorical=True)
    decimals = [v for v in target.categories or () if isinstance(v, float) and not v.is_integer()]
    if decimals and not categorical:
        raise mistake(
            "The target '{name}' holds measurements such as {value}. Use regression_tree, "
            "or pass categorical=[{name!r}] if they really are classes.",
            name=cells.name,
            value=decimals[0],
        )
    return target


def _encode_target(target: Column, cells: pd.Series) -> Any:
    y = target.encode(cells)
    if np.isnan(y).any():
        raise mistake(
            "The target '{name}' is empty in these rows: {rows}. Fill them in or drop them.",
            name=target.name,
            rows=listing(cells.index[np.isnan(y)]),
        )
    return y.copy() if target.numeric else y.astype(np.intp)
