"""What `check` says to every possible answer, so that a page can mark by looking it up."""

from collections.abc import Callable, Iterable
from itertools import compress, pairwise, product
from typing import Any

from ...exercises import feedback_on
from ...exercises.forms import LARGEST
from ...exercises.judging import turning_points
from ...exercises.question import Question
from ...wording import label

Verdict = Callable[[Any], int]  # from an answer to its verdict's place in "said"


def verdicts_on(question: Question) -> dict[str, Any]:
    """Empty if the answers cannot be listed, as for a function or a tree."""
    said: dict[tuple[bool, str], int] = {}

    def verdict(answer: object) -> int:
        feedback = feedback_on(question, answer)
        return said.setdefault((feedback.correct, feedback.to_html()), len(said))

    form = question.form
    if "options" in form:
        table = _menus({"": form["options"]}, lambda chosen: verdict(chosen[0]))
    elif "parts" in form:
        table = _menus(form["parts"], verdict)
    elif "some_of" in form:
        table = _ticks(form["some_of"], verdict)
    elif "rounds" in form:
        table = _rounds(form["nodes"], form["rounds"], verdict)
    elif question.kind == "number":
        table = _line(question, verdict)
    else:
        return {}
    return {**table, "said": list(said)}


def _menus(parts: dict[str, Iterable[Any]], verdict: Verdict) -> dict[str, Any]:
    """The verdicts are in counting order: the last menu turns fastest."""
    menus = [[name, list(map(label, options))] for name, options in parts.items()]
    return {"menus": menus, "each": [verdict(list(chosen)) for chosen in product(*parts.values())]}


def _ticks(names: list[str], verdict: Verdict) -> dict[str, Any]:
    ways = product([False, True], repeat=len(names))
    return {"ticks": names, "each": [verdict(list(compress(names, way))) for way in ways]}


def _line(question: Question, verdict: Verdict) -> dict[str, Any]:
    """Each turning point, the verdict at it, and the verdict from there to the next."""
    points = [-LARGEST, *turning_points(question), LARGEST]
    line = [[a, verdict(a), verdict((a + b) / 2)] for a, b in pairwise(points)]
    return {"line": line, "unread": verdict("")}


def _rounds(
    nodes: list[str], rounds: list[tuple[str, Question]], verdict: Verdict
) -> dict[str, Any]:
    """A verdict is about the first round that is wrong, so each is tried after right ones."""
    right = [(node, question.right[0]) for node, question in rounds]

    def line(k: int, node: str) -> dict[str, Any]:
        return _line(rounds[k][1], lambda alpha: verdict([*right[:k], (node, alpha)]))

    return {
        "rounds": [{node: line(k, node) for node in nodes} for k in range(len(rounds))],
        "onward": verdict([]),  # right so far
    }
