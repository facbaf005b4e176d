"""Keep a result out of sight until the reader has guessed it."""

from collections import Counter
from dataclasses import dataclass
from html import escape
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.tree import Tree
from ..data import memory
from ..wording import refusal, say
from .page import RULE, Page, Paragraph
from .shell import script_in_widget
from .show import show
from .svg import draw

# The paragraph that discusses the result is folded in the next cell, and opens with it.
OPEN_NEXT = (
    "this.closest('.jp-Cell, .cell')?.nextElementSibling"
    "?.querySelector('.after-guess')?.toggleAttribute('open', this.open)"
)

_shown: Counter[str] = Counter()  # how many guesses each run of a cell has shown


@dataclass(frozen=True, repr=False)
class Guess:
    result: Any

    def _repr_html_(self) -> str:
        """What a notebook stores. Its box is shut, since only Python can keep a guess."""
        return (
            f'<div class="guess" style="padding:6px 10px;border:{RULE};border-radius:6px">'
            f'<label>{escape(say("Your guess:"))} <input size="20" disabled> '
            f"<small>{escape(say('Run this cell to type in the box.'))}</small></label>"
            f"{self._answer()}</div>"
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        import ipywidgets as ui  # which is slow to import

        box = ui.Text(description=say("Your guess:"), style={"description_width": "initial"})
        if name := _name_of_this_guess():
            box.value = str(memory.recall("guesses").get(name, ""))
            box.observe(lambda _: memory.keep("guesses", name, box.value), "value")
        answer = ui.HTML(self._answer() + script_in_widget(Path(__file__).with_suffix(".js")))
        frame = ui.VBox([box, answer], layout={"border": RULE, "padding": "6px 10px"})
        return frame.add_class("guess")._repr_mimebundle_() | {"text/plain": repr(self)}

    def _answer(self) -> str:
        shown = draw(self.result) if isinstance(self.result, Tree) else self.result
        return (
            f'<details ontoggle="{OPEN_NEXT}"><summary style="cursor:pointer;margin-top:4px">'
            f"{escape(say('Show the answer'))}</summary>{shown._repr_html_()}</details>"
        )

    def __repr__(self) -> str:
        return repr(self.result)


def guess_name(cell_id: str, place: int) -> str:
    """What a cell's first, second, … guess is kept under. It outlasts a change to the code."""
    return f"{cell_id} {place}"


def _name_of_this_guess() -> str | None:
    """None if the front end does not say which cell it is running."""
    from IPython.core.getipython import get_ipython

    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    if not (cell_id := request.get("metadata", {}).get("cellId")):
        return None
    _shown[run := request["header"]["msg_id"]] += 1
    return guess_name(cell_id, _shown[run])


def after_guess(thing: Any, **options: Any) -> Guess:
    """Fold a table, a tree, some working, a number or lines of text under a box for a guess.

    options: those of `show`, for a table.
    """
    if isinstance(thing, str | Real | list):
        lines = thing if isinstance(thing, list) else [thing]
        thing = Page([Paragraph(str(line)) for line in lines])
    elif isinstance(thing, dict | pd.Series | pd.DataFrame):
        thing = show(thing, **options)
    elif not isinstance(thing, Tree) and not hasattr(thing, "_repr_html_"):
        raise refusal("after_guess takes a table, a tree, a number or text, not a figure.")
    return Guess(thing)
