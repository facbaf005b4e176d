"""The class at a glance: what to teach again, and whose work needs a person to look at it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, median

from ...exercises.question import Question
from ...exercises.slips import slip_named
from ...render.chart import Chart
from ...render.page import Block, Heading, Paragraph, Table, Verdict
from ...render.shapes import Box, Scene, Shape, Text
from ...render.style import GRID, PALETTE, PAPER, text_width
from ...render.svg import Picture
from ...wording import excerpt, listing, say, short
from ..blocks import report
from ..marking.lookalikes import Lookalike
from ..marking.markbook import MarkBook
from ..marking.marks import AWAITING
from ..marking.results import GRADED, MISSING, UNCLEAR, Result, shown
from ..marking.standing import passed_over
from ..record import Record
from .grade_sheet import note

MOST_MISTAKES = 10
BINS = 10


def summary_page(
    record: Record, book: MarkBook, results: list[Result], lookalikes: list[Lookalike]
) -> bytes:
    marked = [result for result in results if result.marks and result.trouble != UNCLEAR]
    facts = {"n": len(results), "graded": sum(result.status == GRADED for result in results)}
    blocks: list[Block] = [Verdict(say("Students: {n}. Fully graded: {graded}.", **facts))]
    blocks += _totals(record, results) + _hardest(record, marked) + _commonest(record, marked)
    blocks += _to_look_at(results, book) + _late_or_adjusted(results)
    blocks += _fitting_others(lookalikes)
    return report(say("Class summary: {title}", title=record.title), blocks)


def _totals(record: Record, results: list[Result]) -> list[Block]:
    """Until written work is marked, only those who left it blank have a total. So leave it out."""
    unread = _unread(results)
    totals = [result.total or 0 for result in results if result.is_settled]
    if unread:
        counted = (r for r in results if r.marks and not r.trouble and {*r.unchecked} <= {*unread})
        totals = [r.sum - sum(r.earned(name) or 0 for name in unread) for r in counted]
    possible = record.possible - sum(record.points[name] for name in unread)
    if not totals or not possible:
        return []
    step = possible / BINS
    counts = Counter(min(int(total / step + 1e-9), BINS - 1) for total in totals)
    y = (say("students"), (0, max(*counts.values(), 5) * 1.25))
    chart = Chart((say("total points"), (0, possible)), y, (620, 240))
    for place, n in sorted(counts.items()):
        chart.area((place * step, (place + 1) * step), (0, n), PALETTE[1], PAPER)
        chart.note(((place + 0.5) * step, n), str(n))
    facts = {"mean": fmean(totals), "median": median(totals), "most": possible}
    words = say(
        "Mean {mean} and median {median}, out of {most}.",
        **{name: short(value, 1) for name, value in facts.items()},
    )
    whose = say("That is for {n} of the {all} students.", n=len(totals), all=len(results))
    if unread:
        whose += " " + say(
            "It leaves out {names}, which you have yet to mark.", names=listing(unread)
        )
    return [Heading(say("Totals")), Paragraph(f"{words} {whose}"), chart.picture(words)]


def _unread(results: list[Result]) -> list[str]:
    """The written questions that some student still has no mark for."""
    names = (
        q.name
        for r in results
        for q in r.student.questions
        if q.kind == "written" and q.name in r.unchecked
    )
    return list(dict.fromkeys(names))


def _hardest(record: Record, marked: list[Result]) -> list[Block]:
    bars, unread = [], _unread(marked)
    for question in record.questions(min(record.students, key=lambda student: student.lang)):
        shares = [s for r in marked if (s := _own_share(r, question.name)) is not None]
        if shares and question.name not in unread:
            mean = fmean(shares)
            bars.append((f"{question.name}  {question.topic}", mean, f"{mean:.0%}"))
    if not bars:
        return []
    return [
        Heading(say("The hardest questions")),
        Paragraph(say("The share of the points earned, among the answers that were checked.")),
        _bars(sorted(bars, key=lambda bar: bar[1]), PALETTE[1]),
    ]


def _own_share(result: Result, name: str) -> float | None:
    """As dtlab marked it, if it could. A question stays hard when all are given its marks."""
    mark = result.files[0].marks.get(name) if result.files else None
    return result.marks[name].share if mark is None or mark.share is None else mark.share


def _commonest(record: Record, marked: list[Result]) -> list[Block]:
    wording: dict[object, str] = {}  # for each slip, the first, and in the teacher's language
    made = []
    for result in sorted(marked, key=lambda r: r.student.lang not in ("", record.lang)):
        slips = (_slip_made(result, q) for q in record.questions(result.student))
        made.append({wording.setdefault(slip, words): None for slip, words in slips if words})
    counts = Counter(code for codes in made for code in codes).most_common(MOST_MISTAKES)
    heading = Heading(say("The commonest mistakes"))
    if not counts:
        return [heading, Paragraph(say("None was found."))]
    bars = [(slip_named(code).name or excerpt(code), n / len(marked), str(n)) for code, n in counts]
    about = say("How many of the {n} marked students made each one.", n=len(marked))
    advice = Table(
        [say("mistake"), say("what they were told")],
        [[slip_named(c).name or "—", slip_named(c).advice] for c, _ in counts],
    )
    return [heading, Paragraph(about), _bars(bars, PALETTE[5]), advice]


def _slip_made(result: Result, question: Question) -> tuple[object, str]:
    """What tells it from other slips, and its code or words."""
    slip, advice = result.marks[question.name].slip, question.given.get("advice", [])
    if not slip or slip_named(slip).name:
        return slip, slip
    if slip in advice:
        return (question.name, advice.index(slip)), slip
    if all(slip != known for known, _ in question.slips):  # the student was told of several
        return None, say("An answer that fits more than one mistake")
    return slip, slip


def _to_look_at(results: Sequence[Result], book: MarkBook) -> list[Block]:
    """Written answers may be everyone's, and have a page of their own."""
    to_read = [r for r in results if {*r.unchecked.values()} == {AWAITING} and not r.trouble]
    odd = [r for r in results if r.is_waiting or (r.notes and not r.adjustments)]
    blocks = _listed(result for result in odd if result not in to_read)
    if to_read:
        n = sum(result.status == AWAITING for result in results)
        blocks.append(Paragraph(say("Students whose answers await your mark: {n}.", n=n)))
    if absent := [result.student.title for result in results if result.status == MISSING]:
        blocks.append(Paragraph(say("Not handed in: {names}", names=listing(absent, len(absent)))))
    blocks += map(Paragraph, passed_over(book, most=1000))
    return [Heading(say("To look at")), *blocks] if blocks else []


def _late_or_adjusted(results: Sequence[Result]) -> list[Block]:
    table = _listed(r for r in results if r.penalty is not None or r.adjustments)
    return [Heading(say("Late work, and your own marks")), *table] if table else []


def _listed(results: Iterable[Result]) -> list[Block]:
    rows = [[r.student.title, r.file, shown(r.total), note(r)] for r in results]
    header = [say("student"), say("file"), say("total points"), say("what happened")]
    return [Table(header, rows)] if rows else []


def _fitting_others(lookalikes: list[Lookalike]) -> list[Block]:
    heading = Heading(say("Work that is like another student's"))
    if not lookalikes:
        return [heading, Paragraph(say("None was found."))]
    rows = [
        [
            listing([result.student.title for result in found.results], 40),
            listing([other.title for other in found.others], 3) or say("one another"),
            found.evidence,
        ]
        for found in lookalikes
    ]
    header = [say("student"), say("is like"), say("in what")]
    caution = say("This is a reason to ask, not proof. No mark was changed because of it.")
    return [heading, Table(header, rows), Paragraph(caution)]


def _bars(bars: list[tuple[str, float, str]], colour: str) -> Picture:
    """Each bar has a name, a length from 0 to 1, and its value in words."""
    left, length, pitch = 16 + max(text_width(name, 14) for name, _, _ in bars), 340, 25
    shapes: list[Shape] = []
    for i, (name, share, value) in enumerate(bars):
        top = 8 + i * pitch
        shapes += [
            Text(4, top + 13, name, anchor="start"),
            Box(left, top, length, 17, GRID),
            Box(left, top, length * share, 17, colour),
            Text(left + length + 8, top + 13, value, anchor="start"),
        ]
    scene = Scene(left + length + 56, 10 + pitch * len(bars), tuple(shapes))
    return Picture(scene, "; ".join(f"{name}: {value}" for name, _, value in bars))
