"""What nbval cannot see in a lesson: its folded solutions, and the numbers in its prose."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from ..data.bundled import lessons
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
VOUCHED_FOR = re.compile(r"<!-- *by hand for (.+?):(.*?)-->")  # on a table that the code names
MAKES_A_TABLE = re.compile(r"dtlab\.(?:load|tree_from_counts)\(")
NUMBER = re.compile(r"\d+(?:\.\d+)?")
DECIMAL = re.compile(r"(?<![\d.])(\d+\.(\d+))(?!\.?\d)( ?\\?%)?")
CURVE = re.compile(r"(?m)^(box|line|points|image): .{200,}$")  # it has almost every number


def doubts(path: Path) -> Iterator[str]:
    notebook = read_notebook(path)
    if numbers := unsupported(notebook):
        yield say(
            "No output shows these numbers of the prose: {numbers}", numbers=listing(numbers, 99)
        )
    if stale := [number for number in numbers if number in _outdated(notebook)]:
        yield say(
            "These were worked by hand for a table that has changed: {numbers}. Work them again, "
            "and vouch for the results with {fix}.",
            numbers=listing(stale, 99),
            fix="<!-- by hand for FILE.csv: … -->",
        )
    yield from wrong_solutions(notebook, path)


def unsupported(notebook: NotebookNode) -> list[str]:
    """The decimals that round no number of an output or of the code."""
    code = code_cells(notebook)
    prose, source = _prose(notebook), "\n".join(cell.source for cell in code)
    vouched = _by_hand(notebook) - _outdated(notebook)
    vouched |= {numbers for table, numbers in VOUCHED_FOR.findall(prose) if table.strip() in source}
    text = "\n".join([*map(_shown, code), source, *vouched])
    known = {float(n) for n in NUMBER.findall(CURVE.sub("", text))}

    def is_known(quoted: str, decimals: str, percent: str) -> bool:
        values = {*known, *(100 * n for n in known if percent)}
        return any(abs(float(quoted) - n) <= 0.5001 * 10 ** -len(decimals) for n in values)

    claims = DECIMAL.findall(NOT_CLAIMS.sub("", prose))
    return list(dict.fromkeys(claim[0] for claim in claims if not is_known(*claim)))


def _prose(notebook: NotebookNode) -> str:
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def _shown(cell: NotebookNode) -> str:
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs)


def _by_hand(notebook: NotebookNode) -> set[str]:
    return set(NUMBER.findall(" ".join(VOUCHED.findall(_prose(notebook)))))


def _outdated(notebook: NotebookNode) -> set[str]:
    """The numbers that dtlab vouched for in this lesson, if its tables are no longer dtlab's."""
    original = _original(notebook) if _by_hand(notebook) else None
    return _by_hand(original) if original and _has_other_tables(notebook, original) else set()


def _original(notebook: NotebookNode) -> NotebookNode | None:
    """The lesson that this is a copy of, under any name. A cell's id starts with its number."""
    numbers = {cell.get("id", "").partition("-")[0] for cell in notebook.cells}
    lang = notebook.metadata.get("dtlab", {}).get("lang", "en")
    return next((read_notebook(path) for path in lessons(lang) if path.name[:2] in numbers), None)


def _has_other_tables(notebook: NotebookNode, original: NotebookNode) -> bool:
    """One of its tables is no longer shown, or code that nobody edited gives other numbers."""
    now = {cell.get("id"): cell for cell in code_cells(notebook)}
    shown = "\n".join(map(_shown, code_cells(notebook)))
    for cell in code_cells(original):
        if MAKES_A_TABLE.search(cell.source) and _shown(cell) not in shown:
            return True
        copy = now.get(cell.id, cell)
        if copy.source == cell.source and NUMBER.findall(_shown(copy)) != NUMBER.findall(
            _shown(cell)
        ):
            return True
    return False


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
