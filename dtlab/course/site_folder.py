"""Write the site, replacing only pages that an export wrote and nobody has edited since."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from ..files import write_atomically
from ..wording import mistake

RECORD = ".dtlab-site.json"
FORMAT = 1


def write_site(folder: Path, pages: Mapping[str, str]) -> list[str]:
    """Gives the pages that were left out because something else stands in their place."""
    for place in sorted({folder, *((folder / name).parent for name in pages)}):
        if place.exists() and not place.is_dir():
            raise mistake("'{path}' is a file, and the site needs a folder there.", path=place)
    written = _read_record(folder / RECORD)
    folder.mkdir(parents=True, exist_ok=True)
    kept = []
    try:
        for name, page in pages.items():
            path, content = folder / name, page.encode("utf-8")
            found, wanted = _fingerprint_at(path), _fingerprint(content)
            if found not in (None, wanted, written.get(name)):
                kept.append(name)
                continue
            if found != wanted:
                path.parent.mkdir(exist_ok=True)
                write_atomically(path, content)
            written[name] = wanted
    finally:  # so that an interrupted export can be taken up again
        record = json.dumps({"format": FORMAT, "files": written}, indent=1, sort_keys=True)
        write_atomically(folder / RECORD, record.encode("utf-8"))
    return kept


def _read_record(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        if record["format"] == FORMAT:
            return dict(record["files"])
    except (ValueError, LookupError, TypeError):
        pass
    raise mistake(
        "'{path}' is damaged, or comes from a newer dtlab, so edited pages cannot be told from "
        "the rest. Nothing was written. Export to a new folder.",
        path=path,
    )


def _fingerprint_at(path: Path) -> str | None:
    """None where the place is free. A link or a folder matches no page."""
    if path.is_symlink() or path.is_dir():
        return "taken"
    return _fingerprint(path.read_bytes()) if path.exists() else None


def _fingerprint(content: bytes) -> str:
    # Git on Windows changes line endings, which is not an edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
