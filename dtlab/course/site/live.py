"""Put into a lesson's page what its script needs: recorded views, and verdicts on answers."""

import json
import re
from contextlib import chdir
from itertools import takewhile
from pathlib import Path

from bs4 import Tag
from nbformat import NotebookNode

from ...data.own_code import naming_lines
from ...exercises.finding import OWN_FILE, find_exercise
from ...render.guess import guess_name
from ...wording import say, short
from ..proofreading import CHECK
from .running_lessons import Recordings
from .verdicts import verdicts_on

ONLY_A_BLANK = re.compile(r"\s*\w+ *= *\.\.\. *\s*")
PLOTS = re.compile(r"\bplt\.|to_graphviz\(")
A_PLAIN_NUMBER = re.compile(r"= *-?[\d.]+\s*\Z")
# Code that a class need not see projected: it imports, opens an explorer, or awaits an answer.
UNSPOKEN = re.compile(
    r"import |from |\w+ = \.\.\.$|(\w+ = )?(dtlab\.)?(set_language\(|explore\.|check\()"
)


def add_recordings(cells: list[Tag], recordings: Recordings) -> None:
    for place, cell in enumerate(cells):
        stills, made = cell.select(".still"), recordings.get(place, [])
        # Stored outputs may be older than the code, and then there is no telling which is which.
        for still, recording in zip(stills, made, strict=True) if len(stills) == len(made) else ():
            if recording:
                still["data-recording"] = json.dumps(recording, ensure_ascii=False)
            elif still.figcaption:
                still.figcaption.string = say("A still picture. This explorer needs JupyterLab.")


def add_verdicts(cells: list[Tag], code: list[NotebookNode], folder: Path) -> list[str]:
    """Gives the exercises that the page can mark."""
    names = []
    for cell, stored in zip(cells, code, strict=True):
        if not (check := CHECK.search(stored.source)) or not cell.select(".blank"):
            continue
        with chdir(folder), naming_lines(OWN_FILE):  # a teacher's own exercises lie there
            verdicts = verdicts_on(question := find_exercise(check[1]))
        if question.kind == "number":
            _work_out_solution(cell, question.right[0])
        if verdicts:
            names.append(check[1])
            cell["data-exercise"] = json.dumps({"name": check[1], **verdicts}, ensure_ascii=False)
            if ONLY_A_BLANK.fullmatch(stored.source[: check.start()]):
                _hide_code(cell, "blank")
    return names


def _work_out_solution(cell: Tag, value: float) -> None:
    """A solution is Python, which a reader of the site cannot run."""
    below = takewhile(lambda other: "markdown" in other["class"], cell.find_next_siblings("div"))
    folded = next(filter(None, (text.select("details pre") for text in below)), None)
    if folded and not A_PLAIN_NUMBER.search(folded[-1].text):
        folded[-1].append(f"# = {short(value)}")


def open_guesses(cells: list[Tag], code: list[NotebookNode], lesson: str) -> None:
    """Here a box needs no Python. The browser keeps its guess under the box's name."""
    for number, (cell, stored) in enumerate(zip(cells, code, strict=True)):
        for place, box in enumerate(cell.select(".guess > label > input"), 1):
            name = guess_name(stored.get("id", str(number)), place)
            box.attrs = {"name": f"{lesson} {name}", "size": "20", "autocomplete": "off"}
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
