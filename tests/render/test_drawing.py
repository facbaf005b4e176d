"""Every renderer shows users' text as typed, and nothing overlaps."""

import html
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.figure import Figure

import dtlab
import dtlab.explore
from dtlab.render import fonts
from dtlab.render.dot import run_graphviz
from dtlab.render.shapes import Box, Text
from dtlab.render.style import FADED, LIT, text_width

ODD = ["<=30", "a&b", '6"', "it's", "a\\b", "$5-$9", "x_1", "<b>hi</b>", "\\N]", "{x}", "&lt;"]
RACES = dtlab.load("dragon_boat")
CHINESE = dtlab.id3(pd.DataFrame({"天气": ["晴", "雨"], "比赛": ["是", "否"]}))
WIDE = dtlab.id3(pd.DataFrame({"k": [f"c{i}" for i in range(40)], "y": list("ab" * 20)}))
LONG = dtlab.id3(pd.DataFrame({"q" * 200: ["长" * 200, "b"], "y": ["word " * 40, "n"]}))
BIG = dtlab.cart(dtlab.generate(4000, noise=0.4))


def words(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return [text.text for text in texts if text.text]


def drawn(tree, **options):
    """The text of each renderer's picture."""
    ax = dtlab.plot_tree(tree, Figure().add_subplot(), **options)
    ax.figure.draw_without_rendering()
    return [
        words(dtlab.to_svg(tree, **options)),
        words(run_graphviz(dtlab.to_graphviz(tree, **options), "svg")),
        [text.get_text() for text in ax.texts if not text.get_parse_math()],
    ]


@pytest.mark.parametrize("value", ODD)
def test_text_stays_text(value):
    tree = dtlab.id3(pd.DataFrame({value: [value, "z"], "y": [value, "z"]}))
    for texts in drawn(tree):
        assert f"{value}?" in texts and texts.count(value) >= 2
    for page in (dtlab.explain(tree), dtlab.pep(tree), dtlab.show(tree.data.table)):
        markup = page._repr_html_()
        assert html.escape(value) in markup and "<b>hi" not in markup and "mathjax_ignore" in markup
    assert f"{value} = {value}" in str(tree)


def test_control_characters_cannot_break_a_picture():
    tree = dtlab.id3(pd.DataFrame({"x": ["a\nb\x01", ""], "y": [0, 1]}))
    assert all("a b�" in texts for texts in drawn(tree))


@pytest.mark.filterwarnings("ignore:No Chinese font")
@pytest.mark.parametrize(
    ("tree", "note"), [(WIDE, "33 more"), (BIG, "Folded"), (LONG, "shortened"), (CHINESE, "天气?")]
)
def test_large_and_chinese_pictures_stay_legible(tree, note):
    assert dtlab.draw(tree).scene.width < 1500
    assert all(any(note in text for text in texts) for texts in drawn(tree))


def extent(text):
    width = text_width(text.text, text.size, text.bold)
    left = text.x - width * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
    return left, text.y - 0.8 * text.size, left + width, text.y + 0.1 * text.size


@pytest.mark.parametrize(
    "tree",
    [WIDE, BIG, LONG, CHINESE, dtlab.coin_tree(12), dtlab.pep(dtlab.id3(dtlab.load("cold")))],
)
def test_nothing_overlaps_or_is_clipped(tree):
    scene = dtlab.draw(tree).scene
    texts = [extent(shape) for shape in scene.shapes if isinstance(shape, Text)]
    cards = [s for s in scene.shapes if isinstance(s, Box) and s.stroke != "none"]
    for boxes in (texts, [(c.x, c.y, c.x + c.width, c.y + c.height) for c in cards]):
        assert all(
            b[0] >= 0 and b[1] >= 0 and b[2] <= scene.width and b[3] <= scene.height for b in boxes
        )
        for a, b in combinations(boxes, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_folding_keeps_the_highlighted_path_and_can_be_turned_off():
    assert len(BIG.nodes) > 2000
    assert "c9" in words(dtlab.to_svg(WIDE, highlight={"k": "c9"}))
    assert sum(text.startswith("c") for text in words(dtlab.to_svg(WIDE, max_leaves=None))) == 40


def test_highlight_and_grey():
    tree = dtlab.c45(RACES)
    options = {"highlight": RACES.loc[1], "pruned": tree.cut("t2")}
    cards = [s for s in dtlab.draw(tree, **options).scene.shapes if isinstance(s, Box)]
    assert [sum(c.stroke == colour for c in cards) for colour in (LIT, FADED)] == [3, 2]
    nodes = [line for line in dtlab.to_graphviz(tree, **options).body if "fillcolor" in line]
    assert [line.split()[0] for line in nodes if "dashed" in line] == ["t5", "t6"]
    assert [line.split()[0] for line in nodes if LIT in line] == ["t1", "t3", "t7"]


def test_a_tree_shows_itself():
    tree = dtlab.c45(RACES)
    bundle = tree._repr_mimebundle_()
    assert bundle["image/svg+xml"] == dtlab.to_svg(dtlab.c45(RACES.sample(frac=1, random_state=0)))
    assert 'alt="C4.5 tree for race' in bundle["text/html"]


@pytest.mark.parametrize("engine", [True, False])
@pytest.mark.parametrize(
    ("ending", "start"),
    [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<svg"), ("dot", b"digraph")],
)
def test_images_save_with_no_dot(tmp_path, monkeypatch, capfd, ending, start, engine):
    monkeypatch.setenv("PATH", "")
    if not engine:
        monkeypatch.setitem(sys.modules, "pygraphviz", None)
    tree, path = dtlab.c45(RACES), tmp_path / f"树.{ending}"
    dtlab.save_image(tree, path)
    assert path.read_bytes().startswith(start) and not capfd.readouterr().err
    assert "weather?" in dtlab.to_graphviz(tree)._repr_mimebundle_()["image/svg+xml"]


def test_saving_mistakes(tmp_path):
    with pytest.raises(dtlab.DtlabError, match="must end in"):
        dtlab.save_image(CHINESE, tmp_path / "tree.jpg")
    with pytest.raises(dtlab.DtlabError, match="Could not write"):
        dtlab.save_image(CHINESE, tmp_path / "absent" / "tree.svg")
    assert not list(tmp_path.iterdir())


def test_no_chinese_font_gets_one_line(monkeypatch):
    monkeypatch.setattr(fonts, "installed_cjk_font", lambda: None)
    with pytest.warns(UserWarning, match="install Noto Sans CJK") as caught:
        drawn(CHINESE)
    assert len([w for w in caught if w.category is not ResourceWarning]) == 1


def test_no_file_is_saved_with_boxes_for_its_words(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "installed_cjk_font", lambda: None)
    monkeypatch.chdir(tmp_path)
    for name in ("t.png", "t.pdf"):
        with pytest.raises(dtlab.DtlabError, match="install Noto Sans CJK"):
            dtlab.save_image(CHINESE, name)
    dtlab.explore.EditData(dtlab.load("dragon_boat", "zh")).controls["save"].click()
    assert [path.name for path in tmp_path.iterdir()] == ["tree-1.svg"]
    dtlab.save_image(dtlab.id3(pd.DataFrame({"sky": ["🌞", "☔"], "go": ["y", "n"]})), "t.png")


def test_an_installed_chinese_font_is_used():
    if not (font := fonts.installed_cjk_font()):
        pytest.skip("no CJK font is installed")
    assert dtlab.plot_tree(CHINESE, Figure().add_subplot()).texts[0].get_family()[0] == font


def test_a_figure_is_compared_by_its_numbers():
    def facts(top):
        ax = Figure().add_subplot()
        ax.plot([0, 1], [0, top])
        return repr(dtlab.show(ax))

    assert facts(1) == facts(1) != facts(1.01)


def test_importing_dtlab_loads_no_heavy_library():
    code = "import dtlab, sys; print({'matplotlib', 'ipywidgets', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"


def test_a_count_from_pandas_can_be_guessed():
    assert repr(dtlab.after_guess(pd.Series([1, 2]).sum())) == "3"
