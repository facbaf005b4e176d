"""The other end of process.py: run a student's steps, then call their function.

This file runs in a Python of its own, pasted below calls.py and stand_in.py. It is never told the
right answers. It reports in lines of JSON, from which process.py makes a run:

{"steps": [{"answers": {"q1": {"value": …} or {"why": …}}, "failed": why, "error": text}, …],
 "example": result, "hidden": [results], "doubt": why}, or "stopped": why for the last three
"""

import builtins
import io
import json
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any

import psutil

from ...exercises.calls import attempt
from .stand_in import LEANED, MARKER, Borrowed, StandIn, Stopped

UNREAD = "unreadable answer"
MOST_OUTPUT = 1_000_000  # characters printed by one step
LONGEST_ANSWER = 1000
USUALLY_IMPORTED = ("math", "np", "pd", "log", "log2", "Counter", "defaultdict", "mean")


class Counter(io.TextIOBase):
    printed = 0

    def write(self, text: str) -> int:
        self.printed += len(text)
        if self.printed > MOST_OUTPUT:
            raise Stopped("too much output")
        return len(text)


class Session:
    def __init__(self, function: str) -> None:
        self.function, self.output = function, Counter()
        self.names: dict[str, Any] = {"__name__": "__main__"}
        self.answers: dict[str, Any] = {}
        self.lost: dict[str, str] = {}  # names that a failed step should have set, and why
        self.when_defined: dict[str, Any] = {}  # the names as they stood below the function
        sys.stdout = sys.stderr = self.output
        vars(builtins).update(display=print, input=_stopping("asked for input"))
        vars(builtins).update(exit=_stopping("exited"), quit=_stopping("exited"))

    def take(self, step: dict[str, Any]) -> dict[str, Any]:
        outcome: dict[str, Any] = {}
        self.output.printed, before = 0, self.names.get(self.function)
        try:
            if step["broken"]:
                raise Stopped(step["broken"])
            # Without asserts: a student's own test, perhaps against dtlab, decides no mark.
            exec(compile(step["source"], "<notebook>", "exec", optimize=1), self.names)
        except BaseException as error:
            if step["plain"] and step["plain"].keys() == set(step["sets"]):
                self.names |= step["plain"]  # such as a word with no quotes, or log2 with no import
            else:
                outcome = {"failed": self._why(error)}
                outcome["error"] = "" if isinstance(error, Stopped) else _brief(error)
                self.lost |= dict.fromkeys(step["sets"] + step["alters"], outcome["failed"])
        if not outcome:
            self.lost = {name: why for name, why in self.lost.items() if name not in step["sets"]}
        now = self.names.get(self.function)
        if now is not before and callable(now) and not isinstance(now, Borrowed):
            self.when_defined = dict(self.names)
        return outcome | {"answers": self._new_answers([] if outcome else step["sets"])}

    def try_example(self, arguments: list[Any], gives: float) -> dict[str, Any]:
        def merit(outcome: dict[str, Any]) -> tuple[bool, bool]:
            value = outcome.get("results", [{}])[0].get("value")
            return value is not None, value is not None and abs(value - gives) < 0.006

        if self.function not in self.names:
            return {"stopped": self.lost.get(self.function, "blank")}
        outcome, at_the_end = self.try_on([arguments]), dict(self.names)
        if not all(merit(outcome)) and self.when_defined:
            # Scratch work further down may have taken a name that the function relies on.
            later = {name: v for name, v in at_the_end.items() if not hasattr(builtins, name)}
            self._become(later | self.when_defined)
            earlier = self.try_on([arguments])
            if merit(earlier) > merit(outcome) or not any(merit(outcome)):
                outcome = earlier
            else:
                self._become(at_the_end)
        return outcome | {"doubt": self._doubt()}

    def _become(self, names: dict[str, Any]) -> None:
        self.names.clear()  # in place, since the student's functions hold this very dict
        self.names |= names

    def try_on(self, inputs: list[Any]) -> dict[str, Any]:
        self.output.printed = 0
        try:
            return {"results": [attempt(self._call, arguments) for arguments in inputs]}
        except BaseException as error:
            return {"stopped": self._why(error)}

    def _call(self, *arguments: Any) -> Any:
        try:
            return self.names[self.function](*arguments)
        except NameError as error:
            if error.name in self.lost:
                raise Stopped(self.lost[error.name]) from None
            if error.name in USUALLY_IMPORTED:  # by a cell that has since been deleted
                raise Stopped(UNREAD) from None
            raise

    def _doubt(self) -> str:
        """Why the function may not be as the student left it, if a step that it needs failed."""
        used, waiting = set(), [self.function]
        while waiting:
            used.add(name := waiting.pop())
            if isinstance(code := getattr(self.names.get(name), "__code__", None), CodeType):
                waiting += set(_globals_of(code)) - used
        why = next((why for name, why in self.lost.items() if name in used or name == "*"), "")
        return UNREAD if why == LEANED else why

    def _why(self, error: BaseException) -> str:
        match error:
            case Stopped():
                return str(error)
            case NameError(name=str(name)) if name in self.lost:
                return self.lost[name]
            case MemoryError():
                return "out of memory"
            case ImportError():
                return "missing package"
        return UNREAD if isinstance(error, Exception) else "exited"

    def _new_answers(self, just_set: list[str]) -> dict[str, Any]:
        before = self.answers
        asked = [name for name in self.names if re.fullmatch(r"[qQ]\d+", str(name))]
        self.answers = {name: _reported(self.names[name]) for name in asked}
        return {n: a for n, a in self.answers.items() if n in just_set or a != before.get(n)}


def _reported(answer: Any) -> dict[str, Any]:
    try:
        return {"value": _plain(answer)}
    except BaseException as error:
        return {"why": LEANED if isinstance(error, Stopped) else UNREAD}


def _plain(value: Any, inner: bool = False) -> Any:
    """A number, a word, a flat list or a tree, whichever library it came from."""
    if isinstance(value, Borrowed) or (isinstance(value, str) and MARKER in value):
        raise Stopped(LEANED)
    if isinstance(value, dict) and value:
        return {str(_plain(key, True)): _plain(below) for key, below in value.items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, str | list | tuple | set):
        small = isinstance(value, int) and abs(value) < 2**53
        return value if small else float(value)
    if len(value) > LONGEST_ANSWER or (inner and not isinstance(value, str)):
        raise ValueError
    return value if isinstance(value, str) else [_plain(part, True) for part in value]


def _globals_of(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _globals_of(inner) if isinstance(inner, CodeType) else ()


def _brief(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:200]


def _stopping(why: str) -> Callable[..., None]:
    def stop(*_: Any, **__: Any) -> None:
        raise Stopped(why)

    return stop


def _end_with(marker: int) -> None:
    """If the marker is killed, a student's endless loop must not live on."""
    while psutil.pid_exists(marker):
        time.sleep(1)
    os._exit(1)


def serve(task_file: str, report_file: str) -> None:
    task = json.loads(Path(task_file).read_bytes())
    threading.Thread(target=_end_with, args=[task["marker"]], daemon=True).start()
    orders, sys.stdin = sys.stdin, io.StringIO()
    StandIn(task["exported"])
    session = Session(task["function"]["name"])
    with Path(report_file).open("a", encoding="utf-8", buffering=1) as report:
        report.write("{}\n")  # ready
        for step in task["steps"]:
            report.write(json.dumps(session.take(step)) + "\n")
        if task["called"]:
            example = task["function"]["example"], task["function"]["gives"]
            report.write(json.dumps(session.try_example(*example)) + "\n")
            report.write(json.dumps(session.try_on(json.loads(orders.readline()))) + "\n")


if __name__ == "__main__":
    serve(*sys.argv[1:])
