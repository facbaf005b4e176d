"""Shapes as SVG, the same on every machine. The browser supplies the glyphs, Chinese too."""

import base64
from collections.abc import Collection
from dataclasses import dataclass
from html import escape
from typing import Any

from ..core.tree import Tree
from ..wording import listing, say
from .cards import MAX_LEAVES, Drawable, Highlight, diagram, lit_nodes, subject
from .layout import lay_out
from .printing import styled
from .shapes import Box, Line, Scene, Shape
from .style import FONTS, PAPER, printable
from .text import to_text


@dataclass(frozen=True, repr=False)
class Picture:
    """A scene with its description, which is the alt text and what `print` shows."""

    scene: Scene
    description: str
    smallest_scale: float = 0.55  # a wider picture scrolls, rather than shrinking past reading

    @property
    def svg(self) -> str:
        width, height = round(self.scene.width), round(self.scene.height)
        title = escape(printable(self.description.partition("\n")[0]), quote=False)
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                f'viewBox="0 0 {width} {height}" font-family="{FONTS}" role="img">',
                f"<title>{title}</title>",
                # Its own white ground keeps the picture readable in a dark theme.
                f'<rect width="{width}" height="{height}" rx="6" fill="{PAPER}"/>',
                *map(_element, self.scene.shapes),
                "</svg>",
            ]
        )

    def _repr_html_(self) -> str:
        # An untrusted notebook hides inline SVG, but shows it as an image.
        source = base64.b64encode(self.svg.encode("utf-8")).decode("ascii")
        least = round(self.scene.width * self.smallest_scale)
        return (
            f'<div style="overflow-x:auto;max-width:100%"><img alt="{escape(self.description)}" '
            f'style="max-width:100%;min-width:{least}px;height:auto" '
            f'src="data:image/svg+xml;base64,{source}"></div>'
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/html": self._repr_html_(), "image/svg+xml": self.svg}

    def __repr__(self) -> str:
        return self.description


def draw(
    tree: Drawable,
    *,
    highlight: Highlight = None,
    pruned: Tree | None = None,
    max_leaves: int | None = MAX_LEAVES,
    changed: Collection[str] = (),
    style: str = "colour",
) -> Picture:
    """A picture that shows itself in a notebook.

    highlight: a row (to light its path), a node's name, or a list of names.
    pruned: a pruned copy of the tree; what it lacks is greyed out. A pruner's result,
        passed as the tree, does the same.
    max_leaves: a wider tree is folded. None draws everything.
    changed: names of nodes to mark with a star.
    style: "plain" is for black-and-white print, and "blank" is for a student to fill in.
    """
    scene = lay_out(styled(diagram(tree, highlight, pruned, max_leaves, changed), style))
    words = say("A tree to fill in") if style == "blank" else described(tree, highlight, pruned)
    return Picture(scene, words)


def described(tree: Drawable, highlight: Highlight, pruned: Tree | None) -> str:
    tree, pruned, _ = subject(tree, pruned)
    lines = [to_text(tree)]
    if lit := lit_nodes(tree, highlight):
        lines.append(say("Highlighted: {nodes}", nodes=listing(lit)))
    if pruned and (gone := [name for name in tree.nodes if name not in pruned.nodes]):
        lines.append(say("Pruned away: {nodes}", nodes=listing(gone)))
    return "\n".join(lines)


def to_svg(tree: Drawable, **options: Any) -> str:
    """The tree as SVG text. The options are those of `draw`."""
    return draw(tree, **options).svg


def _n(value: float) -> str:
    # The nudge keeps an exact half from falling either way on different machines.
    return f"{value + 1e-6:.1f}".removesuffix(".0")


def _element(shape: Shape) -> str:
    if isinstance(shape, Box | Line):
        colour = shape.stroke if isinstance(shape, Box) else shape.colour
        stroke = "" if colour == "none" else f' stroke="{colour}" stroke-width="{shape.thickness}"'
        stroke += ' stroke-dasharray="5 4"' if shape.dashed else ""
        if isinstance(shape, Line):
            points = " ".join(f"{_n(x)},{_n(y)}" for x, y in shape.points)
            return f'<polyline points="{points}" fill="none" stroke-linejoin="round"{stroke}/>'
        corner = f' rx="{_n(shape.radius)}"' if shape.radius else ""
        return (
            f'<rect x="{_n(shape.x)}" y="{_n(shape.y)}" width="{_n(shape.width)}" '
            f'height="{_n(shape.height)}"{corner} fill="{shape.fill}"{stroke}/>'
        )
    weight = ' font-weight="bold"' if shape.bold else ""
    return (
        f'<text x="{_n(shape.x)}" y="{_n(shape.y)}" font-size="{shape.size}" '
        f'text-anchor="{shape.anchor}" fill="{shape.colour}"{weight}>'
        f"{escape(printable(shape.text), quote=False)}</text>"
    )
