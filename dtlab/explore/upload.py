"""Bring your own table, then open any explorer on it."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as ui
import pandas as pd

from ..core.algorithms import c45, cart, id3, regression_tree
from ..core.evaluate import split_table
from ..core.prune.ccp import ccp
from ..core.prune.pep import pep
from ..core.prune.rep import rep
from ..core.tables import Name, describe
from ..data.bundled import load
from ..data.reading import brief, read_table
from ..data.reading.roles import with_target
from ..render.page import Beside, Block, Paragraph, Verdict
from ..render.svg import draw
from ..wording import label, language, n_rows, refusal, say
from .alpha import SlideAlpha
from .ask import AskTheTree
from .base import Explorer, close_widgets, offer, wrapping
from .comparing import Compare
from .cuts import SlideTheCut
from .editing import EditData, TweakValues
from .growing import GrowByHand
from .pieces import Builder, builder_for, some_rows
from .random_column import RandomColumn
from .regions import Regions
from .stepping import StepThrough


def _first_number(table: pd.DataFrame) -> Name:
    for name, cells in table.items():
        if describe(cells, 0).numeric:
            return name
    raise refusal("Sliders need a numeric column, and this table has none.")


def _rep_steps(table: pd.DataFrame, build: Builder) -> Explorer:
    training, validation = split_table(table)
    return StepThrough(rep(build(training), validation))


def explorers() -> dict[str, Callable[[pd.DataFrame, Builder], Explorer]]:
    return {
        say("Step through growth"): lambda table, build: StepThrough(build(table)),
        say("Ask the tree"): lambda table, build: AskTheTree(build(table)),
        say("Edit the data"): EditData,
        say("Grow it yourself"): GrowByHand,
        say("Compare algorithms"): lambda table, _: Compare(table),
        say("Regions"): lambda table, _: Regions(table),
        say("Slide the cut"): lambda table, build: SlideTheCut(table, algorithm=build),
        say("Tweak the values"): lambda t, build: TweakValues(t, _first_number(t), algorithm=build),
        say("Add a random column"): lambda table, _: RandomColumn(table),
        say("Slide α"): lambda table, build: SlideAlpha(build(table)),
        say("Step through PEP"): lambda table, build: StepThrough(pep(build(table))),
        say("Step through CCP"): lambda table, build: StepThrough(ccp(build(table))),
        say("Step through REP"): _rep_steps,
    }


class Upload(Explorer):
    """Choose a file or paste a table, confirm its columns, and open an explorer on it.

    Read back `.table` and `.explorer`. Any `options` are passed on to `read_table`.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self._options, self._source = options, dict[str, Any]()
        self._found: pd.DataFrame | None = None
        self._kinds: dict[Name, ui.Dropdown] = {}
        self.explorer: Explorer | None = None
        chooser = ui.FileUpload(description=say("Choose a file"), layout={"width": "auto"})
        paste = ui.Textarea(placeholder=say("… or paste cells here, with their header"), rows=2)
        self.controls["text"] = paste
        infer = (say("infer"), "")
        source = [
            self.watch("file", chooser, self._take_file),
            paste,
            self.button("read", say("Read the text"), lambda: self._read(text=paste.value)),
        ]
        form = [
            self.menu(
                "encoding",
                say("encoding"),
                [infer, "utf-8", "gb18030", "big5", "cp1252"],
                self._read,
            ),
            self.menu(
                "decimal", say("decimal mark"), [infer, ("1.5", "."), ("1,5", ",")], self._read
            ),
        ]
        self._columns, self._slot = wrapping([]), ui.VBox()
        builders = [
            ("ID3", id3),
            ("C4.5", c45),
            ("CART", cart),
            (say("regression"), regression_tree),
        ]
        use = [
            self.menu("target", say("target"), [], self._suggest),
            self.menu("algorithm", say("algorithm"), builders),
            self.menu("explorer", say("explorer"), explorers()),
            self.button("open", say("Open"), self._open, main=True),
        ]
        self.open(source, form, [self._columns], use)
        self.widget.children += (self._slot,)

    @property
    def table(self) -> pd.DataFrame:
        """The table as confirmed, with the target last."""
        return self._confirmed()[0]

    def _take_file(self) -> None:
        for file in self.controls["file"].value:
            self._read(content=file["content"])

    def _read(self, **source: Any) -> None:
        self._source = source or self._source  # kept on failure, to try again with other settings
        if not self._source:
            return
        form = {name: v for name in ("encoding", "decimal") if (v := self.controls[name].value)}
        found = self._found = read_table(**{**self._source, **self._options, **form, "quiet": True})
        for name in self._kinds:
            close_widgets(self.controls.pop(f"kind of {name}"))
        self._kinds = {}
        for name, cells in found.items():
            kinds = [(say("categories"), "text"), (say("leave out"), "drop")]
            numbers = [(say("numbers"), "numbers")] if describe(cells, 0).numeric else []
            self._kinds[name] = self.menu(f"kind of {name}", label(name), numbers + kinds)
        self._columns.children = list(self._kinds.values())
        offer(self.controls["target"], [(label(n), n) for n in found.columns], found.columns[-1])
        self._suggest()

    def _suggest(self) -> None:
        self._shut()
        self.controls["algorithm"].value = builder_for(self.table, None, None)

    def _confirmed(self) -> tuple[pd.DataFrame, list[str]]:
        if self._found is None:
            raise refusal("Choose a file or paste a table first.")
        target, kinds = self.controls["target"].value, {n: m.value for n, m in self._kinds.items()}
        if kinds[target] == "drop":
            raise refusal("'{name}' is the target, so it cannot be left out.", name=target)
        as_text = [n for n in kinds if kinds[n] == "text" and describe(self._found[n], 0).numeric]
        table, notes = self._found.copy(), list(self._found.attrs["notes"])
        for name in as_text:
            table[name] = table[name].map(label, na_action="ignore")
        table = table.drop(columns=[name for name in kinds if kinds[name] == "drop"])
        return with_target(table, target, notes), notes

    def _shut(self) -> None:
        if self.explorer:
            close_widgets(self.explorer.widget)
        self.explorer, self._slot.children = None, []

    def _open(self) -> None:
        make = explorers()[self.controls["explorer"].value]
        opened = make(self.table, self.controls["algorithm"].value)
        self._shut()
        self.explorer, self._slot.children = opened, [opened.widget]

    def _still(self) -> Sequence[Block]:
        if self._found is not None:
            return super()._still()
        example = load("dragon_boat", language())
        note = Paragraph(say("For example, this table gives this tree."))
        return [note, Beside([some_rows(example), [draw(c45(example))]])]

    def view(self) -> list[Block]:
        if self._found is None:
            return [Paragraph(say("No table yet. CSV, TSV, xlsx and ARFF files are read."))]
        table, notes = self._confirmed()
        news = say(
            "{rows}, predicting {target}. Check the kind of each column, then press Open.",
            rows=n_rows(len(table)),
            target=label(table.columns[-1]),
        )
        preview = [] if self.explorer else some_rows(table.head(5))
        return [Verdict(news), *map(Paragraph, brief(notes)), *preview]
