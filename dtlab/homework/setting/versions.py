"""Versions A, B, C… of an exam: problems that take like work, each as a paper and a key."""

import re
import time
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean
from string import ascii_uppercase

from ...exercises.forms import as_code
from ...exercises.question import Question
from ...render.documents import Document
from ...render.page import Page, Paragraph
from ...reporter import counting
from ...wording import refusal, say, short
from ..assignments.assignment import Assignment, Working
from ..record import Record, kept
from . import paper

DRAWS = 20  # problems to choose from, for each version
MOST_SECONDS = 20  # after which drawing stops, once enough have trees of one size
OTHER_TREE = 100  # the gap between trees of two sizes: no other difference weighs as much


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
        in_a_hurry = n == 1 or time.monotonic() - started > MOST_SECONDS
        if in_a_hurry and max(Counter(map(_leaves, pool.values())).values()) >= n:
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


def _leaves(version: Version) -> tuple[int, ...]:
    return tuple(len(list(paper.paths(q.right[0]))) for q in version.questions if q.kind == "tree")


def _sizes(version: Version) -> Counter[Hashable]:
    """What makes a problem longer or shorter to do by hand."""
    sizes = Counter[Hashable]({"leaves": sum(_leaves(version))})
    for question in version.questions:
        name = question.name
        for place, exhibit in enumerate(question.exhibits):
            sizes[name, place, "rows"] = len(exhibit.frame)
            sizes[name, place, "values"] = int(exhibit.frame.nunique().sum())
        if question.kind == "choice":
            sizes[name, "right options"] = len(question.right)
        sizes[name, "arithmetic"] = len(re.findall(r"\d\.\d", repr(Page(version.working[name]))))
    return sizes


def _copyable(one: Version, other: Version) -> float:
    """The share of the questions on which a neighbour's answer would be right."""
    pairs = zip(one.questions, other.questions, strict=True)
    return fmean(as_code(a.right[0]) == as_code(b.right[0]) for a, b in pairs)


def _most_alike(pool: list[Version], n: int) -> list[Version]:
    """Alike in size, but not in their answers, as samples of one small table tend to be."""
    sizes, places = list(map(_sizes, pool)), range(len(pool))
    leaves = list(map(_leaves, pool))

    @cache
    def gap(i: int, j: int) -> float:
        a, b = sizes[i], sizes[j]
        unlike = sum(abs(a[what] - b[what]) / larger for what, larger in (a | b).items())
        return unlike + _copyable(pool[i], pool[j]) + OTHER_TREE * (leaves[i] != leaves[j])

    def around(centre: int) -> list[int]:
        return sorted(places, key=lambda i: (i != centre, gap(centre, i)))[:n]

    def spread(group: list[int]) -> float:
        return sum(gap(i, j) for i, j in combinations(group, 2))

    return [pool[i] for i in min(map(around, places), key=spread)]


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
