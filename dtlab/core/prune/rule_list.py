"""C4.5 rules: turn each leaf into a rule, then drop its conditions one at a time."""

import math
import pathlib
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...reporter import PATIENCE, Reporter
from ...wording import refusal, say
from ..by_hand import BY_HAND
from ..criteria import TOLERANCE, Ints
from ..recipe import Stop
from ..rules import Condition, outcome, premise, rule
from ..splits import Level, Multiway, condition
from ..tables import UNSEEN, Column, Data, Value, as_table, encode_rows
from ..tree import Node, Tree, check_tree, leaves_of
from .coverage import Coverage, as_bits
from .ebp import estimated_errors

CONFIDENCE = 0.25  # of the pessimistic estimate, as in C4.5


class RuleScore(NamedTuple):
    rows: float  # that the rule covers
    errors: float
    estimate: float  # of its error rate; infinite if it covers no row


class RuleStep(NamedTuple):
    node: str  # the leaf that the rule came from
    conditions: tuple[Condition, ...]
    score: RuleScore
    without: tuple[RuleScore, ...]  # each of the conditions, if there are two or more
    dropped: int | None  # None if the rule is finished


@dataclass(frozen=True, repr=False)
class RuleList:
    """The first rule that a row satisfies answers it. A missing value satisfies no condition."""

    original: Tree
    records: Sequence[RuleStep]
    default: Value
    by_validation: bool

    @cached_property
    def ranked(self) -> list[RuleStep]:
        """The finished rules, from the lowest estimate. Of equal ones, the wider comes first."""
        finished = [step for step in self.records if step.dropped is None and step.conditions]
        finished.sort(key=lambda step: (round(step.score.estimate, 12), -step.score.rows))
        kept, filed = [], defaultdict[str, list[set[str]]](list)  # each under one of its conditions
        for step in finished:
            mine = {condition(*each) for each in step.conditions}
            # A rule that an earlier one wholly covers could never answer.
            if not any(earlier <= mine for words in mine for earlier in filed[words]):
                kept.append(step)
                min((filed[words] for words in mine), key=len).append(mine)
        return kept

    @property
    def rules(self) -> list[str]:
        """In order, with the default last."""
        last = outcome(self.target, self.default)
        last = say("OTHERWISE {outcome}", outcome=last) if self.ranked else rule([], last)
        return [*map(self.rule, self.ranked), last]

    @property
    def steps(self) -> pd.DataFrame:
        rows = []
        for step in self.records:
            i = step.dropped
            drop = () if i is None else (condition(*step.conditions[i]), step.without[i].estimate)
            rows.append((step.node, self.rule(step), *step.score, *(drop or (None, math.nan))))
        columns = ["node", "rule", "rows", "errors", "estimate", "dropped", "estimate_after"]
        return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="step"), columns)

    def rule(self, step: RuleStep) -> str:
        return rule(step.conditions, outcome(self.target, self.original[step.node].prediction))

    def predict(self, table: object) -> pd.Series:
        """An answer for each row. Columns are matched by name; a dict is one row."""
        table = as_table(table)
        asked = {split.column for step in self.ranked for split, _ in step.conditions}
        x = encode_rows(table, self.original.columns, asked)
        answers = self._answers(Coverage(x), self.classes.index(self.default))
        return self.original.labelled(answers, table.index)

    def save(self, path: str | pathlib.Path) -> None:
        """Write the rules as JSON, with their tree and their steps. `load_tree` reads them back."""
        from ...data.saving import save_tree

        save_tree(self, path)

    def as_tree(self) -> Tree:
        """For drawing: rule #1 is a question whose "no" leads to #2, and so on to the default."""
        blank = Node(counts=(0.0,) * len(self.classes), prediction=self.default, stop=Stop.BY_HAND)
        nodes, columns = [replace(blank, name="#1")], []
        for i, step in enumerate(self.ranked):
            columns.append(Column(premise(step.conditions), i, (say("yes"), say("no"))))
            asking, split = nodes.pop(), Multiway(columns[-1], (0, 1))
            below, said = replace(blank, parent=asking.name, depth=i + 1), self.original[step.node]
            yes = replace(below, name=said.name, prediction=said.prediction)
            no = replace(below, name=f"#{i + 2}")
            asking = replace(asking, split=split, children=(yes.name, no.name), stop=None)
            nodes += [asking, yes, no]
        recipe = replace(BY_HAND, name="Rule-list")
        return Tree({node.name: node for node in nodes}, tuple(columns), self.target, recipe)

    # With these, `error_rate` and the like judge it as they do a tree.
    @property
    def target(self) -> Column:
        return self.original.target

    @property
    def classes(self) -> tuple[Value, ...]:
        return self.original.classes

    @property
    def n_leaves(self) -> int:
        return len(self.ranked) + 1

    def held_out(self, table: pd.DataFrame, *, fold: bool = False) -> Data:
        return self.original.held_out(table, fold=fold)

    def answers_for(self, data: Data) -> Ints:
        return self._answers(Coverage(data.x), self.classes.index(self.default))

    def _answers(self, coverage: Coverage, otherwise: int) -> Ints:
        answers, waiting = np.full(coverage.x.shape[1], otherwise), coverage.all
        for step in self.ranked:
            if waiting and (covered := waiting & coverage.of(step.conditions)):
                said = self.original[step.node].prediction
                answers[coverage.as_mask(covered)] = self.classes.index(said)
                waiting ^= covered
        return answers

    def __reduce__(self) -> tuple[Any, ...]:
        from ...data.saving.pickles import pickled

        return pickled(self)

    def __repr__(self) -> str:
        from ...explanations.worked_rules import rules_summary

        return repr(rules_summary(self))

    def _repr_html_(self) -> str:
        from ...explanations.worked_rules import rules_summary

        return rules_summary(self)._repr_html_()


def prune_rules(tree: Tree, validation: pd.DataFrame | None = None) -> RuleList:
    """Drop from each leaf's rule the condition that it does best without, while that is no worse.

    A rule is judged by its error rate on the `validation` rows that it covers or, with none, by
    C4.5's pessimistic estimate from the training rows. The default is the commonest class among
    the training rows that no rule covers.
    """
    check_tree(tree)
    if not tree.classes:
        raise refusal(
            "Rules are judged by misclassified rows. Prune a regression tree with ccp or rep."
        )
    data = tree.data if validation is None else tree.held_out(validation)
    if data is None:
        raise refusal(
            "The pessimistic estimate needs the training rows, and this tree does not hold them. "
            "Pass validation rows."
        )
    leaves = [node for node in tree.walk() if node.is_leaf and node.stop != Stop.EMPTY]
    reporter, steps = Reporter(len(leaves), PATIENCE, stream=sys.stderr), list[RuleStep]()
    judge = _Judge(data, pessimistic=validation is None)
    for done, leaf in enumerate(leaves, 1):
        steps += _simplify(tree, leaf, judge)
        reporter.report(done, say("Rules pruned: {done} of {n}.", done=done, n=len(leaves)))
    rules = RuleList(tree, steps, tree.root.prediction, validation is not None)
    rows = tree.data or data
    answers = rules._answers(judge if rows is data else Coverage(rows.x), UNSEEN)
    uncovered = rows.all_rows.where((answers == UNSEEN) & (rows.y != UNSEEN))
    if not len(uncovered.at):
        return rules
    return replace(rules, default=leaves_of(rows, Level.of(uncovered))[0].prediction)


class _Judge(Coverage):
    def __init__(self, data: Data, pessimistic: bool) -> None:
        super().__init__(data.x)
        self.data, self.pessimistic, self.weighted = data, pessimistic, (data.weights != 1).any()
        self.other_than = lru_cache(lambda answer: as_bits(data.y != answer))

    def size(self, rows: int) -> float:
        if self.weighted:
            return float(self.data.weights[self.as_mask(rows)].sum())
        return float(rows.bit_count())

    def score(self, covered: int, wrong: int) -> RuleScore:
        n, errors = self.size(covered), self.size(covered & wrong)
        expected = estimated_errors(n, errors, CONFIDENCE) if self.pessimistic else errors
        return RuleScore(n, errors, expected / n if n else math.inf)


def _simplify(tree: Tree, leaf: Node, judge: _Judge) -> Iterator[RuleStep]:
    conditions = tree.conditions(leaf)
    wrong = judge.other_than(tree.classes.index(leaf.prediction))
    now = judge.score(judge.of(conditions), wrong)
    while True:
        # With no row to judge by, a rule is left as it is. So is its last condition.
        wider = judge.without_each(conditions) if now.rows and len(conditions) > 1 else ()
        without = tuple(judge.score(covered, wrong) for covered in wider)
        best = min(range(len(without)), key=lambda i: round(without[i].estimate, 12), default=None)
        if best is not None and without[best].estimate > now.estimate + TOLERANCE:
            best = None
        yield RuleStep(leaf.name, tuple(conditions), now, without, best)
        if best is None:
            return
        now = without[best]
        del conditions[best]
