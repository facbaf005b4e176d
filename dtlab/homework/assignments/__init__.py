"""The built-in assignments. Each is written as a teacher's own file is, and is its template."""

import inspect
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ...data.files import write_atomically
from ...data.own_code import naming_lines, run_file
from ...wording import choices, refusal, say
from .assignment import Assignment

MODULES = {name: name for name in ("entropy", "id3", "c45", "regression", "cart")}
MODULES["pruning"] = "rep_and_gaps"


def find_assignment(name: str | Path) -> Assignment:
    """A built-in one, or the one in a .py file. It is in the current language."""
    if not str(name).lower().endswith(".py"):
        return _built_in(name).assignment()
    make = run_file(Path(name)).get("assignment")
    with naming_lines(name):
        if not isinstance(assignment := make() if callable(make) else None, Assignment):
            raise refusal("'{path}' needs assignment(), which returns an Assignment.", path=name)
    return assignment


def write_template(name: str, path: Path) -> None:
    source = inspect.getsource(_built_in(name))
    if path.suffix.lower() != ".py":
        raise refusal("The name '{path}' must end in one of: {kinds}.", path=path, kinds=".py")
    if path.exists():
        raise refusal("'{path}' already exists. Choose another name.", path=path)
    guide = say(
        "Reword, remove or add questions in ask(), then give this file to dtlab assign.\n"
        "If you remove one, also remove its worked solution from work().\n"
        "say(…) translates dtlab's own sentences. Write yours as they are, or as either(en, zh).\n"
        "To add two, put these at the end of ask():"
    )
    examples = [
        "    labels = draft.frame.iloc[:, -1]",
        '    draft.number("Gini", "What is Gini(D)?", dtlab.gini(labels), points=2)',
        '    draft.written("Ties", "Can two trees both be right?", "Scores can tie.", points=3)',
    ]
    comment = "".join(f"# {line}\n" for line in [*guide.splitlines(), *examples])
    write_atomically(path, f"{comment}\n{source}".encode())


def _built_in(name: object) -> ModuleType:
    if not isinstance(name, str) or name not in MODULES:
        hint = choices(name, MODULES)
        raise refusal("There is no assignment '{name}'. {hint}", name=name, hint=hint)
    return import_module(f"{__name__}.{MODULES[name]}")
