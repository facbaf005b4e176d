"""A whole solution as the blocks of a page: the table, the tree, each node, the rules."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import pandas as pd

from ...core.evaluate import error_rate
from ...core.recipe import Stop
from ...core.tree import Node, Tree
from ...explanations.node import explain_node
from ...explanations.pruning import outcome, steps_table, worked
from ...render.amounts import score_text
from ...render.cards import Drawable, brief, diagram
from ...render.documents import Section
from ...render.layout import TIGHT, lay_out
from ...render.page import Block, Fold, Heading, Page, Paragraph, Table, Verdict
from ...render.printing import styled
from ...render.show import as_block, more_rows
from ...render.svg import Picture, draw
from ...wording import fixed, label, n_leaves, say, short
from .problem import Look, Solution
from .scheme import Scheme, marking_scheme

SMALL_TABLE = 40  # rows: such a table is shown whole, and all its nodes are worked
TOP_NODES = 3  # worked for a larger table
MOST_RULES = 100
MOST_ANSWERS = 20
MOST_SHOWN_COLUMNS = 16
MOST_DRAWN = 24  # leaves
PAGE = 900, 620  # pixels; a larger tree gets small cards


def sections(solution: Solution, look: Look) -> list[Section]:
    grown, tree = solution.grown, solution.tree
    nodes, remark = nodes_to_work(grown)
    growing: list[Block] = [Paragraph(remark or about_rounding())]
    growing += [block for node in nodes for block in at_node(grown, node, look.brief)]
    parts = [(say("The table"), _tables(solution))]
    if solution.pruning:
        growing.append(picture(grown, look.style))
    else:
        parts.append((say("The tree"), [picture(tree, look.style), *_fit(tree)]))
    parts.append((say("Growing the tree"), growing))
    verdict = list(map(Verdict, pruning_verdict(solution)))
    if solution.pruning:
        parts.append((say("Pruning"), [*pruning_steps(solution, look), *verdict]))
    elif solution.problem.prune:
        parts.append(
            (say("Without pre-pruning"), [picture(solution.unpruned, look.style), *verdict])
        )
    parts.append((say("Rules"), rules(tree)))
    if len(solution.unanswered):
        parts.append((say("Rows with no target"), answers(solution)))
    return parts


def as_text(solution: Solution) -> str:
    """The tree and its rules. The notes are left to the caller."""
    tree = solution.tree
    leaves, remark = first_rules(tree)
    parts = ["\n".join(pruning_verdict(solution)), repr(tree)]
    parts.append("\n".join([*map(tree.rule, leaves), *filter(None, [remark])]))
    return "\n\n".join(filter(None, [*parts, repr(Page(answers(solution)))]))


def pruning_steps(solution: Solution, look: Look) -> list[Block]:
    assert solution.pruning
    steps = [] if look.brief else worked(solution.pruning, None)
    after = [picture(solution.tree, look.style)] if solution.tree != solution.grown else []
    return [*steps, *steps_table(solution.pruning), *after]


def scheme_of(solution: Solution) -> Scheme:
    return marking_scheme(solution, nodes_to_work(solution.grown)[0])


def picture(tree: Drawable, style: str) -> Picture:
    drawn = draw(tree, max_leaves=MOST_DRAWN, style=style)
    if style == "blank" or (drawn.scene.width <= PAGE[0] and drawn.scene.height <= PAGE[1]):
        return drawn
    smaller = styled(brief(diagram(tree, max_leaves=MOST_DRAWN)), style)
    return replace(drawn, scene=lay_out(smaller, TIGHT))


def pruning_verdict(solution: Solution) -> list[str]:
    """What pruning did to the tree's size, and to its accuracy."""
    before, after = solution.unpruned, solution.tree
    if solution.pruning:
        lines = [outcome(solution.pruning)]
    elif solution.problem.prune:
        sizes = {"before": n_leaves(before.n_leaves), "after": n_leaves(after.n_leaves)}
        lines = [say("Pruning takes the tree from {before} to {after}.", **sizes)]
    else:
        return []
    rows = solution.training if solution.validation is None else solution.validation
    facts = {"before": _accuracy(before, rows), "after": _accuracy(after, rows)}
    facts["rows"] = judged_on(solution)
    if after.classes:
        fit = say("Accuracy on {rows}: {before} before pruning, {after} after.", **facts)
    else:
        fit = say("Mean squared error on {rows}: {before} before pruning, {after} after.", **facts)
    return [*lines, fit]


def judged_on(solution: Solution) -> str:
    return say("the training rows") if solution.validation is None else say("the validation rows")


def _accuracy(tree: Tree, rows: pd.DataFrame) -> str:
    error, n = error_rate(tree, rows), float(tree.held_out(rows).weights.sum())
    if not tree.classes:
        return score_text(tree, error)
    return f"{short((1 - error) * n, 2)}/{short(n, 2)} = {fixed(100 * (1 - error), 1)}%"


def about_rounding() -> str:
    return say("Results come from unrounded values, so a last digit may differ from yours.")


def at_node(tree: Tree, node: Node, is_brief: bool) -> Iterator[Block]:
    """In brief, only the root's best column is worked, as an example. Every score still shows."""
    heading, *blocks = explain_node(tree, node).blocks
    yield heading
    for before, block in zip([heading, *blocks], blocks, strict=False):
        idle = before == Heading(say("Try each column")) or (before is heading and not node.n_rows)
        if not (isinstance(block, Heading | Fold) or idle):
            yield block
        elif isinstance(block, Fold) and (not is_brief or (block.open and node is tree.root)):
            yield replace(block, open=block.open or _is_small(tree))  # a closed one does not print


def _is_small(tree: Tree) -> bool:
    return tree.data is not None and len(tree.data.y) <= SMALL_TABLE


def nodes_to_work(tree: Tree) -> tuple[list[Node], str]:
    """The nodes that call for arithmetic, and what to say if some of them are left out."""
    if _is_small(tree):
        # A pure leaf needs no working; any other leaf needs its reason.
        plain = (Stop.PURE, Stop.DEPTH)
        return [n for n in tree if n.parent is None or n.stop not in plain], ""
    inner = tree.inner_nodes or [tree.root]
    if len(inner) <= 2 * TOP_NODES:
        return inner, ""
    return inner[:TOP_NODES], say(
        "The table is large, so only the top {n} of the {all} splits are worked. "
        "The others are found in the same way.",
        n=TOP_NODES,
        all=len(inner),
    )


def first_rules(tree: Tree) -> tuple[list[Node], str]:
    leaves = list(islice((node for node in tree.walk() if node.is_leaf), MOST_RULES))
    hidden = tree.n_leaves - len(leaves)
    return leaves, say("… and {n} more rules.", n=hidden) if hidden else ""


def answers(solution: Solution) -> list[Block]:
    """An exam's last row often has ? for its target: that is the question."""
    rows, blocks = solution.unanswered, list[Block]()
    for i, name in enumerate(rows.index[:MOST_ANSWERS]):
        *steps, verdict = solution.tree.path(rows.iloc[[i]]).lines
        blocks += [Heading(say("Row {name}", name=label(name))), *map(Paragraph, steps[:20])]
        blocks += [Paragraph("…")] * (len(steps) > 20) + [Verdict(verdict)]
    return blocks + more_rows(len(rows) - MOST_ANSWERS)


def about_the_table(solution: Solution) -> list[str]:
    tree = solution.grown
    facts = [say("The column to predict is {target}.", target=label(tree.target.name))]
    if tree.recipe.weights is not None:
        name = label(tree.recipe.weights)
        facts.append(say("The column {name} says how many rows each line stands for.", name=name))
    if solution.table.isna().any(axis=None):
        facts.append(say("A dash (—) is a missing value."))
    return facts


def _tables(solution: Solution) -> list[Block]:
    blocks = [Paragraph(" ".join(about_the_table(solution))), *_rows(solution.training)]
    if solution.validation is not None:
        blocks += [Heading(say("Validation rows")), *_rows(solution.validation)]
    return blocks


def _rows(table: pd.DataFrame) -> list[Block]:
    shown = table if len(table) <= SMALL_TABLE else table.head(10)
    hidden = table.shape[1] - MOST_SHOWN_COLUMNS
    if hidden > 0:
        shown = shown.iloc[:, [*range(MOST_SHOWN_COLUMNS - 1), -1]]
    blocks = [as_block(shown, digits=6), *more_rows(len(table) - len(shown))]
    return blocks + [Paragraph(say("… and {n} more columns.", n=hidden))] * (hidden > 0)


def _fit(tree: Tree) -> list[Block]:
    assert tree.data
    error, n = error_rate(tree, tree.data.table), tree.root.n_rows
    if tree.classes:
        facts = {"wrong": short(error * n, 2), "n": short(n, 2)}
        fit = say("It gets {wrong} of its {n} training rows wrong.", **facts)
    else:
        mean = score_text(tree, error)
        fit = say("Its mean squared error on the training rows is {error}.", error=mean)
    return [Paragraph([fit, say(" Expect it to do worse on new rows.")])]


def rules(tree: Tree) -> list[Block]:
    leaves, remark = first_rules(tree)
    header = [say("leaf"), say("rule"), say("rows")]
    rows = [[leaf.name, tree.rule(leaf), short(leaf.n_rows, 2)] for leaf in leaves]
    return [Table(header, rows), *[Paragraph(remark)] * bool(remark)]
