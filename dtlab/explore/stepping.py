"""Growth and pruning, one decision at a time."""

import pandas as pd

from ..core.prune.ccp import CcpPruning
from ..core.prune.rep import RepPruning
from ..core.prune.result import Pruning
from ..core.prune.rule_list import RuleList
from ..core.tree import Tree, check_tree
from ..explanations import explain
from ..explanations.pruning import outcome, steps_table, work_step
from ..explanations.worked_rules import how_rules_are_judged, rules_summary, work_rule_step
from ..render.cards import Drawable
from ..render.page import Beside, Block, Fold, Heading, Paragraph, Table, Verdict
from ..wording import say
from .base import Explorer
from .pictures import HALF, fitted, shares, width_of
from .pieces import MOST_ROWS, rows_reaching, some_rows

ROOM = 440  # for the picture; the arithmetic has the rest
UNDER_CONTROLS, ROW = 548, 18  # heights in pixels, at 1280×720
AROUND_ROWS = 52  # the height of the line above a table, and of its header
FEWEST_ROWS = 3


class GrowthSteps:
    def __init__(self, tree: Tree) -> None:
        check_tree(tree)
        self.tree, self.nodes = tree, list(tree)

    def __len__(self) -> int:
        return len(self.nodes)

    def tree_after(self, steps: int) -> Tree:
        return self.tree.cut(*(later.name for later in self.nodes[steps:]))

    def question(self, i: int) -> list[Block]:
        name = self.nodes[i].name
        words = say("Predict: will {node} stop, or split? On which column?", node=name)
        picture = fitted(self.tree_after(i), ROOM, highlight=name)
        rows = _rows_at(self.tree, name, UNDER_CONTROLS - 4 * ROW)  # less the question
        return [Beside([[picture], [_asking(words), *rows]], shares(ROOM))]

    def view(self, i: int) -> list[Block]:
        node = self.nodes[i]
        blocks = explain(self.tree, node.name).blocks
        # The conclusion comes first here, so that it is in view beside the picture.
        folds: list[Block] = [Fold(b.summary, b.blocks) for b in blocks if isinstance(b, Fold)]
        headings = [place for place, block in enumerate(blocks) if isinstance(block, Heading)]
        if folds:
            blocks = [*blocks[: headings[1]], *blocks[headings[-1] + 1 :], *folds]
        left = _picture_over_rows(self.tree_after(i + 1), node.name)
        return [Beside([left, blocks], shares(ROOM))]


class PruningSteps:
    def __init__(self, pruning: Pruning) -> None:
        self.pruning = pruning
        self.steps = [i for i, record in enumerate(pruning.records) if record.node]

    def __len__(self) -> int:
        return len(self.steps) + 1

    def tree_after(self, steps: int) -> Tree:
        if steps > len(self.steps):
            return self.pruning.tree
        return self.pruning.after(self.steps[steps - 1] + 1) if steps else self.pruning.original

    def question(self, i: int) -> list[Block]:
        if i == len(self.steps):
            return []
        pruning, before = self.pruning, self.tree_after(i)
        name = pruning.records[self.steps[i]].node
        if isinstance(pruning, CcpPruning):  # to light the node would be to give it away
            words = say("Predict: which node is the weakest link?")
            return [_asking(words), fitted(pruning.original, pruned=before)]
        words = say("Predict: will {node} be pruned, or kept?", node=name)
        if not isinstance(pruning, RepPruning):
            return [_asking(words), fitted(pruning.original, pruned=before, highlight=name)]
        evidence = [b for b in work_step(pruning, self.steps[i]) if isinstance(b, Table)]
        picture = fitted(pruning.original, ROOM, pruned=before, highlight=name)
        return [Beside([[picture], [_asking(words), *evidence]], shares(ROOM))]

    def view(self, i: int) -> list[Block]:
        pruning, tree = self.pruning, self.pruning.original
        if i == len(self.steps):
            unchosen = isinstance(pruning, CcpPruning) and pruning.chosen_by is None
            news = say("Each is the cheapest tree for some α.") if unchosen else outcome(pruning)
            result = [Heading(say("The result")), Verdict(news), *steps_table(pruning)]
            return [Beside([[fitted(pruning, ROOM)], result], shares(ROOM))]
        name, now = pruning.records[self.steps[i]].node, pruning.after(self.steps[i] + 1)
        left = _picture_over_rows(tree, name, pruned=now)
        return [Beside([left, _verdict_first(work_step(pruning, self.steps[i]))], shares(ROOM))]


class RuleSteps:
    def __init__(self, rules: RuleList) -> None:
        self.rules = rules

    def __len__(self) -> int:
        return len(self.rules.records) + 1

    def tree_after(self, steps: int) -> Tree:
        return self.rules.original

    def question(self, i: int) -> list[Block]:
        if i == len(self.rules.records):
            return []
        words = say("Predict: can the rule on the lit path do without one of its conditions?")
        return [_asking(words), fitted(self.rules.original, highlight=self._way(i))]

    def _way(self, i: int) -> list[str]:
        tree = self.rules.original
        return [node.name for node in tree.lineage(tree[self.rules.records[i].node])]

    def view(self, i: int) -> list[Block]:
        rules, tree = self.rules, self.rules.original
        if i == len(rules.records):
            return [Heading(say("The result")), *rules_summary(rules).blocks, fitted(rules)]
        working = [*work_rule_step(rules, i), how_rules_are_judged(rules)]
        return [Beside([[fitted(tree, ROOM, highlight=self._way(i))], working], shares(ROOM))]


def _steps_of(what: Drawable) -> GrowthSteps | PruningSteps | RuleSteps:
    if isinstance(what, RuleList):
        return RuleSteps(what)
    return PruningSteps(what) if isinstance(what, Pruning) else GrowthSteps(what)


def _asking(words: str) -> Block:
    return Verdict([words, " ", say("Then press Next.")])


def _verdict_first(blocks: list[Block]) -> list[Block]:
    """Under its heading, so that it is on the screen however long the working is."""
    heading, *rest = blocks
    return [heading, *sorted(rest, key=lambda block: not isinstance(block, Verdict))]


def _picture_over_rows(tree: Tree, name: str, pruned: Tree | None = None) -> list[Block]:
    """Where both do not fit on the screen, the cards shrink first, and then rows are left out."""
    picture = fitted(tree, ROOM, highlight=name, pruned=pruned)
    if (now := pruned or tree).data is None:
        return [picture]
    rows = rows_reaching(now, name)
    if _fitting(rows, UNDER_CONTROLS - picture.scene.height) < len(rows):
        picture = fitted(tree, ROOM, small=True, highlight=name, pruned=pruned)
    return [picture, *_rows_at(now, name, UNDER_CONTROLS - picture.scene.height)]


def _rows_at(tree: Tree, name: str, height: float) -> list[Block]:
    if tree.data is None:
        return []
    rows = rows_reaching(tree, name)
    most = _fitting(rows, height)
    if most < len(rows):
        most = max(_fitting(rows, height - 2 * ROW), FEWEST_ROWS)  # less “… and 5 more rows”
    return [Paragraph(say("The training rows at {node}", node=name)), *some_rows(rows, most)]


def _fitting(rows: pd.DataFrame, height: float) -> int:
    """How many of the rows fit. In a wide table, a cell of several words takes two lines."""
    words = any(" " in str(cell) for cell in rows.head(MOST_ROWS).to_numpy().flat)
    lines = 2 if words and width_of(rows) >= HALF else 1
    return min(int((height - AROUND_ROWS) // (lines * ROW)), MOST_ROWS)


class StepThrough(Explorer):
    """Go forwards and back through a tree's growth, or through a pruner's result.

    predict: hold back each step's verdict until Next is pressed. `.tree` is the tree so far.
    """

    def __init__(self, what: Drawable, *, predict: bool = False) -> None:
        super().__init__()
        self._steps = _steps_of(what)
        self._revealed = 0  # the step whose verdict is on show
        self.open(
            [
                self.button("back", say("◀ Back"), self._back),
                self.button("next", say("Next ▶"), self._next, main=True),
                self.slider("step", say("step"), 1, (1, len(self._steps))),
                self.tick("predict", say("predict first"), predict),
            ]
        )

    @property
    def tree(self) -> Tree:
        return self._steps.tree_after(self.controls["step"].value - bool(self._question()))

    def _question(self) -> list[Block]:
        step = self.controls["step"].value
        held_back = self.controls["predict"].value and self._revealed != step
        return self._steps.question(step - 1) if held_back else []

    def _next(self) -> None:
        if self._question():
            self._revealed = self.controls["step"].value
        else:
            self.controls["step"].value += 1

    def _back(self) -> None:
        self.controls["step"].value -= 1
        self._revealed = self.controls["step"].value

    def view(self) -> list[Block]:
        return self._question() or self._steps.view(self.controls["step"].value - 1)
