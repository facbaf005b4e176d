"""Mark a class: find each student's work, mark it from the record, and write the reports."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..reporter import counting
from ..wording import listing, say, short, speaking
from .journal import Journal
from .marking.answers import read_answers
from .marking.collecting import Submission, collect
from .marking.kernel import Run, RunLimits
from .marking.lookalikes import find_lookalikes
from .marking.marks import mark_function, mark_unrun, mark_written
from .marking.owners import Owners
from .marking.program import Program, extract
from .marking.results import Result, status_in_words
from .marking.running import run_all, usual_jobs
from .record import Record, Student, load_record
from .reports import gradebook
from .reports.feedback import feedback_page
from .reports.summary import summary_page

OWN_FOLDERS = ("students", "keys", "sheets", "feedback")
Attempt = tuple[Result, Program | None]  # a file with its written answers marked, and its function


@dataclass(frozen=True)
class Grading:
    results: list[Result]
    news: list[str]  # the lines to tell the teacher


def grade(
    folder: Path,
    submissions: Sequence[Path],
    code: bool = True,
    limits: RunLimits | None = None,
    jobs: int | None = None,
    fresh: bool = False,
) -> Grading:
    record, limits = load_record(folder), limits or RunLimits()
    with speaking(record.lang):
        owners, journal = Owners(record.students), Journal(folder)
        ours = [folder / name for name in (*OWN_FOLDERS, "assignment.json")]
        files, strays = owners.sort(collect(submissions, ours))
        attempts = [
            _attempts(record, student, files.get(student.id, []), owners)
            for student in counting(record.students, len(record.students), say("Reading answers"))
        ]
        code = code and record.points[record.function.name] > 0
        ready = [p for each in attempts for _, p in each if code and p and p.state == "ready"]
        runs = run_all(ready, record.function, journal, limits, jobs or usual_jobs(limits), fresh)
        results = [_best([_finish(record, *one, runs) for one in each]) for each in attempts]
        return Grading(results, _report(record, results, strays, journal))


def _attempts(
    record: Record, student: Student, files: list[Submission], owners: Owners
) -> list[Attempt]:
    """The student's homework notebooks; failing those, whatever else came with their name."""
    homework = [file for file in files if _is_homework(record, file, owners)]
    broken = [file for file in files if file.code is None and file.is_notebook]
    if not homework:
        trouble = "wrong assignment" if any(f.code is not None for f in files) else "unreadable"
        names = listing([file.name for file in files])
        return [
            (Result(student, record.points, names, trouble=trouble if files else "missing"), None)
        ]
    attempts: list[Attempt] = []
    for file in homework:
        marks = mark_written(student.questions, read_answers(file.code or (), file.prose))
        result = Result(student, record.points, file.name, marks)
        if (set_for := owners.set_for(file)) and student is not set_for[0]:
            if student not in set_for:
                result.trouble = "wrong notebook"
            result.notes.append(say("It holds the ticket of {other}.", other=set_for[0].title))
        attempts.append((result, extract(file.code or (), record.function.form["name"])))
    return attempts + [(Result(student, record.points, file.name), None) for file in broken]


def _is_homework(record: Record, file: Submission, owners: Owners) -> bool:
    if file.code is None or file.tickets:
        return file.code is not None and bool(owners.set_for(file))
    signs = rf"(?m)^\s*([qQ]\d+\s*=|def {record.function.form['name']}\b)"
    return any(re.search(signs, cell) for cell in file.code)


def _finish(
    record: Record, result: Result, program: Program | None, runs: dict[Program, Run]
) -> Result:
    if program:
        run = runs.get(program)
        mark = mark_function(record.function, run) if run else mark_unrun(program.state)
        result.marks[record.function.name] = mark
    return result


def _best(results: list[Result]) -> Result:
    """Of several files the best counts, since a zip's dates do not say which came last."""
    best = max(results, key=lambda r: (bool(r.marks), not r.trouble, r.total or 0))
    if len(results) > 1:
        totals = (f"{r.file} ({'—' if r.total is None else short(r.total, 2)})" for r in results)
        best.notes.append(say("The best of these counts: {files}.", files=listing(totals)))
        best.trouble = best.trouble or "duplicate"
    return best


def _report(
    record: Record, results: list[Result], strays: list[str], journal: Journal
) -> list[str]:
    lookalikes = find_lookalikes(results)
    for found in lookalikes:
        others = listing([other.title for other in found.others], 3)
        found.result.notes.append(say("The answers fit the table of {others}.", others=others))
    rows = gradebook.rows(record, results)
    written = [
        journal.write("grades.csv", gradebook.as_csv(rows)),
        journal.write("grades.xlsx", gradebook.as_xlsx(rows)),
        journal.write("summary.html", summary_page(record, results, lookalikes, strays)),
    ]
    for result in results:
        journal.write(f"feedback/{result.student.stem}.html", feedback_page(record, result))

    statuses = Counter(result.status for result in results).most_common()
    news = [listing((f"{status_in_words(status)}: {n}" for status, n in statuses), 20)]
    if strays:
        news.append(say("These files match nobody on the roster: {files}", files=listing(strays)))
    if lookalikes:
        news.append(say("Submissions that fit another student's table: {n}", n=len(lookalikes)))
    paths = [*written, journal.folder / "feedback"]
    return [*news, *journal.news(), *(say("Written: {path}", path=path) for path in paths)]
