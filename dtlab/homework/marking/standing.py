"""Where the class stands: every student's result, from the mark book and the adjustments."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ...wording import listing, say, speaking
from ..record import Record, Student
from .adjustments import TOTAL, Adjustments, read_adjustments, read_mark
from .collecting import Submission
from .markbook import MarkBook
from .marks import mark_answers, mark_function
from .old_sheets import flag_changes
from .owners import Claim, Owners
from .platforms import label_of
from .results import GRADED, NO_WORK, Result, given_mark, shown

When = tuple[bool, int, str]  # late, the run that brought it, and the platform's time
Attempt = tuple[When, Result]


@dataclass(frozen=True)
class Standing:
    results: list[Result]
    strays: list[str]  # files that are nobody's
    warnings: list[str]


def owners_of(record: Record, book: MarkBook) -> Owners:
    for student in record.students:
        student.columns = book.identifiers.get(student.id, {}) | student.columns
    return Owners(record.students)


def standing(folder: Path, record: Record, book: MarkBook, trial: bool = False) -> Standing:
    owners = owners_of(record, book)
    claims = owners.claims(book.files)
    adjustments = {} if trial else read_adjustments(folder, record)
    owned = defaultdict(list)
    for file, claim in claims.items():
        owned[claim.id].append(file)
    marker = _Marker(record, book, owners, claims)
    results = [marker.result(s, owned[s.id], adjustments.get(s.id, {})) for s in record.students]
    _note_tickets_elsewhere(results, owners, claims)
    placed = {file.fingerprint for file, claim in claims.items() if claim.id} - {""}
    strays = [
        f"{file.name} ({claims[file].doubt})" if claims[file].doubt else file.name
        for file in owned[""]
        if not file.aside and (claims[file].doubt or file.fingerprint not in placed)
    ]
    warnings = [] if trial else flag_changes(folder, book, results)
    return Standing(results, list(dict.fromkeys(strays)), warnings)


@dataclass(frozen=True)
class _Marker:
    record: Record
    book: MarkBook
    owners: Owners
    claims: dict[Submission, Claim]

    def result(self, student: Student, files: list[Submission], adjustments: Adjustments) -> Result:
        files = self._without_repeats(files)
        live = [file for file in files if not file.aside]
        attempts = self._attempts(student, live) + self._carried(student, files)
        if not attempts:
            attempts = [((False, 0, ""), self._no_work(student, live, files))]
        for _, result in attempts:
            result.adjust(adjustments)
        chosen = _choose(attempts, self.book.keep)
        chosen.paths += [file.path for file in reversed(live)]
        if outdated := self._outdated(student, live, adjustments):
            chosen.trouble = chosen.trouble if chosen.trouble != "duplicate" else ""
            chosen.trouble = chosen.trouble or "old adjustment"
            words = say(
                "New work came after you adjusted {questions}. Delete that row, or edit its "
                "comment to keep it.",
                questions=listing(outdated),
            )
            chosen.notes.append(words)
        for file in files:
            if file.aside == "withdrawn":
                chosen.notes.append(say("Withdrawn: {file}.", file=file.path))
            elif file.aside == "replaced" and file.work:
                total = shown(self._marked(student, file).total)
                chosen.notes.append(say("Replaced: {file} ({total}).", file=file.path, total=total))
        return chosen

    def _outdated(self, student: Student, live: list[Submission], rows: Adjustments) -> list[str]:
        batches = [file.batch for file in live if self._is_homework(file)]
        dated = self.book.adjusted.get(student.id, {})
        return [
            question
            for question, (mark, comment, before, after) in dated.items()
            if question in rows and mark is not None and batches
            if (rows[question].mark, rows[question].comment) == (mark, comment)
            if max(batches) > after or min(batches) <= before < max(batches)
        ]

    def _without_repeats(self, files: list[Submission]) -> list[Submission]:
        """The same work in a later download is no new attempt, and is not late."""
        kept: list[Submission] = []
        for file in sorted(files, key=lambda f: (f.batch, f.late)):
            twins = [
                f
                for f in kept
                if f.fingerprint == file.fingerprint != "" and f.aside in ("", "withdrawn")
            ]
            twins = [f for f in twins if (f.batch, f.source) != (file.batch, file.source)]
            if all(self.claims[twin].doubt and not self.claims[file].doubt for twin in twins):
                kept = [*(f for f in kept if f not in twins), file]
        return kept

    def _attempts(self, student: Student, files: list[Submission]) -> list[Attempt]:
        homework = [file for file in files if self._is_homework(file)]
        broken = [file for file in files if file.typed is None and file.is_notebook]
        if not homework:
            return []
        return [(_when(file), self._marked(student, file)) for file in homework + broken]

    def _is_homework(self, file: Submission) -> bool:
        if file.typed is None or file.tickets:
            return file.typed is not None and bool(self.owners.set_for(file))
        signs = rf"(?m)^\s*([qQ]\d+\s*=|def {self.record.function_form['name']}\b)"
        return any(re.search(signs, cell) for cell in file.typed.code)

    def _marked(self, student: Student, file: Submission) -> Result:
        record = self.record
        result = Result(student, record.points, file.name, paths=[file.path])
        result.penalty = self.book.penalty if file.late else None
        if not file.work:
            result.trouble = "unreadable"
            return result
        with speaking(student.lang or record.lang):
            result.marks = mark_answers(student.questions, file.work.answers)
            if function := record.function:
                result.marks[function.name] = mark_function(function, file.work.function)
        if (set_for := self.owners.set_for(file)) and student.id != set_for[0]:
            result.trouble = "" if student.id in set_for else "wrong notebook"
            other = self.owners.directory.by_id[set_for[0]].title
            result.notes.append(say("It holds the ticket of {other}.", other=other))
        if doubt := self.claims[file].doubt:
            result.trouble = result.trouble or "unclear owner"
            result.notes.append(doubt)
        return result

    def _carried(self, student: Student, files: list[Submission]) -> list[Attempt]:
        """A row of an older dtlab's sheet stands until its file is named again."""
        row, points = self.book.carried.get(student.id), self.record.points
        if not row or any(f.name == row["file"] and not f.late or "trial" in row for f in files):
            return []
        result = Result(student, points, row["file"], carried=True)
        result.penalty = self.book.penalty if row.get("late") else None
        row = row | {"status": row.get("aside") or row["status"]}
        if row["status"] in (*NO_WORK, "duplicate", "wrong notebook"):
            result.trouble = row["status"]
        if row["status"] not in NO_WORK:
            why = "not marked" if result.trouble or row["status"] == GRADED else row["status"]
            result.marks = {n: given_mark(read_mark(row[n]), points[n], why) for n in points}
        if "trial" in row and result.marks:
            result.trouble = "perhaps a trial"
        result.notes.append(say("Carried over from an earlier grade sheet."))
        return [((False, 0, ""), result)] if result.marks or not files else []

    def _no_work(self, student: Student, live: list[Submission], files: list[Submission]) -> Result:
        if any(file.typed for file in live):
            trouble = "wrong assignment"
        elif live:
            trouble = "unreadable"
        else:
            trouble = "withdrawn" if any(f.aside == "withdrawn" for f in files) else "missing"
        return Result(
            student,
            self.record.points,
            listing(dict.fromkeys(f.name for f in live)),
            trouble=trouble,
        )


def _when(file: Submission) -> When:
    label = label_of(file.path)
    return file.late, file.batch, label.time if label else ""


def _choose(attempts: list[Attempt], keep: str) -> Result:
    """The best after any penalty, or the latest. A zip's dates do not say which came last."""

    def rank(attempt: Attempt) -> tuple[object, ...]:
        when, result = attempt
        fit = (bool(result.marks), not result.trouble)
        return (*fit, when if keep == "latest" else (), result.total or 0, not when[0])

    when, chosen = max(attempts, key=rank)
    if others := [attempt for attempt in attempts if attempt[1] is not chosen]:
        files = listing(f"{(r.paths or [r.file])[0]} ({shown(r.total)})" for _, r in attempts)
        if keep == "latest":
            chosen.notes.append(say("The latest of these counts: {files}.", files=files))
        else:
            chosen.notes.append(say("The best of these counts: {files}.", files=files))
        # The rule decides only between files whose order and marks are known.
        rivals = [(w, r) for w, r in others if keep == "best" or w >= when]
        unsure = chosen.carried or any(w == when or not r.is_settled for w, r in rivals)
        if unsure and chosen.teachers(TOTAL) is None:
            chosen.trouble = chosen.trouble or "duplicate"
    return chosen


def _note_tickets_elsewhere(
    results: list[Result], owners: Owners, claims: dict[Submission, Claim]
) -> None:
    by_id = {result.student.id: result for result in results}
    for file, claim in claims.items():
        set_for = owners.set_for(file)
        if set_for and claim.id not in set_for and not file.aside:
            note = say("Their notebook came in as {file}.", file=file.path)
            if by_id[set_for[0]].trouble in NO_WORK and note not in by_id[set_for[0]].notes:
                by_id[set_for[0]].notes.append(note)
