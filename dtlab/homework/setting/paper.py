"""A problem and its key, to print: a student's homework, or a version of an exam."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from math import ceil, floor, log10
from typing import Any

from ...exercises.forms import as_code
from ...exercises.question import Question
from ...exercises.slips import slip_named
from ...exercises.trees import as_test
from ...render.page import Block, Bold, Heading, Paragraph, Program, Room, Table, Words
from ...wording import listing, say, short
from ..assignments.assignment import Working
from ..blocks import exhibit_blocks, heading, precision, prompt, right_answer, solution
from ..puzzles import solves

MOST_SLIPS = 3
LONG = ("function", "tree", "written")  # kinds of answer that do not fit on a line

Points = dict[str, float]


def sheet(questions: list[Question], points: Points) -> Iterator[Block]:
    yield Paragraph([precision(questions), " ", say("Show your working.")])
    for question in questions:
        worth = points[question.name]
        yield from [*exhibit_blocks(question), Heading(heading(question, worth))]
        if question.kind in LONG:
            yield Room(prompt(question), 18)
        else:
            yield Room(
                prompt(question), 2 + ceil(2 * min(worth, 4)), f"{say('Answer:')} {'_' * 24}"
            )


def key(questions: list[Question], points: Points, working: Working) -> Iterator[Block]:
    """The answers at a glance, for marking a pile; then each question with its working."""
    header = [say("no."), say("topic"), say("answer"), say("points"), say("likely slips")]
    yield Table(header, [_at_a_glance(q, points[q.name]) for q in questions])
    for question in questions:
        yield from exhibit_blocks(question)
        yield Heading(heading(question, points[question.name]))
        yield Paragraph(prompt(question))
        yield from [_answer(question), *solution(question, working)]
        if question.puzzle and question.kind != "choice":
            yield Paragraph(_other_solutions(question.puzzle))


def _at_a_glance(question: Question, worth: float) -> list[Words]:
    if question.kind in LONG:
        return [question.name[1:], question.topic, say("see below"), short(worth, 2), ""]
    answer = Bold(right_answer(question))
    return [question.name[1:], question.topic, answer, short(worth, 2), _slips(question)]


def _answer(question: Question) -> Block:
    if question.kind == "function":
        return Program(question.right[0])
    if question.kind == "tree":
        return Table([say("path from the root"), say("answer")], list(paths(question.right[0])))
    return Paragraph([say("Answer:"), " ", Bold(right_answer(question))])


def paths(tree: Any, above: tuple[str, ...] = ()) -> Iterator[list[str]]:
    """The way to each leaf of nested dictionaries, and what the leaf says."""
    if not isinstance(tree, dict):
        yield [" → ".join(above) or "—", tree if isinstance(tree, str) else as_code(tree)]
        return
    for column, branches in tree.items():
        for branch, below in branches.items():
            yield from paths(below, (*above, as_test(column, branch)))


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
