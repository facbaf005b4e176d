"""A solution as a notebook that can be run again and changed.

The user's words only ever appear as Python literals or inside a code fence.
"""

import re
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pandas as pd
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ...data.reading.options import Options
from ...wording import language, say
from ..notebooks import execute
from .method import builder
from .problem import Solution
from .solving import prunes_on_rows
from .worked import MOST_ANSWERS, MOST_RULES, about_the_table, nodes_to_work, pruning_verdict

MOST_WRITTEN_CELLS = 500  # a larger table is read from its file
KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def as_notebook(solution: Solution, path: Path) -> NotebookNode:
    """The notebook with its outputs, as it runs in the folder of `path`."""
    problem, code = solution.problem, new_code_cell
    opening = "\n".join([problem.path.name, *about_the_table(solution)])
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", opening)))
    setup = "import pandas as pd\n\nimport dtlab"
    setup += f"\n\ndtlab.set_language({language()!r})" if language() != "en" else ""
    training = "table, validation=validation" if problem.prune == "pre" else "table"
    nodes, remark = nodes_to_work(solution.grown)
    cells = [
        new_markdown_cell(f"# {say('Worked solution')}\n\n{fence}text\n{opening}\n{fence}"),
        code(setup),
        _heading(say("The table")),
        *map(code, _tables(solution, path.parent)),
        _heading(say("Growing the tree"), remark),
        code(f"tree = {_call(builder(problem).__name__, training, problem.growth)}\ntree"),
        *(code(f"dtlab.explain(tree, {n.name!r})") for n in nodes),
    ]
    if problem.prune and solution.pruning:
        rows = "tree, validation" if prunes_on_rows(problem) else "tree"
        cells += [
            _heading(say("Pruning")),
            code(f"pruning = {_call(problem.prune, rows, problem.pruning)}\npruning"),
            code("dtlab.explain(pruning, None)"),
            code("tree = pruning.tree\ntree"),
        ]
    if problem.prune:
        cells.append(new_markdown_cell(" ".join(pruning_verdict(solution))))
    first = f"[:{MOST_RULES}]" if solution.tree.n_leaves > MOST_RULES else ""
    cells += [_heading(say("Rules")), code(f'print(*tree.rules(){first}, sep="\\n")')]
    if len(solution.unanswered):
        rows = _literal(solution.unanswered.head(MOST_ANSWERS))
        cells += [
            _heading(say("Rows with no target")),
            code(f"new = {rows}\ndtlab.show(tree.predict(new))"),
        ]
    for n, cell in enumerate(cells):
        cell.id = f"solution-{n:03}"
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    execute(notebook, path)
    return notebook


def _heading(title: str, remark: str = "") -> NotebookNode:
    return new_markdown_cell(f"## {title}\n\n{remark}".strip())


def _call(function: str, first: str, arguments: dict[str, Any]) -> str:
    rest = "".join(f", {name}={value!r}" for name, value in arguments.items())
    return f"dtlab.{function}({first}{rest})"


def _tables(solution: Solution, folder: Path) -> list[str]:
    problem = solution.problem
    options = replace(problem.reading, target=solution.tree.target.name)
    lines = [f"table = {_source(solution.table, problem.path, options, folder)}"]
    if known := {k: v for k, v in solution.table.attrs.items() if k in ("categories", "dates")}:
        lines.append(f"table.attrs.update({known!r})")
    sources = ["\n".join([*lines, "dtlab.show(table)"])]
    if problem.validation and solution.validation is not None:
        rows = _source(solution.validation, problem.validation, problem.validation_reading, folder)
        sources.append(f"validation = {rows}\ndtlab.show(validation)")
    elif solution.validation is not None:
        sources.append(f"table, validation = dtlab.split_table(table, seed={problem.seed})")
    return sources


def _source(table: pd.DataFrame, file: Path, options: Options, folder: Path) -> str:
    if table.size <= MOST_WRITTEN_CELLS or options.names:
        return _literal(table)
    file, folder = file.expanduser().resolve(), folder.resolve()
    file = file.relative_to(folder) if file.is_relative_to(folder) else file
    given = {
        f.name: getattr(options, f.name)
        for f in fields(options)
        if f.name not in ("flags", "controls", "weights")
    }
    arguments = {name: value for name, value in given.items() if value not in (None, ())}
    return _call("read_table", repr(file.as_posix()), arguments | {"quiet": True})


def _literal(table: pd.DataFrame) -> str:
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    lines = ["pd.DataFrame(", "    [", *(f"        {row!r}," for row in rows), "    ],"]
    lines += [f"    columns={table.columns.tolist()!r},", f"    index={table.index.tolist()!r},"]
    return "\n".join([*lines, ")"])
