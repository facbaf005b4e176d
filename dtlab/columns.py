"""One column: is it numbers or categories, and how is each cell encoded?"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .criteria import Floats, Ints
from .wording import label, mistake

UNSEEN = -1  # the code of a category that the training table did not have
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}
TIMES = {"datetime64", "datetime", "date", "timedelta64", "timedelta", "time"}


@dataclass(frozen=True)
class Column:
    """A column of numbers or, if it has categories, of their positions. Missing is NaN."""

    name: Any
    position: int
    categories: tuple[Any, ...] | None = field(default=None, repr=False)

    @property
    def numeric(self) -> bool:
        return self.categories is None

    def category(self, code: int) -> Any:
        assert self.categories is not None
        return self.categories[code]

    def encode(self, cells: pd.Series) -> Floats:
        if self.categories is None:
            return _numbers(cells)
        # A category is also found by its spelling: 3 in one file may be "3" in the next.
        codes: dict[Any, int] = {label(c): i for i, c in enumerate(self.categories)}
        codes.update({c: i for i, c in enumerate(self.categories)})
        places, found = _distinct(cells)
        known = [codes.get(value, codes.get(label(value), UNSEEN)) for value in found]
        return np.array([*known, np.nan])[places]


def describe(cells: pd.Series, position: int, categorical: bool = False) -> Column:
    """Numbers stay numbers. Categories are sorted, so the order of the rows changes nothing."""
    kind = pd.api.types.infer_dtype(cells, skipna=True)
    if kind in NUMBERS and not categorical:
        return Column(cells.name, position)
    if kind in TIMES and not categorical:
        raise mistake(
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


def _distinct(cells: pd.Series) -> tuple[Ints, list[Any]]:
    """Each cell's place among the distinct values (−1 if it is empty), and those values."""
    try:
        places, found = pd.factorize(cells.to_numpy(dtype=object))
    except TypeError:
        raise mistake(
            "Column '{name}' holds lists or the like. A cell takes one value; "
            "for several rows, pass a DataFrame.",
            name=cells.name,
        ) from None
    return places, [value.item() if isinstance(value, np.generic) else value for value in found]


def _numbers(cells: pd.Series) -> Floats:
    if cells.dtype.kind not in "iufb":
        _distinct(cells)
        parsed = pd.to_numeric(cells.astype(object), errors="coerce")
        _refuse(cells, parsed.isna().to_numpy() & cells.notna().to_numpy())
        cells = parsed
    values = cells.to_numpy(dtype=float, na_value=np.nan)
    _refuse(cells, np.isinf(values))
    return values


def _refuse(cells: pd.Series, bad: Any) -> None:
    if bad.any():
        raise mistake(
            "Column '{name}' needs finite numbers, but row {row} holds '{value}'.",
            name=cells.name,
            row=cells.index[bad.argmax()],
            value=cells.iloc[bad.argmax()],
        )
