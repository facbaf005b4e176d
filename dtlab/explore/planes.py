"""Charts of a tree over its data: regions of a plane, or steps along a line."""

import numpy as np

from ..core.splits import Threshold
from ..core.tables import Column, Value
from ..core.tree import Tree
from ..render.amounts import answer
from ..render.chart import Chart, padded
from ..render.style import INK, LINE, LIT, OKABE_ITO, class_colour, tint
from ..render.svg import Picture
from ..wording import label, listing, n_leaves, refusal, say
from .pieces import rows_of, thinned

MOST_POINTS = 400
Span = tuple[float, float]


def regions(tree: Tree, spans: list[Span]) -> list[tuple[list[Span], Value]]:
    """Each leaf's box, as a span for each column, with its prediction."""
    boxes, found = {tree.root.name: spans}, []
    for node in tree:
        box = boxes.pop(node.name)
        if not isinstance(node.split, Threshold):
            found.append((box, node.prediction))
            continue
        i, cut = node.split.column.position, node.split.threshold
        for child, span in zip(node.children, [(box[i][0], cut), (cut, box[i][1])], strict=True):
            boxes[child] = [*box[:i], span, *box[i + 1 :]]
    return found


def plane(tree: Tree, size: Span = (400, 380)) -> Picture:
    """A tree on two numeric columns, as rectangles under its training rows."""
    data = rows_of(tree)
    across, up = (
        _axis(column, values) for column, values in zip(tree.columns, data.x, strict=True)
    )
    chart = Chart(across, up, size)
    boxes = regions(tree, [across[1], up[1]])
    for (xs, ys), prediction in boxes:
        chart.area(xs, ys, _shade(tree, prediction), LINE)
    shown = _sample(data.x)
    if not tree.classes:
        chart.dots(data.x.T[shown], INK, say("darker ground: a higher prediction"), radius=2)
    for k, name in enumerate(tree.classes):
        chart.dots(data.x.T[shown[data.y[shown] == k]], class_colour(k), label(name), k, 3)
    if len(tree.classes) > len(OKABE_ITO):  # so many pale grounds are too alike to go by
        for (xs, ys), prediction in boxes:
            chart.name_area(xs, ys, label(prediction))
    description = say(
        "The plane of {x} and {y}, cut into a rectangle for each of {leaves}",
        x=across[0],
        y=up[0],
        leaves=n_leaves(tree.n_leaves),
    )
    return chart.picture(description)


def staircase(tree: Tree) -> Picture:
    """A regression tree on one numeric column, as steps through its training rows."""
    data = rows_of(tree)
    across = _axis(tree.columns[0], data.x[0])
    chart = Chart(across, (label(tree.target.name), padded(data.y)))
    steps = sorted(regions(tree, [across[1]]), key=lambda step: step[0])
    corners = [(x, y) for (span,), y in steps for x in span]
    chart.line(corners, LIT, say("the tree"))
    shown = _sample(data.x)
    chart.dots(zip(data.x[0, shown], data.y[shown], strict=True), class_colour(1), say("rows"))
    heights = listing(answer(tree, y, 3) for _, y in corners[::2])
    return chart.picture(say("A staircase through the rows, at heights {heights}", heights=heights))


def _axis(column: Column, values: np.ndarray) -> tuple[str, Span]:
    if not column.numeric or np.isnan(values).all():
        raise refusal("Column '{name}' has no numbers to put on an axis.", name=column.name)
    return label(column.name), padded(values[~np.isnan(values)], 0.03)


def _sample(x: np.ndarray) -> np.ndarray:
    return thinned(np.flatnonzero(~np.isnan(x).any(axis=0)), MOST_POINTS)


def _shade(tree: Tree, prediction: Value) -> str:
    if tree.classes:
        return tint(class_colour(tree.classes.index(prediction)), 0.25)
    y = rows_of(tree).y
    return tint(class_colour(1), 0.8 * (prediction - y.min()) / (np.ptp(y) or 1))
