"""A tree whose splits the student chooses."""

from dataclasses import replace

import numpy as np

from ..criteria import split_information
from ..explanations.split import Trial
from ..from_dict import BY_HAND
from ..node import Node
from ..recipe import Stop
from ..render.page import Beside, Block, Heading, Paragraph, Table, Verdict
from ..render.svg import draw
from ..search import candidates, winners
from ..splits import Split, question
from ..sprout import Sprout, freeze, replay
from ..tree import Tree
from ..wording import choices, fixed, mistake, n_leaves, say
from .common import merit, rows_of, some_rows, training_error

MOST_WAYS = 25  # of one column, in the menu


class Gardener:
    """Holds the greedy tree only for the comparison at the end."""

    def __init__(self, greedy: Tree) -> None:
        self.greedy, self.data = greedy, rows_of(greedy)
        self.recipe = replace(greedy.recipe, name=BY_HAND.name, greedy=False)
        self.root = Sprout.root(self.data)
        self.history: list[Sprout] = []
        self._freeze()

    def open_leaves(self) -> list[Node]:
        return [leaf for leaf in self.tree.leaves if leaf.error]

    def splits_at(self, name: str) -> list[Split]:
        """In the table's order, which gives no score away."""
        splits = []
        for candidate in candidates(self.data, self._sprouts[name].rows, self.recipe):
            ways = np.flatnonzero(np.isfinite(candidate.gains))
            if len(ways) > MOST_WAYS:  # an even sample, with the best among it
                sample = ways[np.linspace(0, len(ways) - 1, MOST_WAYS).astype(int)]
                ways = np.union1d(sample, candidate.best_ways[:1])
            splits += [candidate.split_at(int(way)) for way in ways]
        return splits

    def split(self, name: str | None, split: Split | None) -> None:
        if name is None or split is None:
            raise mistake("There is nothing to split here.")
        sprout = self._sprouts[name]
        sprout.split, sprout.children = split, sprout.branch(split, self.data)
        self.history.append(sprout)
        self._freeze()

    def ask(self, words: str) -> None:
        """Split the first mixed leaf, reading level by level, on the question so worded."""
        name = next((leaf.name for leaf in self.open_leaves()), None)
        splits = {question(split): split for split in self.splits_at(name)} if name else {}
        if splits and words not in splits:
            hint = choices(words, splits)
            raise mistake("{node} cannot ask '{words}'. {hint}", node=name, words=words, hint=hint)
        self.split(name, splits.get(words))

    def undo(self) -> None:
        if self.history:
            sprout = self.history.pop()
            sprout.split, sprout.children = None, []
            self._freeze()

    def _freeze(self) -> None:
        sprouts = [self.root]
        for sprout in sprouts:
            sprouts += sprout.children
            sprout.stop = Stop.BY_HAND if sprout.error else Stop.PURE
        self.tree = freeze(self.root, self.data, self.recipe)
        self._sprouts = dict(zip(self.tree.nodes, sprouts, strict=True))

    def view(self, name: str | None) -> list[Block]:
        """The tree so far and one leaf's rows, with no scores."""
        picture = draw(self.tree, highlight=name)
        if name is None:
            return [Verdict(say("Every leaf is pure. Commit, to compare.")), picture]
        rows = self.data.table.iloc[np.sort(self._sprouts[name].rows.at)]
        return [
            Beside([[Paragraph(say("The rows at {node}", node=name)), *some_rows(rows)], [picture]])
        ]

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
                draw(tree),
            ]
            for title, tree, error in zip(titles, (mine, greedy), errors, strict=True)
        ]
        return [Verdict(self._judgement(*errors)), *self._choices(), Beside(columns)]

    def _judgement(self, my_error: float, greedy_error: float) -> str:
        if my_error > greedy_error + 1e-9:
            return say("The greedy tree fits the table better. Keep splitting to catch up.")
        if self.tree.n_leaves < self.greedy.n_leaves:
            return say("You beat the greedy tree: fewer leaves, and a fit at least as good.")
        if self.tree.n_leaves == self.greedy.n_leaves:
            return say("A draw: as many leaves as the greedy tree, and a fit at least as good.")
        return say("Your tree fits at least as well, but the greedy tree is smaller.")

    def _choices(self) -> list[Block]:
        by_ratio = self.recipe.rank_by != "gain"
        lines, agreed = [], []
        for i, node in enumerate(self.tree.inner_nodes):
            assert node.split
            rows = replay(self.tree, node).rows
            trial = Trial.on(self.tree, node.split, rows)
            sizes = [branch.n for branch in trial.branches]
            score = trial.gain / (split_information(sizes, trial.missing) if by_ratio else 1)
            line = [node.name, trial.question, fixed(score), "—", "—"]
            for best in winners(candidates(self.data, rows, self.recipe), self.recipe)[:1]:
                line[3:] = question(best.split), fixed(best.score)
                agreed += [i] * (score >= best.score - best.tolerance)
            lines.append(line)
        score_name = say("gain ratio") if by_ratio else say("gain")
        header = [say("node"), say("your split"), score_name, say("greedy split"), score_name]
        return [Table(header, lines, agreed)] if lines else []
