"""Entropy and gain."""

from math import log2
from typing import Any

import numpy as np

from ..core.criteria import TOLERANCE
from ..wording import fixed, say
from .judging import insist
from .quantities import conditional_entropy, entropy, gain, labels_of, split_of
from .question import Question, number, ruled


def exercise_1() -> Question:
    slips = {say("Weight each surprise by its probability."): -np.log2([6 / 8, 2 / 8]).mean()}
    praise = say("Three quarters of one class still leaves most of a bit.")
    return number(entropy(labels_of([6, 2])), slips, praise=praise)


def exercise_2() -> Question:
    slips = {
        say("That is for four equally common classes."): log2(4),
        say("Entropy is capped at 1 only when there are two classes."): 1,
    }
    praise = say("More than 1 bit, and the same number as in exercise 1.2.")
    return number(entropy(labels_of([4, 2, 1, 1])), slips, praise=praise)


def exercise_3() -> Question:
    values, labels = split_of([[2, 0], [3, 5]])
    slips = {"summed": entropy(labels).right - conditional_entropy(values, labels).slips["summed"]}
    praise = say("The pure branch helps, but it holds only a fifth of the rows.")
    return number(gain(values, labels), slips, praise=praise)


def exercise_4() -> Question:
    gains = {
        (yes, no): gain(*split_of([[yes, no], [9 - yes, 5 - no]])).right
        for yes in range(10)
        for no in range(6)
        if 0 < yes + no < 14
    }

    def rule(answer: Any) -> str:
        insist(
            isinstance(answer, list | tuple) and tuple(answer) in list(gains),
            say("Give a pair (yes, no), with at most 9 and 5, that leaves neither branch empty."),
        )
        gained = fixed(gains[tuple(answer)])
        insist(
            gains[tuple(answer)] <= min(gains.values()) + TOLERANCE,
            say("That gains {gain}. Another split gains less.", gain=gained),
        )
        return say("It gains only {gain}, and no split of these rows gains less.", gain=gained)

    return ruled(rule, parts={say("yes"): range(10), say("no"): range(6)})
