"""A tree read as words: a rule for each leaf, and the path of one row."""

from dataclasses import dataclass

from ..wording import label, say, short
from .splits import Split, Threshold, condition
from .tables import Name, Value


def outcome(target: Name, prediction: Value, regression: bool) -> str:
    return f"{label(target)} = {short(prediction) if regression else label(prediction)}"


def rule(steps: list[tuple[Split, int]], conclusion: str) -> str:
    """IF … THEN …, keeping only the tightest bound on each side of a number."""
    conditions: dict[int | Split, str] = {}
    bounds: dict[tuple[int, int], str] = {}
    for split, branch in steps:
        key = split.column.position if isinstance(split, Threshold) else split
        conditions[key] = condition(split, branch)
        if isinstance(key, int):
            bounds[key, branch] = split.test(branch)[1]
            if (key, 1 - branch) in bounds:
                conditions[key] = (
                    f"{bounds[key, 1]} < {label(split.column.name)} ≤ {bounds[key, 0]}"
                )
    if not conditions:
        return say("ALWAYS {outcome}", outcome=conclusion)
    joined = say(" AND ").join(conditions.values())
    return say("IF {conditions} THEN {outcome}", conditions=joined, outcome=conclusion)


@dataclass(frozen=True)
class Path:
    """The way one row goes down a tree. A missing value makes it fork."""

    nodes: tuple[str, ...]
    lines: tuple[str, ...]
    prediction: Value

    def __repr__(self) -> str:
        return "\n".join(self.lines)
