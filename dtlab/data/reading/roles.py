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
# Headings under which 1, 2, 3 are amounts.
VARIABLE = re.compile(
    r"(?i)[xt]\d?|age|.*(hour|week|month|year)s.*|.*(小时|时长|时间|年限|[年工]龄).*"
)
COUNTED = re.compile(r"(\D*)(\d{1,15})(\D*)")
NUMBERED = re.compile(r"(?i:.*[ _-](?:no|nr|num|number|code)\.?)|.*[a-z](?:No|Number)|.*[号號码碼]")
COUNTS = re.compile(r"counts?|freq\.?|frequency|[计計频頻][数數]|[频頻]次", re.IGNORECASE)
PERHAPS_COUNTS = re.compile(r"n|num(ber)?|cases|(人|[个個]|[样樣]本)[数數]|[数數]量", re.IGNORECASE)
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
    table.attrs["row_names"] = name
    return table.drop(columns=name).set_axis(pd.Index(first.to_numpy(), name=name))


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
    """They are written alike, and listed in attrs["dates"] to be cut in order."""
    settled = (*table.attrs.get("dates", ()), *options.typed_columns)
    for name, cells in table.select_dtypes(exclude="number").items():
        found = [] if name in settled else readings(cells.dropna().unique())
        if len(found) == 1:
            table[name] = cells.astype(object).map(found[0]).astype("category")
            table.attrs["dates"] = [*table.attrs.get("dates", ()), name]
        elif found:
            text = next(text for text in found[0] if found[0][text] != found[1][text])
            raise refusal(
                "In '{name}', {text} could be {one} or {other}. Write the dates as these are, "
                "or use {fix} to make them categories.",
                name=name,
                text=text,
                one=found[0][text],
                other=found[1][text],
                fix=options.spell("as_text", [name]),
            )
    if dated := table.attrs.get("dates"):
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
        others = table.drop(columns=[name])
        whole = cells.dtype.kind in "if" and cells.min() >= 0 and not (cells % 1).any()
        if not whole or others.select_dtypes("float" if sure else "number").shape[1]:
            continue
        if (distinct := not others.duplicated().any()) and sure:
            table.attrs["weights"] = name
            break
        if (distinct or sure) and options.takes_weights:
            raise refusal(
                "Use {weights} if '{name}' says how many rows each line stands for, "
                "or {keep} if it is a column like the others.",
                name=name,
                weights=options.spell("weights", name),
                keep=options.spell("keep", [name]),
            )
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
    name, numeric = str(cells.name), cells.dtype.kind in "if"
    if numeric and (VARIABLE.fullmatch(name) or not cells.equals(cells.round())):
        return False
    values = cells.dropna()
    n, filled = values.nunique(), max(n_rows or 0, len(values))
    nearly_all = n > max(5, 0.9 * filled)
    if not numeric:
        return nearly_all or n > max(MANY, filled / 2)
    headed = name != "column 1" and (ROW_NAMES.fullmatch(name) or NUMBERED.fullmatch(name))
    return nearly_all and bool(headed or (values.is_monotonic_increasing and _counts_up(values)))


def _counts_up(cells: pd.Series) -> bool:
    """1, 2, 3, … or D1, D2, D3, …, in any order."""
    if cells.dtype.kind in "iu":
        return len(cells) > 3 and cells.min() in (0, 1) and np.ptp(cells) == len(cells) - 1
    parts = [COUNTED.fullmatch(label(value)) for value in cells.iloc[:1000]]
    shapes = {(part[1], part[3]) if part else None for part in parts}
    return cells.dtype.kind != "f" and len(cells) > 3 and len(shapes) == 1 and None not in shapes
