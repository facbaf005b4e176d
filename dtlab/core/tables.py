"""Check a table, and encode it as the numbers that the grower works on."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..wording import choices, label, listing, refusal
from .criteria import Floats, Ints, most_common

Name = Hashable  # of a column
Names = Name | Iterable[Name]
Value = Any  # a category or a class: whatever the table holds
Orders = Names | Mapping[Name, Sequence[Value]]  # ordinal columns, perhaps with their orders

UNSEEN = -1  # the code of a category that the training table did not have
FEW = 5  # categories; so few are never IDs
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}
TIMES = {"datetime64", "datetime", "date", "timedelta64", "timedelta", "time"}
DATE = re.compile(r"\d{4}-\d\d-\d\d(?: .*)?")  # which sorts as it runs


@dataclass(frozen=True)
class Column:
    """A column of numbers or, if it has categories, of their positions. Missing is NaN."""

    name: Name
    position: int
    categories: tuple[Value, ...] | None = field(default=None, repr=False, hash=False)
    ordinal: bool = field(default=False, repr=False)  # its categories are cut like numbers
    preferred: int | None = field(default=None, repr=False)  # the class that wins a level vote

    @property
    def numeric(self) -> bool:
        return self.categories is None

    @property
    def is_cut(self) -> bool:
        return self.categories is None or self.ordinal

    def vote(self, counts: Floats) -> np.ndarray:
        """The largest class along the last axis. If level, the preferred one, or the first."""
        level = most_common(counts)
        if self.preferred is None:
            return level.argmax(axis=-1)
        return np.where(level[..., self.preferred], self.preferred, level.argmax(axis=-1))

    def majority(self, counts: Sequence[float]) -> Value:
        return self.category(int(self.vote(np.array(counts))))

    def category(self, code: int) -> Value:
        assert self.categories is not None
        return self.categories[code]

    def encode(self, cells: pd.Series) -> Floats:
        if self.categories is None:
            return _numbers(cells)
        values, distinct = _distinct(cells)
        codes: dict[Value, float] = {category: i for i, category in enumerate(self.categories)}
        if others := [value for value in distinct if value not in codes]:
            codes |= self._by_spelling(others)
        return np.fromiter(map(codes.get, values, repeat(np.nan)), float, len(values))

    def _by_spelling(self, values: list[Value]) -> dict[Value, float]:
        """3 in one file may be "3" in the next, and rain may be "Rain "."""
        known = [label(category) for category in self.categories or ()]
        exact, near = {text: i for i, text in enumerate(known)}, dict[str, int]()
        for i, text in enumerate(map(_folded, known)):
            near[text] = UNSEEN if text in near else i  # if two are alike, it is neither

        def code_of(text: str) -> float:
            if text in exact:
                return exact[text]
            if not text.strip():
                return np.nan
            if self.ordinal and all(map(DATE.fullmatch, (text, known[0], known[-1]))):
                return min(bisect_left(known, text.removesuffix(" 00:00:00")), len(known) - 1)
            return near.get(_folded(text), UNSEEN)

        return {value: code_of(label(value)) for value in values}

    def spell(self, x: float) -> str:
        """A number, or the last category of an order that does not pass it."""
        return label(self.category(int(x)) if self.ordinal else x)


class Rows(NamedTuple):
    """The rows at a node, or at several. One that lacked a value on the way is here in part."""

    at: Ints  # their places in the table
    weights: Floats
    node: Ints  # which of the nodes each is at: 0, 1, 2, …

    @classmethod
    def of(cls, at: Ints, weights: Floats) -> "Rows":
        return cls(at, weights, np.zeros(len(at), dtype=np.intp))

    @classmethod
    def first(cls, n: int) -> "Rows":
        return cls.of(np.arange(n), np.ones(n))

    def where(self, chosen: np.ndarray | slice) -> "Rows":
        return Rows(self.at[chosen], self.weights[chosen], self.node[chosen])

    def in_order(self) -> "Rows":
        """One node's rows after another's."""
        few = self.node.max(initial=0) < 2**15  # small numbers sort much faster
        return self.where((self.node.astype(np.int16) if few else self.node).argsort(kind="stable"))

    def by_node(self, n_nodes: int) -> list["Rows"]:
        at, weights, node = self.in_order()
        ends = np.bincount(node, minlength=n_nodes).cumsum().tolist()
        return [Rows.of(at[start:end], weights[start:end]) for start, end in pairwise([0, *ends])]


@dataclass(frozen=True, eq=False)
class Data:
    """A private copy of a table, with x[column, row] and y[row] encoded."""

    table: pd.DataFrame
    columns: tuple[Column, ...]
    target: Column
    x: Floats
    y: np.ndarray  # class positions, or the numbers to predict
    weights: Floats  # how many rows each one stands for

    @property
    def all_rows(self) -> Rows:
        return Rows.of(np.arange(len(self.y)), self.weights)

    def take(self, rows: Rows) -> "Data":
        table, x = self.table.iloc[rows.at], self.x.take(rows.at, axis=1)
        return replace(self, table=table, x=x, y=self.y[rows.at], weights=rows.weights)

    def loss(self, rows: Rows, answer: float | np.ndarray) -> np.ndarray:
        """If `rows` get `answer` (one, or one each): is each wrong, or its squared error."""
        y = self.y[rows.at]
        return (y - answer) ** 2 if self.target.numeric else y != answer

    def losses(self, rows: Rows, answer: float | np.ndarray) -> float:
        return float(rows.weights @ self.loss(rows, answer))


def encode(
    table: pd.DataFrame,
    target: Name = None,
    categorical: Collection[Name] = (),
    regression: bool = False,
    *,
    weights: Name = None,
    ordinal: Orders = (),
    prefer_class: Value = None,
) -> Data:
    """Encode a training table. Text is categorical, and so are the columns named."""
    target = target_of(table, target, weights)
    orders = ordinal if isinstance(ordinal, Mapping) else dict.fromkeys(as_names(ordinal))
    require(table, [*categorical, *orders])
    orders = {**_dates(table, categorical), **orders}
    table, counts = weighed(table, weights)
    cells = {
        name: its_cells for name, its_cells in table.items() if weights is None or name != weights
    }
    labels = cells.pop(target)
    columns = tuple(
        _in_order(c, i, orders[name]) if name in orders else describe(c, i, name in categorical)
        for i, (name, c) in enumerate(cells.items())
    )
    goal = _preferring(_describe_target(labels, regression, target in categorical), prefer_class)
    x = np.array([column.encode(cells[column.name]) for column in columns]).reshape(-1, len(table))
    return Data(table.copy(), columns, goal, x, _encode_target(goal, labels), counts)


def recoded(data: Data, columns: tuple[Column, ...], target: Column) -> Data:
    """The same rows, under other lists of categories."""
    x = encode_rows(data.table, columns, columns)
    y = _encode_target(target, data.table[target.name])
    return replace(data, columns=columns, target=target, x=x, y=y)


def describe(cells: pd.Series, position: int, categorical: bool = False) -> Column:
    """Numbers stay numbers. Categories are sorted, so the order of the rows changes nothing."""
    kind = pd.api.types.infer_dtype(cells, skipna=True)
    if kind in NUMBERS and not categorical:
        return Column(cells.name, position)
    if kind in TIMES and not categorical:
        raise refusal(
            "Column '{name}' holds dates or times. Turn it into a number (the year, say), "
            "drop it, or pass categorical=[{name!r}].",
            name=cells.name,
        )
    found = _distinct(cells)[1]
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered:
        found.sort(key=list(cells.cat.categories).index)
    else:
        alias = cells.attrs.get("sort_as", {})
        found.sort(
            key=lambda v: (0, v) if isinstance(v, int | float) else (1, alias.get(v, str(v)))
        )
    return Column(cells.name, position, tuple(found))


def encode_held_out(
    table: pd.DataFrame,
    columns: Sequence[Column],
    target: Column,
    needed: Iterable[Column],
    weights: Name = None,
) -> Data:
    """Encode validation rows with the training table's codes. They need not have the weights."""
    target_of(table, target.name)
    table, counts = weighed(table, weights if weights in table.columns else None)
    y = _encode_target(target, table[target.name])
    x = encode_rows(table, columns, needed)
    return Data(table.copy(), tuple(columns), target, x, y, counts)


def check_familiar(held_out: Data, columns: Iterable[Column], n_trained: float) -> None:
    """Rows in another language, or under other codes, would give a score that means nothing."""
    coded = [(column, held_out.x[column.position]) for column in columns]
    # New rows are expected to have new IDs.
    coded = [(c, x) for c, x in coded if len(c.categories or ()) <= max(FEW, 0.75 * n_trained)]
    for column, codes in [(held_out.target, held_out.y), *coded]:
        if column.categories and (codes == UNSEEN).any() and not (codes >= 0).any():
            raise refusal(
                "In column '{name}' these rows have {new}, where the tree knows only {known}. "
                "Spell them as the training rows do, or hold out more rows.",
                name=column.name,
                new=listing(held_out.table[column.name][codes == UNSEEN].unique(), 6),
                known=listing(column.categories, 6),
            )


def encode_rows(table: pd.DataFrame, columns: Sequence[Column], needed: Iterable[Column]) -> Floats:
    """Encode the columns that a tree asks about, matched by name."""
    x = np.zeros((len(columns), len(table)))
    for column in needed:
        require(table, [column.name])
        x[column.position] = column.encode(table[column.name])
    return x


def as_names(names: Names) -> tuple[Name, ...]:
    """One column's name or several, as a tuple."""
    if names is None:
        return ()
    return tuple(names) if isinstance(names, Iterable) and not isinstance(names, str) else (names,)


def as_table(rows: object) -> pd.DataFrame:
    """A table as it is; a dict or a Series as one row."""
    if isinstance(rows, pd.Series):
        rows = rows.to_frame().T
    elif isinstance(rows, Mapping):
        rows = pd.DataFrame([dict(rows)], index=[1])
    return _checked(rows)


def target_of(table: pd.DataFrame, target: Name, weights: Name = None) -> Name:
    """The column named, or else the last one that is not the weights."""
    if 0 in _checked(table).shape:
        raise refusal("The table is empty: it needs at least one row and one column.")
    check_weights_name(weights)
    require(table, [name for name in (target, weights) if name is not None])
    if target is None:
        target = table.columns[-2 if table.columns[-1] == weights and table.shape[1] > 1 else -1]
    if weights is not None and target == weights:
        raise refusal("'{name}' cannot be both the target and the weights.", name=target)
    return target


def check_weights_name(weights: object) -> None:
    if not pd.api.types.is_hashable(weights):
        raise refusal("weights is the name of a column of counts. Add yours to the table first.")


def require(table: pd.DataFrame, names: Iterable[Name]) -> None:
    for name in names:
        if not pd.api.types.is_hashable(name) or name not in table.columns:
            hint = choices(name, table.columns)
            raise refusal("The table has no column '{name}'. {hint}", name=name, hint=hint)


def _checked(table: object) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        raise refusal("Expected a pandas DataFrame, not {kind}.", kind=type(table).__name__)
    if not table.columns.is_unique:
        twice = table.columns[table.columns.duplicated()][0]
        raise refusal("Two columns are named '{name}'. Rename or drop one.", name=twice)
    return table


def weighed(table: pd.DataFrame, weights: Name) -> tuple[pd.DataFrame, Floats]:
    """Each row's weight. A row that stands for none is left out."""
    if weights is None:
        return table, np.ones(len(table))
    counts = _numbers(table[weights])
    if (bad := ~(counts >= 0)).any():
        raise refusal(
            "The weights in '{name}' must be 0 or more, but row {row} holds '{value}'.",
            name=weights,
            row=table.index[int(bad.argmax())],
            value=label(table[weights].iloc[bad.argmax()]),
        )
    if not counts.any():
        raise refusal("The weights in '{name}' are all zero.", name=weights)
    return table[counts > 0], counts[counts > 0]


def _dates(table: pd.DataFrame, categorical: Collection[Name]) -> dict[Name, Any]:
    """The order of each column that `read_table` found to hold dates, and that still does."""
    names = [n for n in table.attrs.get("dates", ()) if n in table and n not in categorical]
    found = {name: _distinct(table[name])[1] for name in names}
    return {
        name: sorted(days)
        for name, days in found.items()
        if days and all(isinstance(day, str) and DATE.fullmatch(day) for day in days)
    }


def _in_order(cells: pd.Series, position: int, order: Sequence[Value] | None) -> Column:
    """Words are never put in order by guesswork: the alphabet would give large, medium, small."""
    if order is None and isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered:
        order = cells.cat.categories.tolist()
    found = describe(cells, position, categorical=True).categories or ()
    if order is None and cells.dtype.kind in "iufbmM":
        order = sorted(found)
    in_order = isinstance(order, Collection) and not isinstance(order, str | Set | Mapping)
    if order is None or not in_order or len(set(order)) < len(order):
        raise refusal(
            "Column '{name}' needs an order, with each category once. Make it an ordered "
            "pd.Categorical, or list it from lowest to highest: ordinal={{{name!r}: {found}}}.",
            name=cells.name,
            found=list(found[:12]),
        )
    column = Column(cells.name, position, tuple(order), ordinal=True)
    if lost := cells[column.encode(cells) == UNSEEN].unique().tolist():
        raise refusal(
            "The order of '{name}' lacks: {values}.", name=cells.name, values=listing(lost)
        )
    return column


def _preferring(target: Column, favourite: Value) -> Column:
    if favourite is None:
        return target
    if target.categories is None:
        raise refusal("A regression tree has no classes, so prefer_class does not apply.")
    if favourite not in target.categories:
        hint = choices(favourite, target.categories)
        raise refusal(
            "prefer_class is {name!r}, which no row has. {hint}", name=favourite, hint=hint
        )
    return replace(target, preferred=target.categories.index(favourite))


def _describe_target(cells: pd.Series, regression: bool, categorical: bool) -> Column:
    if regression:
        return Column(cells.name, -1)
    target = describe(cells, -1, categorical=True)
    decimals = [v for v in target.categories or () if isinstance(v, float) and not v.is_integer()]
    if decimals and not categorical:
        raise refusal(
            "The target '{name}' holds measurements such as {value}. Use regression_tree, "
            "or pass categorical=[{name!r}] if they really are classes.",
            name=cells.name,
            value=decimals[0],
        )
    return target


def _encode_target(target: Column, cells: pd.Series) -> np.ndarray:
    y = target.encode(cells)
    if np.isnan(y).any():
        raise refusal(
            "The target '{name}' is empty in these rows: {rows}. Fill them in or drop them.",
            name=target.name,
            rows=listing(cells.index[np.isnan(y)]),
        )
    return y.copy() if target.numeric else y.astype(np.intp)


def _distinct(cells: pd.Series) -> tuple[list[Value], list[Value]]:
    """The cells' values, and the distinct ones that are not empty."""
    values = np.asarray(cells.array, dtype=object).tolist()
    try:
        distinct = dict.fromkeys(values)
    except TypeError:
        raise refusal(
            "Column '{name}' holds lists or the like. A cell takes one value; "
            "for several rows, pass a DataFrame.",
            name=cells.name,
        ) from None
    filled = (value for value in distinct if not pd.isna(value))
    return values, [value.item() if isinstance(value, np.generic) else value for value in filled]


def _folded(text: str) -> str:
    """Without case or spaces, or the leading zeros that Excel drops."""
    text = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return (text.lstrip("0") or "0") if text.isdigit() else text


def _numbers(cells: pd.Series) -> Floats:
    if cells.dtype.kind not in "iufb":
        blanks = [
            text for text in _distinct(cells)[1] if isinstance(text, str) and not text.strip()
        ]
        cells = cells.mask(cells.isin(blanks))
        parsed = pd.to_numeric(cells.astype(object), errors="coerce")
        _refuse(cells, parsed.isna().to_numpy() & cells.notna().to_numpy())
        cells = parsed
    values = cells.to_numpy(dtype=float, na_value=np.nan)
    _refuse(cells, np.isinf(values))
    return values


def _refuse(cells: pd.Series, bad: np.ndarray) -> None:
    if bad.any():
        raise refusal(
            "Column '{name}' needs finite numbers, but row {row} holds '{value}'.",
            name=cells.name,
            row=cells.index[int(bad.argmax())],
            value=cells.iloc[bad.argmax()],
        )
