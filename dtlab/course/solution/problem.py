"""From a file to a tree: read it, choose the algorithm if need be, grow and prune."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.algorithms import c45, cart, id3, regression_tree
from ...core.evaluate import holds_measurements, split_table
from ...core.prune.ccp import ccp
from ...core.prune.pep import pep
from ...core.prune.rep import rep
from ...core.prune.result import Pruning
from ...core.tables import UNSEEN, Name, encode_rows, target_of
from ...core.tree import Tree
from ...data.reading import read
from ...data.reading.options import Options
from ...data.reading.roles import with_target
from ...wording import DtlabError, listing, n_rows, refusal, say

ALGORITHMS: dict[str, Callable[..., Tree]] = {
    "id3": id3,
    "c45": c45,
    "cart": cart,
    "regression": regression_tree,
}
PRUNERS: dict[str, Callable[..., Pruning]] = {"pep": pep, "ccp": ccp, "rep": rep}
MANY_LEAVES = 20
MOST_CLASSES = 200
MOST_ROWS_FOR_FOLDS = 5_000  # above this, ten more trees take too long and holding out costs little


@dataclass(frozen=True)
class Problem:
    path: Path
    reading: Options = Options()
    algorithm: str | None = None
    growth: dict[str, Any] = field(default_factory=dict)  # the algorithm's arguments
    prune: str | None = None
    validation: Path | None = None
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Solution:
    problem: Problem  # with its algorithm settled
    table: pd.DataFrame  # the rows that have a target, which is last
    unanswered: pd.DataFrame  # the rows that have none
    notes: list[str]
    grown: Tree
    pruning: Pruning | None
    choosing: dict[str, Any]  # the pruner's arguments

    @property
    def tree(self) -> Tree:
        return self.pruning.tree if self.pruning else self.grown


def solve(problem: Problem) -> Solution:
    options = problem.reading
    whole, notes = read(problem.path, options, keep_unanswered=True)
    target = target_of(whole, options.target)
    if whole.shape[1] < 2:
        raise refusal(
            "Only one column was found, '{name}', and a tree needs another to ask about. "
            "If the separator was missed, name it, as in {fix}.",
            name=str(target)[:40],
            fix=options.spell("separator", ":"),
        )
    if options.target is None:
        fix = options.spell("target", whole.columns[-2])
        if whole[target].isna().mean() > 0.5:  # such as a column of remarks
            raise refusal(
                "The last column, '{name}', is mostly empty. Name the target, as in {fix}.",
                name=target,
                fix=fix,
            )
        notes.append(
            say(
                "The target is the last column, '{name}'. For another: {fix}.", name=target, fix=fix
            )
        )
    table = with_target(whole, target, notes)
    if table[target].nunique() == 1:
        notes.append(say("'{name}' is the same in every row. Is it the right target?", name=target))
    problem = replace(problem, algorithm=problem.algorithm or _fitting_algorithm(table, notes))
    _check(problem, table)
    training, choosing = _pruning_rows(problem, table, notes)
    grown = ALGORITHMS[problem.algorithm or ""](training, **problem.growth)
    if problem.validation:
        choosing["validation"] = _validation_rows(problem, grown, notes)
    pruning = PRUNERS[problem.prune](grown, **choosing) if problem.prune else None
    if not pruning and grown.n_leaves > MANY_LEAVES:
        notes.append(say("This tree is large. For a smaller one: --prune ccp or --max-depth 3."))
    unanswered = whole.loc[whole[target].isna(), table.columns[:-1]]
    return Solution(problem, table, unanswered, notes, grown, pruning, choosing)


def _beyond_id3(table: pd.DataFrame) -> list[Name]:
    """The columns with gaps, or with numbers other than a flag's two."""
    return [
        name
        for name, cells in table.iloc[:, :-1].items()
        if cells.hasnans
        or cells.dtype.kind == "f"
        or (cells.dtype.kind == "i" and cells.nunique() > 2)
    ]


def _fitting_algorithm(table: pd.DataFrame, notes: list[str]) -> str:
    if holds_measurements(table.iloc[:, -1]):
        notes.append(say("The target holds measurements, so this is a regression tree."))
        return "regression"
    if _beyond_id3(table):
        notes.append(say("Some columns hold numbers or have gaps, so the algorithm is C4.5."))
        return "c45"
    notes.append(say("Every column holds categories, so the algorithm is ID3."))
    return "id3"


def _check(problem: Problem, table: pd.DataFrame) -> None:
    """Catch here what the algorithms would complain of in Python's terms."""
    spell, target = problem.reading.spell, table.iloc[:, -1]
    facts = {"name": target.name, "regression": spell("algorithm", "regression")}
    if problem.validation and problem.prune not in ("ccp", "rep"):
        raise refusal("Validation rows are only used by --prune ccp and --prune rep.")
    if problem.growth.get("subsets") and problem.algorithm not in ("cart", "regression"):
        raise refusal("Groupings are only tried by {fix}.", fix=spell("algorithm", "cart"))
    if problem.algorithm == "regression":
        return
    if target.dtype.kind == "f":
        raise refusal(
            "The target '{name}' holds measurements. Use {regression}, "
            "or {as_text} if they really are classes.",
            as_text=spell("as_text", [target.name]),
            **facts,
        )
    if target.nunique() > MOST_CLASSES:
        raise refusal(
            "The target '{name}' has {n:,} classes; the limit is {most}. "
            "Name another target, or use {regression} for numbers.",
            n=target.nunique(),
            most=MOST_CLASSES,
            **facts,
        )
    if problem.algorithm == "id3" and (beyond := _beyond_id3(table)):
        name, other = beyond[0], spell("algorithm", "c45")
        if table[name].hasnans:
            raise refusal(
                "ID3 cannot use missing values, and '{name}' is empty in row {row}. Use {other}.",
                name=name,
                row=table[name].isna().idxmax(),
                other=other,
            )
        raise refusal(
            "ID3 cannot use the numbers in '{name}'. Use {other}, "
            "or {as_text} if they are only codes.",
            name=name,
            other=other,
            as_text=spell("as_text", [name]),
        )


def _pruning_rows(
    problem: Problem, table: pd.DataFrame, notes: list[str]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The training rows, and how the pruner will choose when no validation file is given."""
    if problem.validation or problem.prune not in ("ccp", "rep"):
        return table, {}
    fix = problem.reading.spell("validation", "FILE")
    if problem.prune == "ccp" and 2 <= len(table) <= MOST_ROWS_FOR_FOLDS:
        folds = min(10, len(table))
        notes.append(
            say(
                "The pruned tree is chosen by cross-validation in {folds} folds. "
                "To use your own validation rows: {fix}.",
                folds=folds,
                fix=fix,
            )
        )
        return table, {"folds": folds, "seed": problem.seed}
    training, validation = split_table(table, seed=problem.seed)
    notes.append(
        say(
            "Held out {n} for pruning: {rows}. To use your own validation rows: {fix}.",
            n=n_rows(len(validation)),
            rows=listing(validation.index, 8),
            fix=fix,
        )
    )
    return training, {"validation": validation}


def validation_options(problem: Problem, tree: Tree) -> Options:
    """The validation file is read for the columns that the tree needs, whatever they look like."""
    needed = (*(column.name for column in tree.asked), tree.target.name)
    typed = problem.reading.as_text if isinstance(problem.reading.as_text, tuple) else ()
    return replace(
        problem.reading,
        target=tree.target.name,
        as_text=tuple(name for name in typed if name in needed),
        keep=needed,
        drop=(),
        sheet=None,
    )


def _validation_rows(problem: Problem, tree: Tree, notes: list[str]) -> pd.DataFrame:
    assert problem.validation
    where = problem.validation.name
    try:
        rows, more = read(problem.validation, validation_options(problem, tree))
        encode_rows(rows, tree.columns, tree.asked)
    except DtlabError as error:
        raise DtlabError(f"{where}: {error}") from None
    for column in (*tree.asked, tree.target):
        cells = rows[column.name]
        if not column.numeric and len(new := cells[column.encode(cells) == UNSEEN].unique()):
            more.append(
                say(
                    "'{name}' has values that no training row has: {values}.",
                    name=column.name,
                    values=listing(new, 6),
                )
            )
    notes += [f"{where}: {note}" for note in more]
    return rows
