"""The Gini index, and the first round of cost-complexity pruning."""

from math import ceil
from random import Random
from typing import Any

import dtlab
from dtlab.authoring import (
    APART,
    Assignment,
    Draft,
    Exhibit,
    Function,
    Question,
    Unsuitable,
    Worked,
    Working,
    common,
    functions,
    quantities,
    say,
    some_labels,
)

SOLUTION = """\
def gini(labels):
    return 1 - sum((labels.count(label) / len(labels)) ** 2 for label in set(labels))


def gini_index(values, labels, cut):
    left = [label for value, label in zip(values, labels) if value <= cut]
    right = [label for value, label in zip(values, labels) if value > cut]
    return (len(left) * gini(left) + len(right) * gini(right)) / len(labels)
"""


def assignment() -> Assignment:
    function = Function(
        "gini_index",
        ["values", "labels", "cut"],
        say(
            "Write gini_index(values, labels, cut), which returns the Gini index of the test "
            "value ≤ cut. There may be more than two classes. Neither side will be empty."
        ),
        SOLUTION,
        [[1, 2, 3, 4, 5], ["no", "no", "yes", "no", "yes"], 2.5],
        _gini_at,
        _hidden,
    )
    covers = say("Gini index, two-way splits, cost-complexity pruning (CCP)")
    title = say("CART and cost-complexity pruning")
    return Assignment(title, ask, work, function, covers)


def ask(draft: Draft) -> None:
    exhibit = draft.source.labelled(draft.random, [2, 3, "number"], draft.random.randint(11, 12))
    *columns, (target, labels) = draft.show(exhibit)
    worked = {name: quantities.best_gini_index(values, labels) for name, values in columns}
    indices = {name: index.right for name, index in worked.items()}
    draft.prefer(quantities.lead(-index for index in indices.values()) >= 0.02)
    draft.prefer(min(indices.values()) > 0)
    draft.number(
        say("Gini(D)"),
        say("What is Gini(D), the Gini value of “{target}” over the whole table?", target=target),
        quantities.gini(labels),
    )
    asked: dict[str, str] = {}
    for name, values in columns:
        prompt, points = _index_prompt(name, values), 2 if asked else 1
        asked[name] = draft.number(say("Gini index"), prompt, worked[name], points=points)
    draft.choice(
        say("CART's root"),
        say("Which column does CART test at the root?"),
        list(indices),
        quantities.lowest(indices),
        {"highest_gini": quantities.highest(indices)},
        follows=["lowest", asked],
        points=2,
    )
    _ask_ccp(draft, common.classes_of(labels))
    _ask_puzzle(draft)


def _index_prompt(name: str, values: list[Any]) -> str:
    if quantities.is_numeric(values):
        return say(
            "Cut “{column}” at each midpoint. What is the Gini index of the best cut?", column=name
        )
    if len(set(values)) == 2:
        return say("What is the Gini index of splitting on “{column}”?", column=name)
    return say(
        "Test each category of “{column}” against the rest. "
        "What is the Gini index of the best test?",
        column=name,
    )


def _alpha(leaves: list[list[int]], total: int) -> Worked:
    counts = [sum(column) for column in zip(*leaves, strict=True)]
    saved = min(counts) - sum(map(min, leaves))
    return quantities.alpha(saved, len(leaves), sum(counts), total)


def _some_tree(random: Random) -> tuple[list[Any], dict[str, Worked]]:
    """Any of the three inner nodes may be the weakest, and by a clear margin."""
    weakest = random.choice(["t1", "t2", "t2", "t3", "t3"])
    while True:
        pairs = [[random.randint(5, 20), random.randint(0, 3)] for _ in range(4)]
        a, b, c, d = pairs[0], pairs[1][::-1], pairs[2], pairs[3][::-1]
        total = sum(map(sum, pairs))
        below = {"t1": [a, b, c, d], "t2": [a, b], "t3": [c, d]}
        alphas = {name: _alpha(leaves, total) for name, leaves in below.items()}
        values = {name: alpha.right for name, alpha in alphas.items()}
        clear = quantities.lead(-value for value in values.values()) > APART
        if (
            clear
            and total % 5 == 0
            and quantities.lowest(values) == [weakest]
            and values["t1"] > 0.05
        ):
            return [[a, b], [c, d]], alphas


def _ask_ccp(draft: Draft, classes: list[str]) -> None:
    shape, alphas = _some_tree(draft.random)
    text = say(
        "This tree was grown from a larger table. Each node shows its training rows by class. "
        "Do the first round of cost-complexity pruning (CCP), with R the rows misclassified "
        "as a share of all the tree's rows."
    )
    draft.show(Exhibit(text, shape=shape, classes=classes, title=say("A tree to prune")))
    asked = {
        node: draft.number(
            say("CCP: α({node})", node=node),
            say("What is α({node})?", node=node),
            alpha,
            within=quantities.ALPHA_WITHIN,
            rounded=True,
        )
        for node, alpha in alphas.items()
    }
    values = {node: alpha.right for node, alpha in alphas.items()}
    draft.choice(
        say("CCP: the weakest link"),
        say("Which node does CCP turn into a leaf first?"),
        list(values),
        quantities.lowest(values),
        {"largest_alpha": quantities.highest(values)},
        follows=["lowest", asked],
    )


def _ask_puzzle(draft: Draft) -> None:
    fewer = draft.random.randint(4, 9)
    more = fewer + draft.random.randint(5, 12)
    left = [more - fewer - 1, 0]  # one row short of the best, which leaves a level side
    sides = [0] * left[0] + [1] * (more + fewer - left[0])
    index = quantities.gini_index(sides, [0] * more + [1] * fewer).right
    most = ceil(index * 1000 + 0.2) / 1000
    draft.add(
        say("Purer, but no fewer errors"),
        say(
            "A node has {more} rows of class A and {fewer} of class B. Split it in two so that "
            "the Gini index is at most {most:.3f}, yet the two leaves make as many errors as "
            "the node did. How many rows of A and of B go left?",
            more=more,
            fewer=fewer,
            most=most,
        ),
        Question(
            {"kind": "counts", "length": 2},
            [left],
            puzzle={"rule": "purer_not_better", "given": {"counts": [more, fewer], "most": most}},
        ),
        points=3,
    )


def _gini_at(values: list[float], labels: list[str], cut: float) -> Worked:
    index = functions.gini_index([value <= cut for value in values], labels)
    index.slips["strict_cut"] = quantities.gini_index(
        [value < cut for value in values], labels
    ).right
    return index


def _hidden(random: Random, nth: int) -> list[Any]:
    values = random.choices(range(30), k=random.randint(7, 15))
    cut = random.choice(values) + (0.5 if nth % 4 else 0)
    if not min(values) < cut < max(values):
        raise Unsuitable
    return [values, some_labels(random, 2 + nth % 3, len(values), nth), cut]


def work(questions: list[Question]) -> Working:
    table, counts = common.exhibits(questions)
    pruning = dtlab.ccp(counts.tree)
    return {
        say("CART's root"): common.at_node(dtlab.cart(table.frame)),
        say("CCP: the weakest link"): list(dtlab.explain(pruning, pruning.records[1].node).blocks),
    }
