"""Text with a separator between its cells: CSV, TSV, or a paste from a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ...wording import refusal, say
from ..decoding import encoding_of
from .grid import SAMPLE, Grid, Line, gather, grid_of
from .options import Options, check_size

USUAL_NAMES = {"gb18030": "GBK", "big5hkscs": "Big5", "cp1252": "Windows-1252"}
SEPARATORS = "\t;,，；|"  # a tie goes to the earlier: commas also turn up inside numbers
NARROW = {"，": ",", "；": ";"}
AS_TYPED: Any = {"header": None, "dtype": object, "na_filter": False, "skipinitialspace": True}
FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
RULED_LINE = re.compile(r"\s*:?-{2,}:?\s*|\s*")  # under the header of a Markdown table


def text_of(content: bytes, options: Options, notes: list[str]) -> str:
    if not (encoding := options.encoding or encoding_of(content)):
        raise refusal("This is not a table that dtlab reads. Save it as CSV or xlsx.")
    try:
        text = content.decode(encoding)
    except LookupError:
        raise refusal("There is no encoding called '{name}'.", name=encoding) from None
    except UnicodeDecodeError as error:
        raise refusal(
            "Line {line} is not {name} text. Save the file as CSV UTF-8, "
            "or name its encoding, as in {fix}.",
            line=content.count(b"\n", 0, error.start) + 1,
            name=encoding,
            fix=options.spell("encoding", "gbk"),
        ) from None
    if not options.encoding and encoding in USUAL_NAMES:
        notes.append(
            say(
                "Read as {name} text. If it looks garbled, name the encoding, as in {fix}.",
                name=USUAL_NAMES[encoding],
                fix=options.spell("encoding", "cp950" if encoding == "gb18030" else "gbk"),
            )
        )
    return text


def unfenced(text: str) -> str:
    """A table copied from a chat or a web page often keeps its code fence."""
    return FENCE.sub("", text) if text.lstrip().startswith("```") else text


def find_separator(text: str) -> str:
    """The mark that cuts the most lines into the same number of cells."""
    sample = text[:200_000]
    filled = sum(1 for line in sample.splitlines()[:SAMPLE] if line.strip())

    def agreeing(mark: str) -> tuple[int, int]:
        """How many lines have the commonest number of cells, and that number."""
        widths: Counter[int] = Counter()
        with suppress(csv.Error):  # reading in earnest will report it
            widths.update(len(row) for row in islice(_reader(sample, mark), SAMPLE) if len(row) > 1)
        return max(((lines, width) for width, lines in widths.items()), default=(0, 0))

    best = max(SEPARATORS, key=lambda mark: agreeing(mark)[0])
    if agreeing(best)[0] > 1:
        return best
    # Spaces are the last resort, for a table copied from a page.
    lines, width = agreeing(" ")
    return " " if lines > 1 and (lines == filled or (width > 2 and lines > filled / 2)) else best


def read_delimited(text: str, separator: str, options: Options, notes: list[str]) -> Grid:
    if separator not in ",\t" and separator in text and not options.separator:
        notes.append(say("Cells are separated by '{mark}'.", mark=separator))
    if (quote := quotation_mark(text, separator)) == "'":
        notes.append(say("Removed the single quotation marks around values."))
    elif separator in ",;\t" and (grid := _rectangle(text.rstrip("\r\n"), separator)):
        return grid
    return gather(_lines(text, separator, quote))


def _rectangle(text: str, separator: str) -> Grid | None:
    """The quick way, if every line is one whole row. pandas cannot say which line is not."""
    height, width = text.count("\n") + 1, text.count(separator, 0, text.find("\n")) + 1
    lone_return = "\r" in text and text.count("\r") > text.count("\r\n")  # pandas misreads these
    if width == 1 or lone_return or text.count(separator) < height * (width - 1):
        return None
    check_size(height - 1, width)
    file = io.BytesIO(text.encode("utf-8", "replace"))
    try:
        table = pd.read_csv(file, sep=separator, **AS_TYPED)
    except ValueError:
        return None
    columns = [cells.to_numpy() for _, cells in table.items()]
    # It pads a short line, which a separator within quotation marks would hide from the count.
    if table.shape != (height, width) or ('"' in text and "" in columns[-1]):
        return None
    return grid_of(columns, np.arange(height) + 1, np.full(height, width))


def _lines(text: str, separator: str, quote: str) -> Iterator[Line]:
    reader, number = _reader(text, separator, quote), 1
    try:
        for row in reader:
            # A cell may hold a line break, but not a whole row.
            if reader.line_num > number and _swallows_a_row(row, separator):
                raise csv.Error
            if separator != "|" or not all(map(RULED_LINE.fullmatch, row)):
                yield number, row
            number = reader.line_num + 1
    except csv.Error:
        raise refusal(
            "Line {line} opens a quotation mark that is not closed, or has a cell of more than "
            "{n:,} characters.",
            line=number,
            n=csv.field_size_limit(),
        ) from None


def quotation_mark(text: str, separator: str) -> str:
    """Weka quotes as 'a b'. An apostrophe that no other closes is only text, as in '007."""
    sample, mark = text[: text.find("\n", 200_000) + 1 or None], re.escape(separator)
    if "'" not in sample:
        return '"'
    rest = re.sub(rf"(?m)(^|{mark}) *'(?:\\.|[^'\\\n])*+' *(?={mark}|\r?$)", r"\1", sample)
    return "'" if rest != sample and not re.search(rf"""(?m)(^|{mark}) *['"]""", rest) else '"'


def _reader(text: str, separator: str, quote: str = '"') -> Any:
    if narrow := NARROW.get(separator):  # typed by hand, so the narrow form is often mixed in
        text, separator = text.replace(separator, narrow), narrow
    # Going through bytes spares the copy at four bytes a character that StringIO would make.
    lines = io.TextIOWrapper(io.BytesIO(text.encode("utf-8", "replace")), "utf-8")
    quoting: Any = {
        "quotechar": quote,
        "escapechar": "\\" if quote == "'" and "\\'" in text else None,
    }
    if separator == " ":
        spaced = (" ".join(line.split()) for line in lines)
        return csv.reader(spaced, delimiter=" ", **quoting)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **quoting)


def _swallows_a_row(row: list[str], separator: str) -> bool:
    separator = NARROW.get(separator, separator)
    return any("\n" in cell and cell.count(separator) >= max(len(row) - 1, 1) for cell in row)
