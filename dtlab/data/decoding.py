"""Bytes to text. chardet names the encoding, and its answer stands."""

from collections.abc import Sequence

import chardet

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
IN_FILES = [*UNICODE, "gb18030", "big5hkscs", "cp1252"]


def encoding_of(content: bytes, among: Sequence[str] = IN_FILES) -> str | None:
    """None if this is not text."""
    return chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=among,
        no_match_encoding=among[-1],
        compat_names=False,
    )["encoding"]
