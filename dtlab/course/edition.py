"""Keep the Chinese edition in step with the English one.

Partner cells share an id. Each Chinese cell's metadata has a fingerprint of both sides as they
were when last in step, which tells an English edit from a Chinese one.
"""

import copy
import hashlib
import re
from pathlib import Path

from nbformat import NotebookNode

from ..wording import listing, refusal
from .labels import labels_for, relabel

SOLUTION = re.compile(r"(?s)(?<=```python\n).*?(?=```)")
EDITION = {"format": 1, "lang": "zh"}


def english_partner(path: Path) -> Path | None:
    """FOLDER/NAME for FOLDER/zh/NAME. A copy of the Chinese course on its own has none."""
    path = path.resolve()
    partner = path.parent.parent / path.name
    return partner if (path.parent / "labels").is_dir() and partner.is_file() else None


def carry(english: NotebookNode, chinese: NotebookNode, path: Path) -> list[str]:
    """Give the Chinese notebook the English one's code, folded solutions included.

    Returns the ids of the prose cells whose English has changed while their Chinese has not.
    """
    mine = {cell.id: cell for cell in chinese.cells}
    partners = {cell.id for cell in english.cells}
    if orphans := [c.id for c in chinese.cells if c.id not in partners and not _is_generated(c)]:
        raise refusal(
            "{path} has cells that the English lesson lacks: {ids}. Delete them or add them there.",
            path=path,
            ids=listing(orphans),
        )
    labels = labels_for(path, "\n".join(cell.source for cell in english.cells))
    first = next((cell for cell in english.cells if cell.cell_type == "code"), None)
    chinese.cells, stale = [], []
    for source in english.cells:
        cell = mine.get(source.id) or _untranslated(source)
        if source.cell_type == "code":
            code = relabel(source.source, labels, first=source is first)
            if cell.source != code and not _is_generated(cell):
                raise refusal(
                    "Cell {id} of {path} was edited by hand. Make that edit in the English "
                    "lesson or its labels, then delete this cell.",
                    id=cell.id,
                    path=path,
                )
            cell.source = code
            cell.metadata["dtlab"] = {"zh": _fingerprint(code)}
        elif not _carry_prose(source, cell, labels):
            stale.append(cell.id)
        chinese.cells.append(cell)
    chinese.metadata["dtlab"] = EDITION
    return stale


def _carry_prose(source: NotebookNode, cell: NotebookNode, labels: dict[str, str]) -> bool:
    solutions = SOLUTION.findall(source.source)
    if len(solutions) != len(SOLUTION.findall(cell.source)):
        return False
    cell.source = SOLUTION.sub(lambda _: relabel(solutions.pop(0), labels), cell.source)
    now = {"en": _fingerprint(source.source), "zh": _fingerprint(cell.source)}
    then = cell.metadata.get("dtlab", now)
    if then.get("en") != now["en"] and then.get("zh") == now["zh"]:
        return False
    cell.metadata["dtlab"] = now
    return True


def _untranslated(source: NotebookNode) -> NotebookNode:
    cell = copy.deepcopy(source)
    cell.metadata["dtlab"] = {"en": "", "zh": _fingerprint(cell.source)}
    return cell


def _is_generated(cell: NotebookNode) -> bool:
    stamp = cell.metadata.get("dtlab", {}).get("zh")
    return cell.cell_type == "code" and stamp == _fingerprint(cell.source)


def _fingerprint(text: str) -> str:
    return hashlib.sha256(SOLUTION.sub("", text).encode("utf-8")).hexdigest()[:12]
