"""Versions A, B, C… of an exam: problems that take like work, each as a paper and a key."""

import re
import time
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from string import ascii_uppercase

from ...exercises.question import Question
from ...render.documents import Document
from ...render.page import Page, Paragraph
from ...reporter import counting
from ...wording import refusal, say, short
from ..assignments.assignment import Assignment, Working
from ..record import Record, kept
from . import paper

DRAWS = 20  # problems to choose from, for each version
MOST_SECONDS = 20  # after which the choice is made from those drawn so far


@dataclass(frozen=True)
class Version:
    questions: list[Question]  # numbered from 1, without those that are worth nothing
    points: paper.Points
    working: Working


def file_names(path: Path, n: int) -> dict[str, tuple[Path, Path]]:
    """By its letter, each version's paper and key."""
    if n > len(ascii_uppercase):
        raise refusal("Versions are lettered from A to Z, so there can be at most 26.")
    return {
        letter: (
            path.with_name(f"{path.stem}-{letter}{path.suffix}"),
            path.with_name(f"{path.stem}-{letter}-key{path.suffix}"),
        )
        for letter in ascii_uppercase[:n]
    }


def like_versions(
    assignment: Assignment, record: Record, draw: Callable[[str], list[Question]], n: int
) -> list[Version]:
    """Draw many problems, and keep the n that are most alike in size."""
    pool: dict[Hashable, Version] = {}
    started = time.monotonic()
    for attempt in counting(range(DRAWS * n), DRAWS * n, say("Drawing problems")):
        version = _version(assignment, record, draw(f"version {attempt}"))
        pool.setdefault(_content(version), version)
        if len(pool) >= n and (n == 1 or time.monotonic() - started > MOST_SECONDS):
            break
    if len(pool) < n:
        raise refusal(
            "{n} versions need different problems, but this assignment gave only {found}. "
            "Ask for fewer, use a larger table, or draw the questions with draft.random.",
            n=n,
            found=len(pool),
        )
    return _most_alike(list(pool.values()), n)


def _version(assignment: Assignment, record: Record, drawn: list[Question]) -> Version:
    working = assignment.working(drawn)
    function = assignment.function_after(drawn, Random(record.secret))
    asked = kept([*drawn, *filter(None, [function])], record.points)
    # On an exam paper, a gap in the numbers looks like a missing page.
    by_name = {f"q{number}": question for number, question in enumerate(asked, 1)}
    return Version(
        [replace(question, name=name) for name, question in by_name.items()],
        {name: record.points[question.name] for name, question in by_name.items()},
        {name: working.get(question.name, []) for name, question in by_name.items()},
    )


def _content(version: Version) -> Hashable:
    """The same rows in another order, or with their columns moved, make no new version."""
    exhibits = [exhibit for question in version.questions for exhibit in question.exhibits]
    tables = [exhibit.frame.sort_index(axis=1) for exhibit in exhibits]
    rows = [sorted(map(str, table.itertuples(index=False))) for table in tables]
    numbers = sorted(round(q.right[0], 3) for q in version.questions if q.kind == "number")
    words = sorted(q.prompt for q in version.questions) if not exhibits else []
    return repr([rows, [exhibit.shape for exhibit in exhibits], numbers, words])


def _sizes(version: Version) -> Counter[Hashable]:
    """What makes a problem longer or shorter to do by hand."""
    sizes = Counter[Hashable]()
    for question in version.questions:
        name = question.name
        for place, exhibit in enumerate(question.exhibits):
            sizes[name, place, "rows"] = len(exhibit.frame)
            sizes[name, place, "values"] = int(exhibit.frame.nunique().sum())
        if question.kind == "tree":
            sizes[name, "leaves"] = len(list(paper.paths(question.right[0])))
        if question.kind == "choice":
            sizes[name, "right options"] = len(question.right)
        sizes[name, "arithmetic"] = len(re.findall(r"\d\.\d", repr(Page(version.working[name]))))
    return sizes


def _most_alike(pool: list[Version], n: int) -> list[Version]:
    sizes = list(map(_sizes, pool))

    def gap(i: int, j: int) -> float:
        a, b = sizes[i], sizes[j]
        return sum(abs(a[what] - b[what]) / larger for what, larger in (a | b).items())

    places = range(len(pool))
    gaps = [[gap(i, j) for j in places] for i in places]
    groups = (sorted(places, key=gaps[centre].__getitem__)[:n] for centre in places)
    best = min(groups, key=lambda group: sum(gaps[i][j] for i in group for j in group))
    return [pool[i] for i in best]


def documents(record: Record, letter: str, version: Version) -> tuple[Document, Document]:
    """The paper and the key share a code, since every run has a version A."""
    title = say("{title}: version {letter}", title=record.title, letter=letter)
    code = record.derived(f"ticket {letter}")[:6]
    facts = Paragraph(say("{n} points · paper {code}", n=short(record.possible, 2), code=code))
    whose = Paragraph(say("Name: ________________  Student ID: ________________"))
    sheet = paper.sheet(version.questions, version.points)
    key = paper.key(version.questions, version.points, version.working)
    return (
        Document(title, [facts, whose, *sheet]),
        Document(say("Key: {title}", title=title), [facts, *key]),
    )
