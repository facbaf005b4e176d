"""A file's cells as text, whatever its format was."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ...core.criteria import Ints
from .options import check_size

SAMPLE = 200  # lines, which are enough to show how a table is laid out
PLAIN = re.compile("[!-~]*")  # needs no tidying
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")

Line = tuple[int, Sequence[str]]  # its number in the file, and its cells


@dataclass(frozen=True)
class Grid:
    """Each distinct text of a column is held once, so that it is tidied and judged once."""

    texts: np.ndarray  # the first is ""
    codes: Ints  # [line, column]: each cell's place among the texts
    lines: Ints  # each line's number in the file
    widths: Ints  # how many cells it had there
    uncalculated: frozenset[tuple[int, int]] = frozenset()  # lines and columns of bare formulas

    @cached_property
    def cells(self) -> np.ndarray:
        return self.texts[self.codes]

    def line(self, at: int) -> np.ndarray:
        return self.texts[self.codes[at]]

    def take(self, chosen: slice | np.ndarray) -> "Grid":
        codes, lines, widths = self.codes[chosen], self.lines[chosen], self.widths[chosen]
        return replace(self, codes=codes, lines=lines, widths=widths)


def tidy(text: str) -> str:
    """Without stray spaces and invisible characters."""
    return unicodedata.normalize("NFC", " ".join(INVISIBLE.sub("", text).split()))


def gather(source: Iterable[Line]) -> Grid:
    """Collect lines of any width, stopping as soon as there are too many."""
    flat, lines, widths, width = list[str](), [], [], 0
    for number, row in source:
        flat += map(sys.intern, row)  # equal cells share one string, which saves most of the memory
        lines.append(number)
        widths.append(len(row))
        check_size(len(lines) - 1, width := max(width, len(row)))
    cells = np.full((len(lines), width), "", dtype=object)
    cells[np.arange(width) < np.array(widths).reshape(-1, 1)] = np.array(flat, dtype=object)
    return grid_of(list(cells.T), np.array(lines, dtype=np.intp), np.array(widths, dtype=np.intp))


def grid_of(columns: Sequence[np.ndarray], lines: Ints, widths: Ints) -> Grid:
    """Tidied, and without the lines that are empty."""
    texts = [np.array([""], dtype=object)]
    codes = np.zeros((len(lines), len(columns)), dtype=np.intp, order="F")
    for i, column in enumerate(columns):
        places, distinct = pd.factorize(column)
        if not PLAIN.fullmatch("".join(distinct.tolist())):
            merged, distinct = pd.factorize(np.array([tidy(text) for text in distinct], object))
            places = merged[places]
        start = sum(map(len, texts))
        codes[:, i] = np.where(distinct.astype(bool), start + np.arange(len(distinct)), 0)[places]
        texts.append(distinct)
    grid, filled = Grid(np.concatenate(texts), codes, lines, widths), codes.any(axis=1)
    return grid if filled.all() else grid.take(np.flatnonzero(filled))
