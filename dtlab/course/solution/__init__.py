"""Any table becomes a worked solution, and the question paper that goes with it."""

from pathlib import Path

from ...render.documents import KINDS, Document, check_destination, write_documents
from ...render.page import Paragraph
from ...render.text import headline
from ...wording import refusal, say, without_hints
from . import key, question_paper, worked
from .problem import Look, Problem, Solution


def check_output(path: Path, problem: Problem, force: bool, on_paper: bool) -> None:
    if on_paper and path.suffix.lower() == ".ipynb":
        raise refusal("A notebook cannot be written with --question, --brief or --plain.")
    if path.resolve() in (
        p.expanduser().resolve() for p in (problem.path, problem.validation) if p
    ):
        raise refusal("'{path}' is the table itself. Choose another name.", path=path)
    check_destination(path, force, (*KINDS, ".ipynb"))


def write(solution: Solution, out: Path | None, paper: Path | None, look: Look) -> None:
    """With a question paper, the solution is written as its key."""
    if out and out.suffix.lower() == ".ipynb":
        from ..notebooks import write_notebook  # Jupyter's libraries are slow to import
        from .notebook import as_notebook

        return write_notebook(out, as_notebook(solution, out))
    makers = {out: _key if paper else _worked, paper: _paper}
    with without_hints():
        return write_documents({p: make(solution, look) for p, make in makers.items() if p})


def _worked(solution: Solution, look: Look) -> Document:
    parts = enumerate(worked.sections(solution, look), 1)
    numbered = [(f"{n}. {name}", blocks) for n, (name, blocks) in parts]
    return Document(_title(solution), [Paragraph(headline(solution.tree))], numbered)


def _key(solution: Solution, look: Look) -> Document:
    opening = Paragraph(f"{headline(solution.tree)} · {_total(solution)}")
    return Document(_title(solution), [opening], key.sections(solution, look))


def _paper(solution: Solution, look: Look) -> Document:
    whose = say("Name: ________________  Student ID: ________________")
    opening = Paragraph(f"{whose}  {_total(solution)}")
    return Document(say("Decision trees"), [opening], question_paper.sections(solution, look))


def _title(solution: Solution) -> str:
    return say("Worked solution: {name}", name=solution.problem.path.name)


def _total(solution: Solution) -> str:
    return say("Total: {n} marks", n=worked.scheme_of(solution).marks())
