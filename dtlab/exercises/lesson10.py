"""Write it yourself. Each check tries the student's function on several tables."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from math import log, log2
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..core import criteria, measures
from ..core.criteria import Numbers
from ..core.tables import Name, Value
from ..readable import Row
from ..render.svg import Picture
from ..wording import fixed, listing, say
from . import quantities
from .judging import Wrong, insist, is_near, slips_behind
from .own_id3 import Measure, check_growth, local_table, run_explained
from .question import Question, Slips, Worked, by_rule, number
from .slips import slip_named

Ask = Callable[[np.ndarray], Question]  # about a split with these counts
NESTED = {"a": {"x": "p", "y": {"b": {"x": "q", "y": "r", "z": {"c": {"x": "p", "y": "q"}}}}}}


def _agree(case: str, got: Any, question: Question) -> None:
    """Later steps compare these results, so here a rounded one will not do."""
    insist(isinstance(got, Real), say("It should return a number, not {got!r}.", got=got))
    got, right = float(got), question.right[0]
    if is_near(got, right, 1e-12, rounded=False):
        return
    guesses = slips_behind(replace(question, within=1e-9), got, rounded=False)
    if is_near(got, right, 1e-3, rounded=False):
        guesses.append(say("Do not round, and add nothing inside the logarithm."))
    advice = slip_named(guesses[0]) if guesses else ""
    facts = {"case": case, "got": fixed(got), "right": fixed(right), "advice": advice}
    raise Wrong(say("For {case} you return {got}; it should be {right}. {advice}", **facts).strip())


def _entropy_slips(labels: list[Value]) -> Slips:
    counts, n = Counter(labels), len(labels)
    terms = {label: count / n * log2(n / count) for label, count in counts.items()}
    first, last = terms[labels[0]], terms[list(counts)[-1]]
    return {
        **quantities.entropy(labels).slips,
        say("That is only the first term. Is the return inside the loop?"): first,
        say("That is only the last term. Add the terms up as you go."): last,
        say("Take one term for each class, not for each row."): sum(terms[x] for x in labels),
        say("Multiply each log₂ p by its p."): sum(log2(n / c) for c in counts.values()),
        say("Each p is a count divided by len(labels)."): [
            -sum(c / divisor * log2(c / divisor) for c in counts.values())
            for divisor in (1, len(counts), 16)
        ],
        _outside(): criteria.entropy([7, 9]),
    }


def _outside() -> str:
    return say("That is the answer for the whole table. Use the argument that is passed in.")


@by_rule
def exercise_1(answer: Any) -> str:
    yes, no = say("yes"), say("no")
    any_label = say("Count whichever labels occur, not just yes and no.")
    cases: list[list[Value]] = [[yes, yes, no], ["a", "b", "c", "c"], [yes, yes], [1, 2, 3, 4, 4]]
    for labels in cases:
        got = run_explained(
            answer,
            labels,
            ValueError=say("log₂ 0 has no value. Count only labels that occur, and divide with /."),
            ZeroDivisionError=any_label,
        )
        slips = {**_entropy_slips(labels), any_label: [] if yes in labels else 0}
        _agree(str(labels), got, number(measures.entropy(map(str, labels)), slips))
    return say("It handles two classes, many classes and a pure set.")


@by_rule
def exercise_2(answer: Any) -> str:
    bank = local_table("bank_loan")
    for table in (bank, bank.tail(9)):
        for column in table.columns[:-1]:
            _check_groups(run_explained(answer, table.to_dict("records"), column), table, column)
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


def _score_cases(answer: Any, ask: Ask, **advice: str) -> None:
    """The whole table, a part of it in which one column is constant, and another table."""
    bank = local_table("bank_loan")
    for table in (bank, bank.head(5), local_table("weekend")):
        for column in table.columns[:-1]:
            counts = pd.crosstab(table[column], table.iloc[:, -1])
            branches = counts.loc[table[column].unique()].to_numpy().astype(float)  # as first met
            case = say("'{column}' on a table of {n} rows", column=column, n=len(table))
            got = run_explained(
                answer, table.to_dict("records"), column, table.columns[-1], **advice
            )
            _agree(case, got, ask(branches))


def _fall(branches: np.ndarray, impurity: Callable[[ArrayLike], Numbers]) -> Worked:
    before, each, sizes = impurity(branches.sum(axis=0)), impurity(branches), branches.sum(axis=1)
    weighted = criteria.shares(sizes) * each
    after, whole = weighted.sum(), impurity([9, 7])
    slips = {
        "unweighted": before - each.mean(),
        "summed": before - each.sum(),
        say("That is what is left after the split. Subtract it from the start."): after,
        say("The subtraction is the wrong way round."): after - before,
        say("The branches are added on. Subtract them."): before + after,
        say("Start from the node's own impurity, and subtract the branches from it."): -after,
        say("A weight is a share: divide by len(rows)."): before - sizes @ each,
        say("That is only the first term. Is the return inside the loop?"): before - weighted[0],
        say("The branches count for nothing. Do you take their labels, row[target]?"): before,
        say("Nothing has changed. Check the impurity, and use each group's own rows."): 0,
        say("Divide by len(rows), not by 16."): before - sizes @ each / 16,
        say("Start from these rows, not from the whole table."): whole - after,
        "natural_log": (before - after) * log(2),
    }
    return Worked(before - after, slips)


@by_rule
def exercise_3(answer: Any) -> str:
    _score_cases(answer, lambda branches: number(_fall(branches, criteria.entropy)))
    return say("It works on the whole table, on a part of it, and on another table.")


def _plain(table: pd.DataFrame) -> tuple[Any, ...]:
    return table.to_dict("records"), list(table.columns[:-1]), table.columns[-1]


def _grown(answer: Any, *arguments: Any) -> Any:
    stuck = say("Did it find no best column? There may be none left, or every score may be 0.")
    return run_explained(
        answer, *arguments, ValueError=stuck, KeyError=stuck, UnboundLocalError=stuck
    )


@by_rule
def exercise_4(answer: Any) -> tuple[str, Picture]:
    def grown_by(measure: Measure) -> Picture:
        def score(rows: list[Row], column: Name, target: Name) -> float:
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


@by_rule
def exercise_5(answer: Any) -> str:
    digits = {"a": {"x": 0, "y": 1}}
    cases = [("p", "xxx", "p"), (NESTED, "xxx", "p"), (NESTED, "yzy", "q"), (NESTED, "yyx", "r")]
    for tree, values, right in [*cases, (NESTED, "ywx", "?"), (digits, "xxx", 0)]:
        row, advice = dict(zip("abc", values, strict=True)), {}
        if right == "?":
            advice["KeyError"] = say("A value with no branch raises KeyError. Return default.")
        elif tree is digits:
            advice["TypeError"] = advice["AttributeError"] = _any_label()
        got = run_explained(answer, tree, row, "?", **advice)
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


@by_rule
def exercise_6(answer: Any) -> str:
    def ask(branches: np.ndarray) -> Question:
        gain, q = criteria.information_gain(branches), criteria.entropy(branches.sum(axis=1))
        if not q:
            return number(0, {no_q: 1})
        even = gain / log2(len(branches))
        slips = {
            "over_entropy": gain / criteria.entropy(branches.sum(axis=0)),
            "gain_for_ratio": gain,
            say("That is Q(A). Now divide the gain by it."): q,
            say("That multiplies by Q(A). Divide by it."): gain * q,
            say("The fraction is upside down: the gain goes on top."): q / (gain or 1),
            say("For Q(A), list the column's value in every row, repeats included."): even,
        }
        return number(gain / q, slips)

    no_q = say("A column with one value has Q = 0. Return 0 for it.")
    _score_cases(answer, ask, ZeroDivisionError=no_q)
    return say("It also copes with a column that has one value.")


@by_rule
def exercise_7(answer: Any) -> tuple[str, Picture]:
    bare = say("Give grow its four arguments. The last is gain_ratio itself, without brackets.")
    picture = check_growth(
        lambda table: run_explained(answer, *_plain(table), TypeError=bare), measures.gain_ratio
    )
    return say("Here is your C4.5 tree. On this table it is the same as ID3's."), picture


@by_rule
def exercise_8(answer: Any) -> str:
    cases = [
        ("p", 1, say("A label on its own is one leaf.")),
        ({"a": {"x": "p", "y": "p"}}, 2, say("Add up the subtrees, and nothing for the node.")),
        (NESTED, 5, say("Call your function on each subtree, not on its key.")),
    ]
    for tree, right, advice in cases:
        facts = {"tree": tree, "got": run_explained(answer, tree), "right": right, "advice": advice}
        insist(
            facts["got"] == right,
            say("{tree!r} has {right}, but you count {got}. {advice}", **facts),
        )
    return say("Nearly every function on trees has this shape.")


@by_rule
def exercise_9(answer: Any) -> str:
    def ask(branches: np.ndarray) -> Question:
        worked = _fall(branches, criteria.gini)
        sign = say("The sign is wrong. Gini is 1 − Σp², and the node's own comes first.")
        slips = {"entropy_for_gini": criteria.information_gain(branches), sign: -worked.right}
        return number(worked, slips)

    _score_cases(answer, ask)
    return say("The largest fall in Gini is the smallest Gini index.")
