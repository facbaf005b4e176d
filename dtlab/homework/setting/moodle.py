"""A bank of Moodle cloze questions, one for each variant, so that students need no Python."""

import re
from collections.abc import Iterator
from html import escape
from itertools import combinations_with_replacement
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...exercises.judging import roundings, slips_behind
from ...exercises.question import Question
from ...exercises.slips import any_of, slip_named
from ...render.page import Block, Bold, Paragraph
from ...render.style import printable
from ...wording import label, refusal, say
from ..assignments.assignment import Assignment
from ..blocks import exhibit_blocks, html, precision, right_answer, solution
from ..record import kept

Answer = tuple[str, str, str]  # its credit, its text and its feedback
SCALES = (1, 2, 4, 10, 100)  # a gap's weight must be a whole number


def fits_a_gap(question: Question) -> bool:
    """A gap holds a list of right answers. A rule, a program or an essay does not fit in one."""
    return question.kind == "choice" or (question.kind == "number" and not question.puzzle)


def question_bank(
    assignment: Assignment, variants: list[list[Question]], points: dict[str, float]
) -> bytes:
    worth = {q.name: points[q.name] for q in variants[0] if fits_a_gap(q) and points[q.name]}
    if not worth:
        raise refusal("Moodle takes numbers and choices, and this assignment has none.")
    whole = (s for s in SCALES if all(abs(p * s - round(p * s)) < 1e-9 for p in worth.values()))
    scale, quiz = next(whole, SCALES[-1]), Element("quiz")
    category = SubElement(quiz, "question", type="category")
    _text(SubElement(category, "category"), f"dtlab/{assignment.title.replace('/', '//')}")
    for n, questions in enumerate(variants, 1):
        working, asked, solved = assignment.working(questions), [], list[Block]()
        for number, question in enumerate(kept(questions, worth), 1):
            shown = exhibit_blocks(question)
            asked.append(_html(*shown, Paragraph([Bold(f"{number}."), " ", question.prompt])))
            asked.append(f"<p>{_gap(question, max(1, round(worth[question.name] * scale)))}</p>")
            solved.append(Paragraph([Bold(f"{number}."), " ", right_answer(question)]))
            solved += solution(question, working)
        cloze = SubElement(quiz, "question", type="cloze")
        _text(SubElement(cloze, "name"), f"{assignment.title} {n:03}")
        opening = _html(Paragraph(precision(questions)))
        _text(SubElement(cloze, "questiontext", format="html"), "\n".join([opening, *asked]))
        _text(SubElement(cloze, "generalfeedback", format="html"), _html(*solved))
    indent(quiz)
    return tostring(quiz, encoding="UTF-8", xml_declaration=True)


def _text(parent: Element, text: str) -> None:
    SubElement(parent, "text").text = "\n".join(map(printable, text.splitlines()))


def _html(*blocks: Block) -> str:
    """A brace could start a gap, and a dollar or a backslash one of Moodle's formulas."""
    return re.sub(r"[{$\\]", lambda found: f"&#{ord(found[0])};", html(*blocks))


def _gap(question: Question, weight: int) -> str:
    is_number = question.kind == "number"
    answers = _numbers(question) if is_number else _options(question)
    parts = [f"{credit}{_safe(text)}#{_safe(words)}" for credit, text, words in answers]
    kind = "NUMERICAL" if is_number else "MULTICHOICE"
    return f"{{{weight}:{kind}:{'~'.join(part.removesuffix('#') for part in parts)}}}"


def _safe(text: str) -> str:
    """Moodle decodes a gap's text once, and then shows it as HTML.

    It has no sure escape for a tilde or a backslash, so their full-width forms stand in.
    """
    text = escape(escape(printable(text), quote=False), quote=False)
    text = text.replace("~", "～").replace("\\", "＼")
    return re.sub("[}#]", r"\\\g<0>", text)


def _numbers(question: Question) -> Iterator[Answer]:
    """The first answer that fits wins: the right ones, then those that the most slips lead to."""
    for right in question.right:
        yield "=", _range(right, question.within), say("✓ Right.")
        for near in _far_roundings(question, right):
            yield "=", _range(near, 0), say("✓ Right.")
    wrongs = sorted({wrong for _, wrong in question.slips})
    for near in sorted({near for wrong in wrongs for near in _far_roundings(question, wrong)}):
        yield "%0%", _range(near, 0), _advice(slips_behind(question, near))
    for low, high in sorted(combinations_with_replacement(wrongs, 2), key=lambda p: p[0] - p[1]):
        if (overlap := question.within - (high - low) / 2) >= 0:
            slips = [slip for slip, wrong in question.slips if low <= wrong <= high]
            yield "%0%", _range((low + high) / 2, overlap), _advice(slips)
    yield "%0%", "*", say("✗ Not yet.")


def _range(value: float, within: float) -> str:
    return f"{value:.15g}:{within:.12g}"


def _far_roundings(question: Question, value: float) -> list[float]:
    """Those that dtlab's own marking accepts, and that the tolerance does not take in."""
    accepted = roundings(value, question.within) if question.rounded else []
    return [near for near in accepted if abs(near - value) > question.within]


def _options(question: Question) -> Iterator[Answer]:
    for option in question.form["options"]:
        if option in question.right:
            yield "=", label(option), say("✓ Right.")
        else:
            yield "%0%", label(option), _advice(slips_behind(question, option))


def _advice(slips: list[str]) -> str:
    return str(slip_named(any_of(slips))) if slips else ""
