"""Follow-through: what an answer should be, given the student's own earlier answers.

A formula is a number, a question's name, or [operation, parts…]. Records hold them.
"""

import math
import operator
from collections.abc import Mapping
from typing import Any

from ...exercises import quantities

ARITHMETIC: dict[str, Any] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "sqrt": math.sqrt,
}


def following(formula: Any, earlier: Mapping[str, Any]) -> list[Any]:
    """The answers that follow. None do from blanks or zeros, or if the result is impossible."""
    try:
        match formula:
            case None:
                return []
            case ["highest" | "lowest" as end, options]:
                scores = {option: earlier[name] for option, name in options.items()}
                best = getattr(quantities, end)(scores)
                return best if len(best) < len(scores) else []
            case ["at_most", left, right, yes, no]:
                return [yes if _value(left, earlier) <= _value(right, earlier) else no]
            case ["case", name, cases]:
                return next((answers for key, answers in cases if key == earlier[name]), [])
        value = _value(formula, earlier)
        return [value] if value > 0 else []
    except (KeyError, ArithmeticError, ValueError):
        return []


def sources(formula: Any) -> set[str]:
    """The questions that a formula draws on."""
    match formula:
        case ["highest" | "lowest", options]:
            return set(options.values())
        case ["case", name, _]:
            return {name}
        case ["at_most", left, right, _, _]:
            return sources(left) | sources(right)
        case [_, *parts]:
            return {name for part in parts for name in sources(part)}
    return {formula} if isinstance(formula, str) else set()


def _value(formula: Any, earlier: Mapping[str, Any]) -> float:
    if isinstance(formula, list):
        return ARITHMETIC[formula[0]](*(_value(part, earlier) for part in formula[1:]))
    if isinstance(formula, str) and not earlier[formula]:
        raise ValueError("a zero would make the next step trivial")
    return earlier[formula] if isinstance(formula, str) else formula
