"""What a notebook answers: typed values from its text, and all the rest from its records."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...exercises.question import Question
from .. import recorder
from .cells import Contents
from .typed import ANSWER_LINE, BLANK, NOT_RUN, UNREAD, Written, read_typed

Work = dict[str, Written]  # by question. A function's value is its results
FAILED, NO_PACKAGE, TIMED_OUT, CRASHED = "failed", "missing package", "timed out", "crashed"
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
# Such as `q1: 0.5`, `# q1 = 0.5`, `q_1 = 0.5` or `q1 = ...  # 0.5`.
NEARLY_AN_ANSWER = re.compile(
    r"(?i)[#*`\- ]*q_?(\d+)[*` ]*(?:[:=]+ *(?!none\b)[\w\[(-]|[:=]+ *[\"']\w"
    r"|=.*#(?:.*\d\.\d+(?: bits?)?| *\d+| *[\"'][^\"']*[\"']| *\[.*\]) *$)"
)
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
        work[name.lower()] = records.completed(name, written) if written.computed else written
    if function:
        work.pop(function.name, None)
        work |= _function(function, contents, records)
    return work | {name: Written(text, text) for name, text in contents.written.items()}


class _Records:
    def __init__(self, contents: Contents) -> None:
        self.records = contents.records
        self.errors = {recorder.fingerprint(cell.source): cell.error for cell in contents.code}
        self.sets = {
            recorder.fingerprint(cell.source): recorder.names_set(BLANK.sub("", cell.source))
            for cell in contents.code
        }

    def completed(self, name: str, written: Written, inputs: list[Any] | None = None) -> Written:
        """With the value in the last record that is sound. `inputs` are a function's."""
        found = [
            replace(written, value=value, trouble=_trouble(value, error), detail=error)
            for value, error in self._current(name, inputs)
        ]
        return min(reversed(found), key=lambda each: bool(each.trouble), default=written)

    def _current(self, name: str, inputs: list[Any] | None) -> Iterator[tuple[Any, str]]:
        """Each value that the code as it stands has made, with any error in that code."""
        for text in self.records:
            with suppress(*MALFORMED):
                record = json.loads(text)
                value, code = (record["answers"][name][key] for key in ("value", "code"))
                setters = [cell for cell, names in self.sets.items() if names.keys() & code.keys()]
                is_there = all(n in self.sets.get(cell, ()) for n, cell in code.items() if cell)
                is_current = is_there and set(setters) <= set(record["ran"])
                if record["version"] != recorder.VERSION or not is_current:
                    continue
                errors = [self.errors[cell] for cell in setters]
                if value is not None and inputs is not None:
                    if record["inputs"] != recorder.fingerprint(json.dumps(inputs)):
                        continue
                    value = [_result(r) for r, _ in zip(value, [None, *inputs], strict=True)]
                    raised = (f"{r['error']}: {r['message']}" for r in value if "error" in r)
                    errors += filter(NOT_ITS_OWN_FAULT.match, raised)
                elif value is not None:
                    value = recorder.plain(value if len(str(value)) < 20_000 else None)
                yield value, next(filter(None, errors), "")


def _result(result: Any) -> dict[str, Any]:
    """A record is the student's own text, so nothing in it is taken on trust."""
    match result:
        case {"value": float(value)}:
            return {"value": value}
        case {"error": str(error), "message": str(message)}:
            return {"error": error[:40], "message": message[:200]}
    return {"type": str(result["type"])[:40]}


def _trouble(value: Any, error: str) -> str:
    if error in (TIMED_OUT, CRASHED):
        return error
    if error.startswith(("ImportError", "ModuleNotFoundError")):
        return NO_PACKAGE
    return FAILED if error else UNREAD if value is None else ""


def _function(question: Question, contents: Contents, records: _Records) -> Work:
    name, sources = question.form["name"], [cell.source for cell in contents.code]
    if any(name in names for names in records.sets.values()):
        unrun = Written("", None, NOT_RUN, computed=True)
        inputs = [arguments for arguments, _ in question.hidden]
        return {question.name: records.completed(name, unrun, inputs)}
    # It may be there under another name, or in a cell that is not run.
    text = "\n".join(BLANK.sub("", source) for source in (*sources, *contents.prose))
    arities = {found.count(",") + 1 for found in re.findall(r"def \w++\(([^)]{1,200})\)", text)}
    strayed = len(question.form["parameters"]) in arities or f"def {name}" in text
    return {question.name: Written("", None, UNREAD)} if strayed else {}


def _near_misses(contents: Contents) -> Work:
    """Attempts that set no answer. They are not blanks, so a person must look."""
    found = {}
    for cell in contents.code:
        lines = [s for s in cell.source.splitlines() if not re.match(r"\s*(#|[qQ]\d|$)", s)]
        is_other_work = re.search(r"(?m)^(def|class) ", cell.source) or read_typed([cell.source])
        lines = [line for line in lines if not re.match(r"(import|from) |[%!]", line)]
        if lines and not is_other_work and recorder.ANSWER_NAME.fullmatch(cell.under):
            found[cell.under] = lines[-1]
    for text in (*contents.prose, *(cell.source for cell in contents.code)):
        for line in unicodedata.normalize("NFKC", text).splitlines():
            if near := NEARLY_AN_ANSWER.match(line[:200]):
                found[f"q{near[1]}"] = line
    return {name: Written(line.strip()[:120], None, UNREAD) for name, line in found.items()}
