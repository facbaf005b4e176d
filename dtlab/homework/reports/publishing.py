"""Write every sheet and page. One that the teacher has edited is left alone."""

from itertools import count, takewhile
from pathlib import Path

from ...data.files import beside
from ...wording import listing, say
from ..journal import Journal
from ..marking.lookalikes import find_lookalikes
from ..marking.markbook import MarkBook
from ..marking.results import Result
from ..record import Record
from . import grade_sheet, returning
from .feedback import feedback_page, shows_other_total
from .summary import summary_page
from .uploading import FEEDBACK, FOLDER, withdraw


def write_reports(
    record: Record, book: MarkBook, results: list[Result], journal: Journal, trial: bool = False
) -> list[str]:
    """Gives the lines to tell the teacher. A trial's pages show the answers, so none is zipped."""
    lookalikes = find_lookalikes(record, results)
    for alike in lookalikes:
        for result in alike.results:
            like = alike.others or [each.student for each in alike.results if each is not result]
            facts = {"others": listing([s.title for s in like], 3), "evidence": alike.evidence}
            result.notes.append(say("Like the work of {others}: {evidence}", **facts))
    rows = grade_sheet.rows(record, results)
    written = [
        journal.write("grades.csv", grade_sheet.as_csv(rows)),
        journal.write("grades.xlsx", grade_sheet.as_xlsx(rows, protected=True)),
    ]
    written.append(journal.write("summary.html", summary_page(record, book, results, lookalikes)))
    pages, edited, news = _write_feedback(record, results, journal)
    written.append(journal.folder / "feedback")
    if not trial:
        archive, unreached = returning.feedback_zip(record, results, pages, edited)
        if not journal.knows(name := f"{FOLDER}/{FEEDBACK}", archive):
            news += withdraw(FEEDBACK, journal)
        written.append(journal.write(name, archive))
        news += unreached
    if lookalikes:
        news.append(say("Cases of work like another student's: {n}", n=len(lookalikes)))
    return [*news, *journal.news(), *(say("Written: {path}", path=path) for path in written)]


def _write_feedback(
    record: Record, results: list[Result], journal: Journal
) -> tuple[dict[str, bytes], dict[str, str], list[str]]:
    """The pages to send, those that were edited, and news. None that shows an old mark is sent."""
    pages, edited, news = {}, {}, []
    for result in results:
        page, teachers = _write_page(record, result, journal)
        if not teachers:
            pages[result.student.id] = page
        elif shows_other_total(page := teachers.read_bytes(), record, result):
            words = say(
                "{path}, which you edited, shows an old total, so no page goes to that student. "
                "Make your edits in the new page beside it, or delete it, and run this again.",
                path=teachers,
            )
            news.append(words)
        else:
            pages[result.student.id], edited[result.student.id] = page, teachers.name
    if edited:
        news.append(
            say("These are sent as you edited them: {files}", files=listing(edited.values()))
        )
    return pages, edited, news


def _write_page(record: Record, result: Result, journal: Journal) -> tuple[bytes, Path | None]:
    """Gives the page, and the newest copy that the teacher has edited.

    A page that came with its marks says more than can be made from them, while it is true.
    """
    path = journal.folder / (name := f"feedback/{result.student.stem}.html")
    is_as_then = result.is_settled and not result.adjustments and result.penalty is None
    kept = result.files[0].page.encode() if is_as_then else b""
    page = kept or feedback_page(record, result)
    if not (kept and path.is_file() and path.read_bytes() == kept):  # it may hold a teacher's edits
        journal.write(name, page)
    then = [file.page.encode() for file in result.files]
    copies = {
        c: c.read_bytes() for c in takewhile(Path.is_file, (beside(path, n) for n in count()))
    }
    edited = [c for c, found in copies.items() if not (journal.wrote(name, found) or found in then)]
    return page, edited[-1] if edited else None
