"""What `check` says to every possible answer, so that a page can mark by looking it up."""

from itertools import pairwise
from typing import Any

from ...exercises import feedback_on
from ...exercises.forms import LARGEST
from ...exercises.judging import turning_points
from ...exercises.question import Question
from ...wording import label


def verdicts_on(question: Question) -> dict[str, Any]:
    """Empty unless the answer is a number or a choice. Each verdict is a place in "said"."""
    said: dict[tuple[bool, str], int] = {}

    def verdict(answer: object) -> int:
        feedback = feedback_on(question, answer)
        return said.setdefault((feedback.correct, feedback.to_html()), len(said))

    table: dict[str, Any]
    if "options" in question.form:
        table = {
            "options": [[label(option), verdict(option)] for option in question.form["options"]]
        }
    elif question.kind == "number":
        points = [-LARGEST, *turning_points(question), LARGEST]
        # Each point, the verdict at it, and the verdict from there to the next.
        line = [[a, verdict(a), verdict((a + b) / 2)] for a, b in pairwise(points)]
        table = {"line": line, "unread": verdict("")}
    else:
        return {}
    return {**table, "said": list(said)}
