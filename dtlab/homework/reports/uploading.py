"""The folder of files to upload. None stays there once it is out of date."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from ...data.files import beside
from ...wording import refusal, say, short
from ..journal import Journal
from ..marking.markbook import MarkBook, save_book
from ..marking.owners import label_of
from ..marking.results import Result
from .filling import key_column, upload_of
from .gradebook import Gradebook, marks_for
from .platforms import feedback_step, marks_steps

FOLDER, FEEDBACK = "upload", "feedback.zip"


def check_is_export(path: Path, folder: Path) -> None:
    """An upload has lost the maximum and the lateness that its export gave."""
    if path.resolve().parent == (folder / FOLDER).resolve():
        raise refusal(
            "'{path}' is among the files to upload. Give the platform's own export, and keep it "
            "in another folder.",
            path=path,
        )


def write_upload(
    gradebook: Gradebook | None,
    possible: float,
    book: MarkBook,
    results: Sequence[Result],
    journal: Journal,
) -> list[str]:
    """Gives the lines to tell the teacher, which end with the steps to take."""
    totals = {"": possible} | {r.student.id: r.total or 0 for r in results if r.is_settled}
    marks, news = marks_for(gradebook, results, possible) if gradebook else ([], [])
    name, content = upload_of(gradebook, marks) if gradebook and marks else ("", b"")
    for old in _marks_files(book, journal):
        if old == name and not journal.knows(f"{FOLDER}/{name}", content):
            news += withdraw(name, journal)
        elif book.uploads.get(old) != totals:
            news += withdraw(old, journal)
            if old != name and not (journal.folder / FOLDER / old).exists():
                news.append(
                    say(
                        "{file} was out of date, and is gone. Give --gradebook again.",
                        file=f"{FOLDER}/{old}",
                    )
                )
    if not gradebook:
        return news + _marks_go_first(book)
    if not marks:
        return [*news, say("No mark can go under '{column}'.", column=gradebook.heading)]
    path = journal.write(f"{FOLDER}/{name}", content)
    book.uploads[name] = totals
    save_book(book, journal.folder)
    facts = {"column": gradebook.heading, "most": short(gradebook.out_of or possible)}
    news.append(say("Marks under '{column}', out of {most}: {n}.", n=len(marks), **facts))
    steps = marks_steps(gradebook.platform, path, key_column(gradebook, marks), gradebook.heading)
    if not gradebook.out_of:
        check = say(
            "The export does not give the column's maximum. Check that it is {most}; "
            "if not, run this again with --out-of.",
            **facts,
        )
        steps.insert(0, check)
    steps.append(feedback_step(gradebook.platform, path.with_name(FEEDBACK)))
    numbered = [f"  {n}. {step}" for n, step in enumerate(steps, 1)]
    return [*news, say("To upload, in this order:"), *numbered]


def withdraw(name: str, journal: Journal) -> list[str]:
    """Delete an upload, and any that was written beside it. One that was edited is renamed."""
    wanted, news = journal.folder / FOLDER / name, []
    for n in count():
        if not (path := beside(wanted, n)).is_file():
            break
        try:
            if journal.wrote(f"{FOLDER}/{name}", path.read_bytes()):
                path.unlink()
            else:
                names = (path.with_name(f"{path.name}.outdated{k or ''}") for k in count())
                kept = path.rename(next(other for other in names if not other.exists()))
                news.append(say("The upload that you edited is kept as {path}", path=kept))
        except OSError:  # Windows will not touch a file that is open
            news.append(say("{path} is out of date, but open. Close it and delete it.", path=path))
    return news


def _marks_files(book: MarkBook, journal: Journal) -> list[str]:
    """A book that was started over has forgotten its uploads. The journal has not."""
    paths = (path for path in sorted((journal.folder / FOLDER).glob("*")) if path.is_file())
    return [
        path.name
        for path in paths
        if path.name in book.uploads or journal.wrote(f"{FOLDER}/{path.name}", path.read_bytes())
        if path.name != FEEDBACK
    ]


def _marks_go_first(book: MarkBook) -> list[str]:
    labels = filter(None, (label_of(file.path) for file in book.files))
    if not any(label.platform == "Moodle" for label in labels):
        return []
    words = say(
        "Next, give Moodle's grading worksheet to --gradebook: it says who was late. "
        "Upload feedback.zip only after the marks."
    )
    return [words]
