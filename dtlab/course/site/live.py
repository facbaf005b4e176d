"""Put into a lesson's page what its script needs: recorded views, and verdicts on answers."""

import json
import re
from contextlib import chdir
from html import escape
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

from ...core.from_dict import tree_from_dict
from ...data.own_code import naming_lines
from ...exercises.finding import OWN_FILE, find_exercise
from ...exercises.question import Question
from ...render.guess import guess_name
from ...render.svg import draw
from ...wording import say, short
from ..proofreading import CHECK
from .elsewhere import link_to
from .running_lessons import Recordings
from .verdicts import verdicts_on

ONLY_A_BLANK = re.compile(r"\s*\w+ *= *\.\.\. *\s*")
PLOTS = re.compile(r"\bplt\.|to_graphviz\(")
A_PLAIN_NUMBER = re.compile(r"= *-?[\d.]+\s*\Z")
# Code that a class need not see projected: it imports, opens an explorer, awaits an answer,
# or only names what is shown under it.
UNSPOKEN = re.compile(
    r"import |from |\w+ = \.\.\.$|(\w+ = )?(dtlab\.)?(set_language\(|explore\.|check\()"
    r"|\w+$|(dtlab\.)?(show|after_guess)\(\w+\)$"
)


class Exercise(NamedTuple):
    name: str
    cell: Tag
    starter: str  # the code above its check


def add_recordings(cells: list[Tag], recordings: Recordings, notebook: str) -> set[str]:
    """Gives the exercises that are answered in an explorer."""
    answered = set()
    for place, cell in enumerate(cells):
        stills, made = cell.select(".still"), recordings.get(place, [])
        # Stored outputs may be older than the code, and then there is no telling which is which.
        for still, recording in zip(stills, made, strict=True) if len(stills) == len(made) else ():
            if recording:
                note = (
                    recording["note"] and f"{escape(recording['note'])} {link_to(notebook, cell)}"
                )
                still["data-recording"] = json.dumps(recording | {"note": note}, ensure_ascii=False)
                answered |= {recording["exercise"]} if "exercise" in recording else set()
            elif still.figcaption:
                still.figcaption.string = say("A still picture. This explorer needs JupyterLab.")
    return answered


def find_exercises(cells: list[Tag], code: list[NotebookNode]) -> list[Exercise]:
    checks = [CHECK.search(stored.source) for stored in code]
    return [
        Exercise(check[1], cell, check.string[: check.start()])
        for cell, check in zip(cells, checks, strict=True)
        if check
    ]


def add_verdicts(exercises: list[Exercise], answered: set[str], folder: Path) -> set[str]:
    """Gives the exercises that the page can mark, which include those `answered` in explorers."""
    marked = set()
    for name, cell, starter in exercises:
        if not cell.select(".blank"):
            continue
        with chdir(folder), naming_lines(OWN_FILE):  # a teacher's own exercises lie there
            verdicts = verdicts_on(question := find_exercise(name))
        _work_out_solution(cell, question)
        if verdicts:
            cell["data-exercise"] = json.dumps({"name": name, **verdicts}, ensure_ascii=False)
        elif name in answered:
            cell["data-answered"] = name
        else:
            continue
        marked.add(name)
        if ONLY_A_BLANK.fullmatch(starter):
            _hide_code(cell, "blank")
    return marked


def _work_out_solution(cell: Tag, question: Question) -> None:
    """A solution is Python, which a reader of the site cannot run. Show what it comes to."""
    below = takewhile(lambda other: "markdown" in other["class"], cell.find_next_siblings("div"))
    folded = next(filter(None, (text.select("details pre") for text in below)), None)
    if not folded:
        return
    tree = tree_from_dict(question.right[0]) if question.kind == "tree" else None
    if tree := question.given.get("drawn") or tree:
        picture = f'<div class="drawn">{draw(tree)._repr_html_()}</div>'
        listing = folded[-1].find_parent(class_="highlight") or folded[-1]
        listing.insert_before(BeautifulSoup(picture, "html.parser"))
    elif question.kind == "number" and not A_PLAIN_NUMBER.search(folded[-1].text):
        folded[-1].append(f"# = {short(question.right[0])}")


def open_guesses(cells: list[Tag], code: list[NotebookNode], lesson: str) -> None:
    """Here a box needs no Python. The browser keeps its guess under the box's name."""
    boxes = count(1)
    for number, (cell, stored) in enumerate(zip(cells, code, strict=True)):
        for place, box in enumerate(cell.select(".guess > label > input"), 1):
            name = guess_name(stored.get("id", str(number)), place)
            box.attrs = {"name": f"{lesson} {name}", "size": "20", "autocomplete": "off"}
            box["aria-label"] = say("Your guess, number {n}", n=next(boxes))
            if asked := cell.find_previous("p"):
                box["aria-description"] = asked.get_text()
        for advice in cell.select(".guess > label > small"):
            advice.decompose()


def mark_unspoken(cells: list[Tag], code: list[NotebookNode]) -> None:
    for cell, stored in zip(cells, code, strict=True):
        plots = PLOTS.search(stored.source) and cell.select(".output img")
        if plots or all(map(UNSPOKEN.match, filter(None, stored.source.splitlines()))):
            _hide_code(cell, "unspoken")


def _hide_code(cell: Tag, reason: str) -> None:
    for listing in cell.select(".highlight")[:1]:
        listing["class"] = f"highlight {reason}"
