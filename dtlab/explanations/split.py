"""The arithmetic of one candidate: its possible splits, its branches, and its score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core import criteria
from ..core.search import Candidate
from ..core.splits import Split, Threshold, condition, divide, question
from ..core.tables import Rows
from ..core.tree import Node, Tree, leaves_of, leaves_of_counts
from ..render.amounts import gain_text, score_text
from ..render.page import Block, Bold, Equation, Fraction, Paragraph, Table, Words
from ..wording import fixed, label, listing, n_rows, say, short
from .formulas import added, entropy_terms, holds, impurity_terms, lowest_first, members, ratio

MOST_SPLITS = 16
MOST_BRANCHES = 12


@dataclass(frozen=True)
class Trial:
    """One split tried on a node's rows. A tree with no table has only its branches' counts."""

    tree: Tree
    split: Split
    branches: list[Node]
    rows: Sequence[Rows] = ()  # of each branch
    missing: float = 0.0

    @classmethod
    def on(cls, tree: Tree, split: Split, rows: Rows) -> "Trial":
        assert tree.data
        level = divide([split], tree.data.x, rows)
        known, missing = level.without_gaps(), float(level.gaps.weights.sum())
        return cls(tree, split, leaves_of(tree.data, known), known.parts(), missing)

    @property
    def sizes(self) -> list[float]:
        return [branch.n_rows for branch in self.branches]

    @property
    def known(self) -> Node:
        """The rows that have a value, together."""
        if self.tree.classes:
            counts = np.sum([branch.counts for branch in self.branches], axis=0, keepdims=True)
            return leaves_of_counts(counts, self.tree.target)[0]
        means = np.array([branch.prediction for branch in self.branches])
        between = criteria.squared_error(means, np.array(self.sizes))
        return Node(n_rows=sum(self.sizes), error=self.after + between)

    @property
    def after(self) -> float:
        """H(D|A), Gini(D, A), or the summed squared error F."""
        impurities = [self.tree.impurity(branch) for branch in self.branches]
        if not self.tree.classes:
            return sum(impurities)
        return float(criteria.shares(self.sizes) @ impurities)

    @property
    def gain(self) -> float:
        known = self.known
        fall = max(self.tree.impurity(known) - self.after, 0.0)
        return fall * (known.n_rows if self.tree.classes else 1) / (known.n_rows + self.missing)

    @property
    def question(self) -> str:
        return question(self.split)


def after_name(tree: Tree, column: str = "A") -> str:
    names = {"entropy": f"H(D | {column})", "gini": f"Gini(D, {column})"}
    return (names | {"error": f"Error(D, {column})", "squared_error": "F"})[tree.recipe.impurity]


def work_candidate(candidate: Candidate, trial: Trial, rows: Rows) -> list[Block]:
    blocks = work_every_split(candidate, trial.tree, rows) + work_split(trial)
    return blocks if candidate.split_information is None else blocks + work_ratio(candidate, trial)


def work_ratio(candidate: Candidate, trial: Trial) -> list[Block]:
    name, q = label(candidate.column.name), fixed(candidate.split_information or 0.0)
    sizes = trial.sizes + [trial.missing]
    quotient: Words = [Fraction(fixed(candidate.gain), q), " = ", Bold(fixed(candidate.score))]
    return [
        Equation(f"Q({name})", [[entropy_terms(sizes), " = ", q]]),
        Equation(f"Gᵣ(D, {name})", [quotient]),
    ]


def work_split(trial: Trial) -> list[Block]:
    tree, known = trial.tree, trial.known
    impurity, name = tree.recipe.impurity, label(trial.split.column.name)
    before, after = score_text(tree, tree.impurity(known)), score_text(tree, trial.after)
    blocks: list[Block] = []
    if trial.missing:
        sentence = say(
            "No value in {rows}. Score the other {known}, then scale the gain by their share. "
            "Before the split they have: ",
            rows=n_rows(trial.missing),
            known=short(known.n_rows, 3),
        )
        blocks.append(Paragraph([sentence, impurity_terms(tree, known)]))
    blocks += _branch_table(trial)

    total = known.n_rows + trial.missing
    fall: Words = f"{before} − {after}"
    if tree.classes:
        terms: list[Words] = [
            [ratio(b.n_rows, known.n_rows), " × ", fixed(tree.impurity(b))]
            for b in trial.branches
            if b.n_rows
        ]
        fall = [ratio(known.n_rows, total), " × (", fall, ")"] if trial.missing else fall
    else:
        terms = [score_text(tree, branch.error) for branch in trial.branches]
        fall = Fraction(fall, short(total, 3))
    gain_name = f"G(D, {name})" if impurity == "entropy" else say("gain")
    return [
        *blocks,
        Equation(after_name(tree, name), [[added(terms), " = ", Bold(after)]]),
        Equation(gain_name, [[fall, " = ", Bold(gain_text(tree, trial.gain, known))]]),
    ]


def _branch_table(trial: Trial) -> list[Block]:
    tree, lines = trial.tree, list[list[Words]]()
    names = {
        "entropy": say("entropy"),
        "gini": say("Gini"),
        "error": say("error rate"),
        "squared_error": say("squared error"),
    }
    header = [say("branch"), say("rows"), say("they hold"), names[tree.recipe.impurity]]
    for i, branch in enumerate(trial.branches[:MOST_BRANCHES]):
        rows = trial.rows[i] if trial.rows else None
        which = members(tree.data, rows) if tree.data and rows else short(branch.n_rows, 3)
        terms = impurity_terms(tree, branch, rows)
        lines.append([condition(trial.split, i), which, holds(tree, branch), terms])
    hidden = len(trial.branches) - len(lines)
    note = [Paragraph(say("… and {n} more branches.", n=hidden))] if hidden else []
    return [Table(header, lines), *note]


def work_every_split(candidate: Candidate, tree: Tree, rows: Rows) -> list[Block]:
    """Every threshold or grouping, or the best few where there are too many to read."""
    allowed = np.flatnonzero(np.isfinite(candidate.gains))
    if len(allowed) < 2:
        return []
    best = candidate.best_places
    ranked = allowed[lowest_first(-candidate.gains[allowed])]
    shown = sorted(
        {int(best[0]), *ranked[: MOST_SPLITS if len(allowed) <= MOST_SPLITS else 6].tolist()}
    )
    trials = [Trial.on(tree, candidate.split_at(place), rows) for place in shown]

    numeric = isinstance(candidate.split, Threshold)
    if numeric and tree.recipe.screening:
        intro = say("That leaves {n} cuts, which are compared by gain.", n=len(allowed))
    elif candidate.column.ordinal:
        intro = say(
            "The categories have an order, so cut it like a number: {n} cuts.", n=len(allowed)
        )
    elif numeric:
        intro = say("Sort the values and try the midpoints: {n} cuts.", n=len(allowed))
    elif candidate.by_order:
        intro = say(
            "Sort the categories by their mean, or by their share of one class. A best grouping "
            "always cuts that order in two, so there are only {n} ways to try.",
            n=len(allowed),
        )
    else:
        intro = say("Part the categories in two: {n} ways to try.", n=len(allowed))
    if tree.recipe.by_ratio:
        intro += say(" The choice is made by gain, and only its ratio is worked out.")
    if len(shown) < len(allowed):
        intro += say(" These are the best {n}.", n=len(shown))
    header = [
        say("question"),
        say("rows that pass"),
        say("the others"),
        after_name(tree),
        say("gain"),
    ]
    lines = [
        [
            t.question,
            *(holds(tree, b) for b in t.branches),
            score_text(tree, t.after),
            gain_text(tree, t.gain, t.known),
        ]
        for t in trials
    ]
    chosen = condition(candidate.split, 0)
    if len(best) == 1:
        verdict = say("The best is {test}:", test=chosen)
    else:
        tied = listing([condition(candidate.split_at(place), 0) for place in best[:4]], 3)
        tied = tied if len(best) <= 3 else say("{n} of them", n=len(best))
        verdict = say("A tie between {tied}. The first is taken, {test}:", tied=tied, test=chosen)
    marked = [i for i, place in enumerate(shown) if place in best]
    return [Paragraph(intro), Table(header, lines, marked), Paragraph(verdict)]
