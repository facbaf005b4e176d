"""Any table becomes a worked solution."""

from pathlib import Path

from ...data.files import write_atomically
from ...wording import refusal
from .documents import as_html
from .problem import Problem, Solution


def check_destination(path: Path, problem: Problem, force: bool) -> None:
    """Refuse before the work starts, since a large table takes a while."""
    if path.suffix.lower() not in (".html", ".htm", ".ipynb"):
        raise refusal("The name '{path}' must end in .html or .ipynb.", path=path)
    if not path.parent.is_dir():
        raise refusal("There is no folder '{path}'.", path=path.parent)
    if path.resolve() == problem.path.expanduser().resolve():
        raise refusal("'{path}' is the table itself. Choose another name.", path=path)
    if path.exists() and not force:
        raise refusal(
            "'{path}' already exists. Choose another name, or add --force to replace it.", path=path
        )


def write_solution(solution: Solution, path: Path) -> None:
    if path.suffix.lower() != ".ipynb":
        write_atomically(path, as_html(solution).encode("utf-8", "replace"))
        return
    from ..notebooks import write_notebook  # Jupyter's libraries are slow to import
    from .notebook import as_notebook

    write_notebook(path, as_notebook(solution, path))
