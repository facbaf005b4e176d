"""Show tables and figures so that nbval can tell a real change from a new library version."""

import base64
import hashlib
import inspect
import io
import re
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from html import unescape
from typing import Any

import graphviz
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..core.tables import Value
from ..wording import NOISE, SMALL, fixed, label, listing, measured, refusal, say, short
from .fonts import NO_FONT, font_for, lacks_font, no_font_warnings
from .images import graph_image
from .page import Block, Page, Paragraph, Table

MOST_ROWS = 100
LEAST = 1e-15  # a column with nothing larger is taken for rounding errors
GRAPHVIZ_SIZE = re.compile(r'(?:fontsize|point-size)="?(\d+(?:\.\d+)?)')


@dataclass(frozen=True, repr=False)
class Snapshot:
    """A PNG, which nbval skips, with the facts behind it as text, which nbval compares."""

    png: bytes
    alt: str
    facts: str
    type_size: float  # of its smallest text, in pixels. A slide enlarges it until that can be read.
    tree: str = ""  # the same tree as SVG, for a slide that cannot enlarge it so far

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        width = int.from_bytes(self.png[16:20]) // 2  # drawn at twice the size, for sharp text
        image = base64.b64encode(self.png).decode("ascii")
        about = {"alt": self.alt, "type_size": round(self.type_size, 1), "width": width}
        about |= {"tree": self.tree} if self.tree else {}
        return {"image/png": image}, {"image/png": about}

    def __repr__(self) -> str:
        return f"{self.alt}\n{self.facts}"


@dataclass(frozen=True, repr=False)
class Listing:
    source: str

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.source}```"

    def __repr__(self) -> str:
        return self.source


def show(
    thing: Any, *, digits: int = 4, mark: Collection[Hashable] = (), alt: str = ""
) -> Page | Snapshot | Listing:
    """Show a DataFrame, a Series, a dict, a matplotlib figure, a Graphviz graph or a function.

    digits: decimals in a table. mark: labels of rows to highlight. alt: a picture's alt text.
    """
    if inspect.isfunction(thing):
        return Listing(inspect.getsource(thing))
    if isinstance(thing, dict):
        thing = pd.Series(thing, name="", dtype=object)
    if isinstance(thing, pd.Series):
        thing = thing.to_frame(name="" if thing.name is None else thing.name)
    if isinstance(thing, pd.DataFrame):
        return Page(
            [as_block(thing.head(MOST_ROWS), digits, mark), *more_rows(len(thing) - MOST_ROWS)]
        )
    if isinstance(thing, graphviz.Digraph):
        png, alt = graph_image(thing, "png"), alt or say("A tree drawn by Graphviz")
        smallest = min(map(float, GRAPHVIZ_SIZE.findall(thing.source)), default=14)
        tree = getattr(thing, "picture", None)
        return Snapshot(png, alt, unescape(thing.source), smallest, tree.svg if tree else "")
    if hasattr(getattr(thing, "figure", None), "savefig"):
        return _snapshot(thing.figure, alt or say("A figure drawn by matplotlib"))
    raise refusal(
        "show takes a table, a dict, a figure or a graph, not {kind}. "
        "A tree shows itself: put it on the last line of a cell.",
        kind=type(thing).__name__,
    )


def more_rows(hidden: int) -> list[Block]:
    return [Paragraph(say("… and {n} more rows.", n=hidden))] if hidden > 0 else []


def as_block(table: pd.DataFrame, digits: int = 4, mark: Collection[Hashable] = ()) -> Table:
    columns = [_cells(table.iloc[:, i].tolist(), digits) for i in range(table.shape[1])]
    header = [
        "" if table.index.name is None else label(table.index.name),
        *map(label, table.columns),
    ]
    rows = list(zip(map(label, table.index), *columns, strict=True))
    return Table(header, rows, [i for i, name in enumerate(table.index) if name in mark])


def _cells(values: list[Value], digits: int) -> list[str]:
    """Decimals line up: each gets as many as the column needs. Small ones get their digits."""
    numbers = [v for v in values if isinstance(v, float) and np.isfinite(v)]
    largest = max(map(abs, numbers), default=0)
    decimals = [short(v, digits) for v in numbers]
    needed = min(digits, max((len(text.partition(".")[2]) for text in decimals), default=0))

    def cell(value: Value) -> str:
        if pd.api.types.is_scalar(value) and pd.isna(value):
            return "—"
        if isinstance(value, list):
            return listing(value, 20) or "—"
        if not isinstance(value, float):
            return str(value)
        if LEAST < largest < SMALL:
            return measured(value, largest, digits)
        tiny = NOISE < abs(value) < 10.0**-digits
        return short(value, digits) if tiny else fixed(value, needed)

    return [cell(value) for value in values]


def _snapshot(figure: Any, alt: str) -> Snapshot:
    from matplotlib import pyplot
    from matplotlib.text import Text

    texts = figure.findobj(Text)
    for text in texts:
        if font := font_for(text.get_text()):
            text.set_family([font, "DejaVu Sans"])
    if any(lacks_font(text.get_text()) for text in texts):
        figure.text(0.5, 1, NO_FONT, ha="center", size=8)
    image = io.BytesIO()
    with no_font_warnings():
        figure.savefig(
            image, format="png", dpi=192, bbox_inches="tight", metadata={"Software": None}
        )
    pyplot.close(figure)  # or the notebook would show it twice
    points = min((text.get_fontsize() for text in texts if text.get_text()), default=10)
    return Snapshot(image.getvalue(), alt, "\n".join(map(_facts, figure.axes)), points * 96 / 72)


def _facts(ax: Any) -> str:
    """The words and numbers that were put on the axes, without what matplotlib chose."""

    def numbers(values: ArrayLike) -> str:
        return " ".join(fixed(value, 3) for value in np.ravel(values).tolist())

    legend = ax.get_legend().get_texts() if ax.get_legend() else []
    words = [ax.get_title(), ax.get_xlabel(), ax.get_ylabel()]
    words += [text.get_text() for text in (*ax.texts, *legend)]
    boxes = [p for p in ax.patches if hasattr(p, "get_x") and hasattr(p, "get_height")]
    # A colour bar's own values come from matplotlib.
    painted = [*ax.images, *ax.collections] if ax.get_label() != "<colorbar>" else []
    arrays = (artist.get_array() for artist in painted)
    coloured = [np.ma.filled(a.astype(float), np.nan) for a in arrays if a is not None]
    lines = [
        "text: " + " | ".join(filter(None, words)),
        *(f"line: {numbers(line.get_xydata())}" for line in ax.lines),
        *(f"points: {numbers(points.get_offsets())}" for points in ax.collections),
        *(f"box: {numbers([b.get_x(), b.get_y(), b.get_width(), b.get_height()])}" for b in boxes),
        *(f"image: {_digest(numbers(values))}" for values in coloured),
    ]
    return "\n".join(lines)


def _digest(numbers: str) -> str:
    return numbers if len(numbers) < 2000 else hashlib.sha256(numbers.encode()).hexdigest()
