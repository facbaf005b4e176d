"""What `import dtlab` gives a student's code while it is marked.

Anything may be imported, called and printed. The results are borrowed, and so is whatever is
worked out from them, so Python itself shows which answers lean on dtlab.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

LEANED = "uses_dtlab"
MARKER = "<from dtlab>"
ONLY_READ_TABLES = ("load", "read_table")  # using these is not leaning


class Stopped(BaseException):
    """Carries a status. Not an Exception, so that a student's `except Exception` lets it by."""


class Borrowed:
    def __getattr__(self, name: str) -> "Borrowed":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __repr__(self) -> str:
        return MARKER

    def __format__(self, _: str) -> str:
        return MARKER

    def _absorb(self, *_: Any, **__: Any) -> "Borrowed":
        return self

    def _refuse(self, *_: Any) -> Any:
        raise Stopped(LEANED)


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    setattr(Borrowed, f"__{_name}__", Borrowed._absorb)
    setattr(Borrowed, f"__r{_name}__", Borrowed._absorb)
for _name in ("call", "getitem", "neg", "abs", "round", "eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Borrowed, f"__{_name}__", Borrowed._absorb)
for _name in ("bool", "float", "int", "index", "iter", "len", "hash"):
    setattr(Borrowed, f"__{_name}__", Borrowed._refuse)


class StandIn:
    """Answers every import of dtlab or of a module in it."""

    def __init__(self, exported: list[str]) -> None:
        self.exported = exported
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if name.split(".")[0] == "dtlab" else None

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(__all__=self.exported, __getattr__=Borrowed().__getattr__)
        vars(module).update(dict.fromkeys(ONLY_READ_TABLES, _no_table))
        vars(module).update(tree_from_dict=lambda nested, *_, **__: nested)  # it works nothing out


def _no_table(*_: Any, **__: Any) -> None:
    raise FileNotFoundError("dtlab reads no table while a notebook is marked")
