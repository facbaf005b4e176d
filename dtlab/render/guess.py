"""Keep a result out of sight until the reader has guessed it."""

from dataclasses import dataclass
from html import escape
from numbers import Real
from typing import Any

import pandas as pd

from ..core.tree import Tree
from ..wording import refusal, say
from .page import RULE, Page, Paragraph
from .show import show
from .svg import draw

# The paragraph that discusses the result is folded in the next cell, and opens with it.
OPEN_NEXT = (
    "this.closest('.jp-Cell, .cell')?.nextElementSibling"
    "?.querySelector('.after-guess')?.toggleAttribute('open', this.open)"
)
ON_ENTER = "if (event.key == 'Enter') this.parentNode.nextElementSibling.open = true"


@dataclass(frozen=True, repr=False)
class Guess:
    result: Any

    def _repr_html_(self) -> str:
        shown = draw(self.result) if isinstance(self.result, Tree) else self.result
        return (
            f'<div class="guess" style="padding:6px 10px;border:{RULE};border-radius:6px">'
            f'<label>{escape(say("Your guess:"))} <input size="20" onkeydown="{ON_ENTER}"></label>'
            f'<details ontoggle="{OPEN_NEXT}"><summary style="cursor:pointer;margin-top:4px">'
            f"{escape(say('Show the answer'))}</summary>{shown._repr_html_()}</details></div>"
        )

    def __repr__(self) -> str:
        return repr(self.result)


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
