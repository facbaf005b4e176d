"""Work that is right for another student's table, or that has another student's very words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...exercises.judging import judge, tree_judge
from ...exercises.question import Question
from ...wording import listing, say
from ..record import Record, Student
from .results import Result
from .typed import BLANK

# Small tables share values by chance, so most answers must fit, and some have no other cause.
FEWEST_FITTING, LEAST_SHARE, FEWEST_UNEXPLAINED = 3, 0.7, 2
BY_CHANCE = ("", "other_split")  # a table has so many splits that one fitting explains little
SHORTEST = {"written": 60, "function": 120}  # bytes; less may well be the same by chance


@dataclass(frozen=True)
class Lookalike:
    results: list[Result]  # whose work it is
    others: list[Student]  # whose table it fits. Empty if the works are like one another
    evidence: str


def find_lookalikes(record: Record, results: Sequence[Result]) -> list[Lookalike]:
    students = [result.student for result in results]
    found = [each for result in results for each in _fitting_others(result, students)]
    return [*found, *_same_words(record, results)]


def _fitting_others(result: Result, students: list[Student]) -> Iterator[Lookalike]:
    asked = {q.name: q for q in result.student.questions if q.kind != "written" and not q.puzzle}
    marks = {n: m for n, m in result.marks.items() if n in asked and m.value is not None}
    unexplained = {n for n, m in marks.items() if m.share != 1 and m.outcome != "follows"}
    unexplained = {name for name in unexplained if marks[name].slip in BY_CHANCE}
    # A tree that has columns of another table is not even read, and has only what was typed.
    typed = result.files[0].work if result.files else {}
    trees = {n: typed[n].value for n, q in asked.items() if q.kind == "tree" and n in typed}
    trees = {
        name: tree
        for name, tree in trees.items()
        if _is_foreign(asked[name], result.marks[name].value)
    }
    for name, tree in trees.items():
        if others := [other for other in students if _is_right(other, name, tree)]:
            words = say("The tree in {name} is wrong here, and right for their table.", name=name)
            yield Lookalike([result], others, words)
    answers = {n: typed[n].value for n, q in asked.items() if q.kind == "choice" and n in typed}
    unexplained |= {name for name in answers if name not in marks}  # another table's column
    answers |= {name: mark.value for name, mark in marks.items()}
    if len(unexplained) < FEWEST_UNEXPLAINED:
        return
    fits = []
    for other in students:
        fitting = [name for name in asked if _is_right(other, name, answers.get(name))]
        enough = len(fitting) >= max(FEWEST_FITTING, LEAST_SHARE * len(answers))
        if enough and len(unexplained.intersection(fitting)) >= FEWEST_UNEXPLAINED:
            fits.append((other, fitting))
    if fits:
        most = max((fitting for _, fitting in fits), key=len)
        words = say(
            "{n} of {all} answers fit the table of that student: {names}.",
            n=len(most),
            all=len(answers),
            names=listing(most),
        )
        yield Lookalike([result], [other for other, each in fits if len(each) == len(most)], words)


def _is_foreign(question: Question, tree: object) -> bool:
    """A wrong tree that was grown on the student's own rows still answers them as the key does."""
    if tree is None:
        return True
    judged = tree_judge(question)
    differing = [judged.answer(tree, r) != judged.answer(question.right[0], r) for r in judged.rows]
    unlike = sum(differing) >= FEWEST_UNEXPLAINED or not judged.rows
    return unlike and judge(question, tree).share != 1


def _is_right(student: Student, name: str, answer: object) -> bool:
    question = next(question for question in student.questions if question.name == name)
    return answer is not None and judge(question, answer).outcome == "right"


def _same_words(record: Record, results: Sequence[Result]) -> Iterator[Lookalike]:
    """Each group once. Who wrote it first cannot be told."""
    groups: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in (r for r in results if r.files and not r.files[0].is_key):
        for question in record.questions(result.student):
            if question.kind in SHORTEST and question.name in result.marks:
                text = "".join(_words_of(result, question).casefold().split())
                if len(text.encode(errors="replace")) >= SHORTEST[question.kind]:
                    groups[question.name, text].append(result)
    for (name, _), group in groups.items():
        if len(group) > 1:
            yield Lookalike(group, [], say("{name} is the same, word for word.", name=name))


def _words_of(result: Result, question: Question) -> str:
    if question.kind == "written":
        return result.marks[question.name].answer
    contents = result.files[0].contents
    cells = (cell.source for cell in contents.code) if contents else ()
    return "".join(BLANK.sub("", cell) for cell in cells if f"def {question.form['name']}(" in cell)
