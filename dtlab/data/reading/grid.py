"""A file's cells as text, whatever its format was."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from ...core.criteria import Ints
from .options import check_size

BATCH = 2_000
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")

Line = tuple[int, Sequence[str]]  # its number in the file, and its cells


@dataclass(frozen=True)
class Grid:
    cells: np.ndarray  # [line, column]; an empty cell is ""
    lines: Ints  # each line's number in the file
    widths: Ints  # how many cells it had there
    uncalculated: frozenset[int] = frozenset()  # columns with formulas that have no result

    def take(self, chosen: slice | np.ndarray) -> "Grid":
        return Grid(self.cells[chosen], self.lines[chosen], self.widths[chosen])


def tidy(text: str) -> str:
    """Without stray spaces and invisible characters."""
    if text.isascii() and text.isprintable() and " " not in text:
        return text
    return unicodedata.normalize("NFC", " ".join(INVISIBLE.sub("", text).split()))


def gather(source: Iterable[Line]) -> Grid:
    """Collect the lines that are not empty, stopping as soon as there are too many."""
    source, seen, width = iter(source), 0, 0
    batches: list[Grid] = []
    while lines := list(islice(source, BATCH)):
        seen, width = seen + len(lines), max(width, *(len(cells) for _, cells in lines))
        check_size(seen - 1, width)
        batches.append(_batch(lines, width))
    if not batches:
        return _batch([], 0)
    cells = np.full((sum(len(batch.lines) for batch in batches), width), "", dtype=object)
    start = 0
    for batch in batches:
        cells[start : start + len(batch.lines), : batch.cells.shape[1]] = batch.cells
        start += len(batch.lines)
    numbers = np.concatenate([batch.lines for batch in batches])
    return Grid(cells, numbers, np.concatenate([batch.widths for batch in batches]))


def _batch(lines: list[Line], width: int) -> Grid:
    flat: list[str] = []
    for _, row in lines:
        flat += row
        flat += [""] * (width - len(row))
    # Equal cells are tidied once and then share one string, which saves most of the memory.
    places, distinct = pd.factorize(np.array(flat, dtype=object))
    tidied = np.array([tidy(text) for text in distinct], dtype=object)
    cells = tidied[places].reshape(len(lines), width)
    numbers = np.array([number for number, _ in lines], dtype=np.intp)
    widths = np.array([len(row) for _, row in lines], dtype=np.intp)
    return Grid(cells, numbers, widths).take((cells != "").any(axis=1))
