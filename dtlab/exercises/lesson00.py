"""The practice exercise."""

from ..core.algorithms import id3
from ..data.bundled import load
from ..wording import say
from .question import Question, number


def exercise_1() -> Question:
    tree = id3(load("dragon_boat"))
    slips = {
        say("That is all the boxes. Count only the rounded ones."): len(tree.nodes),
        say("Those are the square boxes, which ask the questions."): len(tree.inner_nodes),
        say("That is the bottom row. There is one more, higher up."): tree.n_leaves - 1,
    }
    praise = say("That is how every exercise works.")
    return number(tree.n_leaves, slips, praise=praise)
