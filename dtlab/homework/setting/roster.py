"""Who is in the class: the roster, checked, and matched with those who are enrolled already."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from ...data.reading.options import Options
from ...wording import choices, listing, refusal, say
from ..class_list import ClassList, Entry, is_participants_list, read_class_list
from ..identities import PARTICIPANT, ROUNDED_BY_EXCEL, Directory, as_id, same_name
from ..record import Student

RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # on Windows
LANGUAGE_NAMES = {
    "en": r"(?i)en([-_]\w+)?|eng|english|英[语文語]",
    "zh": r"(?i)zh([-_]\w+)?|cn|chinese|(简体|簡體)?中文|[汉漢][语語]",
}


def read_roster(
    path: Path, options: Options, id_column: str | None = None, name_column: str | None = None
) -> tuple[list[Entry], list[str]]:
    """The students, and notes on the file."""
    found = read_class_list(path, options, id_column, name_column)
    _check_columns(found)
    roster: dict[str, Entry] = {}
    for entry in found.entries:
        _check(entry, roster.setdefault(entry.id, entry))
    if not roster:
        raise refusal("The roster has no students.")
    entries = list(roster.values())
    usual = next(h for h in found.ids if any(entry.cells[h] for entry in entries))
    if usual != found.ids[0]:
        facts = {"empty": found.ids[0], "used": usual}
        found.notes.append(
            say("The column '{empty}' is empty, so the IDs are from '{used}'.", **facts)
        )
    elif len(found.ids) > 1:
        found.notes.append(
            say("The IDs are from '{used}'. The other identifiers work too.", used=usual)
        )
    if others := [f"{e.name} ({e.id})" for e in entries if as_id(e.cells[usual]) != e.id]:
        facts = {"column": usual, "students": listing(others)}
        found.notes.append(
            say("These have no '{column}', so another ID stands in: {students}.", **facts)
        )
    return entries, found.notes


def newcomers(
    roster: list[Entry], students: Sequence[Student], rename: bool
) -> tuple[list[Entry], list[str]]:
    """Brings enrolled students up to date. Gives the new rows, and the IDs that have no row."""
    directory, new, renamed = Directory(students), [], []
    gone = dict(directory.by_id)
    for entry in roster:
        if not (student := directory.known(entry.id, entry.name, entry.cells)):
            new.append(entry)
            continue
        gone.pop(student.id, None)
        if not same_name(entry.name, student.name):
            renamed.append(f"{student.title} → {entry.name}")
        if rename or not student.name:
            student.name = entry.name or student.name
        student.columns = (
            entry.cells | student.columns | {h: v for h, v in entry.cells.items() if v}
        )
    if renamed and not rename:
        raise refusal(
            "This roster gives IDs that are in use to other names: {students}. If these are the "
            "same people, add --rename. Another class with the same IDs needs a new folder.",
            students=listing(renamed, 5),
        )
    return new, list(gone)


def languages_of(roster: list[Entry], column: str | None, usual: str) -> dict[str, str]:
    """By ID. An empty cell is the assignment's own language."""
    if column is not None and column not in roster[0].cells:
        hint = choices(column, roster[0].cells)
        raise refusal("The roster has no column '{name}'. {hint}", name=column, hint=hint)
    found = {}
    for entry in roster:
        cell = entry.cells[column] if column else ""
        fitting = [lang for lang, names in LANGUAGE_NAMES.items() if re.fullmatch(names, cell)]
        if cell and not fitting:
            raise refusal(
                "Line {line} of the roster has the language '{cell}'. Write en or zh.",
                line=entry.line,
                cell=cell,
            )
        found[entry.id] = fitting[0] if cell else usual
    return found


def file_stem(id: str, taken: Collection[str]) -> str:
    """A name that every system allows, and that differs from those `taken` in more than case."""
    stem = re.sub(r"[^\w@.-]", "_", id)[:80].strip(".") or "_"
    stem = f"_{stem}" if RESERVED.fullmatch(stem.partition(".")[0]) else stem
    while stem.casefold() in taken:
        stem += "_"
    return stem


def _check_columns(found: ClassList) -> None:
    headings = list(filter(None, found.headings))
    if not found.ids:
        raise refusal(
            "The roster has no column student_id or 学号. Its columns are: {names}. "
            "Name the right one with --id-column.",
            names=listing(headings),
        )
    if is_participants_list(headings) and not found.teachers:
        raise refusal(
            "Moodle's list of participants does not say who teaches. Use the gradebook's export, "
            "which has only the students. Or add a column 'role', and write 'teacher' beside each "
            "teacher, if there are any."
        )
    anonymous = any(PARTICIPANT.match(entry.id) for entry in found.entries)
    if not found.names and set(headings) - set(found.ids) and not anonymous:
        raise refusal(
            "The roster has no column name or 姓名. Its columns are: {names}. "
            "Name the right one with --name-column.",
            names=listing(headings),
        )


def _check(entry: Entry, first: Entry) -> None:
    if not entry.id:
        raise refusal(
            "Line {line} of the roster, '{name}', has no ID. Fill it in, or take the IDs from "
            "another column with --id-column.",
            line=entry.line,
            name=entry.name,
        )
    if ROUNDED_BY_EXCEL.fullmatch(entry.id):
        raise refusal(
            "Line {line} of the roster has the ID {id}: Excel has rounded it. "
            "Use the xlsx file itself, or export the roster again.",
            line=entry.line,
            id=entry.id,
        )
    if first.name != entry.name:
        raise refusal(
            "The roster gives the ID {id} to both '{first}' and '{second}'.",
            id=entry.id,
            first=first.name,
            second=entry.name,
        )
