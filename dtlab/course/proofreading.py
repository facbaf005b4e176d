"""What nbval cannot see in a lesson: its folded solutions, and the numbers in its prose."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from ..wording import listing, say
from .edition import SOLUTION
from .notebooks import CellFailed, code_cells, execute, read_notebook

CHECK = re.compile(r"(?m)^(?:dtlab\.)?check\(\s*[\"']([\d.]+)[\"'].*\)(?=\s*(?:#.*)?\s*\Z)")
NOT_CLAIMS = re.compile(  # names, links, code and tags
    r"C4\.5|(?:[Ss]ections?|[Ee]xamples?|[Ee]xercises?|#|例题?|练习|第) ?\d+(?:\.\d+)+"
    r"|\]\([^)]*\)|```.*?```|`[^`]*`|</?[a-z!][^<>]*>|https?://\S+",
    re.DOTALL,
)
VOUCHED = re.compile(r"<!-- *by hand:(.*?)-->")
DECIMAL = re.compile(r"(?<![\d.])(\d+\.(\d+))(?!\.?\d)( ?\\?%)?")
CURVE = re.compile(r"(?m)^(box|line|points|image): .{200,}$")  # it has almost every number


def doubts(path: Path) -> Iterator[str]:
    notebook = read_notebook(path)
    if numbers := unsupported(notebook):
        yield say("No output shows these numbers of the prose: {numbers}", numbers=listing(numbers))
    if fault := wrong_solution(notebook, path):
        yield fault


def unsupported(notebook: NotebookNode) -> list[str]:
    """The decimals that round no number of an output or of the code."""
    code = code_cells(notebook)
    outputs = [output for cell in code for output in cell.outputs]
    shown = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs]
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    text = "\n".join([*shown, *(cell.source for cell in code), *VOUCHED.findall(prose)])
    known = {float(n) for n in re.findall(r"\d+(?:\.\d+)?", CURVE.sub("", text))}

    def is_known(quoted: str, decimals: str, percent: str) -> bool:
        values = {*known, *(100 * n for n in known if percent)}
        return any(abs(float(quoted) - n) <= 0.5001 * 10 ** -len(decimals) for n in values)

    claims = DECIMAL.findall(NOT_CLAIMS.sub("", prose))
    return list(dict.fromkeys(claim[0] for claim in claims if not is_known(*claim)))


def solutions(notebook: NotebookNode) -> Iterator[tuple[NotebookNode, re.Match[str], str]]:
    """Each cell that ends in a check, that check, and the solution that is folded under it."""
    waiting = None
    for cell in notebook.cells:
        if cell.cell_type == "code":
            waiting = (cell, check) if (check := CHECK.search(cell.source)) else None
        elif waiting and "<details" in cell.source and (found := SOLUTION.findall(cell.source)):
            yield *waiting, found[-1]
            waiting = None


def wrong_solution(notebook: NotebookNode, path: Path) -> str:
    """Run the lesson with each solution typed in. Says what the first that fails is told."""
    tries = {id(cell): (check, code) for cell, check, code in solutions(notebook)}
    cells, names = [], {}
    for cell in code_cells(notebook):
        cells.append(new_code_cell(cell.source, metadata=cell.metadata))
        if id(cell) in tries:
            check, code = tries[id(cell)]
            cells.append(
                new_code_cell(f"{code}\nassert (_told := {check[0]}).correct, _told.message")
            )
            names[cells[-1].id] = check[1]
    try:
        if tries:
            execute(new_notebook(cells=cells), path)
    except CellFailed as failure:
        if name := names.get(failure.cell.id):
            why = failure.reason.removeprefix("AssertionError: ")
            return say("The solution to exercise {name} is not accepted: {why}", name=name, why=why)
        return say("With the solutions typed in, a cell fails. {why}", why=failure.reason)
    return ""
