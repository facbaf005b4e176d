"""The same cards as a Graphviz graph, which Graphviz lays out itself."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import graphviz

from ..wording import DtlabError, refusal
from .cards import Card, Diagram, Drawable, diagram
from .layout import EDGE, PAD, SMALL, TITLE, card_width
from .printing import styled
from .style import FADED, GRID, LINE, LIT, MUTED
from .svg import Picture, draw

KEY_ROW = 10  # classes on a line, since Graphviz wraps nothing


class TreeGraph(graphviz.Digraph):
    """A Digraph that shows itself without a system `dot`."""

    picture: Picture | None = None  # shown where no Graphviz engine can run

    def _repr_mimebundle_(self, *_: object, **__: object) -> dict[str, str]:
        try:
            return {"image/svg+xml": run_graphviz(self, "svg").decode(), "text/plain": self.source}
        except DtlabError:
            if self.picture is None:
                raise
            return {"image/svg+xml": self.picture.svg, "text/plain": self.source}


def to_graphviz(tree: Drawable, *, style: str = "colour", **options: Any) -> graphviz.Digraph:
    """The tree as a graph to restyle or to save as DOT. The options are those of `draw`."""
    graph = TreeGraph()
    graph.picture = draw(tree, style=style, **options)
    cards = styled(diagram(tree, **options), style)
    graph.graph_attr.update(
        ordering="out", nodesep="0.2", ranksep="0.3", pad="0.15", splines="line"
    )
    graph.graph_attr.update(label=_footer(cards), labeljust="l", fontsize=str(SMALL))
    graph.node_attr.update(shape="box", margin="0.06,0.04", fontsize=str(SMALL))
    graph.edge_attr.update(arrowhead="none")
    for attributes in (graph.graph_attr, graph.node_attr, graph.edge_attr):
        attributes["fontname"] = "Arial"
    names = {
        card: card.name.split()[-1] if card.name else f"more{i}"
        for i, card in enumerate(cards.cards)
    }
    for card in cards.cards:
        looks = ["filled", *["rounded"] * card.rounded, *["dashed"] * card.faded]
        graph.node(
            names[card],
            _table(card),
            style=",".join(looks),
            color=card.outline,
            fillcolor=card.fill,
            fontcolor=card.ink,
            penwidth="3.5" if card.lit else "1.5",
        )
        for child in card.children:
            _branch(graph, names[card], names[child], child)
    return graph


def _branch(graph: graphviz.Digraph, parent: str, name: str, card: Card) -> None:
    # A label is a node of its own: as an edge label it would lie across the neighbouring lines.
    colour = LIT if card.edge_lit else FADED if card.faded else LINE
    pen = {"color": colour, "penwidth": "3.5" if card.edge_lit else "1.3"}
    pen["style"] = "dashed" if card.faded else "solid"
    ink = LIT if card.edge_lit else card.ink
    words = f'<<font point-size="{EDGE}" color="{ink}">{_lines(card.edge)}</font>>'
    graph.node(f"to_{name}", words, shape="plain")
    graph.edge(parent, f"to_{name}", tailport="s", headport="n", **pen)
    graph.edge(f"to_{name}", name, weight="100", **pen)


def _lines(lines: list[str]) -> str:
    # Graphviz reads \N and its like even in HTML labels, and a lone ] upsets its parser.
    safe = (escape(line, quote=False).replace("\\", "\\\\").replace("]", "&#93;") for line in lines)
    return "<br/>".join(line or " " for line in safe)


def _swatch(colour: str, width: int) -> str:
    return f'<td bgcolor="{colour}" width="{width}" height="9" fixedsize="true"></td>'


def _table(card: Card) -> str:
    width = card_width(card) - 2 * PAD
    rest = [(card.bar[-1][1], 1.0, GRID)] if card.bar else []
    pixels = [(round(b * width) - round(a * width), colour) for a, b, colour in card.bar + rest]
    bar = "".join(_swatch(colour, size) for size, colour in pixels if size)
    quiet = FADED if card.faded else MUTED
    rows = [
        f'<font point-size="{SMALL - 1}" color="{quiet}">{card.name}   {card.size}</font>',
        f'<font point-size="{TITLE}"><b>{_lines(card.title)}</b></font>',
        bar and f'<table border="0" cellspacing="0" cellpadding="0"><tr>{bar}</tr></table>',
        _lines(card.details),
    ]
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in rows if row)
    return f'<<table border="0" cellspacing="0" cellpadding="2">{cells}</table>>'


def _footer(cards: Diagram) -> str:
    key = [f'<font color="{colour}">■</font> {_lines([name])}' for name, colour in cards.key]
    lines = ["   ".join(key[i : i + KEY_ROW]) for i in range(0, len(key), KEY_ROW)]
    if lines:
        lines[0] = f"{_lines([cards.key_title])}:  {lines[0]}"
    lines += [_lines([note]) for note in cards.notes]
    words = "".join(f'{line}<br align="left"/>' for line in lines)
    return f'<<font color="{MUTED}"> <br/>{words}</font>>' if lines else ""


def run_graphviz(graph: graphviz.Digraph, format: str) -> bytes:
    """Render with the engine in pygraphviz's wheel or, failing that, with a system `dot`."""
    try:
        import pygraphviz
    except ImportError:
        try:
            return graph.pipe(format=format)
        except (graphviz.ExecutableNotFound, OSError):  # a browser can start no program
            raise refusal("Neither pygraphviz nor Graphviz's dot can run here.") from None
    with _quiet_fontconfig():
        return pygraphviz.AGraph(string=graph.source).draw(format=format, prog=graph.engine)


@contextmanager
def _quiet_fontconfig() -> Iterator[None]:
    """The bundled Fontconfig grumbles from C about the system's files. Pass on anything else."""
    with tempfile.TemporaryFile() as log:
        original = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original, 2)
            os.close(original)
            log.seek(0)
            lines = log.read().decode(errors="replace").splitlines(keepends=True)
            sys.stderr.writelines(line for line in lines if not line.startswith("Fontconfig"))
