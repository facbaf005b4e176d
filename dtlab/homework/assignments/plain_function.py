"""All that a question needs, from a teacher's plain function: its words, its key and its inputs."""

import ast
import doctest
import inspect
import math
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from ...wording import listing, refusal

WORDS = ["ash", "birch", "cedar", "elm", "fir", "oak", "pine", "yew"]
# For a docstring with no example, by each parameter's name.
EXAMPLES = {
    "labels": ["yes", "yes", "no", "yes", "no"],
    "values": ["a", "a", "b", "b", "b"],
    "xs": [1, 2, 4, 7, 8],
    "ys": [2.0, 3.5, 3.0, 8.5, 9.0],
    "counts": [9, 5],
}


def prompt_of(function: Callable[..., Any]) -> str:
    parts = doctest.DocTestParser().parse(inspect.getdoc(function) or "")
    if not (words := " ".join(" ".join(p for p in parts if isinstance(p, str)).split())):
        raise refusal("Give {name} a docstring, which says what to write.", name=function.__name__)
    return words


def example_of(function: Callable[..., Any]) -> list[Any]:
    """The arguments of the first `>>> name(…)` in its docstring."""
    name, signature = function.__name__, inspect.signature(function)
    for example in doctest.DocTestParser().get_examples(inspect.getdoc(function) or ""):
        for call in ast.walk(ast.parse(example.source)):
            if isinstance(call, ast.Call) and ast.unparse(call.func) == name:
                named = {word.arg or "": ast.literal_eval(word.value) for word in call.keywords}
                given = signature.bind(*map(ast.literal_eval, call.args), **named)
                given.apply_defaults()
                return list(given.args)
    if not EXAMPLES.keys() >= signature.parameters.keys():
        raise refusal(
            "Put an example in the docstring, such as >>> {name}([3, 1, 2]), "
            "or take the parameters' names from: {names}.",
            name=name,
            names=listing(EXAMPLES),
        )
    return [EXAMPLES[parameter] for parameter in signature.parameters]


def like(example: list[Any], random: Random, nth: int) -> list[Any]:
    """Other arguments of the same kinds. Lists that were equally long still are."""
    longer = random.randint(1, 5)

    def other(value: Any, before: list[Any]) -> Any:
        if isinstance(value, str):  # one of the labels, if it was so in the example
            homes = (new for old, new in zip(example, before, strict=False) if _holds(old, value))
            return random.choice(next(homes, [value]))
        if not isinstance(value, list | tuple):
            return _near([value], random)
        if all(isinstance(part, list | tuple) for part in value):  # such as counts by branch
            return [[_near(part, random) for _ in part] for part in value]
        n = len(value) + longer
        if any(isinstance(part, str) for part in value):
            return random.choices(random.sample(WORDS, 2 + nth % 3), k=n)
        numbers = [_near(value, random) for _ in range(n)]
        if all(0 < part < 1 for part in value) and math.isclose(sum(value), 1):  # shares
            return [number / sum(numbers) for number in numbers]
        return sorted(numbers) if len(value) > 2 and sorted(value) == list(value) else numbers

    drawn: list[Any] = []
    for value in example:
        drawn.append(other(value, drawn))
    return drawn


def _holds(words: Any, word: str) -> bool:
    return isinstance(words, list | tuple) and word in words


def _near(numbers: Any, random: Random) -> Any:
    low, high = min(numbers), max(numbers)
    if all(isinstance(number, bool) for number in numbers):
        return random.random() < 0.5
    if all(isinstance(number, int) for number in numbers):
        are_classes = len(numbers) > 2 and {*numbers} <= {0, 1}
        return random.randint(min(low, 1), 1 if are_classes else max(2 * high, 9))
    if 0 < low <= high < 1:
        return random.randint(1, 99) / 100
    return float(f"{random.uniform(low - abs(low) / 2, high + abs(high) / 2):.3g}")


def source_of(function: Callable[..., Any]) -> str:
    """With the imports, constants and other functions of its file that it needs."""
    text = Path(inspect.getfile(function)).read_text(encoding="utf-8-sig")
    statements, needed = ast.parse(text).body, list[ast.stmt]()
    names = [function.__name__]
    for name in names:
        for statement in statements:
            if statement not in needed and name in _names_set(statement):
                needed.append(statement)
                names += (node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
    parts = [ast.get_source_segment(text, each) or "" for each in statements if each in needed]
    if not needed or any(part.startswith(("import dtlab", "from dtlab")) for part in parts):
        raise refusal(
            "{name} is also the students' key, so define it at the top level of the file, "
            "and without calling dtlab.",
            name=function.__name__,
        )
    return "\n\n\n".join(parts) + "\n"


def _names_set(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [(each.asname or each.name).partition(".")[0] for each in statement.names]
    if isinstance(statement, ast.Assign):
        return [ast.unparse(target) for target in statement.targets]
    return [getattr(statement, "name", "")]
