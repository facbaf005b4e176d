"""Every written answer on one page, question by question, for the teacher to read and mark."""

from collections.abc import Sequence

from ...render.page import Block, Bold, Heading, Paragraph, Verdict
from ...wording import say, short
from ..blocks import heading, report
from ..marking.results import Result, shown
from ..record import Record

FILE = "written.html"


def written_page(record: Record, results: Sequence[Result]) -> bytes | None:
    """None if the assignment asks for no written answer."""
    names = [q.name for q in record.questions(record.students[0]) if q.kind == "written"]
    if not names:
        return None
    advice = say("Give each mark in adjustments.csv. The start of its row is beside each name.")
    blocks: list[Block] = [Paragraph(advice)]
    for name in names:
        said = None
        for result in (result for result in results if result.marks):
            [question] = (q for q in result.student.questions if q.name == name)
            if said is None:
                blocks.append(Heading(heading(question, record.points[name])))
            if said != (said := (question.prompt, question.right[0])):  # they may be each one's own
                blocks.append(Verdict([Bold(question.prompt), " ", question.right[0]]))
            mark = f"{shown(result.earned(name))} / {short(record.points[name], 2)}"
            row = f"{result.student.id},{name},"
            blocks.append(Paragraph([Bold(result.student.title), f" · {mark} · {row}"]))
            found = result.marks[name]
            lines = found.answer.splitlines() or [f"({found.comment or say('No answer.')})"]
            blocks += [Paragraph(f"\u2003{line}") for line in lines if line.strip()]
    return report(say("Written answers: {title}", title=record.title), blocks)
