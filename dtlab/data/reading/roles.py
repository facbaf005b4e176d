"""Which column is the target, and which only names the rows."""

import re

import numpy as np
import pandas as pd

from ...core.labels_or_counts import ROW_NAMES
from ...core.tables import Name, target_of
from ...wording import label, listing, refusal, say
from .options import MOST_CATEGORIES, Options

VARIABLE = re.compile(r"[xt]\d?", re.IGNORECASE)
COUNTED = re.compile(r"(\D*)(\d{1,15})(\D*)")


def label_rows(table: pd.DataFrame, options: Options, notes: list[str]) -> pd.DataFrame:
    """A first column that numbers the rows would win every split, so it becomes the index."""
    name, first = table.columns[0], table.iloc[:, 0]
    wanted = name == options.target or name in options.keep
    if wanted or table.shape[1] < 3 or len(table) < 2 or first.hasnans or not first.is_unique:
        return table
    named = ROW_NAMES.fullmatch(name) and first.dtype.kind != "f"
    if not named and (VARIABLE.fullmatch(name) or not _counts_up(first)):
        return table
    notes.append(
        say(
            "'{name}' only names the rows, so no tree will ask about it. To let it, use {fix}.",
            name=name,
            fix=options.spell("keep", [name]),
        )
    )
    return table.set_index(name)


def check_categories(table: pd.DataFrame, options: Options, notes: list[str]) -> None:
    last = table.columns[-1] if options.target is None else options.target
    for name, cells in table.items():
        numbers = cells.dtype.kind in "if"
        if numbers and not ROW_NAMES.fullmatch(str(name)):
            continue
        n, fix = cells.nunique(), options.spell("drop", [name])
        if not numbers and n > MOST_CATEGORIES:
            raise refusal(
                "Column '{name}' has {n:,} categories; the limit is {most:,}. "
                "Leave it out with {fix}.",
                name=name,
                n=n,
                most=MOST_CATEGORIES,
                fix=fix,
            )
        if n > max(5, 0.9 * cells.count()) and name not in (last, *options.keep):
            notes.append(
                say(
                    "'{name}' differs in nearly every row, so a tree could use it to memorise "
                    "them. Leave it out with {fix}.",
                    name=name,
                    fix=fix,
                )
            )


def with_target(table: pd.DataFrame, target: Name, notes: list[str]) -> pd.DataFrame:
    """The table with its target last, and without the rows that have none."""
    target = target_of(table, target)
    empty = table[target].isna().to_numpy()
    if empty.all():
        raise refusal("The target '{name}' is empty in every row.", name=target)
    rows = listing(table.index[empty], 6)
    table = table.loc[~empty][[*table.columns.drop([target]), target]]
    if empty.any():
        notes.append(say("Left out rows that have no '{name}': {rows}.", name=target, rows=rows))
        values = table[target]
        if values.dtype.kind == "f" and (values % 1 == 0).all() and values.abs().max() < 2**53:
            table[target] = values.astype(np.int64)  # only the gaps made these floats
    return table


def _counts_up(cells: pd.Series) -> bool:
    """1, 2, 3, … or D1, D2, D3, …, in any order."""
    if cells.dtype.kind in "iu":
        return len(cells) > 3 and cells.min() in (0, 1) and np.ptp(cells) == len(cells) - 1
    parts = [COUNTED.fullmatch(label(value)) for value in cells.iloc[:1000]]
    shapes = {(part[1], part[3]) if part else None for part in parts}
    return cells.dtype.kind != "f" and len(cells) > 3 and len(shapes) == 1 and None not in shapes
