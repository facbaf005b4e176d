"""Real C4.5's hurdles, worked: branch sizes, the penalty on numbers, and the average gain."""

import numpy as np

from ..core.search import Candidate
from ..core.search.batch import Rejection
from ..core.search.screening import MANY_VALUED, SLACK, in_the_average, least_side
from ..core.splits import Threshold
from ..core.tables import Rows
from ..core.tree import Tree
from ..render.page import Bar, Block, Bold, Equation, Fraction, Paragraph, Table, Words
from ..wording import fixed, label, listing, n_rows, say, short
from .formulas import added
from .split import Trial, work_every_split, work_ratio, work_split


def standing(candidate: Candidate) -> str:
    """In a few words, why a candidate is out; nothing if it is in."""
    match candidate.rejection:
        case Rejection.TOO_SMALL:
            return say("invalid: branches too small")
        case Rejection.PENALTY:
            return say("invalid: no gain after the penalty")
        case Rejection.BELOW_AVERAGE:
            return say("gain below the average")
        case Rejection.NO_AVERAGE:
            return say("too many categories")
        case Rejection.NO_GAIN:
            return say("no gain")
    return ""


def work_screened(candidate: Candidate, trial: Trial, rows: Rows) -> list[Block]:
    is_cut = candidate.column.is_cut
    blocks = _numbers(candidate, trial, rows) if is_cut else _categories(candidate, trial)
    return blocks + work_ratio(candidate, trial) if candidate.valid else blocks


def _categories(candidate: Candidate, trial: Trial) -> list[Block]:
    least, sizes = trial.tree.recipe.min_leaf, trial.sizes
    facts = {"sizes": listing(short(size, 2) for size in sizes), "least": least}
    if not candidate.valid:
        sentence = say(
            "The branches would hold {sizes} rows. Two of them must reach min_leaf = {least}, "
            "so this test is invalid.",
            **facts,
        )
        return [Paragraph(sentence)]
    sentence = say(
        "The branches hold {sizes} rows. At least two reach min_leaf = {least}, "
        "so this test is valid.",
        **facts,
    )
    return [Paragraph(sentence), *work_split(trial)]


def _numbers(candidate: Candidate, trial: Trial, rows: Rows) -> list[Block]:
    tree, split, known = trial.tree, trial.split, float(trial.known.n_rows)
    assert isinstance(split, Threshold)
    rule = say(
        "A cut must leave {least} on each side: 0.1 × {known} rows / {classes} classes, "
        "but no more than 25 and no fewer than min_leaf = {min_leaf}.",
        least=n_rows(float(least_side(known, len(tree.classes), tree.recipe.min_leaf))),
        known=short(known, 2),
        classes=len(tree.classes),
        min_leaf=tree.recipe.min_leaf,
    )
    if candidate.rejection == Rejection.TOO_SMALL:
        none = say("No cut between values more than 0.00001 apart does, so this test is invalid.")
        return [Paragraph(rule), Paragraph(none)]
    below, above = split.between
    moved = say(
        "The cut lies between {below} and {above}. C4.5 names it after the largest value in the "
        "whole table that does not pass their midpoint: {threshold}.",
        below=split.column.spell(below),
        above=split.column.spell(above),
        threshold=split.column.spell(split.threshold),
    )
    cuts, name = int(np.isfinite(candidate.gains).sum()), label(candidate.column.name)
    charge = say(
        "The best of many cuts can look good by luck, so the column pays the bits that it takes "
        "to name one cut out of {n}, shared among the rows.",
        n=cuts,
    )
    penalty = fixed(candidate.penalty)
    bits = Fraction(f"log₂ {cuts}", short(known + trial.missing, 3))
    net: Words = [f"{fixed(trial.gain)} − {penalty} = ", Bold(fixed(candidate.gain))]
    blocks: list[Block] = [
        Paragraph(rule),
        *work_every_split(candidate, tree, rows),
        Paragraph(moved),
        *work_split(trial),
        Paragraph(charge),
        Equation(say("penalty"), [[bits, " = ", penalty]]),
        Equation(f"G′(D, {name})", [net]),
    ]
    if not candidate.valid:
        blocks.append(Paragraph(say("No gain is left, so this test is invalid.")))
    return blocks


def work_average(tree: Tree, found: list[Candidate]) -> list[Block]:
    assert tree.data
    averaged, blocks = in_the_average(tree.data), list[Block]()
    counted = [c for c in found if c.valid and averaged[c.column.position]]
    if left_out := [c.column.name for c in found if c.valid and c not in counted]:
        sentence = say(
            "A column with at least {share} × {n} categories stays out of the average: {columns}.",
            share=MANY_VALUED,
            n=short(tree.data.weights.sum(), 2),
            columns=listing(left_out),
        )
        blocks.append(Paragraph(sentence))
    if not counted:
        return blocks
    gains = [candidate.gain for candidate in counted]
    mean = Fraction(added([fixed(gain) for gain in gains]), str(len(gains)))
    sentence = say(
        "A small Q(A) can lift a poor test's ratio. So only the valid tests whose gain reaches "
        "the average, give or take 0.001, may compete."
    )
    average = Equation(say("average gain"), [[mean, " = ", Bold(fixed(sum(gains) / len(gains)))]])
    return [*blocks, Paragraph(sentence), average]


def screened_scoreboard(
    found: list[Candidate], trials: list[Trial], best: list[Candidate]
) -> Table:
    charged = any(candidate.column.is_cut for candidate in found)
    header = [say("split"), say("gain"), *([say("penalty"), say("gain left")] if charged else [])]
    top = max([SLACK, *(candidate.score for candidate in best)])
    rows: list[list[Words]] = []
    for candidate, trial in zip(found, trials, strict=True):
        gains = [trial.gain, candidate.penalty, candidate.gain][: len(header) - 1]
        ratio = [candidate.split_information or 0.0, candidate.score] if candidate.valid else []
        numbers = [] if candidate.rejection == Rejection.TOO_SMALL else gains + ratio
        cells = [*map(fixed, numbers), *["—"] * (len(gains) + 2 - len(numbers))]
        last = standing(candidate) or Bar(min(candidate.score / top, 1))
        rows.append([screened_question(candidate, trial), *cells, last])
    marked = [i for i, candidate in enumerate(found) if candidate in best]
    return Table([*header, "Q(A)", say("gain ratio"), ""], rows, marked)


def screened_question(candidate: Candidate, trial: Trial) -> str:
    """A column with no cut allowed has no threshold to show."""
    too_small = candidate.rejection == Rejection.TOO_SMALL
    return label(candidate.column.name) if too_small else trial.question


def why_none_passes(found: list[Candidate]) -> str:
    rejections = {candidate.rejection for candidate in found}
    if Rejection.NO_AVERAGE in rejections:
        return say("Stop: only columns with too many categories offer a valid test.")
    if any(candidate.valid for candidate in found):
        return say("Stop: no valid test gains anything.")
    return say("Stop: no column offers a valid test.")
