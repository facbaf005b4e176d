"""The pieces of a problem that notebooks, paper and practice all show, and a page to hold them."""

from collections.abc import Iterable
from html import escape
from typing import Any

from ..exercises.forms import as_code, example_call
from ..exercises.question import Exhibit, Question
from ..render.page import Block, Heading, Page, Paragraph, Table, Verdict
from ..render.shell import html_file
from ..render.svg import draw
from ..wording import label, listing, say, short
from .assignments.assignment import Working
from .puzzles import solves
from .record import Record, Student


def addressed(record: Record, student: Student) -> Block:
    facts = {"student": student.title, "n": short(record.possible, 2), "ticket": student.ticket}
    return Paragraph(say("For {student} · {n} points · {ticket}", **facts))


def precision(questions: list[Question]) -> str:
    if any(code == "natural_log" for question in questions for code, _ in question.slips):
        return say("Use base-2 logarithms, and give three decimals.")
    return say("Give three decimals.")


def exhibit_blocks(question: Question) -> list[Block]:
    return [block for exhibit in question.exhibits for block in _shown(exhibit)]


def _shown(exhibit: Exhibit) -> list[Block]:
    words: list[Block] = [Heading(exhibit.title)] if exhibit.title else []
    words.append(Paragraph(exhibit.text))
    if exhibit.table is None or exhibit.grown:
        return [*words, draw(exhibit.tree)]
    rows = enumerate(zip(*exhibit.table.values(), strict=True), 1)
    cells = [[str(number), *map(label, row)] for number, row in rows]
    return [*words, Table([say("row no."), *exhibit.table], cells)]


def heading(question: Question, points: float | None = None) -> str:
    name = say("Question {n}", n=question.name[1:])
    if points is None:
        return name
    if points == 1:
        return say("{question} (1 point)", question=name)
    return say("{question} ({n} points)", question=name, n=short(points, 2))


def prompt(question: Question) -> str:
    if question.kind == "choice" and not question.puzzle:
        options = " / ".join(map(label, question.form["options"]))
        return say("{question} ({options})", question=question.prompt, options=options)
    if question.kind != "function":
        return question.prompt
    return say(
        "{task} Do not use dtlab. For example, {call} gives {result}.",
        task=question.prompt,
        call=example_call(question.form),
        result=short(question.form["gives"]),
    )


def right_answer(question: Question) -> str:
    if question.kind == "function":
        return ""
    shown = listing(map(_as_words, question.right), 20)
    if question.puzzle and question.kind != "choice":
        return say("for example, {answer}", answer=shown)
    return shown if len(question.right) == 1 else say("any of {answers}", answers=shown)


def solution(question: Question, working: Working) -> list[Block]:
    blocks = list(working.get(question.name, []))
    if question.puzzle:
        blocks.append(Verdict(solves(question.puzzle, question.right[0])[1]))
    return blocks


def _as_words(value: Any) -> str:
    return value if isinstance(value, str) else as_code(value)


def html(*blocks: Block) -> str:
    return Page(blocks).to_html(unfold=True)


def section(title: str, parts: Iterable[str]) -> str:
    return "\n".join([f"<section><h1>{escape(title)}</h1>", *parts, "</section>"])


def report(title: str, blocks: Iterable[Block]) -> bytes:
    """A document of one section."""
    return document(title, [section(title, [html(*blocks)])])


def document(title: str, sections: Iterable[str]) -> bytes:
    page = html_file(title, "homework/homework.css", body="\n".join(sections))
    return page.encode("utf-8", errors="replace")
