"""Write every sheet and page. One that the teacher has edited is left alone."""

from ...wording import listing, say
from ..journal import Journal
from ..marking.lookalikes import find_lookalikes
from ..marking.markbook import MarkBook
from ..marking.results import Result
from ..record import Record
from . import grade_sheet, reading_page, returning
from .feedback import feedback_page
from .summary import summary_page


def write_reports(
    record: Record, book: MarkBook, results: list[Result], journal: Journal
) -> list[str]:
    """Gives the lines to tell the teacher."""
    lookalikes = find_lookalikes(record, results)
    for alike in lookalikes:
        others = listing([other.title for other in alike.others], 3)
        alike.result.notes.append(
            say("Like the work of {others}: {evidence}", others=others, evidence=alike.evidence)
        )
    rows = grade_sheet.rows(record, results)
    written = [
        journal.write("grades.csv", grade_sheet.as_csv(rows)),
        journal.write("grades.xlsx", grade_sheet.as_xlsx(rows, protected=True)),
    ]
    written.append(journal.write("summary.html", summary_page(record, book, results, lookalikes)))
    if page := reading_page.written_page(record, results):
        written.append(journal.write(reading_page.FILE, page))
    pages = {result.student.id: _write_page(record, result, journal) for result in results}
    archive, news = returning.feedback_zip(record, results, pages)
    written += [journal.folder / "feedback", journal.write(returning.FILE, archive)]
    if lookalikes:
        news.append(say("Cases of work like another student's: {n}", n=len(lookalikes)))
    return [*news, *journal.news(), *(say("Written: {path}", path=path) for path in written)]


def _write_page(record: Record, result: Result, journal: Journal) -> bytes:
    """A page that came with its marks says more than can be made from them, while it is true."""
    path = journal.folder / (name := f"feedback/{result.student.stem}.html")
    is_as_then = result.is_settled and not result.adjustments and result.penalty is None
    kept = result.files[0].page.encode() if is_as_then else b""
    page = kept or feedback_page(record, result)
    if not (kept and path.is_file() and path.read_bytes() == kept):  # it may hold a teacher's edits
        journal.write(name, page)
    return page
