"""Find the table among a file's lines: its header, its rows, and what only stands around it."""

from dataclasses import replace

import numpy as np

from ...wording import excerpt, listing, refusal, say
from .extras import extra_lines
from .grid import SAMPLE, Grid
from .numerals import NO_VALUE, is_number
from .options import Options


def find_table(
    grid: Grid, options: Options, notes: list[str], delimited: bool, declared: bool = False
) -> tuple[list[str], Grid]:
    """The names of the columns, and the rows under them. A `declared` table is all data."""
    if not len(grid.lines):
        raise refusal("There is nothing to read: the file or the text is empty.")
    if options.header == 0:
        names, body = np.full(grid.codes.shape[1], "", dtype=object), grid
        names[:] = options.names if len(options.names) == len(names) else ""
    else:
        at = _header_at(grid, options)
        if at and options.header is None:
            first = " ".join(filter(None, grid.line(0)))
            notes.append(
                say(
                    "The header is on line {line}. Skipped what is above it: '{title}'.",
                    line=grid.lines[at],
                    title=excerpt(first),
                )
            )
        names, body = grid.line(at), grid.take(slice(at + 1, None))
        if not declared and (extra := extra_lines(grid, at, options)).any():
            notes.append(
                say(
                    "Skipped lines that are units, totals, remarks or the header again: {lines}.",
                    lines=listing(body.lines[extra].tolist(), 6),
                )
            )
            body = body.take(~extra)
        if not len(body.lines):
            raise refusal("The table has a header but no rows under it.")
        if delimited:
            names = _check_widths(names, int(grid.widths[at]), body, options)
    filled = body.codes.any(axis=0)
    if options.as_text is not True:
        _check_formulas(names, body, options)
    # A roster's blank column is there to be filled in.
    used = filled | (names != "") if options.as_text is True else filled
    if empty := [name for name in names[~used] if name]:
        notes.append(say("Left out columns with nothing in them: {names}.", names=listing(empty)))
    names, body = names[used], body if used.all() else replace(body, codes=body.codes[:, used])
    if options.header is None and options.as_text is not True:
        _check_header(names, body.take(slice(SAMPLE)), int(grid.lines[at]), options)
    return _named(names.tolist(), options, notes), body


def _header_at(grid: Grid, options: Options) -> int:
    if options.header is not None:
        if options.header not in grid.lines:
            raise refusal("Line {line} is empty, so it cannot be the header.", line=options.header)
        return int(np.searchsorted(grid.lines, options.header))
    cells = grid.take(slice(SAMPLE)).cells
    cells = cells[:, (cells != "").mean(axis=0) >= 0.4]
    counts, width = (cells != "").sum(axis=1), cells.shape[1]
    # A title fills half of the columns at most. A header may have no name over the row numbers.
    first = 0 if width == 2 and cells[0, 1] else int((counts > width / 2).argmax())
    # A wide title, or a line that groups the columns, has gaps where the header has none.
    full = int((counts == width).argmax())
    is_header = _stands_apart(cells[full:]) and _are_alike(cells[full + 1 :])
    return full if first < full < first + 10 and is_header else first


def _stands_apart(cells: np.ndarray) -> bool:
    """Is the first line all words, none of which comes again in its column?"""
    return not any(word in below or word in NO_VALUE or is_number(word) for word, *below in cells.T)


def _are_alike(cells: np.ndarray) -> bool:
    """Are these rows so alike that a line which stands apart can hardly be one of them?"""
    columns = [_values(column) for column in cells.T]
    numeric = any(values and all(map(is_number, values)) for values in columns)
    return numeric or sum(len(values) < len(cells) / 2 for values in columns) > 1


def _values(column: np.ndarray) -> set[str]:
    return set(column) - NO_VALUE


def _check_formulas(names: np.ndarray, body: Grid, options: Options) -> None:
    """A program that writes a workbook leaves its formulas for a spreadsheet to work out."""
    lines = set(body.lines.tolist()) if body.uncalculated else ()
    places = {column for line, column in body.uncalculated if line in lines}
    if lacking := [n for i, n in enumerate(names) if i in places and n not in ("", *options.drop)]:
        raise refusal(
            "These columns hold formulas that were never calculated: {names}. Open the workbook "
            "in Excel and save it, or leave them out with {fix}.",
            names=listing(lacking),
            fix=options.spell("drop", lacking),
        )


def _check_widths(names: np.ndarray, width: int, body: Grid, options: Options) -> np.ndarray:
    """A line with too many or too few cells has probably put some in the wrong column."""
    long = body.codes[:, width:].any(axis=1)
    if len(body.lines) > 3 and long.all() and (body.widths == width + 1).all():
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
    if options.as_text is not True:
        _check_short_lines(names, body)
    return names


def _check_short_lines(names: np.ndarray, body: Grid) -> None:
    """Some programs leave out empty cells at the end, but a typist may leave out any cell."""
    last = np.flatnonzero(names != "")[-1]
    short = body.take(body.widths <= last)
    endings = _values(body.cells[:, last]) if len(short.lines) else set()
    numeric = any(map(is_number, endings))
    for line, cells, width in zip(short.lines, short.cells, short.widths, strict=True):
        if cells[width - 1] in endings or (numeric and is_number(cells[width - 1])):
            raise refusal(
                "Line {line} has too few cells, so '{value}' may belong under '{name}'. "
                "Add a separator for each empty cell.",
                line=line,
                value=excerpt(cells[width - 1]),
                name=names[last],
            )


def _check_header(names: np.ndarray, body: Grid, line: int, options: Options) -> None:
    like_data = [
        is_number(name) and any(map(is_number, column)) or name in column
        for name, column in zip(names, body.cells.T, strict=True)
        if name
    ]
    # A heading that is merged over two lines is in both.
    merged = "" in names[1:] and any(
        n and n == c for n, c in zip(names, body.cells[0], strict=True)
    )
    if not merged and (sum(like_data) > len(like_data) * 0.6 or not like_data):
        raise refusal(
            "Line {line} looks like a row of data, not like the names of the columns. "
            "Use {none} if there is no header, or {this} if this is it.",
            line=line,
            none=options.spell("header", 0),
            this=options.spell("header", line),
        )
    doubtful = "" in names[1:] or (len(names) > 2 and _are_alike(body.cells[1:]))
    if merged or (doubtful and _stands_apart(body.cells)):
        raise refusal(
            "Either line {line} or line {below} names the columns. Use {this} or {that}.",
            line=line,
            below=body.lines[0],
            this=options.spell("header", line),
            that=options.spell("header", int(body.lines[0])),
        )


def _named(names: list[str], options: Options, notes: list[str]) -> list[str]:
    given = {i: f"column {i + 1}" for i, name in enumerate(names) if not name}
    if given and options.header != 0 and list(given) != [0]:
        notes.append(say("Columns with no name are called {names}.", names=listing(given.values())))
    names = [given.get(i, name) for i, name in enumerate(names)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise refusal("Two columns are named '{name}'. Rename or drop one.", name=twice[0])
    return names
