"""A page's blocks as Markdown, with LaTeX formulas. Whatever a user typed stays text in both."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from .page import (
    Bar,
    Beside,
    Block,
    Bold,
    Equation,
    Fold,
    Fraction,
    Heading,
    Paragraph,
    Program,
    Room,
    Table,
    Verdict,
    Words,
    joined,
    plain,
)
from .style import printable, text_width
from .svg import Picture

Link = Callable[[Picture], str]  # stores a picture, and says where
MARKUP = re.compile(r"[\\`*_\[\]<>|$&#~^@]|^[-+=:]|(?<=\d)[.)](?= )|:(?=//|\w+:)")
ARITHMETIC = re.compile(r"(?:[\d.,\s()+−×=≤>²√…-]|log₂|(?<=\d)e)+")
SYMBOLS = {"−": "-", "×": r"\times ", "≤": r"\le ", "²": "^2", "…": r"\dots ", "log₂": r"\log_2 "}
SYMBOLS |= {"√": r"\surd ", "ᵣ": "_r", "ₜ": "_t", "′": "'", " | ": r" \mid "}
FORMULA = re.compile(r"(H|G[ᵣ′]?|Q|Gini|Error|e′)\((D(?:, | \| )|(?:D|t|Tₜ)(?=\)$))?(.*)\)")
LONG = 50  # characters of arithmetic
# No way of writing these in a formula suits LaTeX, Word and MathJax alike.
NOT_IN_FORMULAS = re.compile(r"[\\`*_\[\]<>|$&#~^%{}\"]")


def to_markdown(blocks: Sequence[Block], link: Link) -> str:
    return "\n\n".join(filter(None, (_block(block, link) for block in blocks)))


def escaped(text: str) -> str:
    return MARKUP.sub(lambda found: "\\" + found[0], printable(text))


def _block(block: Block, link: Link) -> str:
    match block:
        case Heading(words):
            return f"### {_inline(words)}"
        case Paragraph(words):
            return _inline(words).strip()
        case Verdict(words):
            return f"> {_inline(words)}"
        case Equation(name, steps):
            return _equation(name, steps)
        case Table():
            return _table(block)
        case Fold(summary, blocks):
            return f"{_inline(Bold(plain(summary)))}\n\n{to_markdown(blocks, link)}"
        case Beside(columns):
            return to_markdown([inner for column in columns for inner in column], link)
        case Program(source):
            return "\n".join(f"    {printable(line)}" for line in source.expandtabs(4).splitlines())
        case Room(words, lines, last):  # one paragraph: two spaces end a line of it
            return "  \n".join([_inline(words).strip(), *["&nbsp;"] * lines, escaped(last)]).strip()
    title = block.description.partition("\n")[0]
    return f"![{escaped(title)}]({link(block)})"


def _atoms(words: Words) -> Iterator[str | Fraction | Bold]:
    if isinstance(words, str | Fraction | Bold):
        yield from [words] if words else []
    elif not isinstance(words, Bar):
        for part in words:
            yield from _atoms(part)


def _inline(words: Words) -> str:
    """Arithmetic that holds a fraction becomes a formula. The rest is text."""
    parts = []
    for _, group in groupby(_atoms(words), _is_arithmetic):
        run = list(group)
        if any(isinstance(atom, Fraction) for atom in run):
            parts.append(f"${_wrapping(run)}$")
        else:
            parts += [_bold(a.words) if isinstance(a, Bold) else escaped(plain(a)) for a in run]
    return "".join(parts)


def _bold(words: Words) -> str:
    return f"**{text}**" if (text := _inline(words).strip()) else ""


def _is_arithmetic(atom: str | Fraction | Bold) -> bool:
    return isinstance(atom, Fraction) or bool(ARITHMETIC.fullmatch(plain(atom)))


def _formula(words: Words) -> str:
    latex = "".join(map(_term, _atoms(words))).strip()
    latex = re.sub(r"\\surd \((.*)\)", r"\\sqrt{\1}", latex)
    return re.sub(r"\((\\frac\{[^{}]*\}\{[^{}]*\})\)", r"\\left(\1\\right)", latex)


def _term(atom: str | Fraction | Bold) -> str:
    if isinstance(atom, Fraction):
        return rf"\frac{{{_formula(atom.top)}}}{{{_formula(atom.bottom)}}}"
    if isinstance(atom, Bold):
        return rf"\mathbf{{{_formula(atom.words)}}}"
    return _symbols(atom)


def _equation(name: str, steps: Sequence[Words]) -> str:
    parts, working = FORMULA.fullmatch(name), _wrapping(joined(steps, " = "))
    function, first, column = parts.groups("") if parts else ("", "", name)
    if NOT_IN_FORMULAS.search(column):
        return f"{escaped(name)} = ${working}$"
    column = column if re.fullmatch("[A-Za-z]?", column) else rf"\text{{{printable(column)}}}"
    function = rf"\text{{{function}}}" if len(function) > 2 else _symbols(function)
    left = f"{function}({_symbols(first)}{column})" if parts else column
    return f"${left} = {working}$"


def _wrapping(words: Words) -> str:
    """Not every program can break a formula, so a long one is several, with + or = between."""
    latex, piece = "", list[Words]()
    for atom in _atoms(words):
        if atom in (" + ", " = ") and len(plain(piece)) > LONG:
            latex, piece = f"{latex}{_formula(piece)}${atom}$", []
        else:
            piece.append(atom)
    return latex + _formula(piece)


def _symbols(text: str) -> str:
    for symbol, latex in SYMBOLS.items():
        text = text.replace(symbol, latex)
    return re.sub(r"(?<=\d)e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", text)  # or it reads as e − 5


def _table(table: Table) -> str:
    """Columns with nothing in them, such as those of bars, are left out."""
    grid = [table.header, *table.rows]
    kept = [i for i in range(len(table.header)) if any(plain(row[i]) for row in grid)]
    widths = [max(_room(row[i]) for row in grid) + 4 for i in kept]
    lines = [
        [_bold(row[i]) if n in table.marked else _inline(row[i]) for i in kept]
        for n, row in enumerate(grid, -1)
    ]
    lines.insert(1, [":" + "-" * round(width) for width in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _room(cell: Words) -> float:
    """In characters. Words can wrap, and a formula cannot."""
    text = plain(cell)
    width, word = (text_width(part, 1.8) for part in (text, max(text.split(" "), key=len)))
    has_formula = any(isinstance(atom, Fraction) for atom in _atoms(cell))
    return 0.9 * width if has_formula else min((width + word) / 2, 50)
