"""What nbval cannot see in a lesson: its folded solutions, and the numbers in its prose."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from ..wording import listing, say
from .notebooks import CellFailed, code_cells, execute, read_notebook

CHECK = re.compile(r"(?m)^(?:dtlab\.)?check\(\s*[\"']([\d.]+)[\"'].*\)(?=\s*(?:#.*)?\s*\Z)")
PYTHON = re.compile(r"(?is)```(?:i?python3?|py)? *\n(.*?)```")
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
    yield from wrong_solutions(notebook, path)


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
        elif waiting and "<details" in cell.source and (found := PYTHON.findall(cell.source)):
            yield *waiting, found[-1]
            waiting = None


def wrong_solutions(notebook: NotebookNode, path: Path) -> Iterator[str]:
    """Run the lesson with each solution typed in."""
    tries = {id(cell): (check, code) for cell, check, code in solutions(notebook)}
    cells, named = [], []
    for cell in code_cells(notebook):
        cells.append(new_code_cell(cell.source, metadata=cell.metadata))
        if id(cell) in tries:
            check, code = tries[id(cell)]
            typed = f"{code}\nassert (_told := {check[0]}).correct, _told.message"
            cells.append(new_code_cell(typed, metadata={"tags": ["raises-exception"]}))
            named.append((check[1], cells[-1]))
    try:
        if tries:
            execute(new_notebook(cells=cells), path)
    except CellFailed as failure:
        yield say("With the solutions typed in, a cell fails. {why}", why=failure.reason)
    for name, cell in named:
        for error in (output for output in cell.outputs if output.output_type == "error"):
            why = f"{error.ename}: {error.evalue}".removeprefix("AssertionError: ")
            yield say("The solution to exercise {name} is not accepted: {why}", name=name, why=why)
