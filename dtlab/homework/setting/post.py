"""One notebook to post for the whole class. A student types their ID, and it writes their own.

It holds the blank problems with no name or ID in them, filed under salted hashes. It needs
nothing but Python.
"""

import inspect
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell

from ...wording import say, speaking
from ..identities import identifiers
from ..record import Record, Student
from . import handout, unpacking

FILE = "handout.ipynb"


def notebook_to_post(record: Record) -> bytes:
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
    blanks = {s.ticket: replace(s, id=unpacking.YOUR_ID, name="") for s in record.students}
    contents = {
        "salt": salt,
        "name": Path(record.assignment).stem,
        "tickets": {key: record.students[index[key]].ticket for key in sorted(index)},
        "notebooks": {t: _blank(record, blanks[t]) for t in sorted(blanks)},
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


def _blank(record: Record, student: Student) -> str:
    with speaking((seen := record.seen_by(student)).lang):
        return handout.notebook(seen, student).decode()


def _steps(lang: str) -> str:
    with speaking(lang):
        return say(
            "Type your student ID between the quotes, and run both cells. "
            "Your own notebook appears in this folder. Work in that one, and hand it in."
        )
