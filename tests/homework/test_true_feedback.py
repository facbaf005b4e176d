"""A slip's value gets that slip's name, and never another's alone. Tree questions are fair."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import pytest
from buggy import BUGS, Student

import dtlab
from dtlab.authoring import Assignment, Exhibit, number, quantities
from dtlab.exercises import judging
from dtlab.exercises.finding import exercises_of
from dtlab.exercises.slips import slip_named
from dtlab.homework.assignments import MODULES, find_assignment
from dtlab.homework.marking.marks import mark_answers, remark
from dtlab.homework.marking.typed import Written
from dtlab.homework.record import load_record, save_record
from dtlab.homework.recorder import results_of
from dtlab.homework.setting.problems import ProblemSetter
from dtlab.homework.setting.stories import Stories
from dtlab.wording import speaking


@pytest.fixture(params=["en", "zh"])
def lang(request):
    with speaking(request.param):
        yield request.param


def as_typed(value):
    if not isinstance(value, float):
        return {value}
    return {round(value, n) or value for n in (2, 3, 4, 12)}  # 0 is no rounding of anything


def marked(questions, **answers):
    return mark_answers(questions, {name: Written(str(a), a) for name, a in answers.items()})


def names_in(words):
    return {code for code in [*BUGS, "constant", "no_return"] if slip_named(code).name in words}


def test_in_every_lesson_each_slip_gets_its_name(lang):
    tried = 0
    for lesson in range(15):
        for name, ask in exercises_of(lesson, {}).items():
            for slip, wrong in ask().slips:
                for answer in as_typed(wrong):
                    feedback, tried = dtlab.check(name, answer), tried + 1
                    rounds_right = feedback.correct and answer == round(wrong, 2) != wrong
                    assert rounds_right or str(slip_named(slip)) in feedback.message, (name, answer)
    assert tried > 300


def test_in_the_exam_pruning_each_slip_gets_its_name(lang):
    """Each round's node, errors saved, leaves and rows, worked by hand. The tree has 50 rows."""
    right = []
    for node, saved, leaves, rows in [("t2", 2, 3, 32), ("t3", 4, 3, 18), ("t1", 8, 2, 50)]:
        worked = quantities.alpha(saved, leaves, rows, 50)
        slips = {slip: wrong for slip, wrong in worked.slips.items() if wrong != worked.right}
        for slip, wrong in slips.items():
            told = dtlab.check("8.6", [*right, (node, round(wrong, 3))]).message
            assert {code for code in slips if slip_named(code).name in told} == {slip}
        right.append((node, worked.right))
    assert dtlab.check("8.6", right).correct


@pytest.mark.parametrize("assignment", MODULES)
def test_in_every_assignment_each_slip_gets_its_name(assignment, lang):
    setter = ProblemSetter(find_assignment(assignment), Stories())
    for seed in range(15):
        questions = setter.new_problem(f"{lang} {seed}")
        for question in questions:
            for slip, wrong in question.slips:
                for answer in as_typed(wrong):
                    mark = marked(questions, **{question.name: answer})[question.name]
                    if mark.outcome == "right":  # only as a rounding of the right answer too
                        assert answer != wrong or abs(wrong - question.right[0]) < 0.006
                        continue
                    assert slip_named(slip).advice in remark(mark)[1]
                    if isinstance(answer, float) and answer != round(answer, 2):
                        assert mark.slip == slip or slip_named("other_split").name in mark.slip


@pytest.mark.parametrize("assignment", MODULES)
def test_a_function_that_gives_a_slips_results_gets_its_name(assignment, lang):
    for seed in range(10):
        question = find_assignment(assignment).function.question("q9", Random(seed))
        for slip, results in question.slips:
            given = [{"value": result} for result in (-7.0, *results)]
            assert slip_named(slip).advice in remark(marked([question], q9=given)["q9"])[1]


@pytest.mark.parametrize("assignment", [name for name in MODULES if name != "regression"])
def test_a_bug_in_homework_is_named_and_never_as_another(assignment, lang):
    function = find_assignment(assignment).function
    questions = [function.question("q9", Random(seed)) for seed in range(20)]
    for bug in [*BUGS, "last_branch", "one_more"]:
        told = []
        for question in questions:
            code = getattr(Student(bug), function.name)
            results = results_of(code, question.form["example"], question.inputs)
            if (mark := marked([question], q9=results)["q9"]).share < 1:
                told.append(names_in(" ".join(remark(mark))))
        assert all(bug in names or not names for names in told), bug
        assert bug not in BUGS or told.count({bug}) >= 0.8 * len(told), bug


@pytest.mark.parametrize(
    "exercise, name, wrong",
    [("10.1", "entropy", 5), ("10.3", "information_gain", 11), ("10.6", "gain_ratio", 11)]
    + [("10.9", "gini_gain", 10)],
)
def test_a_bug_in_a_lesson_is_named_and_never_as_another(exercise, name, wrong, lang):
    told = {}
    for bug in [*BUGS, "last_branch", "one_more"]:
        code = getattr(Student(bug), name)

        def on_rows(rows, column, target, code=code):
            return code([row[column] for row in rows], [row[target] for row in rows])

        if not (feedback := dtlab.check(exercise, code if name == "entropy" else on_rows)).correct:
            told[bug] = names_in(feedback.message)
    assert len(told) == wrong and told == {bug: {bug} & {*BUGS} for bug in told}


def predict(tree, row, default):
    while isinstance(tree, dict):
        [(column, branches)] = tree.items()
        tree = branches.get(row[column])
    return tree


def first_pair(labels):
    a, b = map(labels.count, set(labels))
    return Student().entropy("a" * a + "b" * b)


@pytest.mark.parametrize(
    "exercise, function, said, unsaid",
    [
        ("10.5", predict, "None, not '.'.*argument default", "Printing"),
        ("10.1", print, "Printing is not returning", "should be"),
        ("10.1", lambda y: Student().entropy(y) or None, r"\['yes', 'yes'\].*None", "Printing"),
        ("10.1", first_pair, "Two classes only", "log₂ 0"),
        ("10.1", lambda y: 3 * Student().entropy(y), "'no'] you return 2.7549; .* 0.9183.$", "!"),
        ("10.1", lambda y: round(Student().entropy(y), 5), "0.9183; it should be 0.918296", "!"),
        ("10.8", lambda tree: 1, "return 1; it should be 2", "inner nodes"),
        ("7.3", lambda xs, ys: xs[-1] - 0.5, r"xs = \[9, 1, 5, 3\].*2.5; it should be 4.$", "!"),
        ("2.4", lambda n: 1 / (n - 4), "n = 4 the result should be 2.*ZeroDivision", "heavy"),
        ("6.4", lambda leaves: None, r"given \[\(3, 0\), \(0, 1\)\]", "Printing"),
        ("14.2", lambda rows, draws, new: new.x, r"'x': \[1, 2, 3, 4\].*draws = .*1.2, 3.3", "!"),
        ("14.3", lambda rows, draws, new: new.x, r"'z': \[3, 1, 4, 2\].*should be \d", "!"),
        ("14.4", lambda rows, rounds, new: new.x, "rounds = 1.*should be 5.3333", "!"),
    ],
)
def test_a_lesson_shows_the_smallest_failure_and_no_false_hint(exercise, function, said, unsaid):
    told = dtlab.check(exercise, function).message
    assert re.search(said, told) and unsaid not in told, told


def test_an_answer_that_fits_two_slips_is_told_both_and_is_no_repeat_of_one():
    apart = number(0.5, {"over_entropy": 0.3, "gain_for_ratio": 0.2})
    together = number(0.5, {"over_entropy": 0.1, "gain_for_ratio": 0.101})
    questions = [replace(q, name=f"q{n}") for n, q in enumerate([apart, together, apart], 1)]
    marks = marked(questions, q1=0.3, q2=0.101, q3=0.3)
    assert [mark.share for mark in marks.values()] == [0, 0, 0.5]
    assert re.search("Either: Gain ratio over H.*Or: Gain instead", remark(marks["q2"])[1])


def test_marking_again_takes_back_no_half_marks(room, monkeypatch):
    """The two slips meet in question 2, as they may in a problem that an earlier release drew."""
    record = load_record(room.out)
    first, second, *_ = record.students[0].questions
    first.slips[:], second.slips[:] = [["log_ten", 7.0]], [["log_ten", 8.0], ["summed", 8.0]]
    save_record(record, room.out)
    room.hand_in("a.ipynb", room.done(room.ids[0], q1="q1 = 7", q2="q2 = 8"))
    with monkeypatch.context() as earlier:
        earlier.setattr(judging, "any_of", lambda slips: slips[0])
        then = room.grade()[room.ids[0]]
    assert then["q2"] == "1" and room.grade("--remark")[room.ids[0]] == then
    assert "more than one mistake" in room.feedback(room.ids[0])
    assert room.grade("--start-over")[room.ids[0]]["q2"] == "0"


@cache
def manuals_example():
    manual = Path(__file__).parents[2] / "docs/your-own-course.md"
    exec(re.search(r"(?s)```py\n(.*?)```", manual.read_text(encoding="utf-8"))[1], names := {})
    return names["assignment"]()


def leaves_of(key):
    if not isinstance(key, dict):
        return [key]
    leaves = [leaf for below in next(iter(key.values())).values() for leaf in leaves_of(below)]
    assert len(set(leaves)) > 1, key
    return leaves


@pytest.mark.parametrize("assignment", [manuals_example, lambda: find_assignment("pruning")])
def test_every_split_of_a_key_matters_and_keys_are_of_like_size(assignment):
    problems = []
    for students in (range(10), range(10, 12)):  # two join late
        setter = ProblemSetter(assignment(), Stories(), problems)
        problems += [setter.new_problem(str(n)) for n in students]
    keys = [q.right[0] for problem in problems for q in problem if q.kind == "tree"]
    sizes = [len(leaves_of(key)) for key in keys]
    assert len(sizes) == 12 and min(sizes) >= 3 and max(sizes) - min(sizes) <= 1


def test_a_teachers_fixed_table_is_still_set_and_soon():
    table, asked = {"a": list("xxxyyy"), "b": list("ppqppp")}, []

    def ask(draft):
        asked.append(draft.show(Exhibit("Always this.", table)))
        draft.number("n", "How much?", 0.5, {"One.": 0.25, "Other.": 0.25})
        draft.tree("t", "Grow it.", dtlab.id3(draft.frame))

    setter = ProblemSetter(Assignment("t", ask), Stories())
    keys = [setter.new_problem(str(n))[1].right[0] for n in range(2)]
    assert keys == [{"a": {"x": "p", "y": "p"}}] * 2 and len(asked) < 1500
