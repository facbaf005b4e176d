"""dtlab solve."""

import sys
from argparse import Namespace, _SubParsersAction
from pathlib import Path
from typing import Any

from ..course.solution import check_destination, write_solution
from ..course.solution.documents import as_text
from ..course.solution.problem import ALGORITHMS, PRUNERS, Problem, solve
from ..data.reading import brief
from ..wording import LANGUAGES, say
from .reading import add_reading, reading_options

GROWTH = ("max_depth", "min_rows", "min_gain", "prefer", "subsets")


def add_commands(commands: _SubParsersAction) -> None:
    command = commands.add_parser("solve", help="grow a tree from your table and work it out")
    command.set_defaults(run=_solve)
    add = command.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV, TSV, Excel or ARFF file")
    add("--target", metavar="COLUMN", help="the column to predict (default: the last)")
    add("--algorithm", type=str.lower, choices=ALGORITHMS, help="default: one that fits the table")
    add("--prune", type=str.lower, choices=PRUNERS)
    add("--out", type=Path, metavar="FILE", help="write all the working, as .html or .ipynb")
    add("--force", action="store_true", help="let --out replace a file")
    add("--lang", choices=LANGUAGES, default="en")

    columns = {"action": "append", "default": [], "metavar": "COLUMN"}
    add = command.add_argument_group("growing and pruning").add_argument
    add("--max-depth", type=int, metavar="N", help="the most questions on any path")
    add("--min-rows", type=int, metavar="N", help="the fewest rows a node needs to be split")
    add("--min-gain", type=float, metavar="X", help="stop when the best gain is below this")
    add("--prefer", **columns, help="a column that wins ties")
    add("--subsets", action="store_true", default=None, help="try every two-way grouping")
    add("--validation", type=Path, metavar="FILE", help="the rows that ccp or rep is to use")
    add("--seed", type=int, default=0, metavar="N", help="for holding rows out without that file")

    add_reading(command.add_argument_group("reading (inferred unless given)"))


def _solve(arguments: Namespace) -> None:
    problem = _problem(arguments)
    out = arguments.out and arguments.out.expanduser()
    if out:
        check_destination(out, problem, arguments.force)
    solution = solve(problem)
    for note in brief(solution.notes):  # apart from the result, which may be redirected
        print(note, file=sys.stderr)
    if out:
        write_solution(solution, out)
    print(say("The worked solution is in {path}", path=out) if out else as_text(solution))


def _problem(arguments: Namespace) -> Problem:
    given: dict[str, Any] = {
        k: tuple(v) if isinstance(v, list) else v for k, v in vars(arguments).items()
    }
    return Problem(
        path=arguments.file,
        reading=reading_options(arguments),
        algorithm=arguments.algorithm,
        growth={name: given[name] for name in GROWTH if given[name] not in (None, ())},
        prune=arguments.prune,
        validation=arguments.validation,
        seed=arguments.seed,
    )
