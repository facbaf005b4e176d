"""The comparisons that exercises are made of. Each passes quietly, or raises Wrong."""

import copy
import numbers
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from ..bundled import catalogue
from ..tree import Tree
from ..wording import label, language, say

Mistakes = Iterable[tuple[Any, str]]  # a wrong answer, and what to say about it


class Wrong(Exception):
    """Carries what to tell the student."""


class NotYet(Exception):
    """The answer still has its `...`."""


def is_blank(answer: Any) -> bool:
    parts = answer.values() if isinstance(answer, dict) else answer
    return answer is ... or (
        isinstance(answer, dict | list | tuple) and any(part is ... for part in parts)
    )


def insist(holds: Any, otherwise: str) -> None:
    if not holds:
        raise Wrong(otherwise)


def number(answer: Any, right: float, mistakes: Mistakes = (), within: float = 0.0015) -> None:
    """By default, three decimals worked from rounded values are near enough."""
    is_number = isinstance(answer, numbers.Real) and not isinstance(answer, bool)
    insist(is_number, say("The answer is a single number, without quotes."))
    if abs(answer - right) <= within:
        return
    for wrong, message in mistakes:
        insist(not abs(answer - wrong) <= within, message)
    if abs(answer - right) <= 5 * within:
        raise Wrong(say("Very close. Keep more decimals along the way."))
    raise Wrong(say("Not that number. Open the hint, and check one step at a time."))


def word(answer: Any, right: Any, mistakes: Mistakes = ()) -> None:
    if _spelling(answer) == _spelling(right):
        return
    for wrong, message in mistakes:
        insist(_spelling(answer) != _spelling(wrong), message)
    raise Wrong(say("Not that one. Check the spelling, then open the hint."))


def call(function: Any, *arguments: Any) -> Any:
    """Run the student's function on copies, so that it cannot spoil the next check."""
    insist(callable(function), say("Pass the function itself: its name, without brackets."))
    try:
        result = function(*copy.deepcopy(arguments))
    except RecursionError:
        raise Wrong(say("Your function calls itself for ever. When should it stop?")) from None
    except Exception as error:
        facts = {"kind": type(error).__name__, "error": error}
        raise Wrong(say("Your function raised {kind}: {error}", **facts)) from error
    if result is ...:
        raise NotYet
    insist(result is not None, say("Your function gave None. Is a return missing?"))
    return result


def a_tree(answer: Any) -> Tree:
    insist(isinstance(answer, Tree), say("The answer is a tree, as id3 or cart returns it."))
    return answer


def a_row(answer: Any, table: pd.DataFrame) -> int:
    fits = isinstance(answer, numbers.Integral) and answer in table.index
    insist(fits, say("The answer is a row number, from 1 to {n}.", n=len(table)))
    return answer


def words_of(table: str) -> Callable[..., str]:
    """Spell a bundled table's words in the lesson's language: w(column) or w(value, column)."""
    chinese = catalogue()[table]["zh"]

    def spell(word: str, column: str | None = None) -> str:
        if language() == "en":
            return word
        return chinese[column]["values"][word] if column else chinese[word]["name"]

    return spell


def _spelling(answer: Any) -> str:
    return label(answer).strip().lower().replace("_", " ")
