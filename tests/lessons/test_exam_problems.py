"""A whole tree or pruning is diagnosed at its first wrong node, and an ensemble by its slip."""

import re

import pytest
from test_lessons import NOTEBOOKS, cells

import dtlab

RAIN = {"rain": {"no": "no", "yes": "yes"}}


def bus(noon):
    return {"time": {"morning": "yes", "evening": RAIN, "noon": noon}}


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        ("5.5", dtlab.id3(dtlab.load("bus")), "by hand"),
        ("5.5", RAIN, "At the root, another column beats rain.*rain scores 0.350"),
        ("5.5", bus("no"), "time = noon, the rows can be split.*1, 4, 5, 10, 11, 12"),
        ("5.5", bus({"roadworks": {"no": "no"}}), "time = noon.*roadworks scores 0.191"),
        ("5.5", bus(RAIN), "time = noon, rain = yes.*are 5, 11"),
        ("6.5", {"genre": {"drama": "no"}}, "genre scores 0.444"),
        ("7.5", {"area": {"<= 40": 9.5, "> 40": 17}}, "the cut is wrong.*midpoint"),
        ("7.5", {"aera": {"<= 40": 9.5, "> 40": 17}}, '"aera" is not one of "area"'),
        ("6.5", {"genre": {"drama": "nope"}}, '"nope" is not one of'),
        ("8.5", {"method": {"group": "no", "alone": "no", "tutor": "yes"}}, "only two branches"),
        ("8.5", {"method": {"group": "no", "not group": "yes"}}, "≠ group.*2, 3, 5, 6, 8"),
        ("6.6", ["t5"], "at t3: e′.t. = 3.5"),
        ("6.6", ["t3", "t4", "t5"], "at t4"),
        ("6.6", ["t3", "t5", "t6"], "t6 is never visited"),
        ("6.6", ["t9"], "list of inner nodes"),
        ("9.5", ["t4"], "at t3.*A tie prunes"),
        ("9.5", ["t2", "t3"], "at t2"),
        ("8.6", [("t4", 0.04)], "round 1, another node"),
        ("8.6", [("t2", 2 / 32 / 2)], "its α is not.*50 rows"),
        ("8.6", [("t2", 0.02), ("t4", 0.04)], "t4 has been cut away"),
        ("8.6", [("t2", 0.02), ("t3", 0.04)], "Right so far"),
        ("8.6", [("t2", 0.02), ("t3", 0.04), ("t1", 0.056)], "round 3.*10 with its 2 leaves"),
    ],
)
def test_the_first_wrong_node_is_named(exercise, answer, words):
    feedback = dtlab.check(exercise, answer)
    assert not feedback.correct and re.search(words, feedback.message), feedback


def test_a_cut_below_another_need_not_be_listed():
    assert dtlab.check("9.5", ["T3"]).correct


@pytest.mark.parametrize(
    ("exercise", "function", "right", "wrong", "words"),
    [
        ("14.2", "bagging", " / len(trees)", "", "the sum"),
        ("14.2", "bagging", "rows.loc[draw]", "rows", "its own draw"),
        ("14.2", "bagging", "len(trees)", "3", "it should be"),
        ("14.3", "forest", 'numbers, columns + ["y"]]', "numbers]", "every column"),
        ("14.4", "boosting", "return total", "return total / rounds", "not average"),
        ("14.4", "boosting", 'left["y"] -= stump.predict(left)', "", "same y"),
        ("14.4", "boosting", ", max_depth=1", "", "a stump"),
    ],
)
def test_a_bug_in_an_ensemble_is_named(exercise, function, right, wrong, words):
    prose = "\n".join(cell.source for cell in cells(NOTEBOOKS / "14_many_trees.ipynb", "markdown"))
    code, names = "\n".join(re.findall(r"(?s)```python\n(.*?)```", prose)), {"dtlab": dtlab}
    assert right in code
    exec(code.replace(right, wrong), names)
    feedback = dtlab.check(exercise, names[function])
    assert not feedback.correct and words in feedback.message, feedback
