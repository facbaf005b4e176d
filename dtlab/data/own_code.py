"""Run a teacher's Python file, and say on which of its lines anything went wrong."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from ..wording import DtlabError, refusal
from .decoding import decode
from .reading import read_file


def run_file(path: Path) -> dict[str, Any]:
    """The names that it defines."""
    try:
        source = decode(read_file(path))[0]
    except UnicodeError:
        raise refusal("'{path}' is not text. Save it as UTF-8.", path=path) from None
    module = sys.modules["dtlab_own_code"] = ModuleType("dtlab_own_code")  # dataclasses look there
    module.__file__ = str(path.expanduser().resolve())
    with naming_lines(path):
        exec(compile(source, str(path), "exec"), vars(module))
    return vars(module)


@contextmanager
def naming_lines(path: str | Path) -> Iterator[None]:
    """An error that did not pass through this file is left as it is."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(Path(path))]
        words = str(error)
        if isinstance(error, SyntaxError) and error.filename == str(Path(path)):
            lines, words = [error.lineno], error.msg
        if not lines:
            raise
        why = words if isinstance(error, DtlabError) else f"{type(error).__name__}: {words}"
        raise refusal("{path}, line {line}: {why}", path=path, line=lines[-1], why=why) from None
