"""Pick out of a notebook the function to be marked, and only the statements it depends on.

Trial runs and stray cells are left out, so that their loops and errors cost nothing.
"""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from .answers import parse


@dataclass(frozen=True)
class Program:
    state: Literal["ready", "blank", "syntax_error", "uses_dtlab"]
    statements: tuple[str, ...] = ()


def extract(cells: Iterable[str], function: str) -> Program:
    try:
        return _extract(cells, function)
    except (RecursionError, ValueError):  # nested too deeply to follow
        return Program("syntax_error")


def _extract(cells: Iterable[str], function: str) -> Program:
    statements: list[ast.stmt] = []
    broken = False
    for source in cells:
        parsed = parse(source)
        if parsed is None:
            parsed = _salvage(source)
            broken |= bool(re.search(rf"def\s+{function}\b", source)) and not any(
                function in _binds(statement) for statement in parsed
            )
        statements += [statement for statement in parsed if not _is_stub(statement)]
    if any(isinstance(s, ast.FunctionDef) and s.name == function for s in statements):
        # Importing dtlab's function to compare results must not replace the student's own.
        statements = [s for s in statements if not (_is_dtlab(s) and function in _binds(s))]
    if not any(function in _binds(statement) for statement in statements):
        return Program("syntax_error" if broken else "blank")

    needed = _needed(statements, function)
    if any(_is_dtlab(node) for statement in needed for node in ast.walk(statement)):
        return Program("uses_dtlab")
    return Program("ready", tuple(map(ast.unparse, needed)))


def _salvage(source: str) -> list[ast.stmt]:
    """The sound parts of a cell that has a syntax error somewhere."""
    return [s for part in re.split(r"\n(?=[^\s#)\]}])", source) for s in parse(part) or []]


def _needed(statements: list[ast.stmt], function: str) -> list[ast.stmt]:
    names, chosen = {function, "*"}, set[int]()
    binds = [_binds(statement) for statement in statements]
    while new := {i for i, bound in enumerate(binds) if bound & names} - chosen:
        chosen |= new
        names.update(*(_uses(statements[i]) for i in new))
    needed = [statements[i] for i in sorted(chosen)]
    return [s for s in needed if not (_is_dtlab(s) and "*" in _binds(s))]


def _binds(statement: ast.AST) -> set[str]:
    """The names that a statement sets, or whose contents it may change."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.alias(name, alias):
            return {alias or name.partition(".")[0]}
        case ast.Name(name, ast.Store()) | ast.Subscript(ast.Name(name), _, ast.Store()):
            return {name}
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "update" | "add"))):
            return {name}
        case ast.comprehension() | ast.Lambda():
            return set()
    return set().union(*map(_binds, ast.iter_child_nodes(statement)))


def _uses(statement: ast.stmt) -> set[str]:
    """The names that a statement takes from outside itself."""
    nodes = list(ast.walk(statement))
    used = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    own = {n.arg for n in nodes if isinstance(n, ast.arg)}
    own.update(*(_binds(n.target) for n in nodes if isinstance(n, ast.comprehension)))
    if isinstance(statement, ast.FunctionDef):
        own.update(*map(_binds, statement.body))
        own -= {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
        defaults = [*statement.args.defaults, *filter(None, statement.args.kw_defaults)]
        own -= {n.id for d in defaults for n in ast.walk(d) if isinstance(n, ast.Name)}
    return used - own


def _is_stub(statement: ast.stmt) -> bool:
    """A function as it was handed out: nothing but `...`, `pass` or a docstring."""

    def is_empty(line: ast.stmt) -> bool:
        match line:
            case ast.Pass() | ast.Expr(ast.Constant()):
                return True
            case ast.Return(ast.Constant(value)):
                return value is ...
        return False

    return isinstance(statement, ast.FunctionDef) and all(map(is_empty, statement.body))


def _is_dtlab(node: ast.AST) -> bool:
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").partition(".")[0] == "dtlab"
    names = node.names if isinstance(node, ast.Import) else []
    return bool(names) and all(alias.name.partition(".")[0] == "dtlab" for alias in names)
