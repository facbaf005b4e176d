"""Write it yourself. Each check tries the student's function on several tables."""

from collections.abc import Callable
from math import log
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from .. import criteria, measures
from ..bundled import load
from ..from_dict import tree_from_dict
from ..render.svg import Picture, draw
from ..wording import fixed, language, listing, say
from .judge import Mistakes, Wrong, call, insist
from .lesson03 import slips

Measure = Callable[[pd.DataFrame, Any], float]
NESTED = {"a": {"x": "p", "y": {"b": {"x": "q", "y": "r", "z": {"c": {"x": "p", "y": "q"}}}}}}


def _table(name: str) -> pd.DataFrame:
    return load(name, language())


def _agree(case: str, got: Any, right: float, mistakes: Mistakes) -> None:
    insist(isinstance(got, Real), say("It should return a number, not {got!r}.", got=got))
    if abs(got - right) < 1e-12:
        return
    guesses = [message for wrong, message in mistakes if abs(got - wrong) < 1e-9]
    if abs(got - right) < 1e-3:
        guesses.append(say("Do not round, and add nothing inside the logarithm."))
    facts = {"case": case, "got": fixed(got), "right": fixed(right), "advice": "".join(guesses[:1])}
    raise Wrong(say("For {case} you return {got}; it should be {right}. {advice}", **facts))


def exercise_1(answer: Any) -> str:
    for labels in (["yes", "yes", "no"], ["a", "b", "c", "c"], ["yes", "yes"], [1, 2, 3, 4, 4]):
        right = measures.entropy(labels)
        mistakes = [*slips(right), (measures.gini(labels), say("That is Gini, not entropy."))]
        if len(set(labels)) > 2:
            mistakes.append((0, say("Count whichever labels occur, not just yes and no.")))
        _agree(str(labels), call(answer, labels), right, mistakes)
    return say("It handles two classes, many classes and a pure set.")


def exercise_2(answer: Any) -> str:
    table = _table("bank_loan")
    for column in table.columns[:-1]:
        got = call(answer, table.to_dict("records"), column)
        right = {value: group.to_dict("records") for value, group in table.groupby(column)}
        insist(isinstance(got, dict), say("Return a dictionary from each value to its rows."))
        insist(set(got) == set(right), say("The keys should be: {values}.", values=listing(right)))
        for value, rows in right.items():
            insist(
                isinstance(got[value], list) and len(got[value]) == len(rows),
                say(
                    "'{value}' should have a list of {n} rows. Do you append each one?",
                    value=value,
                    n=len(rows),
                ),
            )
            insist(
                got[value] == rows, say("Each list should hold whole rows, unchanged and in order.")
            )
    return say("Every row lands in exactly one group.")


def _score_cases(answer: Any, judge: Callable[[np.ndarray], tuple[float, Mistakes]]) -> None:
    """The whole table, a part of it in which one column is constant, and another table."""
    bank = _table("bank_loan")
    for table in (bank, bank.head(5), _table("weekend")):
        for column in table.columns[:-1]:
            branches = pd.crosstab(table[column], table.iloc[:, -1]).to_numpy().astype(float)
            case = say("'{column}' on a table of {n} rows", column=column, n=len(table))
            got = call(answer, table.to_dict("records"), column, table.columns[-1])
            _agree(case, got, *judge(branches))


def _fall(branches: np.ndarray, impurity: Callable[[Any], Any]) -> tuple[float, Mistakes]:
    before, each, sizes = impurity(branches.sum(axis=0)), impurity(branches), branches.sum(axis=1)
    after = criteria.shares(sizes) @ each
    return before - after, [
        (before - each.mean(), say("That is a plain mean. Weight each branch by its rows.")),
        (before - each.sum(), say("The branches need weights before they are added.")),
        (after, say("That is what is left after the split. Subtract it from the start.")),
        (after - before, say("The subtraction is the wrong way round.")),
        (before - sizes @ each / 16, say("Divide by len(rows), not by 16.")),
        (impurity([9, 7]) - after, say("Start from these rows, not from the whole table.")),
        ((before - after) * log(2), say("That uses the natural logarithm. Bits need log₂.")),
    ]


def exercise_3(answer: Any) -> str:
    _score_cases(answer, lambda branches: _fall(branches, criteria.entropy))
    return say("It works on the whole table, on a part of it, and on another table.")


def _check_growth(grow: Callable[[pd.DataFrame], Any], measure: Measure) -> Picture:
    """Any tied column is accepted. Gives the picture of the bank's tree."""
    bank, cold = _table("bank_loan"), _table("cold")
    close = cold.copy()  # one label flipped, so that gain and gain ratio disagree at the root
    close.loc[4, close.columns[-1]] = close.iloc[:, -1].loc[2]
    for table in (bank, cold, close, bank.iloc[:, [0, 3, 4]]):
        _check_node(grow(table), table, measure)
    return draw(tree_from_dict(grow(bank), bank))


def _check_node(node: Any, table: pd.DataFrame, measure: Measure) -> None:
    columns, counts = table.columns[:-1], table.iloc[:, -1].value_counts()
    if not isinstance(node, dict):
        useful = len(counts) > 1 and any(table[column].nunique() > 1 for column in columns)
        insist(
            not useful,
            say("It stops at mixed rows that could be split. Did a shared list lose a column?"),
        )
        insist(
            node in list(counts.index[counts == counts.max()]),
            say(
                "A leaf says {node!r}, but should give the commonest label of its rows.", node=node
            ),
        )
        return
    insist(len(counts) > 1, say("It splits rows that all have one label. Test for that first."))
    shaped = len(node) == 1 and all(isinstance(branches, dict) for branches in node.values())
    insist(shaped, say("An inner node must have the form {{column: {{value: subtree}}}}."))
    ((chosen, branches),) = node.items()
    insist(
        chosen in columns, say("'{name}' is not among the columns left at that node.", name=chosen)
    )
    scores = pd.Series({column: measure(table, column) for column in columns})
    if scores[chosen] < scores.max() - 1e-9:
        advice = say("Do you use the right score, on this node's rows, with all of its columns?")
        if scores[chosen] == scores.min():
            advice = say(
                "That is the lowest score. Take the highest, and check that no column was lost."
            )
        facts = {"n": len(table), "chosen": chosen, "best": scores.idxmax(), "advice": advice}
        raise Wrong(
            say(
                "At a node of {n} rows it takes '{chosen}', but '{best}' scores more. {advice}",
                **facts,
            )
        )
    for value, group in table.groupby(chosen):
        insist(value in branches, say("There is no branch for '{value}'.", value=value))
        _check_node(branches[value], group.drop(columns=chosen), measure)


def _plain(table: pd.DataFrame) -> tuple[Any, ...]:
    return table.to_dict("records"), list(table.columns[:-1]), table.columns[-1]


def exercise_4(answer: Any) -> tuple[str, Picture]:
    def score(rows: Any, column: Any, target: Any) -> float:
        return measures.information_gain(pd.DataFrame(rows), column, target)

    picture = _check_growth(
        lambda table: call(answer, *_plain(table), score), measures.information_gain
    )
    return say("Here is the tree that your code grew."), picture


def exercise_5(answer: Any) -> str:
    cases = [("p", "xxx", "p"), (NESTED, "xxx", "p"), (NESTED, "yzy", "q"), (NESTED, "yyx", "r")]
    for tree, values, right in [*cases, (NESTED, "ywx", "default")]:
        row = dict(zip("abc", values, strict=True))
        try:
            got = call(answer, tree, row, "default")
        except Wrong as wrong:
            if isinstance(wrong.__cause__, KeyError) and right == "default":
                raise Wrong(
                    say("A value with no branch raises KeyError. Return default.")
                ) from None
            raise
        insist(
            not isinstance(got, dict),
            say("It returns a subtree. Keep going until you reach a label."),
        )
        facts = {"tree": tree, "row": row, "got": got, "right": right}
        insist(got == right, say("For {row} in {tree} you return {got!r}, not {right!r}.", **facts))
    return say("It follows short paths and long ones, and survives a new value.")


def exercise_6(answer: Any) -> str:
    def judge(branches: np.ndarray) -> tuple[float, Mistakes]:
        gain, q = criteria.information_gain(branches), criteria.entropy(branches.sum(axis=1))
        before = criteria.entropy(branches.sum(axis=0))
        return gain / q if q else 0, [
            (gain / before, say("That divides by H(D). The divisor is Q(A).")),
            (gain, say("That is the gain. Divide it by Q(A).")),
            (q, say("That is Q(A). Now divide the gain by it.")),
        ]

    try:
        _score_cases(answer, judge)
    except Wrong as wrong:
        if isinstance(wrong.__cause__, ZeroDivisionError):
            raise Wrong(say("A column with one value has Q = 0. Return 0 for it.")) from None
        raise
    return say("It also copes with a column that has one value.")


def exercise_7(answer: Any) -> tuple[str, Picture]:
    picture = _check_growth(lambda table: call(answer, *_plain(table)), measures.gain_ratio)
    return say("Here is your C4.5 tree. On this table it is the same as ID3's."), picture


def exercise_8(answer: Any) -> str:
    for tree, right in (("p", 1), ({"a": {"x": "p", "y": "p"}}, 2), (NESTED, 5)):
        facts = {"tree": tree, "got": call(answer, tree), "right": right}
        insist(facts["got"] == right, say("{tree!r} has {right}, but you count {got}.", **facts))
    return say("Nearly every function on trees has this shape.")


def exercise_9(answer: Any) -> str:
    _score_cases(answer, lambda branches: _fall(branches, criteria.gini))
    return say("The largest fall in Gini is the smallest Gini index.")
