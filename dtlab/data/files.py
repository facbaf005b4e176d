"""Write a file whole or not at all."""

import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from ..wording import refusal


def write_atomically(path: str | Path, content: bytes) -> None:
    """A failure or an interruption leaves the old file as it was."""
    path = Path(path).expanduser().resolve()
    draft = path.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        draft.write_bytes(content)
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise refusal(
            "Could not write '{path}': {reason}. Does its folder exist, "
            "and is the file closed in other programs?",
            path=path,
            reason=error.strerror,
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def beside(path: Path, n: int) -> Path:
    """The place for a newer file: its own and then, from n = 1, NAME.new.EXT, NAME.new2.EXT, …"""
    return path.with_suffix(f".new{n if n > 1 else ''}{path.suffix}") if n else path
