"""Write it yourself. Each check tries the student's function on several tables."""

from collections import Counter
from collections.abc import Callable
from math import log, log2
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from .. import criteria, measures
from ..render.svg import Picture
from ..wording import fixed, listing, say
from .judge import Mistakes, Wrong, insist
from .lesson03 import slips
from .own_id3 import Measure, check_growth, local_table, run

Judge = Callable[[np.ndarray], tuple[float, Mistakes]]
NESTED = {"a": {"x": "p", "y": {"b": {"x": "q", "y": "r", "z": {"c": {"x": "p", "y": "q"}}}}}}


def _agree(case: str, got: Any, right: float, mistakes: Mistakes) -> None:
    insist(isinstance(got, Real), say("It should return a number, not {got!r}.", got=got))
    if abs(got - right) < 1e-12:
        return
    guesses = [message for wrong, message in mistakes if abs(got - wrong) < 1e-9]
    if abs(got - right) < 1e-3:
        guesses.append(say("Do not round, and add nothing inside the logarithm."))
    facts = {"case": case, "got": fixed(got), "right": fixed(right), "advice": "".join(guesses[:1])}
    raise Wrong(say("For {case} you return {got}; it should be {right}. {advice}", **facts).strip())


def _entropy_slips(labels: list[Any]) -> Mistakes:
    counts, n = Counter(labels), len(labels)
    terms = {label: count / n * log2(n / count) for label, count in counts.items()}
    first, last = terms[labels[0]], terms[list(counts)[-1]]
    shares = say("Each p is a count divided by len(labels).")
    return [
        *slips(measures.entropy(labels)),
        (measures.gini(labels), say("That is Gini, not entropy.")),
        (first, say("That is only the first term. Is the return inside the loop?")),
        (last, say("That is only the last term. Add the terms up as you go.")),
        (sum(terms[x] for x in labels), say("Take one term for each class, not for each row.")),
        (sum(log2(n / c) for c in counts.values()), say("Multiply each log₂ p by its p.")),
        *(
            (-sum(c / divisor * log2(c / divisor) for c in counts.values()), shares)
            for divisor in (1, len(counts), 16)
        ),
        (measures.entropy([0] * 7 + [1] * 9), _outside()),
    ]


def _outside() -> str:
    return say("That is the answer for the whole table. Use the argument that is passed in.")


def exercise_1(answer: Any) -> str:
    yes, no = say("yes"), say("no")
    any_label = say("Count whichever labels occur, not just yes and no.")
    cases: list[list[Any]] = [[yes, yes, no], ["a", "b", "c", "c"], [yes, yes], [1, 2, 3, 4, 4]]
    for labels in cases:
        got = run(
            answer,
            labels,
            ValueError=say("log₂ 0 has no value. Count only labels that occur, and divide with /."),
            ZeroDivisionError=any_label,
        )
        mistakes = [*_entropy_slips(labels)]
        if yes not in labels:
            mistakes.append((0, any_label))
        _agree(str(labels), got, measures.entropy(labels), mistakes)
    return say("It handles two classes, many classes and a pure set.")


def exercise_2(answer: Any) -> str:
    bank = local_table("bank_loan")
    for table in (bank, bank.tail(9)):
        for column in table.columns[:-1]:
            _check_groups(run(answer, table.to_dict("records"), column), table, column)
    return say("Every row lands in exactly one group.")


def _check_groups(got: Any, table: pd.DataFrame, column: str) -> None:
    right = {value: group.to_dict("records") for value, group in table.groupby(column)}
    insist(isinstance(got, dict), say("Return a dictionary from each value to its rows."))
    lists = all(isinstance(rows, list) for rows in got.values())
    insist(lists, say("Each value should lead to a list of rows."))
    if len(got) > 1:
        shared = len({id(rows) for rows in got.values()}) == 1
        insist(not shared, say("All the keys share one list. Make a new list for each."))
    insist(sum(map(len, got.values())) != 16 or len(table) == 16, _outside())
    insist(len(got) != 1, say("There is only one group. Is the return inside the loop?"))
    facts = {"column": column, "values": listing(right)}
    insist(set(got) == set(right), say("For '{column}' the keys should be: {values}.", **facts))
    for value, rows in right.items():
        insist(
            len(got[value]) == len(rows),
            say(
                "'{value}' should have a list of {n} rows. Do you append each one?",
                value=value,
                n=len(rows),
            ),
        )
        insist(got[value] == rows, say("Each list should hold whole rows, unchanged and in order."))


def _score_cases(answer: Any, judge: Judge, **advice: str) -> None:
    """The whole table, a part of it in which one column is constant, and another table."""
    bank = local_table("bank_loan")
    for table in (bank, bank.head(5), local_table("weekend")):
        for column in table.columns[:-1]:
            counts = pd.crosstab(table[column], table.iloc[:, -1])
            branches = counts.loc[table[column].unique()].to_numpy().astype(float)  # as first met
            case = say("'{column}' on a table of {n} rows", column=column, n=len(table))
            got = run(answer, table.to_dict("records"), column, table.columns[-1], **advice)
            _agree(case, got, *judge(branches))


def _fall(branches: np.ndarray, impurity: Callable[[Any], Any]) -> tuple[float, Mistakes]:
    before, each, sizes = impurity(branches.sum(axis=0)), impurity(branches), branches.sum(axis=1)
    after = criteria.shares(sizes) @ each
    return before - after, [
        (before - each.mean(), say("That is a plain mean. Weight each branch by its rows.")),
        (before - each.sum(), say("The branches need weights before they are added.")),
        (after, say("That is what is left after the split. Subtract it from the start.")),
        (after - before, say("The subtraction is the wrong way round.")),
        (before + after, say("The branches are added on. Subtract them.")),
        (-after, say("Start from the node's own impurity, and subtract the branches from it.")),
        (before - sizes @ each, say("A weight is a share: divide by len(rows).")),
        (
            before - criteria.shares(sizes)[0] * each[0],
            say("That is only the first term. Is the return inside the loop?"),
        ),
        (before, say("The branches count for nothing. Do you take their labels, row[target]?")),
        (0, say("Nothing has changed. Check the impurity, and use each group's own rows.")),
        (before - sizes @ each / 16, say("Divide by len(rows), not by 16.")),
        (impurity([9, 7]) - after, say("Start from these rows, not from the whole table.")),
        ((before - after) * log(2), say("That uses the natural logarithm. Bits need log₂.")),
    ]


def exercise_3(answer: Any) -> str:
    _score_cases(answer, lambda branches: _fall(branches, criteria.entropy))
    return say("It works on the whole table, on a part of it, and on another table.")


def _plain(table: pd.DataFrame) -> tuple[Any, ...]:
    return table.to_dict("records"), list(table.columns[:-1]), table.columns[-1]


def _grown(answer: Any, *arguments: Any) -> Any:
    stuck = say("Did it find no best column? There may be none left, or every score may be 0.")
    return run(answer, *arguments, ValueError=stuck, KeyError=stuck, UnboundLocalError=stuck)


def exercise_4(answer: Any) -> tuple[str, Picture]:
    def grown_by(measure: Measure) -> Picture:
        def score(rows: Any, column: Any, target: Any) -> float:
            return measure(pd.DataFrame(rows), column, target)

        return check_growth(lambda table: _grown(answer, *_plain(table), score), measure)

    picture = grown_by(measures.information_gain)
    try:
        grown_by(measures.gain_ratio)
    except Wrong:
        raise Wrong(
            say("It is right for gain only. Call score, not gain, and pass score to the children.")
        ) from None
    return say("Here is the tree that your code grew."), picture


def exercise_5(answer: Any) -> str:
    digits = {"a": {"x": 0, "y": 1}}
    cases = [("p", "xxx", "p"), (NESTED, "xxx", "p"), (NESTED, "yzy", "q"), (NESTED, "yyx", "r")]
    for tree, values, right in [*cases, (NESTED, "ywx", "?"), (digits, "xxx", 0)]:
        row, advice = dict(zip("abc", values, strict=True)), {}
        if right == "?":
            advice["KeyError"] = say("A value with no branch raises KeyError. Return default.")
        elif tree is digits:
            advice["TypeError"] = advice["AttributeError"] = _any_label()
        got = run(answer, tree, row, "?", **advice)
        insist(
            not isinstance(got, dict),
            say("It returns a subtree. Keep going until you reach a label."),
        )
        if got != right:
            insist(tree is not digits, _any_label())
            insist(right != "?", say("When a value has no branch, return the argument default."))
            insist(got != "?", say("It gives up too soon. The branches are in tree[column]."))
            facts = {"tree": tree, "row": row, "got": got, "right": right}
            raise Wrong(say("For {row} in {tree} you return {got!r}, not {right!r}.", **facts))
    return say("It follows short paths and long ones, and survives a new value.")


def _any_label() -> str:
    return say("A label may be a number, even 0. Anything that is not a dict is a leaf.")


def exercise_6(answer: Any) -> str:
    def judge(branches: np.ndarray) -> tuple[float, Mistakes]:
        gain, q = criteria.information_gain(branches), criteria.entropy(branches.sum(axis=1))
        before = criteria.entropy(branches.sum(axis=0))
        if not q:
            return 0, [(1, no_q)]
        return gain / q, [
            (gain / before, say("That divides by H(D). The divisor is Q(A).")),
            (gain, say("That is the gain. Divide it by Q(A).")),
            (q, say("That is Q(A). Now divide the gain by it.")),
            (gain * q, say("That multiplies by Q(A). Divide by it.")),
            (q / (gain or 1), say("The fraction is upside down: the gain goes on top.")),
            (
                gain / log2(len(branches)),
                say("For Q(A), list the column's value in every row, repeats included."),
            ),
        ]

    no_q = say("A column with one value has Q = 0. Return 0 for it.")
    _score_cases(answer, judge, ZeroDivisionError=no_q)
    return say("It also copes with a column that has one value.")


def exercise_7(answer: Any) -> tuple[str, Picture]:
    bare = say("Give grow its four arguments. The last is gain_ratio itself, without brackets.")
    picture = check_growth(
        lambda table: run(answer, *_plain(table), TypeError=bare), measures.gain_ratio
    )
    return say("Here is your C4.5 tree. On this table it is the same as ID3's."), picture


def exercise_8(answer: Any) -> str:
    cases = [
        ("p", 1, say("A label on its own is one leaf.")),
        ({"a": {"x": "p", "y": "p"}}, 2, say("Add up the subtrees, and nothing for the node.")),
        (NESTED, 5, say("Call your function on each subtree, not on its key.")),
    ]
    for tree, right, advice in cases:
        facts = {"tree": tree, "got": run(answer, tree), "right": right, "advice": advice}
        insist(
            facts["got"] == right,
            say("{tree!r} has {right}, but you count {got}. {advice}", **facts),
        )
    return say("Nearly every function on trees has this shape.")


def exercise_9(answer: Any) -> str:
    def judge(branches: np.ndarray) -> tuple[float, Mistakes]:
        right, mistakes = _fall(branches, criteria.gini)
        return right, [
            (criteria.information_gain(branches), say("That still uses entropy. Use 1 − Σp².")),
            (-right, say("The sign is wrong. Gini is 1 − Σp², and the node's own comes first.")),
            *mistakes,
        ]

    _score_cases(answer, judge)
    return say("The largest fall in Gini is the smallest Gini index.")
