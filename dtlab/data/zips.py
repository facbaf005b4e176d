"""Open a zip with its names as they were meant, whichever system made it."""

import zipfile
import zlib
from typing import IO

from .decoding import encoding_of

IN_ZIPS = ("utf-8", "gb18030", "big5hkscs", "cp437")  # as macOS and Windows write names
DECLARES_UTF8 = 0x800
BAD_FILE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    with zipfile.ZipFile(file) as archive:  # which takes an undeclared encoding to be cp437
        names = [e.orig_filename for e in archive.infolist() if not e.flag_bits & DECLARES_UTF8]
    unknown = [name.encode("cp437") for name in names if not name.isascii()]
    return zipfile.ZipFile(file, metadata_encoding=encoding_of(b"\n".join(unknown), among=IN_ZIPS))
