"""The validation rows: another file, another sheet, or a part of the table."""

from dataclasses import replace

import pandas as pd

from ...core.evaluate import split_table
from ...core.tables import UNSEEN, encode_rows
from ...core.tree import Tree
from ...data.reading import read, read_file
from ...data.reading.options import OF_ANY_SHEET, Options
from ...data.reading.workbook import is_workbook, opened
from ...wording import DtlabError, listing, n_rows, refusal, say
from .problem import Problem

MOST_ROWS_FOR_FOLDS = 5_000  # above this, ten more trees take too long and holding out costs little


def with_sheets(problem: Problem, notes: list[str]) -> Problem:
    """If one workbook holds both sets of rows, settle which sheet is which."""
    wanted, path = problem.validation_reading.sheet, problem.path
    if problem.validation is None and wanted is None:
        return problem
    if (problem.validation or path).expanduser().resolve() != path.expanduser().resolve():
        return problem
    problem = replace(problem, validation=path)
    if not is_workbook(content := read_file(path)):
        if wanted is not None:
            raise refusal("'{path}' is not a workbook, so it has no sheets.", path=path)
        notes.append(say("The validation rows are the training rows, so they prove nothing."))
        return problem
    with opened(content) as book:
        tables = [title for title, width in book.widths().items() if width > 1]
        given = [s if s is None else book.title_of(s) for s in (problem.reading.sheet, wanted)]
    rest = [title for title in tables if title not in given]
    training = given[0] or (rest.pop(0) if rest else None)
    validation = given[1] or (rest[0] if len(rest) == 1 else None)
    if rest and not validation:
        fix = problem.validation_reading.spell("sheet", rest[0])
        raise refusal(
            "Which sheet has the validation rows: {names}? Name it, as in {fix}.",
            names=listing(rest),
            fix=fix,
        )
    if not training or validation in (None, training):
        raise refusal("The validation rows need a sheet of their own, or another file.")
    words = say(
        "Training rows: sheet '{one}'. Validation rows: sheet '{other}'.",
        one=training,
        other=validation,
    )
    notes.append(words)
    return replace(
        problem,
        reading=replace(problem.reading, sheet=training),
        validation_reading=replace(problem.validation_reading, sheet=validation),
    )


def hold_out(
    problem: Problem, table: pd.DataFrame, notes: list[str]
) -> tuple[Problem, pd.DataFrame, pd.DataFrame | None]:
    """For a pruner with no rows of its own. Gives the training rows, and any held out."""
    needs_rows = problem.prune in ("ccp", "rep", "pre") and "alpha" not in problem.pruning
    if problem.validation and not problem.prune:
        raise refusal("Validation rows are for pruning. Add {fix}.", fix="--prune rep")
    if problem.validation or not needs_rows:
        return problem, table, None
    fix = "--validation FILE"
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
        return replace(problem, pruning={"folds": folds, "seed": problem.seed}), table, None
    training, validation = split_table(table, seed=problem.seed)
    notes.append(
        say(
            "Held out {n} for pruning: {rows}. To use your own validation rows: {fix}.",
            n=n_rows(len(validation)),
            rows=listing(validation.index, 8),
            fix=fix,
        )
    )
    return problem, training, validation


def validation_options(problem: Problem, tree: Tree) -> Options:
    """The validation file is read for the columns that the tree needs, whatever they look like."""
    columns = tree.columns if problem.prune == "pre" else tree.asked
    needed = (*(column.name for column in columns), tree.target.name)
    own = {name: getattr(problem.validation_reading, name) for name in OF_ANY_SHEET}
    if own["header"] == 0:
        own["names"] = tuple(read(problem.path, replace(problem.reading, as_text=True), True)[0])
    return replace(
        problem.reading,
        **{name: value for name, value in own.items() if value is not None or name == "sheet"},
        target=tree.target.name,
        as_text=tuple(name for name in problem.reading.typed_columns if name in needed),
        keep=needed,
        drop=(),
        weights=None,
        flags=problem.validation_reading.flags,
    )


def validation_rows(problem: Problem, tree: Tree, notes: list[str]) -> pd.DataFrame:
    assert problem.validation
    options = validation_options(problem, tree)
    where = options.sheet or problem.validation.name
    try:
        rows, more = read(problem.validation, options)
        encode_rows(rows, tree.columns, tree.asked)
    except DtlabError as error:
        raise DtlabError(f"{where}: {error}") from None
    for column in (*tree.asked, tree.target):
        cells = rows[column.name].dropna()
        if column.numeric or not len(new := cells[~(column.encode(cells) > UNSEEN)].unique()):
            continue
        facts = {"name": column.name, "values": listing(new, 6)}
        if column.ordinal:
            words = say("'{name}' has values with no place in its order: {values}.", **facts)
            raise DtlabError(" ".join([f"{where}: {words}", *more]))
        more.append(say("'{name}' has values that no training row has: {values}.", **facts))
    notes += [f"{where}: {note}" for note in more]
    return rows
