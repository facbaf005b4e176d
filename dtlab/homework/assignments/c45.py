"""Gain ratio, and pessimistic-error pruning."""

from random import Random
from typing import Any

import dtlab
from dtlab.authoring import (
    CLEAR,
    Assignment,
    Draft,
    Exhibit,
    Function,
    Question,
    Worked,
    Working,
    common,
    functions,
    quantities,
    say,
    solves,
    some_column,
    standard_error,
)

SOLUTION = f"""\
{common.GAIN_SOURCE}

def gain_ratio(values, labels):
    q = entropy(values)
    return information_gain(values, labels) / q if q else 0
"""


def assignment() -> Assignment:
    function = Function(
        "gain_ratio",
        ["values", "labels"],
        say(
            "Write gain_ratio(values, labels). The two lists hold each row's category and its "
            "label. There may be more than two of either. Return 0 if there is only one category."
        ),
        SOLUTION,
        [["a", "a", "b", "b", "b"], ["yes", "no", "no", "no", "no"]],
        functions.gain_ratio,
        some_column,
    )
    covers = say("split information, gain ratio, pessimistic-error pruning (PEP)")
    return Assignment(say("C4.5 and pessimistic pruning"), ask, work, function, covers)


def ask(draft: Draft) -> None:
    exhibit = draft.source.labelled(draft.random, [4, 2, 2], draft.random.randint(13, 14))
    *columns, (_, labels) = draft.show(exhibit)
    worked = {name: quantities.gain_ratio(values, labels) for name, values in columns}
    ratios = {name: ratio.right for name, ratio in worked.items()}
    draft.prefer(quantities.lead(ratios.values()) >= CLEAR)
    by_gain = quantities.highest(
        {name: quantities.gain(values, labels).right for name, values in columns}
    )

    first, values = columns[0]
    gain = common.ask_gain(draft, first, quantities.gain(values, labels))
    q = draft.number(
        say("Split information"),
        say("What is the split information Q({column})?", column=first),
        quantities.split_information(values, labels),
    )
    asked = {}
    for name, ratio in worked.items():
        asked[name] = draft.number(
            say("Gain ratio"),
            say("What is the gain ratio Gᵣ(D, {column})?", column=name),
            ratio,
            telling=name == first,  # with two categories, Q and H(D) are often alike
            follows=["/", gain, q] if name == first else None,
            points=1 if name == first else 2,
        )
    draft.prefer(min(ratios.values()) >= 0.02)
    draft.choice(
        say("C4.5's root"),
        say("Which column does C4.5 put at the root? Go by the gain ratio alone."),
        list(ratios),
        quantities.highest(ratios),
        {"gain_for_ratio": by_gain, "lowest_gain": quantities.lowest(ratios)},
        follows=["highest", asked],
    )
    _ask_pep(draft, common.classes_of(labels))
    _ask_puzzle(draft)


def _pep_at_root(leaves: list[list[int]]) -> Any:
    return dtlab.pep(dtlab.tree_from_counts([tuple(leaf) for leaf in leaves])).records[0]


def _some_leaves(random: Random) -> list[list[int]]:
    """Half the class should prune, and only because of SE; the other half should not."""
    prune = random.random() < 0.5
    while True:
        leaves = [[random.randint(5, 24), random.randint(0, 4)] for _ in range(2)]
        leaves.append([random.randint(1, 4), random.randint(5, 10)])
        step = _pep_at_root(leaves)
        saved = step.as_leaf - step.as_subtree
        if (0 < saved < step.se - 0.3) if prune else (saved > step.se + 0.3):
            return random.sample(leaves, 3)


def _ask_pep(draft: Draft, classes: list[str]) -> None:
    leaves = _some_leaves(draft.random)
    step, errors = _pep_at_root(leaves), float(sum(map(min, leaves)))
    n, as_leaf, as_subtree, se = int(step.rows), step.as_leaf, step.as_subtree, step.se
    text = say(
        "This subtree was grown from a larger table. Each node shows its training rows by class. "
        "Use pessimistic-error pruning (PEP) to decide whether t1 should become a leaf."
    )
    draft.show(Exhibit(text, shape=leaves, classes=classes, title=say("A tree to prune")))
    leaf = draft.number(
        say("PEP: as a leaf"),
        say("What is e′(t), the corrected number of errors if t1 is a leaf?"),
        Worked(as_leaf, {"forgot_half": step.errors, "rate_for_count": as_leaf / n}),
    )
    slips = {"forgot_half": errors, "one_half": errors + 0.5, "rate_for_count": as_subtree / n}
    subtree = draft.number(
        say("PEP: as a subtree"),
        say("What is e′(Tₜ), the corrected number of errors of the subtree?"),
        Worked(as_subtree, slips),
    )
    margin = draft.number(
        say("PEP: standard error"),
        say("What is SE, the standard error of e′(Tₜ)?"),
        Worked(se, {"no_root": se**2, "forgot_half": standard_error(errors, n)}),
        follows=["sqrt", ["/", ["*", subtree, ["-", n, subtree]], n]],
    )
    prune, keep = say("prune"), say("keep")
    draft.choice(
        say("PEP: the decision"),
        say("Does PEP prune the subtree or keep it?"),
        [prune, keep],
        [prune if step.pruned else keep],
        {"forgot_se": [keep], "pep_backwards": [prune]},
        follows=["at_most", leaf, ["+", subtree, margin], prune, keep],
    )


def _ask_puzzle(draft: Draft) -> None:
    random = draft.random
    while True:
        a = sorted([*"pqrs", *random.choices("pqrs", k=4)])
        b = random.sample([*"uuuvvv", *random.choices("uv", k=2)], 8)
        labels = random.choices("YN", k=8)
        puzzle = {"rule": "disagree", "given": {"a": a, "b": b}}
        leads = [
            f(a, labels).right - f(b, labels).right
            for f in (quantities.gain, quantities.gain_ratio)
        ]
        if solves(puzzle, labels)[0] and min(map(abs, leads)) > 0.03:
            break
    text = say("This new table has no labels yet.")
    draft.show(Exhibit(text, {"A": a, "B": b}, title=say("A table to finish")))
    draft.add(
        say("Make gain and ratio disagree"),
        say(
            "Label its eight rows Y or N, so that one column has the larger gain and the other "
            "has the larger gain ratio. A tie does not count. Give the labels in row order."
        ),
        Question({"kind": "labels", "length": 8, "options": ["Y", "N"]}, [labels], puzzle=puzzle),
        points=3,
    )


def work(questions: list[Question]) -> Working:
    table, subtree, _ = common.exhibits(questions)
    pruning = dtlab.explain(dtlab.pep(subtree.tree), "t1")
    return {
        say("C4.5's root"): common.at_node(dtlab.c45(table.frame)),
        say("PEP: the decision"): list(pruning.blocks),
    }
