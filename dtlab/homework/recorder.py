"""Record a notebook's answers as plain output, on the student's own computer.

This file is packed into every homework notebook. So it needs only Python 3.9's own library, starts
no process, and is never told a right result. The last line that it prints is the record:

dtlab record {"version": 1, "inputs": fingerprint, "ran": [each cell that was run], "answers":
    {name: {"value": …, "code": {each name that it is made from: the cell that set it}}}}

A function's value is its results, on the example and then on the student's own inputs.
"""

from __future__ import annotations

import builtins
import copy
import io
import json
import re
import symtable
import sys
import textwrap
import warnings
import zlib
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout, suppress
from typing import Any

START, VERSION = "dtlab record ", 1
GREY, BLACK = "\x1b[38;5;248m", "\x1b[0m"  # the record is not for the student to read
ANSWER_NAME = re.compile(r"[qQ]\d+")
RECORDING = re.compile(r'(?m)^exec\(__import__\("zlib"\).*')  # the line that holds this file
MAGIC = re.compile(r"(?m)^([ \t]*)(?:(?:\w+ *= *)?(?:%%?[A-Za-z]|! ?\w).*|\?\w.*|[\w.]+\?+)$")
OTHER_CELL = re.compile(r"\s*%%(?!time\b|capture\b)")  # as %%bash or %%timeit, which set no name
CHANGED = re.compile(r"(?m)^[ \t]*(\w+)(?:\[.*\] *[-+*/]?=(?!=)|\.(?:append|extend|update|sort)\b)")
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
LONGEST, DEEPEST = 1000, 40  # of an answer


def record(names: Mapping[str, Any], sheet: Mapping[str, Any]) -> None:
    """`sheet` has the questions' forms, the function's inputs, and the sentences to print."""
    shell = names.get("get_ipython")
    cells = shell().history_manager.input_hist_raw if shell else names.get("In", [])
    history = [(fingerprint(cell), names_set(cell) or {}) for cell in cells]
    words, function, values = sheet["words"], sheet["function"], {}
    print(words["opening"])
    for name in filter(ANSWER_NAME.fullmatch, map(str, list(names))):
        with suppress(Exception):
            values[name] = plain(names[name])
    for name, form in sheet["forms"].items():
        if name in values:
            advice = "" if _has_form(values[name], form) else "   ← " + form["advice"]
            print(f"{name} = {json.dumps(values[name], ensure_ascii=False)}{advice}")
    if lacking := [name for name in sheet["forms"] if name not in values]:
        print(words["lacking"].format(names=", ".join(lacking)))
    asked = [*sheet["forms"], *values]
    if function:
        asked.append(name := function["name"])
        if callable(names.get(name)) and not _is_blank(names[name]):
            values[name] = results_of(names[name], function["example"], sheet["inputs"])
        print(_about_function(values.get(name, []), sheet))
    answers = {name: {"value": values.get(name), "code": _code(name, history)} for name in asked}
    ran = sorted({cell for cell, _ in history})
    whole = {"version": VERSION, "inputs": fingerprint(json.dumps(sheet["inputs"])), "ran": ran}
    text = json.dumps({**whole, "answers": answers}, separators=(",", ":"))
    print(f"{words['closing']}\n\n{GREY}{START}{text}{BLACK}")


def results_of(function: Any, example: Any, inputs: Sequence[Any]) -> list[dict[str, Any]]:
    """What a function gives, as plain data. It is watched, to see if it calls dtlab."""
    watcher, modules = sys.getprofile(), set()

    def note_module(frame: Any, event: str, _: object) -> None:
        if event == "call":
            modules.add(str(frame.f_globals.get("__name__")).partition(".")[0])

    def watched(*arguments: Any) -> Any:
        sys.setprofile(note_module)
        try:
            return function(*arguments)
        finally:
            sys.setprofile(watcher)

    _result(function, example)  # so that an import of dtlab is over, and is not taken for a call
    results = [_result(watched, arguments) for arguments in (example, *inputs)]
    return [{"type": "dtlab"}] * len(results) if "dtlab" in modules else results


def _result(function: Any, arguments: Sequence[Any]) -> dict[str, Any]:
    try:
        with redirect_stdout(io.StringIO()):
            result = function(*copy.deepcopy(arguments))  # so that it cannot spoil the next call
    except (Exception, SystemExit) as error:
        kind = next(k.__name__ for k in type(error).__mro__ if hasattr(builtins, k.__name__))
        return {"error": kind, "message": str(error)[:200]}
    if hasattr(result, "__float__") and not isinstance(result, bool):
        with suppress(Exception):
            return {"value": float(result)}
    return {"type": type(result).__name__}


def plain(value: Any, depth: int = 0) -> Any:
    """A number, a word, a list or a tree, whichever library it came from. Raises if it is none."""
    if type(value).__module__.startswith("dtlab.") and hasattr(value, "root"):
        value = sys.modules["dtlab.exercises.trees"].as_nested(value)
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, (str, list, tuple, set, dict)):
        return value if isinstance(value, int) and abs(value) < 2**53 else float(value)
    if len(value) > LONGEST or depth > DEEPEST:
        raise ValueError
    if isinstance(value, dict):
        return {str(key): plain(below, depth + 1) for key, below in value.items()}
    return value if isinstance(value, str) else [plain(part, depth + 1) for part in value]


def fingerprint(cell: str) -> str:
    """Editors differ on blank lines and line ends, which change nothing."""
    lines = (line.rstrip() for line in RECORDING.sub("", cell).splitlines() if line.strip())
    text = "\n".join(lines).encode("utf-8", "replace")
    return f"{zlib.crc32(text):08x}"


def python_in(cell: str) -> str:
    """Without Jupyter's magics and shell commands."""
    cell = re.sub(r"(?m)^([ \t]*)%time +", r"\1", RECORDING.sub("", cell))
    return "" if OTHER_CELL.match(cell) else MAGIC.sub(r"\1pass", textwrap.dedent(cell))


def names_set(cell: str) -> dict[str, tuple[str, set[str]]] | None:
    """How a cell sets each name, and which other names that may use. None if it is not Python."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            top = symtable.symtable(python_in(cell), "cell", "exec")
    except UNPARSABLE:
        return None
    assigned = {
        s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_declared_global()
    }
    imported = {s.get_name() for s in top.get_symbols() if s.is_imported()}
    used = _globals_in(top) - assigned - imported
    found = dict.fromkeys(assigned | used.intersection(CHANGED.findall(cell)), ("value", used))
    found |= {name: ("import", set()) for name in imported}
    functions = (f for f in top.get_children() if f.get_name() in assigned)
    return found | {f.get_name(): ("function", _globals_in(f)) for f in functions}


def _globals_in(scope: symtable.SymbolTable) -> set[str]:
    own = {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return own.union(*map(_globals_in, scope.get_children()))


def _code(name: str, history: list[tuple[str, dict[str, tuple[str, set[str]]]]]) -> dict[str, str]:
    """A value was made from names as they stood then. A function looks them up when called."""
    found: dict[str, str] = {}
    waiting, seen = [(name, len(history))], set()
    while waiting:
        name, before = step = waiting.pop()
        n = next((n for n in reversed(range(before)) if name in history[n][1]), None)
        if n is None and not hasattr(builtins, name):
            found.setdefault(name, "")
        elif n is not None and step not in seen:
            seen.add(step)
            how, used = history[n][1][name]
            found.setdefault(name, "" if how == "import" else history[n][0])  # any cell may import
            waiting += [(other, n if how == "value" else before) for other in sorted(used)]
    return found


def _is_blank(function: Any) -> bool:
    def blank() -> None:
        pass

    return hasattr(function, "__code__") and function.__code__.co_code == blank.__code__.co_code


def _has_form(value: Any, form: Mapping[str, Any]) -> bool:
    if form["kind"] == "choice":
        return str(value).casefold() in (str(option).casefold() for option in form["options"])
    if "length" in form:
        return isinstance(value, list) and len(value) == form["length"]
    return form["kind"] == "tree" or isinstance(value, (int, float))


def _about_function(results: list[dict[str, Any]], sheet: Mapping[str, Any]) -> str:
    words, facts = sheet["words"], sheet["function"]
    if not results:
        return words["no function"].format(**facts)
    if {"type": "dtlab"} in results:
        return words["dtlab"].format(**facts)
    example, *own = (
        f"{r['value']:.4g}" if "value" in r else r.get("error") or r["type"].removesuffix("Type")
        for r in results
    )
    said = words["results"].format(gave=example, own=", ".join(own), **facts)
    for result, arguments in zip(results, (facts["example"], *sheet["inputs"])):  # noqa: B905
        if "error" in result:
            call = f"{facts['name']}({', '.join(map(repr, arguments))})"
            return f"{said}\n{call} → {result['error']}: {result['message']}"
    return said
