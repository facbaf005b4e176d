"""C4.5 and PEP."""

from itertools import count
from math import sqrt
from typing import Any

import numpy as np

from ..from_counts import tree_from_counts
from ..prune.pep import pep
from ..wording import fixed, say, short
from .judge import call, insist, number
from .lesson04 import ratio_slips


def exercise_1(answer: Any) -> str:
    number(answer, *ratio_slips(np.array([[2.0, 0], [1, 1], [0, 1]])))
    return say("Humidity scores a perfect 1 on these rows, so it wins.")


def exercise_2(answer: Any) -> str:
    def bar(errors: float) -> float:
        return errors + sqrt(errors * (40 - errors) / 40)

    mistakes = [
        (bar(6), say("The halves are missing: add ½ for each leaf.")),
        (bar(6 + 1 / 2), say("That adds one half. The subtree pays ½ for each of its leaves.")),
        (6 + 3 / 2, say("That is e′(Tₜ). Now add the standard error.")),
        (bar(6 + 3 / 2) - 6 - 3 / 2, say("That is SE. Now add e′(Tₜ).")),
    ]
    number(answer, bar(6 + 3 / 2), mistakes)
    return say("The node is pruned unless e′(t) is above that.")


def exercise_3(answer: Any) -> str:
    def pruned(k: int) -> bool:
        return pep(tree_from_counts([(44 * k, k), (2 * k, 3 * k)])).records[0].pruned

    right = next(k for k in count(1) if not pruned(k))
    mistakes = [(k, say("At that size PEP still prunes it.")) for k in range(1, right)]
    mistakes += [
        (k, say("It survives there, but also at a smaller k.")) for k in range(right + 1, 99)
    ]
    number(answer, right, mistakes)
    return say("The same proportions, with more rows behind them, are worth a split.")


def exercise_4(answer: Any) -> str:
    cases = [
        [(44, 1), (2, 3)],
        [(4, 0), (0, 6)],
        [(3, 0), (0, 1)],
        [(9, 0), (0, 2)],
        [(6, 0), (0, 1), (0, 1), (5, 0)],
        [(1, 14), (4, 1)],
        [(9, 0), (1, 3)],  # so close that the leaf's half, and whose errors go into SE, decide it
        [(20, 4), (3, 6), (9, 2)],
    ]
    for leaves in cases:
        step = pep(tree_from_counts(leaves)).records[0]
        facts = {
            "leaf": short(step.as_leaf),
            "subtree": short(step.as_subtree),
            "se": fixed(step.se, 3),
        }
        insist(
            call(answer, leaves) == step.pruned,
            say(
                "For {leaves} the answer is {right}: e′(t) = {leaf}, e′(Tₜ) = {subtree} "
                "and SE = {se}. Which of yours differs?",
                leaves=leaves,
                right=step.pruned,
                **facts,
            ),
        )
    return say("It agrees with dtlab on all {n} subtrees.", n=len(cases))
