"""A tree is judged by what it does to the rows, and its first wrong node is named."""

import random
import re
from dataclasses import replace

import pandas as pd
import pytest

import dtlab
from dtlab import explore
from dtlab.authoring import whole_tree
from dtlab.exercises.finding import find_exercise
from dtlab.exercises.judging import judge
from dtlab.wording import say, speaking

EXAMS = ["5.5", "6.5", "7.5", "8.5"]
each_language = pytest.mark.parametrize("lang", ["en", "zh"])
TESTS = {"≤": pd.Series.le, "<": pd.Series.lt, ">": pd.Series.gt, "≥": pd.Series.ge}


def passing(rows, column, key):
    sign, _, value = key.partition(" ")
    if sign in TESTS:
        return rows[TESTS[sign](rows[column], float(value))]
    cells = rows[column].astype(str)
    return rows[cells != value] if sign == "≠" else rows[cells == key]


def parts(node, rows):
    [(column, branches)] = node.items()
    return {key: tuple(passing(rows, column, key).index) for key in branches}


def nodes_of(node, rows, way=()):
    yield way, node, rows
    for column, branches in node.items() if isinstance(node, dict) else ():
        for key, below in branches.items():
            yield from nodes_of(below, passing(rows, column, key), (*way, (column, key)))


def with_node(tree, way, new):
    if not way:
        return new
    (column, key), *rest = way
    return {column: tree[column] | {key: with_node(tree[column][key], rest, new)}}


def other_splits(table, draw):
    """Each as a column and the keys of its branches, well made or not."""
    for column, cells in table.iloc[:, :-1].items():
        values = sorted(set(cells))
        if cells.dtype.kind in "if":
            for cut in [*values, *(draw.uniform(values[0], values[-1]) for _ in range(4))]:
                yield column, [f"≤ {cut:g}", f"> {cut:g}"]
                yield column, [f"< {cut:g}", f"≥ {cut:g}"]
                yield column, [f"≤ {cut:g}", f"≥ {cut:g}"]
        else:
            yield column, draw.sample(values, len(values))
            for value in values:
                yield column, [value, f"≠ {value}"]
                yield column, [other for other in values if other != value]


def changes(node, rows, table, leaves, draw):
    """Other nodes for this place, each with whether it is as good."""
    for leaf in leaves:
        yield leaf, leaf == node
    right = parts(node, rows) if isinstance(node, dict) else {}
    below = {part: [*node.values()][0][key] for key, part in right.items()}
    for column, keys in other_splits(table, draw):
        mine = parts({column: keys}, rows)
        new = {column: {key: below.get(part, leaves[0]) for key, part in mine.items()}}
        yield new, bool(right) and sorted(filter(None, mine.values())) == sorted(right.values())


def check_every_change(question, key, table, seed):
    draw, found = random.Random(seed), list(nodes_of(key, table))
    leaves = sorted({node for _, node, _ in found if not isinstance(node, dict)})
    outcomes = set()
    for way, node, rows in found:
        tests = [f"{c} {k}" if k[0] in "≤>≠" else f"{c} = {k}" for c, k in way]
        place = say("Under {way}", way=", ".join(tests)) if way else say("At the root")
        for new, alike in changes(node, rows, table, leaves, draw):
            mark = judge(question, with_node(key, way, new))
            assert (mark.outcome == "right") == alike, (way, new, mark)
            no_deeper = re.escape(place) + r"[,，](?! \w+ [=≠≤<>≥] \S+, )"
            assert alike or re.match(no_deeper, mark.comment), mark
            outcomes.add(alike)
    assert outcomes == {True, False}


@each_language
@pytest.mark.parametrize("name", EXAMS)
def test_an_exam_tree_changed_at_one_node(name, lang):
    with speaking(lang):
        question = find_exercise(name)
        tree = question.rule.tree
        check_every_change(question, whole_tree(tree).right[0], tree.data.table, 0)


@each_language
@pytest.mark.parametrize("seed", range(4))
def test_a_homework_tree_changed_at_one_node(seed, lang):
    with speaking(lang):
        asked = dtlab.practice("pruning", seed)._questions
        [question] = [question for question in asked if question.kind == "tree"]
        check_every_change(question, question.right[0], question.exhibit.frame, seed)


FEW = {"method": {"alone": "no", "tutor": "yes"}}


def revision(few=FEW, low="<= 3", high="> 3", others="not group"):
    return {"method": {"group": "no", others: {"hours": {low: few, high: "yes"}}}}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (revision(others="alone"), "At the root, there is no branch for method = tutor."),
        ({"method": {"tutor": "yes", "not tutor": "no"}}, "At the root, the column is right, but"),
        (revision(low="< 2", high=">= 2"), "Under method ≠ group, the cut is wrong"),
        (revision(low="<= 4", high=">= 4"), "hours = 4 fits more than one branch"),
        (revision("no", "< 4", ">= 4"), "Under method ≠ group, hours < 4, the rows can be split"),
        (revision({"method": {"group": "no", "!= group": "no"}}), "sends every row the same way"),
        (revision(others="other"), 'all but one value is "!= alone"'),
        (revision(...), "Under method ≠ group, hours ≤ 3, there is still a ..."),
        (revision({"method": ...}), "hours ≤ 3, there is still a ..."),
        (revision({"method": {"alnoe": "no"}}), 'hours ≤ 3, "alnoe" is not one of "alone"'),
        (revision({"method": {"alone": "no"}, "tutor": "yes"}), "hours ≤ 3, look at the braces"),
        (revision({"method": {"alone": "no", "hours": {}}}), '"hours" is not a branch of method'),
        (revision({"method": {"alone": "no", "Alone": "no"}}), "method = alone is there twice"),
        (revision({"method": "alone"}), "hours ≤ 3, method needs its branches"),
        (revision({"alone", "no"}), "hours ≤ 3, a colon is missing"),
        (revision(low="three"), 'a branch of hours is a cut such as "<= 2.5", not "three"'),
    ],
)
def test_a_fault_is_named_with_its_place(answer, words):
    feedback = dtlab.check("8.5", answer)
    assert not feedback.correct and words in feedback.message, feedback


def test_a_cut_that_parts_the_rows_alike_is_right_and_is_said_to():
    assert "just as" not in dtlab.check("8.5", revision()).message
    assert "just as" not in dtlab.check("8.5", revision(low="< 3", high=">= 3")).message
    feedback = dtlab.check("8.5", revision(low="<= 2", high="> 2"))
    assert feedback.correct and "hours ≤ 2 parts the rows just as hours ≤ 3" in feedback.message


def test_a_key_with_no_rows_is_judged_on_every_value_that_could_come():
    question = replace(whole_tree(dtlab.cart(dtlab.load("revision"))), given={})
    for answer in (revision(), revision({"method": {"alone": "no", "not alone": "yes"}})):
        assert judge(question, answer).outcome == "right"
    assert "no branch for method = tutor" in judge(question, revision(others="alone")).comment
    assert "cut is wrong" in judge(question, revision(low="<= 5", high="> 5")).comment


def test_rows_with_gaps_go_down_every_branch():
    table = dtlab.load("dragon_boat")
    table.loc[[1, 12], "weather"] = None
    question = whole_tree(dtlab.c45(table))
    assert judge(question, question.right[0]).outcome == "right"


@each_language
@pytest.mark.parametrize("name", EXAMS)
def test_the_menus_go_on_only_from_a_right_choice(name, lang, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "01_lesson.ipynb").touch()
    with speaking(lang):
        tree = find_exercise(name).rule.tree
        for step, node in enumerate(tree):
            assert name not in dtlab.progress().done
            menus = explore.AnswerFromMenus(name)  # as after a restart
            menu, right = menus.controls["choice"], []
            for index in range(len(menu.options)):
                menu.index = index
                assert not menus.problem
                if "✓" in repr(menus):
                    right.append(menu.index)
                else:
                    menus.controls["next"].click()
                    assert menus.controls["step"].value == step
            values = [menu.options[index][1] for index in right]
            said = {getattr(getattr(value, "column", None), "name", value) for value in values}
            assert said == {node.feature or node.prediction}
            menu.index = right[-1]
            menus.controls["next"].click()
        assert name in dtlab.progress().done and find_exercise(name).rule.praise in repr(menus)


def test_bars_are_explained_only_once_the_menus_show_one():
    menus = explore.AnswerFromMenus("7.5")
    for step in (0, 1):
        menus.controls["step"].value = step
        [picture] = menus.view()[1].columns[1]
        assert ("Bar: the mean" in str(picture.scene)) is bool(step)


def test_the_menus_are_for_exam_trees():
    with pytest.raises(dtlab.DtlabError, match="not an exam problem"):
        explore.AnswerFromMenus("5.1")
