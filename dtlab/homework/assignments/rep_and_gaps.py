"""A whole tree, pruning by validation rows, and missing values."""

from dataclasses import replace
from random import Random
from typing import Any

import pandas as pd

import dtlab
from dtlab.authoring import (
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
    some_column,
)

GAP = "?"
VALIDATION_ROWS = 7
SOLUTION = f"""\
{common.GAIN_SOURCE}

def gain_with_gaps(values, labels):
    known = [i for i, value in enumerate(values) if value != "?"]
    gain = information_gain([values[i] for i in known], [labels[i] for i in known])
    return len(known) / len(values) * gain
"""


def assignment() -> Assignment:
    function = Function(
        "gain_with_gaps",
        ["values", "labels"],
        say(
            "Write gain_with_gaps(values, labels), which returns the information gain in bits. "
            'A value of "?" is missing. There may be more than two categories and classes.'
        ),
        SOLUTION,
        [["a", "a", "?", "b", "b"], ["yes", "yes", "no", "no", "no"]],
        _in_code,
        _hidden,
    )
    covers = say("a whole tree, pre-pruning, reduced-error pruning (REP), missing values")
    return Assignment(say("Pruning and missing values"), ask, work, function, covers)


def ask(draft: Draft) -> None:
    table = draft.table([3, 2, 2], rows=12)
    tree = dtlab.id3(table)
    draft.need(4 <= tree.n_leaves <= 6)
    draft.prefer(not any(leaf.error for leaf in tree.leaves))
    draft.tree(say("A whole tree"), say("Grow the whole ID3 tree for this table."), tree, points=4)
    _ask_pruning(draft, *draft.until_suitable(_a_tree_to_prune))
    _ask_gaps(draft, draft.until_suitable(_a_column_with_gaps))


def _errors(tree: Any, rows: pd.DataFrame) -> int:
    return round(dtlab.error_rate(tree, rows) * len(rows))


def _a_tree_to_prune(draft: Draft) -> tuple[Exhibit, Exhibit]:
    """No vote is level, every validation row reaches a leaf, and REP changes something."""
    drawn = draft.source.labelled(draft.random, [3, 2], 20)
    validation, training = drawn.frame[:VALIDATION_ROWS], drawn.frame[VALIDATION_ROWS:]
    draft.need(len(training) >= 6 and validation.nunique().min() > 1)
    draft.need(training.nunique().min() > 1)
    tree = dtlab.id3(training)
    draft.need(tree.depth == 2 and all(len(set(node.counts)) > 1 for node in tree))
    sizes = (training[node.feature].nunique() - len(node.children) for node in tree.inner_nodes)
    draft.need(not any(sizes) and training.nunique().equals(drawn.frame.nunique()))
    steps = dtlab.rep(tree, validation).records
    draft.need(steps[0].rows and any(step.pruned for step in steps))
    draft.prefer(steps[0].rows > 1 and steps[0].as_subtree and not steps[-1].pruned)
    text = say(
        "This tree was grown from another table. Each node shows its training rows by class."
    )
    shown = Exhibit(f"{drawn.text} {text}", training, grown=True, title=say("A tree to prune"))
    return shown, Exhibit(say("These validation rows were held back."), validation)


def _ask_pruning(draft: Draft, grown: Exhibit, held_back: Exhibit) -> None:
    tree, rows = grown.tree, held_back.frame
    draft.show(grown)
    draft.show(held_back)

    def wrong(topic: str, prompt: str, errors: float, of: float, **slips: float) -> str:
        return draft.number(
            topic, prompt, Worked(errors, {**slips, "right_for_wrong": of - errors})
        )

    n, stump = len(rows), tree.cut(*(node.name for node in tree.inner_nodes[1:]))
    whole = say("How many of the validation rows does the whole tree get wrong?")
    wrong(say("Validation errors"), whole, _errors(tree, rows), n)
    as_leaf, after = _errors(tree.cut("t1"), rows), _errors(stump, rows)
    leaf = wrong(
        say("Pre-pruning: before"),
        say("Pre-pruning: how many does t1 get wrong, if it stays a leaf?"),
        as_leaf,
        n,
        validation_votes=n - rows.iloc[:, -1].value_counts().max(),
    )
    split = wrong(
        say("Pre-pruning: after"),
        say("How many are wrong once t1 is split, and its children are leaves?"),
        after,
        n,
    )
    stop, go = say("stop"), say("split")
    draft.choice(
        say("Pre-pruning: the decision"),
        say("Pre-pruning splits only if that lowers the errors. What does it do at t1?"),
        [stop, go],
        go if after < as_leaf else stop,
        follows=["at_most", leaf, split, stop, go],
    )

    pruning = dtlab.rep(tree, rows)
    step = pruning.records[0]
    subtree = wrong(
        say("REP: as a subtree"),
        say(
            "Reduced-error pruning (REP) works upwards. Of the validation rows that reach {node}, "
            "how many does its subtree get wrong?",
            node=step.node,
        ),
        step.as_subtree,
        step.rows,
    )
    leaf = wrong(
        say("REP: as a leaf"),
        say("How many of them would {node} get wrong as a leaf?", node=step.node),
        step.as_leaf,
        step.rows,
    )
    prune, keep = say("prune"), say("keep")
    draft.choice(
        say("REP: the decision"),
        say("REP prunes unless that raises the errors. What does it do at {node}?", node=step.node),
        [prune, keep],
        prune if step.pruned else keep,
        {"kept_a_tie": keep} if step.as_leaf == step.as_subtree else {},
        follows=["at_most", leaf, subtree, prune, keep],
    )
    draft.number(
        say("REP: the result"),
        say("Finish REP. How many leaves are left?"),
        pruning.tree.n_leaves,
        {"kept_a_tie": dtlab.rep(tree, rows, ties="keep").tree.n_leaves},
    )


def _a_column_with_gaps(draft: Draft) -> Exhibit:
    drawn = draft.source.labelled(draft.random, [2], 12)
    (name, values), (target, labels) = (drawn.table or {}).items()
    lost = draft.random.sample(range(len(values)), 3)
    values = [GAP if i in lost else value for i, value in enumerate(values)]
    gain = _gain_with_gaps(values, labels)
    draft.need(len(set(values)) > 2 and gain.right > 0)
    draft.prefer(all(abs(slip - gain.right) > 0.02 for slip in gain.slips.values()))
    text = f"{drawn.text} {say('A question mark is a missing value.')}"
    return replace(drawn, text=text, table={name: values, target: labels}, title=say("Gaps"))


def _ask_gaps(draft: Draft, exhibit: Exhibit) -> None:
    (name, values), (_, labels) = draft.show(exhibit)
    draft.number(
        say("Gain with gaps"),
        say("What is the information gain G(D, {column})?", column=name),
        _gain_with_gaps(values, labels),
        points=2,
    )
    known = [value for value in values if value != GAP]
    count = known.count(value := max(sorted(set(known)), key=known.count))
    draft.number(
        say("A gap's weight"),
        say(
            "Split on “{column}”. With what weight does row {row} go down the branch “{value}”?",
            column=name,
            row=values.index(GAP) + 1,
            value=value,
        ),
        Worked(count / len(known), {"gaps_in_share": count / len(values), "even_shares": 0.5}),
    )


def _gain_with_gaps(values: list[str], labels: list[str]) -> Worked:
    known = [i for i, value in enumerate(values) if value != GAP]
    gain = quantities.gain([values[i] for i in known], [labels[i] for i in known]).right
    slips = {"unscaled": gain, "gap_as_category": quantities.gain(values, labels).right}
    scaled = gain * len(known) / len(values)
    return Worked(scaled, slips | quantities.in_other_bases(scaled))


def _in_code(values: list[str], labels: list[str]) -> Worked:
    known = [i for i, value in enumerate(values) if value != GAP]
    gain = functions.gain([values[i] for i in known], [labels[i] for i in known])
    scaled = {slip: wrong * len(known) / len(values) for slip, wrong in gain.slips.items()}
    return _gain_with_gaps(values, labels).plus(scaled)


def _hidden(random: Random, nth: int) -> list[Any]:
    values, labels = some_column(random, nth + 1)
    lost = random.sample(range(len(values)), nth % 4)
    values = [GAP if i in lost else value for i, value in enumerate(values)]
    if _gain_with_gaps(values, labels).right < 0.01:  # most bugs would pass
        raise Unsuitable
    return [values, labels]


def work(questions: list[Question]) -> Working:
    table, grown, held_back, gappy = common.exhibits(questions)
    whole, rows = dtlab.id3(table.frame), held_back.frame
    growing = [block for node in whole.inner_nodes for block in common.at_node(whole, node.name)]
    gaps = gappy.frame.mask(gappy.frame == GAP)
    return {
        say("A whole tree"): [*growing, dtlab.draw(whole)],
        say("Pre-pruning: the decision"): common.at_node(dtlab.id3(grown.frame, validation=rows))[
            -2:
        ],
        say("REP: the result"): list(dtlab.explain(dtlab.rep(grown.tree, rows), None).blocks),
        say("A gap's weight"): common.at_node(dtlab.grow_tree(gaps)),
    }
