"""The question paper: the teacher's table, the conventions that settle the answer, and tasks."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ...data.reading import read
from ...data.reading.options import Options
from ...render.documents import Section
from ...render.page import Block, Bold, Heading, Paragraph, Table
from ...wording import label, listing, refusal, say
from .conventions import conventions, how_to_prune
from .problem import Look, Solution
from .scheme import impurity_name, n_marks
from .worked import (
    MOST_ANSWERS,
    MOST_DRAWN,
    MOST_SHOWN_COLUMNS,
    SMALL_TABLE,
    about_the_table,
    judged_on,
    picture,
    scheme_of,
)


class Task(NamedTuple):
    number: int
    words: str
    parts: list[str]  # of the marking scheme
    marks: int


def check_can_be_set(solution: Solution) -> None:
    """A paper is worked by hand, and its solution must hold every step."""
    rows = max(len(part) for part in (solution.training, solution.validation) if part is not None)
    sizes = rows, solution.table.shape[1], solution.unpruned.n_leaves, len(solution.unanswered)
    limits = SMALL_TABLE, MOST_SHOWN_COLUMNS, MOST_DRAWN, MOST_ANSWERS
    if any(size > most for size, most in zip(sizes, limits, strict=True)):
        raise refusal(
            "A question paper takes at most {rows} rows, {columns} columns, {leaves} leaves and "
            "{answers} rows to answer. This has {sizes}.",
            **dict(zip(("rows", "columns", "leaves", "answers"), limits, strict=True)),
            sizes=listing(sizes),
        )
    if "folds" in solution.problem.pruning:
        raise refusal(
            "Cross-validation cannot be worked by hand. Give {rows}, or a price such as {alpha}.",
            rows="--validation FILE",
            alpha="--alpha 0.1",
        )


def sections(solution: Solution, look: Look) -> list[Section]:
    return [
        (say("The table"), tables(solution)),
        (say("The method"), [*map(Paragraph, conventions(solution))]),
        (say("Tasks"), list(_asked(solution, look))),
    ]


def tables(solution: Solution) -> list[Block]:
    problem, validation = solution.problem, solution.validation
    whole = solution.training, problem.path, problem.reading
    blocks: list[Block] = [Paragraph(" ".join(about_the_table(solution))), _as_typed(*whole)]
    if validation is not None:
        own = problem.validation and (problem.validation, problem.validation_reading)
        shown = validation[[name for name in solution.table if name in validation]]
        blocks += [Heading(say("Validation rows")), _as_typed(shown, *(own or whole[1:]))]
    if len(solution.unanswered):
        blocks += [Heading(say("New rows")), _as_typed(solution.unanswered, *whole[1:])]
    return blocks


def _as_typed(rows: pd.DataFrame, path: Path, options: Options) -> Table:
    """In the file's order of columns, and with numbers as they were typed: 0.460, or 125K."""
    typed = read(path, replace(options, as_text=True), keep_unanswered=True)[0]
    # Only the usual reading finds a column that names the rows, by which they are looked up.
    typed.index = read(path, options, keep_unanswered=True)[0].index
    names = [name for name in typed.columns if name in rows]

    def cell(row: Any, name: str) -> str:
        source = typed if rows[name].dtype.kind in "if" else rows
        return "—" if pd.isna(rows[name][row]) else label(source[name][row])

    lines = [[label(row), *(cell(row, name) for name in names)] for row in rows.index]
    return Table([label(rows.index.name or say("row")), *names], lines)


def _asked(solution: Solution, look: Look) -> Iterator[Block]:
    yield Paragraph(say("Show your working, and give impurities and scores to four decimals."))
    for task in tasks(solution, look):
        yield Paragraph([Bold(f"({task.number})"), " ", task.words, " ", n_marks(task.marks)])
        if look.blank and task.parts == ["tree"]:
            yield picture(solution.grown, "blank")


def tasks(solution: Solution, look: Look) -> list[Task]:
    """The paper and its key are both made from these."""
    scheme, grown = scheme_of(solution), solution.grown
    root, *below = (name for name in grown.nodes if name in scheme.steps)
    draw = say("Fill in the tree below.") if look.blank else say("Draw the tree.")
    measure = say("accuracy") if grown.classes else say("mean squared error")
    every = [
        (
            say(
                "Find the {impurity} of the training rows, score each column, "
                "and choose the root's split.",
                impurity=impurity_name(grown),
            ),
            [root],
        ),
        (
            say(
                "Grow the rest of the tree, if any. At each node, "
                "show the scores and your decision."
            ),
            below,
        ),
        (draw, ["tree"]),
        (how_to_prune(solution), ["pruning"]),
        (
            say(
                "Give the {measure} on {rows}, without pruning and with it.",
                measure=measure,
                rows=judged_on(solution),
            ),
            ["accuracy"],
        ),
        (say("Write the final tree as if-then rules."), ["rules"]),
        (say("What does the final tree answer for each new row?"), ["answers"]),
    ]
    if not below:  # a task that is missing would tell that growth stops
        every[:2] = [(f"{every[0][0]} {every[1][0]}", [root])]
    marked = [(words, parts) for words, parts in every if scheme.marks(parts)]
    return [
        Task(n, words, parts, scheme.marks(parts)) for n, (words, parts) in enumerate(marked, 1)
    ]
