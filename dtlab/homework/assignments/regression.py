"""One least-squares split."""

from random import Random
from statistics import fmean, linear_regression, median
from typing import Any

import dtlab
from dtlab.authoring import (
    Assignment,
    Draft,
    Function,
    Question,
    Unsuitable,
    Worked,
    Working,
    common,
    label,
    quantities,
    say,
    solves,
)

SOLUTION = """\
def squared_error(ys):
    mean = sum(ys) / len(ys)
    return sum((y - mean) ** 2 for y in ys)


def best_cut(xs, ys):
    def error_at(cut):
        left = [y for x, y in zip(xs, ys) if x <= cut]
        right = [y for x, y in zip(xs, ys) if x > cut]
        return squared_error(left) + squared_error(right)

    values = sorted(set(xs))
    return min([(a + b) / 2 for a, b in zip(values, values[1:])], key=error_at)
"""


def assignment() -> Assignment:
    function = Function(
        "best_cut",
        ["xs", "ys"],
        say(
            "Write best_cut(xs, ys), which returns the midpoint with the least total squared "
            "error. The xs may be in any order and may repeat. There will be no tie."
        ),
        SOLUTION,
        [[1, 2, 3, 4], [5, 6, 6, 12]],
        quantities.best_cut,
        _hidden,
    )
    covers = say("squared error, the best cut, prediction")
    return Assignment(say("Regression trees"), ask, work, function, covers, measured=True)


def _errors(xs: list[float], ys: list[float]) -> dict[float, Worked]:
    return {cut: quantities.split_error(xs, ys, cut) for cut in quantities.midpoints(xs)}


def _is_clear(errors: dict[float, Worked]) -> bool:
    least, second, *_ = sorted(error.right for error in errors.values())
    return second > 1.15 * least


def ask(draft: Draft) -> None:
    (x, xs), (y, ys) = draft.show(draft.source.measured(draft.random, 8))
    errors, best = _errors(xs, ys), quantities.best_cut(xs, ys)
    draft.prefer(_is_clear(errors))
    tied = quantities.lowest({cut: error.right for cut, error in errors.items()})
    trial = draft.random.choice([cut for cut in list(errors)[2:-2] if cut != best.right])
    facts = {"x": x, "y": y, "cut": label(trial)}

    def side(cut: float, left: bool) -> list[float]:
        return [value for at, value in zip(xs, ys, strict=True) if (at <= cut) == left]

    def prediction(rows: list[float]) -> Worked:
        return Worked(fmean(rows), {"median": median(rows), "overall_mean": fmean(ys)})

    draft.number(
        say("A leaf's prediction"),
        say(
            "A tree predicts “{y}”. Try the cut {x} ≤ {cut}. "
            "What does the leaf of the rows that pass this test predict?",
            **facts,
        ),
        prediction(side(trial, True)),
    )
    draft.questions[-1].given["cut"] = trial
    draft.number(
        say("Squared error of a cut"),
        say("What is F({cut}), the total squared error of the two sides of that cut?", **facts),
        errors[trial],
        points=3,
        within=0.02,
        rounded=True,
    )
    gap = min(b - a for a, b in zip(xs, xs[1:], strict=False))
    chosen = draft.number(
        say("The best cut"),
        say("Try every midpoint of “{x}”. Which is the best cut?", **facts),
        best,
        points=3,
        tied=[cut for cut in tied if cut != best.right],
        within=min(0.002, gap / 10),
        rounded=True,
    )
    draft.number(
        say("Squared error of the best cut"),
        say("What is F at the best cut?"),
        errors[best.right],
        points=2,
        within=0.02,
        rounded=True,
        follows=["case", chosen, [[cut, [error.right]] for cut, error in errors.items()]],
    )
    far = float(f"{xs[-1] + (xs[-1] - xs[0]) / 3:.2g}")
    far = far if far > xs[-1] else xs[-1] + gap
    beyond, line = prediction(side(best.right, False)), linear_regression(xs, ys)
    beyond.slips.update(extrapolated=line.intercept + line.slope * far, last_row=ys[-1])
    draft.number(
        say("Predict beyond the table"),
        say(
            "The tree stops after the best cut. What does it predict when “{x}” is {far}?",
            x=x,
            far=label(far),
        ),
        beyond,
        points=2,
        follows=["case", chosen, [[cut, [fmean(side(cut, False))]] for cut in errors]],
    )
    _ask_puzzle(draft, xs, ys, y, tied)


def _ask_puzzle(draft: Draft, xs: list[float], ys: list[float], y: str, best: list[float]) -> None:
    """The cut is not beside the row, so that an enormous value will not do."""
    row, cuts = draft.random.randint(1, len(xs)), quantities.midpoints(xs)
    spread = max(ys) - min(ys)
    value = draft.random.uniform(min(ys) - spread / 2, max(ys) + spread / 2)
    value = round(value) if spread >= 8 else float(f"{value:.3g}")
    cut = quantities.best_cut(xs, [*ys[: row - 1], value, *ys[row:]]).right
    puzzle = {"rule": "move_cut", "given": {"xs": xs, "ys": ys, "row": row, "cut": cut}}
    draft.prefer(cuts.index(cut) not in (row - 2, row - 1))
    draft.need(cut not in best and solves(puzzle, value)[0] and (value >= 0 or min(ys) < 0))
    draft.prefer(all(solves(puzzle, value + step * spread / 20)[0] for step in (-1, 1)))
    draft.add(
        say("Move the cut"),
        say(
            "Give row {row} a new value of “{y}”, so that the one best cut becomes {cut}. "
            "What value do you give it?",
            row=row,
            y=y,
            cut=label(cut),
        ),
        Question({"kind": "number"}, [value], puzzle=puzzle),
        points=4,
    )


def _hidden(random: Random, nth: int) -> list[Any]:
    xs: list[float] = random.choices(range(-5, 40), k=random.randint(6, 12))
    xs += xs[: nth % 3]
    ys = [round(random.uniform(0, 20), 1) for _ in xs]
    if len(set(xs)) < 4 or not _is_clear(_errors(xs, ys)):
        raise Unsuitable
    return [xs, ys]


def work(questions: list[Question]) -> Working:
    tree = dtlab.regression_tree(common.first_table(questions), max_depth=1)
    return {
        say("Squared error of a cut"): common.at_cut(tree, common.given(questions, "cut")),
        say("Squared error of the best cut"): common.at_node(tree),
        say("Predict beyond the table"): [dtlab.draw(tree)],
    }
