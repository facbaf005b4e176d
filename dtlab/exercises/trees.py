"""An answer that is a whole tree, {column: {branch: subtree or answer}}, marked node by node."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..core.tree import Node, Tree
from ..wording import label, refusal, say

Nested = Any


class Fault(NamedTuple):
    right: Nested  # the subtree that is lost
    words: str
    typed: Nested  # what the student has in its place
    way: list[str]  # the tests that lead there


def as_nested(tree: Tree, node: Node | None = None) -> Nested:
    node = node or tree.root
    if node.split is None:
        return label(node.prediction) if tree.classes else float(node.prediction)
    tests = [node.split.test(branch) for branch in range(node.split.n_branches)]
    if any(sign in "∈∉" for sign, _ in tests):
        raise refusal("A tree to be marked cannot put groups of categories on a branch.")
    keys = [value if sign == "=" else f"{sign} {value}" for sign, value in tests]
    if tests[-1][0] == "≠" and tree.data:  # "the others" may be only one category here
        cells = tree.data.table[node.feature].iloc[tree.rows_at(node).at].dropna()
        others = {*map(label, cells)} - {keys[0]}
        keys[-1] = others.pop() if len(others) == 1 else keys[-1]
    below = (as_nested(tree, child) for child in tree.children(node))
    return {label(node.feature): dict(zip(keys, below, strict=True))}


def compared(answer: Nested, right: Nested, near: Callable[[Any, Any], bool]) -> tuple[float, str]:
    """The share of the right tree's nodes that the answer has, and what is first amiss."""
    found = list(faults(answer, right, [], near))
    lost = sum(_size(fault.right) for fault in found)
    return 1 - lost / _size(right), found[0].words if found else ""


def faults(
    answer: Nested, right: Nested, way: list[str], near: Callable[[Any, Any], bool]
) -> Iterator[Fault]:
    """Each subtree that is wrong from its top. A branch for rows that do not exist is no fault."""
    place = say("Under {way}", way=", ".join(way)) if way else say("At the root")

    def fault(words: str, lost: Nested = right) -> Fault:
        return Fault(lost, words, answer, way)

    if not isinstance(right, dict):
        if isinstance(answer, dict):
            yield fault(say("{place}, growth should stop.", place=place))
        elif not near(answer, right):
            yield fault(say("{place}, the leaf has the wrong answer.", place=place))
        return
    [(column, branches)] = right.items()
    if not isinstance(answer, dict):
        yield fault(say("{place}, the rows can be split further.", place=place))
    elif column not in answer:
        words = say("{place}, another column beats {column}.", place=place, column=[*answer][0])
        yield fault(words)
    else:
        for key, below in branches.items():
            test = as_test(column, key)
            if same := _branches_for(key, list(answer[column]), near):
                tried = (faults(answer[column][k], below, [*way, test], near) for k in same)
                yield from max(map(list, tried), key=len)
            else:
                yield fault(_lacking(key, list(answer[column]), place), below)


def _lacking(right: str, typed: list[str], place: str) -> str:
    if any(key[:2] == right[:2] in ("≤ ", "> ") for key in typed):
        return say("{place}, the cut is wrong. Try every midpoint between two values.", place=place)
    return say("{place}, a branch is missing, or its test is wrong.", place=place)


def as_test(column: str, key: str) -> str:
    return f"{column} {key}" if key[:2] in ("≤ ", "> ", "≠ ") else f"{column} = {key}"


def _branches_for(right: str, typed: list[str], near: Callable[[Any, Any], bool]) -> list[str]:
    """A student may list the other categories one by one, or write ≠ for a single one."""
    if same := [key for key in typed if _same_branch(key, right, near)]:
        return same
    if right.startswith("≠ "):
        return [key for key in typed if key != right[2:]]
    return [key for key in typed if key.startswith("≠ ") and key[2:] != right]


def _same_branch(typed: str, right: str, near: Callable[[Any, Any], bool]) -> bool:
    try:
        return typed == right or (
            typed[:2] == right[:2] in ("≤ ", "> ") and near(float(typed[2:]), float(right[2:]))
        )
    except ValueError:  # categories such as "> 5 km"
        return False


def _size(tree: Nested) -> int:
    below = next(iter(tree.values())).values() if isinstance(tree, dict) else ()
    return 1 + sum(map(_size, below))
