"""However many classes there are, each has its own colour, and a key names it."""

import re

import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import dtlab
from dtlab import explore

COLOUR = "#[0-9a-f]{6}"


def table(n, each=4):
    rows = [(k % 3, k // 3, f"k{k:03}") for k in range(n)] * each
    return pd.DataFrame(rows, columns=["x", "y", "kind"])


def svg_key(svg):
    pairs = re.findall(rf'width="11" height="11" fill="({COLOUR})"/>\n<text[^>]*>(k\d+)<', svg)
    return {name: colour for colour, name in pairs}


@pytest.mark.parametrize(("n", "each"), [(9, 1), (9, 4), (20, 4), (26, 4), (40, 4)])
def test_every_renderer_has_the_same_key(n, each):
    tree = dtlab.cart(table(n, each))
    key = svg_key(dtlab.to_svg(tree))
    assert list(key) == list(tree.classes) and len(set(key.values())) == n
    pairs = re.findall(rf'"({COLOUR})">■</font> (k\d+)', dtlab.to_graphviz(tree).source)
    assert {name: colour for colour, name in pairs} == key
    ax = dtlab.plot_tree(tree, Figure().add_subplot())
    assert [to_hex(patch.get_facecolor()) for patch in ax.patches[-n:]] == list(key.values())
    assert set(key) <= {text.get_text() for text in ax.texts}


def test_two_hundred_classes_share_no_colour():
    svg = dtlab.to_svg(dtlab.cart(table(200)), max_leaves=None)
    assert len(set(re.findall(f'rx="12" fill="{COLOUR}" stroke="({COLOUR})"', svg))) == 200
    assert len(svg_key(svg)) == 40 and ">160 more<" in svg


def test_a_long_key_wraps_under_a_small_tree():
    assert dtlab.draw(dtlab.cart(table(26), max_depth=1)).scene.width < 450


def test_a_leaf_lists_the_class_that_it_says():
    assert "k000: 4" in dtlab.to_svg(dtlab.cart(table(9), max_depth=0))


def test_the_plane_names_its_regions():
    explorer = explore.Regions(table(9), validation=table(9))
    explorer.controls["depth"].value = 6
    plane = explorer.view()[1].columns[0][0].svg
    assert all(plane.count(f">k{k:03}<") == 2 for k in range(9))  # the other is in the key
