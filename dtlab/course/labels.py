"""Turn an English lesson's code into the Chinese lesson's: only language and labels change."""

import re
import tomllib
from pathlib import Path

from ..data.bundled import catalogue
from ..wording import refusal

# A bundled table's name, a string or a comment: whichever starts first.
TOKEN = re.compile(r'dtlab\.load\("(?P<table>\w+)"\)|"(?P<text>(?:[^"\\\n]|\\.)*)"|# (?P<note>.*)')
IMPORTS = re.compile(r"(?ms)\A.*^(?:import|from) dtlab[^\n]*")


def labels_for(lesson: Path, english_code: str) -> dict[str, str]:
    """The words of the tables that a lesson loads, then its own from labels/NAME.toml."""
    path = lesson.parent / "labels" / f"{lesson.stem}.toml"
    try:
        own = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise refusal("'{path}' is not valid TOML: {error}", path=path, error=error) from None
    words: dict[str, str] = {}
    for name in (match["table"] for match in TOKEN.finditer(english_code)):
        columns = catalogue().get((name or "").removesuffix("_test"), {}).get("zh", {})
        for column, entry in columns.items():
            for english, chinese in [(column, entry["name"]), *entry.get("values", {}).items()]:
                twofold = words.setdefault(english, chinese) != chinese
                if twofold and english not in own and f'"{english}"' in english_code:
                    raise refusal(
                        "'{word}' has two Chinese spellings here. Choose one in '{path}'.",
                        word=english,
                        path=path,
                    )
    return words | own


def relabel(code: str, labels: dict[str, str], first: bool = False) -> str:
    def swap(match: re.Match[str]) -> str:
        if match["table"]:
            return f'dtlab.load("{match["table"]}", lang="zh")'
        if match["note"] is not None:
            return f"# {labels.get(match['note'], match['note'])}"
        return f'"{labels.get(match["text"], match["text"])}"'

    code = TOKEN.sub(swap, code)
    return IMPORTS.sub(r'\g<0>\n\ndtlab.set_language("zh")', code) if first else code
