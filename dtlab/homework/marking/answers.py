"""Find the written answers in a notebook's cells, by their names alone and without running them."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from .arithmetic import NotArithmetic, evaluate

ANSWER_NAME = re.compile(r"[qQ]\d+")
ASSIGNMENT = re.compile(r"\s*([qQ]\d+)\s*=(?!=)(.*)")
MAGIC = re.compile(r"^([ \t]*)(?:%%?|!)[A-Za-z].*$", re.MULTILINE)
TYPED_IN_CHINESE = str.maketrans("“”‘’【】、。−×÷", "\"\"''[],.-*/")


@dataclass(frozen=True)
class Written:
    text: str
    value: Any = None
    readable: bool = True
    replaces: str = ""  # a different answer, higher up the notebook
    doubtful: bool = False  # later code may have changed it


def parse(source: str) -> list[ast.stmt] | None:
    """A cell's statements, or None if it is not Python. Jupyter's magics are passed over."""
    with warnings.catch_warnings(action="ignore"):
        for text in (source, MAGIC.sub(r"\1pass", source)):
            try:
                return ast.parse(text).body
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
    return None


def read_answers(code: Iterable[str], prose: Iterable[str] = ()) -> dict[str, Written]:
    """The last readable answer to each question. A blank copy of a cell never replaces one.

    `prose` is searched for what the code lacks: one key turns a code cell into Markdown.
    """
    return {**_read(map(_answer_lines, prose)), **_read(code)}


def read_value(text: str, known: dict[str, Any] | None = None) -> Written | None:
    """What follows `q1 =`, allowing for Chinese punctuation and missing quotes."""
    text = unicodedata.normalize("NFKC", text).translate(TYPED_IN_CHINESE).strip()
    match parse(text):
        case []:
            return None
        case [ast.Expr(node)]:
            return _written(node, known or {})
    words = text.partition("#")[0].strip()
    return Written(words, words, readable=bool(re.fullmatch(r"[\w\s,\"'\[\]]+", words)))


def _read(cells: Iterable[str]) -> dict[str, Written]:
    known: dict[str, Any] = {}
    found: dict[str, Written] = {}
    for source in cells:
        for name, written in _assignments(source, known):
            if written and written.readable:
                known[name] = written.value
            elif written:
                known[name] = NotImplemented  # it has a value, but not one we can know
            if not written or not ANSWER_NAME.fullmatch(name):
                continue
            before = found.get(name.lower())
            if before and before.readable:
                if not written.readable:
                    written = replace(before, doubtful=True)
                elif written.value != before.value:
                    written = replace(written, replaces=before.text)
            found[name.lower()] = written
    return found


def _assignments(source: str, known: dict[str, Any]) -> Iterator[tuple[str, Written | None]]:
    statements = parse(source)
    if statements is None:  # one bad line must not hide the others
        for line in source.splitlines():
            if answer := ASSIGNMENT.match(unicodedata.normalize("NFKC", line)):
                yield answer[1], read_value(answer[2], known)
            elif parse(line.strip()):
                yield from _assignments(line.strip(), known)
    for statement in statements or []:
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                pairs = list(zip(targets, values, strict=True))
            case ast.Assign(targets, value):
                pairs = [(target, value) for target in targets]
            case ast.AnnAssign(target, _, ast.expr() as value):
                pairs = [(target, value)]
            case ast.AugAssign(ast.Name(name) as target, op, value):
                pairs = [(target, ast.BinOp(ast.Name(name), op, value))]
            case _:
                pairs = []
        simple = [(t.id, _written(v, known)) for t, v in pairs if isinstance(t, ast.Name)]
        yield from simple
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            # Whatever a loop or the like sets can only be known by running it.
            for name in sorted(_stored(statement) - {name for name, _ in simple}):
                yield name, Written(_text(statement), readable=False)


def _stored(statement: ast.stmt) -> set[str]:
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _written(node: ast.expr, known: dict[str, Any]) -> Written | None:
    parts = node.elts if isinstance(node, ast.List | ast.Tuple) else [node]
    # A bare word that names nothing is taken for one whose quotes were forgotten.
    words = {p.id: p.id for p in parts if isinstance(p, ast.Name) and p.id not in known}
    try:
        value = evaluate(node, {**words, **known})
    except NotArithmetic:
        return Written(_text(node), readable=False)
    values = value if isinstance(value, list) else [value]
    if all(part in (..., None, "") for part in values):
        return None
    return Written(_text(node), value, readable=NotImplemented not in values)


def _text(node: ast.AST) -> str:
    try:
        text = ast.unparse(node)
    except (RecursionError, ValueError):
        return "…"
    return text if len(text) <= 120 else text[:120] + "…"


def _answer_lines(prose: str) -> str:
    return "\n".join(line for line in prose.splitlines() if ASSIGNMENT.match(line))
