"""Read answers from the cells' text: values and arithmetic. Nothing is run."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..recorder import ANSWER_NAME, UNPARSABLE, names_set, python_in
from .arithmetic import NotArithmetic, evaluate, imported

NOT_RUN, UNREAD = "code not run", "unreadable answer"
ANSWER_LINE = re.compile(r"\s*([qQ]\d+)\s*=(?!=)(.*)")
BLANK = re.compile(  # as it was handed out. A blank copy of a cell never replaces an answer
    r"(?m)^[qQ]\d+ *= *+(?:\.\.\.|None|\[[., ]++\])? *+(?:#.*)?$"
    r"|^def \w+\(.*\):\s++(?:#.*+\s++)*+(?:\.\.\.|pass) *+(?:#.*)?$(?!(?:\s*+#.*+)*+\s*+(?<!\n)\S)"
)
TYPED_IN_CHINESE = str.maketrans("“”‘’【】、。−×÷", "\"\"''[],.-*/")
SET = re.compile(r"(?m)^(?:def|class) +(\w+)|^[ \t]*(\w+) *[-+*/]?=(?!=)")
UNINDENTED = re.compile(r"\n(?=[^\s)\]}])")
ONLY_SHOWS = re.compile(r"(?:print|display)\(|\w+$")

Statement = tuple[str, ast.stmt | None]  # with no node if it is not Python


class Word(str):
    """A bare word that names nothing. Its quotes may have been forgotten."""


@dataclass(frozen=True)
class Written:
    text: str
    value: Any = None  # None if it could not be established
    trouble: str = ""  # why there is no value, or why a wrong one may not be the student's
    detail: str = ""  # such as Python's error
    earlier: Any = None  # a different answer that was typed higher up
    unquoted: bool = False
    computed: bool = False
    others: Sequence[Any] = ()  # different values that the student was shown


def read_typed(cells: Iterable[str]) -> dict[str, Written]:
    """The last answer to each question. One that only running would tell is `computed`."""
    statements = statements_in(cells)
    nodes = [node for _, whole in statements if whole for node in ast.walk(whole)]
    shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    in_functions = _names(node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda))
    known: dict[str, Any] = {}  # None for a name whose value only running would tell
    found: dict[str, Written] = {}
    for source, node in statements:
        values, texts = dict.fromkeys(names_in(source)), {}
        for name, part in _assignments(node):
            texts[name], value = ast.unparse(part), _value(name, part, known)
            at_risk = name in shared or (isinstance(value, list | dict) and name in in_functions)
            values[name] = None if at_risk else value
        if node and not ONLY_SHOWS.match(source) and (None in values.values() or not values):
            # It may change any list that it names, under all of that list's names.
            named = [known.get(name) for name in _names([node])]
            lists = {id(value) for value in named if isinstance(value, list | dict)}
            values = {name: None for name, value in known.items() if id(value) in lists} | values
        known |= values | imported(node)
        for name in filter(ANSWER_NAME.fullmatch, values):
            found[name] = _written(texts.get(name, source), values[name], found.get(name))
    return found


def statements_in(cells: Iterable[str]) -> list[Statement]:
    return [s for cell in cells for s in _statements(to_run(cell))]


def to_run(cell: str) -> str:
    return python_in(BLANK.sub("", cell))


def names_in(source: str) -> list[str]:
    """Those that it sets. If it is not Python, or is too new a Python, they are known by sight."""
    names = names_set(source)
    return sorted(map("".join, SET.findall(source)) if names is None else names)


def _written(text: str, value: Any, before: Written | None) -> Written:
    text = text if len(text) <= 120 else text[:120] + "…"
    earlier = before and (before.earlier if before.value in (None, value) else before.value)
    if value is None:
        return Written(text, None, NOT_RUN, earlier=earlier, computed=True)
    parts = value if isinstance(value, list) else [value]
    return Written(text, value, earlier=earlier, unquoted=any(type(p) is Word for p in parts))


def _statements(source: str) -> Iterator[Statement]:
    """A cell that is not Python is read piece by piece, so that one bad line hides no other."""
    if (whole := _parsed(source)) is not None:
        yield from whole
        return
    for piece in UNINDENTED.split(source):
        yield from _parsed(piece) or _mended(piece) or [(piece, None)]


def _parsed(source: str) -> list[Statement] | None:
    with warnings.catch_warnings(action="ignore"), suppress(*UNPARSABLE):
        return [(ast.unparse(node), node) for node in ast.parse(source).body]
    return None


def _mended(piece: str) -> list[Statement] | None:
    """An answer with a stray indent, Chinese punctuation, √ or %, or in words with no quotes."""
    plain = unicodedata.normalize("NFKC", piece).translate(TYPED_IN_CHINESE)
    plain = re.sub(r"√ *([\d.]+)", r"sqrt(\1)", plain).replace("√", "sqrt")
    plain = re.sub(r"(?<![\d.])([\d.]++) *%", r"(\1 / 100)", plain)
    lines = [line.strip() for line in plain.splitlines() if not re.match(r"\s*(#|pass$|$)", line)]
    if lines[1:] and not any(line.endswith(":") for line in lines):  # a block is never undone
        return _parsed("\n".join(lines)) or [s for line in lines for s in _statements(line)]
    if len(lines) != 1 or not (answer := ANSWER_LINE.fullmatch(lines[0])):
        return None
    name, words = answer[1], answer[2].partition("#")[0].strip()
    found = _parsed(lines[0]) or _parsed(f"{name} = {words.rstrip('.,;')}")
    if not found and re.fullmatch(r"[\w\s,\"'\[\]]+", words):
        return [(f"{name} = ...", ast.Assign([ast.Name(name)], ast.Constant(Word(words))))]
    return found or [(lines[0], None)]


def _assignments(node: ast.stmt | None) -> list[tuple[str, ast.expr]]:
    pairs: list[tuple[ast.expr, ast.expr]] = []
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            pairs = list(zip(targets, values, strict=True))
        case ast.Assign(targets, value):
            pairs = [(target, value) for target in targets]
        case ast.AnnAssign(target, _, ast.expr() as value):
            pairs = [(target, value)]
        case ast.AugAssign(ast.Name(name) as target, op, value) if "[" not in ast.unparse(value):
            pairs = [(target, ast.BinOp(ast.Name(name), op, value))]
    return [(target.id, value) for target, value in pairs if isinstance(target, ast.Name)]


def _value(name: str, node: ast.expr, known: dict[str, Any]) -> Any:
    parts = node.elts if isinstance(node, ast.List | ast.Tuple) else [node]
    bare = [p.id for p in parts if isinstance(p, ast.Name) and ANSWER_NAME.fullmatch(name)]
    with suppress(NotArithmetic):
        value = evaluate(node, {word: Word(word) for word in bare} | known)
        is_stray_comma = isinstance(node, ast.Tuple) and len(parts) == 1
        return value[0] if is_stray_comma else value
    return None


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    return {part.id for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name)}
