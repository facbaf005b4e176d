"""Build a problem question by question, giving up on a table that would make a poor one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Literal, Protocol

from ...core.tables import Value
from ...exercises.question import Exhibit, Question, Slips, Worked, choice, number
from ...render.page import Block
from ...wording import say

APART = 0.012  # two values this far apart cannot be confused, even at two decimals
CLEAR = 0.03  # a winner's lead
MUST_SHOW = {"natural_log", "unweighted", "over_entropy", "forgot_half"}
HIDDEN_INPUTS = 8

Working = dict[str, list[Block]]  # the worked solution to show after each named question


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
    def __init__(self, random: Random, source: Source, flawless: bool) -> None:
        self.random, self.source, self.flawless = random, source, flawless
        self.questions: list[Question] = []
        self._exhibit: Exhibit | None = None

    def need(self, holds: object) -> None:
        if not holds:
            raise Unsuitable

    def prefer(self, holds: object) -> None:
        """A teacher's small table may not allow it."""
        self.need(holds or not self.flawless)

    def show(self, exhibit: Exhibit) -> list[tuple[str, list[Value]]]:
        """Put an exhibit before the next question. Gives its columns."""
        self._exhibit = exhibit
        columns = list((exhibit.table or {}).items())
        self.need(all(len(set(values)) > 1 for _, values in columns))
        return columns

    def number(
        self, topic: str, prompt: str, worked: Worked, telling: bool = True, **more: Any
    ) -> str:
        """A `telling` question is one on which the commonest slips must change the answer."""
        gaps = {code: abs(value - worked.right) for code, value in worked.slips.items()}
        self.prefer(not telling or all(gaps[code] > APART for code in MUST_SHOW & set(gaps)))
        slips = {code: worked.slips[code] for code in gaps if gaps[code] > APART / 3}
        question = replace(number(worked.right, slips), right=[worked.right, *more.pop("tied", ())])
        return self.add(topic, prompt, question, **more)

    def choice(
        self,
        topic: str,
        prompt: str,
        options: Sequence[Value],
        right: list[Value],
        slips: Slips,
        follows: Any = None,
    ) -> str:
        self.need(0 < len(right) < len(options))
        return self.add(topic, prompt, choice(options, right, slips), follows=follows)

    def add(self, topic: str, prompt: str, question: Question, **more: Any) -> str:
        name = f"q{len(self.questions) + 1}"
        exhibit, self._exhibit = self._exhibit, None
        placed = replace(question, name=name, topic=topic, prompt=prompt, exhibit=exhibit, **more)
        self.questions.append(placed)
        return name


@dataclass(frozen=True)
class Function:
    """A function for students to write. It returns one number."""

    name: str
    parameters: list[str]
    prompt: str
    solution: str
    example: list[Any]
    worked: Callable[..., Worked]
    arguments: Callable[[Random, int], list[Any]]  # the nth hidden input

    def question(self, name: str, random: Random) -> Question:
        while untold(question := self._drawn(name, random)):
            pass
        return question

    def _drawn(self, name: str, random: Random) -> Question:
        gives = self.worked(*self.example).right
        inputs: list[Any] = []
        results: list[Worked] = []
        while len(inputs) < HIDDEN_INPUTS:
            try:
                arguments = self.arguments(random, len(inputs))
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
            {**form, "example": self.example, "gives": round(gives, 4)},
            [self.solution],
            slips=[[code, [r.slips.get(code, r.right) for r in results]] for code in codes],
            within=0.0006,  # a result rounded to three decimals is accepted
            prompt=self.prompt,
            name=name,
            topic=say("Write {function}", function=self.name),
            hidden=[[arguments, r.right] for arguments, r in zip(inputs, results, strict=True)],
        )


def untold(function: Question) -> list[str]:
    """The slips that would pass on every one of a function's hidden inputs."""
    right = [result for _, result in function.hidden]
    return [
        code
        for code, results in function.slips
        if all(abs(a - b) <= 2 * function.within for a, b in zip(results, right, strict=True))
    ]


@dataclass(frozen=True)
class Assignment:
    title: str
    covers: str
    points: list[float]  # the function comes last
    ask: Callable[[Draft], None]
    work: Callable[[list[Question]], Working]
    function: Function


def some_words(random: Random, kinds: int, n: int) -> list[str]:
    """Labels or categories for a hidden input, unevenly mixed."""
    words = random.sample(["ash", "birch", "cedar", "elm", "fir", "oak", "pine", "yew"], kinds)
    return random.choices(words, [random.uniform(1, 3) for _ in words], k=n)


def some_column(random: Random, nth: int) -> list[Any]:
    """A column and its labels. The first has one value; later ones have up to three classes."""
    n = random.randint(7, 15)
    return [some_words(random, 2 + nth % 3 if nth else 1, n), some_words(random, 2 + nth % 2, n)]
