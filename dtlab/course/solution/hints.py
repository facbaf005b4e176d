"""Options that the user may have meant to give. No hint changes the tree."""

import pandas as pd

from ...core.evaluate import holds_measurements
from ...core.tables import Name
from ...wording import listing, n_leaves, say
from .problem import Problem, Solution

MOSTLY = 0.5  # of a column is empty, as in one of remarks
MANY_LEAVES = 20
READABLE = 12  # leaves


def could_be_target(cells: pd.Series) -> bool:
    return cells.nunique() > 1 and cells.isna().mean() <= MOSTLY


def about_targets(others: pd.DataFrame) -> str:
    """A class usually has few values, so such columns come first."""
    fit = [name for name, cells in others.items() if could_be_target(cells)]
    measured = [name for name in fit if holds_measurements(others[name])]
    classes = sorted((n for n in fit if n not in measured), key=lambda n: others[n].nunique())
    parts = [say("Name the column to predict with {fix}.", fix="--target COLUMN")]
    if classes:
        parts.append(say("These could be the class: {names}.", names=listing(classes, 25)))
    if measured:
        parts.append(say("These would give a regression tree: {names}.", names=listing(measured)))
    return " ".join(parts)


def about_codes(table: pd.DataFrame, numbers: list[Name], problem: Problem) -> list[str]:
    """Whole numbers that repeat may only be codes: those of a target, or a few that are cut."""
    hints, target = [], table.iloc[:, -1]
    repeats = target.dtype.kind == "i" and target.nunique() <= len(target) / 2
    if repeats and problem.algorithm == "regression":
        fix = problem.reading.spell("as_text", target.name)
        hints.append(say("If the target's numbers only name classes, use {fix}.", fix=fix))
    if codes := [name for name in numbers if not holds_measurements(table[name])]:
        # --categorical takes every column of numbers, so it would spoil any real measurements.
        fix = "--categorical" if codes == numbers else problem.reading.spell("as_text", codes)
        words = say(
            "The numbers in {names} are cut in order. If they are only codes, use {fix}.",
            names=listing(codes),
            fix=fix,
        )
        hints.append(words)
    return hints


def about_size(solution: Solution) -> list[str]:
    tree = solution.tree
    if tree.n_leaves <= MANY_LEAVES:
        return []
    if solution.problem.algorithm == "j48":  # which has no budget of leaves
        fix = f"--min-leaf {int(max(tree.root.n_rows / READABLE, 2 * tree.recipe.min_leaf))}"
    elif len(tree.root.children) > READABLE:  # a budget would leave nothing but the root
        fix = f"--branches groupings --max-leaves {READABLE}"
    else:
        fix = f"--max-leaves {READABLE}"
    words = say(
        "This tree has {leaves}, which is too many to read. For a smaller one, add {fix}.",
        leaves=n_leaves(tree.n_leaves),
        fix=fix,
    )
    return [words]
