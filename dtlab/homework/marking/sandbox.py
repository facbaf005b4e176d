"""Run a notebook that has no record, inside bubblewrap, and take the record there.

The code sees Python's own folders, read-only, and a small empty /tmp. It has no network, none of
the teacher's files or environment, and cannot start a process, so one limit holds all its memory.
"""

import errno
import inspect
import json
import os
import platform
import shutil
import site
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import IO, Any

from ...data.bundled import folder
from . import runner
from .answers import CRASHED, TIMED_OUT
from .cells import RECORD, CodeCell, Contents
from .typed import to_run

PACKAGE = Path(__file__).parents[2]
SYSTEM = "/lib /lib64 /usr/lib /usr/lib64 /usr/share/zoneinfo /etc/ld.so.cache /etc/alternatives"
# No /proc: through it, bubblewrap's own process shows the environment that it was started in.
ISOLATION = """--unshare-all --unshare-user --disable-userns --cap-drop ALL --die-with-parent
--new-session --size 50000000 --tmpfs /tmp --chdir /tmp --setenv HOME /tmp --dev /dev"""
SETTINGS = {
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # Threads and pools reserve addresses, which the limit on memory counts.
    "OMP_NUM_THREADS": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
# For each processor: the kernel's code for it, its number for clone, and those of the calls that
# are refused: clone3, memfd_create, shmget, msgget, semget, io_uring_setup, keyctl and socket,
# then fork and vfork if it has them.
CALLS = {
    "x86_64": (0xC000003E, 56, [435, 319, 29, 68, 64, 425, 250, 41, 57, 58]),
    "aarch64": (0xC00000B7, 220, [435, 279, 194, 186, 190, 425, 219, 198]),
}
START_SECONDS = 90
MOST_HALTS = 3  # cells that may have to be stopped before a notebook is given up
ALL_CELLS = 6  # together they get this many times as long as one
LONGEST_REPORT = 1_000_000


@dataclass
class Sandbox:
    private: Path  # kept out of sight, even if it lies among Python's folders
    seconds: float
    megabytes: int
    confined: bool = True
    running: set["subprocess.Popen[bytes]"] = field(default_factory=set)
    closed: bool = False

    def works(self) -> bool:
        """Some systems have bubblewrap, and forbid what it does. Only trying tells."""
        could = shutil.which("bwrap") and platform.machine() in CALLS
        return bool(could) and self._reports([("", "run")]) == ([("", "")], "")

    def run(self, contents: Contents, recordings: Sequence[str]) -> tuple[Contents, str]:
        """The notebook as running it leaves it, and why it stopped short if it did.

        A cell that has to be stopped takes Python with it, so the rest are run again without it.
        """
        sources = [to_run(cell.source) for cell in contents.code]
        halts: dict[int, str] = {}
        while True:
            cells = [(source, "skip" if n in halts else "run") for n, source in enumerate(sources)]
            reports, why = self._reports(cells + [(line, "hear") for line in recordings])
            if len(reports) >= len(sources) or len(halts) == MOST_HALTS or self.closed:
                break
            halts[len(reports)] = why
        errors = {n: error for n, (error, _) in enumerate(reports)} | halts
        code = [CodeCell(source, error=errors.get(n, "")) for n, source in enumerate(sources)]
        return Contents(code, records=RECORD.findall("".join(text for _, text in reports))), why

    def close(self) -> None:
        self.closed = True
        for process in list(self.running):
            process.kill()

    def _reports(self, cells: list[tuple[str, str]]) -> tuple[list[tuple[str, str]], str]:
        """Each cell's error and what it printed, up to one that passes a limit."""
        reports: list[tuple[str, str]] = []
        with ExitStack() as stack:
            lines = self._start(cells, stack)
            try:
                json.loads(lines.get(timeout=START_SECONDS))
                end = time.monotonic() + ALL_CELLS * self.seconds
                while len(reports) < len(cells):
                    wait = max(min(self.seconds, end - time.monotonic()), 0)
                    report = json.loads(lines.get(timeout=wait))
                    reports.append((str(report["error"])[:200], str(report["printed"])))
            except Empty:
                return reports, TIMED_OUT
            except (ValueError, LookupError, TypeError, RecursionError):
                return reports, CRASHED
        return reports, ""

    def _start(self, cells: list[tuple[str, str]], stack: ExitStack) -> "Queue[bytes]":
        """Gives the lines that Python writes. Leaving the stack ends it."""
        scratch = tempfile.TemporaryDirectory(prefix="dtlab-", ignore_cleanup_errors=True)
        path = [site.getusersitepackages(), str(PACKAGE.parent)]
        task = {
            "cells": cells,
            "megabytes": self.megabytes,
            "confined": self.confined,
            "path": path,
        }
        command = [os.path.normpath(sys.executable), "-c", inspect.getsource(runner)]
        files = [stack.enter_context(_holding(json.dumps(task).encode()))]
        if self.confined:
            files.append(stack.enter_context(_holding(_no_processes())))
            command = [*_bubblewrap(self.private), "--seccomp", str(files[1].fileno()), *command]
        process = subprocess.Popen(
            command,
            cwd=stack.enter_context(scratch),
            env=SETTINGS if self.confined else {**os.environ, **SETTINGS},
            pass_fds=[file.fileno() for file in files[1:]],
            stdin=files[0],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.running.add(process)
        stack.callback(self.running.discard, process)
        stack.callback(process.wait)
        stack.callback(process.kill)
        lines: Queue[bytes] = Queue()
        Thread(target=_pass_on, args=[process.stdout, lines, len(cells) + 1], daemon=True).start()
        return lines


def _pass_on(pipe: IO[bytes], lines: "Queue[bytes]", most: int) -> None:
    """Windows cannot wait on a pipe for a limited time, but anyone can wait on a queue."""
    with pipe:
        for _ in range(most):
            lines.put(pipe.readline(LONGEST_REPORT))


def _holding(content: bytes) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115
    file.write(content)
    file.seek(0)
    return file


def _bubblewrap(private: Path) -> list[str]:
    """Of a prefix, only Python's own parts are shown: a teacher may keep a course beside them."""
    prefixes = {Path(os.path.normpath(prefix)) for prefix in (sys.prefix, sys.base_prefix)}
    prefixes.add(Path(sys.executable).resolve().parents[1])
    shown = [prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    shown += [*map(Path, SYSTEM.split()), Path(site.getusersitepackages())]
    shown += [PACKAGE, folder("datasets")]
    words: list[Any] = [shutil.which("bwrap"), *ISOLATION.split()]
    for path in sorted(set(shown)):
        words += ["--ro-bind-try", path, path]
    for path in shown:
        if private.resolve().is_relative_to(path.resolve()):
            place = path / private.resolve().relative_to(path.resolve())
            words += ["--tmpfs", place, "--remount-ro", place]
    return [*map(str, words), "--remount-ro", "/dev", "--remount-ro", "/"]


def _no_processes() -> bytes:
    """A seccomp filter. Threads are allowed, since matplotlib starts one."""
    processor, clone, refused = CALLS[platform.machine()]
    load, if_equal, if_any_bit, give = 0x20, 0x15, 0x45, 0x06
    allow, refuse = (give, 0, 0, 0x7FFF0000), (give, 0, 0, 0x00050000 | errno.ENOSYS)
    # A test skips so many lines if it holds, and so many if it does not.
    program = [(load, 0, 0, 4), (if_equal, 1, 0, processor), refuse]
    program += [(load, 0, 0, 0), (if_any_bit, 0, 1, 0x40000000), refuse]  # x32's numbers
    program += [line for call in refused for line in ((if_equal, 0, 1, call), refuse)]
    program += [(if_equal, 1, 0, clone), allow]
    program += [(load, 0, 0, 16), (if_any_bit, 0, 1, 0x10000), allow, refuse]  # CLONE_THREAD
    return b"".join(struct.pack("=HBBI", *line) for line in program)
