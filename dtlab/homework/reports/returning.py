"""The feedback pages in one zip, each named as its student's platform takes it back."""

import io
import zipfile
from collections import Counter
from collections.abc import Collection, Sequence

from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from ...data.decoding import encoding_of
from ...wording import listing, say
from ..identities import PARTICIPANT
from ..marking.owners import Label, Owners, label_of
from ..marking.results import MISSING, UNCLEAR, Result
from ..record import Record
from ..setting.handout import as_file, as_markdown
from .feedback import feedback_blocks

FEEDBACK = {"format": "dtlab feedback", "version": 1}


def feedback_zip(
    record: Record, results: Sequence[Result], pages: dict[str, bytes], edited: Collection[str]
) -> tuple[bytes, list[str]]:
    """Gives the zip, and a line on any student whom the platform will not reach.

    `edited` has the IDs of the pages that are the teacher's.
    """
    results = [r for r in results if r.trouble not in (UNCLEAR, MISSING)]
    labels = _labels(results, Owners(record.students))
    file, by_hand = io.BytesIO(), []
    with zipfile.ZipFile(file, "w") as archive:
        for result in (result for result in results if result.student.id in pages):
            label, content = labels.get(result.student.id), pages[result.student.id]
            if label is None:
                name = f"{result.student.stem}.html"
                by_hand.append(result.student.title)
            elif label.platform == "Moodle":
                name = f"{label.text}/feedback.html"
            elif any(label.text in f.path and f.path.endswith(".ipynb") for f in result.files):
                # Canvas may give it the name of the file that was handed in.
                name = f"{label.text}feedback.ipynb"
                is_edited = result.student.id in edited
                content = _as_notebook(content) if is_edited else _notebook(record, result)
            else:
                name = f"{label.text}feedback.html"
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    if by_hand and any(map(_attached, results)):
        words = say("The platform will not pass on feedback to: {names}", names=listing(by_hand))
        return file.getvalue(), [words]
    return file.getvalue(), []


def _notebook(record: Record, result: Result) -> bytes:
    cell = new_markdown_cell(as_markdown(feedback_blocks(record, result)), id="feedback")
    return as_file([cell], FEEDBACK)


def _as_notebook(page: bytes) -> bytes:
    """As an output, since Markdown would take a page's indented lines for code."""
    shown = new_output("display_data", {"text/html": page.decode(encoding_of(page) or "utf-8")})
    return as_file([new_code_cell(id="feedback", outputs=[shown])], FEEDBACK)


def _labels(results: Sequence[Result], owners: Owners) -> dict[str, Label]:
    """Only those that surely reach their student: a classmate may have handed the work in."""
    found = {}
    for result in results:
        id = result.student.id
        own = [label for label in _attached(result) if owners.sender(label) in (None, {id})]
        if len({label.number for label in own}) == 1:
            found[id] = own[0]
        elif label := _from_worksheet(result):
            found[id] = label
    times = Counter((label.platform, label.number) for label in found.values())
    return {id: label for id, label in found.items() if times[label.platform, label.number] == 1}


def _attached(result: Result) -> list[Label]:
    """Blackboard and Chaoxing take no feedback in bulk, and Canvas only for an attached file."""
    return [
        label
        for label in filter(None, (label_of(file.path) for file in result.files))
        if label.platform == "Moodle"
        or (label.platform == "Canvas" and label.text.split("_")[-3] == label.number)
    ]


def _from_worksheet(result: Result) -> Label | None:
    for number in filter(None, map(PARTICIPANT.match, result.student.columns.values())):
        name = "".join(c if c.isalnum() else " " for c in result.student.name).strip()
        text = f"{name or 'Participant'}_{number[1]}_assignsubmission_file"
        return Label("Moodle", text, name, number[1])
    return None
