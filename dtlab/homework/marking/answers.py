"""What a notebook answers: from Python if it was run, and otherwise from plain reading."""

import ast
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...exercises.forms import Form
from .program import Step, Word, steps_of
from .session import UNREAD
from .stand_in import LEANED
from .statements import ANSWER_LINE, ANSWER_NAME, Typed, parse

Run = Mapping[str, Any]  # see session.py
# Such as `q1: 0.5`, `# q1 = 0.5`, `q_1 = 0.5` or `q1 = ...  # 0.5`.
NEARLY_AN_ANSWER = re.compile(
    r"(?im)^[#*`\- ]*q_?(\d+)[*` ]*(?:[:=]+ *(?!none\b)[\w\[(-]|[:=]+ *[\"']\w"
    r"|=.*#(?:.*\d\.\d+(?: bits?)?| *\d+| *[\"'][^\"']*[\"']| *\[.*\]) *$).*"
)


@dataclass(frozen=True)
class Written:
    text: str
    value: Any = None  # None if it could not be established
    trouble: str = ""  # why there is no value, or why a wrong one may not be the student's
    detail: str = ""  # the statement that failed, and its error
    replaces: str = ""  # a different answer, higher up the notebook
    unquoted: bool = False
    computed: bool = False
    displaced: Any = None  # a typed answer that code further down replaced


@dataclass(frozen=True)
class Work:
    """All that a notebook was found to say. Whose it is makes no difference here."""

    answers: dict[str, Written]
    function: dict[str, Any]  # its results, or {"stopped": why}


def read_work(typed: Typed, steps: list[Step], function: Form, run: Run | None) -> Work:
    answers = _near_misses(typed) | _prose_answers(typed) | read_answers(steps, run)
    answers |= {name: Written(text, text) for name, text in typed.written.items()}
    return Work(answers, _function(typed, steps, function, run or {}))


def read_answers(steps: list[Step], run: Run | None = None) -> dict[str, Written]:
    """The last answer to each question. Q1 stands in only where there is no q1."""
    found: dict[str, Written] = {}
    for name, written in _in_page_order(steps, run):
        before = found.get(name)
        if before and before.value is not None:
            if written.value is not None and written.value != before.value:
                typed = before.displaced if before.computed else before.value
                displaced = typed if written.computed else None
                written = replace(written, replaces=before.text, displaced=displaced)
            elif written.value is None and (run is not None or written.detail):
                # The statement failed so, as in Python, the old value stays.
                written = replace(before, trouble=written.trouble, detail=written.detail)
        found[name] = written
    return {name.lower(): found[name] for name in sorted(found)}


def read_value(text: str, earlier: Mapping[str, Any]) -> Written | None:
    """What was typed in a box, which may use the `earlier` answers."""
    known = [f"{name} = {value!r}" for name, value in earlier.items()]
    return read_answers(steps_of(Typed([*known, f"q0 = {text}"]))).get("q0")


def _in_page_order(steps: list[Step], run: Run | None) -> Iterator[tuple[str, Written]]:
    outcomes = iter(run.get("steps", ()) if run else ())
    doubt = ("", "")  # the first failure that may have spoilt what is computed after it
    for step in steps:
        was_run = run is not None and step.needed
        outcome: Run = next(outcomes, {}) if was_run else {}
        why = outcome.get("failed", "" if was_run else step.broken or UNREAD)
        detail = f"{step.text('')} → {outcome['error']}" if outcome.get("error") else ""
        detail = step.text("") if step.broken else detail
        if was_run and why and not step.harmless and not doubt[0]:
            doubt = (UNREAD if why == LEANED else why, detail or step.text(""))
        computed = outcome.get("answers", {})
        touched = dict.fromkeys([*step.sets, *step.alters] if why else [])
        for name in filter(ANSWER_NAME.fullmatch, {**touched, **step.plain, **computed}):
            text, plain = step.text(name), step.plain.get(name)
            value = computed[name].get("value") if name in computed else plain
            if plain is not None and value == plain:
                parts = plain if isinstance(plain, list) else [plain]
                yield name, Written(text, plain, unquoted=any(type(p) is Word for p in parts))
            elif value is not None:
                yield name, Written(text, value, *doubt, computed=True)
            elif name in computed:
                yield name, Written(text, None, computed[name]["why"])
            else:
                # A loop may have called dtlab only to compare, and a typo is no kind of program.
                vague = why == "syntax error" or (why == LEANED and name not in step.shown)
                yield name, Written(text, None, UNREAD if vague else why, detail)


def _prose_answers(typed: Typed) -> dict[str, Written]:
    lines = [line for cell in typed.prose for line in cell.splitlines() if ANSWER_LINE.match(line)]
    return read_answers(steps_of(Typed(lines)))


def _near_misses(typed: Typed) -> dict[str, Written]:
    """Attempts that set no name. They are not blanks, so a person must look."""
    found, question = {}, ""
    for id, cell in zip(typed.ids, typed.code, strict=False):
        question = id if ANSWER_NAME.fullmatch(id) or id == "check" else question  # or one above
        lines = [line for line in cell.splitlines() if not re.match(r"\s*(#|[qQ]\d|$)", line)]
        if ANSWER_NAME.fullmatch(question) and lines:
            found[question] = lines[-1]
    for cell in (*typed.prose, *typed.code):
        for line in NEARLY_AN_ANSWER.finditer(unicodedata.normalize("NFKC", cell)):
            found[f"q{line[1]}"] = line[0]
    return {name: Written(line.strip()[:120], None, UNREAD) for name, line in found.items()}


def _function(typed: Typed, steps: list[Step], form: Form, run: Run) -> dict[str, Any]:
    name = form["name"]
    if results := {key: run[key] for key in ("example", "hidden", "doubt") if key in run}:
        return results
    if run.get("stopped", "blank") != "blank":
        return {"stopped": run["stopped"]}
    if setting := [step.broken for step in steps if name in step.sets]:
        return {"stopped": setting[-1] if all(setting) else "code not run"}
    # It may be there under another name, or in a cell that is not run.
    unrun = [*typed.prose, *(cell for cell in typed.code if cell.lstrip().startswith("%%"))]
    nodes = (node for step in steps for node in parse(step.source) or ())
    arities = {len(node.args.args) for node in nodes if isinstance(node, ast.FunctionDef)}
    strayed = len(form["parameters"]) in arities or any(f"def {name}" in text for text in unrun)
    return {"stopped": UNREAD if strayed else "blank"}
