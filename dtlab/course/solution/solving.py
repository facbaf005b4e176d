"""From a file to a tree: read it, grow and prune."""

import pandas as pd

from ...core.tables import Name, target_of
from ...data.reading import read
from ...data.reading.options import Options
from ...data.reading.roles import with_target
from ...wording import listing, refusal, say
from .held_out import hold_out, validation_rows, with_validation_file
from .hints import MOSTLY, about_size, about_targets, could_be_target
from .method import PRUNERS, builder, settled
from .problem import Problem, Solution


def solve(problem: Problem) -> Solution:
    problem = with_validation_file(problem)
    whole, notes = read(problem.path, problem.reading, keep_unanswered=True)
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
    problem, training, validation = hold_out(settled(problem, table, notes), table, notes)
    unpruned = grown = builder(problem)(training, **problem.growth)
    if problem.validation:
        problem, validation = validation_rows(problem, grown, notes)
    pruning = None
    if problem.prune == "pre":
        grown = builder(problem)(training, validation=validation, **problem.growth)
    elif problem.prune:
        rows = [validation] if prunes_on_rows(problem) else []
        pruning = PRUNERS[problem.prune](grown, *rows, **problem.pruning)
    asked = [name for name in table.columns[:-1] if name != table.attrs.get("weights")]
    unanswered = whole.loc[whole[target].isna(), asked]
    solution = Solution(problem, table, unanswered, validation, notes, unpruned, grown, pruning)
    notes += about_size(solution)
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
    facts = {"name": target, "hint": about_targets(whole[others])}
    if not could_be_target(whole[target]):
        raise refusal("The last column, '{name}', is mostly empty or never varies. {hint}", **facts)
    notes.append(say("The target is the last column, '{name}'. {hint}", **facts))
    return target
