"""Gain, gain ratio and Gini."""

from math import ceil
from typing import Any

import numpy as np

from ..bundled import load
from ..criteria import entropy, gini, gini_index, information_gain, split_information
from ..measures import gain_ratio
from ..wording import say
from .judge import number, word


def ratio_slips(branches: np.ndarray) -> tuple[float, list[tuple[float, str]]]:
    """A split's gain ratio, and the usual wrong answers."""
    gain, q = information_gain(branches), split_information(branches.sum(axis=1))
    return gain / q, [
        (gain, say("That is the gain, or the gain divided by an H(D) of 1. Divide it by Q(A).")),
        (gain / entropy(branches.sum(axis=0)), say("That divides by H(D). The divisor is Q(A).")),
        (gain / np.log2(len(branches)), say("The branches differ in size, so Q is not log₂ 3.")),
        (q, say("That is Q(A). Now divide the gain by it.")),
    ]


def exercise_1(answer: Any) -> str:
    counts = [3, 2, 1]
    mistakes = [
        (1 - gini(counts), say("That is the chance that two draws agree. Subtract it from 1.")),
        (entropy(counts), say("That is the entropy. Gini has no logarithm.")),
    ]
    number(answer, gini(counts), mistakes)
    return say("With three classes, Gini can pass one half.")


def exercise_2(answer: Any) -> str:
    splits = {"a": [[3, 3], [3, 3]], "b": [[1, 0], [5, 6]], "c": [[4, 2], [2, 4]]}
    scores = {
        name: gini_index(np.array(branches, dtype=float)) for name, branches in splits.items()
    }
    plain_means = {name: gini(branches).mean() for name, branches in splits.items()}
    mistakes = [
        (
            max(scores, key=scores.__getitem__),
            say("That has the highest Gini index. Lower is better."),
        ),
        (
            min(plain_means, key=plain_means.__getitem__),
            say("That wins only if you forget the weights."),
        ),
    ]
    word(answer, min(scores, key=scores.__getitem__), mistakes)
    return say("It has no pure branch, and still leaves the least impurity.")


def exercise_3(answer: Any) -> str:
    number(answer, *ratio_slips(np.array([[2.0, 0], [0, 2], [2, 2]])))
    return say("Half a bit gained, for a charge of one and a half.")


def exercise_4(answer: Any) -> str:
    break_even = 2 ** (entropy([5, 4]) / gain_ratio(load("pea"), "water"))
    mistakes = [
        (int(break_even), say("There the ID column still wins, by a hair.")),
        (break_even, say("That is where they are level. Peas come in whole numbers.")),
    ]
    number(answer, ceil(break_even), mistakes)
    return say("Gain ratio can see through an ID, but only with enough rows.")
