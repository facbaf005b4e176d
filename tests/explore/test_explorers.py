"""Every control of every explorer, moved to its extremes."""

import gc
from functools import partial

import ipywidgets as ui
import pandas as pd
import pytest
from ipywidgets.widgets.widget import _instances
from matplotlib import pyplot

import dtlab
from dtlab import DtlabError, explore
from dtlab.explore.editing import EditData
from dtlab.explore.growing import GrowByHand

RACES, LOANS, POINTS = map(dtlab.load, ("dragon_boat", "loan_default", "least_squares"))
MELONS, PENGUINS = dtlab.load("watermelon"), dtlab.load("penguins")
NOISY = dtlab.generate(120, noise=0.2)
RAISING = dtlab.ebp(dtlab.cart(dtlab.generate(40, noise=0.2, seed=11)))
CASES = {
    "menus": lambda: explore.AnswerFromMenus("8.5"),
    "ask": lambda: explore.AskTheTree(dtlab.cart(LOANS), LOANS.loc[5]),
    "ask regression": lambda: explore.AskTheTree(dtlab.regression_tree(POINTS)),
    "ask penguins": lambda: explore.AskTheTree(dtlab.c45(PENGUINS, max_depth=3)),
    "puzzle": explore.CoinPuzzle,
    "fake": explore.FindTheFake,
    "compare": lambda: explore.Compare(RACES),
    "compare numbers": lambda: explore.Compare(MELONS),
    "edit": lambda: explore.EditData(RACES),
    "edit penguins": lambda: explore.EditData(PENGUINS.iloc[::8]),
    "generate": explore.GenerateData,
    "hand": lambda: explore.GrowByHand(LOANS),
    "hand regression": lambda: explore.GrowByHand(POINTS),
    "mix": explore.MixClasses,
    "random": lambda: explore.RandomColumn(RACES),
    "regions": lambda: explore.Regions(NOISY),
    "regions penguins": lambda: explore.Regions(PENGUINS),
    "regions regression": lambda: explore.Regions(PENGUINS.dropna().iloc[::4, 1:5]),
    "alpha": lambda: explore.SlideAlpha(dtlab.cart(NOISY), dtlab.generate(seed=1)),
    "cut": lambda: explore.SlideTheCut(POINTS),
    "cut classes": lambda: explore.SlideTheCut(PENGUINS),
    "growth": lambda: explore.StepThrough(dtlab.cart(LOANS)),
    "growth j48": lambda: explore.StepThrough(dtlab.j48(MELONS)),
    "pep": lambda: explore.StepThrough(dtlab.pep(dtlab.c45(RACES))),
    "ccp": lambda: explore.StepThrough(dtlab.ccp(dtlab.cart(LOANS), folds=3)),
    "rep": lambda: explore.StepThrough(dtlab.rep(dtlab.c45(RACES), RACES.head(4))),
    "tweak": lambda: explore.TweakValues(POINTS, "y"),
    "tweak income": lambda: explore.TweakValues(LOANS, "income", rows=[3]),
    "weka": lambda: explore.PruneLikeWeka(MELONS),
    "sums": lambda: explore.RunningSums(LOANS, "income"),
    "raising": lambda: explore.StepThrough(RAISING),
    "upload": explore.Upload,
}
FAIR_REFUSALS = ("same number of coins", "two different columns", "paste a table first", "empty")


def put(explorer, /, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return repr(explorer)


def press(explorer, *names):
    for name in names:
        explorer.controls[name].click()
    return repr(explorer)


def edit(explorer, **message):
    explorer._grid._handle_custom_msg(message, [])
    return repr(explorer)


def moves(control):
    if isinstance(control, ui.Button):
        return [control.click]
    if hasattr(control, "options"):
        trait, values = "index", [len(control.options) - 1, 0] if control.options else []
    elif hasattr(control, "max"):
        trait, values = "value", [control.max, control.min]
    else:
        trait, values = "value", [not control.value] if isinstance(control, ui.Checkbox) else []
    return [lambda v=v: setattr(control, trait, v) for v in [*values, getattr(control, trait)]]


def test_the_cases_cover_every_explorer():
    assert {type(make()).__name__ for make in CASES.values()} == set(explore.__all__)


@pytest.mark.parametrize("case", CASES)
def test_every_control_at_its_extremes(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # one of the buttons saves a picture
    explorer, other = CASES[case](), CASES[case]()
    first, screens = repr(other), set()
    for control in list(explorer.controls.values()):
        for move in moves(control):
            good = explorer._screen.value
            move()
            if explorer.problem:
                assert any(words in explorer.problem for words in FAIR_REFUSALS), explorer.problem
                assert explorer._screen.value == good
            else:
                with dtlab.wording.without_hints():
                    fresh = dtlab.render.page.Page(explorer.view()).to_html()
                assert explorer._screen.value == fresh
            assert " nan" not in repr(explorer)
            screens.add(explorer._screen.value)
    assert len(screens) > 1 or case == "upload"
    assert repr(other) == first


def test_ask():
    ask = CASES["ask"]()
    assert "So defaults = yes" in repr(ask)
    assert "income ≤ 77.5 THEN defaults = no" in put(ask, income=ask.controls["income"].min)
    assert "share out: t6 (0.25), t7 (0.75)" in put(ask, **{"income?": True})
    assert ask.row == {"owns_home": "no", "marital_status": "divorced", "income": None}


def test_edit_marks_changes_and_reads_back():
    editor = explore.EditData(RACES)
    assert "root has changed, from weather to humidity" in edit(editor, action="flip", row=4)
    assert editor.table.race[4] == "cancel" != RACES.race[4]
    assert editor.tree == dtlab.c45(editor.table)
    assert editor._grid.sheet["cells"][3][4] == ["cancel", True]
    press(editor, "reset")
    assert "changed at t" in edit(editor, action="flip", row=2) and "root has" not in repr(editor)
    edit(editor, action="set", row=12, column=0, value="")
    edit(editor, action="drop", row=14)
    press(editor, "add")
    assert editor.table.index[-2:].tolist() == [13, 15] and pd.isna(editor.table.weather[12])
    press(editor, "reset")
    pd.testing.assert_frame_equal(editor.table, RACES)


def test_a_refused_edit_keeps_the_last_good_picture():
    editor = explore.EditData(LOANS)
    before = repr(editor)
    assert edit(editor, action="set", row=1, column=2, value="<b>lots") == before
    assert "takes a number, not &#x27;&lt;b&gt;lots" in editor.problem
    assert editor._grid.sheet["cells"][0][2] == ["125", False]
    edit(editor, action="set", row=1, column=2, value="80.5")
    assert not editor.problem and editor.table.income[1] == 80.5
    for row in LOANS.index:
        edit(editor, action="drop", row=row)
    assert len(editor.table) == 1 and "empty" in editor.problem


def test_tweak():
    tweak = CASES["tweak income"]()
    assert "changed at t3" in put(tweak, **{"3": 80}) and "income ≤ 82.5" in repr(tweak)
    assert "root has changed" in put(tweak, **{"3": 110}) or tweak.tree != dtlab.cart(LOANS)
    press(tweak, "reset")
    assert tweak.tree == dtlab.cart(LOANS) and tweak.controls["3"].value == 70


def test_a_slider_rounded_by_the_browser_is_no_edit():
    tweak = explore.TweakValues(POINTS.assign(y=POINTS.y + 0.0012), "y")
    assert "changed" not in put(tweak, **{"1": 5.56}) and tweak.table.y[1] == POINTS.y[1] + 0.0012


def test_steps_show_a_raised_subtree_where_it_now_is():
    step = next(i for i, record in enumerate(RAISING.records, 1) if record.action == "raise")
    name, now = RAISING.records[step - 1].node, RAISING.after(step)
    assert now[name].split != RAISING.original[name].split
    assert str(now) in put(CASES["raising"](), step=step)
    assert RAISING.after(len(RAISING.records)) == RAISING.tree


def test_generate():
    data = explore.GenerateData()
    assert "1 leaf" in put(data, balance=0.0) and set(data.table.label) == {"no"}
    assert "1 leaf" in put(data, balance=1.0) and set(data.table.label) == {"yes"}
    put(data, balance=0.5, noise=0.5, n=400)
    assert len(data.table) == 400 and data.tree.n_leaves > 80


def test_grow_by_hand_hides_scores_until_the_commit():
    hand = explore.GrowByHand(RACES, dtlab.id3)
    hand.controls["split"].label = "wind"
    assert "gain" not in press(hand, "grow") and hand.tree.root.feature == "wind"
    shown = press(hand, "commit")
    assert "0.0481" in shown and "0.2467" in shown and "greedy tree fits the table better" in shown
    assert "greedy grower would have taken weather" in str(dtlab.explain(hand.tree))
    assert dtlab.pep(hand.tree).tree.n_leaves == 1 and len(hand.tree.predict(RACES)) == 14
    assert "gain" not in press(hand, "undo", "undo") and hand.tree.n_leaves == 1
    same = explore.GrowByHand(RACES, dtlab.id3, start=["weather", "wind", "humidity"])
    assert same.tree == dtlab.id3(RACES) and "A draw" in press(same, "commit")


def test_steps_go_forwards_and_back():
    film = CASES["growth"]()
    first = press(film, "back")
    assert "Highlighted: t4" in press(film, "next") and "same class" in repr(film)
    assert press(film, "back") == first
    assert "4 leaves" in put(film, step=7) == press(film, "next")
    assert "Round 1" in repr(CASES["ccp"]()) and "Nothing is pruned" in put(CASES["pep"](), step=4)


def test_regions_shows_the_errors_of_the_tree_it_draws():
    held_out = dtlab.generate(seed=1)
    regions = explore.Regions(NOISY, validation=held_out)
    for depth, alpha in ((0, 0.0), (3, 0.0), (12, 0.0), (12, 0.01)):
        tree = dtlab.cart(NOISY, max_depth=depth)
        tree = dtlab.ccp(tree, alpha=alpha).tree if alpha else tree
        shown = put(regions, depth=depth, alpha=alpha)
        assert shown.startswith(f"{tree.n_leaves} lea")
        assert f"Validation rows: {100 - 100 * dtlab.error_rate(tree, held_out):.1f}%" in shown
    assert put(regions, alpha=regions.controls["alpha"].options[-1][1]).startswith("1 leaf")


def test_compare_says_where_and_why():
    shown = repr(CASES["compare"]())
    assert "ID3 and C4.5 part the rows in the same way" in shown and "always cuts in two" in shown
    assert "ID3 takes no numbers" in repr(CASES["compare numbers"]())
    close = RACES.assign(race=RACES.race.mask(RACES.index == 4, "cancel"))
    assert "ID3 asks weather, and C4.5 asks humidity. Dividing by Q" in repr(explore.Compare(close))


def test_the_coin_puzzle_counts_bits():
    puzzle = explore.CoinPuzzle()
    put(puzzle, unlucky=True)

    def weigh(left, right):
        return press(puzzle, *(f"coin {c}" for c in [*left, *right, *right]), "weigh")

    assert "log₂ 12 − log₂ 10 = 0.263" in weigh([1], [2])
    press(puzzle, "restart")
    assert "log₂ 12 − log₂ 4 = 1.585" in weigh([1, 2, 3, 4], [5, 6, 7, 8])
    for _ in range(2):
        shown = weigh(*([coin] for coin in puzzle._game.suspects[:2]))
    assert "is the fake. Weighings used: 3" in shown


def test_small_explorers_show_the_right_numbers():
    assert "= 1.5850" in put(explore.MixClasses(), A=4, B=4, C=4)
    empty = explore.MixClasses([1, 0])
    assert "One class only" in put(empty, A=0) and "nothing to measure" in empty.problem
    assert "F = 1.9300. No cut does better" in put(CASES["cut"](), cut=5)
    assert "worst case: 4" in put(explore.FindTheFake(), n=28)
    alpha = explore.SlideAlpha(dtlab.cart(LOANS))
    assert "is T0" in put(alpha, alpha=0.09) and "is T2" in put(alpha, alpha=0.1)


def test_upload_reads_a_file_and_opens_every_explorer():
    upload, table = explore.Upload(), dtlab.load("watermelon", "zh")
    file = {"name": "瓜.csv", "content": memoryview(table.to_csv(index=False).encode("gbk"))}
    file.update(type="text/csv", size=1, last_modified=pd.Timestamp(0))
    assert "17 rows, predicting 好瓜" in put(upload, file=(file,))
    widgets = []
    for name in [*upload.controls["explorer"].options] * 2:
        put(upload, explorer=name[1])
        press(upload, "open")
        assert not upload.problem and upload._slot.children == (upload.explorer.widget,)
        widgets.append(len(_instances))
    assert widgets[len(widgets) // 2 - 1] == widgets[-1]
    put(upload, **{"target": "密度", "kind of 色泽": "drop", "kind of 含糖率": "text"})
    assert upload.controls["algorithm"].value is dtlab.regression_tree
    assert upload.table.columns[-1] == "密度" and "色泽" not in upload.table
    assert upload.table["含糖率"].iloc[0] == "0.46"


def test_upload_reads_pasted_text():
    upload = explore.Upload()
    put(upload, text="wind\trace\nweak\t<b>hold\nstrong\tcancel\nweak\t\n")
    assert "Left out rows that have no 'race'" in press(upload, "read")
    assert "<b>hold" not in upload._screen.value and len(upload.table) == 2


@pytest.mark.parametrize(("case", "name"), [("cut", "cut"), ("regions", "depth"), ("pep", "step")])
def test_500_moves_leak_nothing(case, name):
    explorer = CASES[case]()
    gc.collect()
    before = len(_instances), pyplot.get_fignums()
    for move in range(500):
        put(explorer, **{name: 1 + move % 3})
    assert (len(_instances), pyplot.get_fignums()) == before and not explorer.problem


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda: explore.Regions(RACES), "two numeric columns"),
        (lambda: explore.SlideTheCut(RACES), "numeric column"),
        (lambda: explore.TweakValues(LOANS, "owns_home"), "not numeric"),
        (lambda: explore.EditData(RACES, "id3"), "such as dtlab.cart"),
        (lambda: explore.StepThrough(RACES), "Expected a tree"),
        (lambda: explore.GrowByHand(RACES, start=["wether"]), "Did you mean 'weather'"),
    ],
)
def test_a_wrong_call_is_named(slip, words):
    with pytest.raises(DtlabError, match=words):
        slip()


def test_an_algorithm_may_bring_its_own_target_and_weights():
    loans = dtlab.load("loan_default")
    by_home = partial(dtlab.cart, target="owns_home")
    for explorer in (EditData, GrowByHand):
        assert explorer(loans, by_home).tree.target.name == "owns_home"
        doubled = explorer(loans.assign(n=2), partial(dtlab.cart, weights="n")).tree
        assert (doubled.target.name, doubled.root.n_rows) == ("defaults", 20)
