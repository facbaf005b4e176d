"""The last cell of a homework notebook: what will marking read? It does not know the answers."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from ..exercises.calls import attempt
from ..exercises.forms import BadForm, Form, as_code, tidy
from ..exercises.judging import Mark
from ..render.page import Page, Paragraph, Table, Verdict
from ..wording import listing, refusal, say, speaking
from .marking.answers import Work, Written, read_work
from .marking.collecting import read_notebook
from .marking.marks import established, mark_unread, mark_unrun, on_example, remark
from .marking.process import RunLimits, Task, run_steps
from .marking.program import steps_of
from .marking.statements import Typed
from .record import NO_FUNCTION, NOTEBOOK_VERSION

Line = tuple[bool, str]  # is it ready, and what marking will make of it
OWN_PATH = ("__session__", "__vsc_ipynb_file__")  # as JupyterLab and VS Code tell it


@dataclass(frozen=True, repr=False, eq=False)
class FormCheck(Page):
    ready: bool


def check_homework(names: Mapping[str, Any], sheet: Mapping[str, Any]) -> FormCheck:
    """Check the form of a homework notebook's answers. `dtlab assign` writes this call."""
    with speaking(sheet.get("lang", "en")):
        if sheet["version"] > NOTEBOOK_VERSION:
            raise refusal("This homework was made by a newer dtlab. Upgrade dtlab to check it.")
        history = [cell for cell in names.get("In", ()) if cell]
        path, typed = _saved(names, sheet.get("ticket"), history) or (None, Typed(history))
        work = _as_marked(typed, names, sheet["forms"])
        lines = {
            name: _function(work.function, form)
            if form["kind"] == "function"
            else _answer(work.answers.get(name), form, names.get(name, ...) if path else ...)
            for name, form in sheet["forms"].items()
        }
        rows = [[name, "✓" if good else "✗", news] for name, (good, news) in lines.items()]
        table = Table([say("no."), "", say("what will be marked")], rows)
        unready = [name for name, (good, _) in lines.items() if not good]
        return FormCheck([Paragraph(_source(path)), table, Verdict(_verdict(unready))], not unready)


def _saved(
    names: Mapping[str, Any], ticket: str | None, history: list[str]
) -> tuple[Path, Typed] | None:
    """This notebook as it was last saved. Only the file knows the order of the page."""

    def holding_the_ticket(paths: list[Path]) -> Iterator[tuple[Path, Typed]]:
        for path in paths:
            with suppress(OSError):
                file = read_notebook(path.name, path.read_bytes())
                if file.typed and ticket in file.tickets:
                    yield path, file.typed

    def likeness(found: tuple[Path, Typed]) -> tuple[int, float]:
        return sum(cell.strip() in run for cell in found[1].code), found[0].stat().st_mtime

    run = {cell.strip() for cell in history}
    told = [Path(names[name]) for name in OWN_PATH if name in names]
    own = next(holding_the_ticket(told), None)  # after a renaming, it is no longer there
    return own or max(holding_the_ticket([*Path().glob("*.ipynb")]), key=likeness, default=None)


def _as_marked(typed: Typed, names: Mapping[str, Any], forms: Mapping[str, Form]) -> Work:
    form = next((form for form in forms.values() if form["kind"] == "function"), NO_FUNCTION)
    if not typed.code:  # not in a notebook at all
        given = {
            name: Written("", names[name]) for name in forms if names.get(name, ...) is not ...
        }
        if callable(function := names.get(form["name"])):
            return Work(given, {"example": attempt(function, form["example"])})
        return Work(given, {"stopped": "blank"})
    steps, task = steps_of(typed), Task(form, form is not NO_FUNCTION, [], RunLimits())
    run = run_steps([step for step in steps if step.needed], task, Event())
    return read_work(typed, steps, form, run)


def _answer(written: Written | None, form: Form, on_screen: object) -> Line:
    if written is None or (form["kind"] == "written" and not written.text):
        return _blank()
    if form["kind"] == "written":
        return True, say("{n} characters, for your teacher to read", n=len(written.text))
    value = established(written, form)
    if value is None or (written.trouble and written.value is not None):
        return _not_ready(mark_unread(written))
    try:
        marked = as_code(tidy(value, form))
    except BadForm as fault:
        return False, str(fault)
    with suppress(BadForm):
        if (shown := as_code(tidy(on_screen, form))) != marked:
            return False, say(
                "{marked}, although it is {shown} here. "
                "Run its cell, save, and check the order of the page.",
                marked=marked,
                shown=shown,
            )
    return True, marked


def _function(outcome: Mapping[str, Any], form: Form) -> Line:
    if why := outcome.get("stopped") or outcome.get("doubt"):
        return _blank() if why == "blank" else _not_ready(mark_unrun(why))
    return on_example(form, outcome["example"])


def _blank() -> Line:
    return False, say("No answer yet. Fill in its cell, run it, and save.")


def _not_ready(mark: Mark) -> Line:
    return False, remark(mark)[1]


def _source(path: Path | None) -> str:
    if path:
        return say("Read from the saved {file}, top to bottom, as marking will.", file=path.name)
    return say(
        "The saved notebook was not found, so this follows the order in which you ran the cells. "
        "Marking goes from top to bottom: to see that, restart the kernel and run all cells."
    )


def _verdict(unready: list[str]) -> str:
    if unready:
        return say(
            "Look again at {questions}. Then save, and run this again.", questions=listing(unready)
        )
    return say(
        "Every answer can be read. This does not say whether it is right. "
        "Save the notebook, then hand it in."
    )
