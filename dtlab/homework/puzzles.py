"""Questions with many right answers, marked by a rule. Records name these rules: keep them."""

from collections.abc import Callable
from typing import Any

from ..exercises import quantities
from ..exercises.question import Columns
from ..wording import fixed, label, listing, say

Outcome = tuple[bool, str]  # is it solved, and what the answer leads to


def solves(puzzle: dict[str, Any], answer: Any) -> Outcome:
    return RULES[puzzle["rule"]](answer, **puzzle["given"])


def _entropy_between(counts: list[int], total: int, low: float, high: float) -> Outcome:
    if sum(counts) != total:
        return False, say("These counts add up to {n}, not {total}.", n=sum(counts), total=total)
    h = quantities.entropy(quantities.labels_of(counts)).right
    return low <= h <= high, say("These counts have an entropy of {h}.", h=fixed(h))


def _new_root(row: int, table: Columns, root: str) -> Outcome:
    *columns, (_, labels) = table.items()
    changed = list(labels)
    changed[row - 1] = next(other for other in labels if other != labels[row - 1])
    gains = {name: quantities.gain(values, changed).right for name, values in columns}
    scores = listing(f"{name} {fixed(gain)}" for name, gain in gains.items())
    news = say("With row {row} changed, the gains are: {scores}.", row=row, scores=scores)
    return root not in quantities.highest(gains), news


def _disagree(labels: list[str], a: list[str], b: list[str]) -> Outcome:
    gains = {"A": quantities.gain(a, labels).right, "B": quantities.gain(b, labels).right}
    ratios = {
        "A": quantities.gain_ratio(a, labels).right,
        "B": quantities.gain_ratio(b, labels).right,
    }
    news = say(
        "With these labels, A has gain {ga} and gain ratio {ra}; B has {gb} and {rb}.",
        ga=fixed(gains["A"]),
        ra=fixed(ratios["A"]),
        gb=fixed(gains["B"]),
        rb=fixed(ratios["B"]),
    )
    return not set(quantities.highest(gains)) & set(quantities.highest(ratios)), news


def _move_cut(y: float, xs: list[float], ys: list[float], row: int, cut: float) -> Outcome:
    changed = [*ys[: row - 1], y, *ys[row:]]
    best = quantities.lowest(
        {s: quantities.split_error(xs, changed, s).right for s in quantities.midpoints(xs)}
    )
    facts = {"y": label(y), "cuts": listing(best)}
    if len(best) > 1:
        return False, say("With {y} in that row, these cuts tie: {cuts}.", **facts)
    return best == [cut], say("With {y} in that row, the best cut is {cuts}.", **facts)


def _purer_not_better(left: list[int], counts: list[int], most: float) -> Outcome:
    right = [whole - part for whole, part in zip(counts, left, strict=True)]
    if min(right) < 0 or not sum(left) or not sum(right):
        return False, say("Each side needs a row, and no side can have more rows than the node.")
    index = quantities.gini_index(*quantities.split_of([left, right])).right
    before, after = min(counts), min(left) + min(right)
    news = say(
        "This split has a Gini index of {index}. Errors: {before} before it, {after} after.",
        index=fixed(index),
        before=before,
        after=after,
    )
    return after == before and index <= most + 1e-12, news


RULES: dict[str, Callable[..., Outcome]] = {
    "entropy_between": _entropy_between,
    "new_root": _new_root,
    "disagree": _disagree,
    "move_cut": _move_cut,
    "purer_not_better": _purer_not_better,
}
