"""Entropy and gain."""

from math import log, log10
from typing import Any

import numpy as np

from ..criteria import TOLERANCE, conditional_entropy, entropy, information_gain
from ..wording import fixed, say
from .judge import insist, number


def slips(bits: float) -> list[tuple[float, str]]:
    return [
        (bits * log(2), say("That uses the natural logarithm. Bits need log₂.")),
        (bits * log10(2), say("That uses log₁₀. Bits need log₂.")),
        (-bits, say("The minus sign is missing: entropy is never negative.")),
    ]


def exercise_1(answer: Any) -> str:
    unweighted = (-np.log2([6 / 8, 2 / 8]).mean(), say("Weight each surprise by its probability."))
    number(answer, entropy([6, 2]), [*slips(entropy([6, 2])), unweighted])
    return say("Three quarters of one class still leaves most of a bit.")


def exercise_2(answer: Any) -> str:
    right = entropy([4, 2, 1, 1])
    mistakes = [
        (entropy([1] * 4), say("That is for four equally common classes.")),
        (1, say("Entropy is capped at 1 only when there are two classes.")),
    ]
    number(answer, right, [*slips(right), *mistakes])
    return say("More than 1 bit, and the same number as in exercise 1.2.")


def exercise_3(answer: Any) -> str:
    branches = np.array([[2.0, 0], [3, 5]])
    right = information_gain(branches)
    mistakes = [
        (
            conditional_entropy(branches),
            say("That is H(D|A), what is left. Subtract it from H(D)."),
        ),
        (
            1 - entropy(branches).mean(),
            say("That is a plain mean. Weight each branch by its rows."),
        ),
        (
            1 - entropy(branches).sum(),
            say("The branches' entropies need weights before they are added."),
        ),
        (-right, say("A gain is never negative. Check your signs: it is H(D) − H(D|A).")),
    ]
    number(answer, right, [*mistakes, *slips(right)])
    return say("The pure branch helps, but it holds only a fifth of the rows.")


def exercise_4(answer: Any) -> str:
    gains = {
        (yes, no): information_gain(np.array([[yes, no], [9 - yes, 5 - no]], dtype=float))
        for yes in range(10)
        for no in range(6)
        if 0 < yes + no < 14
    }
    insist(
        isinstance(answer, list | tuple) and tuple(answer) in list(gains),
        say("Give a pair (yes, no), with at most 9 and 5, that leaves neither branch empty."),
    )
    gain = gains[tuple(answer)]
    insist(
        gain <= min(gains.values()) + TOLERANCE,
        say("That gains {gain}. Another split gains less.", gain=fixed(gain)),
    )
    return say("It gains only {gain}, and no split of these rows gains less.", gain=fixed(gain))
