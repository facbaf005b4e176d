"""What names a student: an ID, a name, and whatever else the roster says of them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from .record import Student

IDENTIFYING = re.compile(
    r"id$|user|login|mail|identif|(?<!序)[号號]|[账帐帳邮郵]|[标標][识識]|用[户戶]"
)
PARTICIPANT = re.compile(r"(?i)(?:participant|[参參][与與加][者人])\s*(\d+)")  # Moodle's number
GROUPED = re.compile(r"\d{1,3}(?:[ ,'.]\d{3})+")
ROUNDED_BY_EXCEL = re.compile(r"(?i)\d([.,]\d+)?E\+\d+")
CHINESE = "\u3400-\u9fff"
LONG = 5  # a shorter ID could be the 1 of "homework (1)", or a year


def heading_key(heading: str) -> str:
    heading = re.sub(r" #\d+$", "", heading)  # as class_list.py numbers a repeated one
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def identifiers(columns: Mapping[str, str]) -> dict[str, str]:
    return {
        heading: as_id(value)
        for heading, value in columns.items()
        if value
        and (IDENTIFYING.search(heading_key(heading)) or "@" in value or PARTICIPANT.match(value))
    }


def atoms(text: str) -> list[str]:
    """Runs of digits, runs of letters and single Chinese characters, without case or accents."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(rf"\d+|[{CHINESE}]|[^\W\d_{CHINESE}]+", bare.casefold())


def squashed(parts: Sequence[str]) -> str:
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(parts))  # two numbers stay two


def name_keys(name: str) -> set[str]:
    """Platforms differ on which part of a name comes first, and on what stands between them."""
    parts = atoms(name)
    return {squashed(parts[n:] + parts[:n]) for n in range(len(parts))}


def same_name(one: str, other: str) -> bool:
    """Also if one lacks a middle name, or is empty."""
    fewer, more = sorted((atoms(one), atoms(other)), key=len)
    lacks_a_part = len(fewer) > 1 and not _is_chinese(one) and set(fewer) <= set(more)
    return not fewer or lacks_a_part or bool(name_keys(one) & name_keys(other))


def as_id(cell: str) -> str:
    """Without the ="…" or ' that makes Excel leave 007 alone."""
    return re.sub(r"^=\"(.*)\"$|^'", r"\1", unicodedata.normalize("NFKC", cell).strip())


def id_key(value: str) -> str:
    """Excel drops an ID's leading zeros, and may group its digits."""
    value = as_id(value).casefold().removesuffix(".0")
    value = re.sub(r"\D", "", value) if GROUPED.fullmatch(value) else value
    return value.lstrip("0") or value if value.isdigit() else value


class Directory:
    """Finds the students whom a row of some other sheet stands for."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.by_id = {student.id: student for student in students}
        self.by_name: dict[str, set[str]] = defaultdict(set)
        self.by_value: dict[str, set[tuple[str, str]]] = defaultdict(set)  # heading, student's ID
        for id, student in self.by_id.items():
            for key in name_keys(student.name):
                self.by_name[key].add(id)
            for heading, value in {"": id, **identifiers(student.columns)}.items():
                self.by_value[id_key(value)].add((heading_key(heading), id))

    def fitting(self, id: str, name: str, columns: Mapping[str, str]) -> list[Student]:
        """Those whom the most identifiers fit. The name only settles a tie."""
        votes: Counter[str] = Counter()
        for heading, value in {"": id, **identifiers(columns)}.items():
            telling = len(value) >= LONG or not value.isdigit()
            held = self.by_value.get(id_key(value), set())
            ids = {who for where, who in held if telling or where == heading_key(heading)}
            if len(ids) == 1 or not heading:  # a class's number identifies nobody
                votes.update(ids)
        rank = {i: (n, i == id, i in self.named(name)) for i, n in votes.items()}
        return [self.by_id[i] for i in rank if rank[i] == max(rank.values())]

    def known(self, id: str, name: str, columns: Mapping[str, str]) -> Student | None:
        """The student with this ID, or one of this name whom another identifier fits."""
        namesakes = (s for s in self.fitting(id, name, columns) if name and same_name(name, s.name))
        return self.by_id.get(id) or next(namesakes, None)

    def named(self, name: str) -> set[str]:
        return self.by_name.get(squashed(atoms(name)), set())


def other_person(name: str, student: Student) -> bool:
    """A name in Chinese and one in letters say nothing about each other."""
    return _is_chinese(name) == _is_chinese(student.name) and not same_name(name, student.name)


def _is_chinese(name: str) -> bool:
    return bool(re.search(f"[{CHINESE}]", name))
