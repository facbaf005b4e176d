"""Growth and pruning as a film: one frame for each decision."""

import numpy as np

from ..explanations import explain
from ..explanations.pruning import outcome, steps_table, work_step
from ..prune.result import Pruning, check_tree
from ..render.page import Beside, Block, Fold, Heading, Paragraph, Verdict
from ..render.svg import draw
from ..sprout import replay
from ..tree import Tree
from ..wording import say
from .common import some_rows

WIDTHS = (11, 9)  # of the picture and the arithmetic


class Growth:
    def __init__(self, tree: Tree) -> None:
        check_tree(tree)
        self.tree, self.nodes = tree, list(tree)

    def __len__(self) -> int:
        return len(self.nodes)

    def frame(self, i: int) -> list[Block]:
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


class Trimming:
    def __init__(self, pruning: Pruning) -> None:
        self.pruning = pruning
        self.steps = [i for i, record in enumerate(pruning.records) if record.node]

    def __len__(self) -> int:
        return len(self.steps) + 1

    def frame(self, i: int) -> list[Block]:
        pruning, tree = self.pruning, self.pruning.original
        if i == len(self.steps):
            result = [Heading(say("The result")), *steps_table(pruning), Verdict(outcome(pruning))]
            return [Beside([[draw(pruning)], result], WIDTHS)]
        name, now = pruning.records[self.steps[i]].node, pruning.after(self.steps[i] + 1)
        left = [draw(tree, pruned=now, highlight=name), *_rows_at(now, name)]
        return [Beside([left, work_step(pruning, self.steps[i])], WIDTHS)]


def _rows_at(tree: Tree, name: str) -> list[Block]:
    if tree.data is None:
        return []
    rows = tree.data.table.iloc[np.sort(replay(tree, tree[name]).rows.at)]
    return [Paragraph(say("The training rows at {node}", node=name)), *some_rows(rows)]
