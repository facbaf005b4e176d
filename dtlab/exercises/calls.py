"""Call a student's function and report what happened.

This file is also sent as text to the Python that runs a submission, so it imports nothing from
dtlab. It is never told the right results.
"""

import builtins
import copy
from collections.abc import Callable, Sequence
from typing import Any


def run(function: Callable[..., Any], arguments: Sequence[Any]) -> tuple[Any, Exception | None]:
    """The result or the error. It runs on copies, so that it cannot spoil the next call."""
    try:
        return function(*copy.deepcopy(arguments)), None
    except Exception as error:
        return None, error


def attempt(function: Callable[..., Any], arguments: Sequence[Any]) -> dict[str, Any]:
    """The same as plain data, for a function that should return a number."""
    result, error = run(function, arguments)
    if isinstance(error, MemoryError | ImportError):
        raise error
    if error is not None:
        kind = next(k.__name__ for k in type(error).__mro__ if hasattr(builtins, k.__name__))
        return {"error": kind, "message": str(error)[:200]}
    if hasattr(result, "__float__") and not isinstance(result, bool):
        try:
            return {"value": float(result)}
        except (TypeError, ValueError, OverflowError):
            pass
    return {"type": type(result).__name__[:40]}
