"""Run one function in a kernel of its own, and stop it at a limit. This is not a sandbox.

The limits are watched from outside with psutil, which works the same way on Windows.
"""

import inspect
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

import psutil
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager

from ...exercises import calls

Run = dict[str, Any]  # {"example": result, "hidden": [results]}, or {"stopped": why}

START_SECONDS = 90
MOST_OUTPUT = 1_000_000  # characters printed
MOST_FILES = 50_000_000  # bytes in the scratch folder
WAITING = 3  # a function that sleeps, or shares a busy machine, gets this many times as long
OPTIONS = ["--HistoryManager.enabled=False", "--IPKernelApp.capture_fd_output=False"]


@dataclass(frozen=True)
class RunLimits:
    seconds: float = 10  # of processor time
    megabytes: int = 1024


class Halt(Exception):
    """Carries the status."""


def run_function(
    statements: Sequence[str],
    function: str,
    example: list[Any],
    hidden: list[Any],
    limits: RunLimits,
    cancelled: Event,
) -> Run:
    session = f"session = Session({list(statements)!r}, {function!r}, {MOST_OUTPUT})"
    for _ in range(3):  # two kernels that start together can pick the same port
        try:
            with _kernel(limits, cancelled) as kernel:
                kernel.ask(f"{inspect.getsource(calls)}\n{session}\nPath('ready').touch()", "ready")
                kernel.start_clock()
                # Feedback quotes the example's result, so it is fetched before any hidden input
                # is sent. Of the hidden ones, no text that the function chose is kept.
                (first,) = kernel.call([example], "example.json")
                rest = kernel.call(hidden, "hidden.json")
                return {"example": first, "hidden": [_without_text(result) for result in rest]}
        except Halt as halt:
            if str(halt) != "no kernel":
                return {"stopped": str(halt)}
    return {"stopped": "no kernel"}


def _without_text(result: dict[str, Any]) -> dict[str, Any]:
    if "value" in result or result.get("type") == "NoneType":
        return result
    return {"error": result["error"]} if "error" in result else {"type": ""}


class _Kernel:
    def __init__(self, manager: Any, folder: Path, limits: RunLimits, cancelled: Event) -> None:
        self.folder, self.limits, self.cancelled = folder, limits, cancelled
        self.process = psutil.Process(manager.provisioner.pid)
        self.family = {self.process}
        self.client = manager.client()
        self.client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        self.deadline = time.monotonic() + START_SECONDS
        self.used_at_start: float | None = None

    def start_clock(self) -> None:
        self.used_at_start = self._usage()[0]
        self.deadline = time.monotonic() + WAITING * self.limits.seconds

    def ask(self, code: str, reply: str) -> Path:
        self.client.execute(code, silent=True, allow_stdin=False)
        while not (self.folder / reply).exists():
            if why := self._trouble():
                raise Halt(why)
            time.sleep(0.03)
        return self.folder / reply

    def call(self, inputs: list[Any], reply: str) -> list[dict[str, Any]]:
        path = self.ask(f"session.run({inputs!r}, {reply!r})", reply)
        try:
            outcome = json.loads(path.read_text(encoding="utf-8"))
            if "stopped" in outcome:
                raise Halt(outcome["stopped"])
            return [dict(outcome["results"][i]) for i in range(len(inputs))]
        except (OSError, ValueError, LookupError, TypeError):
            raise Halt("crashed") from None

    def _usage(self) -> tuple[float, float]:
        """Processor seconds and megabytes, with those of any process the kernel started."""
        seconds = size = 0.0
        with suppress(psutil.Error):
            self.family.update(self.process.children(recursive=True))
        for process in self.family:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:2])
                size += process.memory_info().rss
        return seconds, size / 2**20

    def _is_alive(self) -> bool:
        with suppress(psutil.Error):
            return self.process.is_running() and self.process.status() != psutil.STATUS_ZOMBIE
        return False

    def _trouble(self) -> str | None:
        if self.cancelled.is_set():
            return "interrupted"
        late = time.monotonic() > self.deadline
        if self.used_at_start is None:
            return "no kernel" if late or not self._is_alive() else None
        if not self._is_alive():
            return "crashed"
        seconds, megabytes = self._usage()
        if megabytes > self.limits.megabytes:
            return "out of memory"
        with suppress(OSError):
            if sum(path.stat().st_size for path in self.folder.rglob("*")) > MOST_FILES:
                return "too much output"
        return "timed out" if late or seconds - self.used_at_start > self.limits.seconds else None

    def close(self) -> None:
        self._usage()
        self.client.stop_channels()
        for process in self.family - {self.process}:
            with suppress(psutil.Error):
                process.kill()


@contextmanager
def _kernel(limits: RunLimits, cancelled: Event) -> Iterator[_Kernel]:
    with tempfile.TemporaryDirectory(prefix="dtlab-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "work")
        folder.mkdir()
        manager = KernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),  # this Python, no other
            connection_file=str(Path(scratch, "kernel.json")),
        )
        environment = {**os.environ, "IPYTHONDIR": str(Path(scratch, "ipython"))}
        environment |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        kernel = None
        try:
            try:
                manager.start_kernel(
                    cwd=str(folder), env=environment, extra_arguments=OPTIONS, **silent
                )
                kernel = _Kernel(manager, folder, limits, cancelled)
            except (OSError, psutil.Error):
                raise Halt("no kernel") from None
            yield kernel
        finally:
            if kernel:
                kernel.close()
            if manager.has_kernel:
                manager.shutdown_kernel(now=True)
