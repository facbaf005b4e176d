"""Overfitting and pruning."""

from typing import Any

import numpy as np

from ..algorithms import cart
from ..evaluate import error_rate
from ..generated import generate
from ..wording import say
from .judge import number, word


def exercise_1(answer: Any) -> str:
    mistakes = [
        (say("test"), say("A test set has no say in any choice. These rows chose the depth.")),
        (
            say("training"),
            say("Training rows grow the tree, and would always vote for the deepest."),
        ),
    ]
    word(str(answer).removesuffix(" set"), say("validation"), mistakes)
    return say("So the winner's error on them is optimistic.")


def exercise_2(answer: Any) -> str:
    mistakes = [
        (2, say("That lets the validation rows choose the label. The leaf says yes.")),
        (3, say("Those are its training errors. REP counts validation errors.")),
    ]
    number(answer, 4, mistakes)
    return say("The subtree is pruned unless it makes fewer than that.")


def exercise_3(answer: Any) -> str:
    rows = generate(300, noise=0.15, seed=1)
    training, validation = rows.head(200), rows.tail(100)
    errors = [error_rate(cart(training, max_depth=depth), validation) for depth in range(13)]
    best = int(np.argmin(errors))
    mistakes = [
        (d, say("That ties with a smaller depth."))
        for d, e in enumerate(errors)
        if e == errors[best]
    ]
    mistakes.append((12, say("That is the best on the training rows. Use the validation rows.")))
    number(answer, best, mistakes)
    return say("That is the true rule's depth. A hundred noisy rows will not always find it.")


def exercise_4(answer: Any) -> str:
    p = 0.15
    mistakes = [
        (p, say("That is the error of the true rule. The copied label may be wrong as well.")),
        (2 * p, say("If both labels are flipped, the prediction is right after all.")),
        (1 - (1 - p) ** 2, say("If both labels are flipped, the prediction is right after all.")),
        (p * (1 - p), say("That is one of the two ways to be wrong.")),
    ]
    number(answer, 2 * p * (1 - p), mistakes)
    return say("The full tree's test error is close to that.")
