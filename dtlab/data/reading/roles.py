"""Which column is the target, which only name the rows, and which count or date them."""

import re

import numpy as np
import pandas as pd

from ...core.tables import Name, target_of
from ...wording import label, listing, refusal, say
from .dates import readings
from .numerals import is_number
from .options import MOST_CATEGORIES, Options

# Headings of a column that only names the rows.
ROW_NAMES = re.compile(
    r"(?i:|#|no\.?|nr\.?|[rt]?id|index|row|day|name|case|example|instance|sample|column 1"
    r"|unnamed: 0|.*[ _]id)|.*[a-z]I[dD]|.*[编編序学學][号號]|姓名|名称|样本|樣本"
)
VARIABLE = re.compile(r"[xt]\d?", re.IGNORECASE)
COUNTED = re.compile(r"(\D*)(\d{1,15})(\D*)")
NUMBERED = re.compile(r"(?i:.*[ _-](?:no|nr|num|number|code)\.?)|.*[a-z](?:No|Number)|.*[号號码碼]")
COUNTS = re.compile(r"counts?|freq\.?|frequency|[计計频頻][数數]|[频頻]次", re.IGNORECASE)
PERHAPS_COUNTS = re.compile(r"n|num(ber)?|cases|.*[ _]count|.*[数數]|[数數]量", re.IGNORECASE)
MANY = 20  # categories; fewer may be real even if most rows differ, as in a textbook's table


def label_rows(table: pd.DataFrame, options: Options, notes: list[str]) -> pd.DataFrame:
    """A first column that numbers the rows would win every split, so it becomes the index."""
    name, first = table.columns[0], table.iloc[:, 0]
    wanted = name in (options.target, *options.keep, *table.attrs.get("dates", ()))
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


def without_names(table: pd.DataFrame, options: Options, notes: list[str]) -> pd.DataFrame:
    """Names, tickets and staff numbers are left out for a tree, and otherwise only reported."""
    weights = table.attrs.get("weights")
    target = target_of(table, options.target, weights)
    asked = [name for name in table if name not in (target, weights)]
    wanted = (*options.keep, *table.attrs.get("dates", ()))
    # Numbers or dates that the user has made categories of are meant to be asked about.
    wanted += tuple(name for name in options.typed_columns if _is_retyped(table.get(name)))
    n = None if weights is None else table[weights].sum()
    names = [name for name in asked if name not in wanted and _names_rows(table[name], n)]
    if len(names) == len(asked):  # a tree must have something to ask about
        return table
    if names and options.for_tree:
        notes.append(
            say(
                "Left out columns that only name the rows: {names}. To use them: {fix}.",
                names=listing(names),
                fix=options.spell("keep", names),
            )
        )
        return table.drop(columns=names)
    notes += [
        say(
            "'{name}' differs in nearly every row, so a tree could use it to memorise "
            "them. Leave it out with {fix}.",
            name=name,
            fix=options.spell("drop", [name]),
        )
        for name in names
    ]
    return table


def check_categories(table: pd.DataFrame, options: Options) -> None:
    words = table.drop(columns=table.attrs.get("dates", [])).select_dtypes(exclude="number")
    if many := {name: n for name, n in words.nunique().items() if n > MOST_CATEGORIES}:
        raise refusal(
            "Column '{name}' has {n:,} categories; the limit is {most:,}. Leave it out with {fix}.",
            name=listing(many),
            n=max(many.values()),
            most=MOST_CATEGORIES,
            fix=options.spell("drop", list(many)),
        )


def find_dates(table: pd.DataFrame, options: Options, notes: list[str]) -> None:
    """For a tree they are written alike, and listed in attrs["dates"] to be cut in order."""
    settled = (*table.attrs.get("dates", ()), *options.typed_columns)
    for name, cells in table.select_dtypes(exclude="number").items():
        found = [] if name in settled else readings(cells.dropna().unique())
        if found and not options.for_tree:
            notes.append(say("'{name}' holds dates, which are read as text.", name=name))
        elif len(found) == 1:
            table[name] = cells.map(found[0])
            table.attrs["dates"] = [*table.attrs.get("dates", ()), name]
        elif found:
            text = next(text for text in found[0] if found[0][text] != found[1][text])
            notes.append(
                say(
                    "In '{name}', {text} could be {one} or {other}, so its dates cannot be "
                    "put in order. Write them with the year first.",
                    name=name,
                    text=text,
                    one=found[0][text],
                    other=found[1][text],
                )
            )
    if options.for_tree and (dated := table.attrs.get("dates")):
        notes.append(
            say(
                "Dates are cut in order: {names}. To make them categories, use {fix}.",
                names=listing(dated),
                fix=options.spell("as_text", dated),
            )
        )


def find_counts(table: pd.DataFrame, options: Options, notes: list[str]) -> None:
    """In a table of counts no two rows are alike. attrs["weights"] names the column of counts."""
    for name, cells in table.items() if "weights" not in table.attrs else ():
        sure, perhaps = (heading.fullmatch(str(name)) for heading in (COUNTS, PERHAPS_COUNTS))
        if not (sure or perhaps) or name in (options.target, *options.keep) or table.shape[1] < 3:
            continue
        if cells.dtype.kind not in "if":
            continue
        others = table.drop(columns=[name])
        fits = cells.min() >= 0 and not (cells % 1).any() and not others.duplicated().any()
        if sure and fits and others.select_dtypes("float").columns.empty:
            table.attrs["weights"] = name
            break
        if sure or (fits and others.select_dtypes("number").empty):
            fix = options.spell("weights", name)
            notes.append(say("If '{name}' counts rows, use {fix}.", name=name, fix=fix))
    if (weights := table.attrs.get("weights")) is not None and options.weights is None:
        fix = options.spell("keep", [weights])
        if options.target is None and options.flags and weights == table.columns[-1]:
            fix += " " + options.spell("target", table.columns[-2])
        notes.append(
            say(
                "'{name}' says how many rows each line stands for. "
                "To ask about it instead, use {fix}.",
                name=weights,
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


def _is_retyped(cells: pd.Series | None) -> bool:
    if cells is None or ROW_NAMES.fullmatch(name := str(cells.name)) or NUMBERED.fullmatch(name):
        return False
    texts = cells.dropna().unique()
    return all(map(is_number, texts)) or bool(readings(texts))


def _names_rows(cells: pd.Series, n_rows: float | None) -> bool:
    name, values = str(cells.name), cells.dropna()
    n, filled = values.nunique(), max(n_rows or 0, len(values))
    nearly_all = n > max(5, 0.9 * filled)
    if values.dtype.kind not in "if":
        return nearly_all or n > max(MANY, filled / 2)
    if not nearly_all or (values % 1).any() or VARIABLE.fullmatch(name):
        return False
    headed = name != "column 1" and (ROW_NAMES.fullmatch(name) or NUMBERED.fullmatch(name))
    return bool(headed) or (values.is_monotonic_increasing and _counts_up(values))


def _counts_up(cells: pd.Series) -> bool:
    """1, 2, 3, … or D1, D2, D3, …, in any order."""
    if cells.dtype.kind in "iu":
        return len(cells) > 3 and cells.min() in (0, 1) and np.ptp(cells) == len(cells) - 1
    parts = [COUNTED.fullmatch(label(value)) for value in cells.iloc[:1000]]
    shapes = {(part[1], part[3]) if part else None for part in parts}
    return cells.dtype.kind != "f" and len(cells) > 3 and len(shapes) == 1 and None not in shapes
