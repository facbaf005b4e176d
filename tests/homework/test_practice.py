"""Practice, which marks by the same rules as homework."""

import by_hand
import pytest
from classroom import ASSIGNMENTS

import dtlab


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_practice_by_calls(assignment):
    problem = dtlab.practice(assignment, seed=3)
    assert repr(problem) == repr(dtlab.practice(assignment, seed=3))
    worked = enumerate(by_hand.work(assignment, problem._questions), 1)
    answers = {f"q{n}": answer for n, answer in worked if not callable(answer)}
    [function] = problem._functions
    answers[function.name] = by_hand.FUNCTIONS[function.form["name"]]
    assert problem.check(**answers).correct
    assert not problem.check(q1=-5).correct and not problem.check(q1=...).correct
    assert "Worked solution" in repr(problem.solution())
    with pytest.raises(dtlab.DtlabError, match="no question 'q99'"):
        problem.check(q99=1)


def test_practice_by_widget():
    problem = dtlab.practice("id3", seed=1)
    right, before = by_hand.work("id3", problem._questions), repr(problem)
    problem.controls["q1"].value = f"{right[0] * 0.693147:.3f}"
    assert "Natural log" in problem._replies["q1"].value
    problem.controls["q6"].value = right[5]
    assert "Right so far: 1 of 8" in problem._screen.value
    problem.controls["solution"].click()
    assert "Worked solution" in problem._screen.value
    problem.controls["next"].click()
    assert repr(problem) != before and not problem.controls["q1"].value and not problem.problem
