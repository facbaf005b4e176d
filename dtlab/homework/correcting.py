"""Take a corrected key from the teacher's file, for the problems that were handed out."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from ..data.files import write_atomically
from ..exercises.question import Question
from ..reporter import counting
from ..wording import listing, say, speaking
from .assign import file_fingerprint
from .assignments import find_assignment
from .assignments.assignment import Assignment
from .journal import Journal
from .marking.adjustments import TOTAL
from .marking.results import Result
from .record import FILE, Record, save_record
from .setting.folder import students_files
from .setting.redrawing import function_again, questions_again


def correct_key(record: Record, path: Path, folder: Path, results: Sequence[Result]) -> list[str]:
    """Change the record and the printed keys, unless the file is refused. Gives the news."""
    editions = {}
    for lang in {record.lang, *record.editions}:
        with speaking(lang):
            editions[lang] = find_assignment(path)
    before = {student.id: record.all_questions(student) for student in record.students}
    for student in counting(record.students, len(record.students), say("Working out the key")):
        lang = student.lang or record.lang
        student.questions = questions_again(editions[lang], record, student)
        student.function = student.function and function_again(editions[lang], student.function)
    if record.function or editions[record.lang].task:
        record.function = function_again(editions[record.lang], record.function)

    pairs = [
        pair
        for student in record.students
        for pair in zip(before[student.id], record.all_questions(student), strict=True)
    ]
    changed = Counter(new.name for old, new in pairs if _key_of(old) != _key_of(new))
    news = [
        say("{question}: students whose key has changed: {n}.", question=name, n=changed[name])
        for name in record.points
        if changed[name]
    ]
    news = news or [say("{file} gives the same answers as before.", file=path.name)]
    if any(new.points != record.points[new.name] for _, new in pairs):
        news.append(say("The points stay as they were. To change them, use dtlab assign --points."))
    record.assignment, record.source = path.name, file_fingerprint(path)  # for late students
    return [*news, *_not_reached(list(changed), results), *_save(record, editions, folder)]


def _key_of(question: Question) -> object:
    """Without the last digits, in which two ways of working out one number differ."""
    results = [*question.right, *(result for _, result in question.hidden)]
    rounded = [round(result, 9) if isinstance(result, float) else result for result in results]
    return rounded, question.within, question.rounded, question.puzzle


def _not_reached(changed: list[str], results: Sequence[Result]) -> Iterator[str]:
    by_hand = [
        result.student.title
        for result in results
        if changed and any(result.teachers(name) is not None for name in (*changed, TOTAL))
    ]
    if by_hand:
        names = listing(by_hand, 30)
        yield say("Marks that you gave by hand still stand. Look again at: {names}", names=names)
    only_marks = [
        result.student.title
        for result in results
        if changed and any(file.marks and not file.contents for file in result.files)
    ]
    if only_marks:
        yield say(
            "An earlier dtlab kept only the marks of these. To mark them by the new key, "
            "name every submission again with --start-over: {names}",
            names=listing(only_marks, 30),
        )


def _save(record: Record, editions: dict[str, Assignment], folder: Path) -> list[str]:
    files, journal = students_files(record, editions), Journal(folder)
    old = next(path for n in count(1) if not (path := folder / f"keys.old{n}").exists())
    (folder / "keys").mkdir(exist_ok=True)
    shutil.copytree(folder / "keys", old)  # the teacher may have written in them
    shutil.copy(folder / FILE, old)
    save_record(record, folder)
    for name, content in files.items():
        if name.startswith("keys/"):
            write_atomically(folder / name, content)
    journal.write("all-keys.html", files["all-keys.html"])
    return [
        say("The keys were written again. The old ones are in {path}", path=old),
        *journal.news(),
    ]
