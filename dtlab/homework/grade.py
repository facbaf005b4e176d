"""Mark a class: add what was handed in to the mark book, and write the reports from the book."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..data.reading.options import Options
from ..wording import listing, say, speaking
from .correcting import correct_key
from .journal import Journal
from .marking import markbook
from .marking.adjustments import read_adjustments, start_adjustments
from .marking.collecting import Submission, collect
from .marking.markbook import MarkBook, keep_a_copy, save_book
from .marking.marker import Marker
from .marking.marks import AWAITING
from .marking.migration import open_book
from .marking.owners import Owners
from .marking.results import Result, shown, status_in_words
from .marking.rulings import Rulings, apply_rulings, penalty_in_words
from .marking.sandbox import Sandbox
from .marking.standing import passed_over, standing
from .marking.typed import read_typed
from .record import Record, load_record, locked
from .reports.gradebook import read_gradebook
from .reports.publishing import write_reports
from .reports.uploading import check_is_export, write_upload
from .reports.written_work import write_for_reading


@dataclass(frozen=True)
class Marking:
    """The arguments of `dtlab grade`."""

    folder: Path
    submissions: Sequence[Path] = ()
    late: Sequence[Path] = ()  # more submissions
    rulings: Rulings = Rulings()
    start_over: bool = False
    remark: bool = False
    key: Path | None = None  # a corrected file of questions, to remark by
    names: bool = False  # beside the written answers
    code: bool = True
    unconfined: bool = False
    fresh: bool = False
    seconds: float = 10
    memory: int = 1024
    jobs: int | None = None
    gradebook: Path | None = None
    column: str | None = None
    out_of: float | None = None
    reading: Options = Options(flags="--")


def grade(marking: Marking) -> list[str]:
    """Gives the lines to tell the teacher."""
    with speaking(load_record(marking.folder).lang), locked(marking.folder):
        record = load_record(marking.folder)  # again: the command that we waited for may change it
        found = _collect(marking)
        is_trial = not marking.key and _is_trial(marking, found)
        return (_try_out if is_trial else _grade)(marking, record, found)


def _grade(marking: Marking, record: Record, found: list[Submission]) -> list[str]:
    """Whatever can be refused is, before anything is written or run."""
    folder, marker = marking.folder, Marker(record)
    book, converted = (MarkBook(), False) if marking.start_over else open_book(folder, record)
    adjustments = read_adjustments(folder, record)
    gradebook = None
    if export := marking.gradebook:
        check_is_export(export, folder)
        gradebook = read_gradebook(export, marking.column, marking.out_of, marking.reading, record)
        book.learn(gradebook.identifiers)
    record.learn(book.identifiers)
    book.keys = [*dict.fromkeys(book.keys + [file.path for file in found if file.is_key])]
    batch, news = book.batch, list[str]()
    named = book.add([file for file in found if not file.is_key], Owners(record.students))
    book.date(adjustments, batch)
    if marking.late and not any(file.late for file in named):
        words = say(
            "Nothing that --late names is new, so nothing became late. "
            "To call marked work late, give --late the students' IDs."
        )
        news.append(words)
    apply_rulings(marking.rulings, record, book)
    book.call_late(gradebook.late if gradebook else [])
    if (marking.start_over or converted) and (folder / markbook.FILE).exists():
        news.append(say("The earlier marks are kept in {path}", path=keep_a_copy(folder)))

    named = [*dict.fromkeys(named + marker.mark_new(book.files))]
    before = standing(record, book, adjustments) if marking.remark or marking.fresh else []
    if marking.key:
        news += correct_key(record, marking.key, folder, before)
    for file in book.files if marking.remark else ():
        if file.marks and file.contents:
            marker.mark(file)
    # Named files are all that the teacher has vouched for.
    takes_all = not found if marking.unconfined else marking.fresh
    try:
        news += _run(book.files if takes_all else named, marking, marker)
    finally:  # so that Ctrl+C loses nothing
        save_book(book, folder)
    start_adjustments(folder)

    results, journal = standing(record, book, adjustments), Journal(folder)
    news = [*_overview(results, book), *_unasked(record, named), *news]
    news += _moves(before, results) if before else []
    if marking.remark and not marking.key and record.source:
        news.append(say("That was by the stored keys. To correct them, give --remark your file."))
    news += write_for_reading(record, results, journal, marking.names)
    steps = write_upload(gradebook, record.possible, book, results, journal)
    return news + write_reports(record, book, results, journal) + steps


def _collect(marking: Marking) -> list[Submission]:
    """A source inside another is read last, so its files keep its own name and lateness."""
    found = {}
    sources = {path.resolve(): False for path in marking.submissions}
    sources |= {path.resolve(): True for path in marking.late}
    for path in sorted(sources, key=lambda path: sum(other in path.parents for other in sources)):
        for file in collect(path):
            file.late, found[file.whole_path, file.fingerprint] = sources[path], file
    return list(found.values())


def _is_trial(marking: Marking, files: list[Submission]) -> bool:
    """Marking the keys or the blanks shows what marking does. It must not count for anyone."""
    ours = [marking.folder.resolve() / name for name in ("keys", "students")]
    paths = [path.resolve() for path in (*marking.submissions, *marking.late)]
    if not files or not all(any(map(path.is_relative_to, ours)) for path in paths):
        return False
    code = (file.contents.code for file in files if file.contents and not file.is_key)
    return not any(read_typed(cell.source for cell in cells) for cells in code)


def _try_out(marking: Marking, record: Record, files: list[Submission]) -> list[str]:
    folder, trial, marker = marking.folder, MarkBook(), Marker(record)
    if open_book(folder, record)[0].files or read_adjustments(folder, record):
        (folder := folder / "trial").mkdir(exist_ok=True)
    elif not (folder / markbook.FILE).exists():
        save_book(trial, folder)  # or the trial's sheet would be taken for one of 0.1.0's
    trial.add(files, Owners(record.students))
    news = _run(marker.mark_new(trial.files), marking, marker)
    results = standing(record, trial, {})
    news += write_for_reading(record, results, Journal(folder), marking.names)
    news += write_reports(record, trial, results, Journal(folder), trial=True)
    return [*_overview(results, trial), *news, say("This was a trial. It counts for nobody.")]


def _run(files: Sequence[Submission], marking: Marking, marker: Marker) -> list[str]:
    """Run those that need it. If none does, no process is started."""
    files = [f for f in files if marker.needs_running(f, check=marking.fresh)]
    if not files or not marking.code:
        return []
    box = Sandbox(marking.folder, marking.seconds, marking.memory)
    box.confined = box.works()
    if not box.confined and not marking.unconfined:
        return [_no_sandbox(len(files), marking.fresh)]
    marker.run(files, box, marking.jobs, check=marking.fresh)
    return []


def _no_sandbox(notebooks: int, fresh: bool) -> str:
    if fresh:
        return say(
            "There is no sandbox here, so --fresh checked nothing. Use Linux with bubblewrap, "
            "or add --unconfined to run the code with your own rights."
        )
    return say(
        "Notebooks that were not run, as there is no sandbox here: {n}. Have their "
        "students restart, run all cells and hand in again, or name the files again on "
        "Linux with bubblewrap, or add --unconfined to run them with your own rights.",
        n=notebooks,
    )


def _moves(before: list[Result], after: list[Result]) -> list[str]:
    moves = [
        f"  {new.student.title} {name}: {shown(old.figures[name])} → {shown(mark)}"
        for old, new in zip(before, after, strict=True)
        for name, mark in new.figures.items()
        if mark != old.figures[name]
    ]
    return [say("These marks moved:"), *moves] if moves else [say("No mark moved.")]


def _unasked(record: Record, files: list[Submission]) -> list[str]:
    """A question that was typed into the notebooks is not in the record."""
    extra = Counter(name for f in files for name in f.work.keys() - {"q0", *record.points})
    return [
        say(
            "Notebooks that answer {name}: {n}. The assignment has no such question, so it is not "
            "marked. To add questions, see dtlab assign --template.",
            name=name,
            n=n,
        )
        for name, n in extra.most_common(3)
    ]


def _overview(results: list[Result], book: MarkBook) -> list[str]:
    statuses = Counter(result.status for result in results).most_common()
    news = [listing(f"{status_in_words(status)}: {n}" for status, n in statuses)]
    if unread := [
        f"{result.student.title} {question.name}"
        for result in results
        for question in result.student.questions
        if question.name in result.unchecked and question.kind != "written"
        if result.status == AWAITING
    ]:
        news.append(say("For you to mark, in adjustments.csv: {names}", names=listing(unread, 6)))
    if late := [result.student.title for result in results if result.penalty is not None]:
        news += [say("Late: {names}", names=listing(late)), penalty_in_words(book)]
    return news + passed_over(book)
