"""Lessons and homework are marked by one rule, and no slip that they name gets past it."""

import re
from pathlib import Path

import pytest

import dtlab
from dtlab.course.site.verdicts import verdicts_on
from dtlab.exercises import find_exercise, quantities
from dtlab.exercises.judging import judge
from dtlab.exercises.question import choice, number
from dtlab.exercises.slips import slip_named
from dtlab.homework.assignments import MODULES, find_assignment
from dtlab.homework.setting.problems import ProblemSetter
from dtlab.homework.setting.stories import Stories

EXERCISES = [
    f"{int(path.stem[-2:])}.{n}"
    for path in sorted(Path(dtlab.exercises.__file__).parent.glob("lesson*.py"))
    for n in re.findall(r"def exercise_(\d+)", path.read_text(encoding="utf-8"))
]
WRITTEN = [name for name in EXERCISES if not find_exercise(name).rule]


def as_typed(value, digits):
    return [round(value, n) for n in digits] if isinstance(value, float) else [value]


@pytest.mark.parametrize("name", WRITTEN)
def test_an_exercise_takes_rounding_and_names_each_slip(name):
    question = find_exercise(name)
    assert question.slips
    for answer in as_typed(question.right[0], (2, 3, 9)):
        assert dtlab.check(name, answer).correct
    for _, wrong in question.slips:
        for answer in as_typed(wrong, (3, 9)):
            assert not dtlab.check(name, answer).correct, answer
        for answer in as_typed(wrong, [2]):  # unless the right answer rounds to the same number
            assert not dtlab.check(name, answer).correct or answer == round(question.right[0], 2)
        assert judge(question, wrong).slip


@pytest.mark.parametrize("assignment", MODULES)
def test_no_slip_that_homework_names_is_taken_for_right(assignment):
    setter = ProblemSetter(find_assignment(assignment), Stories())
    for seed in range(10):
        for question in setter.new_problem(str(seed)):
            for _, wrong in question.slips:
                # 0.480 cannot be told from a right answer rounded to 0.48, and gets the benefit.
                for answer in set(as_typed(wrong, (3, 9))) - set(as_typed(wrong, [2])) or [wrong]:
                    assert judge(question, answer).outcome == "wrong"


def test_two_decimals_are_enough_but_one_is_not():
    assert [dtlab.check("3.3", answer).correct for answer in (0.24, 0.23, 0.2)] == [1, 0, 0]


@pytest.mark.parametrize(
    "value, right, wrong",
    [
        (1, [0.998, 1.002], [0.9979, 0.99]),
        (0.125, [0.12, 0.13, 0.123], [0.122, 0.1, 0.14]),
        (-0.375, [-0.37, -0.38], [-0.36]),
        (12.25, [12.2, 12.3], [12, 12.4]),
        (1225, [1220, 1230], [1200, 1226]),
    ],
)
def test_a_tolerance_has_its_ends_and_a_half_rounds_either_way(value, right, wrong):
    question = number(value)
    line = verdicts_on(question)
    for answer in right + wrong:
        assert (judge(question, answer).outcome == "right") == (answer in right)
        point, at, after = max(row for row in line["line"] if row[0] <= answer)  # as the site does
        assert line["said"][at if point == answer else after][0] == (answer in right)


def test_a_question_takes_a_few_lines():
    question = number(quantities.entropy("aabc"), {"Count the classes.": [1, 2]}, praise="Good.")
    said = [judge(question, answer) for answer in (1.5, 2, 1.04, 7, "much", ...)]
    assert [mark.outcome for mark in said] == ["right", *["wrong"] * 4, "blank"]
    assert said[0].comment == "Good." and str(slip_named(said[1].slip)) == "Count the classes."
    assert slip_named(said[2].slip).name == "Natural log" and "a number" in said[4].comment
    tie = choice(["Wind", "sky", "load"], ["Wind", "sky"], {"lowest_gain": "load"})
    assert [judge(tie, answer).share for answer in (" wind", "sky", "load")] == [1, 1, 0]
