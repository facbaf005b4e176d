"""What every explorer shares: controls over a view that redraws, with errors shown in place."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as ui
import pandas as pd

from ..data import memory
from ..render.images import save_image
from ..render.page import TONES, Block, Page, Paragraph
from ..render.shell import script_in_widget
from ..wording import DtlabError, label, refusal, say, without_hints
from .pictures import fitted, save_picture, trees_in

WHOLE_LABEL = {"description_width": "initial"}
PROBLEM = f"padding:6px 10px;border-left:4px solid {TONES['wrong']}"


class Explorer:
    """A subclass makes its controls, says what to show in `view`, and calls `open`."""

    def __init__(self) -> None:
        self.controls: dict[str, ui.Widget] = {}
        self._page = Page([])
        self._screen = ui.HTML(layout={"flex": "1 1 300px", "min_width": "0"}).add_class(
            "dtlab-screen"
        )
        self._problem = ui.HTML()
        self._news = ui.HTML()
        self._busy = False
        self._remembered_as: str | None = None
        self.after_move: Callable[[], None] = self._remember  # Upload keeps what it has opened

    def view(self) -> Sequence[Block]:
        raise NotImplementedError

    def open(self, *rows: Iterable[ui.Widget], beside: ui.Widget | None = None) -> None:
        """Lay out rows of controls over the view. A mistake in the first view is raised."""
        with self.quietly():
            self._redraw()
        if hasattr(self, "tree"):
            *first, last = rows or [[]]
            rows = (*first, [*last, self.button("save", say("Save the tree"), self._save)])
        lines = [wrapping(row) for row in rows]
        body = wrapping([beside, self._screen] if beside else [self._screen], align="flex-start")
        self.widget = ui.VBox([*lines, self._problem, self._news, body, _style_and_keys()])
        self.widget.add_class("dtlab-explorer").add_class(f"dtlab-{type(self).__name__}")

    def act(self, action: Callable[[], object] | None = None) -> None:
        """Do something and redraw. Jupyter would swallow an exception, so show it here."""
        if self._busy:
            return
        with self.quietly():
            try:
                self._news.value = ""
                if action:
                    action()
                self._redraw()
                self.after_move()
                self._problem.value = ""
            except Exception as error:
                kind = "" if isinstance(error, DtlabError) else f"{type(error).__name__}: "
                words = escape(f"{kind}{error}")
                self._problem.value = f'<div role="alert" style="{PROBLEM}">{words}</div>'

    def moves(self) -> list[Any]:
        """What the student has made here, as plain data that `replay` takes."""
        return []

    def replay(self, moves: list[Any]) -> None:
        raise NotImplementedError

    def recall(self, name: str | None, table: pd.DataFrame | None = None) -> None:
        """Take up work that was kept under this name, for this very table, and go on keeping it."""
        if name is None or memory.is_off():
            return
        cells = "" if table is None else table.to_csv(lineterminator="\n")
        self._remembered_as = f"{name} {type(self).__name__} {memory.fingerprint(cells)}"
        if moves := memory.recall("explorers").get(self._remembered_as):
            self.tell(say("Your earlier work is back. Press Reset to start afresh."))
            try:
                self.replay(moves)
            except (DtlabError, LookupError, TypeError, ValueError):
                self.tell(say("Some of your earlier work does not fit these settings."))

    def _remember(self) -> None:
        """A notebook holds the picture from when its cell was run, so the newest is kept too."""
        if self._remembered_as:
            memory.keep("explorers", self._remembered_as, self.moves())
            memory.keep("stills", self._remembered_as, self._still_output())

    def tell(self, words: str) -> None:
        """A line under the controls, until the next move."""
        self._news.value = f'<div role="status">{escape(words)}</div>'

    def save_image(self, path: str | Path) -> None:
        """Write the whole tree, as it is now, to a .png, .svg or .pdf file."""
        save_image(self._tree_to_save(), path, max_leaves=None)

    def _save(self) -> None:
        """The picture on the screen. Of several, that of `.tree`."""
        tree, shown = self._tree_to_save(), list(trees_in(self._page.blocks))
        pictures = [picture for picture in shown if picture.tree is tree] or shown or [fitted(tree)]
        self.tell(say("Saved as {file}, beside this notebook.", file=save_picture(pictures[0])))

    def _tree_to_save(self) -> Any:
        if (tree := getattr(self, "tree", None)) is None:
            raise refusal("There is no tree here to save.")
        return tree

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Set controls without each one causing a redraw."""
        was, self._busy = self._busy, True
        try:
            yield
        finally:
            self._busy = was

    def watch(
        self, name: str, control: ui.Widget, action: Callable[[], object] | None = None
    ) -> ui.Widget:
        control.observe(lambda _: self.act(action), "value")
        self.controls[name] = control
        return control

    def slider(
        self,
        name: str,
        text: str,
        value: float,
        span: tuple[float, float],
        step: float = 1,
        **more: Any,
    ) -> ui.Widget:
        whole = all(isinstance(number, int) for number in (value, *span, step))
        action = more.pop("action", None)
        control = (ui.IntSlider if whole else ui.FloatSlider)(
            value, min=span[0], max=span[1], step=step, description=text, style=WHOLE_LABEL, **more
        )
        control.layout.width, control.tooltip = "330px", text
        if not whole:
            control.readout_format = f".{max(0, math.ceil(-math.log10(step) - 1e-9))}f"
        return self.watch(name, control, action)

    def ladder(self, name: str, text: str, pairs: Sequence[tuple[str, Any]]) -> ui.Widget:
        """A slider over a list of (words, value) pairs."""
        control = ui.SelectionSlider(options=pairs, description=text, style=WHOLE_LABEL)
        control.layout.width = "330px"
        return self.watch(name, control)

    def menu(
        self,
        name: str,
        text: str,
        options: Iterable[Any],
        action: Callable[[], object] | None = None,
    ) -> ui.Widget:
        """Options are values, or (words, value) pairs."""
        pairs = [o if isinstance(o, tuple) else (label(o), o) for o in options]
        layout = {"width": "auto", "max_width": "440px", "margin": "2px 12px 2px 2px"}
        control = ui.Dropdown(options=pairs, description=text, style=WHOLE_LABEL, layout=layout)
        return self.watch(name, control, action)

    def tick(self, name: str, text: str, value: bool = False) -> ui.Widget:
        control = ui.Checkbox(value, description=text, indent=False, layout={"width": "auto"})
        control.layout.margin = "2px 16px 2px 2px"
        return self.watch(name, control)

    def button(
        self, name: str, text: str, action: Callable[[], object], main: bool = False
    ) -> ui.Widget:
        control = ui.Button(description=text, layout={"width": "auto"})
        control.button_style = "primary" if main else ""
        control.add_class("-".join(["dtlab", *name.split()]))  # a class's name has no spaces
        control.on_click(lambda _: self.act(action))
        self.controls[name] = control
        return control

    @property
    def html(self) -> str:
        return self._screen.value

    @property
    def problem(self) -> str:
        return self._problem.value

    def _redraw(self) -> None:
        with without_hints():
            page = Page(self.view())
        self._screen.value = page.to_html()
        self._page = page

    def __repr__(self) -> str:
        return repr(self._page)

    def _still(self) -> Sequence[Block]:
        """What a notebook shows before it is run."""
        return self._page.blocks

    def _control_names(self) -> list[str]:
        names = (getattr(control, "description", "") for control in self.controls.values())
        return list(dict.fromkeys(filter(None, names)))

    def _still_output(self) -> dict[str, str]:
        """For readers with no kernel. It is also what nbval compares."""
        names = " · ".join(self._control_names())
        note = Paragraph(say("▶ Run this cell for its controls: {names}", names=names))
        still = Page([note, *self._still()])
        return {"text/plain": repr(still), "text/html": still.to_html()}

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        about = {"role": "explorer", "controls": self._control_names()}  # for the exported site
        if self._remembered_as:
            about["kept"] = self._remembered_as  # for the server, to find the newest picture
        return {**self.widget._repr_mimebundle_(), **self._still_output()}, {"dtlab": about}


def _style_and_keys() -> ui.Widget:
    style = Path(__file__).with_name("explorer.css").read_text(encoding="utf-8")
    script = script_in_widget(Path(__file__).with_name("keys.js"))
    return ui.HTML(f"<style>{style}</style>{script}", layout={"display": "none"})


def wrapping(controls: Iterable[ui.Widget], align: str = "center") -> ui.Widget:
    return ui.Box(list(controls), layout={"flex_flow": "row wrap", "align_items": align})


def close_widgets(widget: ui.Widget) -> None:
    """Widgets live until they are closed, and so do their layouts and styles."""
    for child in getattr(widget, "children", ()):
        close_widgets(child)
    for part in (widget.layout, getattr(widget, "style", None), widget):
        if part is not None:
            part.close()


def slider_range(values: Iterable[float], room: float = 0.1) -> tuple[tuple[float, float], float]:
    """Round ends that hold the values with some room, and a round step."""
    numbers = [float(value) for value in values]
    low, high = min(numbers), max(numbers)
    width = high - low or abs(high) or 1.0
    digits = 1 - math.floor(math.log10(width / 2))
    step = 10.0**-digits
    start = max(low - room * width, 0) if low >= 0 else low - room * width
    ends = math.floor(start / step + 1e-9), math.ceil((high + room * width) / step - 1e-9)
    return (round(ends[0] * step, digits), round(ends[1] * step, digits)), step


def offer(menu: ui.Dropdown, pairs: Sequence[tuple[str, Any]], value: Any = None) -> None:
    """Change a menu's options, keeping its choice (or taking `value`) where that is on offer."""
    wanted = menu.value if value is None else value
    if list(menu.options) != list(pairs):
        menu.options = list(pairs)
    values = [option for _, option in pairs]
    menu.index = (values.index(wanted) if wanted in values else 0) if values else None
