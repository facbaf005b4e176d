"""From one tree to many. Each check tries the student's ensemble on the ten points."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.algorithms import regression_tree
from ..core.criteria import Floats
from ..data.bundled import load
from ..wording import fixed, listing, say
from .judging import Wrong, call, insist
from .question import Question, by_rule, number

DRAWS = [
    [1, 1, 1, 2, 4, 7, 7, 8, 9, 9],
    [2, 3, 3, 5, 5, 6, 6, 6, 10, 10],
    [1, 3, 4, 4, 5, 8, 8, 8, 9, 10],
]
NEW = pd.DataFrame({"x": [1.2, 3.3, 6.2, 8.8], "z": [9.1, 2.2, 7.4, 3.6]})


def _points() -> pd.DataFrame:
    return load("least_squares").assign(z=[2, 1, 3, 5, 4, 7, 6, 8, 10, 9])[["x", "z", "y"]]


def _answers(rows: pd.DataFrame, **limits: Any) -> Floats:
    return regression_tree(rows, **limits).predict(NEW).to_numpy()


def _agree(got: Any, right: Floats, slips: dict[str, Floats]) -> None:
    fits = np.shape(got) == right.shape and np.asarray(got).dtype.kind in "fi"
    insist(fits, say("Return one number for each row of new, as tree.predict(new) does."))
    if not np.allclose(got, right):
        advice = next((words for words, wrong in slips.items() if np.allclose(got, wrong)), "")
        facts = {"got": listing(map(fixed, got)), "right": listing(map(fixed, right))}
        raise Wrong(f"{say('You predict {got}; it should be {right}.', **facts)} {advice}".strip())


def _averaging_slips(each: list[Floats], rows: pd.DataFrame) -> dict[str, Floats]:
    return {
        say("That is the sum. Divide by the number of trees."): np.sum(each, axis=0),
        say("That is the first tree alone. Is the return inside the loop?"): each[0],
        say("That is the last tree alone. Add the answers up as you go."): each[-1],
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
    rows = _points().drop(columns="z")
    for draws in (DRAWS, DRAWS[:2]):
        each = [_answers(rows.loc[draw]) for draw in draws]
        _agree(call(answer, rows, draws, NEW), np.mean(each, axis=0), _averaging_slips(each, rows))
    return say("That is all there is to bagging.")


@by_rule
def exercise_3(answer: Any) -> str:
    rows, draws = _points(), list(zip(DRAWS, [["z"], ["x"], ["z"]], strict=True))
    each = [_answers(rows.loc[draw, [*columns, "y"]]) for draw, columns in draws]
    bagged = np.mean([_answers(rows.loc[draw]) for draw in DRAWS], axis=0)
    slips = {say("Those trees saw every column. Give each only its own, with y last."): bagged}
    _agree(
        call(answer, rows, draws, NEW), np.mean(each, axis=0), slips | _averaging_slips(each, rows)
    )
    return say("A forest is bagging in which the trees are also kept from copying each other.")


@by_rule
def exercise_4(answer: Any) -> str:
    rows = _points().drop(columns="z")
    left, each = rows.copy(), []
    for rounds in range(1, 5):
        each.append(_answers(left, max_depth=1))
        left["y"] -= regression_tree(left, max_depth=1).predict(left)
        slips = {
            say("Boosting adds its trees up. It does not average them."): np.mean(each, axis=0),
            say("Every stump saw the same y. Fit the next to what is left."): rounds * each[0],
            say("That is the last tree alone. Add the answers up as you go."): each[-1],
            say("Each tree should be a stump: max_depth=1."): _answers(rows),
        }
        _agree(call(answer, rows, rounds, NEW), np.sum(each, axis=0), slips)
    return say("Add a small step size, and you have gradient boosting.")
