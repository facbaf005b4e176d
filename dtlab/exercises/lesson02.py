"""Coin weighing."""

from math import ceil, log, log2
from typing import Any

from ..core.criteria import entropy
from ..data.coins import coin_tree, next_weighing
from ..wording import say
from .cases import Case, try_cases
from .question import Question, by_rule, number


def exercise_1() -> Question:
    slips = {
        say("That is halving. A balance has three outcomes, not two."): ceil(log2(100)),
        say("That many weighings give too few leaves. Round up, not down."): int(log(100, 3)),
        say("That is the bound itself. Weighings are whole, so round it up."): log(100, 3),
    }
    praise = say("Each extra weighing triples the number of coins you can handle.")
    return number(coin_tree(100).depth, slips, praise=praise)


def exercise_2() -> Question:
    slips = {
        say("Then four suspects remain, and one weighing cannot tell four apart."): 4,
        say("If the pans stay level, four suspects remain on the table."): 2,
        say("That is both pans together. How many are in each?"): 6,
    }
    praise = say("No outcome leaves more than three suspects.")
    return number(len(next_weighing(range(8)).left), slips, praise=praise)


def exercise_3() -> Question:
    right = entropy([3, 4, 3])
    slips = {
        say("That is for three equal groups. These are not quite equal."): log2(3),
        say("The four coins on the table make a third outcome."): [1, 6 / 10 * log2(10 / 3)],
        say("That is the gain if a pan drops. Average over all three outcomes."): log2(10 / 3),
        "natural_log": right * log(2),
    }
    praise = say("A little under log₂ 3, because the groups are a little uneven.")
    return number(right, slips, praise=praise)


@by_rule
def exercise_4(answer: Any) -> str:
    heavy_only = say("That counts n verdicts, but each coin may be heavy or light.")
    rounded_down = say("That many weighings give too few leaves. Round up, not down.")
    cases = [
        Case(
            f"n = {n}",
            [n],
            ceil(log(2 * n, 3)),
            {heavy_only: ceil(log(n, 3)), rounded_down: int(log(2 * n, 3))},
        )
        for n in (4, 5, 12, 13, 14, 40, 41)
    ]
    try_cases(answer, cases)
    return say("Twice the verdicts cost at most one more weighing.")
