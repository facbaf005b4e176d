"""Small charts as shapes: quick enough to follow a slider, and the same on every machine."""

import math
from collections.abc import Iterable, Sequence

from ..wording import measured
from .shapes import Box, Line, Scene, Shape, Text
from .style import GRID, INK, LINE, MUTED, PAPER, text_width, wrap
from .svg import Picture

Point = tuple[float, float]
TOP, RIGHT, BOTTOM = 34, 18, 46
# Corners around a point, so that shape tells classes apart as well as colour. The first is round.
MARKERS = (
    (),
    ((0, -1.3), (1.2, 0.9), (-1.2, 0.9)),
    ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    ((0, 1.3), (1.2, -0.9), (-1.2, -0.9)),
)


def padded(values: Iterable[float], share: float = 0.06) -> Point:
    """A range that holds the values with a little room."""
    values = list(values)
    room = (max(values) - min(values)) * share or max(abs(values[0]) * share, 0.5)
    return min(values) - room, max(values) + room


def ticks(low: float, high: float, whole: bool = False) -> list[float]:
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * m for m in (1, 2, 5, 10) if (high - low) / (power * m) <= 7)
    step = max(step, 1) if whole else step
    return [
        k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]


def _named(places: list[float]) -> dict[float, str]:
    return {tick: measured(tick, places[-1] - places[0]) for tick in places}


class Chart:
    """Axes to draw on in data units. Shapes go on in the order they are added."""

    def __init__(
        self,
        x: tuple[str, Point],
        y: tuple[str, Point],
        size: Point = (440, 300),
        whole_x: bool = False,
        numbered_y: bool = True,
    ) -> None:
        (self.x_name, self.x_range), (self.y_name, self.y_range) = x, y
        self.width, self.height = size
        self.x_ticks = _named(ticks(*self.x_range, whole_x))
        self.y_ticks = _named(ticks(*self.y_range) if numbered_y else [])
        self.left = 20 + max((text_width(n, 13) for n in self.y_ticks.values()), default=0)
        self.shapes: list[Shape] = []
        self.key: list[tuple[str, str, int | None, bool]] = []
        for tick in self.y_ticks:
            self.line([(self.x_range[0], tick), (self.x_range[1], tick)], GRID, thickness=1)

    def place(self, x: float, y: float) -> Point:
        (x0, x1), (y0, y1) = self.x_range, self.y_range
        return (
            self.left + (x - x0) / (x1 - x0) * (self.width - self.left - RIGHT),
            self.height - BOTTOM - (y - y0) / (y1 - y0) * (self.height - TOP - BOTTOM),
        )

    def line(
        self,
        points: Iterable[Point],
        colour: str = INK,
        name: str = "",
        dashed: bool = False,
        thickness: float = 2.2,
    ) -> None:
        self.shapes.append(Line(tuple(self.place(*p) for p in points), colour, thickness, dashed))
        if name:
            self.key.append((name, colour, None, dashed))

    def upright(self, x: float, colour: str) -> None:
        self.line([(x, self.y_range[0]), (x, self.y_range[1])], colour, dashed=True, thickness=1.6)

    def dots(
        self,
        points: Iterable[Point],
        colour: str = INK,
        name: str = "",
        marker: int = 0,
        radius: float = 4,
    ) -> None:
        self.shapes += [_marker(self.place(*p), colour, marker, radius) for p in points]
        if name:
            self.key.append((name, colour, marker, False))

    def area(
        self, xs: Sequence[float], ys: Sequence[float], fill: str, stroke: str = "none"
    ) -> None:
        (left, bottom), (right, top) = self.place(xs[0], ys[0]), self.place(xs[1], ys[1])
        self.shapes.append(Box(left, top, right - left, bottom - top, fill, stroke))

    def name_area(self, xs: Sequence[float], ys: Sequence[float], name: str) -> None:
        """In its top corner, if there is room."""
        (left, bottom), (right, top) = self.place(xs[0], ys[0]), self.place(xs[1], ys[1])
        if text_width(name, 12) + 4 <= right - left and bottom - top >= 14:
            self.shapes.append(Text(left + 2, top + 11, name, 12, anchor="start"))

    def note(self, point: Point, text: str, colour: str = INK) -> None:
        """A label just above a point, kept inside the axes."""
        x, y = self.place(*point)
        half = text_width(text, 14, bold=True) / 2
        x = min(max(x, self.left + half + 4), self.width - half - 4)
        self.shapes.append(Box(x - half - 2, y - 25, 2 * half + 4, 17, PAPER, radius=3))
        self.shapes.append(Text(x, y - 12, text, 14, colour, bold=True))

    def picture(self, description: str) -> Picture:
        floor, right = self.height - BOTTOM, self.width - RIGHT
        frame: list[Shape] = [
            Line(((self.left, TOP), (self.left, floor), (right, floor)), LINE),
            Text(10, 20, wrap(self.y_name, self.width / 15, 1)[0][0], anchor="start"),
            Text((self.left + right) / 2, floor + 37, wrap(self.x_name, self.width / 15, 1)[0][0]),
        ]
        crowded = sum(text_width(n, 13) + 12 for n in self.x_ticks.values()) > right - self.left
        for tick, name in [*self.x_ticks.items()][:: 2 if crowded else 1]:
            x = self.place(tick, 0)[0]
            frame += [Line(((x, floor), (x, floor + 4))), Text(x, floor + 18, name, 13, MUTED)]
        for tick, name in self.y_ticks.items():
            y = self.place(0, tick)[1]
            frame.append(Text(self.left - 6, y + 4, name, 13, MUTED, anchor="end"))
        key, height = self._key()
        return Picture(Scene(self.width, height, (*self.shapes, *frame, *key)), description)

    def _key(self) -> tuple[list[Shape], float]:
        shapes: list[Shape] = []
        x, y = 12.0, self.height + 8
        for name, colour, marker, dashed in self.key:
            name = wrap(name, 14, 1)[0][0]
            width = 42 + text_width(name, 13)
            if x + width > self.width + 12:
                x, y = 12, y + 19
            if marker is None:
                shapes.append(Line(((x, y), (x + 23, y)), colour, 2.2, dashed))
            else:
                shapes.append(_marker((x + 16, y), colour, marker, 4.5))
            shapes.append(Text(x + 28, y + 4, name, 13, anchor="start"))
            x += width
        return shapes, y + 16 if shapes else self.height


def _marker(centre: Point, colour: str, marker: int, radius: float) -> Shape:
    (x, y), corners = centre, MARKERS[marker % len(MARKERS)]
    if not corners:
        return Box(x - radius, y - radius, 2 * radius, 2 * radius, colour, radius=radius)
    # A small outline with a thick pen fills itself in.
    points = [(x + dx * radius * 0.7, y + dy * radius * 0.7) for dx, dy in corners]
    return Line((*points, *points[:2]), colour, round(radius * 0.8, 1))
