"""The arithmetic of one candidate: its ways to split, its branches, and its score."""

from dataclasses import dataclass

import numpy as np

from .. import criteria
from ..render.page import Block, Bold, Equation, Fraction, Paragraph, Table, Words
from ..search import Candidate
from ..splits import Split, Threshold, condition, question, sort_out
from ..tables import Rows
from ..tree import Tree
from ..wording import fixed, label, listing, n_rows, say, short
from .formulas import Group, added, entropy_terms, impurity_terms, ratio

MOST_WAYS = 16
MOST_BRANCHES = 12


@dataclass(frozen=True)
class Trial:
    """One split tried on a node's rows."""

    tree: Tree
    split: Split
    branches: list[Group]
    missing: float = 0.0

    @classmethod
    def on(cls, tree: Tree, split: Split, rows: Rows) -> "Trial":
        assert tree.data
        missing, _, *parts = sort_out(split, tree.data.x, rows)
        branches = [Group.of_rows(tree.data, part) for part in parts]
        return cls(tree, split, branches, float(missing.weights.sum()))

    @property
    def known(self) -> Group:
        """The rows that have a value, together."""
        sizes = np.array([branch.n for branch in self.branches])
        if self.tree.classes:
            counts = np.sum([branch.counts for branch in self.branches], axis=0)
            return Group(float(sizes.sum()), tuple(counts.tolist()))
        means = np.array([branch.mean for branch in self.branches])
        return Group(float(sizes.sum()), error=self.after + criteria.squared_error(means, sizes))

    @property
    def after(self) -> float:
        """H(D|A), Gini(D, A), or the summed squared error F."""
        impurities = [branch.impurity(self.tree.recipe.criterion) for branch in self.branches]
        if not self.tree.classes:
            return sum(impurities)
        return float(criteria.shares([branch.n for branch in self.branches]) @ impurities)

    @property
    def gain(self) -> float:
        known = self.known
        fall = max(known.impurity(self.tree.recipe.criterion) - self.after, 0.0)
        return fall * (known.n if self.tree.classes else 1) / (known.n + self.missing)

    @property
    def question(self) -> str:
        return question(self.split)


def after_name(tree: Tree, column: str = "A") -> str:
    names = {"entropy": f"H(D | {column})", "gini": f"Gini(D, {column})", "squared_error": "F"}
    return names[tree.recipe.criterion]


def work_candidate(candidate: Candidate, trial: Trial, rows: Rows) -> list[Block]:
    blocks = work_ways(candidate, trial.tree, rows) + work_split(trial)
    return blocks if candidate.split_information is None else blocks + work_ratio(candidate, trial)


def work_ratio(candidate: Candidate, trial: Trial) -> list[Block]:
    name, q = label(candidate.column.name), fixed(candidate.split_information or 0.0)
    sizes = [branch.n for branch in trial.branches] + [trial.missing]
    quotient: Words = [Fraction(fixed(candidate.gain), q), " = ", Bold(fixed(candidate.score))]
    return [
        Equation(f"Q({name})", [[entropy_terms(sizes), " = ", q]]),
        Equation(f"Gᵣ(D, {name})", [quotient]),
    ]


def work_split(trial: Trial) -> list[Block]:
    tree, known = trial.tree, trial.known
    criterion, name = tree.recipe.criterion, label(trial.split.column.name)
    before, after = fixed(known.impurity(criterion)), fixed(trial.after)
    blocks: list[Block] = []
    if trial.missing:
        sentence = say(
            "No value in {rows}. Score the other {known}, then scale the gain by their share. "
            "Before the split they have: ",
            rows=n_rows(trial.missing),
            known=short(known.n, 3),
        )
        blocks.append(Paragraph([sentence, impurity_terms(known, criterion)]))
    blocks += _branch_table(trial)

    total = known.n + trial.missing
    fall: Words = f"{before} − {after}"
    if tree.classes:
        terms: list[Words] = [
            [ratio(b.n, known.n), " × ", fixed(b.impurity(criterion))]
            for b in trial.branches
            if b.n
        ]
        fall = [ratio(known.n, total), " × (", fall, ")"] if trial.missing else fall
    else:
        terms = [fixed(branch.error) for branch in trial.branches]
        fall = Fraction(fall, short(total, 3))
    gain_name = f"G(D, {name})" if criterion == "entropy" else say("gain")
    return [
        *blocks,
        Equation(after_name(tree, name), [[added(terms), " = ", Bold(after)]]),
        Equation(gain_name, [[fall, " = ", Bold(fixed(trial.gain))]]),
    ]


def _branch_table(trial: Trial) -> list[Block]:
    tree, criterion = trial.tree, trial.tree.recipe.criterion
    impurity = {
        "entropy": say("entropy"),
        "gini": say("Gini"),
        "squared_error": say("squared error"),
    }
    header = [say("branch"), say("rows"), say("they hold"), impurity[criterion]]
    rows = [
        [
            condition(trial.split, i),
            branch.members or short(branch.n, 3),
            branch.holds(tree),
            impurity_terms(branch, criterion),
        ]
        for i, branch in enumerate(trial.branches[:MOST_BRANCHES])
    ]
    hidden = len(trial.branches) - len(rows)
    note = [Paragraph(say("… and {n} more branches.", n=hidden))] if hidden else []
    return [Table(header, rows), *note]


def work_ways(candidate: Candidate, tree: Tree, rows: Rows) -> list[Block]:
    """Every threshold or grouping, or the best few where there are too many to read."""
    allowed = np.flatnonzero(np.isfinite(candidate.gains))
    if len(allowed) < 2:
        return []
    best = candidate.best_ways
    ranked = allowed[(-candidate.gains[allowed]).round(12).argsort(kind="stable")]
    shown = sorted(
        {int(best[0]), *ranked[: MOST_WAYS if len(allowed) <= MOST_WAYS else 6].tolist()}
    )
    trials = [Trial.on(tree, candidate.split_at(way), rows) for way in shown]

    numeric = isinstance(candidate.split, Threshold)
    if numeric and tree.recipe.min_leaf:
        intro = say("That leaves {n} cuts, which are compared by gain.", n=len(allowed))
    elif numeric:
        intro = say("Sort the values and try the midpoints: {n} cuts.", n=len(allowed))
    elif candidate.ordered:
        intro = say(
            "Sort the categories by their mean, or by their share of one class. A best grouping "
            "always cuts that order in two, so there are only {n} ways to try.",
            n=len(allowed),
        )
    else:
        intro = say("Part the categories in two: {n} ways to try.", n=len(allowed))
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
        [t.question, *(b.holds(tree) for b in t.branches), fixed(t.after), fixed(t.gain)]
        for t in trials
    ]
    chosen = condition(candidate.split, 0)
    if len(best) == 1:
        verdict = say("The best is {test}:", test=chosen)
    else:
        tied = listing([condition(candidate.split_at(way), 0) for way in best[:4]], 3)
        tied = tied if len(best) <= 3 else say("{n} of them", n=len(best))
        verdict = say("A tie between {tied}. The first is taken, {test}:", tied=tied, test=chosen)
    marked = [i for i, way in enumerate(shown) if way in best]
    return [Paragraph(intro), Table(header, lines, marked), Paragraph(verdict)]
