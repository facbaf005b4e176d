"""Cards for paper: in black and white, or blank for a student to fill in."""

from ..wording import check_choice
from .cards import Diagram, about_bars
from .style import FADED, INK, PAPER

STYLES = ("colour", "plain", "blank")
ROOM = "\u00a0" * 12  # the same in every card, so that no width gives an answer away


def styled(diagram: Diagram, style: str) -> Diagram:
    check_choice("style", style, STYLES)
    if style == "colour":
        return diagram
    for card in diagram.cards:
        card.fill, card.outline, card.bar = PAPER, FADED if card.faded else INK, []
    # Small cards give their counts in the order of the key. Others name each class.
    is_brief = not diagram.cards[0].size and diagram.cards[0].counts
    diagram.key = [(name, PAPER) for name, _ in diagram.key] if is_brief else []
    diagram.notes = [note for note in diagram.notes if note != about_bars()]
    if style == "blank":
        for card in diagram.cards:
            folded = [line for line in card.details if line.startswith("▾")]
            card.size, card.title, card.details = "", [ROOM] * 2, folded
            card.edge = ["", "", "_" * 8] if card.edge else []
        diagram.key, diagram.notes = [], []
    return diagram
