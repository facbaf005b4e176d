"""Give files their marks: from their own records, and failing that from a run in the sandbox."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from itertools import product

from ...reporter import counting
from ...wording import say, speaking
from ..record import Record
from ..setting.handout import recording
from .answers import FAILED, Work, read_work
from .cells import Contents
from .collecting import Submission
from .marks import TO_BE_RUN, UNCONFIRMED, keeping_half, mark_answers
from .sandbox import Sandbox
from .typed import NOT_RUN

MOST_JOBS = 4  # unless the teacher says; each may take all of its limit on memory


class Marker:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.students = {student.id: student for student in record.students}
        self.tickets = {student.ticket for student in record.students}

    def is_homework(self, file: Submission) -> bool:
        if not (file.owner and file.contents):
            return False
        if file.tickets:
            return not self.tickets.isdisjoint(file.tickets)
        function = self.record.function
        signs = r"(?m)^[ \t]*[qQ]\d+ *=" + (rf"|def {function.form['name']}\b" if function else "")
        return any(re.search(signs, cell.source) for cell in file.contents.code)

    def mark_new(self, files: Sequence[Submission]) -> list[Submission]:
        """Mark those that have an owner and no marks yet, and give them."""
        new = [file for file in files if not file.marks and self.is_homework(file)]
        for file in new:
            assert file.contents
            file.work = read_work(file.contents, self.record.function_of(self.students[file.owner]))
            self.mark(file)
        for file, twin in product(new, files):  # a record serves the same code, handed in unrun
            if twin.owner == file.owner and twin is not file and _code_of(twin) == _code_of(file):
                self._fill(twin, file.work)
        return new

    def mark(self, file: Submission) -> None:
        student = self.students[file.owner]
        with speaking(student.lang or self.record.lang):
            marks = mark_answers(self.record.all_questions(student), file.work)
        file.marks = {
            name: keeping_half(mark, file.marks.get(name)) for name, mark in marks.items()
        }

    def needs_running(self, file: Submission, check: bool) -> bool:
        """With `check`, so does code that has a record."""
        names = [name for name in file.marks.keys() & file.work.keys() if self.record.points[name]]
        lacking = any(file.marks[name].status in TO_BE_RUN for name in names)
        has_code = any(file.work[name].computed for name in names)
        return not file.withdrawn and (lacking or (check and has_code))

    def run(self, files: Sequence[Submission], box: Sandbox, jobs: int | None, check: bool) -> None:
        """Each file is marked as its run ends. With `check`, its own records must be borne out."""
        with ThreadPoolExecutor(jobs or min(os.cpu_count() or 1, MOST_JOBS)) as pool:
            try:
                runs = {
                    pool.submit(box.run, file.contents, self._recordings(file)): file
                    for file in files
                    if file.contents
                }
                for future in counting(as_completed(runs), len(runs), say("Running code")):
                    self._take(runs[future], *future.result(), check)
            finally:  # after Ctrl+C, start no more and stop those that are running
                box.close()
                pool.shutdown(cancel_futures=True)

    def _recordings(self, file: Submission) -> list[str]:
        """First without the function, which may never return."""
        student = self.students[file.owner]
        return [recording(self.record, student, with_function) for with_function in (False, True)]

    def _take(self, file: Submission, run: Contents, halt: str, check: bool) -> None:
        found = read_work(run, self.record.function_of(self.students[file.owner]))
        for name, written in found.items():
            if written.trouble == NOT_RUN:  # the run stopped before its record was taken
                found[name] = replace(written, trouble=halt or FAILED)
        self._fill(file, found)
        if check:
            self._confirm(file, found)

    def _fill(self, file: Submission, found: Work) -> None:
        """Give answers that have no mark their values from elsewhere."""
        filled: Work = {}
        for name, mark in file.marks.items():
            old, new = file.work.get(name), found.get(name)
            if old and new and mark.share is None and old.trouble not in ("", UNCONFIRMED):
                is_better = new.computed and (old.trouble in TO_BE_RUN or not new.trouble)
                filled |= {name: new} if is_better else {}
        if filled:
            file.work |= filled
            self.mark(file)

    def _confirm(self, file: Submission, found: Work) -> None:
        """Leave empty each mark that is higher than the run would give, until a run does."""
        for name, written in file.work.items():
            if written.trouble == UNCONFIRMED:
                file.work[name] = replace(written, trouble="", detail="")
        self.mark(file)
        self.mark(rerun := replace(file, work=file.work | found))
        for name, mark in file.marks.items():
            if (mark.share or 0) > (rerun.marks[name].share or 0) and file.work[name].computed:
                detail = rerun.work[name].detail
                file.work[name] = replace(file.work[name], trouble=UNCONFIRMED, detail=detail)
        self.mark(file)


def _code_of(file: Submission) -> list[str]:
    return [cell.source for cell in file.contents.code if cell.source] if file.contents else []
