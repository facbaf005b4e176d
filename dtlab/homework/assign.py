"""Set an assignment, or add late students to one. No problem that was set ever changes."""

import math
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from secrets import token_hex

from ..data.files import write_atomically
from ..data.reading import read
from ..data.reading.options import Options
from ..exercises.question import Question
from ..render.documents import Document, check_destination, write_documents
from ..reporter import counting
from ..wording import DtlabError, language, listing, refusal, say, speaking, without_hints
from .assignments import MODULES, find_assignment
from .assignments.assignment import Assignment
from .class_list import Entry
from .journal import digest
from .record import FILE, Record, Student, load_record, locked, save_record
from .setting import moodle, post, versions
from .setting.folder import FOLDERS, students_files, write_files
from .setting.own_table import prepare
from .setting.problems import ProblemSetter, outline, source_of
from .setting.roster import file_stem, languages_of, newcomers, read_roster


@dataclass(frozen=True)
class Request:
    """The arguments of `dtlab assign`. On a second run, None keeps what the record has."""

    assignment: str
    roster: Path
    out: Path
    lang: str | None = None
    points: str | None = None
    table: Path | None = None
    target: str | None = None
    story: str | None = None
    id_column: str | None = None
    name_column: str | None = None
    lang_column: str | None = None
    rename: bool = False
    reading: Options = Options(flags="--")  # of the roster
    table_reading: Options = Options(flags="--table-")


def assign(request: Request) -> list[str]:
    """Write the assignment's folder. Gives the lines to tell the teacher."""
    with locked(request.out) if (request.out / FILE).exists() else nullcontext():
        return _assign(request, request.out)


def _assign(request: Request, out: Path) -> list[str]:
    record = load_record(out) if (out / FILE).exists() else None
    with speaking(record.lang if record else request.lang or language()):
        assignment = find_assignment(request.assignment)
        roster, news = read_roster(
            request.roster, request.reading, request.id_column, request.name_column
        )
        if record:
            _check_same(record, request, assignment)
            if record.source != _fingerprint(request):
                news.append(
                    say(
                        "{file} has changed. Students who have a problem keep the old questions. "
                        "To correct their keys, run dtlab grade with --remark {file}. "
                        "To give everyone new questions, use a new folder.",
                        file=record.assignment,
                    )
                )
        else:
            _check_unused(out)
            record = _begin(assignment, request, news)
        _set_points(record, request.points, news)
        langs = languages_of(roster, request.lang_column, record.lang)
        editions = {record.lang: assignment} | _other_editions(record, request, langs.values())
        added = _enrol(record, editions, roster, langs, request.rename, news)
        files = students_files(record, editions)  # a fault in the working leaves nothing written
        out.mkdir(parents=True, exist_ok=True)
        save_record(record, out)  # first, so that no notebook exists without its answers
        news += write_files(record, files, out)
        facts = {"title": record.title, "new": added, "old": len(record.students) - added}
        return [
            *news,
            say("{title}: new problems: {new}; unchanged: {old}.", **facts),
            say(
                "Post {file}, or hand out the notebooks in {path}",
                file=out / post.FILE,
                path=out / "students",
            ),
            say("Keep the rest private, and keep a copy of {path}", path=out / FILE),
        ]


def _begin(assignment: Assignment, request: Request, news: list[str]) -> Record:
    secret = token_hex(16)
    record = Record(Path(request.assignment).name, assignment.title, language(), secret, {}, None)
    record.source = _fingerprint(request)
    if request.table:
        record.table, notes = _own_table(request, assignment)
        target = list(record.table)[-1]
        record.story = request.story or say("Predict “{target}” from this table.", target=target)
        news += notes
    elif request.target or request.story:
        raise refusal("--target and --story describe your own table. Name it with --table.")
    questions = ProblemSetter(assignment, source_of(record)).sample()
    record.function = assignment.function_after(questions, Random(secret))
    record.points = {q.name: q.points for q in filter(None, [*questions, record.function])}
    return record


def write_bank(request: Request, path: Path, variants: int) -> list[str]:
    """`dtlab assign --moodle`. It needs no roster, and keeps no record."""
    if path.exists():
        raise refusal("'{path}' already exists. Choose another name.", path=path)
    assignment, news = find_assignment(request.assignment), list[str]()
    record = _begin(assignment, request, news)
    _set_points(record, request.points, news)
    setter, numbers = ProblemSetter(assignment, source_of(record)), range(variants)
    seeds = counting(numbers, variants, say("Drawing problems"))
    problems = [_drawn(setter, record, f"variant {n}") for n in seeds]
    write_atomically(path, moodle.question_bank(assignment, problems, record.points))
    every = filter(None, [*problems[0], record.function])
    if unfit := [f"{q.name} ({q.topic})" for q in every if not moodle.fits_a_gap(q)]:
        news.append(say("Left out, as Moodle cannot mark them: {names}.", names=listing(unfit)))
    return [*news, say("Written: {path}", path=path)]


def write_exam(request: Request, path: Path, variants: int, force: bool) -> list[str]:
    """`dtlab assign --paper`. Like a bank, it needs no roster and keeps no record."""
    check_destination(path, force=True)  # its ending and its folder: it is not itself written
    names = versions.file_names(path, variants)
    for name in (name for pair in names.values() for name in pair):
        check_destination(name, force)
    assignment, news = find_assignment(request.assignment), list[str]()
    record = _begin(assignment, request, news)
    _set_points(record, request.points, news)

    def draw(purpose: str) -> list[Question]:
        # A setter that remembered them would hunt for new answers, among problems mostly unused.
        return _drawn(ProblemSetter(assignment, source_of(record)), record, purpose)

    files: dict[Path, Document] = {}
    with without_hints():
        alike = versions.like_versions(assignment, record, draw, variants)
        for (letter, pair), version in zip(names.items(), alike, strict=True):
            files.update(zip(pair, versions.documents(record, letter, version), strict=True))
    write_documents(files)
    return [*news, *(say("Written: {path}", path=listing(pair)) for pair in names.values())]


def _fingerprint(request: Request) -> str:
    return "" if request.assignment in MODULES else file_fingerprint(Path(request.assignment))


def file_fingerprint(path: Path) -> str:
    return digest(path.read_bytes().replace(b"\r\n", b"\n"))


def _other_editions(
    record: Record, request: Request, wanted: Iterable[str]
) -> dict[str, Assignment]:
    editions = {}
    for lang in {*wanted, *record.editions} - {record.lang}:
        with speaking(lang):
            editions[lang] = other = find_assignment(request.assignment)
        record.editions[lang] = [other.title, other.task.prompt if other.task else ""]
    return editions


def _own_table(request: Request, assignment: Assignment) -> tuple[dict[str, list], list[str]]:
    assert request.table
    table, on_file = read(request.table, replace(request.table_reading, target=request.target))
    columns, on_columns = prepare(table, assignment.measured)
    return columns, on_file + on_columns


def _check_unused(out: Path) -> None:
    if any(next((out / folder).glob("*"), None) for folder in FOLDERS):
        raise refusal(
            "'{out}' holds handouts but no {file}. Restore that file, or choose a new folder.",
            out=out,
            file=FILE,
        )


def _check_same(record: Record, request: Request, assignment: Assignment) -> None:
    same = Path(request.assignment).name == record.assignment
    same = same and request.lang in (None, record.lang) and request.story in (None, record.story)
    if not same or (request.table and _own_table(request, assignment)[0] != record.table):
        raise refusal(
            "'{out}' already holds the assignment {name} ({lang}). "
            "Another assignment, language, table or story needs a new folder.",
            out=request.out,
            name=record.assignment,
            lang=record.lang,
        )


def _set_points(record: Record, text: str | None, news: list[str]) -> None:
    """Either every question's points in order, or only some: "q1=2,q7=0"."""
    if text is None:
        return
    parts = text.replace("，", ",").replace(",", " ").split()
    try:
        if "=" in text:
            given = {name: float(worth) for name, worth in (part.split("=") for part in parts)}
        else:
            given = dict(zip(record.points, map(float, parts), strict=True))
        points = {**record.points, **given}
        if len(points) > len(record.points) or not all(0 <= p < math.inf for p in points.values()):
            raise ValueError
        if not sum(points.values()):
            raise ValueError
    except ValueError:
        raise refusal(
            "--points takes {n} numbers of 0 or more, such as {usual}, or some of q1 to q{n} "
            "by name, such as q1=3,q2=0.",
            n=len(record.points),
            usual=",".join(f"{worth:g}" for worth in record.points.values()),
        ) from None
    if record.students and points != record.points:
        news.append(say("Marking will use the new points. Files already written show the old."))
    record.points = points


def _enrol(
    record: Record,
    editions: dict[str, Assignment],
    roster: list[Entry],
    langs: dict[str, str],
    rename: bool,
    news: list[str],
) -> int:
    new, gone = newcomers(roster, list(record.students), rename)
    setter = ProblemSetter(
        editions[record.lang], source_of(record), (s.questions for s in record.students)
    )
    taken = {student.stem.casefold() for student in record.students}
    for entry in counting(new, len(new), say("Drawing problems")):
        id, lang = entry.id, langs[entry.id]
        with speaking(lang):
            setter.assignment = editions[lang]
            questions = _drawn(setter, record, f"problem {id}")
            inputs = Random(record.derived(f"inputs {id}"))
            function = record.function and editions[lang].function_after(questions, inputs)
        if record.students and outline(questions) != outline(record.students[0].questions):
            raise _other_questions()
        stem, ticket = file_stem(id, taken), f"dtlab-{record.derived(f'ticket {id}')[:12]}"
        taken.add(stem.casefold())
        own_lang = "" if lang == record.lang else lang
        record.students.append(
            Student(id, entry.name, stem, ticket, questions, entry.cells, own_lang, function)
        )
    if gone:
        news.append(say("Not on this roster, but kept: {ids}.", ids=listing(gone)))
    if setter.repeats:
        news.append(
            say("The table is small. Students who share their rows: {n}.", n=setter.repeats)
        )
    return len(new)


def _drawn(setter: ProblemSetter, record: Record, purpose: str) -> list[Question]:
    questions = setter.new_problem(record.derived(purpose))
    if len(questions) + bool(record.function) != len(record.points):
        raise _other_questions()
    return questions


def _other_questions() -> DtlabError:
    return refusal(
        "Every student must get the same number and kinds of question, and these differ. "
        "Ask none inside an if. If you have changed the questions, use a new folder."
    )
