"""What marking takes from a notebook's file: its code, its written answers and its records."""

import re
from dataclasses import dataclass, field
from typing import Any

from ...wording import LANGUAGES
from ..record import WRITE_BELOW, placeholder
from ..recorder import ANSWER_NAME, RECORDING, START

OURS = '<div class="tex2jax_ignore'  # in every text cell that dtlab writes
ASKED = re.compile(WRITE_BELOW.format(r"(q\d+)"))
WORTH_KEEPING = re.compile(r"(?im)^[^\w\n]*+(?:[qｑ]_?\d|def ).*")  # of a text cell
FORM_CHECK = re.compile(r"(?m)^(?:import dtlab\n\n)?dtlab\.check_homework\(.*")
RECORD = re.compile(START + r"([ -~]*)")
LONGEST, LONGEST_WRITTEN = 500_000, 20_000  # characters: of all that is kept, and of one answer


@dataclass(frozen=True)
class CodeCell:
    source: str
    under: str = ""  # the question that it stands under
    error: str = ""  # with which it stopped, when it was last run


@dataclass(frozen=True)
class Contents:
    code: list[CodeCell]
    prose: list[str] = field(default_factory=list)  # one key turns a code cell into Markdown
    written: dict[str, str] = field(default_factory=dict)  # answers in words, by question
    records: list[str] = field(default_factory=list)  # see recorder.py


def contents_of(cells: list[Any]) -> Contents:
    """Only their text is needed, so a notebook that breaks the schema is still marked."""
    found, under = Contents([], written=_written(cells)), ""
    for cell in cells:
        id, text, outputs = str(cell.get("id")), text_of(cell), cell.get("outputs") or []
        if OURS in text or ANSWER_NAME.fullmatch(id.removesuffix("-question")):
            under = id.removesuffix("-question")
        if cell.get("cell_type") != "code":
            found.prose.extend(WORTH_KEEPING.findall(text))
            continue
        errors = (f"{o['ename']}: {o.get('evalue')}"[:200] for o in outputs if "ename" in o)
        found.code.append(CodeCell(students_own(text), under, next(errors, "")))
        printed = "".join(text_of(o, "text") for o in outputs if o.get("name") == "stdout")
        found.records.extend(RECORD.findall(printed)[-1:])
    if len(str(found)) > LONGEST:
        raise ValueError
    return found


def students_own(source: str) -> str:
    """Without the lines by which dtlab records or checks the answers."""
    return FORM_CHECK.sub("", RECORDING.sub("", source))


def text_of(part: Any, key: str = "source") -> str:
    return "".join(part.get(key) or "").replace("\r\n", "\n")


def written_cells(cells: list[Any]) -> dict[str, list[Any]]:
    """What stands under each written question. Where nothing does, any other text may be it."""
    found: dict[str, list[Any]] = {"": []}
    name = ""
    for cell in cells:
        if OURS in (text := text_of(cell)):
            name = asked[1] if (asked := ASKED.search(text)) else ""
            words = text[asked.end() :].strip() if asked else ""
        else:
            words = _without_placeholder(text) if name or cell.get("cell_type") != "code" else ""
        found.setdefault(name, []).extend([cell | {"source": words}] if words else [])
    strays = found.pop("")
    return {name: parts or strays for name, parts in found.items()}


def _written(cells: list[Any]) -> dict[str, str]:
    found = written_cells(cells).items()
    return {name: "\n".join(map(text_of, parts))[:LONGEST_WRITTEN] for name, parts in found}


def _without_placeholder(text: str) -> str:
    for lang in LANGUAGES:
        text = text.replace(placeholder(lang), "")
    return text.strip()
