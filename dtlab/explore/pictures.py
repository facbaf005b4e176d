"""A tree for an explorer, where it shares a laptop's screen with the controls and the working."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from ..data.files import write_atomically
from ..render.cards import MAX_LEAVES, Drawable, brief, diagram
from ..render.fonts import lacks_font
from ..render.images import painted
from ..render.layout import FULL, TIGHT, lay_out
from ..render.page import Beside, Block
from ..render.style import text_width
from ..render.svg import Picture, described
from ..wording import label
from .pieces import MOST_ROWS

WHOLE, HALF, HEIGHT = 840, 410, 490  # pixels to spare at 1280×720, beside the file browser
LEAST_SCALE = 0.92  # which leaves the smallest text at 11 pixels


@dataclass(frozen=True, repr=False)
class TreePicture(Picture):
    tree: Drawable | None = None


def fitted(
    tree: Drawable,
    width: float = WHOLE,
    height: float = HEIGHT,
    small: bool = False,
    **options: Any,
) -> TreePicture:
    """With full cards if they fit, or else with small ones, folded as far as it takes."""
    tries = [(FULL, MAX_LEAVES), *((TIGHT, leaves) for leaves in (16, 12, 10, 8, 6, 4))]
    for sizes, leaves in tries[1:] if small else tries:
        cards = diagram(tree, max_leaves=leaves, **options)
        scene = lay_out(cards if sizes is FULL else brief(cards), sizes)
        if scene.width * LEAST_SCALE <= width and scene.height <= height:
            break
    words = described(tree, options.get("highlight"), options.get("pruned"))
    return TreePicture(scene, words, LEAST_SCALE, tree)


def trees_in(blocks: Iterable[Block]) -> Iterator[TreePicture]:
    for block in blocks:
        if isinstance(block, TreePicture):
            yield block
        elif isinstance(block, Beside):
            for column in block.columns:
                yield from trees_in(column)


def save_picture(picture: Picture) -> Path:
    """Under the next free name. An SVG leaves Chinese to the fonts of whoever opens it."""
    if lacks_font(picture.svg):
        kind, content = "svg", picture.svg.encode("utf-8")
    else:
        kind, content = "png", painted(picture.scene, "png", dpi=200)  # sharp on paper
    path = next(path for n in count(1) if not (path := Path(f"tree-{n}.{kind}")).exists())
    write_atomically(path, content)
    return path


def width_of(rows: pd.DataFrame) -> float:
    """About what a table of these rows takes, up to half of the room."""
    columns = [[label(name), *cells.head(MOST_ROWS)] for name, cells in rows.items()]
    widths = (max(text_width(label(c), 12, bold=True) for c in cells) + 10 for cells in columns)
    return min(sum(widths) + 40, HALF)


def shares(room: float) -> tuple[int, int]:
    """The widths of a picture with this much room, and of what stands beside it."""
    return round(room / 10), round((WHOLE - room) / 10)
