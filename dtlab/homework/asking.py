"""Build a problem question by question, giving up on a table that would make a poor one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from ..render.page import Block
from ..wording import say
from .problem import Exhibit, Question
from .stories import Source
from .sums import Sum

APART = 0.012  # two values this far apart cannot be confused, even at two decimals
CLEAR = 0.03  # a winner's lead
MUST_SHOW = {"natural_log", "unweighted", "over_entropy", "forgot_half"}
HIDDEN_INPUTS = 8

Working = dict[str, list[Block]]  # the worked solution to show after each named question


class Unsuitable(Exception):
    """Draw another table."""


class Draft:
    def __init__(self, dice: Random, source: Source, fussy: bool) -> None:
        self.dice, self.source, self.fussy = dice, source, fussy
        self.questions: list[Question] = []
        self._exhibit: Exhibit | None = None

    def need(self, holds: Any) -> None:
        if not holds:
            raise Unsuitable

    def prefer(self, holds: Any) -> None:
        """A teacher's small table may not allow it."""
        self.need(holds or not self.fussy)

    def show(self, exhibit: Exhibit) -> list[tuple[str, list[Any]]]:
        """Put an exhibit before the next question. Gives its columns."""
        self._exhibit = exhibit
        columns = list((exhibit.table or {}).items())
        self.need(all(len(set(values)) > 1 for _, values in columns))
        return columns

    def number(
        self, topic: str, prompt: str, worked: Sum, telling: bool = True, **more: Any
    ) -> str:
        """A `telling` question is one on which the commonest slips must change the answer."""
        gaps = {code: abs(value - worked.right) for code, value in worked.slips.items()}
        self.prefer(not telling or all(gaps[code] > APART for code in MUST_SHOW & set(gaps)))
        mistakes = [[code, worked.slips[code]] for code in gaps if gaps[code] > APART / 3]
        right = [worked.right, *more.pop("tied", ())]
        return self.add(topic, prompt, {"kind": "number"}, right, mistakes=mistakes, **more)

    def choice(
        self,
        topic: str,
        prompt: str,
        options: Sequence[Any],
        right: list[Any],
        slips: dict[str, list[Any]],
        follows: Any = None,
    ) -> str:
        self.need(0 < len(right) < len(options))
        mistakes = [[code, v] for code, wrong in slips.items() for v in wrong if v not in right]
        form = {"kind": "choice", "options": list(options)}
        return self.add(topic, prompt, form, right, mistakes=mistakes, follows=follows)

    def add(self, topic: str, prompt: str, form: dict[str, Any], right: list, **more: Any) -> str:
        name = f"q{len(self.questions) + 1}"
        exhibit, self._exhibit = self._exhibit, None
        self.questions.append(Question(name, topic, prompt, form, right, exhibit=exhibit, **more))
        return name


@dataclass(frozen=True)
class Function:
    """A function for students to write. It returns one number."""

    name: str
    parameters: list[str]
    prompt: str
    solution: str
    example: list[Any]
    worked: Callable[..., Sum]
    arguments: Callable[[Random, int], list[Any]]  # the nth hidden input

    def question(self, name: str, dice: Random) -> Question:
        gives = self.worked(*self.example).right
        inputs: list[Any] = []
        results: list[Sum] = []
        while len(inputs) < HIDDEN_INPUTS:
            try:
                arguments = self.arguments(dice, len(inputs))
            except Unsuitable:
                continue
            result = self.worked(*arguments)
            # Results all differ, from the example's too, so that no constant gets far.
            if all(abs(result.right - r) > APART for r in (gives, *(s.right for s in results))):
                inputs.append(arguments)
                results.append(result)
        codes = dict.fromkeys(code for result in results for code in result.slips)
        form = {"kind": "function", "name": self.name, "parameters": self.parameters}
        return Question(
            name,
            say("Write {function}", function=self.name),
            self.prompt,
            {**form, "example": self.example, "gives": round(gives, 4)},
            [self.solution],
            mistakes=[[code, [r.slips.get(code, r.right) for r in results]] for code in codes],
            within=0.0006,  # a result rounded to three decimals is accepted
            hidden=[[arguments, r.right] for arguments, r in zip(inputs, results, strict=True)],
        )


@dataclass(frozen=True)
class Assignment:
    title: str
    covers: str
    points: list[float]  # the function comes last
    ask: Callable[[Draft], None]
    work: Callable[[list[Question]], Working]
    function: Function


def some_words(dice: Random, kinds: int, n: int) -> list[str]:
    """Labels or categories for a hidden input, unevenly mixed."""
    words = dice.sample(["ash", "birch", "cedar", "elm", "fir", "oak", "pine", "yew"], kinds)
    return dice.choices(words, [dice.uniform(1, 3) for _ in words], k=n)


def some_column(dice: Random, nth: int) -> list[Any]:
    """A column and its labels. The first has one value; later ones have up to three classes."""
    n = dice.randint(7, 15)
    return [some_words(dice, 2 + nth % 3 if nth else 1, n), some_words(dice, 2 + nth % 2, n)]
