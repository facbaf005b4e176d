"""A whole solution as the blocks of a page: the table, the tree, each node, the rules."""

from dataclasses import replace
from itertools import islice

import pandas as pd

from ...core.evaluate import error_rate
from ...core.prune.result import Pruning
from ...core.recipe import Stop
from ...core.tree import Node, Tree
from ...explanations.node import explain_node
from ...explanations.pruning import outcome, steps_table, worked
from ...render.page import Block, Fold, Heading, Paragraph, Table, Verdict
from ...render.show import as_block, more_rows
from ...render.svg import draw
from ...wording import fixed, label, say, short
from .problem import Solution

SMALL_TABLE = 40  # rows: such a table is shown whole, and all its nodes are worked
TOP_NODES = 3  # worked for a larger table
MOST_RULES = 100
MOST_ANSWERS = 20
MOST_SHOWN_COLUMNS = 16

Section = tuple[str, list[Block]]


def sections(solution: Solution) -> list[Section]:
    parts = [(say("The table"), _table(solution))]
    parts += tree_sections(solution.pruning or solution.grown)
    if len(solution.unanswered):
        parts.append((say("Rows with no target"), answers(solution)))
    return parts


def tree_sections(result: Tree | Pruning) -> list[Section]:
    grown, tree = (
        (result.original, result.tree) if isinstance(result, Pruning) else (result, result)
    )
    parts = [(say("The tree"), [draw(tree), *_fit(tree)])]
    if isinstance(result, Pruning):
        steps = [*worked(result, None), *steps_table(result), Verdict(outcome(result))]
        parts.append((say("Growing the tree"), [*_growing(grown), draw(grown)]))
        parts.append((say("Pruning"), [*steps, *[draw(result)] * (tree != grown)]))
    else:
        parts.append((say("Growing the tree"), _growing(grown)))
    return [*parts, (say("Rules"), _rules(tree))]


def _growing(tree: Tree) -> list[Block]:
    nodes, remark = nodes_to_work(tree)
    blocks = [block for node in nodes for block in explain_node(tree, node).blocks]
    if tree.root.n_rows > SMALL_TABLE:
        return [*[Paragraph(remark)] * bool(remark), *blocks]
    # A closed fold does not print. Open them all, and drop the note that each node repeats.
    opened: list[Block] = []
    for block in blocks:
        if isinstance(block, Fold) and list(map(type, opened[-2:])) == [Heading, Paragraph]:
            opened.pop()
        opened.append(replace(block, open=True) if isinstance(block, Fold) else block)
    rounding = say("Results come from unrounded values, so a last digit may differ from yours.")
    return [Paragraph(rounding), *opened]


def nodes_to_work(tree: Tree) -> tuple[list[Node], str]:
    """The nodes that call for arithmetic, and what to say if some of them are left out."""
    if tree.root.n_rows <= SMALL_TABLE:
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


def _table(solution: Solution) -> list[Block]:
    blocks = [*map(Paragraph, solution.notes), *_rows(solution.table)]
    if solution.problem.validation:
        blocks += [Heading(say("Validation rows")), *_rows(solution.choosing["validation"])]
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
    error, n = error_rate(tree, tree.data.table), len(tree.data.y)
    if tree.classes:
        fit = say("It gets {wrong} of its {n} training rows wrong.", wrong=round(error * n), n=n)
    else:
        fit = say("Its mean squared error on the training rows is {error}.", error=fixed(error))
    return [Paragraph([fit, say(" Expect it to do worse on new rows.")])]


def _rules(tree: Tree) -> list[Block]:
    leaves, remark = first_rules(tree)
    header = [say("leaf"), say("rule"), say("rows")]
    rows = [[leaf.name, tree.rule(leaf), short(leaf.n_rows, 2)] for leaf in leaves]
    return [Table(header, rows), *[Paragraph(remark)] * bool(remark)]
