"""A written answer as its student laid it out, and the ID under which it is marked."""

import base64
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from PIL import Image, ImageOps

from ..journal import digest
from ..record import Record
from .cells import LONGEST_WRITTEN, text_of, written_cells

LETTERS = "BCDFGHJKMNPRSTVX"  # no digit for Excel to convert, and no vowel to make a word
ANSWER_ID = re.compile(f"[{LETTERS}]{{4}}-[{LETTERS}]{{4}}")
IMG_TAG = re.compile(r"""(?i)<img\b[^<>]{0,300}?\bsrc=["']([^"'<>]+)["'][^<>]{0,300}>""")
# Jupyter attaches a pasted picture to its cell. Colab puts it in the text.
PASTED = re.compile(
    r"!\[[^\]\n]{0,200}\]\(<?(?:attachment:(?P<name>(?:[^()\n>]|\(\d+\)){1,200})"
    r"|data:image/[\w+.-]+;base64,(?P<data>[\w+/=]+))>?\)"
)
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
MOST_PICTURES, MOST_PIXELS, LONGEST_SIDE = 12, 80_000_000, 1600


@dataclass(frozen=True)
class Essay:
    markdown: str
    # By their addresses in the Markdown. One that cannot be shown is empty.
    pictures: dict[str, str] = field(default_factory=dict)


def essays_of(cells: list[Any]) -> dict[str, Essay]:
    found = {}
    for name, parts in written_cells(cells).items():
        pictures: dict[str, str] = {}
        markdown = "\n\n".join(_markdown(cell, pictures) for cell in parts)
        cut = "\n\n…" if len(markdown) > LONGEST_WRITTEN else ""
        found[name] = Essay(markdown[:LONGEST_WRITTEN] + cut, pictures)
    return found


def pictures_in(essays: Mapping[str, Essay]) -> list[str]:
    return [address for essay in essays.values() for address in essay.pictures]


def answer_id(record: Record, owner: str, question: str, text: str, essay: Essay | None) -> str:
    """It changes with the answer, so a mark never passes to work that the teacher has not read.

    Teachers' workbooks hold these, so the way that they are made must never change.
    """
    answer = digest(owner, question, text, list(essay.pictures) if essay else [])
    letters = "".join(LETTERS[int(digit, 16)] for digit in record.derived(f"answer {answer}")[:8])
    return f"{letters[:4]}-{letters[4:]}"


def _markdown(cell: Any, pictures: dict[str, str]) -> str:
    """Each pasted picture goes into `pictures`. Its own name will not do: most are image.png."""

    def taken_out(found: re.Match[str]) -> str:
        if not (data := found["data"] or _attached(cell, found["name"])):
            return found[0]
        if (address := f"picture-{digest(data)}") not in pictures:
            pictures[address] = _shrunk(data) if len(pictures) < MOST_PICTURES else ""
        return f"![]({address})"

    if cell.get("cell_type") != "markdown":
        return f"~~~~~~\n{text_of(cell)}\n~~~~~~"
    return PASTED.sub(taken_out, IMG_TAG.sub(r"![](\1)", text_of(cell)))


def _attached(cell: Any, name: str) -> str:
    name = name.partition(' "')[0]  # a title may follow
    try:
        forms = cell["attachments"].get(name) or cell["attachments"][unquote(name)]
        return "".join("".join(next(iter(forms.values()))).split())
    except (LookupError, TypeError, AttributeError, StopIteration):
        return ""


def _shrunk(data: str) -> str:
    """Drawn afresh: a phone's photo is megabytes, and only its pixels are wanted."""
    try:
        opened = Image.open(io.BytesIO(base64.b64decode(data)), formats=FORMATS)
        if opened.width * opened.height > MOST_PIXELS:
            return ""
        picture = ImageOps.exif_transpose(opened).convert("RGBA")
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    except Exception:  # Pillow's errors share no class
        return ""
    paper, file = Image.new("RGB", picture.size, "white"), io.BytesIO()
    paper.paste(picture, mask=picture)
    paper.save(file, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
