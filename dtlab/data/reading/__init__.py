"""Read a table as people really save it, and say what had to be inferred."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ...core.tables import Name, Names, as_names, require
from ...wording import DtlabError, choices, listing, refusal, say
from .boundaries import find_table
from .columns import Cells, as_categories, as_numbers, decimal_marks
from .delimited import find_separator, read_delimited, text_of, unfenced
from .grid import Grid, tidy
from .options import MOST_LINE, MOST_MEGABYTES, Options
from .roles import check_categories, find_counts, find_dates, label_rows, with_target, without_names
from .weka import WEIGHTS, Attribute, is_arff, read_arff
from .workbook import is_workbook, read_workbook

MOST_NOTES = 12  # printed; attrs["notes"] has them all


def read_table(
    path: str | Path | None = None,
    target: Name = None,
    *,
    text: str | None = None,
    content: bytes | memoryview | None = None,
    as_text: bool | Names = (),
    missing: Names = (),
    drop: Names = (),
    keep: Names = (),
    header: int | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    quiet: bool = False,
    for_tree: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, xls, ods or ARFF file, with its rows numbered from 1.

    target: the column to predict. It is put last, and rows that lack it are left out.
    text: a pasted table, in place of a file.
    content: an uploaded file's bytes. `path` is then only a name, and is not opened.
    as_text: columns to keep as typed, such as 007 or NA. True keeps every column so.
    missing: more words that mean "no value".
    drop: columns to leave out.
    keep: columns to keep as they are, although they seem only to name or count the rows.
    header: the line that names the columns, counted from 1; 0 if there is none.
    sheet: a workbook's sheet, by name or counted from 1.
    encoding, separator, decimal: inferred unless they are given.
    quiet: do not print the notes on what was inferred. They are always in .attrs["notes"].
    for_tree: as `dtlab solve` does, leave out columns that only name the rows, have trees cut
        dates in order, and name any column of counts in .attrs["weights"].
    """
    options = Options(
        target=target,
        as_text=as_text is True or as_names(as_text or ()),
        missing=as_names(missing),
        drop=as_names(drop),
        keep=as_names(keep),
        header=header,
        sheet=sheet,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        for_tree=for_tree,
        quiet=quiet,
    )
    table, notes = read(_source(path, text, content), options)
    table.attrs["notes"] = notes
    if notes and not quiet:
        print("\n".join(brief(notes)))
    return table


def brief(notes: list[str]) -> list[str]:
    hidden = len(notes) - MOST_NOTES
    return [*notes[:MOST_NOTES], say("… and {n} more notes.", n=hidden)] if hidden > 1 else notes


def read(
    source: Path | bytes | str, options: Options, keep_unanswered: bool = False
) -> tuple[pd.DataFrame, list[str]]:
    """The table in a file, in bytes or in text, and the notes on it."""
    notes: list[str] = []
    source = read_file(source) if isinstance(source, Path) else source
    _check_length(len(source))
    grid, separator, declared = read_cells(source, options, notes)
    if declared:
        options = replace(options, header=1, decimal=".")
    names, body = find_table(grid, options, notes, bool(separator), declared=bool(declared))
    chosen = [name for name in (options.target, options.weights) if name is not None]
    headings = grid.take(grid.lines < body.lines[0]).cells  # of empty columns too
    dropped = [name for name in options.drop if name not in headings]
    require(pd.DataFrame(columns=names), [*options.typed_columns, *dropped, *options.keep, *chosen])
    literal = {*options.typed_columns, *(a.name for a in declared if a.kind != "numeric")}
    literal = set(names) if options.as_text is True else literal
    table = _typed(names, body, literal, separator, options, notes)
    if options.as_text is not True:
        _as_declared(table, declared, options, notes)
        if options.for_tree:
            find_dates(table, options, notes)
        table = label_rows(table, options, notes)
        if options.for_tree:
            find_counts(table, options, notes)
        table = without_names(table, options, notes)
        check_categories(table, options)
    # Until now text was categorical, so that each distinct value was looked at once.
    texts = table.select_dtypes("category").items()
    table = table.astype({name: cells.cat.categories.dtype for name, cells in texts})
    if options.target is not None and not keep_unanswered:
        table = with_target(table, options.target, notes)
    return table, notes


def _as_declared(
    table: pd.DataFrame, declared: list[Attribute], options: Options, notes: list[str]
) -> None:
    """What an ARFF file says of its columns goes into .attrs, where the builders look for it."""
    used = [a for a in declared if a.name in table and a.name not in options.typed_columns]
    counted = any(a.name == WEIGHTS for a in used) and WEIGHTS not in options.keep
    found = {
        "categories": {a.name: list(map(tidy, a.categories)) for a in used if a.categories},
        "dates": [a.name for a in used if a.kind == "date"],
        "weights": options.weights or (WEIGHTS if counted else None),
    }
    table.attrs |= {key: value for key, value in found.items() if value}
    if counted and not options.for_tree:
        fix = options.spell("weights", WEIGHTS)
        notes.append(say("The rows have weights. Grow a tree with {fix}.", fix=fix))


def _source(path: object, text: object, content: object) -> Path | bytes | str:
    if isinstance(text, str) and path is None and content is None:
        return text
    if isinstance(content, bytes | bytearray | memoryview) and text is None:
        return bytes(content)
    if isinstance(path, str | Path) and text is None and content is None:
        # A Windows path typed without r"…" can hold one line break, but a table has several.
        return path if isinstance(path, str) and path.count("\n") > 1 else Path(path)
    raise refusal('read_table needs one of these: a file\'s path, text="…" or content=b"…".')


def read_file(path: Path) -> bytes:
    path = path.expanduser()
    try:
        if path.is_dir():
            raise refusal("'{path}' is a folder. Name a file in it.", path=path)
        _check_length(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(MOST_MEGABYTES * 10**6 + 1)  # a pipe has no size to ask for
    except FileNotFoundError:
        kinds = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".arff")
        near = sorted(p.name for p in path.parent.glob("*") if p.suffix.lower() in kinds)
        hint = choices(path.name, near) if near else ""
        raise refusal("There is no file '{path}'. {hint}", path=path, hint=hint) from None
    except OSError as error:
        raise refusal(
            "Could not read '{path}': {reason}.", path=path, reason=error.strerror
        ) from None


def _check_length(size: int) -> None:
    if size > MOST_MEGABYTES * 10**6:
        raise refusal("The file is larger than {n} MB, which is the limit.", n=MOST_MEGABYTES)


def _check_lines(content: bytes) -> None:
    start = 0
    while (end := start + MOST_LINE) < len(content):
        if not (start := 1 + max(content.rfind(mark, start, end) for mark in b"\r\n")):
            raise refusal(
                "A line is longer than {n} MB, so this is no table.", n=MOST_LINE // 10**6
            )


def read_cells(
    source: bytes | str, options: Options, notes: list[str]
) -> tuple[Grid, str, list[Attribute]]:
    """The cells, their separator if any, and their kinds if the file declares them.

    The content tells the format, since a file's name is often wrong.
    """
    if isinstance(source, bytes):
        if is_workbook(source):
            return read_workbook(source, options, notes), "", []
        _check_lines(source)
        source = text_of(source, options, notes)
    text = unfenced(source.lstrip("\ufeff"))
    if "\0" in text:
        raise refusal(
            "Line {line} holds a zero byte, so this is not a text table. Save it as CSV or xlsx.",
            line=text.count("\n", 0, text.index("\0")) + 1,
        )
    if is_arff(text):
        grid, declared = read_arff(text)
        return grid, "", declared
    separator = options.separator or find_separator(text)
    return read_delimited(text, separator, options, notes), separator, []


def _typed(
    names: list[str],
    body: Grid,
    literal: Collection[Name],
    separator: str,
    options: Options,
    notes: list[str],
) -> pd.DataFrame:
    columns = [
        Cells.of(name, body, i, options, name in literal)
        for i, name in enumerate(names)
        if name not in options.drop
    ]
    if not columns:
        raise refusal("The table is empty: it needs at least one row and one column.")
    marks = decimal_marks(c for c in columns if options.as_text is True or c.name not in literal)
    found, problems = {}, []
    for cells in columns:
        as_typed = cells.name in literal
        try:
            numbers = None if as_typed else as_numbers(cells, marks, separator, options, notes)
        except DtlabError as problem:  # all are reported together
            problems.append(str(problem))
            continue
        found[cells.name] = (
            as_categories(cells, as_typed, options, notes) if numbers is None else numbers
        )
    if problems:
        raise DtlabError("\n".join(brief(problems)))
    if options.as_text is not True:
        _note_gaps(columns, options, notes)
    table = pd.DataFrame(found, index=pd.RangeIndex(1, len(body.lines) + 1))
    table.attrs["marks"] = separator, "".join(sorted(marks))  # for a second file of the same make
    return table


def _note_gaps(columns: list[Cells], options: Options, notes: list[str]) -> None:
    gappy = [cells for cells in columns if cells.gaps.any()]
    if gappy:
        counts = (f"{cells.name} ({cells.counts[cells.gaps].sum()})" for cells in gappy)
        notes.append(say("Missing values: {counts}.", counts=listing(counts, 8)))
    marked = [(text, cells.name) for cells in gappy for text in cells.texts[cells.gaps] if text]
    # In an exam's table, a target of ? is the question.
    asked = ("?", options.target or columns[-1].name) if options.for_tree else None
    if marked := [pair for pair in marked if pair[0] not in options.missing and pair != asked]:
        notes.append(
            say(
                "Read as missing: {markers}. To keep a column as typed, use {fix}.",
                markers=listing(dict.fromkeys(f"'{text}'" for text, _ in marked)),
                fix=options.spell("as_text", [marked[0][1]]),
            )
        )
