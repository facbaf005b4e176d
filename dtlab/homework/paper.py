"""A student's problem and its key, to print."""

from html import escape

from ..render.page import Bold, Heading, Paragraph, Table, Words
from ..wording import say, short
from .asking import Working
from .blocks import addressed, exhibit_blocks, heading, precision, prompt, right_answer, solution
from .document import html, section
from .forms import as_code
from .mistakes import describe
from .problem import Question
from .record import Record, Student

MOST_SLIPS = 3


def sheet(record: Record, student: Student) -> str:
    rules = [precision(student.questions), " ", say("Show your working.")]
    parts = [html(addressed(record, student), Paragraph(rules))]
    for question in record.questions(student):
        is_code = question.kind == "function"
        height = 75 if is_code else 14 + 7 * min(record.points[question.name], 4)
        line = "" if is_code else escape(say("Answer:")) + " " + "_" * 24
        room = f'<div class="room" style="height:{height}mm">{line}</div>'
        parts += [_exhibit(question), _whole(_asked(record, question) + room)]
    return section(record.title, parts)


def key(record: Record, student: Student, working: Working) -> str:
    """The answers at a glance, for marking a pile; then each question with its working."""
    rows: list[list[Words]] = [
        [q.name[1:], q.topic, Bold(right_answer(q)), short(record.points[q.name], 2), _slips(q)]
        for q in student.questions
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
    return section(say("Key: {title}", title=record.title), parts)


def _whole(inner: str) -> str:
    return f'<div class="whole">{inner}</div>'


def _exhibit(question: Question) -> str:
    return _whole(html(*exhibit_blocks(question.exhibit))) if question.exhibit else ""


def _asked(record: Record, question: Question) -> str:
    title = heading(question, record.points[question.name])
    return html(Heading(title), Paragraph(prompt(question)))


def _slips(question: Question) -> str:
    slips = question.mistakes[:MOST_SLIPS]
    return " · ".join(f"{describe(code).name} → {as_code(value)}" for code, value in slips)
