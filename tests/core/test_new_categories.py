"""A category is found however it is spelled, and one that is new takes no branch that it fails."""

import pandas as pd
import pytest
from pytest import approx

import dtlab

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
each_builder = pytest.mark.parametrize("build", [dtlab.id3, dtlab.c45, dtlab.cart, dtlab.j48])
SKIES = pd.DataFrame({"sky": ["rain"] * 8 + ["sun"] * 2, "play": ["no"] * 8 + ["yes"] * 2})
BOATS = dtlab.load("dragon_boat")


def chance_of_yes(tree, **row):
    return tree.predict_proba(row)["yes"].item()


@each_builder
def test_case_and_spaces_do_not_matter(build):
    tree = build(SKIES)
    assert [chance_of_yes(tree, sky=sky) for sky in ("Rain", " rain", "RAIN ")] == [0, 0, 0]
    assert [chance_of_yes(tree, sky=sky) for sky in ("Sun", "sun\u3000", "ｓｕｎ")] == [1, 1, 1]


@each_builder
@pytest.mark.parametrize("sky", ["fog", "雨", "?", "rian"])
def test_a_new_category_gets_the_answer_of_the_node(build, sky):
    tree = build(SKIES)
    assert chance_of_yes(tree, sky=sky) == approx(0.2)
    assert tree.path({"sky": sky}).nodes == ("t1",)
    assert dtlab.prune_rules(tree).predict({"sky": sky}).item() == "no"


@pytest.mark.parametrize("blank", ["", " ", None])
def test_empty_is_missing(blank):
    assert dtlab.cart(SKIES).path({"sky": blank}).nodes == ("t1", "t2", "t3")
    by_number = dtlab.cart(SKIES.assign(sky=range(10)))
    assert by_number.path({"sky": blank}).nodes == ("t1", "t2", "t3")


def test_categories_that_differ_only_by_case_stay_apart():
    genes = pd.DataFrame({"gene": ["AA", "Aa", "aa", "aa"], "tall": ["yes", "yes", "no", "no"]})
    tree = dtlab.id3(genes)
    assert [chance_of_yes(tree, gene=gene) for gene in ("AA", "Aa", "aa", "aA")] == [1, 1, 0, 0.5]


@pytest.mark.parametrize(
    ("known", "typed"), [("01", 1), (1, "01"), ("2", 2.0), (True, "TRUE"), ("true", True)]
)
def test_what_a_spreadsheet_changes_does_not_matter(known, typed):
    table = pd.DataFrame({"code": [known, "other", "other"], "ok": ["yes", "no", "no"]})
    assert chance_of_yes(dtlab.id3(table), code=typed) == 1


def test_a_category_outside_an_order_is_neither_above_nor_below():
    table = pd.DataFrame({"size": [*"SMLL"], "ok": ["yes", "no", "no", "no"]})
    tree = dtlab.cart(table, ordinal={"size": [*"SML"]})
    assert tree.path({"size": "XL"}).nodes == ("t1",) and chance_of_yes(tree, size="s") == 1


def test_minus_one_is_a_number_like_any_other():
    table = pd.DataFrame({"g": [*"aaaabbbb"], "x": [-1, 0, 0, 0, 1, 1, 1, 1], "y": [*"pqqqrrrs"]})
    table["h"] = [*"uuuuuuuv"]
    assert dtlab.error_rate(dtlab.c45(table, "y", prefer="g"), table) == 0


@pytest.mark.parametrize("column", ["weather", "race"])
@pytest.mark.parametrize(
    "judge",
    [
        dtlab.error_rate,
        dtlab.confusion_matrix,
        dtlab.feature_importance,
        dtlab.rep,
        dtlab.ccp,
        dtlab.prune_rules,
        lambda tree, rows: dtlab.id3(BOATS, validation=rows),
    ],
)
def test_rows_in_another_language_are_refused(judge, column):
    chinese = dtlab.load("dragon_boat", "zh").set_axis(BOATS.columns, axis=1)
    with pytest.raises(dtlab.DtlabError, match=f"In column '{column}' these rows have"):
        judge(dtlab.id3(BOATS), BOATS.assign(**{column: chinese[column]}))


def test_capitals_some_new_values_and_new_ids_are_judged():
    tree = dtlab.id3(BOATS)
    assert dtlab.error_rate(tree, BOATS.map(str.upper)) == 0
    assert dtlab.error_rate(tree, BOATS.replace("sunny", "fog")) == approx(3 / 14)
    by_id = dtlab.id3(BOATS.assign(weather=[f"D{i}" for i in BOATS.index]))
    assert dtlab.error_rate(by_id, BOATS) == approx(5 / 14)


def test_only_a_column_that_is_asked_about_need_be_known():
    table = SKIES.assign(term="spring")
    assert dtlab.cart(table, "play", validation=table.assign(term="autumn")).n_leaves == 2


def test_the_days_of_a_short_table_are_not_ids():
    table = pd.DataFrame({"day": [*"MTWHFSU", *"MTSUW"], "y": [*"nnnnnyy", *"nnyyn"]})
    with pytest.raises(dtlab.DtlabError, match="column 'day'"):
        dtlab.rep(dtlab.id3(table), table.assign(day="星期" + table.day))


def test_a_fold_may_hold_only_a_rare_category():
    table = pd.concat([SKIES, pd.DataFrame({"sky": ["fog"], "play": ["yes"]})])
    assert dtlab.cross_validate(dtlab.cart, table, folds=11).test_error.sum() == 1
