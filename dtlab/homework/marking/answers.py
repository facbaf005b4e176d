"""What a notebook answers: typed values from its text, and all the rest from its records."""

import builtins
import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ...exercises.question import Question
from .. import recorder
from .cells import Contents
from .typed import ANSWER_LINE, BLANK, NOT_RUN, UNREAD, Written, names_in, read_typed, statements_in

Work = dict[str, Written]  # by question. A function's value is its results
FAILED, NO_PACKAGE, TIMED_OUT, CRASHED = "failed", "missing package", "timed out", "crashed"
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
# Such as `q1: 0.5`, `# q1 = 0.5`, `q_1 = 0.5` or `q1 = ...  # 0.5`.
NEARLY_AN_ANSWER = re.compile(
    r"(?i)[#*`\- ]*q_?(\d+)[*` ]*(?:[:=]+ *(?!none\b)[\w\[(-]|[:=]+ *[\"']\w"
    r"|=.*#(?:.*\d\.\d+(?: bits?)?| *\d+| *[\"'][^\"']*[\"']| *\[.*\]) *$)"
)
NO_ATTEMPT = re.compile(r"\s*(#|[qQ]\d|$)|(import|from) |[%!]")
# These tell of where a function ran, or of other cells, and not of its working.
NOT_ITS_OWN_FAULT = re.compile(
    r"(Name|Import|.*NotFound|Memory|EOF|OS)Error|SystemExit|.* callable$"
)


def read_work(contents: Contents, function: Question | None) -> Work:
    """Q1, or a line in a text cell, stands in only where there is no q1."""
    typed = read_typed(cell.source for cell in contents.code)
    prose = read_typed(line for line in contents.prose if ANSWER_LINE.match(line))
    records, work = _Records(contents), _near_misses(contents)
    for name, written in (*sorted(prose.items()), *sorted(typed.items())):
        work[name.lower()] = _completed(written, list(records.of(name)))
    if function:
        work.pop(function.name, None)
        work |= _function(function, contents, records)
    return work | {name: Written(text, text) for name, text in contents.written.items()}


class Recorded(NamedTuple):
    value: Any
    error: str  # in the code that made it
    is_last: bool  # no code that sets the same names has been left out since
    names: set[str]


class _Records:
    def __init__(self, contents: Contents) -> None:
        cells = {recorder.fingerprint(cell.source): cell for cell in contents.code}
        self.records, self.errors = contents.records, {k: cell.error for k, cell in cells.items()}
        self.sets = {k: set(names_in(BLANK.sub("", cell.source))) for k, cell in cells.items()}

    def of(self, name: str, inputs: list[Any] | None = None) -> Iterator[Recorded]:
        """Each value that was made by code which still stands. `inputs` are a function's."""
        for text in self.records:
            with suppress(*MALFORMED):
                record = json.loads(text)
                value, code = (record["answers"][name][key] for key in ("value", "code"))
                is_there = all(cell in self.sets for cell in code.values() if cell)
                is_blanks = value is None and code[name] and name not in self.sets[code[name]]
                if record["version"] != recorder.VERSION or not is_there or is_blanks:
                    continue
                setters = [cell for cell, names in self.sets.items() if names.intersection(code)]
                errors = [self.errors[cell] for cell in setters]
                if value is not None and inputs is not None:
                    if record["inputs"] != recorder.fingerprint(json.dumps(inputs)):
                        continue
                    value = [_result(r) for r, _ in zip(value, [None, *inputs], strict=True)]
                    raised = (f"{r['error']}: {r['message']}" for r in value if "error" in r)
                    errors += filter(NOT_ITS_OWN_FAULT.match, raised)
                elif value is not None:
                    value = recorder.plain(value if len(str(value)) < 20_000 else None)
                is_last = set(setters) <= set(record["ran"])
                yield Recorded(value, next(filter(None, errors), ""), is_last, set(code))


def _completed(written: Written, found: list[Recorded]) -> Written:
    """With its value from the last sound record, unless it is typed."""
    sound = [each for each in reversed(found) if each.is_last]
    last = min(sound, key=lambda each: bool(_trouble(each)), default=None)
    if last and (written.computed or (written.unquoted and last.value is not None)):
        written = replace(written, value=last.value, unquoted=False, computed=True)
        written = replace(written, trouble=_trouble(last), detail=last.error)
    others = [each.value for each in found if each.value not in (None, written.value)]
    return replace(written, others=others)


def _result(result: Any) -> dict[str, Any]:
    """A record is the student's own text, so nothing in it is taken on trust."""
    match result:
        case {"value": float(value)}:
            return {"value": value}
        case {"error": str(error), "message": str(message)}:
            return {"error": error[:40], "message": message[:200]}
    return {"type": str(result["type"])[:40]}


def _trouble(recorded: Recorded) -> str:
    value, error, *_ = recorded
    if error in (TIMED_OUT, CRASHED):
        return error
    if error.startswith(("ImportError", "ModuleNotFoundError")):
        return NO_PACKAGE
    return FAILED if error else UNREAD if value is None else ""


def _function(question: Question, contents: Contents, records: _Records) -> Work:
    name, sources = question.form["name"], [cell.source for cell in contents.code]
    if any(name in names for names in records.sets.values()):
        found = list(records.of(name, question.inputs))
        written = _completed(Written("", None, NOT_RUN, computed=True), found)
        used = {used for each in found for used in each.names}
        if not written.trouble and (statement := _spoiler(name, used, sources)):
            written = replace(written, trouble=UNREAD, detail=statement)
        return {question.name: written}
    # It may be there under another name, or in a cell that is not run.
    text = "\n".join(BLANK.sub("", source) for source in (*sources, *contents.prose))
    arities = {found.count(",") + 1 for found in re.findall(r"def \w++\(([^)]{1,200})\)", text)}
    strayed = len(question.form["parameters"]) in arities or f"def {name}" in text
    return {question.name: Written("", None, UNREAD)} if strayed else {}


def _spoiler(function: str, used: set[str], sources: list[str]) -> str:
    """A statement below the function that takes a name it uses, as `from dtlab import entropy`."""
    above, taken = set(), set(dir(builtins))
    for statement, _ in statements_in(sources):
        names = names_in(statement)
        if function not in taken:
            above.add(statement)
            taken.update(names)
        elif statement not in above and (used & taken & {*names} or statement.endswith("import *")):
            return statement.partition("\n")[0][:120]
    return ""


def _near_misses(contents: Contents) -> Work:
    """Attempts that set no answer. They are not blanks, so a person must look."""
    found = {}
    for cell in contents.code:
        lines = [line for line in cell.source.splitlines() if not NO_ATTEMPT.match(line)]
        if not lines or not recorder.ANSWER_NAME.fullmatch(cell.under):
            continue
        if not re.search(r"(?m)^(def|class) ", cell.source) and not read_typed([cell.source]):
            found[cell.under] = lines[-1]
    for text in (*contents.prose, *(cell.source for cell in contents.code)):
        for line in unicodedata.normalize("NFKC", text).splitlines():
            if near := NEARLY_AN_ANSWER.match(line[:200]):
                found[f"q{near[1]}"] = line
    return {name: Written(line.strip()[:120], None, UNREAD) for name, line in found.items()}
