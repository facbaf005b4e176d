"""Run a notebook's steps in a Python of their own, within limits. This is not a sandbox.

The limits are watched from outside with psutil, which works the same way on Windows.
"""

import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from threading import Event
from typing import Any

import psutil

from ...exercises import calls
from ...exercises.forms import Form
from . import session, stand_in
from .program import Step

NO_PYTHON = "no kernel"
START_SECONDS = 90
MOST_FILES = 50_000_000  # bytes in the scratch folder
MOST_HALTS = 5  # steps that may pass a limit before the rest of a notebook is given up
WAITING = 3  # code that sleeps, or shares a busy machine, gets this many times as long
ALL_STEPS = 6  # together they get this many times as long as one


@dataclass(frozen=True)
class RunLimits:
    seconds: float = 10  # of processor time
    megabytes: int = 1024


@dataclass(frozen=True)
class Task:
    function: Form
    called: bool  # False if the function is not to be checked
    hidden: list[Any]
    limits: RunLimits


class Halt(Exception):
    """Carries the status."""


def run_steps(steps: Sequence[Step], task: Task, cancelled: Event) -> dict[str, Any]:
    """A step that has to be stopped takes Python with it, so the rest are run again without it."""
    steps, halts = list(steps), 0
    while True:
        outcomes: list[dict[str, Any]] = []
        try:
            with _python(steps, task, cancelled) as python:
                outcomes += (python.hear() for _ in steps)
                return {"steps": outcomes, **_call_function(python, task)}
        except Halt as halt:
            why, halts = str(halt), halts + 1
        if halts > MOST_HALTS or why in (NO_PYTHON, "interrupted"):
            rest = [{"failed": why}] * (len(steps) - len(outcomes))
            return {"steps": outcomes + rest, "stopped": why}
        steps[len(outcomes)] = replace(steps[len(outcomes)], broken=why)


def _call_function(python: "_Watched", task: Task) -> dict[str, Any]:
    """Feedback quotes the example's result, so that is fetched before any hidden input is sent."""
    try:
        if not task.called:
            return {}
        if "stopped" in (first := python.hear()):
            raise Halt(first["stopped"])
        python.tell(task.hidden)
        if "stopped" in (rest := python.hear()):
            raise Halt(rest["stopped"])
    except Halt as halt:
        return {"stopped": str(halt)}
    hidden = [_without_text(result) for result in rest["results"]]
    return {"example": first["results"][0], "hidden": hidden, "doubt": first["doubt"]}


def _without_text(result: dict[str, Any]) -> dict[str, Any]:
    """Text that the function chose could give a hidden input away."""
    if "value" in result or result.get("type") == "NoneType":
        return result
    return {"error": result["error"]} if "error" in result else {"type": ""}


class _Watched:
    def __init__(self, process: Any, report: Any, folder: Path, task: Task, stop: Event) -> None:
        self.process, self.report, self.folder = process, report, folder
        self.limits, self.cancelled = task.limits, stop
        self.family, self.heard, self.used = {process}, b"", 0.0

    def tell(self, message: object) -> None:
        with suppress(OSError):  # if it has died, hear() will say so
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()

    def hear(self, patience: float = 0) -> dict[str, Any]:
        """The next report. Each has the time limit to itself."""
        seconds = patience or self.limits.seconds
        deadline, most = time.monotonic() + WAITING * seconds, self.used + seconds
        most = most if patience else min(most, ALL_STEPS * seconds + 1)
        while b"\n" not in self.heard:
            ended = self.process.poll() is not None
            if fresh := self.report.read():
                self.heard += fresh
                continue
            if ended or self.cancelled.is_set():
                raise Halt("crashed" if ended else "interrupted")
            self._check_room()
            if self.used > most or time.monotonic() > deadline:
                raise Halt("timed out")
            time.sleep(0.02)
        line, _, self.heard = self.heard.partition(b"\n")
        try:
            return dict(json.loads(line))
        except (ValueError, TypeError):
            raise Halt("crashed") from None

    def _check_room(self) -> None:
        """Measure it, with any process that it started."""
        seconds = size = 0.0
        for process in self._members():
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:2])
                size += process.memory_info().rss
        self.used = max(self.used, seconds)
        if size > self.limits.megabytes * 2**20:
            raise Halt("out of memory")
        with suppress(OSError):
            if sum(path.stat().st_size for path in self.folder.rglob("*")) > MOST_FILES:
                raise Halt("too much output")

    def _members(self) -> set[Any]:
        with suppress(psutil.Error):
            self.family.update(self.process.children(recursive=True))
        return self.family

    def close(self) -> None:
        for process in self._members():
            with suppress(psutil.Error):
                process.kill()
        with suppress(OSError):
            self.process.communicate()


@contextmanager
def _python(steps: Sequence[Step], task: Task, cancelled: Event) -> Iterator[_Watched]:
    from ... import __all__ as exported

    orders = {"steps": list(map(asdict, steps)), "exported": exported, "marker": os.getpid()}
    orders |= {"function": task.function, "called": task.called}
    environment = {**os.environ, "MPLBACKEND": "Agg", "PYTHONHASHSEED": "0"}
    environment |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory(prefix="dtlab-", ignore_cleanup_errors=True) as scratch:
        files = [Path(scratch, name) for name in ("session.py", "task.json", "report.jsonl")]
        for file, text in zip(files, (_script(), json.dumps(orders), ""), strict=True):
            file.write_text(text, encoding="utf-8")
        (folder := Path(scratch, "work")).mkdir()
        try:
            process = psutil.Popen(
                [sys.executable, *files],
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        except (OSError, psutil.Error):
            raise Halt(NO_PYTHON) from None
        with files[-1].open("rb") as report:
            python = _Watched(process, report, folder, task, cancelled)
            try:
                try:
                    python.hear(START_SECONDS)
                except Halt:
                    raise Halt(NO_PYTHON) from None
                yield python
            finally:
                python.close()


@cache
def _script() -> str:
    """Three files as one, since the real dtlab is not to be imported there."""
    sources = "\n".join(map(inspect.getsource, (calls, stand_in, session)))
    return re.sub(r"(?m)^from \..*$", "", sources)
