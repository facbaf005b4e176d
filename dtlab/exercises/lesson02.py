"""Coin weighing."""

from math import ceil, log, log2
from typing import Any

from ..coins import coin_tree, next_weighing
from ..criteria import entropy
from ..wording import say
from .judge import call, insist, number


def exercise_1(answer: Any) -> str:
    mistakes = [
        (ceil(log2(100)), say("That is halving. A balance has three outcomes, not two.")),
        (int(log(100, 3)), say("That many weighings give too few leaves. Round up, not down.")),
        (log(100, 3), say("That is the bound itself. Weighings are whole, so round it up.")),
    ]
    number(answer, coin_tree(100).depth, mistakes)
    return say("Each extra weighing triples the number of coins you can handle.")


def exercise_2(answer: Any) -> str:
    mistakes = [
        (4, say("Then four suspects remain, and one weighing cannot tell four apart.")),
        (2, say("If the pans stay level, four suspects remain on the table.")),
        (6, say("That is both pans together. How many are in each?")),
    ]
    number(answer, len(next_weighing(range(8)).left), mistakes)
    return say("No outcome leaves more than three suspects.")


def exercise_3(answer: Any) -> str:
    right = entropy([3, 4, 3])
    mistakes = [
        (log2(3), say("That is for three equal groups. These are not quite equal.")),
        (1, say("The four coins on the table make a third outcome.")),
        (6 / 10 * log2(10 / 3), say("The four coins on the table make a third outcome.")),
        (log2(10 / 3), say("That is the gain if a pan drops. Average over all three outcomes.")),
        (right * log(2), say("That uses the natural logarithm. Bits need log₂.")),
    ]
    number(answer, right, mistakes)
    return say("A little under log₂ 3, because the groups are a little uneven.")


def exercise_4(answer: Any) -> str:
    for n in (12, 4, 5, 13, 14, 40, 41):
        got, right = call(answer, n), ceil(log(2 * n, 3))
        if got != right:
            heavy_only = got == ceil(log(n, 3))
            insist(
                not heavy_only, say("That counts n verdicts, but each coin may be heavy or light.")
            )
        facts = {"n": n, "got": got, "right": right}
        insist(
            got == right, say("For {n} coins you return {got}, but the bound is {right}.", **facts)
        )
    return say("Twice the verdicts cost at most one more weighing.")
