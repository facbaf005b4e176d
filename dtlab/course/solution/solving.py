"""From a file to a tree: read it, grow and prune."""

from typing import Any

import pandas as pd

from ...core.tables import Name, target_of
from ...core.tree import Tree
from ...data.reading import read
from ...data.reading.options import Options
from ...data.reading.roles import with_target
from ...wording import listing, n_leaves, refusal, say
from .held_out import hold_out, validation_rows, with_sheets
from .method import PRUNERS, builder, settled
from .problem import Problem, Solution

MANY_LEAVES = 20
READABLE = 12  # leaves
MOSTLY = 0.5  # of a column is empty, as in one of remarks


def solve(problem: Problem) -> Solution:
    notes: list[str] = []
    problem = with_sheets(problem, notes)
    whole, more = read(problem.path, problem.reading, keep_unanswered=True)
    notes += more
    target = _target(whole, problem.reading, notes)
    table = with_target(whole, target, [])
    if len(asked_about := whole.index.difference(table.index, sort=False)):
        facts = {"name": target, "rows": listing(asked_about, 6)}
        notes.append(
            say("The tree is asked about the rows that have no '{name}': {rows}.", **facts)
        )
    for name in table.columns[table.isna().mean() > MOSTLY]:
        fix = problem.reading.spell("drop", name)
        notes.append(say("'{name}' is mostly empty. To leave it out: {fix}.", name=name, fix=fix))
    if table[target].nunique() == 1:
        notes.append(say("'{name}' is the same in every row. Is it the right target?", name=target))
    problem, training, validation = hold_out(settled(problem, table, notes), table, notes)
    unpruned = grown = builder(problem)(training, **problem.growth)
    if problem.validation:
        validation = validation_rows(problem, grown, notes)
    pruning = None
    if problem.prune == "pre":
        grown = builder(problem)(training, validation=validation, **problem.growth)
    elif problem.prune:
        rows = [validation] if prunes_on_rows(problem) else []
        pruning = PRUNERS[problem.prune](grown, *rows, **problem.pruning)
    asked = [name for name in table.columns[:-1] if name != table.attrs.get("weights")]
    unanswered = whole.loc[whole[target].isna(), asked]
    solution = Solution(problem, table, unanswered, validation, notes, unpruned, grown, pruning)
    if solution.tree.n_leaves > MANY_LEAVES:
        words = say(
            "This tree has {leaves}, which is too many to read. For a smaller one, add {fix}.",
            leaves=n_leaves(solution.tree.n_leaves),
            fix=_cure(solution),
        )
        notes.append(words)
    return solution


def prunes_on_rows(problem: Problem) -> bool:
    return problem.prune in ("rep", "ccp") and not problem.pruning.keys() & {"alpha", "folds"}


def _target(whole: pd.DataFrame, options: Options, notes: list[str]) -> Name:
    weights = whole.attrs.get("weights")
    target = target_of(whole, options.target, weights)
    others = [name for name in whole if name not in (target, weights)]
    if not others:
        raise refusal(
            "Only one column was found, '{name}', and a tree needs another to ask about. "
            "If the separator was missed, name it, as in {fix}.",
            name=str(target)[:40],
            fix=options.spell("separator", ":"),
        )
    if options.target is not None:
        return target
    if whole[target].isna().mean() > MOSTLY:
        raise refusal(
            "The last column, '{name}', is mostly empty. Name the target, as in {fix}.",
            name=target,
            fix=options.spell("target", others[-1]),
        )
    fix = options.spell("target", min(reversed(others), key=lambda n: whole[n].nunique() != 2))
    notes.append(
        say("The target is the last column, '{name}'. For another: {fix}.", name=target, fix=fix)
    )
    return target


def _cure(solution: Solution) -> str:
    """One option that is sure to give a tree that can be read."""
    problem, tree = solution.problem, solution.tree
    if problem.algorithm == "j48":
        growth: dict[str, Any] = problem.growth | {"min_leaf": int(tree.recipe.min_leaf)}
        smaller: Tree = tree
        while smaller.n_leaves > MANY_LEAVES:
            growth["min_leaf"] += 1 + growth["min_leaf"] // 2
            smaller = builder(problem)(solution.training, **growth)
            if problem.prune == "ebp":
                smaller = PRUNERS["ebp"](smaller, **problem.pruning).tree
        return f"--min-leaf {growth['min_leaf']}"
    if len(tree.root.children) > READABLE:  # a budget would leave nothing but the root
        return f"--branches groupings --max-leaves {READABLE}"
    return f"--max-leaves {READABLE}"
