"""Has the user edited this file? dtlab replaces only what is still as it left it."""

from abc import ABC, abstractmethod
from pathlib import Path

from .files import write_atomically


class Ledger(ABC):
    """The files that dtlab wrote in a folder. A subclass stores their fingerprints."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @abstractmethod
    def knows(self, name: str, content: bytes) -> bool: ...

    @abstractmethod
    def note(self, name: str, content: bytes) -> None: ...

    def wrote(self, name: str, content: bytes) -> bool:
        return any(self.knows(name, form) for form in _with_any_line_ends(content))

    def write_unless_edited(self, name: str, content: bytes, path: Path | None = None) -> bool:
        """False if someone's work stands there. `path` is another place for the same file."""
        path = path or self.folder / name
        if path.is_symlink() or path.is_dir():
            return False
        if path.exists():
            found = path.read_bytes()
            if content not in _with_any_line_ends(found) and not self.wrote(name, found):
                return False
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
        self.note(name, content)
        return True


def _with_any_line_ends(content: bytes) -> set[bytes]:
    """Git and editors change line ends, which is not an edit."""
    unix = content.replace(b"\r\n", b"\n")
    return {content, unix, unix.replace(b"\n", b"\r\n")}
