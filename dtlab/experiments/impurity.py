"""Two experiments on the criteria: mixing classes, and scoring a column that means nothing."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from .. import criteria
from ..criteria import Ints
from ..explanations.formulas import entropy_steps, gini_terms
from ..measures import gain_ratio, information_gain
from ..render.chart import Chart
from ..render.page import Beside, Block, Bold, Equation, Table, Verdict
from ..render.style import LIT, MUTED, class_colour
from ..tables import encode
from ..wording import fixed, label, mistake, say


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


def expected_gain(counts: Ints, sizes: Ints) -> float:
    """The mean gain over every way to deal these classes into groups of these sizes."""
    n = counts.sum()
    log_factorial = np.append(0, np.log(np.arange(1, n + 1)).cumsum())

    def log_choose(a: Any, b: Any) -> Any:
        return log_factorial[a] - log_factorial[b] - log_factorial[a - b]

    left = criteria.x_log_x(sizes).sum()  # n · H(D|A) = Σ size log size − Σ x log x
    for count, size in product(counts, sizes):
        x = np.arange(max(0, size + count - n), min(size, count) + 1)  # of the class in the group
        chance = np.exp(
            log_choose(count, x) + log_choose(n - count, size - x) - log_choose(n, size)
        )
        left -= chance @ criteria.x_log_x(x)
    return float(criteria.entropy(counts) - left / n)


class Lottery:
    """Deal the rows into k random groups, and score that column."""

    def __init__(self, table: pd.DataFrame, target: Any) -> None:
        data = encode(table, target)
        if len(table) < 3 or not data.columns:
            raise mistake("This needs at least three rows, and a column besides the target.")
        self.most = min(len(table), 20)
        self.real = [
            max((measure(table, c.name, target), -c.position, label(c.name)) for c in data.columns)
            for measure in (information_gain, gain_ratio)
        ]
        self.scores = {}
        for k in range(2, self.most + 1):
            sizes = np.bincount(np.arange(len(table)) % k)
            gain = expected_gain(data.counts(data.all_rows).astype(int), sizes)
            q = criteria.split_information(sizes)
            self.scores[k] = gain, gain / q, q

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
            "{k} values, so Q = {q}. Scores are means over every possible deal.", k=k, q=fixed(q)
        )
        return [Verdict(news), Beside(charts, (1, 1)), Table(header, rows)]
