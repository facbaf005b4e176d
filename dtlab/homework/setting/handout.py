"""A student's notebook, blank or filled in as the key.

Marking relies on three things only, so that any copy, from any release, can be marked:
answers assigned to q1, q2, …; the function's name; and the ticket, somewhere in the file.
A written answer is whatever stands between its question and the next. What only running can tell
is recorded by one line, which ends the function's cell and the notebook: see recorder.py.
"""

import base64
import inspect
import io
import zlib
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from ...exercises.forms import as_code, example_call, wanted
from ...exercises.question import Columns, Question
from ...exercises.slips import slip_named
from ...render.page import Block, Fold, Heading, Page, Paragraph
from ...render.style import printable
from ...wording import say, short
from .. import recorder
from ..assignments.assignment import Working
from ..assignments.draft import as_plain
from ..blocks import addressed, exhibit_blocks, heading, precision, prompt, right_answer, solution
from ..record import NOTEBOOK_VERSION, WRITE_BELOW, Record, Student, placeholder

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
FOLDED = {"editable": False, "jupyter": {"source_hidden": True}}


def notebook(record: Record, student: Student, working: Working | None = None) -> bytes:
    """With `working`, it is the key."""
    cells, line = [_opening(record, student, working is not None)], recording(record, student)
    for question in record.questions(student):
        name, is_first = question.name, len(cells) == 1
        if question.exhibit:
            cells.append(_text(f"{name}-exhibit", exhibit_blocks(question)))
        if is_first and question.exhibit and question.exhibit.table and not question.earlier:
            cells.append(new_code_cell(_table_code(question.exhibit.table), id="table"))
        asked: list[Block] = [
            Heading(heading(question, record.points[name])),
            Paragraph(prompt(question)),
        ]
        if question.kind == "tree":
            asked.append(Paragraph(_how_to_type_a_tree()))
        cells.append(_text(f"{name}-question", asked))
        if question.kind == "written":
            cells[-1].source += WRITE_BELOW.format(name)
            text = placeholder(record.lang) if working is None else question.right[0] or "…"
            cells.append(new_markdown_cell(text, id=name))
        else:
            cells.append(new_code_cell(_answer_code(question, working is not None), id=name))
        if question.kind == "function" and working is None:
            note = say("Keep the next line. It records your answers, as the last cell does.")
            cells[-1].source += f"\n\n\n# {note}\n{line}"
        if working is not None and (blocks := _key_blocks(question, working)):
            cells.append(_text(f"{name}-solution", blocks))
    cells += _closing(line)
    about = {"format": "dtlab homework", "version": NOTEBOOK_VERSION, "ticket": student.ticket}
    if working is None:
        return as_file(cells, about)
    cells[-1].outputs = [new_output("stream", text=_keys_record(record, student, cells))]
    return as_file(cells, about | {"key": True})


def recording(record: Record, student: Student, with_function: bool = True) -> str:
    """One line that needs nothing else to have been run, and sets no name of the student's."""
    sheet = _sheet(record, student, with_function)
    code = packed(f"{inspect.getsource(recorder)}\nrecord(names, {sheet!r})")
    unpacked = f'__import__("zlib").decompress(__import__("base64").b64decode("{code}"))'
    return f'exec({unpacked}, {{"names": globals()}})'


def packed(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode("utf-8", "replace"), 9)).decode()


def _sheet(record: Record, student: Student, with_function: bool) -> dict[str, Any]:
    """All that the recorder is told. A question's form holds no answer."""
    sheet: dict[str, Any] = {"forms": {}, "function": None, "inputs": [], "words": _words()}
    for question in record.questions(student):
        form = question.form
        if question.kind not in ("function", "written"):
            advice = say("The answer should be {form}.", form=wanted(form))
            sheet["forms"][question.name] = form | {"advice": advice}
        elif question.kind == "function" and with_function:
            sheet["function"] = form | {"call": example_call(form), "gives": short(form["gives"])}
            sheet["inputs"] = question.inputs
    return sheet


def _words() -> dict[str, str]:
    blanks = {name: f"{{{name}}}" for name in ("names", "name", "call", "gave", "gives", "own")}
    return {
        "opening": say("Recorded for marking. This does not say whether an answer is right."),
        "lacking": say(
            "No value yet: {names}. If you have typed one, it counts. If code gives it, run that.",
            **blanks,
        ),
        "no function": say(
            "{name} is not written yet, or its cell has not been run, or a blank copy was run "
            "after it.",
            **blanks,
        ),
        "dtlab": "{name}: " + str(slip_named("uses_dtlab")),
        "results": say(
            "{call} gave {gave}, and should give {gives}.\nOn your own inputs, it gave: {own}",
            **blanks,
        ),
        "closing": say(
            "Code that you change or delete after this is not recorded: restart, and run all again."
        ),
    }


def _keys_record(record: Record, student: Student, cells: list[NotebookNode]) -> str:
    """A key comes ready run, so that a trial on the keys needs no sandbox."""
    code = [cell.source for cell in cells if cell.id in record.points and cell.cell_type == "code"]
    names = {"In": code}
    with redirect_stdout(io.StringIO()) as printed:
        for source in code:
            with suppress(Exception):  # the trial will show the teacher
                exec(source, names)
        recorder.record(names, _sheet(record, student, with_function=True))
    return printed.getvalue()


def as_file(cells: list[NotebookNode], about: Mapping[str, object]) -> bytes:
    made = new_notebook(cells=cells, metadata={"kernelspec": KERNEL, "dtlab": about})
    return (nbformat.writes(made) + "\n").encode("utf-8", errors="replace")


def as_markdown(blocks: list[Block]) -> str:
    """HTML on one line, so that Markdown leaves alone a category such as *a* or $5-$9."""
    html = Page(blocks).to_html().replace("\n", "&#10;").replace(">&#10;<", "><")
    return html.replace("$", "&#36;").replace("\\", "&#92;").replace("`", "&#96;")


def _text(id: str, blocks: list[Block], title: str = "") -> NotebookNode:
    return new_markdown_cell(title + as_markdown(blocks), id=id, metadata={"editable": False})


def _opening(record: Record, student: Student, is_key: bool) -> NotebookNode:
    title = say("Key: {title}", title=record.title) if is_key else record.title
    rules = say(
        "This problem is yours alone. Work it by hand, and replace each ... with your answer. "
        "Arithmetic, such as 5/14 or q1 - q2, is accepted, and so is your own code. "
        "At the end, run the last cell and save: code counts only once that has recorded it."
    )
    blocks = [addressed(record, student), Paragraph(rules), Paragraph(precision(student.questions))]
    return _text("title", blocks, f"# {title}\n\n")


def _how_to_type_a_tree() -> str:
    return say(
        'Type it as nested dictionaries, such as {{"sky": {{"rain": "no", "sun": {{"age": '
        '{{"<= 2.5": "yes", "> 2.5": "no"}}}}}}}}. A branch for all but one value is "!= rain".'
    )


def _table_code(table: Columns) -> str:
    n = len(next(iter(table.values())))
    columns = [f"    {name!r}: {values!r}," for name, values in as_plain(table).items()]
    note = say("The same table for Python, in case you want it.")
    closing = f"}}, index=range(1, {n + 1}))"
    return "\n".join(
        [f"# {note}", "import pandas as pd", "", "table = pd.DataFrame({", *columns, closing]
    )


def _answer_code(question: Question, filled: bool) -> str:
    if question.kind == "function":
        stub = f"def {question.form['name']}({', '.join(question.form['parameters'])}):\n    ..."
        return question.right[0].rstrip() if filled else stub
    answer = as_code(question.right[0]) if filled else "..."
    return f"{question.name} = {answer}  # {printable(wanted(question.form))}"


def _key_blocks(question: Question, working: Working) -> list[Block]:
    blocks = solution(question, working)
    if len(question.right) > 1:
        blocks.insert(0, Paragraph(say("Accepted: {answer}", answer=right_answer(question))))
    return [Fold(say("Worked solution"), blocks, open=True)] if blocks else []


def _closing(line: str) -> list[NotebookNode]:
    advice = say(
        "Restart the kernel, run all cells, and then save. The cell below records your answers, "
        "and what it shows is what is marked. Do not clear its output."
    )
    code = f"# {say('Record my answers')}\n{line}"
    return [
        _text("hand-in", [Heading(say("Before you hand in")), Paragraph(advice)]),
        new_code_cell(code, id="check", metadata=FOLDED),
    ]
