"""The validation rows: another file, another sheet, or a part of the table."""

from dataclasses import replace

import pandas as pd

from ...core.evaluate import split_table
from ...core.tables import UNSEEN, encode_rows
from ...core.tree import Tree
from ...data.reading import read, read_cells, read_file
from ...data.reading.dates import readings
from ...data.reading.numerals import NO_VALUE
from ...data.reading.options import OF_ANY_SHEET, Options
from ...wording import DtlabError, listing, n_rows, refusal, say
from .problem import Problem

MOST_ROWS_FOR_FOLDS = 5_000  # above this, ten more trees take too long and holding out costs little


def with_validation_file(problem: Problem) -> Problem:
    """A validation sheet with no file is one of the table's own workbook."""
    path, own = problem.path, problem.validation_reading
    if problem.validation is None and own.sheet is not None:
        problem = replace(problem, validation=path)
    if (
        problem.validation
        and problem.validation.expanduser().resolve() == path.expanduser().resolve()
    ):
        content = read_file(path)
        sheets = (replace(problem.reading, sheet=s) for s in (problem.reading.sheet, own.sheet))
        one, other = (read_cells(content, options, [])[0].cells.tolist() for options in sheets)
        if one == other:
            raise refusal(
                "The validation rows would be the training rows. Give them another file or, "
                "in a workbook, name both sheets: {fix}.",
                fix="--sheet NAME --validation-sheet NAME",
            )
    return problem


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
    if "weights" in problem.growth:  # a line stands for many rows, which would all go one way
        raise refusal("Rows cannot be held out of a table of counts. Add {fix}.", fix=fix)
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


def _validation_options(problem: Problem, content: bytes, tree: Tree) -> Options:
    """The validation file is read for the columns that the tree needs, whatever they look like."""
    columns = tree.columns if problem.prune == "pre" else tree.asked
    needed = (*(column.name for column in columns), tree.target.name)
    own = {name: getattr(problem.validation_reading, name) for name in OF_ANY_SHEET}
    if own["header"] == 0:
        own["names"] = tuple(read(problem.path, replace(problem.reading, as_text=True), True)[0])
    options = replace(
        problem.reading,
        **{name: value for name, value in own.items() if value is not None or name == "sheet"},
        target=tree.target.name,
        keep=needed,
        drop=(),
        weights=None,
        flags=problem.validation_reading.flags,
    )
    cells = read(content, replace(options, as_text=True, keep=(), target=None))[0]
    typed = [name for name in options.typed_columns if name in needed]
    # Dates that read two ways are worth a refusal only if the tree asks about them.
    unasked = (name for name in cells if name not in needed)
    typed += [name for name in unasked if len(readings({*cells[name].dropna()} - NO_VALUE)) > 1]
    assert tree.data
    # A few rows may not show their decimal mark. If they were saved alike, the training rows do.
    separator, mark = tree.data.table.attrs["marks"]
    alike = separator and len(mark) == 1 and cells.attrs["marks"] == (separator, "")
    return replace(
        options,
        as_text=tuple(typed),
        drop=tuple(name for name in problem.reading.drop if name in cells),
        decimal=options.decimal or (mark if alike else None),
    )


def validation_rows(problem: Problem, tree: Tree, notes: list[str]) -> tuple[Problem, pd.DataFrame]:
    """Gives the problem with the reading of its validation file settled, and that file's rows."""
    assert problem.validation
    where = problem.validation_reading.sheet or problem.validation.name
    try:
        content = read_file(problem.validation)
        options = _validation_options(problem, content, tree)
        rows, more = read(content, options)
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
    return replace(problem, validation_reading=options), rows
