"""A pruner's records as a table, and each of its steps as arithmetic."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..core.prune.ccp import CcpPruning, Links
from ..core.prune.ebp import EbpPruning
from ..core.prune.pep import PepPruning, PepStep
from ..core.prune.rep import RepPruning, RepStep
from ..core.prune.result import Pruning, raised
from ..core.tables import Data
from ..core.tree import Tree
from ..render.amounts import answer, error_text
from ..render.page import (
    Block,
    Bold,
    Equation,
    Fraction,
    Heading,
    Page,
    Paragraph,
    Table,
    Verdict,
    Words,
)
from ..render.svg import draw
from ..wording import fixed, gives_hints, label, listing, n_leaves, n_rows, say, short
from .formulas import added, level_vote, lowest_first, row_name
from .worked_ebp import ebp_table, work_ebp

MOST_STEPS = 40
MOST_VOTES = 12


def summary(pruning: Pruning) -> Page:
    blocks = [*steps_table(pruning), Verdict(outcome(pruning))]
    # Greying out cannot show a subtree that has moved.
    if moved := raised(pruning.original, pruning.tree):
        before: list[Block] = [Heading(say("Before")), draw(pruning.original)]
        after: list[Block] = [Heading(say("After")), draw(pruning.tree, changed=moved)]
        return Page([*blocks, *before, *after])
    return Page([*blocks, draw(pruning)])


def worked(pruning: Pruning, node: str | None) -> list[Block]:
    """The step that decides this node, or every step."""
    steps = [i for i, record in enumerate(pruning.records) if record.node]
    if node is None:
        blocks = [block for i in steps[:MOST_STEPS] for block in work_step(pruning, i)]
        return [*blocks, *more_steps(len(steps) - MOST_STEPS)]
    name = pruning.original[node].name
    if found := [i for i in steps if pruning.records[i].node == name]:
        return [block for i in found for block in work_step(pruning, i)]
    if pruning.original[name].is_leaf:
        return [Verdict(say("{node} is a leaf, so there is nothing to prune.", node=name))]
    return [Verdict(say("{node} needs no decision: it goes when a node above is cut.", node=name))]


def work_step(pruning: Pruning, i: int) -> list[Block]:
    if isinstance(pruning, CcpPruning):
        return _ccp_round(pruning, i)
    record = pruning.records[i]
    heading = Heading(say("Node {name}", name=record.node))
    if isinstance(pruning, EbpPruning):
        if any(earlier.node == record.node for earlier in pruning.records[:i]):
            heading = Heading(say("Node {name}, again after raising", name=record.node))
        return [heading, *work_ebp(pruning, record)]
    if isinstance(pruning, RepPruning):
        return [heading, *_rep_step(pruning.after(i), record, pruning.validation)]
    if isinstance(pruning, PepPruning):
        return [heading, *_pep_step(pruning.original, record, pruning.se)]
    return [heading, *steps_table(replace(pruning, records=[record]))]  # a reader's own pruner


def steps_table(pruning: Pruning) -> list[Block]:
    if isinstance(pruning, CcpPruning):
        return _ccp_table(pruning)
    records = pruning.records[:MOST_STEPS]
    more = more_steps(len(pruning.records) - MOST_STEPS)
    if not records:
        return []
    if isinstance(pruning, EbpPruning):
        return [*ebp_table(records), *more]
    if isinstance(records[0], PepStep):
        header = ["n(t)", "e(t)", say("leaves"), "e′(t)", "e′(Tₜ)", "SE"]
    elif isinstance(records[0], RepStep):
        header = [say("validation rows"), say("error as a subtree"), say("error as a leaf")]
    else:
        header = list(pruning.step_type._fields[1:-1])
    rows = [
        [r.node, *_numbers(pruning.original, r), say("prune") if r.pruned else say("keep")]
        for r in records
    ]
    table = Table([say("node"), *header, ""], rows, [i for i, r in enumerate(records) if r.pruned])
    if isinstance(pruning, PepPruning) and pruning.se != 1:
        note = say("Here a node is pruned when e′(t) ≤ e′(Tₜ) + {k} × SE.", k=short(pruning.se))
        return [table, Paragraph(note), *more]
    return [table, *more]


def _numbers(tree: Tree, record: Any) -> list[str]:
    if isinstance(record, RepStep):
        errors = record.as_subtree, record.as_leaf
        return [short(record.rows, 3), *(error_text(tree, e, 3) for e in errors)]
    return [short(n, 3) for n in record[1:-1]]


def outcome(pruning: Pruning) -> str:
    before, after = pruning.original.n_leaves, pruning.tree.n_leaves
    sizes = {"before": n_leaves(before), "after": n_leaves(after)}
    if not isinstance(pruning, CcpPruning):
        if before == after:
            return say("Nothing is pruned: the tree keeps its {before}.", **sizes)
        return say("Pruning takes the tree from {before} to {after}.", **sizes)
    facts = {"k": pruning.chosen, **sizes}
    if pruning.chosen_by is None:
        return say("No tree is chosen yet. Pass validation=, alpha= or folds= to choose one.")
    if pruning.chosen_by == "alpha":
        return say("At this α the cheapest tree is T{k}, with {after}.", **facts)
    errors = np.array(pruning.errors)
    tied = [f"T{k}" for k in np.flatnonzero(np.isclose(errors, errors.min(), 1e-9, 0))]
    if len(tied) > 1:
        return say(
            "The lowest error is shared by {tied}. The smallest is chosen: T{k}, with {after}.",
            tied=listing(tied, 6),
            **facts,
        )
    return say("T{k} has the lowest error, so it is chosen, with {after}.", **facts)


def more_steps(hidden: int) -> list[Block]:
    if hidden > 0 and not gives_hints():
        return [Paragraph(say("… and {n} more steps.", n=hidden))]
    return [Paragraph(say("{n} more steps are in .steps.", n=hidden))] if hidden > 0 else []


def _pep_step(tree: Tree, step: PepStep, allowed: float) -> list[Block]:
    node = tree[step.node]
    errors = [short(leaf.error, 3) for leaf in tree.walk(node) if leaf.is_leaf]
    n, as_leaf, as_subtree = short(step.rows, 3), short(step.as_leaf, 3), short(step.as_subtree, 3)
    facts = {"leaf": as_leaf, "subtree": as_subtree, "se": fixed(step.se, 3), "node": step.node}
    facts["bar"], se = fixed(step.as_subtree + allowed * step.se, 3), facts["se"]
    if allowed != 1:
        facts["se"] = f"{short(allowed)} × {se}"
    if step.pruned:
        verdict = say(
            "{leaf} ≤ {subtree} + {se} = {bar}, so prune: {node} becomes a leaf.", **facts
        )
    else:
        verdict = say("{leaf} > {subtree} + {se} = {bar}, so keep the subtree.", **facts)
    intro = say(
        "As a leaf it would say {label} and get {errors} of {rows} wrong. Below it are {leaves}.",
        label=label(node.prediction),
        errors=short(step.errors, 3),
        rows=n_rows(step.rows),
        leaves=n_leaves(step.leaves),
    )
    halves = Fraction(str(step.leaves), "2")
    variance = Fraction(f"{as_subtree} × ({n} − {as_subtree})", n)
    root: Words = ["√(", variance, ") = "] if step.as_subtree <= step.rows else ""
    return [
        Paragraph(intro),
        Equation(
            "e′(t)", [[short(step.errors, 3), " + ", Fraction("1", "2"), " = ", Bold(as_leaf)]]
        ),
        Equation("e′(Tₜ)", [["(", added(errors), ") + ", halves, " = ", Bold(as_subtree)]]),
        Equation("SE", [[root, Bold(se)]]),
        Verdict(verdict),
    ]


def _rep_step(tree: Tree, step: RepStep, validation: Data) -> list[Block]:
    leaf, subtree = (error_text(tree, e) for e in (step.as_leaf, step.as_subtree))
    facts = {"leaf": leaf, "subtree": subtree, "node": step.node}
    if not step.rows and step.pruned:
        return [Verdict(say("No validation row gets here to speak for the split, so prune."))]
    if not step.rows:
        return [Verdict(say("No validation row gets here. That is a tie, so keep the subtree."))]
    intro = say(
        "Of the validation set, {rows} got here. The subtree, as pruned so far, has an error of "
        "{subtree} on them. A leaf that says {label} would have {leaf}.",
        rows=n_rows(step.rows),
        label=answer(tree, tree[step.node].prediction),
        **facts,
    )
    if step.pruned:
        verdict = say("{leaf} ≤ {subtree}, so prune: {node} becomes a leaf.", **facts)
    elif math.isclose(step.as_leaf, step.as_subtree) and not gives_hints():
        verdict = say("{leaf} = {subtree}. That is a tie, so keep the subtree.", **facts)
    elif math.isclose(step.as_leaf, step.as_subtree):
        verdict = say('{leaf} = {subtree}, and ties="keep", so keep the subtree.', **facts)
    else:
        verdict = say("{leaf} > {subtree}, so keep the subtree.", **facts)
    level = [Paragraph(vote)] if (vote := level_vote(tree, tree[step.node])) else []
    return [Paragraph(intro), *level, *_votes(tree, step, validation), Verdict(verdict)]


def _votes(tree: Tree, step: RepStep, validation: Data) -> list[Block]:
    """Each validation row at the node, with both answers, where they are few enough to count."""
    at = np.sort(tree.rows_at(tree[step.node], validation).at)
    if len(at) > MOST_VOTES:
        return []
    rows = validation.table.iloc[at]
    actual = rows[tree.target.name].tolist()

    def answers(answering: Tree) -> list[str]:
        given = answering.predict(rows).tolist()
        if not tree.classes:
            return [answer(tree, y) for y in given]
        return [
            label(y) + " ✗" * (label(y) != label(a)) for y, a in zip(given, actual, strict=True)
        ]

    columns = (
        map(row_name, rows.index, validation.weights[at].tolist()),
        map(label, actual),
        answers(tree),
        answers(tree.cut(step.node)),
    )
    header = [say("row"), label(tree.target.name), say("the subtree says"), say("a leaf says")]
    return [Table(header, list(zip(*columns, strict=True)))]


def _ccp_table(pruning: CcpPruning) -> list[Block]:
    header = [say("tree"), say("cut"), "α", say("leaves"), "R(T)"]
    if pruning.errors is not None:
        by_folds = pruning.chosen_by == "folds"
        header.append(say("cross-validated error") if by_folds else say("validation error"))
    tree, n = pruning.original, len(pruning.records)
    shown = sorted({pruning.chosen, *np.linspace(0, n - 1, min(n, MOST_STEPS)).round().astype(int)})
    rows = []
    for k in shown:
        step = pruning.records[k]
        alpha, cost = error_text(tree, step.alpha), error_text(tree, step.cost)
        rows.append([f"T{k}", step.node or "—", alpha, str(step.leaves), cost])
        if pruning.errors is not None:
            rows[-1].append(error_text(tree, pruning.errors[k]))
    marked = [shown.index(pruning.chosen)] if pruning.chosen_by else []
    return [Table(header, rows, marked), *more_steps(n - len(shown))]


def _ccp_round(pruning: CcpPruning, k: int) -> list[Block]:
    links, total = Links(pruning.trees[k - 1], pruning.cost), pruning.original.root.n_rows
    inner, weakest = np.flatnonzero(links.inner), next(links.weakest())
    alphas, names = (
        np.array([*map(links.alpha, inner.tolist())]),
        [node.name for node in links.nodes],
    )
    lowest = {names.index(pruning.records[k].node), *inner[lowest_first(alphas)][:10].tolist()}
    shown, tied = (sorted(each, key=lambda i: int(names[i][1:])) for each in (lowest, weakest))
    text = partial(error_text, pruning.original)

    def line(i: int) -> list[Words]:
        leaf, subtree = links.as_leaf[i], links.as_subtree[i]
        costs: list[Words] = [Fraction(text(r * total), short(total)) for r in (leaf, subtree)]
        fall = f"{text(leaf)} − {text(subtree)}"
        alpha: Words = [Fraction(fall, f"{links.leaves[i]} − 1"), " = ", text(links.alpha(i))]
        return [names[i], *costs, str(links.leaves[i]), alpha]

    step = pruning.records[k]
    facts = {"node": step.node, "alpha": text(step.alpha), "k": k, "leaves": n_leaves(step.leaves)}
    if len(weakest) > 1:
        verdict = say(
            "The smallest α is {alpha}, a tie: {tied}. Cut the smallest subtree, at {node}. "
            "That gives T{k}, with {leaves}.",
            tied=listing((names[i] for i in tied), 6),
            **facts,
        )
    else:
        verdict = say(
            "The smallest α is {alpha}: cut {node}. That gives T{k}, with {leaves}.", **facts
        )
    header = [say("node"), "R(t)", "R(Tₜ)", say("leaves"), "α(t)"]
    marked = [place for place, i in enumerate(shown) if i in weakest]
    blocks: list[Block] = [Heading(say("Round {k}: the links of T{last}", k=k, last=k - 1))]
    if len(shown) < len(inner):
        blocks.append(
            Paragraph(say("The weakest {n} of {all} links:", n=len(shown), all=len(inner)))
        )
    return [*blocks, Table(header, [line(i) for i in shown], marked), Verdict(verdict)]
