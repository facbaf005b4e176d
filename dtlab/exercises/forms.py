"""The form an answer must take. Notebooks and records hold these, so keep every kind.

{"kind": "number"}
{"kind": "choice", "options": […]}, perhaps with "also": {another spelling: its option}
{"kind": "counts", "length": n}
{"kind": "labels", "length": n, "options": […]}
{"kind": "function", "name": …, "parameters": […], "example": […], "gives": …}
{"kind": "tree", "columns": {name: its categories, or None for numbers}, "classes": […]}
{"kind": "written"}
"""

import numbers
import re
import unicodedata
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from ..core.tables import Value
from ..core.tree import Tree
from ..wording import label, listing, say
from .trees import SIGNS, as_nested, as_test, place_of

Form = dict[str, Any]

LARGEST = 1e100  # its square is still a float


class BadForm(Exception):
    """Carries what to tell the student."""


def wanted(form: Form) -> str:
    match form["kind"]:
        case "number":
            return say("a number")
        case "tree":
            return say('a tree, as {{"column": {{"value": "class", "other value": {{…}}}}}}')
        case "written":
            return say("your own words")
        case "counts":
            return say("a list of {n} whole numbers, in square brackets", n=form["length"])
        case "labels":
            facts = {"n": form["length"], "options": _quoted(form["options"])}
            return say("a list of {n} labels from {options}, in square brackets", **facts)
    if form["options"] == list(range(1, len(form["options"]) + 1)):
        return say("a row number, from 1 to {n}", n=len(form["options"]))
    return say("one of {options}", options=_quoted(form["options"]))


def tidy(value: object, form: Form) -> Value:
    """The answer as marking takes it, however it was spelled."""
    try:
        match form["kind"]:
            case "number":
                return _number(value)
            case "choice":
                others = {_spelling(word): option for word, option in form.get("also", {}).items()}
                return _option(others.get(_spelling(value), value), form["options"])
            case "tree":
                return _tree(as_nested(value) if isinstance(value, Tree) else value, form)
            case "written":
                return str(value)
            case "counts":
                return [_count(part) for part in _parts(value, form["length"])]
            case _:
                return [_option(part, form["options"]) for part in _parts(value, form["length"])]
    except (ValueError, TypeError, OverflowError, AttributeError):
        raise BadForm(say("The answer should be {form}.", form=wanted(form))) from None


def resembles(value: object, answer: Value) -> bool:
    """Could a value that is not in the right form have been meant as this answer?"""
    typed, meant = _spelling(value), _spelling(answer)
    if isinstance(answer, dict):
        return True
    if isinstance(answer, str):
        in_part = meant in typed or typed in meant or (len(typed) == 1 and typed.isalpha())
        return in_part or bool(get_close_matches(typed, [meant], cutoff=0.7))
    if isinstance(answer, float):
        return any(map(str.isdigit, typed))
    return isinstance(value, str) or (isinstance(value, list) and answer in value)


def as_code(value: object) -> str:
    """A value as a student would type it."""
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(as_code, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_code(k)}: {as_code(v)}" for k, v in value.items()) + "}"
    if isinstance(value, str):
        text = repr(value)
        return text if '"' in value else f'"{text[1:-1]}"'
    if isinstance(value, float):
        return label(round(value, 4) if abs(value) >= 0.01 else float(f"{value:.4g}"))
    return str(value)


def example_call(form: Form) -> str:
    return f"{form['name']}({', '.join(map(as_code, form['example']))})"


def _quoted(options: list[Value]) -> str:
    return listing(map(as_code, options))


def _spelling(value: object) -> str:
    text = unicodedata.normalize("NFKC", label(value)).casefold()
    text = re.sub(r"[\s_\"'“”‘’]", "", text)
    return text.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠")


def _number(value: object) -> float:
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    if isinstance(value, str):
        value = float(_spelling(value).replace("−", "-"))
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError
    if not abs(float(value)) < LARGEST:
        raise ValueError
    return float(value)


def _count(value: object) -> int:
    number = _number(value)
    if not number.is_integer() or not 0 <= number <= 10_000:
        raise ValueError
    return int(number)


def _option(value: object, options: list[Value]) -> Value:
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    found = [option for option in options if label(option) == label(value)]
    found = found or [option for option in options if _spelling(option) == _spelling(value)]
    if len(found) != 1:
        raise ValueError
    return found[0]


def _tree(value: Any, form: Form, tests: tuple[str, ...] = ()) -> Value:
    """A tree holds many names and braces, so say which is amiss, and where."""
    place, columns = place_of(tests), form["columns"]
    if not isinstance(value, dict):
        return _leaf(value, form, place)
    if len(value) != 1:
        raise BadForm(
            say(
                "{place}, look at the braces. A node has one key, its column, as in "
                "{{column: {{branch: …}}}}, and this one has {keys}.",
                place=place,
                keys=as_code([*value]),
            )
        )
    [(name, branches)] = value.items()
    name, found = _named(name, list(columns), place), {}
    _check_filled(branches, place)
    if not isinstance(branches, dict) or not branches:
        words = say(
            "{place}, {column} needs its branches, as {{branch: …}}.", place=place, column=name
        )
        raise BadForm(words)
    for typed, below in branches.items():
        if (key := _branch(typed, name, columns, place)) in found:
            raise BadForm(
                say("{place}, {test} is there twice.", place=place, test=as_test(name, key))
            )
        found[key] = _tree(below, form, (*tests, as_test(name, key)))
    return {name: found}


def _leaf(value: object, form: Form, place: str) -> Value:
    _check_filled(value, place)
    if isinstance(value, set):
        raise BadForm(say("{place}, a colon is missing between the braces.", place=place))
    if form["classes"]:
        return _named(value, form["classes"], place)
    try:
        return _number(value)
    except (ValueError, TypeError):
        words = say("{place}, a leaf is a number, not {leaf}.", place=place, leaf=as_code(value))
        raise BadForm(words) from None


def _check_filled(value: object, place: str) -> None:
    if value is ... or (isinstance(value, str) and value in ("...", "…")):
        raise BadForm(say("{place}, there is still a ... to replace.", place=place))


def _named(value: object, names: list[Value], place: str) -> Value:
    _check_filled(value, place)
    try:
        return _option(value, names)
    except ValueError:
        facts = {"place": place, "name": as_code(value), "names": _quoted(names)}
        raise BadForm(say("{place}, {name} is not one of {names}.", **facts)) from None


def _branch(key: object, column: str, columns: dict[str, list[str] | None], place: str) -> str:
    categories = columns[column]
    with suppress(ValueError):
        return str(_option(key, categories or []))
    text = _spelling(key).removeprefix(_spelling(column))
    if test := re.fullmatch(r"([<>≤≥≠=]|not|非|不是)=?(.+)", text):
        with suppress(ValueError):
            value = _option(test[2], categories) if categories else label(_number(test[2]))
            return value if test[1] == "=" else f"{test[1] if test[1] in SIGNS else '≠'} {value}"
    facts = {"place": place, "key": as_code(key), "column": column}
    elsewhere = [name for other in columns for name in (other, *(columns[other] or ()))]
    if _spelling(key) in map(_spelling, elsewhere):
        raise BadForm(
            say("{place}, {key} is not a branch of {column}. Look at the braces.", **facts)
        )
    if categories:
        _check_filled(key, place)
        raise BadForm(
            say(
                "{place}, {key} is not one of {names}. "
                "A branch for all but one value is {example}.",
                names=_quoted(categories),
                example=as_code(f"!= {categories[0]}"),
                place=place,
                key=as_code(key),
            )
        )
    raise BadForm(
        say('{place}, a branch of {column} is a cut such as "<= 2.5", not {key}.', **facts)
    )


def _parts(value: object, length: int) -> list[Value]:
    if isinstance(value, str):
        words = re.findall(r"[^\s,;、\[\]()]+", unicodedata.normalize("NFKC", value))
        value = list(words[0]) if len(words) == 1 and words[0].isalpha() else words  # "YYNN"
    if not isinstance(value, list | tuple) or len(value) != length:
        raise ValueError
    return list(value)
