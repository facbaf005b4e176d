"""Build a problem question by question, giving up on a table that would make a poor one."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from math import isfinite
from random import Random
from typing import Any, Literal, Protocol, TypeVar

import pandas as pd

from ...core.search import candidates, winners
from ...core.tables import Value
from ...core.tree import Node, Tree
from ...exercises.judging import is_near
from ...exercises.question import Exhibit, Question, Slips, Worked, choice, number, whole_tree
from ...wording import check_choice, check_number, listing, refusal

APART = 0.012  # two values this far apart cannot be confused, even at two decimals
SLIPS_APART = 3.5  # tolerances, at which no answer with three decimals fits two values
CLEAR = 0.03  # a winner's lead
MUST_SHOW = {"natural_log", "unweighted", "over_entropy", "forgot_half"}
MOST_DRAWS = 500
IDLE_SPLIT = "a split whose leaves all agree"  # a student who merges them has not erred

Part = TypeVar("Part")

Flaw = tuple[str, str]  # a question's name, and what is poor about it
Wanted = Sequence[int | Literal["number"]]  # for each column, how many categories, or numbers


class Source(Protocol):
    @property
    def tries(self) -> int:
        """How long to search for a table with no flaw."""

    def labelled(self, random: Random, wanted: Wanted, rows: int) -> Exhibit:
        """A table with two classes."""

    def measured(self, random: Random, rows: int) -> Exhibit:
        """A table of x, sorted and without repeats, and a number to predict."""


class Unsuitable(Exception):
    """Draw another table."""


class Draft:
    """One student's problem. Each question has a topic, which is the same for the whole class."""

    def __init__(self, random: Random, source: Source, flawless: bool) -> None:
        self.random, self.source, self.flawless = random, source, flawless
        self.questions: list[Question] = []
        self._shown: list[Exhibit] = []
        self.waiting: list[Exhibit] = []  # for the next question
        # The setter weighs these, since it sees other draws: see setting/problems.py.
        self.flaws: set[Flaw] = set()
        self.leaves: dict[str, int] = {}  # of each tree that is asked for

    def need(self, holds: object) -> None:
        if not holds:
            raise Unsuitable

    def prefer(self, holds: object) -> None:
        """A teacher's small table may not allow it."""
        self.need(holds or not self.flawless)

    def until_suitable(self, draw: Callable[["Draft"], Part]) -> Part:
        """Try one part again and again, so that a failure does not undo the parts before it."""
        for _ in range(MOST_DRAWS):
            with suppress(Unsuitable):
                return draw(self)
        raise Unsuitable

    def table(self, columns: Wanted, rows: int = 12) -> pd.DataFrame:
        """Draw a table with two classes, and show it. Give each column's number of categories."""
        self.show(self.source.labelled(self.random, columns, rows))
        return self._shown[-1].frame

    @property
    def frame(self) -> pd.DataFrame:
        """The first table that was shown."""
        return self._shown[0].frame

    def show(self, exhibit: Exhibit) -> list[tuple[str, list[Value]]]:
        """Put an exhibit before the next question. Gives its columns."""
        if not isinstance(exhibit, Exhibit):
            raise refusal('An exhibit is written as Exhibit("words", table).')
        columns = list((exhibit.table or {}).items())
        for name, values in columns:
            are_numbers = all(type(v) in (int, float) and isfinite(v) for v in values)
            if not (are_numbers or all(isinstance(v, str) for v in values)):
                raise refusal(
                    "'{name}' must be all text or all numbers. "
                    "Write True as text, and a gap as '?'.",
                    name=name,
                )
        self.need(all(len(set(values)) > 1 for _, values in columns))
        self._shown.append(exhibit)
        self.waiting.append(exhibit)
        return columns

    def number(
        self,
        topic: str,
        prompt: str,
        right: float | Worked,
        slips: Slips | None = None,
        *,
        telling: bool = True,
        tied: Sequence[float] = (),
        **more: Any,
    ) -> str:
        """A `telling` question is one on which the commonest slips must change the answer."""
        question = _noting(number(right, slips), slips)
        gaps = [(slip, abs(wrong - question.right[0])) for slip, wrong in question.slips]
        self.prefer(not telling or all(gap > APART for slip, gap in gaps if slip in MUST_SHOW))
        name = self.add(topic, prompt, question, right=[*question.right, *tied], **more)
        self.questions[-1] = asked = _without_harmless_slips(self.questions[-1])
        self.flaws |= {(name, slips) for slips in _confusable(asked)}
        return name

    def choice(
        self,
        topic: str,
        prompt: str,
        options: Iterable[Value],
        right: Value,
        slips: Slips | None = None,
        **more: Any,
    ) -> str:
        """`right` is one of the options, or a list of those that tie."""
        question = _noting(choice(options, right, slips), slips)
        self.need(0 < len(question.right) < len(question.form["options"]))
        name, wrongs = self.add(topic, prompt, question, **more), [w for _, w in question.slips]
        if any(wrongs.count(wrong) > 1 for wrong in wrongs):
            self.flaws.add((name, "two slips choose alike"))
        return name

    def tree(self, topic: str, prompt: str, right: Tree, **more: Any) -> str:
        """The table is drawn again until no tie leaves room for another tree.

        If it can be, it is also drawn until every split matters, and the tree is of the usual size.
        """
        question = whole_tree(right)
        shown = {name for exhibit in self._shown for name in exhibit.table or ()}
        if unseen := [name for name in question.form["columns"] if name not in shown]:
            raise refusal("No table that was shown has: {names}.", names=listing(unseen))
        self.need(not any(_is_tied(right, node) for node in right))
        name = self.add(topic, prompt, question, **more)
        self.leaves[name] = right.n_leaves
        if any(_leaves_agree(right, node) for node in right.inner_nodes):
            self.flaws.add((name, IDLE_SPLIT))
        return name

    def written(self, topic: str, prompt: str, model_answer: str = "", **more: Any) -> str:
        return self.add(topic, prompt, Question({"kind": "written"}, [str(model_answer)]), **more)

    def add(
        self, topic: str, prompt: str, question: Question, working: str = "", **more: Any
    ) -> str:
        """Gives the question's name. `more` may be its points, within, or follows."""
        if not (isinstance(topic, str) and isinstance(prompt, str)):
            raise refusal("A question starts with two pieces of text: its topic and its words.")
        for setting in more.keys() & {"points", "within"}:
            check_number(setting, more[setting], 0)
        _check_formula(more.get("follows"))
        more.setdefault("rounded", "within" not in more)
        name = f"q{len(self.questions) + 1}"
        more |= {"given": question.given | {"working": str(working)}} if working else {}
        placed = replace(question, name=name, topic=topic, prompt=prompt, **more)
        # The record is JSON, and NumPy's numbers are not.
        plain = as_plain(
            {part: getattr(placed, part) for part in ("form", "right", "slips", "follows")}
        )
        self.questions.append(replace(placed, **plain).after(self.waiting))
        self.waiting = []
        return name


def _noting(question: Question, slips: Slips | None) -> Question:
    """The place of a piece of advice says which slip it is, whatever its language or numbers."""
    return replace(question, given={"advice": list(slips)}) if slips else question


def _check_formula(formula: Any) -> None:
    if isinstance(formula, list) and formula[0] not in ("highest", "lowest", "case"):
        check_choice("follows", formula[0], ["+", "-", "*", "/", "sqrt", "at_most"])
        for part in formula[1:]:
            _check_formula(part)


def as_plain(value: Any) -> Any:
    return json.loads(json.dumps(value, default=lambda number: number.tolist()))


def _without_harmless_slips(question: Question) -> Question:
    told = [
        [slip, wrong]
        for slip, wrong in question.slips
        if not any(is_near(wrong, right, question.within, False) for right in question.right)
    ]
    return replace(question, slips=told)


def _confusable(question: Question) -> list[str]:
    """Each slip whose value is so near another's, or the right one, that an answer may fit both."""
    values = [["right", question.right[0]], *question.slips]
    if all(value.is_integer() for _, value in values):
        return []  # small counts are bound to meet
    return [
        f"{one} and {other}"
        for (one, a), (other, b) in combinations(values, 2)
        if one != other and abs(a - b) <= SLIPS_APART * question.within
    ]


def _leaves_agree(tree: Tree, node: Node) -> bool:
    return len({below.prediction for below in tree.walk(node.name) if below.is_leaf}) == 1


def _is_tied(tree: Tree, node: Node) -> bool:
    if node.is_leaf:
        return bool(node.n_rows) and node.counts.count(max(node.counts, default=0)) > 1
    if not (tree.data and tree.recipe.greedy):
        return False
    best = winners(candidates(tree.data, tree.rows_at(node), tree.recipe), tree.recipe)
    return sum(len(candidate.best_places) for candidate in best) > 1
