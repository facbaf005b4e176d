"""Problems from a teacher's table: each student gets a sample of its rows and columns."""

from dataclasses import dataclass
from random import Random
from statistics import median_low

import pandas as pd

from ...core.tables import Value, target_of
from ...exercises.quantities import is_numeric
from ...exercises.question import Columns, Exhibit
from ...wording import label, listing, refusal, say
from ..assignments.draft import Unsuitable, Wanted

FEWEST_ROWS = 8
MOST_ROWS = 2000  # kept in the record, for late students
MOST_CATEGORIES = 5


@dataclass(frozen=True)
class OwnTable:
    table: Columns
    story: str
    tries: int = 400

    def labelled(self, random: Random, wanted: Wanted, rows: int) -> Exhibit:
        *names, target = self.table
        if len(names) < len(wanted):
            raise refusal(
                "This assignment needs {n} columns besides the target. Usable here: {names}.",
                n=len(wanted),
                names=listing(names),
            )
        labels = self.table[target]
        classes = random.sample(sorted(set(labels)), 2)
        pool = [i for i, value in enumerate(labels) if value in classes]
        sample = self._take(random.sample(names, len(wanted)), _some(random, pool, rows))
        if "number" not in wanted:
            sample = {name: _in_two(values) for name, values in sample.items()}
        return Exhibit(self.story, sample)

    def measured(self, random: Random, rows: int) -> Exhibit:
        x = random.choice(list(self.table)[:-1])
        xs = self.table[x]
        order = random.sample(range(len(xs)), min(len(xs), 60))
        pool = list({xs[i]: i for i in order}.values())
        return Exhibit(
            self.story, self._take([x], sorted(_some(random, pool, rows), key=xs.__getitem__))
        )

    def _take(self, names: list[str], rows: list[int]) -> Columns:
        chosen = [*names, list(self.table)[-1]]
        return {name: [self.table[name][i] for i in rows] for name in chosen}


def prepare(table: pd.DataFrame, regression: bool) -> tuple[Columns, list[str]]:
    """The part of a table that suits work by hand, and notes on what was left out."""
    target = target_of(table, None)
    usable = [name for name in table.columns[:-1] if _suits(table[name], regression)]
    notes = []
    if left_out := [name for name in table.columns[:-1] if name not in usable]:
        notes.append(say("These columns do not suit this work: {names}.", names=listing(left_out)))
    whole = table[[*usable, target]].dropna()
    if len(whole) < len(table):
        notes.append(say("Rows left out for an empty cell: {n}.", n=len(table) - len(whole)))

    if regression and not (usable and _holds_numbers(table[target])):
        raise refusal(
            "Regression needs numbers in the target, '{target}', and a column with at least "
            "{n} different numbers.",
            target=target,
            n=FEWEST_ROWS,
        )
    if len(whole) < FEWEST_ROWS:
        raise refusal("The table needs at least {n} complete rows.", n=FEWEST_ROWS)
    if not regression and not 2 <= whole[target].nunique() <= 2 * MOST_CATEGORIES:
        raise refusal(
            "The target '{target}' has {n} different values, and needs from 2 to {most} classes. "
            "Name another column with --target.",
            target=target,
            n=whole[target].nunique(),
            most=2 * MOST_CATEGORIES,
        )
    if len(whole) > MOST_ROWS:
        whole = whole.sample(MOST_ROWS, random_state=0)
    columns = {label(name): _plain(whole[name], regression or name != target) for name in whole}
    return columns, notes


def _holds_numbers(cells: pd.Series) -> bool:
    return cells.dtype.kind in "iuf"


def _suits(cells: pd.Series, regression: bool) -> bool:
    if regression:
        return _holds_numbers(cells) and cells.nunique() >= FEWEST_ROWS
    return cells.nunique() > 1 and (_holds_numbers(cells) or cells.nunique() <= MOST_CATEGORIES)


def _plain(cells: pd.Series, may_be_numbers: bool) -> list[Value]:
    """Numbers or text. Two numbers, such as 0 and 1, are categories in all but spelling."""
    if may_be_numbers and _holds_numbers(cells) and cells.nunique() > 2:
        return [int(value) if float(value).is_integer() else value for value in cells.tolist()]
    return [label(value) for value in cells.tolist()]


def _some(random: Random, pool: list[int], rows: int) -> list[int]:
    if len(pool) < FEWEST_ROWS:
        raise Unsuitable
    if len(pool) < rows + 4:  # leave rows out of a small table, or everyone would have the same
        rows = random.randint(FEWEST_ROWS, max(FEWEST_ROWS, min(rows, len(pool) - 2)))
    return random.sample(pool, rows)


def _in_two(values: list[Value]) -> list[str]:
    """Numbers as categories, for the assignments that do not cut them."""
    if not is_numeric(values) or len(set(values)) <= 3:
        return [label(value) for value in values]
    middle = median_low(values)
    return [f"{'≤' if value <= middle else '>'} {label(middle)}" for value in values]
