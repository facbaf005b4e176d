"""Missing values, honest scores, and better columns."""

import numbers
from itertools import product
from typing import Any

import pandas as pd

from ..core import criteria
from ..core.algorithms import cart
from ..core.evaluate import confusion_matrix, error_rate, split_table
from ..data.bundled import load
from ..wording import say
from .judging import call, insist
from .question import Question, by_rule, number


def exercise_1() -> Question:
    slips = {
        say("The two rows with no value are not dropped. A part of each goes left."): 6,
        say("They do not go whole to the larger branch. A part of each goes right."): 6 + 2,
        say("Not half each way: follow the proportions of the other rows."): 6 + 2 / 2,
        say("The proportions come from the 8 rows with a value, not all 10."): 6 + 2 * 6 / 10,
        say("There are two rows to share out, not one."): 6 + 6 / 8,
    }
    praise = say("The right branch gets 2.5, so all 10 rows are still there.")
    return number(6 + 2 * 6 / 8, slips, praise=praise)


def exercise_2() -> Question:
    known, everyone = criteria.entropy([3, 3]), criteria.entropy([7, 3])
    slips = {
        say("That is the gain among the six. Scale it by their share of the rows."): known,
        say("That is the entropy of all ten. Score the split on the six."): everyone,
        say("The share is right, but take the entropy of the six alone."): 6 / 10 * everyone,
        say("Scale by the share that has a value, not the share that lacks one."): 4 / 10 * known,
    }
    praise = say("Even a perfect cut earns only its share.")
    return number(6 / 10 * known, slips, praise=praise)


def exercise_3() -> Question:
    training, test = split_table(load("penguins"), test=0.3, seed=0)
    tree = cart(training, max_depth=3)
    counts, chinstrap = confusion_matrix(tree, test).to_numpy(), tree.classes.index("Chinstrap")
    found, real = counts[chinstrap, chinstrap], counts[chinstrap].sum()
    called = counts[:, chinstrap].sum()
    slips = {
        say("That divides by the column, which gives precision. Use the row."): found / called,
        say("That is the accuracy on all three species."): 1 - error_rate(tree, test),
        say("That is the share that the tree missed."): 1 - found / real,
        say("That is how many it found. Divide by how many there were."): found,
        say("Give it as a share between 0 and 1."): 100 * found / real,
    }
    praise = say("The rarest species does worse than the overall score suggests.")
    return number(found / real, slips, praise=praise)


@by_rule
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
