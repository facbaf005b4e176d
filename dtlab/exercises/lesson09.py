"""Overfitting and pruning."""

import numpy as np

from ..core.algorithms import cart, id3
from ..core.evaluate import error_rate
from ..core.prune.rep import rep
from ..data.bundled import load
from ..data.generated import generate
from ..wording import language, say
from .exam import pruning_problem
from .question import Question, choice, number


def exercise_1() -> Question:
    slips = {
        say("A test set has no say in any choice. These rows chose the depth."): say("test"),
        say("Training rows grow the tree, and would always vote for the deepest."): say("training"),
    }
    praise = say("So the winner's error on them is optimistic.")
    sets = [say("training"), say("validation"), say("test")]
    question = choice(sets, say("validation"), slips, praise=praise)
    question.form["also"] = {f"{name} set": name for name in sets}
    return question


def exercise_2() -> Question:
    slips = {
        say("That lets the validation rows choose the label. The leaf says yes."): 2,
        say("Those are its training errors. REP counts validation errors."): 3,
    }
    praise = say("The subtree is pruned unless it makes fewer than that.")
    return number(4, slips, praise=praise)


def exercise_3() -> Question:
    rows = generate(300, noise=0.15, seed=1)
    training, validation = rows.head(200), rows.tail(100)
    errors = [error_rate(cart(training, max_depth=depth), validation) for depth in range(13)]
    best = int(np.argmin(errors))
    tied = [depth for depth, error in enumerate(errors) if error == errors[best]]
    slips = {
        say("That ties with a smaller depth."): tied[1:],
        say("That is the best on the training rows. Use the validation rows."): 12,
    }
    praise = say("That is the true rule's depth. A hundred noisy rows will not always find it.")
    return number(best, slips, praise=praise)


def exercise_4() -> Question:
    p = 0.15
    slips = {
        say("That is the error of the true rule. The copied label may be wrong as well."): p,
        say("If both labels are flipped, the prediction is right after all."): [
            2 * p,
            1 - (1 - p) ** 2,
        ],
        say("That is one of the two ways to be wrong."): p * (1 - p),
    }
    praise = say("The full tree's test error is close to that.")
    return number(2 * p * (1 - p), slips, praise=praise)


def exercise_5() -> Question:
    pruning = rep(id3(load("bus", language())), load("bus_test", language()))
    return pruning_problem(pruning, say("Once t4 was a leaf, t3 tied, and a tie prunes."))
