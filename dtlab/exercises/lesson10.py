"""Write it yourself. Each check tries the student's function on several tables."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import log2, nan
from typing import Any

import pandas as pd

from ..core import measures
from ..core.algorithms import id3
from ..core.tables import Name
from ..data.bundled import load
from ..readable import Row
from ..render.svg import Picture
from ..wording import language, listing, say
from . import functions, quantities
from .cases import Case, try_cases
from .functions import Formula, entropy_of, gini_of
from .judging import GaveNone, Wrong, insist
from .own_id3 import Measure, check_growth, local_table, run_explained
from .quantities import Values
from .question import Question, Worked, by_rule, ruled

NESTED = {"a": {"x": "p", "y": {"b": {"x": "q", "y": "r", "z": {"c": {"x": "p", "y": "q"}}}}}}
BANK_SHARES = [9 / 16, 7 / 16]


def _entropy(labels: Values) -> Worked:
    counts, n = list(Counter(labels).values()), len(labels)
    terms = [entropy_of([count / n]) for count in counts]
    slips = {
        _first_term(): terms[0],
        say("That is only the last term. Add the terms up as you go."): terms[-1],
        say("Multiply each log₂ p by its p."): sum(log2(n / count) for count in counts),
        say("Divide by len(labels), not by the number of classes."): entropy_of(
            count / len(counts) for count in counts
        ),
        say("Divide by len(labels), not by 16."): entropy_of(count / 16 for count in counts),
        _outside(): entropy_of(BANK_SHARES),
    }
    return functions.entropy(labels).plus(slips)


def _first_term() -> str:
    return say("That is only the first term. Is the return inside the loop?")


def _outside() -> str:
    return say("That is the answer for the whole table. Use the argument that is passed in.")


@by_rule
def exercise_1(answer: Any) -> str:
    yes, no = say("yes"), say("no")
    lists: list[Values] = [[yes, yes], [yes, yes, no], ["a", "a", "b"], [1, 1, 0]]
    lists += [["a", "b", "c", "c"], [2, 3, 4, 5, 5]]
    cases = [Case(str(labels), [labels], *_entropy(labels), {"labels": labels}) for labels in lists]
    try_cases(answer, cases, run_explained)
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


def _tables() -> Iterator[pd.DataFrame]:
    """Smallest first. The made-up ones differ in one thing at a time, which tells bugs apart."""
    yes, no, bank = say("yes"), say("no"), local_table("bank_loan")
    made_up: list[tuple[str, Values]] = [
        ("xx", [yes, no]),
        ("xxy", [yes, no, no]),
        ("xxyyy", [yes, no, yes, yes, no]),
        ("xxyyy", [1, 0, 1, 1, 0]),
        ("xxyyy", list("pqppq")),
        ("xxxyyyy", list("pqrppqr")),
        ("xxyyzzz", list("pqpqppq")),
    ]
    for values, labels in made_up:
        yield pd.DataFrame({"a": list(values), "b": labels})
    yield from (bank.head(5), local_table("weekend"), bank)


def _score_cases(work: Callable[[Values, Values], Worked]) -> Iterator[Case]:
    for table in _tables():
        *columns, target = table.columns
        for column in columns:
            given = {"values": table[column].tolist(), "labels": table[target].tolist()}
            words = say(
                "rows whose '{column}' is {values} and whose target, '{target}', is {labels}",
                column=column,
                target=target,
                **given,
            )
            arguments = table.to_dict("records"), column, target
            yield Case(words, arguments, *work(given["values"], given["labels"]), given)


def _fall(values: Values, labels: Values, formula: Formula) -> Worked:
    groups, before = quantities.branches(values, labels), functions.impurity(labels, formula).right
    each = [functions.impurity(group, formula).right for group in groups]
    left = functions.remainder(values, labels, formula).right
    slips = {
        "unweighted": before - sum(each) / len(each),
        "summed": before - sum(each),
        say("That is what is left after the split. Subtract it from the start."): left,
        say("The branches are added on. Subtract them."): before + left,
        say("Start from the node's own impurity, and subtract the branches from it."): -left,
        _first_term(): before - len(groups[0]) / len(labels) * each[0],
        say("The branches count for nothing. Do you take their labels, row[target]?"): before,
        say("Nothing has changed. Check the impurity, and use each group's own rows."): 0,
        say("Divide by len(rows), not by 16."): before - left * len(labels) / 16,
        say("Start from these rows, not from the whole table."): formula(BANK_SHARES) - left,
    }
    return functions.fall(values, labels, formula).plus(slips)


@by_rule
def exercise_3(answer: Any) -> str:
    def work(values: Values, labels: Values) -> Worked:
        gain = _fall(values, labels, entropy_of)
        return gain.plus({**quantities.in_other_bases(gain.right), "backwards": -gain.right})

    try_cases(answer, list(_score_cases(work)), run_explained)
    return say("It works on the whole table, on a part of it, and on another table.")


def _plain(table: pd.DataFrame) -> tuple[Any, ...]:
    return table.to_dict("records"), list(table.columns[:-1]), table.columns[-1]


def _grown(answer: Any, *arguments: Any) -> Any:
    stuck = say("Did it find no best column? There may be none left, or every score may be 0.")
    return run_explained(
        answer, *arguments, ValueError=stuck, KeyError=stuck, UnboundLocalError=stuck
    )


def exercise_4() -> Question:
    return ruled(_grows_by_its_score, id3(load("bank_loan", language())))


def _grows_by_its_score(answer: Any) -> tuple[str, Picture]:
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
    small, digits = {"a": {"x": "p", "y": "q"}}, {"a": {"x": 0, "y": 1}}
    cases = [("p", "xxx", "p"), (small, "yxx", "q"), (NESTED, "yyx", "r"), (NESTED, "yzy", "q")]
    cases += [(small, "wxx", "?"), (NESTED, "ywx", "?")]
    for tree, values, right in [*cases, (digits, "xxx", 0)]:
        row, advice = dict(zip("abc", values, strict=True)), {}
        if right == "?":
            advice["KeyError"] = say("A value with no branch raises KeyError. Return default.")
        facts = {"tree": repr(tree), "row": row, "right": right}
        try:
            got = run_explained(answer, tree, row, "?", **advice)
        except GaveNone:
            got = None
        except Wrong as trouble:
            insist(callable(answer), str(trouble))
            words = say("For {row} in {tree} the result should be {right!r}.", **facts)
            hint = _any_label() if tree is digits else ""
            raise Wrong(f"{words} {trouble} {hint}".strip()) from trouble
        if got != right:
            words = say("For {row} in {tree} you return {got!r}, not {right!r}.", got=got, **facts)
            hint = _any_label() if tree is digits else _about_prediction(got, right)
            raise Wrong(f"{words} {hint}".strip())
    return say("It follows short paths and long ones, and survives a new value.")


def _about_prediction(got: Any, right: Any) -> str:
    if isinstance(got, dict):
        return say("It returns a subtree. Keep going until you reach a label.")
    if right == "?":
        return say("When a value has no branch, return the argument default.")
    if got is None:
        return say("It gives None. Every path through it must end by returning a result.")
    return say("It gives up too soon. The branches are in tree[column].") if got == "?" else ""


def _any_label() -> str:
    return say("A label may be a number, even 0. Anything that is not a dict is a leaf.")


@by_rule
def exercise_6(answer: Any) -> str:
    no_q = say("A column with one value has Q = 0. Return 0 for it.")

    def work(values: Values, labels: Values) -> Worked:
        gain, q = quantities.gain(values, labels).right, quantities.entropy(values).right
        slips = {
            say("That is Q(A). Now divide the gain by it."): q,
            say("That multiplies by Q(A). Divide by it."): gain * q,
            say("The fraction is upside down: the gain goes on top."): (
                q / gain if gain > 1e-9 else nan
            ),
            say("For Q(A), list the column's value in every row, repeats included."): (
                gain / log2(len(set(values))) if q else 0
            ),
        }
        return functions.gain_ratio(values, labels).plus(slips if q else {no_q: 1})

    def run(function: Any, rows: list[Row], column: str, target: str) -> Any:
        advice = {"ZeroDivisionError": no_q} if len({row[column] for row in rows}) == 1 else {}
        return run_explained(function, rows, column, target, **advice)

    try_cases(answer, list(_score_cases(work)), run)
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
    nodes = say("That counts the inner nodes too. Add up the subtrees, and nothing for the node.")
    keys = say("That counts the root's branches. Call your function on each subtree, not its key.")
    sizes = [("p", 1, 1, 1), ({"a": {"x": "p", "y": "p"}}, 2, 3, 2), (NESTED, 5, 8, 2)]
    cases = [
        Case(repr(tree), [tree], leaves, {nodes: n_nodes, keys: n_keys})
        for tree, leaves, n_nodes, n_keys in sizes
    ]
    try_cases(answer, cases, run_explained)
    return say("Nearly every function on trees has this shape.")


@by_rule
def exercise_9(answer: Any) -> str:
    def work(values: Values, labels: Values) -> Worked:
        fall, gain = _fall(values, labels, gini_of), quantities.gain(values, labels)
        sign = say("The sign is wrong. Gini is 1 − Σp², and the node's own comes first.")
        return fall.plus({"entropy_for_gini": gain.right, sign: -fall.right})

    try_cases(answer, list(_score_cases(work)), run_explained)
    return say("The largest fall in Gini is the smallest Gini index.")
