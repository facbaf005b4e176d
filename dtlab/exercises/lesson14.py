"""From one tree to many. Each check tries the student's ensemble on two small tables."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.algorithms import regression_tree
from ..core.criteria import Floats
from ..data.bundled import load
from ..wording import say
from .cases import Case, try_cases
from .question import Question, by_rule, number

# Four rows come before the ten, so that a failure can be worked through by hand.
FOUR = pd.DataFrame(
    {"x": [1, 2, 3, 4], "z": [3, 1, 4, 2], "y": [2.0, 4, 10, 20]}, index=range(1, 5)
)
FOUR_DRAWS = [[1, 1, 2, 3], [2, 3, 4, 4]]
DRAWS = [
    [1, 1, 1, 2, 4, 7, 7, 8, 9, 9],
    [2, 3, 3, 5, 5, 6, 6, 6, 10, 10],
    [1, 3, 4, 4, 5, 8, 8, 8, 9, 10],
]
NEW = pd.DataFrame({"x": [1.2, 3.3, 6.2, 8.8], "z": [9.1, 2.2, 7.4, 3.6]})
WITHIN = 1e-5


def _points() -> pd.DataFrame:
    return load("least_squares").assign(z=[2, 1, 3, 5, 4, 7, 6, 8, 10, 9])[["x", "z", "y"]]


def _answers(rows: pd.DataFrame, **limits: Any) -> Floats:
    return regression_tree(rows, **limits).predict(NEW).to_numpy()


def _case(rows: pd.DataFrame, right: Floats, slips: dict[str, Floats], **second: Any) -> Case:
    """`second` is the function's second argument, under its name."""
    [(name, value)] = second.items()
    facts = {"rows": rows.to_dict("list"), "new": NEW[rows.columns[:-1]].to_dict("list")}
    words = say(
        "rows = {rows} (numbered from 1), {name} = {value} and new = {new}",
        name=name,
        value=value,
        **facts,
    )
    return Case(words, [rows, value, NEW], right, slips)


def _lone_trees(each: list[Floats]) -> dict[str, Floats]:
    return {
        say("That is the first tree alone. Is the return inside the loop?"): each[0],
        say("That is the last tree alone. Add the answers up as you go."): each[-1],
    }


def _averaging_slips(each: list[Floats], rows: pd.DataFrame) -> dict[str, Floats]:
    return _lone_trees(each) | {
        say("That is the sum. Divide by the number of trees."): np.sum(each, axis=0),
        say("Each tree must be grown on its own draw, not on all the rows."): _answers(rows),
    }


def exercise_1() -> Question:
    slips = {
        say("That is the chance of missing it in one draw. There are ten."): 0.9,
        say("That is the chance that the row is drawn at least once."): 1 - 0.9**10,
        say("That is the limit for a very large table. Here there are ten rows."): np.exp(-1),
    }
    praise = say("So each tree misses about a third of the rows, and can be tested on them.")
    return number(0.9**10, slips, praise=praise)


@by_rule
def exercise_2(answer: Any) -> str:
    cases = []
    for points, draws in [(FOUR, FOUR_DRAWS), (_points(), DRAWS)]:
        rows = points.drop(columns="z")
        each = [_answers(rows.loc[draw]) for draw in draws]
        cases.append(_case(rows, np.mean(each, axis=0), _averaging_slips(each, rows), draws=draws))
    try_cases(answer, cases, within=WITHIN)
    return say("That is all there is to bagging.")


@by_rule
def exercise_3(answer: Any) -> str:
    cases = []
    for rows, numbers in [(FOUR, FOUR_DRAWS), (_points(), DRAWS)]:
        draws = list(zip(numbers, [["z"], ["x"], ["z"]], strict=False))
        each = [_answers(rows.loc[draw, [*columns, "y"]]) for draw, columns in draws]
        bagged = np.mean([_answers(rows.loc[draw]) for draw in numbers], axis=0)
        slips = {say("Those trees saw every column. Give each only its own, with y last."): bagged}
        slips |= _averaging_slips(each, rows)
        cases.append(_case(rows, np.mean(each, axis=0), slips, draws=draws))
    try_cases(answer, cases, within=WITHIN)
    return say("A forest is bagging in which the trees are also kept from copying each other.")


@by_rule
def exercise_4(answer: Any) -> str:
    cases = []
    for points, most in [(FOUR, 2), (_points(), 4)]:
        rows = points.drop(columns="z")
        left, each = rows.copy(), []
        for rounds in range(1, most + 1):
            each.append(_answers(left, max_depth=1))
            left["y"] -= regression_tree(left, max_depth=1).predict(left)
            slips = _lone_trees(each) | {
                say("Boosting adds its trees up. It does not average them."): np.mean(each, axis=0),
                say("Every stump saw the same y. Fit the next to what is left."): rounds * each[0],
                say("Each tree should be a stump: max_depth=1."): _answers(rows),
            }
            cases.append(_case(rows, np.sum(each, axis=0), slips, rounds=rounds))
    try_cases(answer, cases, within=WITHIN)
    return say("Add a small step size, and you have gradient boosting.")
