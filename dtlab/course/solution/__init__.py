"""Any table becomes a worked solution, and the question paper that goes with it."""

from pathlib import Path

from ...data.files import write_atomically
from ...render.text import headline
from ...wording import listing, refusal, say, without_hints
from . import question_paper, worked
from .documents import Document, as_html, as_markdown
from .pandoc import find_pandoc, to_latex, to_word
from .problem import Look, Problem, Solution

ON_PAPER = (".html", ".htm", ".md", ".docx", ".tex")


def check_destination(path: Path, problem: Problem, force: bool, on_paper: bool) -> None:
    """Refuse before the work starts, since a large table takes a while."""
    kinds = (*ON_PAPER, ".ipynb")
    if on_paper and path.suffix.lower() == ".ipynb":
        raise refusal("A notebook cannot be written with --question, --brief or --plain.")
    if path.suffix.lower() not in kinds:
        raise refusal(
            "The name '{path}' must end in one of: {kinds}.", path=path, kinds=listing(kinds)
        )
    if path.suffix.lower() in (".docx", ".tex"):
        find_pandoc()
    if not path.parent.is_dir():
        raise refusal("There is no folder '{path}'.", path=path.parent)
    if path.resolve() in (
        p.expanduser().resolve() for p in (problem.path, problem.validation) if p
    ):
        raise refusal("'{path}' is the table itself. Choose another name.", path=path)
    if path.exists() and not force:
        raise refusal(
            "'{path}' already exists. Choose another name, or add --force to replace it.", path=path
        )


def write_solution(solution: Solution, path: Path, look: Look) -> None:
    if path.suffix.lower() == ".ipynb":
        from ..notebooks import write_notebook  # Jupyter's libraries are slow to import
        from .notebook import as_notebook

        return write_notebook(path, as_notebook(solution, path))
    title = say("Worked solution: {name}", name=solution.problem.path.name)
    opening = [headline(solution.tree), *([_total(solution)] if look.marks else [])]
    with without_hints():
        return _write(Document(title, " · ".join(opening), worked.sections(solution, look)), path)


def write_question(solution: Solution, path: Path, look: Look) -> None:
    opening = say("Name: ________________  Student ID: ________________")
    with without_hints():
        parts = question_paper.sections(solution, look)
    _write(Document(say("Decision trees"), f"{opening}  {_total(solution)}", parts), path)


def _total(solution: Solution) -> str:
    return say("Total: {n} marks", n=worked.scheme_of(solution).marks())


def _write(document: Document, path: Path) -> None:
    kind = path.suffix.lower()
    if kind in (".html", ".htm"):
        return write_atomically(path, as_html(document).encode("utf-8", "replace"))
    markdown, figures = as_markdown(document)
    if kind == ".docx":
        return write_atomically(path, to_word(markdown, figures))
    content = to_latex(markdown) if kind == ".tex" else markdown.encode("utf-8", "replace")
    for name, png in figures.items():
        (figure := path.parent / name).parent.mkdir(exist_ok=True)
        write_atomically(figure, png)
    return write_atomically(path, content)
