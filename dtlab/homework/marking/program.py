"""A notebook as steps in page order, each with whatever a calculator can tell of it."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from .arithmetic import NotArithmetic, evaluate, imported
from .statements import ANSWER_NAME, Statement, Typed, statements

# As handed out. pandas is slow to import, so these wait until other code names them.
HANDED_OUT = re.compile(r"import (pandas as pd|dtlab)$|table = pd\.DataFrame\(\{.*index=range")
FORM_CHECK = "dtlab.check_homework("
SET_BY_TEXT = re.compile(r"\bexec\(|\b(globals|locals|vars)\(\)(\.update|\[.*\] = )")
CHANGES_NOTHING = {"print", "display", "input", "exit", "quit", "help"}
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Lambda)


class Word(str):
    """A bare word that names nothing. Its quotes may have been forgotten."""


@dataclass
class Step:
    source: str
    broken: str = ""  # why it cannot be run
    sets: list[str] = field(default_factory=list)
    alters: list[str] = field(default_factory=list)  # names whose contents it may change
    harmless: bool = False  # if it fails, nothing else is the worse for it
    plain: dict[str, Any] = field(default_factory=dict)  # values that need no running
    shown: dict[str, str] = field(default_factory=dict)  # what each name is set to, as typed
    needed: bool = True  # is it worth sending to Python?

    def text(self, name: str) -> str:
        text = self.shown.get(name, self.source)
        return text if len(text) <= 120 else text[:120] + "…"


def steps_of(typed: Typed) -> list[Step]:
    found = [s for s in statements(typed) if not s.source.startswith(FORM_CHECK)]
    answers = sorted({name for s in found for name in _sets(s) if ANSWER_NAME.fullmatch(name)})
    found = [statement for statement in found if not _is_blank(statement.node)]
    calculator = _Calculator(node for s in found if s.node for node in ast.walk(s.node))
    steps = []
    for statement in found:
        step = Step(statement.source, statement.broken, _sets(statement))
        step.sets += answers if SET_BY_TEXT.search(step.source) else []
        if statement.node:
            step.alters = _alters(statement.node)
            step.harmless = not step.sets and not step.alters and _only_shows(statement.node)
        calculator.follow(statement, step)
        steps.append(step)
    _rest_the_idle(steps)
    return steps


class _Calculator:
    """Follows plain assignments, and forgets whatever any other statement may have changed."""

    def __init__(self, nodes: Iterable[ast.AST]) -> None:
        self.known: dict[str, Any] = {}  # None for a name whose value only running would tell
        self.shared: set[str] = set()  # a function may set these
        self.in_functions: set[str] = set()  # and may change these, if they are lists
        for node in nodes:
            self.shared |= set(node.names) if isinstance(node, ast.Global) else set()
            self.in_functions |= _names(node) if isinstance(node, DEFINITIONS) else set()

    def follow(self, statement: Statement, step: Step) -> None:
        for name, node in _assignments(statement.node):
            step.shown[name] = ast.unparse(node)
            if (value := self._value(name, node)) is not None:
                step.plain[name] = Word(value) if statement.unquoted else value
        if not step.harmless and not (step.plain and set(step.plain) == set(step.sets)):
            named = [self.known.get(word) for word in _words(step)]
            lists = {id(value) for value in named if isinstance(value, list | dict)}
            step.alters += [name for name, value in self.known.items() if id(value) in lists]
            self.known |= {name: None for name, value in self.known.items() if id(value) in lists}
        self.known |= dict.fromkeys(step.sets) | imported(statement.node) | step.plain

    def _value(self, name: str, node: ast.expr) -> Any:
        parts = node.elts if isinstance(node, ast.List | ast.Tuple) else [node]
        bare = [p.id for p in parts if isinstance(p, ast.Name) and ANSWER_NAME.fullmatch(name)]
        try:
            value = evaluate(node, {word: Word(word) for word in bare} | self.known)
        except NotArithmetic:
            return None
        at_risk = name in self.shared or (
            isinstance(value, list | dict) and name in self.in_functions
        )
        return None if at_risk else value


def _assignments(node: ast.stmt | None) -> list[tuple[str, ast.expr]]:
    pairs: list[tuple[ast.expr, ast.expr]] = []
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            pairs = list(zip(targets, values, strict=True))
        case ast.Assign(targets, value):
            pairs = [(target, value) for target in targets]
        case ast.AnnAssign(target, _, ast.expr() as value):
            pairs = [(target, value)]
        case ast.AugAssign(ast.Name(name) as target, op, value) if not _holds(value, ast.List):
            pairs = [(target, ast.BinOp(ast.Name(name), op, value))]
    return [(target.id, value) for target, value in pairs if isinstance(target, ast.Name)]


def _is_blank(node: ast.AST | None) -> bool:
    """Still as it was handed out. A blank copy of a cell never replaces an answer."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Constant(value)) if ANSWER_NAME.fullmatch(name):
            return value in (..., None, "")
        case ast.Assign([ast.Name(name)], ast.List(parts)) if ANSWER_NAME.fullmatch(name):
            return bool(parts) and all(ast.unparse(part) == "..." for part in parts)
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Return(ast.Constant(value)):
            return value is ...
    return isinstance(node, ast.FunctionDef) and all(map(_is_blank, node.body))


def _sets(statement: Statement) -> list[str]:
    if statement.node is None:
        pattern = r"(?m)^(?:def|class) +(\w+)|^\s*(\w+)\s*[-+*/]?=(?!=)"
        names = ["".join(groups) for groups in re.findall(pattern, statement.source)]
        return names[:1] if statement.source.startswith("def ") else names
    found, waiting = set(), list[ast.AST]([statement.node])
    while waiting:
        match node := waiting.pop():
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(name, ast.Store()):
                found.add(name)
            case ast.alias(name, alias):
                found.add(alias or name.partition(".")[0])
            case ast.comprehension() | ast.Lambda() | ast.AnnAssign(value=None):
                pass
            case _:
                waiting += ast.iter_child_nodes(node)
    return sorted(found)


def _alters(node: ast.stmt) -> list[str]:
    found = set()
    for part in [] if isinstance(node, DEFINITIONS) else ast.walk(node):
        match part:
            case ast.Subscript(whole, _, ast.Store()) | ast.Expr(ast.Call(ast.Attribute(whole))):
                found |= _names(whole)
    return sorted(found)


def _only_shows(node: ast.stmt) -> bool:
    lines = (part.value for part in ast.walk(node) if isinstance(part, ast.Expr))
    called = {ast.unparse(line.func) for line in lines if isinstance(line, ast.Call)}
    return called <= CHANGES_NOTHING and not _holds(node, ast.Delete)


def _rest_the_idle(steps: list[Step]) -> None:
    """Typed values and the handed-out code are run only if other code names them."""
    for step in steps:
        typed = set(step.plain) == set(step.sets) == {*re.findall(r"\b[^\W\d]\w*", _bare(step))}
        step.needed = not (step.plain and typed or HANDED_OUT.match(step.source))
    named: set[str] = set()
    while new := {word for step in steps if step.needed for word in _words(step)} - named:
        named |= new
        for step in steps:
            step.needed = step.needed or not named.isdisjoint(step.sets)


def _bare(step: Step) -> str:
    return re.sub(r"'[^']*'|\"[^\"]*\"", "", step.source)


def _words(step: Step) -> list[str]:
    return re.findall(r"\w+", step.source) + step.sets


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _holds(node: ast.AST, kind: type) -> bool:
    return any(isinstance(part, kind) for part in ast.walk(node))
