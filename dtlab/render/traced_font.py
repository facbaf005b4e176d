"""A font for matplotlib in JupyterLite, traced from the letters that the browser draws.

Python cannot reach the computer's fonts from there. A Chinese one is over 10 MB to fetch, and the
one on a teacher's computer may not be theirs to publish.
"""

import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from contourpy import contour_generator
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from js import OffscreenCanvas
from matplotlib import font_manager

EM, MARGIN, BASELINE = 96, 16, 112  # pixels on the canvas
SIDE = 144
FINER = 10  # font units to a pixel


@cache
def traced_font(letters: frozenset[str]) -> str:
    """Gives its name. Each set of letters has its own, since matplotlib reads a font only once."""
    codes = {ord(letter): f"u{ord(letter):x}" for letter in letters}
    glyphs = {".notdef": _traced(" ")} | {name: _traced(chr(code)) for code, name in codes.items()}
    name = f"Traced{traced_font.cache_info().currsize}"
    font = FontBuilder(EM * FINER)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(codes)
    font.setupGlyf({key: outline for key, (outline, _) in glyphs.items()})
    font.setupHorizontalMetrics({key: (wide, g.xMin) for key, (g, wide) in glyphs.items()})
    font.setupHorizontalHeader(ascent=EM * FINER, descent=-EM * FINER // 4)
    font.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
    font.setupOS2(fsType=0)
    font.setupPost()
    font.save(path := Path(tempfile.gettempdir(), f"{name}.ttf"))
    font_manager.fontManager.addfont(path)
    return name


@cache
def _traced(letter: str) -> tuple[Any, int]:
    """Its outline, and its width."""
    canvas = OffscreenCanvas.new(SIDE, SIDE).getContext("2d")
    canvas.font = f'{EM}px "Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", sans-serif'
    canvas.fillText(letter, MARGIN, BASELINE)
    pixels = np.frombuffer(canvas.getImageData(0, 0, SIDE, SIDE).data.to_bytes(), np.uint8)
    ink = np.pad(pixels[3::4].reshape(SIDE, SIDE), 1)  # the blank edge closes every outline
    pen = TTGlyphPen(None)
    for outline in contour_generator(z=ink).lines(127.5):
        first, *rest = ((np.array(outline) - (MARGIN, BASELINE)) * (FINER, -FINER)).tolist()
        pen.moveTo(first)
        for point in rest:
            pen.lineTo(point)
        pen.closePath()
    return pen.glyph(), round(canvas.measureText(letter).width * FINER)
