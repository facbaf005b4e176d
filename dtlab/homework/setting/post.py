"""One notebook to post for the whole class. A student types their ID, and it writes their own.

It holds the blank problems with no name or ID in them, filed under salted hashes. It needs
nothing but Python.
"""

import inspect
import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell

from ...wording import listing, say, speaking
from ..identities import LONG, identifiers
from ..journal import Journal
from ..record import NOTEBOOK_VERSION, Record, Student
from . import handout, unpacking

FILE = "handout.ipynb"


def notebook_to_post(record: Record, journal: Journal) -> tuple[bytes, list[str]]:
    """With the teacher's edits to the students' notebooks, and a line on any that it lacks."""
    notebooks, lacking = {}, []
    for student in sorted(record.students, key=lambda student: student.ticket):
        blank = _notebook(record, replace(student, id=unpacking.YOUR_ID, name=""))
        path = journal.folder / (name := f"students/{student.stem}.ipynb")
        content = path.read_bytes()
        posted = blank if journal.wrote(name, content) else _nameless(content, student, blank)
        notebooks[student.ticket] = posted or blank
        if not posted:
            lacking.append(path.name)
    words = say(
        "{file} has these as dtlab sets them, without any edits of yours: {files}. It takes no "
        "notebook that is damaged, from an earlier dtlab, or holds a name or an answer. "
        "If you edited one, send it yourself.",
        file=FILE,
        files=listing(sorted(lacking), 5),
    )
    return _posted(record, notebooks), [words] if lacking else []


def _nameless(content: bytes, student: Student, blank: str) -> str:
    """An edited notebook, if it is fit for the whole class to hold."""
    try:
        notebook = json.loads(content)
        is_current = notebook["metadata"]["dtlab"]["version"] == NOTEBOOK_VERSION
        code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        answers = [cell for cell in code if re.fullmatch(r"q\d+", cell.get("id", ""))]
        is_unanswered = all("..." in "".join(cell["source"]) for cell in answers)
    except (ValueError, LookupError, TypeError, AttributeError):
        return ""
    address = re.compile(rf">[^<>\n]*{student.ticket}")  # "For NAME (ID) · 20 points · TICKET"
    text = json.dumps(notebook, ensure_ascii=False, indent=1)
    text, is_theirs = address.subn(lambda _: address.findall(blank)[0], text)
    private = filter(None, [student.name, student.id if len(student.id) >= LONG else ""])
    is_named = any(text.count(word) > blank.count(word) for word in private)
    return text if is_current and is_theirs and is_unanswered and not is_named else ""


def _posted(record: Record, notebooks: dict[str, str]) -> bytes:
    salt = record.derived("salt")[:16]
    places = [
        (key, n)
        for n, student in enumerate(record.students)
        for key in {unpacking.filed_under(id, salt) for id in identifiers(student.columns).values()}
    ]
    times = Counter(key for key, _ in places)
    index = {key: n for key, n in places if times[key] == 1}
    own = [unpacking.filed_under(student.id, salt) for student in record.students]
    # IDs that differ only in case cannot be told apart here, so neither gets the other's problem.
    index = {key: n for key, n in index.items() if key not in own}
    index |= {key: n for n, key in enumerate(own) if own.count(key) == 1}
    contents = {
        "salt": salt,
        "name": Path(record.assignment).stem,
        "tickets": {key: record.students[index[key]].ticket for key in sorted(index)},
        "notebooks": notebooks,
        "unknown": say(
            "There is no problem for the ID '{id}'. Check it, or ask your teacher.", id="{id}"
        ),
        "written": say(
            "Open {file}. It is for the ID {id}: check that this is yours.",
            file="{file}",
            id="{id}",
        ),
        "kept": say("{file} is here already, and was left as it is. Open it.", file="{file}"),
    }
    packed = handout.packed(json.dumps(contents))
    code = f"# {say('Get my homework')}\n{inspect.getsource(unpacking)}\n\n"
    code += f'print(unpack(my_id, "{packed}"))'
    steps = "\n\n".join(map(_steps, [record.lang, *record.editions]))
    return handout.as_file(
        [
            new_markdown_cell(f"# {record.title}\n\n{steps}", id="title"),
            new_code_cell('my_id = ""', id="id"),
            new_code_cell(code, id="unpack", metadata=handout.FOLDED),
        ],
        {"format": "dtlab handout", "version": 1},
    )


def _notebook(record: Record, student: Student) -> str:
    with speaking((seen := record.seen_by(student)).lang):
        return handout.notebook(seen, student).decode()


def _steps(lang: str) -> str:
    with speaking(lang):
        return say(
            "Type your student ID between the quotes, and run both cells. "
            "Your own notebook appears in this folder. Work in that one, and hand it in."
        )
