"""Mark a class: add what was handed in to the mark book, and write the reports from the book."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from ..data.reading.options import Options
from ..wording import listing, say, speaking
from .assignments import find_assignment
from .assignments.functions import untold
from .journal import Journal
from .marking import markbook
from .marking.adjustments import Adjustments, read_adjustments, start_adjustments
from .marking.answers import read_answers
from .marking.collecting import Submission, collect
from .marking.markbook import MarkBook, load_book, save_book, set_book_aside
from .marking.old_sheets import first_book
from .marking.process import RunLimits, Task
from .marking.program import steps_of
from .marking.results import status_in_words
from .marking.rulings import Rulings, apply_rulings, penalty_in_words
from .marking.running import read_all, usual_jobs
from .marking.standing import Standing, standing
from .marking.teachers_files import without_teachers
from .record import Record, load_record, save_record
from .reports.gradebook import filled_in, learnt_identifiers, read_gradebook
from .reports.publishing import write_reports

Source = tuple[list[Submission], bool]  # its files, and whether they are late


@dataclass(frozen=True)
class Marking:
    """The arguments of `dtlab grade`."""

    folder: Path
    submissions: Sequence[Path] = ()
    late: Sequence[Path] = ()  # more submissions
    rulings: Rulings = Rulings()
    start_over: bool = False
    code: bool = True
    limits: RunLimits = RunLimits()
    jobs: int | None = None
    fresh: bool = False
    gradebook: Path | None = None
    column: str | None = None
    out_of: float | None = None
    reading: Options = Options(flags="--")


def grade(marking: Marking) -> list[str]:
    """Gives the lines to tell the teacher. Whatever can be refused is, before anything is run."""
    folder, record = marking.folder, load_record(marking.folder)
    with speaking(record.lang):
        book = MarkBook() if marking.start_over else load_book(folder) or first_book(folder, record)
        adjustments = read_adjustments(folder, record)
        gradebook = marking.gradebook and read_gradebook(
            marking.gradebook, marking.column, marking.reading, record
        )
        if gradebook:
            book.identifiers |= learnt_identifiers(gradebook)
        news: list[str] = []
        sources = _collect(marking, record, news)
        if _is_trial(marking, all_files := [file for files, _ in sources for file in files]):
            return _try_out(MarkBook(all_files), marking, record, book)
        named = _add(sources, book, adjustments, news)
        apply_rulings(marking.rulings, record, book)
        news += _sharpen(record, folder)
        same_work = {file.fingerprint for file in named}
        _read(
            [f for f in book.files if marking.fresh or f.fingerprint in same_work], marking, record
        )
        if marking.start_over and (folder / markbook.FILE).exists():
            news.append(say("The earlier marks are kept in {path}", path=set_book_aside(folder)))
        save_book(book, folder)
        start_adjustments(folder)

        found, journal = standing(folder, record, book), Journal(folder)
        news = [*_overview(found, book, named), *_unasked(record, named), *news]
        settled = {r.student.id: r.total or 0 for r in found.results if r.is_settled}
        if gradebook:
            content, told = filled_in(gradebook, found.results, record.possible, marking.out_of)
            path = journal.write(f"upload/{gradebook.path.name}", content)
            book.uploads[path.name] = settled
            news += [*told, say("To upload: {path}", path=path)]
        for name, totals in book.uploads.items():
            if totals != settled and (old := folder / "upload" / name).exists():
                news.append(say("{path} is out of date. Give --gradebook again.", path=old))
        written = write_reports(record, found, book, journal)
        save_book(book, folder)
        return [*news, *written, *found.warnings]


def _collect(marking: Marking, record: Record, news: list[str]) -> list[Source]:
    names, sources = [student.name for student in record.students], []
    paths = dict.fromkeys(path.resolve() for path in marking.submissions)
    late = dict.fromkeys(path.resolve() for path in marking.late)
    for path in paths | late:
        files, keys = without_teachers(collect(path, names))
        # A source inside another is read once, under its own name.
        inner = [
            other.relative_to(path).as_posix() for other in paths | late if path in other.parents
        ]
        files = [
            file for file in files if not any(f"{file.name}/".startswith(f"{i}/") for i in inner)
        ]
        if keys and not marking.folder.resolve().is_relative_to(path):
            folders = listing(dict.fromkeys(key.path.rpartition("/")[0] for key in keys))
            news.append(say("Copies of your keys were passed over, in {folders}.", folders=folders))
        sources.append((files, path in late))
    return sources


def _add(
    sources: list[Source], book: MarkBook, adjustments: dict[str, Adjustments], news: list[str]
) -> list[Submission]:
    before, counted = book.batch, [file for file in book.files if not file.aside]
    named = []
    for files, late in sources:
        named += (held := book.add(files, late, before + 1))
        if late and held and not any(file.late or file.batch > before for file in held):
            words = say(
                "Nothing in {source} is new, so nothing became late. "
                "To call marked work late, give --late the students' IDs.",
                source=held[0].source,
            )
            news.append(words)
    if replaced := [file.path for file in counted if file.aside == "replaced"]:
        news.append(
            say("Changed, so their old marks are replaced: {files}", files=listing(replaced))
        )
    book.date(adjustments, before)
    return named


def _is_trial(marking: Marking, files: list[Submission]) -> bool:
    """Marking the keys or the blanks shows what marking does. It must not count for anyone."""
    ours = [marking.folder.resolve() / name for name in ("keys", "students")]
    paths = [path.resolve() for path in (*marking.submissions, *marking.late)]
    if not files or not all(any(map(path.is_relative_to, ours)) for path in paths):
        return False
    return all(f.is_key or not f.typed or not read_answers(steps_of(f.typed)) for f in files)


def _try_out(trial: MarkBook, marking: Marking, record: Record, book: MarkBook) -> list[str]:
    folder = marking.folder
    news = _sharpen(record, folder)
    _read(trial.files, marking, record)
    found = standing(folder, record, trial, trial=True)
    if apart := bool(book.files or book.carried or read_adjustments(folder, record)):
        (folder / "trial").mkdir(exist_ok=True)
    news += write_reports(record, found, trial, Journal(folder / "trial" if apart else folder))
    if not apart:
        save_book(replace(book, sheets=book.sheets | trial.sheets), folder)
    return [*_overview(found, trial, []), *news, say("This was a trial. It counts for nobody.")]


def _sharpen(record: Record, folder: Path) -> list[str]:
    """An older dtlab could draw hidden inputs on which a slip gives the right results."""
    if not ((old := record.function) and untold(old)):
        return []
    function = find_assignment(record.assignment).function
    assert function
    new = function.question(old.name, Random(record.secret))
    record.function = replace(old, hidden=new.hidden, slips=new.slips)
    save_record(record, folder)
    return [say("The hidden inputs let a known mistake pass, so new ones were drawn.")]


def _read(files: list[Submission], marking: Marking, record: Record) -> None:
    """Only the files that were named are run, and --no-code never takes a run's results away."""
    function, limits, journal = record.function, marking.limits, Journal(marking.folder)
    if marking.fresh:
        journal.runs.clear()
    called = function is not None and record.points[function.name] > 0
    hidden = [arguments for arguments, _ in function.hidden] if function else []
    task = Task(record.function_form, called, hidden, limits) if marking.code else None
    notebooks = {f: f.typed for f in files if f.typed and (not f.work or task and not f.aside)}
    jobs = marking.jobs or usual_jobs(limits)
    works = read_all(list(notebooks.values()), record.function_form, task, journal, jobs)
    for file, work in zip(notebooks, works, strict=True):
        file.work = work


def _unasked(record: Record, files: list[Submission]) -> list[str]:
    """A question that was typed into the notebooks is not in the record."""
    answers = (file.work.answers for file in files if file.work)
    extra = Counter(name for given in answers for name in given.keys() - {"q0", *record.points})
    return [
        say(
            "Notebooks that answer {name}: {n}. The assignment has no such question, so it is not "
            "marked. To add questions, see dtlab assign --template.",
            name=name,
            n=n,
        )
        for name, n in extra.most_common(3)
    ]


def _overview(found: Standing, book: MarkBook, named: list[Submission]) -> list[str]:
    statuses = Counter(result.status for result in found.results).most_common()
    news = [listing((f"{status_in_words(status)}: {n}" for status, n in statuses), 20)]
    if late := [result.student.title for result in found.results if result.penalty is not None]:
        news += [say("Late: {names}", names=listing(late)), penalty_in_words(book)]
    if any(result.trouble == "perhaps a trial" for result in found.results):
        news.append(say("The earlier grade sheet looks like a trial. If it was, add --start-over."))
    if found.strays:
        files = listing(found.strays)
        news.append(say("These files match nobody on the roster: {files}", files=files))
    if keys := [file.name for file in named if file.is_key and not file.aside]:
        news.append(
            say("These were made from your keys, not the handouts: {files}", files=listing(keys, 5))
        )
    return news
