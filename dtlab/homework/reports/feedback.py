"""The page that goes back to a student. It names no other student."""

import re

from ...exercises.forms import as_code
from ...exercises.judging import Mark
from ...render.page import Block, Bold, Heading, Paragraph, Verdict, Words
from ...wording import say, short, speaking
from ..blocks import exhibit_blocks, heading, prompt, report, right_answer
from ..marking.adjustments import TOTAL
from ..marking.marks import remark
from ..marking.results import MISSING, UNCLEAR, UNREADABLE, Result, shown
from ..marking.typed import NOT_RUN
from ..record import Record

SIGNS = {"right": "✓", "follows": "✓", "part": "◐", "wrong": "✗", "blank": "✗", "unchecked": "?"}


def feedback_page(record: Record, result: Result) -> bytes:
    with speaking((record := record.seen_by(result.student)).lang):
        return report(say("Feedback: {title}", title=record.title), _blocks(record, result))


def feedback_blocks(record: Record, result: Result) -> list[Block]:
    with speaking((record := record.seen_by(result.student)).lang):
        return _blocks(record, result)


def shows_other_total(page: bytes, record: Record, result: Result) -> bool:
    """Has the mark changed since this page was written?"""
    with speaking(record.seen_by(result.student).lang):
        sentence = say("{total} out of {possible}.", total="NUMBER", possible="NUMBER")
    found = re.search(re.escape(sentence).replace("NUMBER", r"([\d.]*\d)").encode(), page)
    now = (shown(result.total).encode(), short(record.possible, 2).encode())
    return bool(found and found.groups() != now)


def _blocks(record: Record, result: Result) -> list[Block]:
    blocks: list[Block] = [Paragraph(result.student.title), Verdict(_overall(record, result))]
    for name in [TOTAL] if result.marks else result.adjustments:
        blocks += _from_the_teacher(result, name)
    for question in record.questions(result.student) if result.marks else []:
        mark, earned = result.marks[question.name], result.earned(question.name)
        blocks += exhibit_blocks(question)
        unmarked = say("not marked yet") if question.kind == "written" else say("not checked")
        score = unmarked if earned is None else short(earned, 2)
        worth = short(record.points[question.name], 2)
        blocks += [
            Heading(f"{SIGNS[mark.outcome]} {heading(question)} · {score} / {worth}"),
            Paragraph(prompt(question)),
        ]
        answers: list[Words] = []
        if mark.answer and question.kind == "written":
            blocks.append(Paragraph(Bold(say("Your answer:"))))
            blocks += map(Paragraph, mark.answer.splitlines())
        elif mark.answer or mark.outcome == "blank":
            answers += [say("Your answer:"), " ", Bold(_shown(mark) or "—"), "\u2003"]
        if mark.outcome != "right" and right_answer(question):
            lead = say("A model answer:") if question.kind == "written" else say("Right answer:")
            answers += [lead, " ", Bold(right_answer(question))]
        blocks += [Paragraph(answers), *said_about(mark), *_from_the_teacher(result, question.name)]
    return blocks


def said_about(mark: Mark) -> list[Block]:
    name, words = remark(mark)
    if name:
        return [Verdict([Bold(say("{mistake}.", mistake=name)), " ", words])]
    return [Paragraph(words)] if words else []


def _from_the_teacher(result: Result, name: str) -> list[Block]:
    if name not in result.adjustments:
        return []
    adjustment = result.adjustments[name]
    if adjustment.mark is None:
        return [Verdict([Bold(say("Your teacher writes:")), " ", adjustment.comment])]
    return [Verdict([Bold(say("Your teacher set this mark.")), " ", adjustment.comment])]


def _shown(mark: Mark) -> str:
    if isinstance(mark.value, str):
        return mark.value
    if isinstance(mark.value, list | int | dict):
        return as_code(mark.value)
    is_sum = isinstance(mark.value, float) and mark.answer.strip("-0123456789.'")
    return f"{mark.answer} = {short(mark.value)}" if is_sum else mark.answer


def _overall(record: Record, result: Result) -> Words:
    troubles = {
        MISSING: say("No notebook of yours counts. If you handed one in, tell your teacher."),
        UNREADABLE: say(
            "Your file could not be read, or is not this assignment. Hand in the saved .ipynb file."
        ),
        UNCLEAR: say("It is not certain that this file is yours. Talk to your teacher."),
    }
    if any(file.is_handout for file in result.files):
        troubles[UNREADABLE] = say(
            "You handed in handout.ipynb. Run it, and hand in the notebook that it writes for you."
        )
    words: list[Words] = []
    if result.total is not None:
        facts = {"total": short(result.total, 2), "possible": short(record.possible, 2)}
        words += [Bold(say("{total} out of {possible}.", **facts)), " "]
    if result.lost:
        facts = {"sum": short(result.sum, 2), "lost": short(result.lost, 2)}
        words += [say("Your answers earned {sum}, less {lost} for being late.", **facts), " "]
    if result.unchecked:
        words += [say("Answers marked ? could not be checked, and are not counted."), " "]
    if result.status == NOT_RUN:
        words += [say("Restart the kernel, run all cells, save, and ask to hand in again."), " "]
    if sum(bool(file.marks) for file in result.files) > 1:
        words += [
            say("You handed in more than one file. This one counts: {file}", file=result.file)
        ]
    return [*words, troubles.get(result.trouble, "")]
