"""Mark a student's answers together, since a later one may follow from an earlier."""

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...exercises import quantities
from ...exercises.diagnosis import Trial, diagnose
from ...exercises.forms import BadForm, Form, as_code, example_call, resembles, tidy
from ...exercises.judging import Mark, fits, is_near, judge, slips_behind
from ...exercises.question import Question
from ...exercises.slips import any_of, slip_named
from ...wording import listing, say, short
from ..puzzles import solves
from .answers import CRASHED, FAILED, NO_PACKAGE, TIMED_OUT
from .typed import NOT_RUN, UNREAD, Written

AWAITING, UNCONFIRMED = "awaiting mark", "not confirmed"
TO_BE_RUN = (NOT_RUN, NO_PACKAGE)  # the causes that running the code could mend
REPEAT = 0.5  # the credit for an answer whose only fault is a mistake already charged
ARITHMETIC: dict[str, Any] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "sqrt": math.sqrt,
}


def mark_answers(questions: Sequence[Question], answers: Mapping[str, Written]) -> dict[str, Mark]:
    marks: dict[str, Mark] = {}
    for question in questions:
        written = answers.get(question.name)
        if question.kind == "written":
            mark = _to_be_read(written)
        else:
            mark = _mark(question, written, marks, questions) if written else Mark("blank", 0)
        marks[question.name] = mark
    return marks


def _to_be_read(written: Written | None) -> Mark:
    if written is None:
        comment = say("Its place in the notebook was not found.")
        return Mark("unchecked", None, comment, status=AWAITING)
    if not written.text:
        return Mark("blank", 0)
    return Mark("unchecked", None, answer=written.text, status=AWAITING)


def _mark(
    question: Question, written: Written, earlier: dict[str, Mark], questions: Sequence[Question]
) -> Mark:
    value = written.value
    if value is None and question.kind == "choice":
        with suppress(BadForm):  # an option such as `length (cm)` is known by its spelling
            value = tidy(written.text, question.form)
    if value is None or written.trouble == UNCONFIRMED:
        return _unread(written)
    if question.kind == "function":
        mark, *others = (_mark_function(question, each) for each in (value, *written.others))
        mark = next((other for other in others if other.share == 1), mark)
    else:
        mark = _mark_value(question, replace(written, value=value), earlier, questions)
    if written.trouble and written.value is not None and mark.share != 1:
        return _unread(written)  # the q1 = 0 above a loop that failed is not a wrong answer
    return replace(mark, answer=written.text)


def _unread(written: Written) -> Mark:
    comment = why_unchecked(written.trouble)
    if written.detail not in ("", written.trouble):
        comment += " " + say("Look at this: {statement}", statement=written.detail)
    return Mark("unchecked", None, comment, answer=written.text, status=written.trouble)


def _mark_value(
    question: Question, written: Written, earlier: dict[str, Mark], questions: Sequence[Question]
) -> Mark:
    mark = judge(question, value := written.value)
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
        mark = _after_earlier_answers(question, _among_rivals(question, mark, questions), earlier)
    # Scratch work may have taken the name, or the cells may have been run in another order.
    shown = [*written.others, written.earlier] if written.computed else written.others
    if mark.share == 0 and (right := [v for v in shown if judge(question, v).outcome == "right"]):
        comment = say("The notebook also shows {answer}.", answer=as_code(right[0]))
        return Mark("unchecked", None, comment, status=UNREAD)
    if written.earlier in (None, value):
        return mark
    note = say(
        "An earlier cell says {answer}; the last one counts.", answer=as_code(written.earlier)
    )
    return replace(mark, comment=f"{mark.comment} {note}".strip())


def _among_rivals(question: Question, mark: Mark, questions: Sequence[Question]) -> Mark:
    """The exact score of something else is no matter of rounding, however close it is."""

    def among(scores: Iterable[float]) -> bool:
        return any(is_near(mark.value, score, question.within / 2) for score in scores)

    # The highest Gini is another split's score too, and its own name says more.
    slips = slips_behind(question, mark.value)
    if question.kind != "number" or "highest_gini" in slips:
        return mark
    for scores in _scores_of_splits(questions[0]):
        if scores and math.isclose(min(scores), question.right[0]) and among(scores):
            return replace(mark, comment="", slip=any_of([*slips, "other_split"]))
    others = [other.right[0] for other in questions if other.kind == "number" and not other.puzzle]
    return replace(mark, comment="") if among(others) else mark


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
    # To fit an earlier slip among others is no repeat: the very same must fit both answers.
    again = mark.slip in {other.slip for other in earlier.values()}
    if question.kind == "number" and again and slips_behind(question, value):
        comment = say("The same mistake as before, so half credit.")
        return Mark("part", REPEAT, comment, mark.slip, value=value)
    return mark


def keeping_half(mark: Mark, given: Mark | None) -> Mark:
    """Half marks that were given for a repeat are not taken back because another slip fits too."""
    had_half = given and given.share == REPEAT and given.value == mark.value
    is_slip = mark.slip and isinstance(mark.value, float)
    return replace(mark, outcome="part", share=REPEAT) if had_half and is_slip else mark


def _mark_function(question: Question, results: Sequence[Mapping[str, Any]]) -> Mark:
    """The first result is on the example, and the rest are on the student's own inputs."""
    example, *own = results
    values = [result.get("value") for result in own]

    def agreeing(expected: list[float], rounded: bool = False) -> int:
        pairs = zip(values, expected, strict=True)
        return sum(is_near(v, e, question.within, rounded) for v, e in pairs)

    right = [result for _, result in question.hidden]
    n, passed = len(own), agreeing(right)
    if {"type": "dtlab"} in results:
        return Mark("wrong", 0, slip="uses_dtlab")
    if agreeing(right, rounded=True) == n:
        return Mark("right", 1, say("Right on all {n} inputs.", n=n))
    if example.get("type", "NoneType") != "NoneType":  # such as "0.420", or [0.42]
        return Mark("unchecked", None, on_example(question.form, example)[1], status=UNREAD)
    if all(result.get("type") == "NoneType" for result in own):
        return Mark("wrong", 0, slip="no_return")
    code = diagnose(_trials(question, example.get("value"), values), question.within)
    if len(set(values) - {None}) == 1 and None not in values:
        return Mark("wrong", 0, slip=code or "constant")
    lines = [say("Right on {passed} of {n} inputs.", passed=passed, n=n)]
    if errors := sorted({result["error"] for result in own if "error" in result}):
        lines.append(say("On some it raised {errors}.", errors=listing(errors)))
    lines.append(on_example(question.form, example)[1])
    return Mark("part" if passed else "wrong", passed / n, " ".join(lines), code)


def _trials(question: Question, on_the_example: float | None, values: list[Any]) -> list[Trial]:
    def named(arguments: list[Any]) -> dict[str, Any]:
        return dict(zip(question.form["parameters"], arguments, strict=False))

    unknown = {code: math.nan for code, _ in question.slips}
    trials = [
        Trial(named(question.form["example"]), on_the_example, question.form["gives"], unknown)
    ]
    for n, ((arguments, right), got) in enumerate(zip(question.hidden, values, strict=True)):
        slips = {code: results[n] for code, results in question.slips}
        trials.append(Trial(named(arguments), got, right, slips))
    return trials


def on_example(form: Form, result: Mapping[str, Any]) -> tuple[bool, str]:
    facts = {"call": example_call(form), "gives": short(form["gives"]), **result}
    if "error" in result:
        return False, say("{call} raised {error}: {message}", **facts)
    if result.get("type") == "dtlab":
        return False, str(slip_named("uses_dtlab"))
    if "value" not in result:
        return False, say("{call} should return a number, not {type}.", **facts)
    if is_near(result["value"], form["gives"], 0.0007, rounded=False):
        return True, say("It is right on the example.")
    return False, say("{call} gave {value:.4g}, not {gives}.", **facts)


def why_unchecked(cause: str) -> str:
    causes = {
        AWAITING: say("It is for the teacher to mark."),
        NOT_RUN: say("The notebook has no record of this code as it now stands."),
        NO_PACKAGE: say("The code imports a package that was not there."),
        FAILED: say("The code stopped with an error."),
        TIMED_OUT: say("The code ran past the time limit. Look for a loop that never ends."),
        CRASHED: say("The code crashed Python before it could be checked."),
        UNCONFIRMED: say("Running the code did not give what the notebook had recorded."),
    }
    return causes.get(cause, say("No answer could be established from this."))


def remark(mark: Mark) -> tuple[str, str]:
    """The name of the mistake, if there is one, and the rest of what there is to say."""
    if not mark.slip:
        return "", mark.comment
    name, advice = slip_named(mark.slip)
    return name, f"{advice} {mark.comment}".strip()


def following(formula: Any, earlier: Mapping[str, Any]) -> list[Any]:
    """The answers that follow. None do from blanks or zeros, or if the result is impossible.

    A formula is a number, a question's name, or [operation, parts…]. Records hold them.
    """
    try:
        match formula:
            case None:
                return []
            case ["highest" | "lowest" as end, options]:
                scores = {option: earlier[name] for option, name in options.items()}
                best = getattr(quantities, end)(scores)
                return best if len(best) < len(scores) else []
            case ["at_most", left, right, yes, no]:
                return [yes if _value(left, earlier) <= _value(right, earlier) else no]
            case ["case", name, cases]:
                return next((answers for key, answers in cases if key == earlier[name]), [])
        value = _value(formula, earlier)
        return [value] if value > 0 else []
    except (KeyError, ArithmeticError, ValueError):
        return []


def sources(formula: Any) -> set[str]:
    """The questions that a formula draws on."""
    match formula:
        case ["highest" | "lowest", options]:
            return set(options.values())
        case ["case", name, _]:
            return {name}
        case ["at_most", left, right, _, _]:
            return sources(left) | sources(right)
        case [_, *parts]:
            return {name for part in parts for name in sources(part)}
    return {formula} if isinstance(formula, str) else set()


def _value(formula: Any, earlier: Mapping[str, Any]) -> float:
    if isinstance(formula, list):
        return ARITHMETIC[formula[0]](*(_value(part, earlier) for part in formula[1:]))
    if isinstance(formula, str) and not earlier[formula]:
        raise ValueError("a zero would make the next step trivial")
    return earlier[formula] if isinstance(formula, str) else formula
