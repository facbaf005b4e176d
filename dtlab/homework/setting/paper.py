"""A student's problem and its key, to print."""

from collections.abc import Callable, Iterable
from html import escape
from itertools import product
from math import ceil, floor, log10
from typing import Any

from ...exercises.forms import as_code
from ...exercises.question import Question
from ...exercises.slips import slip_named
from ...render.page import Bold, Heading, Paragraph, Table, Words
from ...wording import listing, say, short
from ..assignments.assignment import Working
from ..blocks import (
    addressed,
    exhibit_blocks,
    heading,
    html,
    precision,
    prompt,
    right_answer,
    section,
    solution,
)
from ..puzzles import solves
from ..record import Record, Student

MOST_SLIPS = 3


def sheet(record: Record, student: Student) -> str:
    rules = [precision(student.questions), " ", say("Show your working.")]
    parts = [html(addressed(record, student), Paragraph(rules))]
    for question in record.questions(student):
        is_long = question.kind in ("function", "tree", "written")
        height = 75 if is_long else 14 + 7 * min(record.points[question.name], 4)
        line = "" if is_long else escape(say("Answer:")) + " " + "_" * 24
        room = f'<div class="room" style="height:{height}mm">{line}</div>'
        parts += [_exhibit(question), _whole(_asked(record, question) + room)]
    return section(record.title, parts)


def key(record: Record, student: Student, working: Working) -> str:
    """The answers at a glance, for marking a pile; then each question with its working."""
    rows: list[list[Words]] = [
        [q.name[1:], q.topic, Bold(right_answer(q)), short(record.points[q.name], 2), _slips(q)]
        for q in record.questions(student)
        if q.kind != "function"
    ]
    header = [say("no."), say("topic"), say("answer"), say("points"), say("likely slips")]
    parts = [html(addressed(record, student), Table(header, rows))]
    for question in record.questions(student):
        if question.kind == "function":
            answer = f"<pre>{escape(question.right[0])}</pre>"
        else:
            answer = html(Paragraph([say("Answer:"), " ", Bold(right_answer(question))]))
        parts += [_exhibit(question), _whole(_asked(record, question) + answer)]
        parts.append(html(*solution(question, working)))
        if question.puzzle and question.kind != "choice":
            parts.append(html(Paragraph(_other_solutions(question.puzzle))))
    return section(say("Key: {title}", title=record.title), parts)


def _whole(inner: str) -> str:
    return f'<div class="whole">{inner}</div>'


def _exhibit(question: Question) -> str:
    return _whole(html(*exhibit_blocks(question))) if question.exhibit else ""


def _asked(record: Record, question: Question) -> str:
    title = heading(question, record.points[question.name])
    return html(Heading(title), Paragraph(prompt(question)))


def _other_solutions(puzzle: dict[str, Any]) -> str:
    """On paper there is no rule to try an answer on, so the key lists those that work."""
    given = puzzle["given"]

    def working(tries: Iterable[Any], spelled: Callable[[Any], str] = as_code) -> str:
        return listing((spelled(answer) for answer in tries if solves(puzzle, answer)[0]), 128)

    match puzzle["rule"]:
        case "entropy_between":
            n = given["total"]
            mixes = ([a, b, n - a - b] for a in range(n) for b in range(a, (n - a) // 2 + 1))
            return say("Every solution, in any order: {answers}", answers=working(mixes))
        case "disagree":
            found = working((["Y", *rest] for rest in product("YN", repeat=7)), "".join)
            return say("Every solution, or with Y and N exchanged: {answers}", answers=found)
        case "purer_not_better":
            sides = product(*(range(count + 1) for count in given["counts"]))
            return say("Every solution: {answers}", answers=working(map(list, sides)))
    low, high = min(given["ys"]), max(given["ys"])
    step = 10.0 ** floor(log10((high - low) / 4))
    steps = range(floor((2 * low - high) / step), ceil((2 * high - low) / step) + 1)
    return say("These values work too: {answers}", answers=working(k * step for k in steps))


def _slips(question: Question) -> str:
    slips = question.slips[:MOST_SLIPS]
    return " · ".join(
        f"{slip_named(code).name or code} → {as_code(value)}" for code, value in slips
    )
