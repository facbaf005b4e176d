"""Exercise 4.2 is `exercise_2` in lesson04.py, unless the course's folder has its own."""

import re
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..data.own_code import run_file
from ..wording import refusal
from .question import Question

OWN_FILE = "dtlab_exercises.py"  # in which it is `exercise_4_2`


def own_names() -> dict[str, Any]:
    return run_file(Path(OWN_FILE)) if Path(OWN_FILE).is_file() else {}


def exercises_of(lesson: int, own: dict[str, Any]) -> dict[str, Callable[[], Question]]:
    """By name, in order."""
    module = f"{__package__}.lesson{lesson:02}"
    ours = vars(import_module(module)) if find_spec(module) else {}
    found = {
        int(number[1]): ask
        for names, pattern in ((ours, r"exercise_(\d+)"), (own, rf"exercise_0*{lesson}_(\d+)"))
        for name, ask in names.items()
        if (number := re.fullmatch(pattern, name))
    }
    return {f"{lesson}.{number}": found[number] for number in sorted(found)}


def find_exercise(name: str) -> Question:
    numbers = re.fullmatch(r"0*(\d+)\.(\d+)", str(name))
    ask = numbers and exercises_of(int(numbers[1]), own_names()).get(f"{numbers[1]}.{numbers[2]}")
    if not ask:
        raise refusal("There is no exercise {name!r}. They are named like '4.2'.", name=name)
    if not isinstance(question := ask(), Question):
        raise refusal(
            "Exercise {name} in {file} must return number(…), choice(…) or whole_tree(…).",
            name=name,
            file=OWN_FILE,
        )
    return question
