"""Say how a long job is getting on: on one line in a terminal, and in a few lines elsewhere."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TextIO, TypeVar

Thing = TypeVar("Thing")
PATIENCE = 5.0  # seconds before a function of the library starts to report


class Reporter:
    """It is silent for the first `patience` seconds, and then writes up to so many `lines`."""

    def __init__(
        self, total: float, patience: float = 0, lines: int = 10, stream: TextIO | None = None
    ) -> None:
        self.total, self.patience, self.lines = total, patience, lines
        self.stream, self.started = stream or sys.stdout, time.monotonic()
        self.written = -1 if patience else 0  # after a silence, speak at once

    def seconds_left(self, done: float) -> int:
        return round((time.monotonic() - self.started) / done * (self.total - done))

    def report(self, done: float, words: str) -> None:
        if time.monotonic() - self.started < self.patience:
            return
        if self.stream.isatty():
            print(f"\r{words}  ", end="\n" * (done >= self.total), file=self.stream, flush=True)
        elif (due := int(done * self.lines // self.total)) > self.written:
            self.written = due
            print(words, file=self.stream, flush=True)


def counting(things: Iterable[Thing], total: int, what: str) -> Iterator[Thing]:
    """For a command, whose results go to standard output."""
    reporter = Reporter(total, lines=10 if total > 10 else 1, stream=sys.stderr)
    for done, thing in enumerate(things, 1):
        yield thing
        reporter.report(done, f"{what} {done}/{total}")
