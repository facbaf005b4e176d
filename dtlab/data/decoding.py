"""Bytes to text. chardet names the encoding, and its answer stands."""

import re
from collections.abc import Sequence

import chardet

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
IN_FILES = [*UNICODE, "gb18030", "big5hkscs", "cp1252"]
CODECS = {"big5": "cp950", "big5hkscs": "cp950"}  # Python's name for the Big5 that Windows writes
# chardet weighs only the start of what it is given, and lines of plain ASCII tell it nothing.
PLAIN_LINES = re.compile(rb"(?:[^\n\x00\x80-\xff]*+\n)*+")


def decode(
    content: bytes, encoding: str | None = None, among: Sequence[str] = IN_FILES
) -> tuple[str, str]:
    """The text and its encoding. Raises UnicodeError if this is not text."""
    found = (
        encoding
        or chardet.detect(
            PLAIN_LINES.sub(b"", content, count=1),
            max_bytes=len(content) + 1,
            include_encodings=among,
            no_match_encoding=among[-1],
            compat_names=False,
        )["encoding"]
    )
    if found is None:
        raise UnicodeError
    return content.decode(CODECS.get(found.lower(), found)), found
