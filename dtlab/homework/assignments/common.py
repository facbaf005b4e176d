"""Questions and working that several assignments share."""

from typing import Any

import pandas as pd

from ...core.splits import Threshold
from ...core.tables import Value
from ...core.tree import Tree
from ...exercises import quantities
from ...exercises.question import Exhibit, Question, Worked
from ...explanations import explain
from ...explanations.split import Trial, work_split
from ...render.page import Block
from ...wording import say
from .draft import Draft

ENTROPY_SOURCE = """\
from math import log2


def entropy(labels):
    shares = [labels.count(label) / len(labels) for label in set(labels)]
    return sum(-p * log2(p) for p in shares)
"""

GAIN_SOURCE = f"""\
{ENTROPY_SOURCE}

def information_gain(values, labels):
    after = 0
    for value in set(values):
        branch = [label for v, label in zip(values, labels) if v == value]
        after += len(branch) / len(labels) * entropy(branch)
    return entropy(labels) - after
"""


def ask_entropy(draft: Draft, target: str, labels: list[Value], **more: Any) -> str:
    prompt = say("What is H(D), the entropy of “{target}” over the whole table?", target=target)
    return draft.number(say("Entropy H(D)"), prompt, quantities.entropy(labels), **more)


def ask_conditional(draft: Draft, name: str, worked: Worked, **more: Any) -> str:
    prompt = say("What is the conditional entropy H(D | {column})?", column=name)
    return draft.number(say("Conditional entropy"), prompt, worked, **more)


def ask_gain(draft: Draft, name: str, worked: Worked, **more: Any) -> str:
    prompt = say("What is the information gain G(D, {column})?", column=name)
    return draft.number(say("Information gain"), prompt, worked, **more)


def exhibits(questions: list[Question]) -> list[Exhibit]:
    return [exhibit for question in questions for exhibit in question.exhibits]


def first_table(questions: list[Question]) -> pd.DataFrame:
    return exhibits(questions)[0].frame


def at_node(tree: Tree, node: str = "t1") -> list[Block]:
    return list(explain(tree, node).blocks)


def at_cut(tree: Tree, cut: float) -> list[Block]:
    """The squared error of one cut of the root's rows, on the first column."""
    assert tree.data
    split = Threshold(tree.columns[0], cut, (cut, cut))
    return work_split(Trial.on(tree, split, tree.data.all_rows))[:-1]


def given(questions: list[Question], name: str) -> Any:
    """What a question noted under this name for the working."""
    return {key: value for question in questions for key, value in question.given.items()}[name]


def classes_of(labels: list[str]) -> list[str]:
    return sorted(set(labels))
