"""How dtlab words things: sentences, numbers, lists and errors."""

import difflib
import math
import numbers
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "zh")
ARGUMENT = re.compile(r"min_[a-z]+ = ")  # before a limit's value, which is enough without it
SMALL, HUGE = 0.01, 1e15  # between these, a number is written with a fixed count of decimals
NOISE = 1e-12  # of the numbers that a result came from: less than this is a rounding error
_language = "en"
_hints = True


class DtlabError(ValueError):
    """A mistake in a table or an argument, in words a student can act on."""


def language() -> str:
    return _language


def set_language(lang: str) -> None:
    """Make dtlab explain, draw and complain in English ("en") or Chinese ("zh")."""
    global _language
    check_language(lang)
    _language = lang


def check_language(lang: str) -> None:
    if lang not in LANGUAGES:
        raise refusal("lang must be 'en' or 'zh', not {lang!r}.", lang=lang)


@contextmanager
def speaking(lang: str) -> Iterator[None]:
    before = language()
    set_language(lang)
    try:
        yield
    finally:
        set_language(before)


def gives_hints() -> bool:
    return _hints


@contextmanager
def without_hints() -> Iterator[None]:
    """For a reader who cannot pass an argument: in an explorer, or on paper."""
    global _hints
    before, _hints = _hints, False
    try:
        yield
    finally:
        _hints = before


@cache
def chinese() -> dict[str, str]:
    """Each English sentence with its Chinese partner."""
    files = sorted((Path(__file__).parent / "zh").glob("*.toml"))
    return {k: v for f in files for k, v in tomllib.loads(f.read_text(encoding="utf-8")).items()}


def say(sentence: str, /, **values: object) -> str:
    """Fill in a sentence. Each one passes through here whole, so that it can be translated."""
    if _language == "zh":
        sentence = chinese().get(sentence, sentence)
    if not _hints:
        sentence = ARGUMENT.sub("", sentence)
    return sentence.format(**values)


def either(english: str, chinese: str) -> str:
    """A teacher's own words, in whichever language is being spoken."""
    return chinese if _language == "zh" else english


def refusal(sentence: str, /, **values: object) -> DtlabError:
    return DtlabError(say(sentence, **values))


def fixed(value: float, digits: int = 4) -> str:
    """A computed number, to a fixed number of decimals."""
    # Rounding twice keeps an exact half from falling either way on different machines.
    text = f"{float(f'{value:.14g}'):.{digits}f}"
    return (text.lstrip("-") if float(text) == 0 else text).replace("-", "−")


def short(value: float, digits: int = 4) -> str:
    """A count or a measurement, without trailing zeros, and never rounded away to 0."""
    if 0 < abs(value) < 10.0 ** (1 - digits):
        return f"{value:.{max(digits - 1, 1)}g}".replace("-", "−", int(value < 0))
    text = fixed(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text else text


def measured(
    value: float, spread: float = 0, digits: int = 4, usual: Callable[[float, int], str] = short
) -> str:
    """A number of any size: to so many decimals or, if small or huge, significant digits.

    spread: how far apart the numbers are that it came from, if that is known. Where they are
    close, the digits are counted from there, so that 1000.00001 and 1000.00002 differ.
    """
    if abs(value) <= NOISE * spread or not math.isfinite(value):
        return usual(0 if math.isfinite(value) else value, digits)
    size, power = min(abs(value), spread or math.inf), math.floor(math.log10(abs(value)))
    if SMALL <= size < HUGE:
        return usual(value, max(0, min(digits, 13 - power)))  # a float has no more digits
    significant = min(max(digits, 1) + power - math.floor(math.log10(size)), 14)
    # Rounded twice, as in `fixed`.
    return f"{float(f'{value:.14g}'):.{significant}g}".replace("-", "−", int(value < 0))


def excerpt(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"


def label(value: object) -> str:
    """A name or a category as it was typed. pandas turns 3 into 3.0 beside an empty cell."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def listing(values: Iterable[object], most: int = 12) -> str:
    names = [label(value) for value in values]
    if len(names) > most:
        return say("{first} and {n} more", first=", ".join(names[:most]), n=len(names) - most)
    return ", ".join(names)


def n_rows(n: float) -> str:
    return say("1 row") if short(n, 2) == "1" else say("{n} rows", n=short(n, 2))


def n_leaves(n: int) -> str:
    return say("1 leaf") if n == 1 else say("{n} leaves", n=n)


def choices(wrong: object, right: Iterable[object]) -> str:
    """What to say after an unknown name: the nearest one, or all of them."""
    names = [label(name) for name in right]
    if close := difflib.get_close_matches(label(wrong), names, n=1, cutoff=0.75):
        return say("Did you mean '{name}'?", name=close[0])
    return say("Choose from: {names}.", names=listing(names, 20))


def check_number(name: str, value: Any, least: float, whole: bool = False) -> None:
    kind = numbers.Integral if whole else numbers.Real
    if isinstance(value, kind) and not isinstance(value, bool) and float(value) >= least:
        return
    facts = {"name": name, "least": least, "value": value}
    if whole:
        raise refusal("{name} must be a whole number, {least} or more, not {value!r}.", **facts)
    raise refusal("{name} must be a number, {least} or more, not {value!r}.", **facts)


def check_choice(name: str, value: object, allowed: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in allowed:
        hint = choices(value, allowed)
        raise refusal("{name} cannot be {value!r}. {hint}", name=name, value=value, hint=hint)
