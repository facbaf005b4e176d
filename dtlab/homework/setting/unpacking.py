"""This is pasted into the notebook that the teacher posts, so it imports nothing from dtlab."""

import base64
import hashlib
import html
import itertools
import json
import re
import unicodedata
import zlib
from pathlib import Path

YOUR_ID = "YOURSTUDENTID"


def filed_under(id: str, salt: str) -> str:
    plain = unicodedata.normalize("NFKC", id).strip().casefold()
    return hashlib.sha256(f"{salt}{plain}".encode()).hexdigest()[:16]


def unpack(id: object, packed: str) -> str:
    contents, id = json.loads(zlib.decompress(base64.b64decode(packed))), str(id).strip()
    ticket = contents["tickets"].get(filed_under(id, contents["salt"]))
    if ticket is None:
        return str(contents["unknown"].format(id=id))
    notebook = contents["notebooks"][ticket].replace(YOUR_ID, json.dumps(html.escape(id))[1:-1])
    stem = re.sub(r"[^\w@.-]", "_", f"{contents['name']}-{id}")
    for n in itertools.count(1):
        path = Path(f"{stem}.ipynb" if n == 1 else f"{stem} ({n}).ipynb")
        if not path.exists() or ticket.encode() in path.read_bytes():
            break
    if path.exists():
        return str(contents["kept"].format(file=path))
    path.write_bytes(notebook.encode("utf-8"))
    return str(contents["written"].format(file=path, id=id))
