"""The few shapes that every picture is made of. Units are pixels, and y runs down."""

from dataclasses import dataclass
from typing import Literal

from .style import INK, LINE


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str
    stroke: str = "none"
    thickness: float = 1
    radius: float = 0
    dashed: bool = False


@dataclass(frozen=True)
class Line:
    points: tuple[tuple[float, float], ...]
    colour: str = LINE
    thickness: float = 1.3
    dashed: bool = False


@dataclass(frozen=True)
class Text:
    x: float
    y: float  # the baseline
    text: str
    size: float = 14
    colour: str = INK
    bold: bool = False
    anchor: Literal["start", "middle", "end"] = "middle"


Shape = Box | Line | Text


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    shapes: tuple[Shape, ...]

    @property
    def words(self) -> str:
        return "".join(shape.text for shape in self.shapes if isinstance(shape, Text))
