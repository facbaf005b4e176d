"""ID3."""

from typing import Any

import numpy as np

from ..algorithms import id3
from ..bundled import load
from ..criteria import conditional_entropy, entropy, information_gain
from ..wording import language, n_leaves, say
from .judge import a_row, a_tree, insist, number, word, words_of


def exercise_1(answer: Any) -> str:
    w, tree = words_of("cold"), id3(load("cold", language()))
    case = {"runny_nose": "yes", "temperature": "normal", "muscle_ache": "yes", "headache": "no"}
    path = tree.path({w(column): w(value, column) for column, value in case.items()})
    hasty = (
        tree.root.prediction,
        say("Most such patients have a cold, but follow the path to its leaf."),
    )
    word(answer, path.prediction, [hasty])
    return say("That leaf holds a single patient, so do not trust it far.")


def exercise_2(answer: Any) -> str:
    branches = np.array([[0.0, 1], [1, 1]])
    after = conditional_entropy(branches)
    mistakes = [
        (
            entropy([12, 4]) - after,
            say("That starts from the root's entropy. Use these three rows'."),
        ),
        (entropy([2, 1]) - 2 / 16, say("The weights are shares of these 3 rows, not of all 16.")),
        (entropy([2, 1]) - 1 / 2, say("That is a plain mean. Weight each branch by its rows.")),
        (after, say("That is H(D|A), what is left. Subtract it from H(D).")),
    ]
    number(answer, information_gain(branches), mistakes)
    return say("Headache separates these rows completely, so it wins there.")


def exercise_3(answer: Any) -> str:
    w, table = words_of("cold"), load("cold", language())
    row, yes, no = a_row(answer, table), w("yes", "cold"), w("no", "cold")
    table.loc[row, w("cold")] = no if table.loc[row, w("cold")] == yes else yes
    root = id3(table).root.feature
    insist(
        root == w("headache"),
        say("With row {row} flipped, the root is {root}.", row=row, root=root),
    )
    return say("One label in sixteen decides the first question.")


def exercise_4(answer: Any) -> str:
    tree, table = a_tree(answer), load("cold", language())
    wrong = int((tree.predict(table) != table.iloc[:, -1]).sum())
    insist(not wrong, say("Patients still misdiagnosed: {n}. Keep splitting.", n=wrong))
    insist(
        tree.n_leaves <= 8, say("All correct, but with {leaves}.", leaves=n_leaves(tree.n_leaves))
    )
    return say("Smaller than ID3's tree, from a first question with a lower gain.")
