"""The same shapes, drawn with matplotlib."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch
from matplotlib.text import Text as MplText

from .fonts import font_for, no_font_warnings, warn_if_no_font
from .shapes import Box, Line, Scene, Text
from .style import PAPER, printable

PIXELS_PER_INCH = 96
NARROWER = 0.9  # matplotlib's own font is wider than the one the layout measures
ALIGN = {"start": "left", "middle": "center", "end": "right"}


class _ScaledText(MplText):
    """Text sized in data units, so that it fits its box in axes of any size."""

    height = 1.0
    speaks_for = ""  # one text warns for the whole picture, if a font is lacking

    def draw(self, renderer: Any) -> None:
        assert self.axes
        (x0, _), (x1, _) = self.axes.transData.transform([(0, 0), (self.height, 0)])
        self.set_fontsize(max(1, (x1 - x0) / renderer.points_to_pixels(1)))
        warn_if_no_font(self.speaks_for)
        self.speaks_for = ""
        with no_font_warnings():
            super().draw(renderer)

    def get_tightbbox(self, renderer: Any = None) -> None:
        return None  # always inside the axes


def inches(scene: Scene) -> tuple[float, float]:
    return scene.width / PIXELS_PER_INCH, scene.height / PIXELS_PER_INCH


def paint(scene: Scene, ax: Axes) -> None:
    ax.set(xlim=(0, scene.width), ylim=(scene.height, 0), aspect="equal")
    ax.set_axis_off()
    words = scene.words
    cjk = font_for(words)
    family = [cjk, "DejaVu Sans"] if cjk else ["DejaVu Sans"]
    for shape in (Box(0, 0, scene.width, scene.height, PAPER), *scene.shapes):
        if isinstance(shape, Text):
            text = _ScaledText(
                shape.x,
                shape.y,
                printable(shape.text),
                color=shape.colour,
                family=family,
                weight="bold" if shape.bold else "normal",
                ha=ALIGN[shape.anchor],
                parse_math=False,  # $5-$9 is a price range
                usetex=False,
            )
            text.height, text.speaks_for, words = shape.size * NARROWER, words, ""
            ax.add_artist(text)
            continue
        pen: Any = {"linewidth": shape.thickness * 0.75, "linestyle": "--" if shape.dashed else "-"}
        if isinstance(shape, Line):
            ax.plot(*zip(*shape.points, strict=True), color=shape.colour, **pen)
        else:
            corners = f"round,pad=0,rounding_size={shape.radius}"
            box = FancyBboxPatch((shape.x, shape.y), shape.width, shape.height, corners, **pen)
            box.set(facecolor=shape.fill, edgecolor=shape.stroke)
            ax.add_patch(box)
