"""The first two levels of an ID3 tree."""

from typing import Any

import dtlab
from dtlab.authoring import (
    CLEAR,
    Assignment,
    Draft,
    Function,
    Question,
    Working,
    common,
    functions,
    quantities,
    say,
    solves,
    some_column,
)


def assignment() -> Assignment:
    function = Function(
        "information_gain",
        ["values", "labels"],
        say(
            "Write information_gain(values, labels), which returns G(D, A) in bits. The two "
            "lists hold each row's category and its label. There may be more than two of either."
        ),
        common.GAIN_SOURCE,
        [["a", "a", "a", "b", "b"], ["yes", "yes", "no", "no", "no"]],
        functions.gain,
        some_column,
    )
    covers = say("gains, the root and the next split")
    return Assignment(say("Growing a tree with ID3"), ask, work, function, covers)


def ask(draft: Draft) -> None:
    exhibit = draft.source.labelled(draft.random, [3, 2, 2], draft.random.randint(13, 14))
    *columns, (target, labels) = draft.show(exhibit)
    worked = {name: quantities.gain(values, labels) for name, values in columns}
    gains = {name: gain.right for name, gain in worked.items()}
    draft.prefer(quantities.lead(gains.values()) >= CLEAR)

    before = common.ask_entropy(draft, target, labels)
    asked: dict[str, str] = {}
    for name, values in columns:
        conditional = quantities.conditional_entropy(values, labels)
        after = (
            conditional.right
            if asked
            else common.ask_conditional(draft, name, conditional, points=2)
        )
        follows, points = ["-", before, after], 2 if asked else 1
        asked[name] = common.ask_gain(draft, name, worked[name], follows=follows, points=points)
    best = quantities.highest(gains)
    root = draft.choice(
        say("ID3's root"),
        say("Which column does ID3 put at the root?"),
        list(gains),
        best,
        {"lowest_gain": quantities.lowest(gains)},
        follows=["highest", asked],
        points=2,
    )

    table, row = exhibit.table or {}, draft.random.randint(1, len(labels))
    below = {name: _gains_below(table, name, row) for name in gains}
    draft.need(max(below[best[0]].values()) > 0)
    draft.prefer(quantities.lead(below[best[0]].values()) >= CLEAR)
    runner_up = quantities.highest({name: gains[name] for name in below[best[0]]})
    draft.choice(
        say("The next split"),
        say(
            "From the root, follow the branch that holds row {row}. "
            "Which column does ID3 split on there?",
            row=row,
        ),
        list(gains),
        quantities.highest(below[best[0]]),
        {"used_column": best[:1], "old_gains": runner_up},
        points=2,
        follows=[
            "case",
            root,
            [[name, quantities.highest(g)] for name, g in below.items() if max(g.values())],
        ],
    )
    draft.questions[-1].given["row"] = row
    _ask_puzzle(draft, table, best[0])


def _gains_below(table: dict[str, list], root: str, row: int) -> dict[str, float]:
    here = [i for i, value in enumerate(table[root]) if value == table[root][row - 1]]
    *columns, (_, labels) = ((name, [values[i] for i in here]) for name, values in table.items())
    return {
        name: round(quantities.gain(v, labels).right, 12) for name, v in columns if name != root
    }


def _ask_puzzle(draft: Draft, table: dict[str, list], root: str) -> None:
    puzzle: dict[str, Any] = {"rule": "new_root", "given": {"table": table, "root": root}}
    rows = list(range(1, len(table[root]) + 1))
    right = [row for row in rows if solves(puzzle, row)[0]]
    draft.need(0 < len(right) < len(rows))
    draft.prefer(len(right) <= 4)  # or a guess would do
    draft.add(
        say("Change the root"),
        say(
            "Change one row's label to the other class, so that another column has a larger "
            "gain than the present root. Which row do you change?"
        ),
        Question({"kind": "choice", "options": rows}, right, puzzle=puzzle),
        points=3,
    )


def work(questions: list[Question]) -> Working:
    table = common.first_table(questions)
    tree = dtlab.id3(table)
    node = tree.path(table.loc[common.given(questions, "row")]).nodes[1]
    return {
        say("ID3's root"): common.at_node(tree),
        say("The next split"): [*common.at_node(tree, node), dtlab.draw(tree)],
    }
