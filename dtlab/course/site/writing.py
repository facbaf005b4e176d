"""Write the site, replacing only pages that an export wrote and nobody has edited since."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from ...data.files import write_atomically
from ...data.ledger import Ledger
from ...wording import refusal

RECORD = ".dtlab-site.json"
FORMAT = 1


class SiteRecord(Ledger):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.files = _read_record(folder / RECORD)

    def knows(self, name: str, content: bytes) -> bool:
        return self.files.get(name) == _fingerprint(content)

    def note(self, name: str, content: bytes) -> None:
        self.files[name] = _fingerprint(content)

    def withdraw(self, name: str) -> None:
        path = self.folder / name
        if path.is_file() and self.wrote(name, path.read_bytes()):
            path.unlink()
            del self.files[name]

    def save(self) -> None:
        record = json.dumps({"format": FORMAT, "files": self.files}, indent=1, sort_keys=True)
        write_atomically(self.folder / RECORD, record.encode("utf-8"))


def write_site(folder: Path, pages: Mapping[str, bytes]) -> list[str]:
    """Gives the pages that were left out because something else stands in their place."""
    for place in sorted({folder, *((folder / name).parent for name in pages)}):
        if place.exists() and not place.is_dir():
            raise refusal("'{path}' is a file, and the site needs a folder there.", path=place)
    record = SiteRecord(folder)
    folder.mkdir(parents=True, exist_ok=True)
    # What the teacher has taken out of the course may be something that students must not see.
    for name in record.files.keys() - pages.keys():
        record.withdraw(name)
    try:
        return [n for n, page in pages.items() if not record.write_unless_edited(n, page)]
    finally:  # so that an interrupted export can be taken up again
        record.save()


def _read_record(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        if record["format"] == FORMAT:
            return dict(record["files"])
    except (ValueError, LookupError, TypeError):
        pass
    raise refusal(
        "'{path}' is damaged, or comes from a newer dtlab, so edited pages cannot be told from "
        "the rest. Nothing was written. Export to a new folder.",
        path=path,
    )


def _fingerprint(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
