"""Every written answer on one page, question by question, beside its student's table and key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from pathlib import Path

from ...exercises.forms import as_code
from ...render.page import Block, Bold, Fold, Paragraph, Table, Verdict, Words
from ...render.shell import html_file
from ...wording import say, short
from ..blocks import exhibit_blocks, heading, html, right_answer
from ..marking.collecting import Submission
from ..marking.essays import Essay
from ..marking.results import Result, shown
from ..record import Record
from .feedback import SIGNS


@dataclass(frozen=True)
class Answer:
    id: str
    name: str  # of its question
    attempt: Result

    @property
    def file(self) -> Submission:
        return self.attempt.files[0]

    @property
    def essay(self) -> Essay:
        """Of work that an earlier release marked, only the text is known."""
        return self.file.essays.get(self.name) or Essay(self.file.marks[self.name].answer)

    @property
    def earned(self) -> float | None:
        return self.attempt.earned(self.name)


def written_page(
    record: Record, answers: Sequence[Answer], places: Mapping[str, Path], names: bool
) -> bytes:
    """`places` has the workbook that holds each answer's row."""
    advice = say(
        "Give each mark in the workbook, on the row with the answer's ID. Save it, and run "
        "dtlab grade again. Blank answers have 0, and are not shown."
    )
    hidden = "" if names else say("To see whose each answer is, add --names.")
    parts = [html(Paragraph([advice, " ", hidden]))]
    asked = {question.name: question for question in record.questions(record.students[0])}
    for name, group in groupby(answers, lambda answer: answer.name):
        title = f"{heading(asked[name], record.points[name])} · {asked[name].topic}"
        parts.append(f"<h2>{escape(title)}</h2>")
        parts += [_article(record, answer, places.get(answer.id), names) for answer in group]
    title = say("Written answers: {title}", title=record.title)
    page = html_file(title, "homework/written.css", "homework/written.html", body="\n".join(parts))
    return page.encode("utf-8", errors="replace")


def _article(record: Record, answer: Answer, place: Path | None, names: bool) -> str:
    from ...render.prose import students_html  # nbconvert takes a second to load

    attempt, essay = answer.attempt, answer.essay
    facts = [f"{shown(answer.earned)} / {short(record.points[answer.name], 2)}"]
    facts += [place.name] if place else []
    facts += [attempt.student.title, answer.file.name] if names else []
    question = next(q for q in attempt.student.questions if q.name == answer.name)
    above = f'<p class="asked">{escape(question.prompt)}</p>'
    below: list[Block] = []
    if not essay.markdown:
        below.append(Verdict(say("Its place in the notebook was not found."), "wrong"))
    elif {"*", "$", "_"} & {*essay.markdown}:  # Markdown shows 2*3*4 as 234
        below.append(Fold(say("As it was typed"), [*map(Paragraph, essay.markdown.splitlines())]))
    if (row := attempt.adjustments.get(answer.name)) and row.comment:
        below.append(Verdict([Bold(say("Your comment:")), " ", row.comment]))
    return (
        f'<article id="{answer.id}"><header><b>{answer.id}</b> · {escape(" · ".join(facts))}'
        f'</header><div>{above}<div class="answer">{students_html(essay.markdown, essay.pictures)}'
        f"</div>{html(*below)}</div><aside>{html(*_key(record, answer))}</aside></article>"
    )


def _key(record: Record, answer: Answer) -> list[Block]:
    """With the questions before it, on whose answers the student may have built."""
    questions = record.questions(answer.attempt.student)
    at = [question.name for question in questions].index(answer.name)
    blocks: list[Block] = []
    if model := questions[at].right[0]:
        blocks.append(Verdict([Bold(say("A model answer:")), " ", model], "right"))
    if working := questions[at].given.get("working"):
        blocks.append(Paragraph(working))
    blocks += [block for question in questions[: at + 1] for block in exhibit_blocks(question)]
    rows: list[list[Words]] = []
    for question in (q for q in questions[:at] if q.kind != "written"):
        mark = answer.attempt.marks[question.name]
        typed = as_code(mark.value) if isinstance(mark.value, dict) else mark.answer  # a whole tree
        theirs = f"{SIGNS[mark.outcome]} {typed}"
        rows.append([question.name[1:], question.topic, right_answer(question), theirs])
    header = [say("no."), say("topic"), say("the key"), say("their answer")]
    return [*blocks, Table(header, rows)] if rows else blocks
