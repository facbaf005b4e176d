"""An assignment: how to ask its questions and work their solutions, and its function to write."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import count, product
from math import isfinite
from random import Random
from typing import Any

from ...exercises.question import Question, Worked
from ...render.page import Block, Paragraph
from ...wording import listing, refusal, say
from .draft import APART, MOST_DRAWS, Draft, Unsuitable, as_plain
from .plain_function import WORDS, example_of, like, prompt_of, source_of

HIDDEN_INPUTS = 8

Working = dict[str, list[Block]]  # the worked solution to show after a question, by its topic


@dataclass(frozen=True)
class Function:
    """A function for students to write. It returns one number."""

    name: str
    parameters: list[str]
    prompt: str
    solution: str
    example: list[Any]
    worked: Callable[..., Worked | float]  # the right result, perhaps with those of slips
    arguments: Callable[[Random, int], list[Any]]  # the nth hidden input
    points: float = 5

    @classmethod
    def of(cls, function: Callable[..., float]) -> "Function":
        """From a plain function, whose docstring is the question."""
        example = example_of(function)

        def arguments(random: Random, nth: int) -> list[Any]:
            drawn = like(example, random, nth)
            with suppress(ArithmeticError, ValueError, LookupError):
                if isfinite(function(*deepcopy(drawn))):
                    return drawn
            raise Unsuitable  # such as a cut that leaves one side empty

        name, parameters = function.__name__, list(inspect.signature(function).parameters)
        words, key = prompt_of(function), source_of(function)
        return cls(name, parameters, words, key, example, function, arguments)

    def question(self, name: str, random: Random) -> Question:
        for _ in range(MOST_DRAWS):
            if not (slips := untold(question := self._drawn(name, random))):
                return question
        raise refusal(
            "No hidden input tells these slips from the right result: {slips}", slips=listing(slips)
        )

    def _worked(self, arguments: list[Any]) -> Worked:
        result = self.worked(*deepcopy(arguments))
        right, slips = result if isinstance(result, Worked) else (result, {})
        return Worked(float(right), {slip: float(value) for slip, value in slips.items()})

    def _drawn(self, name: str, random: Random) -> Question:
        gives = self._worked(self.example).right
        inputs: list[Any] = []
        results: list[Worked] = []
        for tries in count():
            if len(inputs) == HIDDEN_INPUTS:
                break
            if tries > 10 * MOST_DRAWS:
                raise refusal(
                    "{name} needs hidden inputs that give {n} different results.",
                    name=self.name,
                    n=HIDDEN_INPUTS + 1,
                )
            try:
                arguments = as_plain(self.arguments(random, len(inputs)))
            except Unsuitable:
                continue
            result = self._worked(arguments)
            # Results all differ, from the example's too, so that no constant gets far.
            if all(abs(result.right - r) > APART for r in (gives, *(s.right for s in results))):
                inputs.append(arguments)
                results.append(result)
        codes = dict.fromkeys(code for result in results for code in result.slips)
        form = {"kind": "function", "name": self.name, "parameters": self.parameters}
        return Question(
            {**form, "example": as_plain(self.example), "gives": round(gives, 4)},
            [self.solution],
            slips=[[code, [r.slips.get(code, r.right) for r in results]] for code in codes],
            within=0.0006,  # a result rounded to three decimals is accepted
            prompt=self.prompt,
            name=name,
            topic=say("Write {function}", function=self.name),
            hidden=[[arguments, r.right] for arguments, r in zip(inputs, results, strict=True)],
            points=self.points,
        )


def untold(function: Question) -> list[str]:
    """The slips that would pass on every one of a function's hidden inputs."""
    right = [result for _, result in function.hidden]
    return [
        code
        for code, results in function.slips
        if all(abs(a - b) <= 2 * function.within for a, b in zip(results, right, strict=True))
    ]


def some_words(random: Random, kinds: int, n: int) -> list[str]:
    """Labels or categories for a hidden input, unevenly mixed."""
    words = random.sample(WORDS, kinds)
    return random.choices(words, [random.uniform(1, 3) for _ in words], k=n)


def some_labels(random: Random, kinds: int, n: int, nth: int) -> list[Any]:
    """One input has 0 and 1, which tells a function that takes those for granted from others."""
    return [0, 1, *random.choices([0, 1], k=n - 2)] if nth == 6 else some_words(random, kinds, n)


def some_column(random: Random, nth: int) -> list[Any]:
    """A column and its labels. The first has one value; later ones have up to three classes."""
    n, kinds, classes = random.randint(6, 10), 2 + nth % 3 if nth else 1, 2 + nth % 2
    while True:
        values, labels = some_words(random, kinds, n), some_labels(random, classes, n, nth)
        if (len(set(values)), len(set(labels))) == (kinds, classes):
            break
    rows = list(zip(values, labels, strict=True))
    if nth not in (5, 7):  # every class in every branch, or a branch left out might not show
        rows += product(sorted(set(values)), sorted(set(labels)))
    return [list(column) for column in zip(*random.sample(rows, len(rows)), strict=True)]


@dataclass(frozen=True)
class Assignment:
    title: str
    ask: Callable[[Draft], None]
    work: Callable[[list[Question]], Working] | None = None
    function: Function | Callable[..., float] | None = None  # the last question
    covers: str = ""
    measured: bool = False  # it draws tables with a number to predict

    @cached_property
    def task(self) -> Function | None:
        return Function.of(self.function) if callable(self.function) else self.function

    def function_after(self, questions: list[Question], random: Random) -> Question | None:
        return self.task.question(f"q{len(questions) + 1}", random) if self.task else None

    def working(self, questions: list[Question]) -> Working:
        """By each question's name. Of several with one topic, the last gets it."""
        by_topic = self.work(questions) if self.work else {}
        found = {
            q.name: by_topic[q.topic]
            for q in {q.topic: q for q in questions}.values()
            if q.topic in by_topic
        }
        for question in questions:
            if words := question.given.get("working"):
                found[question.name] = [Paragraph(words), *found.get(question.name, ())]
        return found
