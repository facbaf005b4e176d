"""A tree whose splits the student chooses."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..core.by_hand import split_leaf, stump
from ..core.criteria import TOLERANCE, split_information
from ..core.search import candidates, winners
from ..core.splits import Split, question
from ..core.tables import Name
from ..core.tree import Node, Tree
from ..explanations.split import Trial
from ..render.amounts import gain_text
from ..render.page import Beside, Block, Heading, Paragraph, Table, Verdict
from ..wording import choices, n_leaves, n_rows, refusal, say
from .base import Explorer, offer
from .pictures import HALF, WHOLE, fitted, shares, width_of
from .pieces import (
    Builder,
    builder_for,
    merit,
    rows_of,
    rows_reaching,
    some_rows,
    target_for,
    training_error,
)

MOST_SPLITS = 25  # of one column, in the menu


class HandGrownTree:
    """Holds the greedy tree only for the comparison at the end."""

    def __init__(self, greedy: Tree) -> None:
        self.greedy, self.data = greedy, rows_of(greedy)
        self.recipe, self.tree = greedy.recipe, stump(self.data, greedy.recipe)
        self.history: list[Tree] = []
        self.asked: list[list[str]] = []  # each split's leaf and question

    def open_leaves(self) -> list[Node]:
        return [leaf for leaf in self.tree.leaves if leaf.error]

    def splits_at(self, name: str) -> list[Split]:
        """In the table's order, which gives no score away."""
        splits = []
        for candidate in candidates(self.data, self.tree.rows_at(self.tree[name]), self.recipe):
            places = np.flatnonzero(np.isfinite(candidate.gains))
            if len(places) > MOST_SPLITS:  # an even sample, with the best among it
                sample = places[np.linspace(0, len(places) - 1, MOST_SPLITS).astype(int)]
                places = np.union1d(sample, candidate.best_places[:1])
            splits += [candidate.split_at(int(place)) for place in places]
        return splits

    def split(self, name: str | None, split: Split | None) -> None:
        if name is None or split is None:
            raise refusal("There is nothing to split here.")
        self.history.append(self.tree)
        self.asked.append([name, question(split)])
        self.tree = split_leaf(self.tree, self.tree[name], split)

    def ask(self, words: str, name: str | None = None) -> None:
        """Split a leaf on the question so worded. By default, the first that is mixed."""
        name = name or next((leaf.name for leaf in self.open_leaves()), None)
        splits = {question(split): split for split in self.splits_at(name)} if name else {}
        if splits and words not in splits:
            hint = choices(words, splits)
            raise refusal("{node} cannot ask '{words}'. {hint}", node=name, words=words, hint=hint)
        self.split(name, splits.get(words))

    def undo(self) -> None:
        if self.history:
            self.tree = self.history.pop()
            self.asked.pop()

    def view(self, name: str | None) -> list[Block]:
        """The tree so far and one leaf's rows, with no scores."""
        if name is None:
            return [Verdict(say("Every leaf is pure. Commit, to compare.")), fitted(self.tree)]
        rows = rows_reaching(self.tree, name)
        room = WHOLE - width_of(rows)
        shown = [Paragraph(say("The rows at {node}", node=name)), *some_rows(rows)]
        return [Beside([shown, [fitted(self.tree, room, highlight=name)]], shares(room)[::-1])]

    def comparison(self) -> list[Block]:
        mine, greedy = self.tree, self.greedy
        errors = [training_error(tree) for tree in (mine, greedy)]
        titles = say("Yours"), say("Greedy {algorithm}", algorithm=say(greedy.recipe.name))
        columns: list[list[Block]] = [
            [
                Heading(title),
                Paragraph(
                    say(
                        "{leaves}, depth {depth}, {merit} on the table",
                        leaves=n_leaves(tree.n_leaves),
                        depth=tree.depth,
                        merit=merit(tree, error),
                    )
                ),
                fitted(tree, HALF),
            ]
            for title, tree, error in zip(titles, (mine, greedy), errors, strict=True)
        ]
        return [Verdict(self._judgement(*errors)), Beside(columns, (1, 1)), *self._choices()]

    def _judgement(self, my_error: float, greedy_error: float) -> str:
        root = self.tree.root
        if my_error > greedy_error + TOLERANCE * root.error / root.n_rows:
            return say("The greedy tree fits the table better. Keep splitting to catch up.")
        if self.tree.n_leaves < self.greedy.n_leaves:
            return say("You beat the greedy tree: fewer leaves, and a fit at least as good.")
        if self.tree.n_leaves == self.greedy.n_leaves:
            return say("A draw: as many leaves as the greedy tree, and a fit at least as good.")
        return say("Your tree fits at least as well, but the greedy tree is smaller.")

    def _choices(self) -> list[Block]:
        by_ratio = self.recipe.by_ratio
        lines, agreed = [], []
        for i, node in enumerate(self.tree.inner_nodes):
            assert node.split
            rows = self.tree.rows_at(node)
            trial = Trial.on(self.tree, node.split, rows)
            sizes = trial.sizes
            score = trial.gain / (split_information(sizes, trial.missing) if by_ratio else 1)
            line = [node.name, trial.question, gain_text(self.tree, score, node), "—", "—"]
            for best in winners(candidates(self.data, rows, self.recipe), self.recipe)[:1]:
                line[3:] = question(best.split), gain_text(self.tree, best.score, node)
                agreed += [i] * (score >= best.score - best.tolerance)
            lines.append(line)
        score_name = say("gain ratio") if by_ratio else say("gain")
        header = [say("node"), say("your split"), score_name, say("greedy split"), score_name]
        return [Table(header, lines, agreed)] if lines else []


class GrowByHand(Explorer):
    """Pick a leaf, pick a split. Scores stay hidden until you commit. Read back `.tree`.

    start: questions already asked, worded as in the menu, for the mixed leaves level by level.
    remember: a name under which the tree is kept in this folder, until Reset is pressed.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        algorithm: Builder | None = None,
        target: Name = None,
        start: Sequence[str] = (),
        *,
        remember: str | None = None,
    ) -> None:
        super().__init__()
        target = target_for(table, target, algorithm)
        self._grown = HandGrownTree(builder_for(table, target, algorithm)(table, target=target))
        self._start = start
        self._reset()
        self.recall(remember, table)
        self.open(
            [
                self.menu("leaf", say("leaf"), [], self._go_on),
                self.menu("split", say("question"), [], self._go_on),
                self.button("grow", say("Split"), self._split, main=True),
                self.button("undo", say("Undo"), self._undo),
                self.button("reset", say("Reset"), self._reset),
                self.button("commit", say("Commit and compare"), self._commit),
            ]
        )

    @property
    def tree(self) -> Tree:
        return self._grown.tree

    def moves(self) -> list[list[str]]:
        return list(self._grown.asked)

    def replay(self, moves: list[list[str]]) -> None:
        self._grown = HandGrownTree(self._grown.greedy)
        for leaf, words in moves:
            self._grown.ask(words, leaf)

    def _reset(self) -> None:
        self.replay([])
        for words in self._start:
            self._grown.ask(words)
        self._go_on()

    def _go_on(self) -> None:
        self._committed = False

    def _commit(self) -> None:
        self._committed = True

    def _split(self) -> None:
        self._grown.split(self.controls["leaf"].value, self.controls["split"].value)
        self._go_on()

    def _undo(self) -> None:
        self._grown.undo()
        self._go_on()

    def view(self) -> list[Block]:
        leaf, grown = self.controls["leaf"], self._grown
        offer(leaf, [(f"{n.name} ({n_rows(n.n_rows)})", n.name) for n in grown.open_leaves()])
        splits = grown.splits_at(leaf.value) if leaf.value else []
        offer(self.controls["split"], [(question(split), split) for split in splits])
        return grown.comparison() if self._committed else grown.view(leaf.value)
