"""One palette, and text measured without a font, so that every machine draws the same."""

import colorsys
import unicodedata
from functools import lru_cache

# Okabe and Ito's colours, which stay apart for colour-blind readers.
OKABE_ITO = ("#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#7a5195")
# Each one after them is far from all before it, to the usual eye and to a green-blind one.
PALETTE = (
    *OKABE_ITO,
    *("#552200", "#11ee77", "#221199", "#777722", "#0077ff", "#004433"),
    *("#dd7766", "#bb66ee", "#55dddd", "#88cc44", "#aaddaa", "#223355"),
)
INK, MUTED, LINE, PAPER = "#1a1a1a", "#555555", "#777777", "#ffffff"
FADED, GRID, LIT = "#8c8c8c", "#e3e3e3", "#b3005e"
FONTS = "Arial, Helvetica, 'Liberation Sans', sans-serif"


def class_colour(position: int) -> str:
    if position < len(PALETTE):
        return PALETTE[position]
    # Steps of the golden ratio go round the hues and never come back to one.
    channels = colorsys.hls_to_rgb(position * 0.618034 % 1, 0.35 + 0.15 * (position % 3), 0.7)
    return "#" + "".join(f"{round(255 * c):02x}" for c in channels)


def tint(colour: str, strength: float = 0.18) -> str:
    channels = (int(colour[i : i + 2], 16) for i in (1, 3, 5))
    return "#" + "".join(f"{round(255 + (c - 255) * strength):02x}" for c in channels)


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


@lru_cache(maxsize=10_000)  # a redrawn tree has much the same words
def text_width(text: str, size: float, bold: bool = False) -> float:
    return sum(map(_character_width, text)) * size * (1.08 if bold else 1)


def _character_width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if is_wide(character) or character in "mwMW@%…→":
        return 1.0
    if character in " fijlrtI.,:;'!|()[]/\\-·":
        return 0.34
    return 0.76 if character.isupper() or not character.isascii() else 0.58


def printable(text: str) -> str:
    """One line, without the control characters that XML cannot hold."""
    unfit = ("Cc", "Cs", "Cn")
    return "".join(
        " " if c.isspace() else "�" if unicodedata.category(c) in unfit else c for c in text
    )


def wrap(text: str, ems: float, most_lines: int = 3) -> tuple[list[str], bool]:
    """Break text into lines, at a space where there is one. Also says if any was cut off."""
    lines: list[str] = []
    rest = printable(text[: round(ems * most_lines * 4)])
    while rest and len(lines) < most_lines:
        end, width = 0, 0.0
        while end < len(rest) and (width := width + _character_width(rest[end])) <= ems:
            end += 1
        if end < len(rest):
            end = max(rest.rfind(" ", end // 3, end + 1), rest.rfind("_", end // 3, end) + 1) or end
        lines.append(rest[:end])
        rest = rest[end:].removeprefix(" ")
    if rest:
        lines[-1] += "…"
    return lines or [""], bool(rest)
