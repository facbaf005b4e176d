"""The files of an assignment's folder: each student's notebook, sheet and key."""

from pathlib import Path

from ...data.files import write_atomically
from ...reporter import counting
from ...wording import say, speaking
from ..assignments.assignment import Assignment
from ..blocks import addressed, document, html, section
from ..journal import Journal
from ..record import Record
from . import handout, paper, post

FOLDERS = ("students", "keys", "sheets")


def students_files(record: Record, editions: dict[str, Assignment]) -> dict[str, bytes]:
    files, sheets, keys = dict[str, bytes](), [], []
    for student in counting(record.students, len(record.students), say("Writing files")):
        with speaking((seen := record.seen_by(student)).lang):
            working = editions[seen.lang].working(student.questions)
            questions, whose = seen.questions(student), addressed(seen, student)
            sheet = html(whose, *paper.sheet(questions, seen.points))
            key = html(whose, *paper.key(questions, seen.points, working))
            sheets.append(section(seen.title, [sheet]))
            keys.append(section(say("Key: {title}", title=seen.title), [key]))
            files |= {
                f"students/{student.stem}.ipynb": handout.notebook(seen, student),
                f"keys/{student.stem}.ipynb": handout.notebook(seen, student, working),
                f"sheets/{student.stem}.html": document(student.title, sheets[-1:]),
                f"keys/{student.stem}.html": document(student.title, keys[-1:]),
            }
    files["all-sheets.html"] = document(record.title, sheets)
    files["all-keys.html"] = document(record.title, keys)
    return files


def write_files(record: Record, files: dict[str, bytes], out: Path) -> list[str]:
    """A student's file is written only if it is not there, since the teacher may have edited it."""
    journal = Journal(out)
    for folder in FOLDERS:
        (out / folder).mkdir(exist_ok=True)
    for name, content in files.items():
        if "/" not in name:
            journal.write(name, content)
        elif not (out / name).exists():
            write_atomically(out / name, content)
            if name.startswith("students/"):
                journal.note(name, content)  # so that an edit is known, and reaches the handout
    posted, news = post.notebook_to_post(record, journal)
    journal.write(post.FILE, posted)
    return news + journal.news()
