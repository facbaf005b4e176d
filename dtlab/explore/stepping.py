"""Growth and pruning, one decision at a time."""

import numpy as np

from ..core.prune.result import Pruning
from ..core.prune.rule_list import RuleList
from ..core.tree import Tree, check_tree
from ..explanations import explain
from ..explanations.pruning import outcome, steps_table, work_step
from ..explanations.worked_rules import how_rules_are_judged, rules_summary, work_rule_step
from ..render.cards import Drawable
from ..render.page import (
    Beside,
    Block,
    Fold,
    Heading,
    Paragraph,
    Verdict,
)
from ..render.svg import draw
from ..wording import say
from .base import Explorer
from .pieces import some_rows

WIDTHS = (11, 9)  # of the picture and the arithmetic


class GrowthSteps:
    def __init__(self, tree: Tree) -> None:
        check_tree(tree)
        self.tree, self.nodes = tree, list(tree)

    def __len__(self) -> int:
        return len(self.nodes)

    def view(self, i: int) -> list[Block]:
        node = self.nodes[i]
        so_far = self.tree.cut(*(later.name for later in self.nodes[i + 1 :]))
        blocks = explain(self.tree, node.name).blocks
        # The conclusion comes first here, so that it is in view beside the picture.
        folds: list[Block] = [Fold(b.summary, b.blocks) for b in blocks if isinstance(b, Fold)]
        headings = [place for place, block in enumerate(blocks) if isinstance(block, Heading)]
        if folds:
            blocks = [*blocks[: headings[1]], *blocks[headings[-1] + 1 :], *folds]
        left = [draw(so_far, highlight=node.name), *_rows_at(self.tree, node.name)]
        return [Beside([left, blocks], WIDTHS)]


class PruningSteps:
    def __init__(self, pruning: Pruning) -> None:
        self.pruning = pruning
        self.steps = [i for i, record in enumerate(pruning.records) if record.node]

    def __len__(self) -> int:
        return len(self.steps) + 1

    def view(self, i: int) -> list[Block]:
        pruning, tree = self.pruning, self.pruning.original
        if i == len(self.steps):
            result = [Heading(say("The result")), *steps_table(pruning), Verdict(outcome(pruning))]
            return [Beside([[draw(pruning)], result], WIDTHS)]
        name, now = pruning.records[self.steps[i]].node, pruning.after(self.steps[i] + 1)
        left = [draw(tree, pruned=now, highlight=name), *_rows_at(now, name)]
        return [Beside([left, work_step(pruning, self.steps[i])], WIDTHS)]


class RuleSteps:
    def __init__(self, rules: RuleList) -> None:
        self.rules = rules

    def __len__(self) -> int:
        return len(self.rules.records) + 1

    def view(self, i: int) -> list[Block]:
        rules, tree = self.rules, self.rules.original
        if i == len(rules.records):
            return [Heading(say("The result")), *rules_summary(rules).blocks, draw(rules)]
        way = [node.name for node in tree.lineage(tree[rules.records[i].node])]
        working = [*work_rule_step(rules, i), how_rules_are_judged(rules)]
        return [Beside([[draw(tree, highlight=way)], working], WIDTHS)]


def _steps_of(what: Drawable) -> GrowthSteps | PruningSteps | RuleSteps:
    if isinstance(what, RuleList):
        return RuleSteps(what)
    return PruningSteps(what) if isinstance(what, Pruning) else GrowthSteps(what)


def _rows_at(tree: Tree, name: str) -> list[Block]:
    if tree.data is None:
        return []
    rows = tree.data.table.iloc[np.sort(tree.rows_at(tree[name]).at)]
    return [Paragraph(say("The training rows at {node}", node=name)), *some_rows(rows)]


class StepThrough(Explorer):
    """Go forwards and back through a tree's growth, or through a pruner's result."""

    def __init__(self, what: Drawable) -> None:
        super().__init__()
        self._steps = _steps_of(what)
        self.open(
            [
                self.button("back", say("◀ Back"), lambda: self._step(-1)),
                self.button("next", say("Next ▶"), lambda: self._step(1), main=True),
                self.slider("step", say("step"), 1, (1, len(self._steps))),
            ]
        )

    def _step(self, by: int) -> None:
        self.controls["step"].value += by

    def view(self) -> list[Block]:
        return self._steps.view(self.controls["step"].value - 1)
