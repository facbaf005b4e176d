"""Read a table as people really save it, and say what had to be inferred."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ...core.tables import Name, Names, as_names, require
from ...wording import choices, listing, refusal, say
from .boundaries import find_table
from .columns import Cells, as_categories, as_numbers, decimal_marks
from .delimited import find_separator, split_lines, text_of, unfenced
from .grid import Grid, gather, tidy
from .options import MOST_MEGABYTES, Options
from .roles import check_categories, label_rows, with_target
from .weka import is_arff, read_arff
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
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, xls or ARFF file, with its rows numbered from 1.

    target: the column to predict. It is put last, and rows that lack it are left out.
    text: a pasted table, in place of a file.
    content: an uploaded file's bytes. `path` is then only a name, and is not opened.
    as_text: columns to keep as typed, such as 007 or NA. True keeps every column so.
    missing: more words that mean "no value".
    drop: columns to leave out.
    keep: a first column to keep as a column, although it only numbers the rows.
    header: the line that names the columns, counted from 1; 0 if there is none.
    sheet: a workbook's sheet, by name or counted from 1.
    encoding, separator, decimal: inferred unless they are given.
    quiet: do not print the notes on what was inferred. They are always in .attrs["notes"].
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
    if declared is not None:
        options = replace(options, header=1, decimal=".")
    names, body = find_table(grid, options, notes, delimited=bool(separator))
    chosen = () if isinstance(options.as_text, bool) else options.as_text
    target = () if options.target is None else (options.target,)
    require(pd.DataFrame(columns=names), [*chosen, *options.drop, *options.keep, *target])
    literal = set(names) if options.as_text is True else {*chosen, *(declared or ())}
    table = _typed(names, body, literal, separator or "\t", options, notes)
    if options.as_text is not True:
        table = label_rows(table, options, notes)
        check_categories(table, options, notes)
    if target and not keep_unanswered:
        table = with_target(table, options.target, notes)
    return table, notes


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
        kinds = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".arff")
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


def read_cells(
    source: bytes | str, options: Options, notes: list[str]
) -> tuple[Grid, str, list[str] | None]:
    """The cells, their separator if any, and the columns declared to be text, if any are.

    The content tells the format, since a file's name is often wrong.
    """
    if isinstance(source, bytes):
        if is_workbook(source):
            return read_workbook(source, options, notes), "", None
        source = text_of(source, options, notes)
    text = unfenced(source.lstrip("\ufeff"))
    if "\0" in text:
        raise refusal(
            "Line {line} holds a zero byte, so this is not a text table. Save it as CSV or xlsx.",
            line=text.count("\n", 0, text.index("\0")) + 1,
        )
    if is_arff(text):
        grid, declared = read_arff(text)
        return grid, "", [tidy(name) for name in declared]
    separator = options.separator or find_separator(text)
    return gather(split_lines(text, separator, options, notes)), separator, None


def _typed(
    names: list[str],
    body: Grid,
    literal: Collection[Name],
    separator: str,
    options: Options,
    notes: list[str],
) -> pd.DataFrame:
    columns = [
        Cells.of(name, body.cells[:, i], body.lines, options, name in literal)
        for i, name in enumerate(names)
        if name not in options.drop
    ]
    if not columns:
        raise refusal("The table is empty: it needs at least one row and one column.")
    marks = decimal_marks(cells for cells in columns if cells.name not in literal)
    found = {}
    for cells in columns:
        as_typed = cells.name in literal
        numbers = None if as_typed else as_numbers(cells, marks, separator, options, notes)
        found[cells.name] = (
            as_categories(cells, as_typed, options, notes) if numbers is None else numbers
        )
    if options.as_text is not True:
        _note_gaps(columns, options, notes)
    return pd.DataFrame(found, index=pd.RangeIndex(1, len(body.lines) + 1))


def _note_gaps(columns: Iterable[Cells], options: Options, notes: list[str]) -> None:
    gappy = [cells for cells in columns if cells.gaps.any()]
    if gappy:
        counts = (f"{cells.name} ({cells.counts[cells.gaps].sum()})" for cells in gappy)
        notes.append(say("Missing values: {counts}.", counts=listing(counts, 8)))
    marked = [(text, cells.name) for cells in gappy for text in cells.texts[cells.gaps] if text]
    if marked := [pair for pair in marked if pair[0] not in options.missing]:
        notes.append(
            say(
                "Read as missing: {markers}. To keep a column as typed, use {fix}.",
                markers=listing(dict.fromkeys(f"'{text}'" for text, _ in marked)),
                fix=options.spell("as_text", [marked[0][1]]),
            )
        )
