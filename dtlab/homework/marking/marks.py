"""Mark a student's answers together, since a later one may follow from an earlier."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import isclose
from typing import Any

from ...exercises import quantities
from ...exercises.forms import BadForm, Form, example_call, resembles, tidy
from ...exercises.judging import Mark, fits, is_near, judge, slips_behind
from ...exercises.question import Question
from ...exercises.slips import slip_named
from ...wording import listing, say, short
from ..puzzles import solves
from .answers import Written
from .follow import following, sources
from .session import UNREAD
from .stand_in import LEANED

AWAITING = "awaiting mark"
REPEAT = 0.5  # the credit for an answer whose only fault is a mistake already charged


def mark_answers(questions: Sequence[Question], answers: Mapping[str, Written]) -> dict[str, Mark]:
    marks: dict[str, Mark] = {}
    for question in questions:
        written = answers.get(question.name)
        if question.kind == "written":
            mark = _to_be_read(written)
        else:
            mark = _mark(question, written, marks) if written else Mark("blank", 0)
        if mark.outcome == "wrong" and isinstance(mark.value, float) and not mark.slip:
            mark = _among_rivals(question, mark, questions)
        marks[question.name] = mark
    return marks


def _to_be_read(written: Written | None) -> Mark:
    if written is None:
        comment = say("Its place in the notebook was not found.")
        return Mark("unchecked", None, comment, status=AWAITING)
    if not written.text:
        return Mark("blank", 0)
    return Mark("unchecked", None, answer=written.text, status=AWAITING)


def established(written: Written, form: Form) -> Any:
    """An answer's value, or None. An option such as `length (cm)` is known by its spelling."""
    if written.value is None and form["kind"] == "choice" and written.trouble != LEANED:
        with suppress(BadForm):
            return tidy(written.text, form)
    return written.value


def mark_unread(written: Written) -> Mark:
    if written.trouble == LEANED:
        return Mark("wrong", 0, slip=LEANED, answer=written.text)
    comment = why_unchecked(written.trouble)
    if written.detail:
        comment += " " + say("Look at this: {statement}", statement=written.detail)
    return Mark("unchecked", None, comment, answer=written.text, status=written.trouble)


def _mark(question: Question, written: Written, earlier: dict[str, Mark]) -> Mark:
    value = established(written, question.form)
    if value is None:
        return mark_unread(written)
    mark = judge(question, value)
    if mark.outcome == "wrong" and written.text.endswith("/ 100") and isinstance(value, float):
        as_percent = judge(question, round(value * 100, 10))  # 62.5%, for a question in percent
        mark = as_percent if as_percent.outcome == "right" else mark
    if mark.value is None:  # not in the form that was asked for
        named = any(isinstance(r, str) and resembles(written.text, r) for r in question.right)
        if written.unquoted or named or any(resembles(value, right) for right in question.right):
            mark = replace(mark, outcome="unchecked", share=None, status=UNREAD)
    elif question.puzzle:
        solved, news = solves(question.puzzle, mark.value)
        mark = Mark("right" if solved else "wrong", int(solved), news, value=mark.value)
    elif mark.outcome == "wrong":
        mark = _after_earlier_answers(question, mark, earlier)
    if written.trouble and written.value is not None and mark.share != 1:
        return mark_unread(written)  # the q1 = 0 above a loop that failed is not a wrong answer
    if mark.share == 0 and judge(question, written.displaced).outcome == "right":
        mark = Mark("unchecked", None, status=UNREAD)  # scratch work may have taken the name
    if written.replaces:
        note = say("An earlier cell says {answer}; the last one counts.", answer=written.replaces)
        mark = replace(mark, comment=f"{mark.comment} {note}".strip())
    return replace(mark, answer=written.text)


def _among_rivals(question: Question, mark: Mark, questions: Sequence[Question]) -> Mark:
    """The exact score of something else is no matter of rounding, however close it is."""

    def among(scores: Iterable[float]) -> bool:
        return any(is_near(mark.value, score, question.within / 2) for score in scores)

    for scores in _scores_of_splits(questions[0]):
        if scores and isclose(min(scores), question.right[0]) and among(scores):
            return replace(mark, comment="", slip="other_split")
    others = [other.right[0] for other in questions if other.kind == "number" and not other.puzzle]
    return replace(mark, comment="") if not question.puzzle and among(others) else mark


def _scores_of_splits(first: Question) -> list[list[float]]:
    """For each column of the problem's table, the score of every two-way test."""
    if not (first.exhibit and first.exhibit.table):
        return []
    *columns, target = first.exhibit.table.values()
    if quantities.is_numeric(target) and len(set(target)) > 2:
        if not (columns and quantities.is_numeric(columns[0])):
            return []
        cuts = quantities.midpoints(columns[0])
        return [[quantities.split_error(columns[0], target, cut).right for cut in cuts]]
    return [[way.right for way in quantities.gini_indices(column, target)] for column in columns]


def _after_earlier_answers(question: Question, mark: Mark, earlier: dict[str, Mark]) -> Mark:
    """A slip is charged once: what follows from it is right, and making it again costs half."""
    value, values = mark.value, {n: m.value for n, m in earlier.items() if m.value is not None}
    if any(fits(question, value, v) for v in following(question.follows, values)):
        slipped = [n for n in earlier if n in sources(question.follows)]
        slipped = [name for name in slipped if earlier[name].outcome != "right"]
        if not slipped:  # it differs only through earlier rounding, or another side of a tie
            return Mark("right", 1, value=value)
        comment = say(
            "This follows correctly from your answer to question {earlier}.",
            earlier=listing(name[1:] for name in slipped),
        )
        return Mark("follows", 1, comment, value=value)
    made = {other.slip for other in earlier.values()}
    again = [slip for slip in slips_behind(question, value) if slip in made]
    if question.kind == "number" and again:
        comment = say("The same mistake as before, so half credit.")
        return Mark("part", REPEAT, comment, again[0], value=value)
    return mark


def mark_function(question: Question, run: Mapping[str, Any]) -> Mark:
    """Compare a function's results with the recorded ones. No hidden input enters a comment."""
    if why := run.get("stopped"):
        return mark_unrun(why)
    results = [result.get("value") for result in run["hidden"]]

    def agreeing(expected: list[float], rounded: bool = False) -> int:
        pairs = zip(results, expected, strict=True)
        return sum(is_near(r, e, question.within, rounded) for r, e in pairs)

    right = [result for _, result in question.hidden]
    n, passed = len(results), agreeing(right)
    if agreeing(right, rounded=True) == n:
        return Mark("right", 1, say("Right on all {n} hidden inputs.", n=n))
    if run["example"].get("type", "NoneType") != "NoneType":  # such as "0.420", or [0.42]
        return Mark("unchecked", None, on_example(question.form, run["example"])[1], status=UNREAD)
    if run.get("doubt"):
        return mark_unrun(run["doubt"])
    if all(result.get("type") == "NoneType" for result in run["hidden"]):
        return Mark("wrong", 0, slip="no_return")
    if len(set(results) - {None}) == 1 and None not in results:
        return Mark("wrong", 0, slip="constant")
    code = next((code for code, wrong in question.slips if agreeing(wrong) == n), "")
    lines = [say("Right on {passed} of {n} hidden inputs.", passed=passed, n=n)]
    if errors := sorted({result["error"] for result in run["hidden"] if "error" in result}):
        lines.append(say("On some it raised {errors}.", errors=listing(errors)))
    lines.append(on_example(question.form, run["example"])[1])
    return Mark("part" if passed else "wrong", passed / n, " ".join(lines), code)


def mark_unrun(why: str) -> Mark:
    return Mark("blank", 0) if why == "blank" else mark_unread(Written("", None, why))


def on_example(form: Form, result: Mapping[str, Any]) -> tuple[bool, str]:
    facts = {"call": example_call(form), "gives": short(form["gives"]), **result}
    if "error" in result:
        return False, say("{call} raised {error}: {message}", **facts)
    if "value" not in result:
        return False, say("{call} should return a number, not {type}.", **facts)
    if is_near(result["value"], form["gives"], 0.0007, rounded=False):
        return True, say("It is right on the example.")
    return False, say("{call} gave {value:.4g}, not {gives}.", **facts)


def why_unchecked(status: str) -> str:
    reasons = {
        UNREAD: say("No answer could be established from this."),
        "timed out": say("The code ran past the time limit. Look for a loop that never ends."),
        "out of memory": say("The code used more memory than the limit."),
        "too much output": say("The code printed or wrote more than the limit."),
        "asked for input": say("The code called input(), and nobody is there to answer."),
        "exited": say("The code called exit() or the like before it could be checked."),
        "crashed": say("The code crashed Python before it could be checked."),
        "missing package": say("The code imports a package that the marker does not have."),
        "syntax error": say("The code has a syntax error, so it could not be run."),
        "newer Python": say("The code seems to be written for a newer Python than the marker's."),
        "no kernel": say("Python would not start on the marker's computer."),
    }
    return reasons.get(status, say("The function has not been run."))


def remark(mark: Mark) -> tuple[str, str]:
    """The name of the mistake, if there is one, and the rest of what there is to say."""
    if not mark.slip:
        return "", mark.comment
    name, advice = slip_named(mark.slip)
    return name, f"{advice} {mark.comment}".strip()
