"""C4.5 rules."""

import json
import re

import pandas as pd
import pytest
from pytest import approx
from seeded import messy_table

import dtlab
from dtlab import DtlabError, explore
from dtlab.core.prune.ebp import estimated_errors
from dtlab.wording import speaking

# y is "yes" when (a and b) or (c and d), so a tree must repeat one pair under the other.
ROWS = pd.DataFrame([list(f"{n:04b}") for n in range(16)] * 3, columns=list("abcd"))
EITHER = ROWS.assign(y=(ROWS.a + ROWS.b).eq("11") | (ROWS.c + ROWS.d).eq("11"))


@pytest.mark.parametrize("validation", [None, EITHER], ids=["pessimistic", "validation"])
def test_a_repeated_subtree_becomes_one_rule(validation):
    tree = dtlab.id3(EITHER)
    rules = dtlab.prune_rules(tree, validation)
    assert sum("True" in rule for rule in tree.rules()) == 3
    assert {rule for rule in rules.rules if "True" in rule} == {
        "IF a = 1 AND b = 1 THEN y = True",
        "IF c = 1 AND d = 1 THEN y = True",
    }
    assert rules.rules[-1] == "OTHERWISE y = False"
    pd.testing.assert_series_equal(rules.predict(EITHER), EITHER.y)
    assert rules.predict({"a": "1", "b": None, "c": "new", "d": "1"}).tolist() == [False]


def covered(table, words):
    """From a rule's words alone."""
    for part in re.fullmatch("IF (.*) THEN .*", words)[1].split(" AND "):
        query = part.replace(" = ", " == ").replace("≤", "<=").replace("≠", "!=")
        name = re.search("[a-e]", part)[0]
        table = table.dropna(subset=name).query(re.sub(r"= ([p-z])$", r"= '\1'", query))
    return table


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("by_validation", [False, True])
def test_each_step_and_answer_follows_from_the_words(seed, by_validation):
    table, held_out = messy_table(seed, 60), messy_table(seed + 9, 60)
    tree = (dtlab.cart if seed % 2 else dtlab.c45)(table, max_depth=4)
    rules = dtlab.prune_rules(tree, held_out if by_validation else None)
    for step in rules.steps.itertuples():
        rows = covered(held_out if by_validation else table, step.rule)
        n, errors = len(rows), (rows.y != step.rule[-2:]).sum()
        assert (step.rows, step.errors) == (n, errors)
        if n:
            expected = errors if by_validation else estimated_errors(n, errors, 0.25)
            assert step.estimate == approx(expected / n)
    for step in rules.records:
        best = min((score.estimate for score in step.without), default=float("inf"))
        assert (step.dropped is not None) == (best <= step.score.estimate + 1e-9 < float("inf"))
        assert step.dropped is None or step.without[step.dropped].estimate == approx(best)
    estimates = [step.score.estimate for step in rules.ranked]
    assert estimates == approx(sorted(estimates)) and rules.steps.dropped.notna().any()
    answers = pd.Series(rules.default, held_out.index)
    for words in reversed(rules.rules[:-1]):
        answers[covered(held_out, words).index] = words[-2:]
    assert rules.predict(held_out).tolist() == answers.tolist()
    assert dtlab.error_rate(rules, held_out) == approx((answers != held_out.y).mean())


def test_the_default_is_the_majority_of_the_rows_left_over():
    table = pd.DataFrame({"x": ["p"] * 5 + ["q"] * 2 + [None] * 2, "y": list("aaaaabbcc")})
    assert dtlab.prune_rules(dtlab.c45(table)).default == "c"
    assert dtlab.prune_rules(dtlab.c45(table, max_depth=0)).rules == ["ALWAYS y = a"]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_rules_explain_draw_step_and_save(lang, tmp_path):
    with speaking(lang):
        rules = dtlab.prune_rules(dtlab.c45(dtlab.load("cold", lang)))
        rules.save(tmp_path / "rules.json")
        loaded, stepper = dtlab.load_tree(tmp_path / "rules.json"), explore.StepThrough(rules)
        seen = [f"{each} {dtlab.explain(each)} {dtlab.draw(each)}" for each in (rules, loaded)]
        for step in range(len(rules.steps) + 1):
            stepper.controls["step"].value = step + 1
            assert not stepper.problem
        assert loaded.rules == rules.rules and all(rule in seen[0] for rule in rules.rules)
        assert rules.as_tree().n_leaves == len(rules.rules)
    assert seen[0] == seen[1] and bool(re.search("[a-z]{4}", seen[0])) == (lang == "en")


@pytest.mark.parametrize(
    "change", [{"node": "t99"}, {"dropped": 7}, {"score": {}}, {"conditions": [{}]}]
)
def test_damaged_rules_are_refused(change, tmp_path):
    dtlab.prune_rules(dtlab.id3(EITHER)).save(path := tmp_path / "rules.json")
    stored = json.loads(path.read_bytes())
    stored["steps"][0] |= change
    path.write_text(json.dumps(stored), encoding="utf-8")
    with pytest.raises(DtlabError, match="damaged, at 'steps'"):
        dtlab.load_tree(path)


def test_rules_can_be_cross_validated():
    folds = dtlab.cross_validate(lambda rows: dtlab.prune_rules(dtlab.id3(rows)), EITHER, folds=8)
    assert folds.test_error.mean() < 0.1


def test_what_cannot_be_pruned_is_named():
    with pytest.raises(DtlabError, match="regression tree"):
        dtlab.prune_rules(dtlab.regression_tree(dtlab.load("least_squares")))
    with pytest.raises(DtlabError, match="Pass validation rows"):
        dtlab.prune_rules(dtlab.tree_from_counts([(4, 1), (0, 3)]))
