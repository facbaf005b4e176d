"""LaTeX as MathML, which browsers draw with no script and no download."""

from html import escape, unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

FUNCTIONS = ("log", "ln", "exp", "min", "max")
THIN = {"width": "0.167em"}


def mathml(latex: str, display: str) -> str:
    """`display` is "inline" or "block"."""
    try:
        formula = convert_to_element(latex, display=display)
    except Exception:  # the converter's errors share no class
        return f"<code>{escape(latex)}</code>"
    for part in formula.iter():
        part.text = part.text and unescape(part.text)  # the converter leaves entities as text
        if part.text == "|":  # here a size, |D|, which a browser would space out as an operator
            part.attrib.update(lspace="0", rspace="0", stretchy="false")
    for power in formula.iter("msup"):
        if power[-1].text == "′":  # a prime is raised already, and as a power it would be a speck
            power.tag, power[-1].tag = "mrow", "mtext"
    for row in list(formula.iter("mrow")):
        row[:] = _spaced(list(row))
    return tostring(formula, encoding="unicode")


def _spaced(parts: list[Element]) -> list[Element]:
    """TeX leaves a thin space around a function's name. MathML would run p log p together."""
    spaced: list[Element] = []
    for part in parts:
        if spaced and _needs_space(spaced[-1], part):
            spaced.append(Element("mspace", THIN))
        spaced.append(part)
    return spaced


def _needs_space(left: Element, right: Element) -> bool:
    beside_a_name = any(next(part.itertext(), "") in FUNCTIONS for part in (left, right))
    return beside_a_name and "mo" not in (left.tag, right.tag)
