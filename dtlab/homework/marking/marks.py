"""Mark a student's answers together, since a later one may follow from an earlier."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...exercises.forms import Form, example_call
from ...exercises.judging import Mark, is_near, judge, slips_behind
from ...exercises.question import Question
from ...exercises.slips import slip_named
from ...wording import listing, say, short
from ..puzzles import solves
from .answers import Written
from .follow import following, sources

REPEAT = 0.5  # the credit for an answer whose only fault is a mistake already charged


def mark_written(questions: Sequence[Question], answers: Mapping[str, Written]) -> dict[str, Mark]:
    marks: dict[str, Mark] = {}
    for question in questions:
        written = answers.get(question.name)
        mark = _mark(question, written, marks)
        if written and not mark.share and written.doubtful:
            mark = _unread("")  # the q1 = 0 before a loop is not a wrong answer
        marks[question.name] = mark
    return marks


def _mark(question: Question, written: Written | None, earlier: dict[str, Mark]) -> Mark:
    if written is None:
        return Mark("blank", 0)
    if not written.readable:
        return _unread(written.text)
    mark = judge(question, written.value)
    if mark.value is not None and question.puzzle:
        solved, news = solves(question.puzzle, mark.value)
        mark = Mark("right" if solved else "wrong", int(solved), news, value=mark.value)
    elif mark.value is not None and mark.outcome == "wrong":
        mark = _after_earlier_answers(question, mark, earlier)
    if written.replaces:
        note = say("An earlier cell says {answer}; the last one counts.", answer=written.replaces)
        mark = replace(mark, comment=f"{mark.comment} {note}".strip())
    return replace(mark, answer=written.text)


def _unread(text: str) -> Mark:
    comment = say("This is not a plain value or arithmetic, so it could not be read.")
    return Mark("unchecked", None, comment, answer=text, status="unreadable answer")


def _after_earlier_answers(question: Question, mark: Mark, earlier: dict[str, Mark]) -> Mark:
    """A slip is charged once: what follows from it is right, and making it again costs half."""
    value, values = mark.value, {n: m.value for n, m in earlier.items() if m.value is not None}
    if any(is_near(value, v, question.within) for v in following(question.follows, values)):
        slipped = [n for n in earlier if n in sources(question.follows)]
        slipped = [name for name in slipped if earlier[name].outcome != "right"]
        if not slipped:  # it differs only through earlier rounding, or another side of a tie
            return Mark("right", 1, value=value)
        comment = say("This follows correctly from your {earlier}.", earlier=listing(slipped))
        return Mark("follows", 1, comment, value=value)
    made = {other.slip for other in earlier.values()}
    again = [slip for slip in slips_behind(question, value) if slip in made]
    if question.kind == "number" and again:
        comment = say("The same mistake as before, so half credit.")
        return Mark("part", REPEAT, comment, again[0], value=value)
    return mark


def mark_function(question: Question, run: Mapping[str, Any]) -> Mark:
    """Compare a kernel's results with the recorded ones. No hidden input enters a comment."""
    if why := run.get("stopped"):
        return Mark("unchecked", None, why_unchecked(why), status=why)
    results = [result.get("value") for result in run["hidden"]]

    def agreeing(expected: list[float]) -> int:
        pairs = zip(results, expected, strict=True)
        return sum(is_near(r, e, question.within, rounded=False) for r, e in pairs)

    n, passed = len(results), agreeing([result for _, result in question.hidden])
    if passed == n:
        return Mark("right", 1, say("Right on all {n} hidden inputs.", n=n))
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


def mark_unrun(state: str) -> Mark:
    """A function that needs no kernel, or is not given one."""
    if state == "blank":
        return Mark("blank", 0)
    if state == "uses_dtlab":
        return Mark("wrong", 0, slip="uses_dtlab")
    status = "syntax error" if state == "syntax_error" else "code not run"
    return Mark("unchecked", None, why_unchecked(status), status=status)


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
        "timed out": say("The function ran past the time limit. Look for a loop that never ends."),
        "out of memory": say("The function used more memory than the limit."),
        "too much output": say("The function printed or wrote more than the limit."),
        "asked for input": say("The function called input(), and nobody is there to answer."),
        "exited": say("The function called exit() or the like before it could be checked."),
        "crashed": say("The function crashed Python before it could be checked."),
        "missing package": say("The function imports a package that the marker does not have."),
        "syntax error": say("The function has a syntax error, so it could not be run."),
        "no kernel": say("Python would not start on the marker's computer."),
    }
    return reasons.get(status, say("The function has not been run."))


def remark(mark: Mark) -> tuple[str, str]:
    """The name of the mistake, if there is one, and the rest of what there is to say."""
    if not mark.slip:
        return "", mark.comment
    name, advice = slip_named(mark.slip)
    return name, f"{advice} {mark.comment}".strip()
