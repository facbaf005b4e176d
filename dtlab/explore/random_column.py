"""Score a column that means nothing, as it gets more and more values."""

from itertools import product

import numpy as np
import pandas as pd

from ..core import criteria
from ..core.criteria import Floats, Ints
from ..core.measures import gain_ratio, information_gain
from ..core.tables import Name, encode
from ..render.chart import Chart
from ..render.page import Beside, Block, Table, Verdict
from ..render.style import LIT, MUTED, class_colour
from ..wording import fixed, label, refusal, say
from .base import Explorer


def expected_gain(counts: Ints, sizes: Ints) -> float:
    """The mean gain over every way to deal these classes into groups of these sizes."""
    n = counts.sum()
    log_factorial = np.append(0, np.log(np.arange(1, n + 1)).cumsum())

    def log_choose(a: Ints | int, b: Ints | int) -> Floats:
        return log_factorial[a] - log_factorial[b] - log_factorial[a - b]

    left = criteria.x_log_x(sizes).sum()  # n · H(D|A) = Σ size log size − Σ x log x
    for count, size in product(counts, sizes):
        x = np.arange(max(0, size + count - n), min(size, count) + 1)  # of the class in the group
        chance = np.exp(
            log_choose(count, x) + log_choose(n - count, size - x) - log_choose(n, size)
        )
        left -= chance @ criteria.x_log_x(x)
    return float(criteria.entropy(counts) - left / n)


class RandomColumnScores:
    """Deal the rows into k random groups, and score that column."""

    def __init__(self, table: pd.DataFrame, target: Name) -> None:
        data = encode(table, target)
        if len(table) < 3 or not data.columns:
            raise refusal("This needs at least three rows, and a column besides the target.")
        self.most = min(len(table), 20)
        self.real = [
            max((measure(table, c.name, target), -c.position, label(c.name)) for c in data.columns)
            for measure in (information_gain, gain_ratio)
        ]
        self.scores = {}
        for k in range(2, self.most + 1):
            sizes = np.bincount(np.arange(len(table)) % k)
            gain = expected_gain(np.bincount(data.y, data.weights).astype(int), sizes)
            q = criteria.split_information(sizes)
            self.scores[k] = gain, gain / q, q

    def view(self, k: int) -> list[Block]:
        top = 1.2 * max(*self.scores[self.most][:2], self.real[0][0], self.real[1][0]) or 1
        charts: list[list[Block]] = []
        rows = []
        for i, name in enumerate((say("gain"), say("gain ratio"))):
            x_axis = say("values in the random column"), (1.5, self.most + 0.5)
            chart = Chart(x_axis, (name, (0, top)), (420, 260), whole_x=True)
            best, _, column = self.real[i]
            chart.line([(1.5, best), (self.most + 0.5, best)], MUTED, column, dashed=True)
            curve = [(values, scores[i]) for values, scores in self.scores.items()]
            chart.line(curve, class_colour(1), say("random column"))
            chart.dots([curve[k - 2]], LIT, radius=6)
            charts.append([chart.picture(say("{name} against the number of values", name=name))])
            winner = say("random") if (score := self.scores[k][i]) > best else column
            rows.append([name, fixed(score), f"{fixed(best)} ({column})", winner])
        q = self.scores[k][2]
        header = ["", say("random column"), say("best real column"), say("winner")]
        news = say(
            "{k} values, so Q = {q}. Scores are means over every possible deal.", k=k, q=fixed(q)
        )
        return [Verdict(news), Beside(charts, (1, 1)), Table(header, rows)]


class RandomColumn(Explorer):
    """Add a column of pure chance, and give it more and more values."""

    def __init__(self, table: pd.DataFrame, target: Name = None) -> None:
        super().__init__()
        self._scores = RandomColumnScores(table, target)
        self.open([self.slider("values", say("values"), 2, (2, self._scores.most))])

    def view(self) -> list[Block]:
        return self._scores.view(self.controls["values"].value)
