"""A tree as an image file, or on matplotlib's axes. matplotlib is imported only when needed."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphviz import Digraph

from ..data.files import write_atomically
from ..wording import DtlabError, refusal
from .cards import Drawable
from .dot import run_graphviz, to_graphviz
from .fonts import NO_FONT, font_for, lacks_font, no_font_warnings, require_font
from .shapes import Scene
from .svg import draw, to_svg

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DPI = 144


def save_image(tree: Drawable, path: str | Path, **options: Any) -> None:
    """Write .svg, .png, .pdf or .dot, by the file's ending. The options are those of `draw`."""
    format = Path(path).suffix.lower().removeprefix(".")
    if format == "svg":
        content = to_svg(tree, **options).encode("utf-8")
    elif format == "dot":
        content = to_graphviz(tree, **options).source.encode("utf-8")
    elif format in ("png", "pdf"):
        graph = to_graphviz(tree, **options)
        require_font(graph.source)
        content = graph_image(graph, format)
    else:
        raise refusal("'{name}' must end in .svg, .png, .pdf or .dot.", name=Path(path).name)
    write_atomically(path, content)


def plot_tree(tree: Drawable, ax: "Axes | None" = None, **options: Any) -> "Axes":
    """Draw on matplotlib axes, or on a new figure that fits. The options are those of `draw`."""
    from .mpl import inches, paint

    scene = draw(tree, **options).scene
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=inches(scene)).add_axes((0, 0, 1, 1))
    paint(scene, ax)
    return ax


def graph_image(graph: Digraph, format: str) -> bytes:
    """Graphviz's PNG or PDF. Where no Graphviz can run, matplotlib draws the same tree."""
    styled = graph.copy()
    if font := font_for(graph.source):
        for attributes in (styled.graph_attr, styled.node_attr, styled.edge_attr):
            attributes["fontname"] = font
    elif lacks_font(graph.source):
        styled.graph_attr["label"] = NO_FONT
    if format == "png":
        styled.graph_attr["dpi"] = str(DPI)
    try:
        return run_graphviz(styled, format)
    except DtlabError:
        if getattr(graph, "picture", None) is None:
            raise
    return painted(graph.picture.scene, format)


def painted(scene: Scene, format: str, scale: float = 1, dpi: int = DPI) -> bytes:
    from matplotlib.figure import Figure

    from .mpl import inches, paint

    width, height = inches(scene)
    figure, image = Figure(figsize=(width * scale, height * scale)), io.BytesIO()
    paint(scene, figure.add_axes((0, 0, 1, 1)))
    with no_font_warnings():
        figure.savefig(image, format=format, dpi=dpi)
    return image.getvalue()
