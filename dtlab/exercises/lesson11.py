"""Missing values, honest scores, and better columns."""

import numbers
from itertools import product
from typing import Any

import pandas as pd

from .. import criteria
from ..algorithms import cart
from ..bundled import load
from ..evaluate import confusion_matrix, error_rate, split_table
from ..wording import say
from .judge import call, insist, number


def exercise_1(answer: Any) -> str:
    mistakes = [
        (6, say("The two rows with no value are not dropped. A part of each goes left.")),
        (6 + 2, say("They do not go whole to the larger branch. A part of each goes right.")),
        (6 + 2 / 2, say("Not half each way: follow the proportions of the other rows.")),
        (6 + 2 * 6 / 10, say("The proportions come from the 8 rows with a value, not all 10.")),
        (6 + 6 / 8, say("There are two rows to share out, not one.")),
    ]
    number(answer, 6 + 2 * 6 / 8, mistakes)
    return say("The right branch gets 2.5, so all 10 rows are still there.")


def exercise_2(answer: Any) -> str:
    known, everyone = criteria.entropy([3, 3]), criteria.entropy([7, 3])
    mistakes = [
        (known, say("That is the gain among the six. Scale it by their share of the rows.")),
        (everyone, say("That is the entropy of all ten. Score the split on the six.")),
        (6 / 10 * everyone, say("The share is right, but take the entropy of the six alone.")),
        (4 / 10 * known, say("Scale by the share that has a value, not the share that lacks one.")),
    ]
    number(answer, 6 / 10 * known, mistakes)
    return say("Even a perfect cut earns only its share.")


def exercise_3(answer: Any) -> str:
    training, test = split_table(load("penguins"), test=0.3, seed=0)
    tree = cart(training, max_depth=3)
    counts, chinstrap = confusion_matrix(tree, test).to_numpy(), tree.classes.index("Chinstrap")
    found, real = counts[chinstrap, chinstrap], counts[chinstrap].sum()
    called = counts[:, chinstrap].sum()
    mistakes = [
        (found / called, say("That divides by the column, which gives precision. Use the row.")),
        (1 - error_rate(tree, test), say("That is the accuracy on all three species.")),
        (1 - found / real, say("That is the share that the tree missed.")),
        (found, say("That is how many it found. Divide by how many there were.")),
        (100 * found / real, say("Give it as a share between 0 and 1.")),
    ]
    number(answer, found / real, mistakes)
    return say("The rarest species does worse than the overall score suggests.")


def exercise_4(answer: Any) -> str:
    points = list(product([0, 1, 2, 7, 8, 11, 40, 41], repeat=2))
    values = [call(answer, x, y) for x, y in points]
    insist(
        all(isinstance(value, numbers.Real) for value in values),
        say("Return one number for each point."),
    )
    table = pd.DataFrame({"new": values, "above": [y > x for x, y in points]})
    wrong = round(error_rate(cart(table, max_depth=1), table) * len(table))
    insist(
        not wrong,
        say(
            "The best single cut on your column still gets {wrong} of {n} points wrong.",
            wrong=wrong,
            n=len(table),
        ),
    )
    return say("One good column replaces the whole staircase.")
