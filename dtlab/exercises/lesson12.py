"""From the textbook to real tools."""

import math
import numbers
from typing import Any

from ..core.measures import squared_error
from ..wording import say, short
from .judging import call, insist, is_near
from .question import Question, best_of, by_rule, number


def exercise_1() -> Question:
    slips = {
        say("That is CP itself, a share of the root's errors. α is a share of all rows."): 0.05,
        say("That is errors for each leaf. R divides them by all 200 rows."): 0.05 * 80,
        say("Multiply by the root's error rate; do not divide by it."): 0.05 / (80 / 200),
        say("The root gets the smaller class wrong: 80 rows, not 120."): 0.05 * 120 / 200,
    }
    praise = say("The same pruning, in another unit.")
    return number(0.05 * 80 / 200, slips, praise=praise)


def exercise_2() -> Question:
    slips = {
        say("That is the gain before the penalty."): 0.3,
        say("That is the penalty. Take it off the gain."): math.log2(32) / 40,
        say("The logarithm is of the number of cuts, not of rows."): 0.3 - math.log2(40) / 40,
        say("Use the logarithm to base 2: gains are in bits."): 0.3 - math.log(32) / 40,
        say("The penalty is shared among the 40 rows."): [
            0.3 - math.log2(32) / 32,
            0.3 - math.log2(32),
        ],
    }
    praise = say("Some gain is left, so the test is valid.")
    return number(0.3 - math.log2(32) / 40, slips, praise=praise)


def exercise_3() -> Question:
    gain, q = {"a": 0.40, "b": 0.30, "c": 0.08}, {"a": 2.0, "b": 1.0, "c": 0.2}
    ratio = {name: gain[name] / q[name] for name in gain}
    eligible = [name for name in gain if gain[name] >= sum(gain.values()) / len(gain)]
    slips = {
        say("That has the largest gain: ID3's choice."): max(gain, key=lambda c: gain[c]),
        say("Its ratio is best, but may it compete?"): max(gain, key=lambda c: ratio[c]),
    }
    praise = say("ID3, the textbook's C4.5 and real C4.5 each take a different column here.")
    return best_of(ratio, max(eligible, key=lambda c: ratio[c]), slips, praise)


@by_rule
def exercise_4(answer: Any) -> str:
    for values in ([1, 3, 8], [5], [2.5, -1, 4, 4, 0.5, 7]):
        got = call(answer, values)
        fits = hasattr(got, "__len__") and all(isinstance(e, numbers.Real) for e in got)
        insist(fits and len(got) == len(values), say("Return a list with a number for each value."))
        for n, error in enumerate(got, 1):
            right = squared_error(values[:n])
            facts = {"values": values[:n], "got": short(float(error)), "right": short(right)}
            insist(
                not right or not is_near(float(error), right / n, 1e-9, rounded=False),
                say("For {values} you give the variance, {got}. Do not divide by n.", **facts),
            )
            insist(
                is_near(float(error), right, 1e-6, rounded=False),
                say("The squared error of {values} is {right}, but you give {got}.", **facts),
            )
    insist(
        _sums_per_value(answer) < 10,
        say("The numbers are right, but each one adds up from the start. Keep running sums."),
    )
    return say("Run it from the other end too, and you have scored every cut.")


def _sums_per_value(answer: Any, n: int = 100) -> float:
    """How often the function adds a value to a total. Counting is fairer than timing."""
    sums = 0

    class Counted(float):
        def __radd__(self, total: float) -> float:
            nonlocal sums
            sums += 1
            return total + float(self)

    call(answer, [Counted(i) for i in range(n)])
    return sums / n
