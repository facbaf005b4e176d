"""A lesson's exam tree, answered node by node: ask this, or stop and say that."""

from dataclasses import replace

import ipywidgets as ui
import numpy as np

from ..core.by_hand import split_leaf, stump
from ..core.rules import premise
from ..core.search import candidates
from ..core.splits import Split, question
from ..core.tree import Node, Tree
from ..exercises.exam import ExamTree
from ..exercises.finding import find_exercise
from ..exercises.overview import note_attempt
from ..exercises.trees import Finding, Nested, as_nested, branch_keys
from ..render.amounts import answer
from ..render.page import Beside, Block, Bold, Paragraph, Verdict
from ..wording import label, refusal, say
from .base import Explorer
from .pictures import WHOLE, fitted, shares, width_of
from .pieces import rows_of, rows_reaching, some_rows


class AnswerFromMenus(Explorer):
    """Answer an exercise that asks for a whole tree, such as "5.5", one node at a time."""

    def __init__(self, exercise: str) -> None:
        super().__init__()
        if not isinstance(exam := find_exercise(exercise).rule, ExamTree):
            raise refusal("Exercise {name} is not an exam problem on a whole tree.", name=exercise)
        self.exercise, self._exam, self._nodes = exercise, exam, list(exam.tree)
        # Only right nodes are built on, so the number of them is all that there is to keep.
        self.watch("step", ui.IntSlider(max=len(self._nodes)))  # it is not shown
        self.recall(exercise, rows_of(exam.tree).table)
        self.open(
            [
                self.menu("choice", say("At the marked node"), _choices(exam.tree)),
                self.button("next", say("Next ▶"), self._next, main=True),
                self.button("reset", say("Reset"), lambda: self._go_to(0)),
            ]
        )

    def moves(self) -> list[int]:
        return [self._step] if self._step else []

    def replay(self, moves: list[int]) -> None:
        with self.quietly():
            self.controls["step"].value = moves[0]

    @property
    def _step(self) -> int:
        return int(self.controls["step"].value)

    def _go_to(self, step: int) -> None:
        self.controls["step"].value, self.controls["choice"].index = step, 0

    def _next(self) -> None:
        if not self._is_right():
            self.tell(say("Choose the right step for the marked node first."))
            return
        self._go_to(self._step + 1)
        if self._step == len(self._nodes):
            note_attempt(self.exercise, True)

    def _is_right(self) -> bool:
        chosen = self.controls["choice"].index and self._step < len(self._nodes)
        return bool(chosen) and not any(finding.lost for finding in self._findings())

    def _findings(self) -> list[Finding]:
        """On the right tree, with the student's choice in the place of the marked node."""
        tree, choice = self._exam.tree, self.controls["choice"].value
        marked = self._nodes[self._step]
        if isinstance(choice, Split):  # what lies below it is asked later
            choice = {label(choice.column.name): dict.fromkeys(branch_keys(choice))}

        def written(node: Node) -> Nested:
            if node is marked:
                return choice
            if node.is_leaf:
                return as_nested(tree, node)
            [(column, keys)] = as_nested(tree, node).items()
            return {column: dict(zip(keys, map(written, tree.children(node)), strict=True))}

        found = self._exam.findings(written(tree.root))
        return [finding for finding in found if len(finding.branches) <= marked.depth]

    def _so_far(self) -> Tree:
        """Grown afresh, since the names in the right tree would tell which nodes are leaves."""
        right = self._exam.tree
        tree = stump(rows_of(right), right.recipe)
        for i, node in enumerate(self._nodes[: self._step]):
            if node.split:
                tree = split_leaf(tree, list(tree)[i], node.split)
        return tree

    def view(self) -> list[Block]:
        tree, done = self._so_far(), self._step == len(self._nodes)
        self.controls["choice"].disabled = self.controls["next"].disabled = done
        if done:
            return [Verdict([Bold(say("✓ Right.")), " ", self._exam.praise], "right"), fitted(tree)]
        waiting = list(tree.nodes)[self._step :]
        rows = rows_reaching(tree, waiting[0])
        room = WHOLE - width_of(rows)
        shown = [Paragraph(say("The rows at {node}", node=waiting[0])), *some_rows(rows)]
        picture = fitted(tree, room, highlight=waiting[0], undecided=waiting)
        way = premise(tree.conditions(waiting[0])) or say("At the root")
        # The tree's own text would name the answers.
        picture = replace(picture, description=f"{waiting[0]}: {way}")
        return [self._verdict(), Beside([shown, [picture]], shares(room)[::-1])]

    def _verdict(self) -> Verdict:
        if not self.controls["choice"].index:
            return Verdict(say("Work this node out on paper, and then choose from the menu."))
        found = self._findings()
        if not any(finding.lost for finding in found):
            words = [*(remark.words for remark in found), say("Press Next.")]
            return Verdict([Bold(say("✓ Right.")), " ", " ".join(words)], "right")
        return Verdict([Bold(say("✗ Not yet.")), " ", self._exam.with_evidence(found[0])], "wrong")


def _choices(tree: Tree) -> list[tuple[str, object]]:
    """The same for every node, so that the menu says nothing of the node in hand."""
    splits: dict[str, Split] = {}
    for node in tree:  # from the root, whose splits have every category
        for candidate in candidates(rows_of(tree), tree.rows_at(node), tree.recipe):
            for place in np.flatnonzero(np.isfinite(candidate.gains)).tolist():
                splits.setdefault(question(split := candidate.split_at(place)), split)
    asking = sorted(
        splits, key=lambda q: (splits[q].column.position, getattr(splits[q], "most", 0))
    )
    answers = tree.classes or sorted({node.prediction for node in tree})
    return [
        (say("(choose)"), ""),
        *((say("ask: {question}", question=words), splits[words]) for words in asking),
        *(
            (
                say("stop, and say {answer}", answer=answer(tree, a, 2)),
                label(a) if tree.classes else a,
            )
            for a in answers
        ),
    ]
