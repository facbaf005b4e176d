"""The tables and lessons that come with dtlab."""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from ..wording import check_language, choices, language, refusal

UNUSED = "unused"  # the folder of a course into which a teacher moves a lesson, to drop it
EXPORTED = "dtlab-exported"  # in a published lesson's metadata: the fingerprint of its cells


def folder(name: str) -> Path:
    """`notebooks` or `datasets`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


@cache
def catalogue() -> dict[str, Any]:
    return tomllib.loads((folder("datasets") / "catalogue.toml").read_text(encoding="utf-8"))


def load(name: str, lang: str = "en") -> pd.DataFrame:
    """A fresh copy of a bundled table, with the target last and the rows numbered from 1."""
    if not isinstance(name, str) or name not in catalogue():
        hint = choices(name, catalogue())
        raise refusal("There is no table '{name}'. {hint}", name=name, hint=hint)
    check_language(lang)
    table = pd.read_csv(folder("datasets") / f"{name}.csv", encoding="utf-8")
    table.index = pd.RangeIndex(1, len(table) + 1)
    if lang == "zh":
        words = catalogue()[name.removesuffix("_test")]["zh"]
        for column in table.select_dtypes(exclude="number"):
            table[column] = table[column].map(words[column]["values"])
        table.columns = pd.Index([words[column]["name"] for column in table.columns])
        # Sorting as the English words do gives both editions the same branches and node names.
        pairs = (pair for entry in words.values() for pair in entry.get("values", {}).items())
        table.attrs["sort_as"] = {chinese: english for english, chinese in pairs}
    return table


def list_tables() -> pd.DataFrame:
    """Every bundled table with its use, its kind and its origin, in the current language."""
    if language() == "zh":
        about = {name: entry["about_zh"] for name, entry in catalogue().items()}
        return pd.DataFrame.from_dict(about, orient="index")
    return pd.DataFrame.from_dict(catalogue(), orient="index")[["use", "kind", "origin"]]


def words_of(table: str) -> Callable[..., str]:
    """Spell a bundled table's words in the lesson's language: w(column) or w(value, column)."""
    chinese = catalogue()[table]["zh"]

    def spell(word: str, column: str | None = None) -> str:
        if language() == "en":
            return word
        return chinese[column]["values"][word] if column else chinese[word]["name"]

    return spell


def lessons(lang: str) -> list[Path]:
    return sorted((folder("notebooks") / ("" if lang == "en" else lang)).glob("*.ipynb"))


def lessons_for(course: Path, lang: str) -> list[Path]:
    """Without those that its teacher has dropped. A folder from a site has all the others."""
    if any(map(is_from_a_site, course.glob("*.ipynb"))):
        return [path for path in lessons(lang) if (course / path.name).exists()]
    return [path for path in lessons(lang) if not (course / UNUSED / path.name).exists()]


def is_from_a_site(notebook: Path) -> bool:
    with suppress(OSError):
        return f'"{EXPORTED}":'.encode() in notebook.read_bytes()
    return False
