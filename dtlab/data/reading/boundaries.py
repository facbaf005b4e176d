"""Find the table among a file's lines: its header, its rows, and what only stands around it."""

import re
from collections.abc import Collection

import numpy as np

from ...wording import excerpt, listing, refusal, say
from .grid import Grid
from .numerals import is_number
from .options import Options

SAMPLE = 200  # lines
TOTAL = re.compile(r"(grand )?totals?:?|sum|average|[合总總小][计計][:：]?|平均值?", re.IGNORECASE)


def find_table(
    grid: Grid, options: Options, notes: list[str], delimited: bool, declared: bool = False
) -> tuple[list[str], Grid]:
    """The names of the columns, and the rows under them. A `declared` table is all data."""
    if not len(grid.lines):
        raise refusal("There is nothing to read: the file or the text is empty.")
    if options.header == 0:
        names, body = np.full(grid.cells.shape[1], "", dtype=object), grid
        names[:] = options.names if len(options.names) == len(names) else ""
    else:
        at = _header_at(grid, options)
        if at and options.header is None:
            first = " ".join(filter(None, grid.cells[0]))
            notes.append(
                say(
                    "The header is on line {line}. Skipped what is above it: '{title}'.",
                    line=grid.lines[at],
                    title=excerpt(first),
                )
            )
        names, body = grid.cells[at], grid.take(slice(at + 1, None))
        body = body if declared else _without_extras(names, body, notes)
        if not len(body.lines):
            raise refusal("The table has a header but no rows under it.")
        if delimited:
            names = _check_widths(names, int(grid.widths[at]), body, options, notes)
    filled = (body.cells != "").any(axis=0)
    if options.as_text is not True:
        _check_formulas(grid.uncalculated, names, filled, options, notes)
    # A roster's blank column is there to be filled in.
    used = filled | (names != "") if options.as_text is True else filled
    if empty := [name for name in names[~used] if name]:
        notes.append(say("Left out columns with nothing in them: {names}.", names=listing(empty)))
    names, body = names[used], Grid(body.cells[:, used], body.lines, body.widths)
    if options.header is None and options.as_text is not True:
        _check_header(names, body, int(grid.lines[at]), options, notes)
    return _named(names.tolist(), options, notes), body


def _header_at(grid: Grid, options: Options) -> int:
    if options.header is not None:
        if options.header not in grid.lines:
            raise refusal("Line {line} is empty, so it cannot be the header.", line=options.header)
        return int(np.searchsorted(grid.lines, options.header))
    cells = grid.cells[:SAMPLE]
    filled = cells != ""
    usual = filled[:, filled.mean(axis=0) >= 0.4]
    counts, width = usual.sum(axis=1), usual.shape[1]
    first = int((counts > width / 2).argmax())
    if width == 2 and counts[0] == 1 and usual[0, 1]:  # no name over the row numbers
        first = 0
    # A wide title, or a line that groups the columns, has gaps where the header has none.
    full = int((counts == width).argmax())
    if not first < full < first + 10 or not _stands_apart(cells[full:]):
        return first
    # But many a header has no name over the rows' names.
    over_numbers = any(_is_mostly_numbers(column) for column in cells[full + 1 :].T)
    return first if usual[first, 1:].all() and not over_numbers else full


def _is_mostly_numbers(column: np.ndarray) -> bool:
    return sum(map(is_number, column)) > 0.7 * len(column)


def _stands_apart(cells: np.ndarray) -> bool:
    """Is the first line all words, none of which comes again in its column?"""
    again = (cells[1:] == cells[0]).any(axis=0) & (cells[0] != "")
    return not again.any() and not any(map(is_number, cells[0]))


def _without_extras(names: np.ndarray, body: Grid, notes: list[str]) -> Grid:
    """Leave out repeats of the header, a line of units, and totals and remarks at the end."""
    named = np.flatnonzero(names != "")
    extra = (body.cells == names).all(axis=1)
    extra[:1] |= _starts_with_units(body.cells[:SAMPLE])
    for i in reversed(range(1, len(body.lines))):
        words = [cell for cell in body.cells[i] if cell]
        alone = len(words) == 1 and len(named) > 1 and not is_number(words[0])
        remark = alone and not body.cells[i, named[0] + 1 :].any()
        remark = remark and (" " in words[0] or len(words[0]) > 12 or "：" in words[0])
        summing = all(is_number(word) or _is_a_tally(word, body.cells[:i]) for word in words[1:])
        total = TOTAL.fullmatch(words[0]) and summing
        if not (remark or (total and words[0] not in body.cells[:i])):
            break
        extra[i] = True
    if extra.any():
        notes.append(
            say(
                "Skipped lines that are units, totals, remarks or the header again: {lines}.",
                lines=listing(body.lines[extra].tolist(), 6),
            )
        )
    return body.take(~extra) if extra.any() else body


def _is_a_tally(word: str, above: np.ndarray) -> bool:
    """Such as "3 rows" or 共3人."""
    return any(map(str.isdigit, word)) and word not in above


def _starts_with_units(cells: np.ndarray) -> bool:
    """Does the first line hold nothing but words, each above a column of numbers?"""
    if len(cells) < 4:
        return False
    return all(not is_number(c[0]) and _is_mostly_numbers(c) for c in cells.T if c[0])


def _check_formulas(
    places: Collection[int],
    names: np.ndarray,
    filled: np.ndarray,
    options: Options,
    notes: list[str],
) -> None:
    """A program that writes a workbook leaves its formulas for a spreadsheet to work out."""
    places = [i for i in sorted(places) if i < len(names) and names[i] not in ("", *options.drop)]
    if lacking := [names[i] for i in places if not filled[i]]:
        raise refusal(
            "These columns hold formulas that were never calculated: {names}. Open the workbook "
            "in Excel and save it, or leave them out with {fix}.",
            names=listing(lacking),
            fix=options.spell("drop", lacking),
        )
    if places:
        words = say(
            "Formulas that were never calculated are empty, in: {names}.",
            names=listing(names[places]),
        )
        notes.append(words)


def _check_widths(
    names: np.ndarray, width: int, body: Grid, options: Options, notes: list[str]
) -> np.ndarray:
    """A line with too many or too few cells has probably put some in the wrong column."""
    long = (body.cells[:, width:] != "").any(axis=1)
    if len(long) > 3 and long.all() and (body.widths == width + 1).all():
        first = body.cells[:, 0].tolist()
        if first == [str(n) for n in range(1, len(first) + 1)]:  # R names no row numbers
            return np.roll(names, 1)
    if long.any():
        raise refusal(
            "Line {line} has {n} cells, but the header has {width}. Put quotation marks around "
            "a value that holds the separator. If the header or the separator was mistaken, "
            "name it, as in {header} or {separator}.",
            line=body.lines[long.argmax()],
            n=body.widths[long.argmax()],
            width=width,
            header=options.spell("header", 2),
            separator=options.spell("separator", ";"),
        )
    short = body.widths <= np.flatnonzero(names != "")[-1]
    if short.any():
        notes.append(
            say(
                "These lines have too few cells, so their last columns are empty: {lines}.",
                lines=listing(body.lines[short].tolist(), 6),
            )
        )
    return names


def _check_header(
    names: np.ndarray, body: Grid, line: int, options: Options, notes: list[str]
) -> None:
    cells = body.cells[:SAMPLE]
    like_data = [
        is_number(name) and any(map(is_number, column)) or name in column
        for name, column in zip(names, cells.T, strict=True)
        if name
    ]
    if sum(like_data) > len(like_data) * 0.6 or not like_data:
        raise refusal(
            "Line {line} looks like a row of data, not like the names of the columns. "
            "Use {none} if there is no header, or {this} if this is it.",
            line=line,
            none=options.spell("header", 0),
            this=options.spell("header", line),
        )
    if len(cells) > 7 and len(names) > 2 and _stands_apart(cells):
        repeating = sum(len(set(column)) < len(cells) / 2 for column in cells.T)
        if repeating > 1:
            notes.append(
                say(
                    "Line {line} shares no value with the rows below. If it is the header, "
                    "use {fix}.",
                    line=body.lines[0],
                    fix=options.spell("header", int(body.lines[0])),
                )
            )


def _named(names: list[str], options: Options, notes: list[str]) -> list[str]:
    given = {i: f"column {i + 1}" for i, name in enumerate(names) if not name}
    if given and options.header != 0 and list(given) != [0]:
        notes.append(say("Columns with no name are called {names}.", names=listing(given.values())))
    names = [given.get(i, name) for i, name in enumerate(names)]
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise refusal("Two columns are named '{name}'. Rename or drop one.", name=name)
        seen.add(name)
    return names
