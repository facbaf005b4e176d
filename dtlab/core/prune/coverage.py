"""Which rows a rule covers. A set of rows is one whole number, with a bit for each row.

Python then takes `a & b`, the rows in both, dozens of rows at a time.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import accumulate
from operator import and_

import numpy as np

from ..criteria import Floats
from ..rules import Condition
from ..splits import branches
from ..tables import Rows

MOST_BITS = 2**29  # that are remembered: 64 MB
SPLITS = 16  # whose branches are remembered, since the next rule takes the next branch


class Coverage:
    def __init__(self, x: Floats) -> None:
        self.x, self.rows, self.all = x, Rows.first(x.shape[1]), 2 ** x.shape[1] - 1
        self.meeting = lru_cache(MOST_BITS // max(x.shape[1], 1))(self._meeting)
        self.taken = lru_cache(SPLITS)(lambda split: branches([split], x, self.rows))

    def _meeting(self, condition: Condition) -> int:
        split, branch = condition
        return as_bits(self.taken(split) == branch)

    def of(self, conditions: Iterable[Condition]) -> int:
        return reduce(and_, map(self.meeting, conditions), self.all)

    def without_each(self, conditions: Sequence[Condition]) -> list[int]:
        """For each condition, the rows that meet those before it and those after it."""
        sets = [self.meeting(condition) for condition in conditions]
        before = accumulate(sets[:-1], and_, initial=self.all)
        after = [*accumulate(sets[:0:-1], and_, initial=self.all)]
        return list(map(and_, before, reversed(after)))

    def as_mask(self, bits: int) -> np.ndarray:
        packed = np.frombuffer(bits.to_bytes(self.x.shape[1] // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=self.x.shape[1], bitorder="little").view(bool)


def as_bits(mask: np.ndarray) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")
