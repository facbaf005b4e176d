"""Bring your own table, then open any explorer on it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import ipywidgets as ui
import pandas as pd

from ..core.algorithms import c45, regression_tree
from ..core.tables import Name, as_names
from ..core.tree import Tree
from ..data.bundled import load
from ..data.reading import brief, read
from ..data.reading.options import Options
from ..data.reading.roles import with_target
from ..data.reading.workbook import sheet_names
from ..render.page import Beside, Block, Fold, Paragraph, Verdict
from ..render.svg import draw
from ..wording import DtlabError, label, language, n_rows, refusal, say
from .base import WHOLE_LABEL, Explorer, close_widgets, offer, wrapping
from .choices import algorithms_for, counting, explorers_for
from .editing import EditData, Editor
from .edits import Edit, edited
from .pieces import builder_for, numeric_columns, some_rows

LISTS = ("as_text", "missing", "drop", "keep")
OF_THE_FORM = ("sheet", "header", "encoding", "separator", "decimal")


class Upload(Explorer):
    """Choose a file or paste a table, confirm its columns, and open an explorer on it.

    Read back `.table`, `.explorer` and `.tree`. Any `options` are those of `read_table`.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__()
        options = {"for_tree": True, **options, "quiet": True}
        options |= {
            n: as_names(options[n]) for n in LISTS if options.get(n, True) not in (True, False)
        }
        self._options = Options(**options, controls=self._control_for)
        self._source: bytes | str | None = None
        self._found: pd.DataFrame | None = None
        self._typed = pd.DataFrame()  # every column, as it is in the file
        self._notes: list[str] = []
        self._kinds: list[ui.Dropdown] = []  # by place, since another encoding changes the names
        self._edits: list[Edit] = []
        self._set_apart: list[Edit] = []
        self._target: Name = None
        self.explorer: Explorer | None = None
        self._name, self._columns, self._slot = ui.Label(), wrapping([]), ui.VBox()
        chooser = ui.FileUpload(description=say("Choose a file"), layout={"width": "auto"})
        paste = ui.Textarea(placeholder=say("… or paste cells here, with their header"), rows=2)
        self.controls["text"] = paste
        source = [
            self.watch("file", chooser, self._take_file),
            paste,
            self.button("read", say("Read the text"), lambda: self._take(paste.value, "")),
            self._name,
        ]
        use = [
            self.menu("target", say("target"), [], self._suggest),
            self.menu("algorithm", say("algorithm"), [], self._follow),
            self.menu("explorer", say("explorer"), [], self._follow),
            self.button("open", say("Open"), self._open, main=True),
        ]
        self.open(source, self._form(), [self._columns], use)
        self.widget.children += (self._slot,)
        self.controls.pop("save").layout.display = "none"  # the explorer that is open has its own

    def _form(self) -> list[ui.Widget]:
        infer = (say("infer"), "")
        marks = [infer, ",", ";", (say("tab"), "\t"), (say("space"), " "), "|"]
        encodings = [infer, "utf-8", ("gbk", "gb18030"), ("big5", "cp950"), "cp1252"]
        menus = {
            "sheet": (say("sheet"), [infer]),
            "header": (say("header line"), [infer, (say("none"), 0), *range(1, 21)]),
            "encoding": (say("encoding"), encodings),
            "separator": (say("separator"), marks),
            "decimal": (say("decimal mark"), [infer, ("1.5", "."), ("1,5", ",")]),
        }
        words = ui.Text(
            description=say("missing words"), style=WHOLE_LABEL, continuous_update=False
        )
        form = [self.menu(name, *menus[name], self._read) for name in OF_THE_FORM]
        return [*form, self.watch("missing", words, self._read)]

    def _control_for(self, option: str, value: object) -> str:
        """What the reader's advice comes to here."""
        kinds = {"as_text": say("categories"), "drop": say("leave out"), "keep": say("use it")}
        kinds["weights"] = say("counts of rows")
        menu = value if option in kinds else self.controls[option].description
        return say("“{choice}” in the menu “{menu}”", choice=kinds.get(option, value), menu=menu)

    @property
    def table(self) -> pd.DataFrame:
        """The table as confirmed and edited, with the target last."""
        return self._confirmed(self._current_edits())[0]

    @property
    def tree(self) -> Tree | None:
        """That of the explorer that is open."""
        return getattr(self.explorer, "tree", None)

    def _take_file(self) -> None:
        for file in self.controls["file"].value:
            self._take(bytes(file["content"]), file["name"])

    def _take(self, source: bytes | str, name: str) -> None:
        """A new table. Nothing of the last one stays, even if this one is refused."""
        self._shut()
        self._source, self._name.value, self._edits = source, name, []
        self._offer_columns(pd.DataFrame())
        self._found = None
        sheets = sheet_names(source) if isinstance(source, bytes) else []
        offer(self.controls["sheet"], [(say("infer"), ""), *((s, s) for s in sheets)], "")
        self._read()

    def _read(self) -> None:
        """Read the same source with the settings as they are now, keeping every choice."""
        if self._source is None:
            return
        was_open, self._found = self._shut(), None
        form = {n: value for n in OF_THE_FORM if (value := self.controls[n].value) != ""}
        words = self.controls["missing"].value.replace("，", ",").split(",")
        missing = (*self._options.missing, *filter(None, map(str.strip, words)))
        options = replace(self._options, **form, missing=missing)
        # The columns' menus come first, since a refusal may advise one of them.
        self._offer_columns(read(self._source, replace(options, as_text=True, target=None))[0])
        chosen = {name: menu.value for name, menu in zip(self._typed, self._kinds, strict=True)}
        named = {
            kind: tuple(n for n in chosen if chosen[n] == kind)
            for kind in ("text", "keep", "drop", "weights")
        }
        as_text = options.as_text is True or (*(options.as_text or ()), *named["text"])
        options = replace(options, as_text=as_text, keep=(*options.keep, *named["keep"]))
        options = replace(options, drop=(*options.drop, *named["drop"]))
        options = replace(options, weights=next(iter(named["weights"]), None))
        self._found, self._notes = read(self._source, options, keep_unanswered=True)
        self._describe_columns(self._found)
        self._suggest(reopen=was_open)

    def _offer_columns(self, typed: pd.DataFrame) -> None:
        old, kinds = self._typed, [menu.value for menu in self._kinds]
        for name in old:
            close_widgets(self.controls.pop(f"kind of {name}"))
        if old.shape == typed.shape:  # the same cells, perhaps spelled anew
            before, after = ([*table.columns, *table.to_numpy().flat] for table in (old, typed))
            respelled = dict(zip(before, after, strict=True))
        else:
            respelled = {}
        self._edits = [
            [action, *(respelled.get(w, w) for w in rest)] for action, *rest in self._edits
        ]
        chosen = {respelled.get(name, name): kind for name, kind in zip(old, kinds, strict=True)}
        target = self.controls["target"].value if len(old.columns) else self._options.target
        self._typed, self._kinds, self._target = typed, [], respelled.get(target, target)
        for name in typed:
            options = [(say("infer"), ""), (say("categories"), "text"), (say("leave out"), "drop")]
            options += [(say("use it"), "keep"), (say("counts of rows"), "weights")]
            self._kinds.append(self.menu(f"kind of {name}", label(name), options, self._read))
            offer(self._kinds[-1], options, chosen.get(name, ""))
        self._columns.children = self._kinds
        wanted = self._target if self._target in typed else next(reversed(typed.columns), None)
        offer(self.controls["target"], [(label(name), name) for name in typed], wanted)

    def _describe_columns(self, found: pd.DataFrame) -> None:
        weights = found.attrs.get("weights")
        kinds = dict.fromkeys(found, say("categories"))
        kinds |= dict.fromkeys(numeric_columns(found), say("numbers"))
        kinds |= dict.fromkeys(found.attrs.get("dates", ()), say("dates"))
        kinds[weights] = say("counts of rows")
        for name, menu in zip(self._typed, self._kinds, strict=True):
            if not menu.value:
                words = say("{kind} (inferred)", kind=kinds.get(name, say("not used")))
                offer(menu, [(words, ""), *menu.options[1:]])
        names = [name for name in found if name != weights]
        target = self._target if self._target in names else names[-1]
        offer(self.controls["target"], [(label(name), name) for name in names], target)

    def _suggest(self, reopen: bool = False) -> None:
        reopen = self._shut() or reopen
        if self._found is not None:
            table, menu = self.table, self.controls["algorithm"]
            pairs = algorithms_for(table)
            # Numbers as the target call for another kind of tree than classes do.
            usable = menu.value in dict(pairs).values() and menu.value is not regression_tree
            offer(menu, pairs, menu.value if usable else builder_for(table, None, None))
            self._follow(reopen)

    def _follow(self, reopen: bool = False) -> None:
        """An open explorer always shows what the menus say."""
        names = explorers_for(self.table, self.controls["algorithm"].value)
        offer(self.controls["explorer"], [(name, name) for name in names])
        if self.explorer or reopen:
            self._open()

    def _current_edits(self) -> list[Edit]:
        """With those on columns that the open editor was not given."""
        if not isinstance(self.explorer, Editor):
            return self._edits
        return [*self._set_apart, *self.explorer.moves()]

    def _confirmed(self, edits: list[Edit]) -> tuple[pd.DataFrame, list[str]]:
        if self._found is None:
            raise refusal("Choose a file or paste a table first.")
        notes = list(self._notes)
        table = with_target(self._found, self.controls["target"].value, notes)
        numeric = numeric_columns(table)
        for edit in edits:
            with suppress(DtlabError):  # its column is left out, for now
                table = edited(table, edit, numeric)
        return table, notes

    def _shut(self) -> bool:
        """Says whether an explorer was open."""
        self._edits, closed = self._current_edits(), self.explorer
        if closed:
            close_widgets(closed.widget)
        self.explorer, self._slot.children = None, []
        return closed is not None

    def _open(self) -> None:
        self._shut()
        table, build = self.table, self.controls["algorithm"].value
        if build is None:
            raise refusal("No tree can be grown for this target. Choose another, or other kinds.")
        make = explorers_for(table, build)[self.controls["explorer"].value]
        build = counting(build, table)
        if make is EditData:  # it starts from the file's own table, so that Reset goes back to it
            table = self._confirmed([])[0]
            shown = [e for e in self._edits if len(e) < 3 or e[2] in map(label, table.columns)]
        else:
            shown = []
        self._set_apart = [edit for edit in self._edits if edit not in shown]
        opened = make(table, build)
        if shown:
            opened.act(lambda: opened.replay(shown))
        self.explorer, self._slot.children = opened, [opened.widget]

    def _still(self) -> Sequence[Block]:
        if self._found is not None:
            return super()._still()
        example = load("dragon_boat", language())
        note = Paragraph(say("For example, this table gives this tree."))
        return [note, Beside([some_rows(example), [draw(c45(example))]])]

    def act(self, action: Any = None) -> None:
        super().act(action)
        if self._found is None and not self._busy:  # a refused file must not show the last one
            self._redraw()

    def view(self) -> list[Block]:
        for name in ("target", "algorithm", "explorer", "open"):
            self.controls[name].disabled = self._found is None
        if self._found is None:
            return [Paragraph(say("No table yet. CSV, TSV, Excel and ARFF files are read."))]
        table, notes = self._confirmed(self._current_edits())
        if self.explorer:
            return (
                [Fold(say("Notes on the file"), [*map(Paragraph, brief(notes))])] if notes else []
            )
        news = say(
            "{rows}, predicting {target}. Check the kind of each column, then press Open.",
            rows=n_rows(len(table)),
            target=label(table.columns[-1]),
        )
        return [Verdict(news), *map(Paragraph, brief(notes)), *some_rows(table.head(5))]
