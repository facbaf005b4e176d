"""A page of worked arithmetic, as HTML and as plain text.

Fractions are drawn with CSS, so a page needs no MathJax: it works in a widget, offline and
on paper, and a category such as $5-$9 is never taken for a formula.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from html import escape

from .style import is_wide
from .svg import Picture

# Translucent colours and inherited text suit both themes. An untrusted notebook drops <style>.
RULE = "1px solid rgba(128,128,128,0.4)"
MARK = "background-color:rgba(0,114,178,0.18)"
TONES = {
    "": f"#2b8cc4;{MARK}",
    "right": "#009e73;background-color:rgba(0,158,115,0.18)",
    "wrong": "#d55e00;background-color:rgba(213,94,0,0.18)",
}


@dataclass(frozen=True)
class Fraction:
    top: "Words"
    bottom: "Words"


@dataclass(frozen=True)
class Bold:
    words: "Words"


@dataclass(frozen=True)
class Bar:
    share: float


Words = str | Fraction | Bold | Bar | Sequence["Words"]


@dataclass(frozen=True)
class Heading:
    words: Words


@dataclass(frozen=True)
class Paragraph:
    words: Words


@dataclass(frozen=True)
class Verdict:
    words: Words
    tone: str = ""  # or "right", or "wrong"


@dataclass(frozen=True)
class Equation:
    """name = step = step …, one step a line."""

    name: str
    steps: Sequence[Words]


@dataclass(frozen=True)
class Table:
    header: Sequence[Words]
    rows: Sequence[Sequence[Words]]
    marked: Collection[int] = ()


@dataclass(frozen=True)
class Fold:
    summary: Words
    blocks: Sequence["Block"]
    open: bool = False


@dataclass(frozen=True)
class Beside:
    """Columns side by side, wrapping under each other where there is no room."""

    columns: Sequence[Sequence["Block"]]
    widths: Sequence[int] = ()  # relative; by default each takes what it needs


@dataclass(frozen=True)
class Program:
    source: str


@dataclass(frozen=True)
class Room:
    """A question on paper, with empty lines to answer it in. A page never breaks between them."""

    words: Words
    lines: int
    last: str = ""  # what stands at its foot


Block = Heading | Paragraph | Verdict | Equation | Table | Fold | Beside | Program | Room | Picture


@dataclass(frozen=True, repr=False, eq=False)
class Page:
    blocks: Sequence[Block]

    def to_html(self, unfold: bool = False) -> str:
        body = "\n".join(_html(block, unfold) for block in self.blocks)
        return f'<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.5">{body}</div>'

    def _repr_html_(self) -> str:
        return self.to_html()

    def __repr__(self) -> str:
        return "\n".join(line.rstrip() for block in self.blocks for line in _text(block))


def joined(parts: Iterable[Words], between: str) -> list[Words]:
    return [piece for part in parts for piece in (between, part)][1:]


def plain(words: Words) -> str:
    match words:
        case str():
            return words
        case Fraction(top, bottom):
            return "/".join(f"({p})" if " " in p else p for p in (plain(top), plain(bottom)))
        case Bold(inner):
            return plain(inner)
        case Bar():
            return ""
    return "".join(map(plain, words))


def _inline(words: Words) -> str:
    match words:
        case str():
            return escape(words)
        case Fraction(top, bottom):
            return (
                '<span style="display:inline-block;vertical-align:middle;text-align:center;'
                'line-height:1.2;margin:2px"><span style="display:block;border-bottom:1px solid">'
                f"{_inline(top)}</span>{_inline(bottom)}</span>"
            )
        case Bold(inner):
            return f"<b>{_inline(inner)}</b>"
        case Bar(share):
            size = f"height:10px;width:{round(110 * share + 1e-6) + 1}px"
            return f'<span style="display:inline-block;{size};background-color:#2b8cc4"></span>'
    return "".join(map(_inline, words))


def _html(block: Block, unfold: bool) -> str:
    def each(blocks: Sequence[Block]) -> str:
        return "".join(_html(inner, unfold) for inner in blocks)

    match block:
        case Heading(words):
            return f'<div style="font-size:1.15em;margin:10px 0 2px"><b>{_inline(words)}</b></div>'
        case Paragraph(words):
            return f'<div style="margin:5px 0">{_inline(words)}</div>'
        case Verdict(words, tone):
            style = f"margin:8px 0;padding:6px 10px;border-left:4px solid {TONES[tone]}"
            return f'<div style="{style}">{_inline(words)}</div>'
        case Equation(name, steps):
            lines = "".join(f'<div style="margin:2px 0">= {_inline(s)}</div>' for s in steps[1:])
            first = f'<div style="margin:2px 0">{escape(name)} = {_inline(steps[0])}</div>'
            rest = f'<div style="margin-left:2.5em">{lines}</div>' if lines else ""
            return f'<div style="margin:6px 0 6px 1em">{first}{rest}</div>'
        case Table():
            return _table_html(block)
        case Fold(summary, blocks, is_open):
            return (
                f'<details{" open" if is_open or unfold else ""} style="margin:4px 0;'
                f'padding:3px 10px;border:{RULE}"><summary style="cursor:pointer">'
                f"{_inline(summary)}</summary>{each(blocks)}</details>"
            )
        case Beside(columns, widths):
            sizes = [f"flex:{w} 1 {600 * w // sum(widths)}px;min-width:0;" for w in widths]
            inner = "".join(
                f'<div style="{size}max-width:100%;margin:0 12px 4px 0">{each(column)}</div>'
                for column, size in zip(columns, sizes or [""] * len(columns), strict=True)
            )
            return f'<div style="display:flex;flex-wrap:wrap">{inner}</div>'
        case Program(source):
            return f"<pre>{escape(source)}</pre>"
        case Room(words, lines, last):
            foot = f'<div style="padding-top:{4 * lines}mm;text-align:right">{escape(last)}</div>'
            return f'<div style="break-inside:avoid">{_inline(words)}{foot}</div>'
    return block._repr_html_()


def _cell_style(cell: Words) -> str:
    # A browser may break Chinese anywhere, and would stand a short cell on end.
    text = plain(cell)
    whole = ";white-space:nowrap" if len(text) <= 10 and any(map(is_wide, text)) else ""
    return f"text-align:left;padding:2px 8px;border-bottom:{RULE}{whole}"


def _table_html(table: Table) -> str:
    def row(cells: Sequence[Words], tag: str, marked: bool = False) -> str:
        inner = "".join(f'<{tag} style="{_cell_style(c)}">{_inline(c)}</{tag}>' for c in cells)
        ground = f"{MARK};font-weight:bold" if marked else "background-color:transparent"
        return f'<tr style="{ground}">{inner}</tr>'

    head = f"<thead>{row(table.header, 'th')}</thead>" if any(table.header) else ""
    body = "\n".join(row(cells, "td", i in table.marked) for i, cells in enumerate(table.rows))
    return (
        '<div style="overflow-x:auto"><table style="border-collapse:collapse;margin:4px 0;'
        f'font-size:1em;table-layout:auto">{head}'
        f"<tbody>{body}</tbody></table></div>"
    )


def _text(block: Block) -> list[str]:
    match block:
        case Heading(words) | Paragraph(words) | Verdict(words):
            return [plain(words)]
        case Equation(name, steps):
            names = [name, *[" " * _cells(name)] * len(steps)]
            return [f"  {n} = {plain(step)}" for n, step in zip(names, steps, strict=False)]
        case Table(header, rows, marked):
            grid = [[plain(cell) for cell in row] for row in (header, *rows)]
            widths = [max(map(_cells, column)) for column in zip(*grid, strict=True)]
            return [
                ("* " if i in marked else "  ")
                + "  ".join(c + " " * (w - _cells(c)) for c, w in zip(row, widths, strict=True))
                for i, row in enumerate(grid, -1)
            ]
        case Fold(summary, blocks):
            return [plain(summary), *(f"  {line}" for inner in blocks for line in _text(inner))]
        case Beside(columns):
            return [line for column in columns for inner in column for line in _text(inner)]
        case Program(source):
            return source.splitlines()
        case Room(words, _, last):
            return [plain(words), last]
    return repr(block).splitlines()


def _cells(text: str) -> int:
    return sum(1 + is_wide(character) for character in text)
