"""Two experiments on the criteria: mixing classes, and scoring a column that means nothing."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import criteria
from ..explanations.formulas import entropy_steps, gini_terms
from ..folds import seeded
from ..measures import gain_ratio, information_gain
from ..render.chart import Chart
from ..render.page import Beside, Block, Bold, Equation, Table, Verdict
from ..render.style import LIT, MUTED, class_colour
from ..tables import encode
from ..wording import fixed, label, mistake, say

SHUFFLES = 200


def mixture(counts: Sequence[int], with_gini: bool) -> list[Block]:
    """Impurity as the first class's share varies, with the others kept in proportion."""
    if not sum(counts):
        raise mistake("With no rows there is nothing to measure. Raise a count.")
    others = criteria.shares(counts[1:] if sum(counts[1:]) else [1])
    p = np.linspace(0, 1, 81)
    mixes = np.column_stack([p, np.outer(1 - p, others)])
    top = max(1.0, float(np.log2(len(counts)))) * 1.2
    chart = Chart((say("share of class A"), (0, 1)), (say("impurity"), (0, top)))
    share, entropy, gini = counts[0] / sum(counts), criteria.entropy(counts), criteria.gini(counts)
    chart.line(zip(p, criteria.entropy(mixes), strict=True), class_colour(1), say("entropy (bits)"))
    *steps, last = entropy_steps(counts)
    working: list[Block] = [Equation("H(D)", [*steps, [last, " = ", Bold(fixed(entropy))]])]
    if with_gini:
        chart.line(zip(p, criteria.gini(mixes), strict=True), class_colour(5), say("Gini"), True)
        chart.dots([(share, gini)], LIT, marker=2, radius=5)
        working.append(Equation("Gini(D)", [[gini_terms(counts), " = ", Bold(fixed(gini))]]))
    chart.dots([(share, entropy)], LIT, radius=6)
    chart.note((share, entropy), fixed(entropy, 3), LIT)
    k = sum(map(bool, counts))
    if k == 1:
        news = say("One class only: nothing is uncertain.")
    else:
        news = say(
            "With {k} classes, entropy is at most log₂ {k} = {most}.", k=k, most=fixed(np.log2(k))
        )
    curve = chart.picture(say("Impurity against the share of class A"))
    return [Beside([[curve], [*working, Verdict(news)]], (1, 1))]


class Lottery:
    """Deal the rows into k random groups, many times over, and score that column."""

    def __init__(self, table: pd.DataFrame, target: Any) -> None:
        data = encode(table, target)
        if len(table) < 3 or not data.columns:
            raise mistake("This needs at least three rows, and a column besides the target.")
        self.most = min(len(table), 20)
        self.real = [
            max((measure(table, c.name, target), -c.position, label(c.name)) for c in data.columns)
            for measure in (information_gain, gain_ratio)
        ]
        random, n_classes = seeded(0), len(data.target.categories or ())
        shuffles = [random.permutation(data.y) for _ in range(SHUFFLES)]
        self.scores = {}
        for k in range(2, self.most + 1):
            group = np.arange(len(table)) % k
            tallies = (
                np.bincount(group * n_classes + y, minlength=k * n_classes) for y in shuffles
            )
            gain = np.mean(
                [criteria.information_gain(t.reshape(k, -1).astype(float)) for t in tallies]
            )
            q = criteria.split_information(np.bincount(group))
            self.scores[k] = float(gain), float(gain / q), q

    def view(self, k: int) -> list[Block]:
        top = 1.2 * max(*self.scores[self.most][:2], self.real[0][0], self.real[1][0]) or 1
        charts: list[list[Block]] = []
        for i, name in enumerate((say("gain"), say("gain ratio"))):
            x_axis = say("values in the random column"), (1.5, self.most + 0.5)
            chart = Chart(x_axis, (name, (0, top)), (420, 260), whole_x=True)
            best, _, column = self.real[i]
            chart.line([(1.5, best), (self.most + 0.5, best)], MUTED, column, dashed=True)
            curve = [(values, scores[i]) for values, scores in self.scores.items()]
            chart.line(curve, class_colour(1), say("random column"))
            chart.dots([curve[k - 2]], LIT, radius=6)
            charts.append([chart.picture(say("{name} against the number of values", name=name))])
        gain, ratio, q = self.scores[k]
        rows = [
            [
                name,
                fixed(score),
                f"{fixed(best)} ({column})",
                say("random") if score > best else column,
            ]
            for name, score, (best, _, column) in zip(
                (say("gain"), say("gain ratio")), (gain, ratio), self.real, strict=True
            )
        ]
        header = ["", say("random column"), say("best real column"), say("winner")]
        news = say(
            "{k} values, so Q = {q}. Scores are means of {n} deals.", k=k, q=fixed(q), n=SHUFFLES
        )
        return [Verdict(news), Beside(charts, (1, 1)), Table(header, rows)]
