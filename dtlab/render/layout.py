"""Place the cards so that nothing overlaps, and turn them into shapes."""

from dataclasses import dataclass, replace

from .cards import Card, Diagram
from .shapes import Box, Line, Scene, Shape, Text
from .style import FADED, GRID, LINE, LIT, MUTED, text_width

TITLE, EDGE, SMALL = 16, 14, 13  # font sizes
MARGIN, PAD, BAR = 12, 8, 9
KEY_WIDTH = 400  # under a narrower tree, the key wraps here


@dataclass(frozen=True)
class Sizes:
    title: int
    edge: int
    pad: int
    gap: int  # between neighbours
    drop: int  # between levels
    bar: int  # the room under the title


FULL, TIGHT = Sizes(TITLE, EDGE, PAD, 10, 28, BAR + 6), Sizes(12, 12, 3, 4, 12, 0)


def lay_out(diagram: Diagram, sizes: Sizes = FULL) -> Scene:
    cards = diagram.cards
    x = _centres(cards, sizes)
    level = {cards[0]: 0}
    for card in cards:
        level.update(dict.fromkeys(card.children, level[card] + 1))

    # Each level is a band of edge labels over a band of cards. Lines stay between the levels.
    tops, bottoms, y = [], [], float(MARGIN - sizes.drop)
    for depth in range(max(level.values()) + 1):
        row = [card for card in cards if level[card] == depth]
        tops.append(y + sizes.drop + max(map(_edge_height, row)))
        bottoms.append(y := tops[-1] + max(_height(card, sizes) for card in row))

    left = min(x[card] - _span(card, sizes) / 2 for card in cards)
    span = max(x[card] + _span(card, sizes) / 2 for card in cards) - left
    footer, footer_width, height = _footer(diagram, bottoms[-1] + 10, max(span, KEY_WIDTH))
    width = max(span, footer_width) + 2 * MARGIN
    x = {card: centre - left + (width - span) / 2 for card, centre in x.items()}

    shapes: list[Shape] = []
    for card in cards:
        depth = level[card]
        for child in sorted(card.children, key=lambda child: child.edge_lit):
            points = (
                (x[card], tops[depth] + _height(card, sizes)),
                (x[card], bottoms[depth]),
                (x[child], bottoms[depth] + sizes.drop),
                (x[child], tops[depth + 1] - _edge_height(child)),
            )
            line = Line(points, FADED if child.faded else LINE, dashed=child.faded)
            shapes.append(replace(line, colour=LIT, thickness=3.5) if child.edge_lit else line)
        shapes += _card_shapes(card, x[card], tops[depth], sizes)
    return Scene(width, height + MARGIN, (*shapes, *footer))


def _centres(cards: list[Card], sizes: Sizes) -> dict[Card, float]:
    """Push each subtree against its left neighbour, and centre the parent over them."""
    outline: dict[Card, list[tuple[float, float]]] = {}  # left and right edge, level by level
    offset = {cards[0]: 0.0}
    for card in reversed(cards):
        below: list[tuple[float, float]] = []
        for child in card.children:
            edges = outline.pop(child)
            shift = max(
                (a[1] + sizes.gap - b[0] for a, b in zip(below, edges, strict=False)), default=0
            )
            offset[child] = shift
            for i, (left, right) in enumerate(edges):
                below[i : i + 1] = [
                    (below[i][0] if i < len(below) else left + shift, right + shift)
                ]
        middle = (offset[card.children[0]] + offset[card.children[-1]]) / 2 if below else 0
        for child in card.children:
            offset[child] -= middle
        half = _span(card, sizes) / 2
        outline[card] = [(-half, half), *((left - middle, right - middle) for left, right in below)]
    for card in cards:
        for child in card.children:
            offset[child] += offset[card]
    return offset


def card_width(card: Card, sizes: Sizes = FULL) -> float:
    return 2 * sizes.pad + max(
        text_width(f"{card.name}  {card.size}", SMALL - 1),
        *(text_width(line, sizes.title, bold=True) for line in card.title),
        *(text_width(line, SMALL) for line in card.details),
    )


def _span(card: Card, sizes: Sizes) -> float:
    return max(
        [card_width(card, sizes), *(text_width(line, sizes.edge, bold=True) for line in card.edge)]
    )


def _height(card: Card, sizes: Sizes) -> float:
    return 18 + sizes.pad + (sizes.title + 3) * len(card.title) + sizes.bar + 16 * len(card.details)


def _edge_height(card: Card) -> float:
    return 17 * len(card.edge) + 4 if card.edge else 0


def _card_shapes(card: Card, x: float, top: float, sizes: Sizes) -> list[Shape]:
    width = card_width(card, sizes)
    left, inner = x - width / 2 + sizes.pad, width - 2 * sizes.pad
    thickness = 3.5 if card.lit else 1.5
    radius = (12 if sizes is FULL else 8) if card.rounded else 2
    quiet = FADED if card.faded else MUTED
    box = Box(
        x - width / 2, top, width, _height(card, sizes), card.fill, card.outline, thickness, radius
    )
    shapes: list[Shape] = [
        replace(box, dashed=card.faded),
        Text(left, top + 16, card.name, SMALL - 1, quiet, anchor="start"),
        Text(left + inner, top + 16, card.size, SMALL - 1, quiet, anchor="end"),
    ]
    for i, line in enumerate(reversed(card.edge)):
        colour = LIT if card.edge_lit else card.ink
        shapes.append(Text(x, top - 7 - 17 * i, line, sizes.edge, colour, bold=card.edge_lit))
    y = top + 17
    for line in card.title:
        shapes.append(Text(x, y := y + sizes.title + 3, line, sizes.title, card.ink, bold=True))
    if card.bar:
        shapes.append(Box(left, y + 7, inner, BAR, GRID))
    for start, end, colour in card.bar:
        shapes.append(Box(left + start * inner, y + 7, (end - start) * inner, BAR, colour))
    y += sizes.bar
    for line in card.details:
        shapes.append(Text(x, y := y + 16, line, SMALL, card.ink))
    return shapes


def _footer(diagram: Diagram, y: float, room: float) -> tuple[list[Shape], float, float]:
    """The key to the colours and the notes, with their width and where they end."""
    shapes: list[Shape] = []
    x = width = 0.0
    if diagram.key:
        y += 16
        shapes.append(Text(MARGIN, y, f"{diagram.key_title}:", SMALL, MUTED, anchor="start"))
        x = text_width(diagram.key_title, SMALL) + 14
    for name, colour in diagram.key:
        if x + text_width(name, SMALL) + 26 > room:
            x, y = 0, y + 18
        shapes.append(Box(MARGIN + x, y - 10, 11, 11, colour))
        shapes.append(Text(MARGIN + x + 15, y, name, SMALL, MUTED, anchor="start"))
        x += text_width(name, SMALL) + 26
        width = max(width, x)
    for note in diagram.notes:
        shapes.append(Text(MARGIN, y := y + 18, note, SMALL, MUTED, anchor="start"))
        width = max(width, text_width(note, SMALL))
    return shapes, width, y
