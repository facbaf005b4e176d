"""Information, entropy and the gain of one column."""

from math import floor
from random import Random
from typing import Any

import dtlab
from dtlab.authoring import (
    Assignment,
    Bold,
    Draft,
    Equation,
    Fraction,
    Function,
    Question,
    Worked,
    Working,
    common,
    fixed,
    functions,
    quantities,
    say,
    some_labels,
)


def assignment() -> Assignment:
    function = Function(
        "entropy",
        ["labels"],
        say(
            "Write entropy(labels), which returns the entropy in bits of a list of labels. "
            "There may be one class or many."
        ),
        common.ENTROPY_SOURCE,
        [["yes", "yes", "yes", "no"]],
        functions.entropy,
        _hidden,
    )
    covers = say("information content, entropy, conditional entropy, gain")
    return Assignment(say("Entropy"), ask, work, function, covers)


def ask(draft: Draft) -> None:
    exhibit = draft.source.labelled(draft.random, [3], draft.random.randint(13, 16))
    (name, values), (target, labels) = draft.show(exhibit)
    n, rare = len(labels), _rarer(labels)
    draft.prefer(2 * labels.count(rare) < n)
    share = labels.count(rare) / n
    bits = dtlab.information_content(share)
    draft.number(
        say("Information content"),
        say(
            "A row is drawn at random. How many bits of information are in the news that "
            "its “{target}” is “{label}”?",
            target=target,
            label=rare,
        ),
        Worked(
            bits, {**quantities.in_other_bases(bits), "lost_minus": -bits, "probability": share}
        ),
        points=2,
    )
    before = common.ask_entropy(draft, target, labels, points=2)

    value = draft.random.choice(sorted(set(values)))
    branch = [label for v, label in zip(values, labels, strict=True) if v == value]
    inside, conditional = quantities.entropy(branch), quantities.conditional_entropy(values, labels)
    draft.prefer(0 < inside.right < 1)
    part = draft.number(
        say("Entropy of a branch"),
        say(
            "Keep only the rows where “{column}” is “{value}”. What is the entropy of "
            "“{target}” among them?",
            column=name,
            value=value,
            target=target,
        ),
        inside,
        points=2,
    )
    weight = len(branch) / n
    others = conditional.right - weight * inside.right
    after = common.ask_conditional(
        draft, name, conditional, follows=["+", ["*", weight, part], others], points=3
    )
    common.ask_gain(
        draft, name, quantities.gain(values, labels), follows=["-", before, after], points=2
    )
    _ask_puzzle(draft)


def _ask_puzzle(draft: Draft) -> None:
    counts = [draft.random.randint(1, 4), draft.random.randint(3, 8), draft.random.randint(8, 14)]
    h = quantities.entropy(quantities.labels_of(counts)).right
    low = floor(h * 20) / 20
    draft.need(1 < low < 1.5 and low + 0.005 < h < low + 0.045)
    given = {"total": sum(counts), "low": low, "high": round(low + 0.05, 2)}
    draft.add(
        say("Design a mix"),
        say(
            "Entropy can exceed 1. Share {total} rows among three classes so that the entropy "
            "is between {low:.2f} and {high:.2f} bits. Give the three counts.",
            **given,
        ),
        Question(
            {"kind": "counts", "length": 3},
            [counts],
            puzzle={"rule": "entropy_between", "given": given},
        ),
        points=4,
    )


def _rarer(labels: list[str]) -> str:
    return min(common.classes_of(labels), key=labels.count)


def _hidden(random: Random, nth: int) -> list[Any]:
    return [some_labels(random, 2 + nth % 4 if nth else 1, random.randint(5, 20), nth)]


def work(questions: list[Question]) -> Working:
    table = common.first_table(questions)
    labels = table.iloc[:, -1].tolist()
    share = Fraction(str(rare := labels.count(_rarer(labels))), str(len(labels)))
    bits = Equation(
        "I", [["−log₂ ", share, " = ", Bold(fixed(dtlab.information_content(rare / len(labels))))]]
    )
    return {
        say("Information content"): [bits],
        say("Information gain"): common.at_node(dtlab.id3(table)),
    }
