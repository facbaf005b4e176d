"""Work out what a calculator could, from parsed Python, without running any of it."""

import ast
import math
import operator
from collections.abc import Mapping
from typing import Any

OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Any] = {
    "abs": abs,
    "float": float,
    "log": math.log,
    "log10": math.log10,
    "log2": math.log2,
    "max": max,
    "min": min,
    "pow": math.pow,
    "round": lambda value, digits=0: round(value, int(digits)),
    "sqrt": math.sqrt,
    "sum": lambda *values: math.fsum(values),
}
MODULES = dict.fromkeys(("math", "numpy", "np"), math)
LONGEST_LIST = 100


class NotArithmetic(Exception):
    """Only running the code would tell its value."""


def imported(node: ast.stmt | None) -> dict[str, Any]:
    """The names that an import gives to what the calculator knows."""
    match node:
        case ast.Import(modules):
            return {module.asname or module.name: MODULES.get(module.name) for module in modules}
        case ast.ImportFrom(module, names) if module in MODULES:
            return {name.asname or name.name: FUNCTIONS.get(name.name) for name in names}
    return {}


def evaluate(node: ast.expr, known: Mapping[str, Any]) -> Any:
    """In `known`, None stands for a name that was set to something unknown."""
    try:
        return _value(node, known)
    except (KeyError, TypeError, ValueError, ArithmeticError, RecursionError):
        raise NotArithmetic from None


def _value(node: ast.expr, known: Mapping[str, Any]) -> Any:
    match node:
        case ast.Constant(str() | int() | float() as value):
            return value
        case ast.Name(name) if isinstance(known[name], str | int | float | list):
            return known[name]
        case ast.List(parts) | ast.Tuple(parts):
            return _flat([_value(part, known) for part in parts])
        case ast.Dict(keys, below):  # a tree. A key that is no plain word needs running
            names = (_value(key, {}) if isinstance(key, ast.Constant) else None for key in keys)
            below_each = ("..." if ast.unparse(p) == "..." else _value(p, known) for p in below)
            tree = dict(zip(names, below_each, strict=True))
            if all(isinstance(name, str) for name in tree):
                return tree
        case ast.UnaryOp(op, operand):
            return OPERATORS[type(op)](_number(_value(operand, known)))
        case ast.BinOp(left, op, right):
            return _combine(op, _value(left, known), _value(right, known))
        case ast.Call(called, arguments, []):
            function = _function(called, known)
            values = [_value(argument, known) for argument in arguments]
            if function in (FUNCTIONS["sum"], min, max) and len(values) == 1:
                values = values[0]
            return function(*map(_number, values))
    raise NotArithmetic


def _function(node: ast.expr, known: Mapping[str, Any]) -> Any:
    match node:
        case ast.Name(name):
            return known[name] if name in known else FUNCTIONS[name]
        case ast.Attribute(ast.Name(module), name) if (
            known.get(module, MODULES.get(module)) is math
        ):
            return FUNCTIONS[name]
    raise NotArithmetic


def _combine(op: ast.operator, left: Any, right: Any) -> Any:
    if isinstance(left, list):  # ["Y"] * 3 + ["N"] * 5
        if isinstance(op, ast.Mult) and right <= LONGEST_LIST:
            return _flat(left * right)
        if isinstance(op, ast.Add):
            return _flat(left + right)
    return OPERATORS[type(op)](_number(left), _number(right))


def _flat(values: list[Any]) -> list[Any]:
    if len(values) > LONGEST_LIST or any(isinstance(value, list) for value in values):
        raise NotArithmetic
    return values


def _number(value: Any) -> float:
    # Floats overflow at once, where whole numbers would grow until memory ran out.
    if not isinstance(value, int | float):
        raise TypeError
    return float(value)
