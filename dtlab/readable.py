"""ID3 and the threshold search in plain Python, shaped like the textbook's pseudocode.

Lessons show this code, and the tests hold the real grower to it. A row is a dict.
A tree is a label, or {column: {value: subtree}}.
"""

from collections import Counter
from math import log2
from typing import Any

Row = dict[str, Any]


def entropy(rows: list[Row], target: str) -> float:
    counts = Counter(row[target] for row in rows)
    return sum(n / len(rows) * log2(len(rows) / n) for n in counts.values())


def gain(rows: list[Row], parts: list[list[Row]], target: str) -> float:
    after = sum(len(part) / len(rows) * entropy(part, target) for part in parts)
    return round(entropy(rows, target) - after, 10)  # so that equal gains really are equal


def split(rows: list[Row], column: str) -> dict[Any, list[Row]]:
    values = sorted({row[column] for row in rows})
    return {value: [row for row in rows if row[column] == value] for value in values}


def id3(rows: list[Row], columns: list[str], target: str) -> Any:
    labels = sorted(row[target] for row in rows)
    useful = [column for column in columns if len(split(rows, column)) > 1]
    if len(set(labels)) == 1 or not useful:
        return max(labels, key=labels.count)
    best = max(useful, key=lambda column: gain(rows, list(split(rows, column).values()), target))
    rest = [column for column in useful if column != best]
    return {best: {value: id3(part, rest, target) for value, part in split(rows, best).items()}}


def best_threshold(rows: list[Row], column: str, target: str) -> tuple[float, float]:
    """Try each midpoint, counting both sides afresh. Gives the best one and its gain."""
    values = sorted({row[column] for row in rows})
    gains = {}
    for below, above in zip(values, values[1:], strict=False):
        threshold = (below + above) / 2
        left = [row for row in rows if row[column] <= threshold]
        right = [row for row in rows if row[column] > threshold]
        gains[threshold] = gain(rows, [left, right], target)
    return max(gains.items(), key=lambda pair: pair[1])
