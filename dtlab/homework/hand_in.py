"""The last cell of the notebooks that students hold from 0.1.0 and 0.2.0, which record nothing."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..exercises.forms import BadForm, Form, as_code, tidy
from ..render.page import Page, Table, Verdict
from ..wording import listing, say, speaking
from .marking.marks import on_example
from .recorder import plain, results_of


@dataclass(frozen=True, repr=False, eq=False)
class FormCheck(Page):
    ready: bool


def check_homework(names: Mapping[str, Any], sheet: Mapping[str, Any]) -> FormCheck:
    """Check the form of a homework notebook's answers. It does not know the right ones."""
    with speaking(sheet.get("lang", "en")):
        forms = {name: form for name, form in sheet["forms"].items() if form["kind"] != "written"}
        lines = {name: _line(names.get(f.get("name", name), ...), f) for name, f in forms.items()}
        rows = [[name, "✓" if good else "✗", news] for name, (good, news) in lines.items()]
        if unready := [name for name, (good, _) in lines.items() if not good]:
            verdict = say("Look again at {questions}.", questions=listing(unready))
        else:
            verdict = say(
                "Every answer can be read. This does not say whether it is right. "
                "Your code must also run from the top of the page down. Save, and hand in."
            )
        table = Table([say("no."), "", say("answer")], rows)
        return FormCheck([table, Verdict(verdict)], not unready)


def _line(value: Any, form: Form) -> tuple[bool, str]:
    if value is ...:
        return False, say("No answer yet. Fill in its cell, and run it.")
    if form["kind"] == "function":
        return on_example(form, results_of(value, form["example"], [])[0])
    with suppress(Exception):
        value = plain(value)
    try:
        return True, as_code(tidy(value, form))
    except BadForm as fault:
        return False, str(fault)
