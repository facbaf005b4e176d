"""Where the class stands: every student's result, from the mark book and the adjustments."""

from collections.abc import Mapping
from dataclasses import replace

from ...wording import listing, say
from ..record import Record, Student
from .adjustments import Adjustments
from .collecting import Submission
from .markbook import MarkBook
from .marks import AWAITING
from .owners import label_of
from .results import MISSING, UNCLEAR, UNREADABLE, Result, given_mark, shown
from .typed import NOT_RUN


def standing(
    record: Record, book: MarkBook, adjustments: Mapping[str, Adjustments]
) -> list[Result]:
    return [result_of(record, book, s, adjustments.get(s.id, {})) for s in record.students]


def passed_over(book: MarkBook, most: int = 12) -> list[str]:
    """Sentences on the files that count for nobody."""
    nobodys = (file for file in book.files if not (file.owner or file.withdrawn))
    strays = [f"{file.name} ({file.doubt})" if file.doubt else file.name for file in nobodys]
    news = []
    if strays:
        files = listing(strays, most)
        news.append(say("These files match nobody on the roster: {files}", files=files))
    if book.keys:
        files = listing(book.keys, 5)
        news.append(say("Your keys never count as work. Passed over: {files}", files=files))
    return news


def result_of(record: Record, book: MarkBook, student: Student, adjustments: Adjustments) -> Result:
    own = [file for file in book.files if file.owner == student.id]
    live = [file for file in own if not file.withdrawn]
    doubtful = [f for f in book.files if student.id in f.claimants and not f.withdrawn]
    attempts = [
        Result(student, record.points, [file], dict(file.marks), UNCLEAR if file.doubt else "")
        for file in live
        if file.marks
    ]
    for attempt in attempts:
        attempt.penalty = book.penalty if attempt.files[0].late else None
    if not attempts:
        trouble = UNCLEAR if any(not file.owner for file in doubtful) else MISSING
        attempts = [Result(student, record.points, trouble=UNREADABLE if live else trouble)]
    for attempt in attempts:
        attempt.adjust(adjustments)
    result = _choose(attempts, book.keep)
    result.files += [file for file in reversed(live) if file not in result.files]
    result.notes += [f"{file.path}: {file.doubt}" for file in doubtful]
    for file in own:
        if file.withdrawn:
            result.notes.append(say("Withdrawn: {file}.", file=file.path))
        elif not file.marks and file.is_handout:
            words = say("{file} is the handout, not the notebook that it writes.", file=file.path)
            result.notes.append(words)
        elif not file.marks and file.contents:
            result.notes.append(say("Not this assignment: {file}.", file=file.path))
        elif not file.marks and (file.tickets or ".ipynb" in file.name.lower()):
            result.notes.append(say("Damaged, or too large: {file}.", file=file.path))
            if result.is_settled and not result.total and not adjustments:
                result.trouble = UNREADABLE  # a blank beside a torn file is not a plain zero
    if outdated := _outdated(book, student, live):
        result.trouble = result.trouble or AWAITING
        words = say(
            "New work came after you adjusted {questions}. Delete that row, or edit its "
            "comment to keep it.",
            questions=listing(outdated),
        )
        result.notes.append(words)
    return result


def _choose(attempts: list[Result], keep: str) -> Result:
    """The best after any penalty, or the latest. A zip's dates do not say which came last."""

    def when(attempt: Result) -> tuple[bool, int, str]:
        if keep == "best":
            return False, 0, ""
        label = label_of((file := attempt.files[0]).path)
        return file.late, file.batch, label.time if label else ""

    def rank(attempt: Result) -> tuple[object, ...]:
        return not attempt.trouble, when(attempt), attempt.total or 0, attempt.penalty is None

    if len(attempts) == 1:
        return attempts[0]
    chosen = max(reversed(attempts), key=rank)
    files = listing(f"{attempt.files[0].path} ({shown(attempt.total)})" for attempt in attempts)
    if keep == "latest":
        chosen.notes.append(say("The latest of these counts: {files}.", files=files))
    else:
        chosen.notes.append(say("The best of these counts: {files}.", files=files))
    for rival in attempts:
        full = {name: given_mark(1, 1) for name in rival.unchecked}
        at_most = replace(rival, marks=rival.marks | full).total or 0
        could_win = (when(rival), at_most) > (when(chosen), chosen.total or 0)
        # Whoever hands in again has done what that status asks.
        is_answered = rival.status == NOT_RUN and rival.files[0].batch < chosen.files[0].batch
        if chosen.is_settled and could_win and not is_answered:
            chosen.trouble = rival.status
            chosen.notes.append(say("{file} may yet count.", file=rival.files[0].path))
    return chosen


def _outdated(book: MarkBook, student: Student, live: list[Submission]) -> list[str]:
    batches = [file.batch for file in live if file.marks]
    return [
        question
        for question, (mark, _, before, after) in book.adjusted.get(student.id, {}).items()
        if mark is not None and batches
        if max(batches) > after or min(batches) <= before < max(batches)
    ]
