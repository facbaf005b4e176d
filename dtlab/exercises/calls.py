"""Call a student's function and report what happened.

This file is also sent to each marking kernel as text, so it imports nothing from dtlab.
It is never told the right results.
"""

import builtins
import copy
import io
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any


class Stopped(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""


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


class Session:
    """Lives in the kernel, and answers through files in its scratch folder."""

    def __init__(self, statements: list[str], function: str, most_output: int) -> None:
        self.statements, self.function, self.most_output = statements, function, most_output
        self.folder, self.printed = Path.cwd(), 0
        self.names: dict[str, Any] = {"__name__": "__main__"}
        self.absent: ImportError | None = None

    def run(self, inputs: list[Any], report: str) -> None:
        session = self

        class Counter(io.TextIOBase):
            def write(self, text: str) -> int:
                session.printed += len(text)
                if session.printed > session.most_output:
                    session.stop("too much output")
                return len(text)

        self.report = report
        sys.stdout = sys.stderr = Counter()
        sys.modules["dtlab"] = None  # type: ignore[assignment]
        builtins.input = lambda *_: self.stop("asked for input")  # type: ignore[assignment]
        self.names["exit"] = self.names["quit"] = lambda *_: self.stop("exited")
        try:
            self._define()
            results = [attempt(self._call, arguments) for arguments in inputs]
            if self.absent and any(result.get("error") == "NameError" for result in results):
                raise self.absent
            self._write({"results": results})
        except Stopped:
            pass
        except MemoryError:
            self._write({"stopped": "out of memory"})
        except ImportError:
            self._write({"stopped": "missing package"})
        except BaseException:
            self._write({"stopped": "exited"})

    def stop(self, why: str) -> None:
        self._write({"stopped": why})
        raise Stopped

    def _call(self, *arguments: Any) -> Any:
        if self.function not in self.names:
            raise NameError(self.function)
        return self.names[self.function](*arguments)

    def _define(self) -> None:
        while self.statements:
            try:
                exec(self.statements.pop(0), self.names)
            except MemoryError:
                raise
            except ImportError as error:
                self.absent = error
            except Exception:  # as in a notebook, the later cells still run
                continue

    def _write(self, outcome: dict[str, Any]) -> None:
        if not (self.folder / self.report).exists():
            draft = self.folder / "draft"
            draft.write_text(json.dumps(outcome), encoding="utf-8")
            draft.replace(self.folder / self.report)
