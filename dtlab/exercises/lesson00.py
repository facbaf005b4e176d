"""The practice exercise."""

from typing import Any

from ..algorithms import id3
from ..bundled import load
from ..wording import say
from .judge import number


def exercise_1(answer: Any) -> str:
    tree = id3(load("dragon_boat"))
    mistakes = [
        (len(tree.nodes), say("That is all the boxes. Count only the rounded ones.")),
        (len(tree.inner_nodes), say("Those are the square boxes, which ask the questions.")),
        (tree.n_leaves - 1, say("That is the bottom row. There is one more, higher up.")),
    ]
    number(answer, tree.n_leaves, mistakes)
    return say("That is how every exercise works.")
