"""Mark one answer at a time, from the question as it is recorded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ..wording import listing, say, short
from .answers import Written
from .follow import following, sources
from .forms import BadForm, example_call, tidy
from .mistakes import describe
from .problem import Question
from .puzzles import solves

REPEAT = 0.5  # the credit for an answer whose only fault is a mistake already charged


@dataclass(frozen=True)
class Mark:
    outcome: Literal["right", "follows", "part", "wrong", "blank", "unchecked"]
    share: float | None  # of the question's points; None if it could not be checked
    comment: str = ""
    mistake: str = ""  # a code of mistakes.py
    answer: str = ""
    value: Any = None
    status: str = ""  # why it is unchecked


def is_near(answer: Any, value: Any, within: float) -> bool:
    """Equal, or sensibly rounded: to two decimals or more, or to three significant digits."""
    if not isinstance(answer, float):
        return bool(answer == value)
    if abs(answer - value) <= within:
        return True
    if abs(value) >= 10 and answer == float(f"{value:.3g}"):
        return True
    steps = [10.0**-digits for digits in (1, 2) if answer == round(answer, digits)]
    allowed = [step for step in steps if step < 0.1 or abs(value) >= 10]
    return bool(answer and allowed) and abs(answer - value) <= max(allowed) / 2 + within / 2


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
    try:
        value = tidy(written.value, question.form)
    except BadForm as fault:
        return Mark("wrong", 0, str(fault), answer=written.text)
    outcome, share, comment, code = _judge(question, value, earlier)
    if written.replaces:
        note = say("An earlier cell says {answer}; the last one counts.", answer=written.replaces)
        comment = f"{comment} {note}".strip()
    return Mark(outcome, share, comment, code, written.text, value)


def _unread(text: str) -> Mark:
    comment = say("This is not a plain value or arithmetic, so it could not be read.")
    return Mark("unchecked", None, comment, answer=text, status="unreadable answer")


def _judge(question: Question, value: Any, earlier: dict[str, Mark]) -> tuple[Any, float, str, str]:
    if question.puzzle:
        solved, news = solves(question.puzzle, value)
        return ("right", 1, news, "") if solved else ("wrong", 0, news, "")

    def matches(candidates: list[Any]) -> bool:
        return any(is_near(value, candidate, question.within) for candidate in candidates)

    if matches(question.right):
        return "right", 1, "", ""
    values = {name: mark.value for name, mark in earlier.items() if mark.value is not None}
    if matches(following(question.follows, values)):
        slipped = [n for n in earlier if n in sources(question.follows)]
        slipped = [name for name in slipped if earlier[name].outcome != "right"]
        if not slipped:  # it differs only through earlier rounding, or another side of a tie
            return "right", 1, "", ""
        comment = say("This follows correctly from your {earlier}.", earlier=listing(slipped))
        return "follows", 1, comment, ""

    made = {mark.mistake for mark in earlier.values()}
    codes = [code for code, wrong in question.mistakes if matches([wrong])]
    if question.kind == "number" and (again := [code for code in codes if code in made]):
        return "part", REPEAT, say("The same mistake as before, so half credit."), again[0]
    if codes:
        return "wrong", 0, "", codes[0]
    if question.kind == "number" and abs(value - question.right[0]) <= 6 * question.within:
        return "wrong", 0, say("Very close. Keep more decimals along the way."), ""
    return "wrong", 0, "", ""


def mark_function(question: Question, run: Mapping[str, Any]) -> Mark:
    """Compare a kernel's results with the recorded ones. No hidden input enters a comment."""
    if why := run.get("stopped"):
        return Mark("unchecked", None, why_unchecked(why), status=why)
    results = [result.get("value") for result in run["hidden"]]

    def agreeing(expected: list[float]) -> int:
        pairs = zip(results, expected, strict=True)
        return sum(isinstance(r, float) and abs(r - e) <= question.within for r, e in pairs)

    n, passed = len(results), agreeing([result for _, result in question.hidden])
    if passed == n:
        return Mark("right", 1, say("Right on all {n} hidden inputs.", n=n))
    if all(result.get("type") == "NoneType" for result in run["hidden"]):
        return Mark("wrong", 0, mistake="no_return")
    if len(set(results) - {None}) == 1 and None not in results:
        return Mark("wrong", 0, mistake="constant")
    code = next((code for code, wrong in question.mistakes if agreeing(wrong) == n), "")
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
        return Mark("wrong", 0, mistake="uses_dtlab")
    status = "syntax error" if state == "syntax_error" else "code not run"
    return Mark("unchecked", None, why_unchecked(status), status=status)


def on_example(form: dict[str, Any], result: Mapping[str, Any]) -> tuple[bool, str]:
    facts = {"call": example_call(form), "gives": short(form["gives"]), **result}
    if "error" in result:
        return False, say("{call} raised {error}: {message}", **facts)
    if "value" not in result:
        return False, say("{call} should return a number, not {type}.", **facts)
    if abs(result["value"] - form["gives"]) <= 0.0007:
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
    if not mark.mistake:
        return "", mark.comment
    name, advice = describe(mark.mistake)
    return name, f"{advice} {mark.comment}".strip()
