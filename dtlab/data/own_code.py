"""Run a teacher's Python file, and say on which of its lines anything went wrong."""

import runpy
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from ..wording import DtlabError, refusal


def run_file(path: Path) -> dict[str, Any]:
    """The names that it defines."""
    try:
        decode_source(path.expanduser().read_bytes())  # Python's complaints would be tracebacks
    except OSError as error:
        facts = {"path": path, "reason": error.strerror}
        raise refusal("Could not read '{path}': {reason}.", **facts) from None
    except (SyntaxError, UnicodeError):
        raise refusal("Python cannot read '{path}'. Save it as UTF-8.", path=path) from None
    with naming_lines(path):
        return runpy.run_path(_full_name(path))


@contextmanager
def naming_lines(path: str | Path) -> Iterator[None]:
    """An error that did not pass through this file is left as it is."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == _full_name(path)]
        words = str(error)
        if isinstance(error, SyntaxError) and error.filename == _full_name(path):
            lines, words = [error.lineno], error.msg
        if not lines:
            raise
        why = words if isinstance(error, DtlabError) else f"{type(error).__name__}: {words}"
        raise refusal("{path}, line {line}: {why}", path=path, line=lines[-1], why=why) from None


def _full_name(path: str | Path) -> str:
    return str(Path(path).expanduser().resolve())
