"""What lessons 0 to 4 promise beyond their stored outputs."""

import re

import pytest
from test_claims import fewest_leaves
from test_lessons import NOTEBOOKS, cells

import dtlab
from dtlab.explore.random_column import RandomColumnScores
from dtlab.wording import speaking


def test_the_tables_are_listed_in_chinese():
    english = dtlab.list_tables()
    with speaking("zh"):
        chinese = dtlab.list_tables()
    kinds = {"classic": "经典", "reconstructed": "重构", "constructed": "构造", "real": "真实"}
    assert list(chinese.columns) == ["用途", "类型", "来源"]
    assert chinese["类型"].to_dict() == english["kind"].map(kinds).to_dict()
    assert all(re.search("[一-鿿]", text) for text in chinese.to_numpy().flat)


@pytest.mark.parametrize("edition", ["", "zh"])
def test_the_practice_topics_exist(edition):
    prose = cells(NOTEBOOKS / edition / "00_start_here.ipynb", "markdown")
    paragraph = next(cell.source for cell in prose if "dtlab.practice" in cell.source)
    topics = re.findall(r'"(\w+)"\)?`', paragraph)
    assert len(topics) == 6
    assert all("next" in dtlab.practice(topic, seed=0).controls for topic in topics)


def test_starting_with_the_party_takes_five_leaves():
    assert fewest_leaves(dtlab.load("weekend"), "party") == 5


def test_when_a_random_column_catches_water():
    random = RandomColumnScores(dtlab.load("pea"), None)
    gain, ratio = (best[0] for best in random.real)
    assert random.scores[3][0] == pytest.approx(gain, abs=0.01)
    assert random.scores[4][0] > 1.5 * gain
    assert random.scores[5][1] < ratio < random.scores[6][1]


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [("1.1", "sport", "no party"), ("2.3", 1.042, "third outcome"), ("3.3", -0.236, "signs")],
)
def test_a_slip_is_named(exercise, answer, words):
    feedback = dtlab.check(exercise, answer)
    assert not feedback.correct and words in feedback.message
