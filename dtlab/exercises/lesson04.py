"""Gain, gain ratio and Gini."""

from math import ceil, log2

from ..core.criteria import entropy
from ..core.measures import gain_ratio
from ..data.bundled import load
from ..wording import say
from . import quantities
from .quantities import highest, labels_of, lowest, split_of
from .question import Question, best_of, number


def ask_ratio(counts: list[list[int]], praise: str) -> Question:
    """The gain ratio of three branches with these class counts."""
    rows = split_of(counts)
    gain, q = quantities.gain(*rows).right, quantities.split_information(*rows).right
    slips = {
        say("The branches differ in size, so Q is not log₂ 3."): gain / log2(3),
        say("That is Q(A). Now divide the gain by it."): q,
    }
    return number(quantities.gain_ratio(*rows), slips, praise=praise)


def exercise_1() -> Question:
    praise = say("With three classes, Gini can pass one half.")
    return number(quantities.gini(labels_of([3, 2, 1])), praise=praise)


def exercise_2() -> Question:
    splits = {"a": [[3, 3], [3, 3]], "b": [[1, 0], [5, 6]], "c": [[4, 2], [2, 4]]}
    worked = {name: quantities.gini_index(*split_of(counts)) for name, counts in splits.items()}
    scores = {name: index.right for name, index in worked.items()}
    plain_means = {name: index.slips["unweighted"] for name, index in worked.items()}
    slips = {
        "highest_gini": highest(scores),
        say("That wins only if you forget the weights."): lowest(plain_means),
    }
    praise = say("It has no pure branch, and still leaves the least impurity.")
    return best_of(scores, lowest(scores), slips, praise)


def exercise_3() -> Question:
    praise = say("Half a bit gained, for a charge of one and a half.")
    return ask_ratio([[2, 0], [0, 2], [2, 2]], praise)


def exercise_4() -> Question:
    break_even = 2 ** (entropy([5, 4]) / gain_ratio(load("pea"), "water"))
    slips = {
        say("There the ID column still wins, by a hair."): int(break_even),
        say("That is where they are level. Peas come in whole numbers."): break_even,
    }
    praise = say("Gain ratio can see through an ID, but only with enough rows.")
    return number(ceil(break_even), slips, praise=praise)
