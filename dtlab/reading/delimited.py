"""Text with a separator between its cells: CSV, TSV, or a paste from a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import chardet

from ..wording import mistake, say
from .grid import Line
from .options import Options

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS += ["gb18030", "big5", "cp1252"]
SEPARATORS = "\t;,，；|"  # a tie goes to the earlier: commas also turn up inside numbers
NOT_ASCII = re.compile(rb"[\x00\x80-\xff]")
FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
RULED_LINE = re.compile(r"\s*:?-{2,}:?\s*|\s*")  # under the header of a Markdown table


def decode(content: bytes, options: Options, notes: list[str]) -> str:
    # chardet weighs only the opening lines, so start at the first that is not plain ASCII.
    first = NOT_ASCII.search(content)
    telling = content[content.rfind(b"\n", 0, first.start()) + 1 :] if first else b"ascii"
    found = options.encoding or chardet.detect(
        telling, include_encodings=ENCODINGS, max_bytes=len(content) + 1
    ).get("encoding")
    fix = options.spell("encoding", "gbk")
    if found is None:
        raise mistake("This is not a table that dtlab reads. Save it as CSV or xlsx.")
    try:
        # Windows writes a few characters that plain Big5 lacks.
        text = content.decode("cp950" if found.lower() == "big5" else found)
    except LookupError:
        raise mistake("There is no encoding called '{name}'.", name=found) from None
    except UnicodeError as error:
        raise mistake(
            "Line {line} is not {name} text. Save the file as CSV UTF-8, "
            "or name its encoding, as in {fix}.",
            line=content.count(b"\n", 0, getattr(error, "start", 0)) + 1,
            name=found,
            fix=fix,
        ) from None
    if not options.encoding and not found.lower().startswith(("utf", "ascii")):
        notes.append(
            say(
                "Read as {name} text. If it looks garbled, name the encoding, as in {fix}.",
                name="GBK" if found.lower() == "gb18030" else found,
                fix=options.spell("encoding", "big5") if found.lower() == "gb18030" else fix,
            )
        )
    return text


def unfenced(text: str) -> str:
    """A table copied from a chat or a web page often keeps its code fence."""
    return FENCE.sub("", text) if text.lstrip().startswith("```") else text


def find_separator(text: str) -> str:
    """The mark that cuts the most lines into the same number of cells."""
    sample = text[:200_000]
    filled = sum(1 for line in sample.splitlines()[:200] if line.strip())

    def agreeing(mark: str) -> tuple[int, int]:
        """How many lines have the commonest number of cells, and that number."""
        widths: Counter[int] = Counter()
        with suppress(csv.Error):  # reading in earnest will report it
            widths.update(len(row) for row in islice(_reader(sample, mark), 200) if len(row) > 1)
        return max(((lines, width) for width, lines in widths.items()), default=(0, 0))

    best = max(SEPARATORS, key=lambda mark: agreeing(mark)[0])
    if agreeing(best)[0] > 1:
        return best
    # Spaces are the last resort, for a table copied from a page.
    lines, width = agreeing(" ")
    return " " if lines > 1 and (lines == filled or (width > 2 and lines > filled / 2)) else best


def split_lines(text: str, separator: str, options: Options, notes: list[str]) -> Iterator[Line]:
    if separator not in ",\t" and separator in text and not options.separator:
        notes.append(say("Cells are separated by '{mark}'.", mark=separator))
    reader, number = _reader(text, separator), 1
    try:
        for row in reader:
            # A cell may hold a line break, but not a whole row.
            if reader.line_num > number and _swallows_a_row(row, separator):
                raise csv.Error
            if separator != "|" or not all(map(RULED_LINE.fullmatch, row)):
                yield number, row
            number = reader.line_num + 1
    except csv.Error:
        raise mistake(
            "Line {line} opens a quotation mark that is not closed, or has a cell of more than "
            "{n:,} characters.",
            line=number,
            n=csv.field_size_limit(),
        ) from None


def _reader(text: str, separator: str) -> Any:
    if separator in "，；":  # typed by hand, so the narrow form is often mixed in
        narrow = ",;"["，；".index(separator)]
        text, separator = text.replace(separator, narrow), narrow
    # Going through bytes spares the copy at four bytes a character that StringIO would make.
    lines = io.TextIOWrapper(io.BytesIO(text.encode("utf-8", "replace")), "utf-8")
    if separator == " ":
        spaced = (" ".join(line.split()) for line in lines)
        return csv.reader(spaced, delimiter=" ")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _swallows_a_row(row: list[str], separator: str) -> bool:
    separator = {"，": ",", "；": ";"}.get(separator, separator)
    return any("\n" in cell and cell.count(separator) >= max(len(row) - 1, 1) for cell in row)
