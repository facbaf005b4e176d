"""A counter that rewrites its line in a terminal, and writes a few lines to a log."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def counting(things: Iterable[T], total: int, what: str) -> Iterator[T]:
    live = sys.stderr.isatty()
    for done, thing in enumerate(things, 1):
        yield thing
        if live:
            end = "\n" if done == total else ""
            print(f"\r{what} {done}/{total}", end=end, file=sys.stderr, flush=True)
        elif done * 10 // total > (done - 1) * 10 // total and (total > 10 or done == total):
            print(f"{what} {done}/{total}", file=sys.stderr, flush=True)
