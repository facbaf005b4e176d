"""One threshold on one numeric column, over the curve of every threshold's score."""

import numpy as np
import pandas as pd

from ..core.algorithms import cart
from ..core.by_hand import split_leaf
from ..core.search import candidates
from ..core.splits import Threshold
from ..core.tables import Name, require
from ..core.tree import Tree
from ..explanations.split import Trial, after_name, work_split
from ..render.amounts import score_text
from ..render.chart import Chart, padded
from ..render.page import Beside, Block, Verdict
from ..render.style import INK, LINE, LIT, class_colour
from ..render.svg import Picture
from ..wording import label, refusal, say
from .base import Explorer
from .pieces import Builder, builder_for, rows_of, target_for, thinned

MOST_CUTS = 100
MOST_POINTS = 300


class Cuts:
    def __init__(self, tree: Tree, name: Name) -> None:
        self.tree, self.data = tree, rows_of(tree)
        rows = self.data.all_rows
        found = [c for c in candidates(self.data, rows, tree.recipe) if c.column.numeric]
        found = [c for c in found if name is None or c.column.name == name]
        if not found:
            raise refusal("Sliding a cut needs a numeric column with at least two values.")
        candidate, self.column = found[0], found[0].column
        places = np.flatnonzero(np.isfinite(candidate.gains))
        places = np.union1d(thinned(places, MOST_CUTS), candidate.best_places[:1])
        self.trials = [Trial.on(tree, candidate.split_at(int(place)), rows) for place in places]
        self.curve = [
            (t.split.threshold, t.after) for t in self.trials if isinstance(t.split, Threshold)
        ]
        self.best = np.isin(places, candidate.best_places)
        x = self.data.x[self.column.position]
        self.points = np.column_stack([x, self.data.y])[~np.isnan(x)]
        self.axis = label(self.column.name), padded(self.points[:, 0])

    def view(self, i: int) -> list[Block]:
        trial, name = self.trials[i], after_name(self.tree, self.axis[0])
        score = score_text(self.tree, trial.after)
        facts = {"test": trial.question, "name": name, "score": score}
        if self.best[i]:
            news = say("{test} gives {name} = {score}. No cut does better.", **facts)
        else:
            news = say("{test} gives {name} = {score}. There is a better cut.", **facts)
        scores = Chart(self.axis, (name, (0, 1.25 * max(y for _, y in self.curve) or 1)))
        scores.line(self.curve, LINE, thickness=1.5)
        scores.dots(self.curve, INK, say("each cut"), radius=3)
        scores.dots([self.curve[i]], LIT, say("your cut"), marker=3, radius=6)
        scores.note(self.curve[i], score, LIT)
        curve = scores.picture(say("{name} at every cut", name=name))
        return [Verdict(news), Beside([[self._rows(i)], [curve]], (1, 1)), *work_split(trial)]

    def _rows(self, i: int) -> Picture:
        cut, classes = self.curve[i][0], self.tree.classes
        points = thinned(self.points, MOST_POINTS)
        span = (-1, len(classes)) if classes else padded(self.points[:, 1])
        chart = Chart(self.axis, (label(self.tree.target.name), span), numbered_y=not classes)
        chart.upright(cut, LIT)
        for k, name in enumerate(classes):
            chart.dots(points[points[:, 1] == k], class_colour(k), label(name), k, 5)
        if not classes:
            left, right = (branch.prediction for branch in self.trials[i].branches)
            for x, y in points:
                chart.line(
                    [(x, y), (x, left if x <= cut else right)], class_colour(5), thickness=1.5
                )
            chart.line([(self.axis[1][0], left), (cut, left)], INK, say("each side's mean"))
            chart.line([(cut, right), (self.axis[1][1], right)], INK)
            chart.dots(points, class_colour(1), say("rows"))
        return chart.picture(say("The rows on either side of the cut"))


class SlideTheCut(Explorer):
    """Move a threshold along a numeric column, over the curve of every cut's score."""

    def __init__(
        self,
        table: pd.DataFrame,
        column: Name = None,
        algorithm: Builder | None = None,
        target: Name = None,
    ) -> None:
        super().__init__()
        build = builder_for(table, target, algorithm, cart)
        target = target_for(table, target, algorithm)
        require(table, [] if column is None else [column])
        self._cuts = Cuts(build(table, target=target, max_depth=0), column)
        cuts = [(trial.split.test(0)[1], i) for i, trial in enumerate(self._cuts.trials)]
        self.open([self.ladder("cut", say("cut at"), cuts)])

    @property
    def tree(self) -> Tree:
        """The one question, at the cut that is set."""
        cuts = self._cuts
        return split_leaf(cuts.tree, cuts.tree.root, cuts.trials[self.controls["cut"].value].split)

    def view(self) -> list[Block]:
        return self._cuts.view(self.controls["cut"].value)
