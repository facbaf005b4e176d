"""What a question is. Lessons, practice and homework all ask this one kind.

number(
    quantities.entropy(labels),  # brings the usual slips with it; a plain number will do
    {"That is for two classes.": 1, "summed": 1.75},  # your own advice, or a code of slips.py
    praise="More than 1 bit.",
)
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Any, NamedTuple

import pandas as pd

from ..core.algorithms import id3
from ..core.by_hand import tree_from_counts
from ..core.tables import Value
from ..core.tree import Tree, check_tree
from ..render.cards import Drawable
from ..render.svg import Picture
from ..wording import label, refusal
from .forms import Form
from .trees import as_nested, rows_of

WITHIN = 0.002  # three decimals, worked from rounded values

Columns = dict[str, list[Value]]  # a table, with the target last
# A code of slips.py, or advice in your own words, with the wrong answer or answers it explains.
Slips = Mapping[str, Value]
# Gives words of praise, perhaps with a picture, or raises Wrong.
Rule = Callable[[Any], str | tuple[str, Picture]]


class Worked(NamedTuple):
    """A quantity, and the values that the usual slips lead to."""

    right: float
    slips: dict[str, float]

    def plus(self, more: Mapping[str, float]) -> "Worked":
        return Worked(self.right, {**self.slips, **more})


@dataclass(frozen=True)
class Exhibit:
    """What the reader is shown before a question: words, then a table or a tree."""

    text: str
    table: Any = None  # Columns; a DataFrame is turned into them
    shape: list[Any] | None = None  # a leaf is a list of counts; an inner node, a list of nodes
    classes: list[str] = field(default_factory=list)
    title: str = ""  # for one that starts a new part
    grown: bool = False  # show the table's ID3 tree in its place

    def __post_init__(self) -> None:
        if isinstance(self.table, pd.DataFrame):
            object.__setattr__(self, "table", self.table.rename(columns=label).to_dict("list"))
        if not isinstance(self.text, str):
            raise refusal('An exhibit is written as Exhibit("words", table).')

    @property
    def frame(self) -> pd.DataFrame:
        table = pd.DataFrame(self.table)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1))

    @property
    def tree(self) -> Tree:
        return (
            id3(self.frame)
            if self.grown
            else tree_from_counts(_with_tuples(self.shape), self.classes)
        )


@dataclass(frozen=True)
class Question:
    """Everything needed to mark an answer. Only `exhibit`, `prompt` and `form` are handed out."""

    form: Form
    right: list[Value]  # every tied answer; for a puzzle or a function, one solution
    slips: list[list[Value]] = field(default_factory=list)  # [code or advice, the wrong answer]
    within: float = WITHIN
    rounded: bool = True  # may an answer also be rounded to two decimals?
    prompt: str = ""  # a lesson has it in the cell above
    praise: str = ""
    rule: Rule | None = None  # for an answer that has to be tried out
    # The rest is for a question that is one of several, as in homework.
    name: str = ""  # q1, q2, …
    topic: str = ""  # the same for the whole class
    follows: Any = None  # the answer in terms of earlier ones; see marks.py
    puzzle: dict[str, Any] | None = None  # a rule of puzzles.py, and its givens
    hidden: list[Any] = field(default_factory=list)  # a function's [arguments, result] pairs
    given: dict[str, Any] = field(default_factory=dict)  # from the prompt, for the working
    exhibit: Exhibit | None = None
    earlier: list[Exhibit] = field(default_factory=list)  # shown before that one
    points: float = 1  # as first set; a record keeps them apart

    @property
    def exhibits(self) -> list[Exhibit]:
        return [*self.earlier, *filter(None, [self.exhibit])]

    @property
    def inputs(self) -> list[Any]:
        return [arguments for arguments, _ in self.hidden]

    def after(self, exhibits: list[Exhibit]) -> "Question":
        return replace(self, earlier=exhibits[:-1], exhibit=exhibits[-1] if exhibits else None)

    @property
    def kind(self) -> str:
        return str(self.form["kind"])


def number(
    right: float | Worked, slips: Slips | None = None, *, within: float = WITHIN, praise: str = ""
) -> Question:
    """Where two slips lead to one value, both are named, and your own come first."""
    value, usual = right if isinstance(right, Worked) else (right, {})
    pairs = [[s, float(v)] for s, v in slip_pairs(slips or {}) + slip_pairs(usual)]
    if not isfinite(value):
        raise refusal("The right answer must be a number, not {value}.", value=value)
    return Question({"kind": "number"}, [float(value)], pairs, within, praise=praise)


def choice(
    options: Iterable[Value], right: Value, slips: Slips | None = None, *, praise: str = ""
) -> Question:
    """`right` is one of the options, or a list of those that tie."""
    tied, options = right if isinstance(right, list) else [right], list(options)
    if lost := [answer for answer in tied if answer not in options]:
        raise refusal("The right answer, {answer!r}, is not among the options.", answer=lost[0])
    pairs = [pair for pair in slip_pairs(slips or {}) if pair[1] not in tied]
    return Question({"kind": "choice", "options": options}, tied, pairs, praise=praise)


def best_of(scores: Mapping[str, float], right: Value, slips: Slips, praise: str) -> Question:
    """A choice among scored options, which knows a score that is typed in place of its name."""
    return replace(choice(scores, right, slips, praise=praise), given={"scores": dict(scores)})


def whole_tree(right: Tree, *, praise: str = "") -> Question:
    """The answer is typed as nested dictionaries, and each node earns its share."""
    check_tree(right)
    columns = {
        label(c.name): c.categories and list(map(label, c.categories)) for c in right.columns
    }
    form = {"kind": "tree", "columns": columns, "classes": list(map(label, right.classes))}
    return Question(form, [as_nested(right)], praise=praise, given={"rows": rows_of(right)})


def by_rule(rule: Rule) -> Callable[[], Question]:
    """Turns a function that tries an answer out into one that asks the question."""
    return lambda: ruled(rule)


def ruled(rule: Rule, drawn: Drawable | None = None, **form: Any) -> Question:
    """With what the site needs, since it cannot run a rule. `drawn` is the solution's tree.

    The form lists every possible answer, in one of these ways:
    options=[…]: one of them. parts={name: options}: a list, with one option for each part.
    some_of=[…]: a list of any of them. nodes=[…], rounds=[(node, question)]: see CCP in exam.py.
    """
    return Question({"kind": "rule", **form}, [], rule=rule, given={"drawn": drawn})


def slip_pairs(slips: Slips) -> list[list[Value]]:
    if not isinstance(slips, Mapping) or not all(isinstance(slip, str) for slip in slips):
        raise refusal('Slips are written as {{"your advice": the wrong answer}}.')
    return [
        [slip, answer]
        for slip, answers in slips.items()
        for answer in (answers if isinstance(answers, list) else [answers])
    ]


def _with_tuples(node: Any) -> Any:
    return [_with_tuples(child) for child in node] if isinstance(node[0], list) else tuple(node)
