"""The last cell of a homework notebook: can every answer be read? It does not know the answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..exercises.calls import attempt
from ..exercises.forms import BadForm, Form, as_code, tidy
from ..render.page import Page, Table, Verdict
from ..wording import listing, refusal, say, speaking
from .marking.answers import Written, read_answers
from .marking.marks import mark_unrun, on_example, remark
from .marking.program import extract
from .record import NOTEBOOK_VERSION


@dataclass(frozen=True, repr=False, eq=False)
class FormCheck(Page):
    ready: bool


def check_homework(names: Mapping[str, Any], sheet: Mapping[str, Any]) -> FormCheck:
    """Check the form of a homework notebook's answers. `dtlab assign` writes this call."""
    with speaking(sheet.get("lang", "en")):
        if sheet["version"] > NOTEBOOK_VERSION:
            raise refusal("This homework was made by a newer dtlab. Upgrade dtlab to check it.")
        # Jupyter keeps the cells that were run, so they can be read just as marking reads them.
        cells = [cell for cell in names.get("In", ()) if cell]
        written = read_answers(cells)
        rows, unready = [], []
        for name, form in sheet["forms"].items():
            if form["kind"] == "function":
                good, news = _function(names.get(form["name"]), form, cells)
            elif name in written or names.get(name, ...) is ...:
                good, news = _answer(written.get(name), form)
            else:
                good, news = _answer(Written("", names[name]), form)
            rows.append([name, "✓" if good else "✗", news])
            unready += [] if good else [name]
        if unready:
            verdict = say("Look again at {questions}.", questions=listing(unready))
        else:
            verdict = say(
                "Every answer can be read. This does not say whether it is right. "
                "Save the notebook, then hand it in."
            )
        table = Table([say("no."), "", say("what will be marked")], rows)
        return FormCheck([table, Verdict(verdict)], not unready)


def _answer(written: Written | None, form: Form) -> tuple[bool, str]:
    if written is None:
        return False, say("No answer yet. Fill in its cell and run it.")
    if not written.readable or written.doubtful:
        return False, say("Type the value itself: marking does not run code to get it.")
    try:
        return True, as_code(tidy(written.value, form))
    except BadForm as fault:
        return False, str(fault)


def _function(function: object, form: Form, cells: list[str]) -> tuple[bool, str]:
    # Only the latest definition counts here: the history also holds those that were edited away.
    latest = max((i for i, c in enumerate(cells) if f"def {form['name']}" in c), default=0)
    history = [c for i, c in enumerate(cells) if i >= latest or f"def {form['name']}" not in c]
    state = extract(history, form["name"]).state if cells else "ready"
    if state == "uses_dtlab":
        return False, remark(mark_unrun(state))[1]
    if state == "blank" or not callable(function):
        return _answer(None, form)
    return on_example(form, attempt(function, form["example"]))
