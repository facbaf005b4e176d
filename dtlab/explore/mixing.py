"""Mix classes, and see their entropy and Gini."""

from collections.abc import Sequence

import numpy as np

from ..core import criteria
from ..explanations.formulas import entropy_steps, gini_terms
from ..render.chart import Chart
from ..render.page import Beside, Block, Bold, Equation, Verdict
from ..render.style import LIT, class_colour
from ..wording import check_number, fixed, refusal, say
from .base import Explorer

LETTERS = "ABCDEFGH"


def mixture(counts: Sequence[int], with_gini: bool) -> list[Block]:
    """Impurity as the first class's share varies, with the others kept in proportion."""
    if not sum(counts):
        raise refusal("With no rows there is nothing to measure. Raise a count.")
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


class MixClasses(Explorer):
    """A slider for the count of each class, over the entropy curve."""

    def __init__(self, counts: Sequence[int] = (9, 5, 0), gini: bool = False) -> None:
        super().__init__()
        if not 2 <= len(counts) <= len(LETTERS):
            raise refusal("Give from 2 to {most} counts.", most=len(LETTERS))
        for count in counts:
            check_number(say("A count"), count, 0, whole=True)
        self._sliders = [
            self.slider(name, say("class {name}", name=name), int(n), (0, int(max(20, *counts))))
            for name, n in zip(LETTERS, counts, strict=False)
        ]
        self.open([*self._sliders, self.tick("gini", say("show Gini"), gini)])

    def view(self) -> list[Block]:
        return mixture([slider.value for slider in self._sliders], self.controls["gini"].value)
