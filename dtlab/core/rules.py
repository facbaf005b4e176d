"""A tree read as words: a rule for each leaf, and the path of one row."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..wording import label, measured, say
from .splits import Split, Subset, Threshold, condition
from .tables import Column, Value


def answer_text(target: Column, prediction: Value, spread: float = 0, digits: int = 4) -> str:
    return measured(prediction, spread, digits) if target.numeric else label(prediction)


def outcome(target: Column, prediction: Value, spread: float = 0) -> str:
    return f"{label(target.name)} = {answer_text(target, prediction, spread)}"


Condition = tuple[Split, int]  # a split, and the branch that a row must take


def essential(conditions: Sequence[Condition]) -> list[Condition]:
    """Without those that the others imply: x ≤ 9 beside x ≤ 5, or size ≠ S beside size = M."""
    kept: dict[object, Condition] = {}
    for split, branch in conditions:
        column = split.column
        if isinstance(split, Threshold):
            old = kept.get((column, branch), (split, branch))[0]
            assert isinstance(old, Threshold)
            tighter = split.most > old.most if branch else split.most < old.most
            kept[column, branch] = split if tighter else old, branch
            continue
        kept[split] = split, branch
        alike = {key: c for key, c in kept.items() if c[0].column == column}
        if len(alike) > 1 and (lists := [_listed(*c) for c in alike.values() if not _negative(*c)]):
            ruled_out = [_listed(*c) for c in alike.values() if _negative(*c)]
            left = Subset(column, tuple(sorted(set.intersection(*lists).difference(*ruled_out))))
            if left.codes:  # otherwise they contradict each other, and that should be seen
                kept = {key: c for key, c in kept.items() if key not in alike} | {left: (left, 0)}
    return list(kept.values())


def _negative(split: Split, branch: int) -> bool:
    return isinstance(split, Subset) and branch == 1


def _listed(split: Split, branch: int) -> set[int]:
    assert not isinstance(split, Threshold)
    return set(split.codes) if isinstance(split, Subset) else {split.codes[branch]}


def premise(conditions: Sequence[Condition]) -> str:
    """The conditions in words, with a number's two bounds written as one."""
    words: dict[object, str] = {}
    bounds = {(s.column, b): s.test(b) for s, b in conditions if isinstance(s, Threshold)}
    for split, branch in conditions:
        column = split.column
        if (column, 0) in bounds and (column, 1) in bounds:
            (sign, low), high = bounds[column, 1], " ".join(bounds[column, 0])
            words[column] = f"{low} {'<' if sign == '>' else '≤'} {label(column.name)} {high}"
        else:
            words[split, branch] = condition(split, branch)
    return say(" AND ").join(words.values())


def rule(conditions: Sequence[Condition], conclusion: str) -> str:
    if not conditions:
        return say("ALWAYS {outcome}", outcome=conclusion)
    return say("IF {conditions} THEN {outcome}", conditions=premise(conditions), outcome=conclusion)


@dataclass(frozen=True)
class Path:
    """The way one row goes down a tree. A missing value makes it fork."""

    nodes: tuple[str, ...]
    lines: tuple[str, ...]
    prediction: Value

    def __repr__(self) -> str:
        return "\n".join(self.lines)
