"""dtlab solve."""

import sys
from argparse import Namespace, _SubParsersAction
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from ..core.recipe import Branches, Criterion
from ..course.solution import check_output, write
from ..course.solution.method import ALGORITHMS, CONVENTIONS, PRUNERS
from ..course.solution.problem import Look, Problem
from ..course.solution.question_paper import check_can_be_set
from ..course.solution.solving import solve
from ..course.solution.worked import as_text
from ..data.reading import brief
from ..data.reading.options import OF_ANY_SHEET
from ..wording import LANGUAGES, refusal, say
from .reading import add_reading, reading_options

GROWTH = ["criterion", "branches", "subsets", "prefer", "prefer_class", "empty_branches", "ordinal"]
GROWTH += ["categorical", "max_depth", "max_leaves"]
GROWTH += ["min_rows", "min_leaf", "min_gain", "min_ratio"]
SWITCH: dict[str, Any] = {"action": "store_true", "default": None}


def add_commands(commands: _SubParsersAction) -> None:
    command = commands.add_parser("solve", help="grow a tree from your table and work it out")
    command.set_defaults(run=_solve)
    add = command.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV, TSV, Excel, ods or ARFF file")
    add("--target", metavar="COLUMN", help="the column to predict (default: the last)")
    add("--lang", choices=LANGUAGES, default="en")
    _add_growing(command.add_argument_group("growing").add_argument)
    _add_pruning(group := command.add_argument_group("pruning"))
    add_reading(group, "--validation-", OF_ANY_SHEET)
    _add_writing(command.add_argument_group("writing").add_argument)
    add_reading(command.add_argument_group("reading (inferred unless given)"))


def _add_growing(add: Any) -> None:
    add("--algorithm", type=str.lower, choices=ALGORITHMS, help="default: one that fits the table")
    add("--criterion", type=_word, choices=get_args(Criterion), help="what ranks the columns")
    add("--branches", type=_word, choices=get_args(Branches), help="how categories are split")
    add("--subsets", **SWITCH, help="try every two-way grouping")
    add("--weights", metavar="COLUMN", help="says how many rows each line stands for")
    add("--categorical", **SWITCH, help="every column of numbers only holds codes")
    add("--ordinal", action="append", metavar="COLUMN=LOW,…,HIGH", help="cut it in this order")
    add("--max-depth", type=int, metavar="N", help="the most questions on any path")
    add("--max-leaves", type=int, metavar="N", help="the most leaves")
    add("--min-rows", type=int, metavar="N", help="the fewest rows a node needs to be split")
    add("--min-leaf", type=int, metavar="N", help="the fewest rows in a branch")
    add("--min-gain", type=float, metavar="X", help="stop when the best gain is below this")
    add("--min-ratio", type=float, metavar="X", help="the same, for the gain ratio")
    add("--prefer", action="append", default=[], metavar="COLUMN", help="a column that wins ties")
    add("--prefer-class", metavar="CLASS", help="the class that wins a level vote")
    add("--empty-branches", **SWITCH, help="a leaf for a category that no row at a node has")


def _add_pruning(group: Any) -> None:
    add, methods = group.add_argument, [*PRUNERS, "pre", "none"]
    add("--prune", type=str.lower, choices=methods, help="pre: while growing, by validation rows")
    add("--ties", choices=("prune", "keep"), help="what rep does when the errors are equal")
    add("--se", type=float, metavar="X", help="the standard errors that pep allows")
    add("--confidence", type=float, metavar="X", help="Weka's -C, for j48 and ebp")
    add("--alpha", type=float, metavar="X", help="the price of a leaf, for ccp")
    add("--validation", type=Path, metavar="FILE", help="the rows to prune by, and to judge on")
    add("--seed", type=int, default=0, metavar="N", help="for holding rows out without that file")


def _add_writing(add: Any) -> None:
    add("--out", type=Path, metavar="FILE", help="the working: .html, .md, .docx, .tex or .ipynb")
    add("--question", type=Path, metavar="FILE", help="the question paper; --out then has marks")
    add("--brief", **SWITCH, help="every score and decision, but little arithmetic")
    add("--plain", **SWITCH, help="draw trees in black and white")
    add("--blank", **SWITCH, help="give the question paper a tree to fill in")
    add("--force", action="store_true", help="let --out and --question replace files")


def _word(typed: str) -> str:
    return typed.lower().replace("-", "_")


def _solve(arguments: Namespace) -> None:
    problem, look = _problem(arguments), _look(arguments)
    out, paper = (path and path.expanduser() for path in (arguments.out, arguments.question))
    if out and paper and out.resolve() == paper.resolve():
        raise refusal("The question paper and its solution need different names.")
    for path in filter(None, (out, paper)):
        check_output(path, problem, arguments.force, on_paper=bool(paper) or look != Look())
    solution = solve(problem)
    text = as_text(solution)
    if paper:
        check_can_be_set(solution)
    write(solution, out, paper, look)
    # Apart from the result, which may be redirected. The last note may be the one that matters.
    *first, last = solution.notes or [""]
    for note in filter(None, [*brief(first), last]):
        print(note, file=sys.stderr)
    print(say("The worked solution is in {path}", path=out) if out else text)
    if paper:
        print(say("The question paper is in {path}", path=paper))


def _look(arguments: Namespace) -> Look:
    for flag, needed in (("brief", "out"), ("plain", "out"), ("blank", "question")):
        if getattr(arguments, flag) and not getattr(arguments, needed):
            raise refusal("{flag} is only used by {fix}.", flag=f"--{flag}", fix=f"--{needed} FILE")
    style = "plain" if arguments.plain else "colour"
    return Look(bool(arguments.brief), style, bool(arguments.blank))


def _problem(arguments: Namespace) -> Problem:
    given: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in vars(arguments).items()
        if value not in (None, [])
    }
    return Problem(
        path=arguments.file,
        reading=replace(reading_options(arguments), for_tree=True),
        algorithm=arguments.algorithm,
        growth={name: given[name] for name in GROWTH if name in given},
        prune=arguments.prune,
        pruning={name: given[name] for name in CONVENTIONS if name in given},
        validation=arguments.validation,
        validation_reading=reading_options(arguments, "--validation-", OF_ANY_SHEET),
        seed=arguments.seed,
    )
