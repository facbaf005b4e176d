"""The feedback pages in one zip, each named as its student's platform takes it back."""

import io
import zipfile
from collections.abc import Sequence

from nbformat.v4 import new_markdown_cell

from ...wording import listing, say
from ..identities import PARTICIPANT
from ..marking.owners import Label, label_of
from ..marking.results import MISSING, UNCLEAR, Result
from ..record import Record
from ..setting.handout import as_file, as_markdown
from .feedback import feedback_blocks

FILE = "upload/feedback.zip"
FEEDBACK = {"format": "dtlab feedback", "version": 1}


def feedback_zip(
    record: Record, results: Sequence[Result], pages: dict[str, bytes]
) -> tuple[bytes, list[str]]:
    """Gives the zip, and a line on any student whom the platform will not reach."""
    labels = {r.student.id: _label(r) for r in results if r.trouble not in (UNCLEAR, MISSING)}
    file, by_hand = io.BytesIO(), []
    with zipfile.ZipFile(file, "w") as archive:
        for result in (result for result in results if result.student.id in labels):
            label, content = labels[result.student.id], pages[result.student.id]
            if label is None:
                name = f"{result.student.stem}.html"
                by_hand.append(result.student.title)
            elif label.platform == "Moodle":
                name = f"{label.text}/feedback.html"
            elif any(label.text in f.path and f.path.endswith(".ipynb") for f in result.files):
                # Canvas may give it the name of the file that was handed in.
                cell = new_markdown_cell(
                    as_markdown(feedback_blocks(record, result)), id="feedback"
                )
                name, content = f"{label.text}feedback.ipynb", as_file([cell], FEEDBACK)
            else:
                name = f"{label.text}feedback.html"
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    if by_hand and any(labels.values()):
        words = say("The platform will not pass on feedback to: {names}", names=listing(by_hand))
        return file.getvalue(), [words]
    return file.getvalue(), []


def _label(result: Result) -> Label | None:
    """Blackboard and Chaoxing take no feedback in bulk, and Canvas only for an attached file."""
    for label in filter(None, (label_of(file.path) for file in result.files)):
        attached = label.platform == "Canvas" and label.text.split("_")[-3] == label.number
        if label.platform == "Moodle" or attached:
            return label
    for number in filter(None, map(PARTICIPANT.match, result.student.columns.values())):
        name = "".join(c if c.isalnum() else " " for c in result.student.name).strip()
        text = f"{name or 'Participant'}_{number[1]}_assignsubmission_file"
        return Label("Moodle", text, name, number[1])
    return None
