"""Which exercises are done, lesson by lesson."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..data import memory
from ..data.bundled import lessons_for
from ..render.page import Bar, Block, Page, Paragraph, Table, Verdict, Words
from ..wording import language, say
from .finding import exercises_of, own_names

SIGNS = {"right": "✓", "tried": "✗"}


@dataclass(frozen=True, repr=False, eq=False)
class Progress(Page):
    done: list[str]


def progress() -> Progress:
    """Show which exercises you have got right, in the course that is in this folder."""
    record, own = memory.recall("exercises"), own_names()
    rows: list[list[Words]] = []
    every: list[str] = []
    for number, lesson in _lessons().items():
        if not (names := list(exercises_of(number, own))):
            continue
        right = sum(record.get(name) == "right" for name in names)
        marks = "\u2003".join(f"{SIGNS.get(record.get(n, ''), '○')}\u00a0{n}" for n in names)
        rows.append([_title(lesson), Bar(right / len(names)), f"{right} / {len(names)}", marks])
        every += names
    done = [name for name in every if record.get(name) == "right"]
    news = say("Exercises done: {done} of {n}.", done=len(done), n=len(every))
    if left := [name for name in every if name not in done]:
        news += " " + say("The first that is not done is {name}.", name=left[0])
    blocks: list[Block] = [
        Verdict(news),
        Table([say("lesson"), "", say("done"), say("✓ right, ✗ not yet, ○ not tried")], rows),
    ]
    if not memory.in_a_course():
        blocks.append(Paragraph(say("There are no lessons in this folder. Run this in a lesson.")))
    elif not memory.is_lasting():
        words = say(
            "{file} cannot be written here, so new progress will not last.", file=memory.FILE
        )
        blocks.append(Paragraph(words))
    return Progress(blocks, done)


def note_attempt(exercise: str, right: bool) -> None:
    """Once right, always done: trying a wrong answer on purpose takes nothing away."""
    if memory.in_a_course() and memory.recall("exercises").get(exercise) != "right":
        memory.keep("exercises", exercise, "right" if right else "tried")


def _lessons() -> dict[int, Path]:
    """dtlab's own, and any that the teacher has added to this folder."""
    added = sorted(Path().glob(memory.LESSONS), reverse=True)
    found = {int(path.name[:2]): path for path in (*added, *lessons_for(Path(), language()))}
    return dict(sorted(found.items()))


def _title(lesson: Path) -> str:
    with suppress(ValueError, LookupError, TypeError):
        opening = json.loads(lesson.read_bytes())["cells"][0]["source"]
        return "".join(opening).splitlines()[0].removeprefix("# ")
    return lesson.stem
