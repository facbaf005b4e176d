"""The question paper: the teacher's table, the conventions that settle the answer, and tasks."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.tree import Tree
from ...data.reading import read
from ...data.reading.options import Options
from ...render.page import Block, Bold, Heading, Paragraph, Table
from ...wording import label, listing, refusal, say, short
from .held_out import validation_options
from .marks import impurity_name, n_marks
from .problem import Look, Solution
from .worked import (
    MOST_ANSWERS,
    MOST_DRAWN,
    MOST_SHOWN_COLUMNS,
    SMALL_TABLE,
    Section,
    about_the_table,
    picture,
    scheme_of,
)


def check_can_be_set(solution: Solution) -> None:
    """A paper is worked by hand, and its solution must hold every step."""
    rows = max(len(part) for part in (solution.training, solution.validation) if part is not None)
    sizes = (
        (rows, SMALL_TABLE),
        (solution.table.shape[1], MOST_SHOWN_COLUMNS),
        (solution.unpruned.n_leaves, MOST_DRAWN),
        (len(solution.unanswered), MOST_ANSWERS),
    )
    if any(size > most for size, most in sizes):
        raise refusal(
            "A question paper takes at most {rows} rows, {columns} columns, {leaves} leaves and "
            "{answers} rows to answer. This has {sizes}.",
            **dict(
                zip(("rows", "columns", "leaves", "answers"), (m for _, m in sizes), strict=True)
            ),
            sizes=listing(size for size, _ in sizes),
        )
    if "folds" in solution.problem.pruning:
        raise refusal(
            "Cross-validation cannot be worked by hand. Give {rows}, or a price such as {alpha}.",
            rows="--validation FILE",
            alpha="--alpha 0.1",
        )


def sections(solution: Solution, look: Look) -> list[Section]:
    conventions = [*_growing(solution.grown), *_limits(solution.grown), *_ties(solution.grown)]
    return [
        (say("The table"), _tables(solution)),
        (say("The method"), [Paragraph(" ".join(conventions))]),
        (say("Tasks"), list(_tasks(solution, look))),
    ]


def _tables(solution: Solution) -> list[Block]:
    problem, validation = solution.problem, solution.validation
    whole = solution.training, problem.path, problem.reading
    blocks: list[Block] = [Paragraph(" ".join(about_the_table(solution))), _as_typed(*whole)]
    if validation is not None:
        own = problem.validation and (
            problem.validation,
            validation_options(problem, solution.grown),
        )
        shown = validation[[name for name in solution.table if name in validation]]
        blocks += [Heading(say("Validation rows")), _as_typed(shown, *(own or whole[1:]))]
    if len(solution.unanswered):
        blocks += [Heading(say("New rows")), _as_typed(solution.unanswered, *whole[1:])]
    return blocks


def _as_typed(rows: pd.DataFrame, path: Path, options: Options) -> Table:
    """In the file's order of columns, and with numbers as they were typed: 0.460, or 125K."""
    typed = read(path, replace(options, as_text=True), keep_unanswered=True)[0]
    typed.index = read(path, options, keep_unanswered=True)[0].index
    names = [name for name in typed.columns if name in rows]

    def cell(row: Any, name: str) -> str:
        source = typed if rows[name].dtype.kind in "if" else rows
        return "—" if pd.isna(rows[name][row]) else label(source[name][row])

    lines = [[label(row), *(cell(row, name) for name in names)] for row in rows.index]
    return Table([label(rows.index.name or say("row")), *names], lines)


def _growing(tree: Tree) -> Iterator[str]:
    recipe = tree.recipe
    scores = {"gain": say("the largest gain"), "gain_ratio": say("the largest gain ratio")}
    scores |= {
        "gini": say("the largest fall in Gini"),
        "error": say("the largest fall in the error rate"),
    }
    merit = scores.get(recipe.criterion, say("the largest fall in squared error"))
    yield say("Split each node on the column with {merit}.", merit=merit)
    if recipe.screening:
        yield say(
            "As in Weka's J48, a test needs two branches of {n} rows or more and at least the "
            "average gain, and a cut pays for the choice among its thresholds.",
            n=short(recipe.min_leaf),
        )
    if recipe.impurity == "entropy":
        yield say("Logarithms are to base 2.")
    if not all(column.is_cut for column in tree.columns):
        yield {
            "multiway": say("Each category gets a branch."),
            "one_against_rest": say("Test one category against all the others."),
            "groupings": say("Try every way to part a column's categories in two."),
        }[recipe.branches]
    if coded := [c.name for c in tree.columns if not c.is_cut and _holds_numbers(tree, c.name)]:
        yield say("The numbers in {names} are only codes.", names=listing(coded, len(coded)))
    if any(column.numeric for column in tree.columns) and not recipe.screening:
        yield say("Cut numbers in two, halfway between neighbouring values.")
    for column in tree.columns:
        if column.ordinal:
            order = " < ".join(map(label, column.categories or ()))
            yield say(
                "Cut {name} in two, in this order: {order}.", name=label(column.name), order=order
            )
    if tree.data and tree.data.table.isna().any(axis=None):
        yield say(
            "Score a column on the rows that have a value, and scale the gain by their share. "
            "A row with no value goes down every branch, in proportion."
        )
    if recipe.empty_branches:
        yield say(
            "A category that no row at a node has still gets a leaf, with that node's answer."
        )


def _holds_numbers(tree: Tree, name: object) -> bool:
    assert tree.data
    cells = tree.data.table[name].dropna()
    return bool(pd.to_numeric(cells, errors="coerce").notna().all())


def _limits(tree: Tree) -> Iterator[str]:
    limits = tree.limits
    yield say("Stop when a node's rows all agree, or no column can part them.")
    if limits.max_depth is not None:
        yield say("No path may have more than {n} questions (max_depth).", n=limits.max_depth)
    if limits.min_rows != 2:
        yield say("Do not split fewer than {n} rows (min_rows).", n=short(limits.min_rows))
    if tree.recipe.min_leaf and not tree.recipe.screening:
        yield say(
            "Every branch must hold at least min_leaf = {least} rows.",
            least=short(tree.recipe.min_leaf),
        )
    if limits.min_gain:
        yield say("Do not split for a gain below {x} (min_gain).", x=short(limits.min_gain))
    if limits.min_ratio:
        yield say("Do not split for a gain ratio below {x} (min_ratio).", x=short(limits.min_ratio))
    if limits.max_leaves:
        yield say("Make at most {n} leaves, the most rewarding split first.", n=limits.max_leaves)
    if limits.validation:
        yield say("Pre-prune: make a split only if it lowers the error on the validation rows.")


def _ties(tree: Tree) -> Iterator[str]:
    if tree.recipe.prefer:
        yield say(
            "If columns tie, prefer them in this order: {names}. Then take the leftmost.",
            names=listing(tree.recipe.prefer),
        )
    else:
        yield say("If columns tie, take the leftmost.")
    if any(column.is_cut for column in tree.columns):
        yield say("If cuts tie, take the lowest.")
    if tree.classes:
        first = tree.classes[tree.target.preferred or 0]
        order = [first, *(other for other in tree.classes if other != first)]
        yield say(
            "A level vote goes to the earliest of: {classes}.", classes=listing(order, len(order))
        )


def _tasks(solution: Solution, look: Look) -> Iterator[Block]:
    scheme, grown = scheme_of(solution), solution.grown
    root, *below = (name for name in grown.nodes if name in scheme.steps)
    draw = say("Fill in the tree below.") if look.blank else say("Draw the tree.")
    measure = say("accuracy") if grown.classes else say("mean squared error")
    rows = say("the training rows") if solution.validation is None else say("the validation rows")
    tasks = [
        (
            say(
                "Find the {impurity} of the training rows, score each column, "
                "and choose the root's split.",
                impurity=impurity_name(grown),
            ),
            [root],
        ),
        (say("Grow the rest of the tree. At each node, show the scores and your decision."), below),
        (draw, ["tree"]),
        (_how_to_prune(solution), ["pruning"]),
        (
            say(
                "Give the {measure} on {rows}, without pruning and with it.",
                measure=measure,
                rows=rows,
            ),
            ["accuracy"],
        ),
        (say("Write the final tree as if-then rules."), ["rules"]),
        (say("What does the final tree answer for each new row?"), ["answers"]),
    ]
    set_tasks = [(words, marks) for words, parts in tasks if (marks := scheme.marks(parts))]
    for number, (words, marks) in enumerate(set_tasks, 1):
        yield Paragraph([Bold(f"({number})"), " ", words, " ", n_marks(marks)])
    if look.blank:
        yield picture(grown, "blank")


def _how_to_prune(solution: Solution) -> str:
    method, given = solution.problem.prune, solution.problem.pruning
    if method == "rep" and given.get("ties") == "keep":
        return say(
            "Prune from the bottom up, wherever a leaf has a lower "
            "validation error than the subtree."
        )
    if method == "rep":
        return say(
            "Prune from the bottom up, wherever a leaf has no higher "
            "validation error than the subtree."
        )
    if method == "pep":
        return say(
            "Prune from the top down by pessimistic error, with ½ for each leaf. "
            "Prune when e′(t) ≤ e′(Tₜ) + {k} × SE.",
            k=short(given.get("se", 1)),
        )
    if method == "ebp":
        return say(
            "Prune by C4.5's error estimates at confidence {c}, with collapsing and raising.",
            c=short(given.get("confidence", 0.25)),
        )
    if "alpha" in given:
        return say(
            "Cut the weakest link until only the root is left. "
            "Take the cheapest tree at α = {alpha}.",
            alpha=short(given["alpha"]),
        )
    return say(
        "Cut the weakest link until only the root is left. Take the tree with the lowest "
        "validation error, and the smaller of two that tie."
    )
