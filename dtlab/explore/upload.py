"""Bring your own table, then open any explorer on it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as ui
import pandas as pd

from ..core.algorithms import c45, regression_tree
from ..core.tables import Name, as_names
from ..core.tree import Tree
from ..data import memory
from ..data.bundled import load
from ..data.reading import brief, read
from ..data.reading.options import Options
from ..data.reading.roles import with_target
from ..data.reading.workbook import sheet_names, sheet_read
from ..render.page import Beside, Block, Fold, Paragraph, Verdict
from ..render.svg import draw
from ..wording import DtlabError, label, language, n_rows, refusal, say
from .base import WHOLE_LABEL, Explorer, close_widgets, offer, wrapping
from .choices import Opener, algorithms_for, counting, explorers_for
from .editing import EditData, Editor
from .edits import Edit, after_each, note_on_unfit
from .growing import GrowByHand
from .pieces import Builder, builder_for, numeric_columns, some_rows
from .sources import MOST_KEPT_MEGABYTES, Record, Records, Source, renamed, respelled, unpacked

LISTS = ("as_text", "missing", "drop", "keep")
OF_THE_FORM = ("sheet", "header", "encoding", "separator", "decimal")
OF_A_SHEET = ("header", "encoding", "separator", "decimal", "missing")
OF_THE_EXPLORER = (
    "algorithm",
    "explorer",
    "depth",
    "column",
)  # each may decide what the next offers
DEEPEST = 10


class Upload(Explorer):
    """Choose a file or paste a table, confirm its columns, and open an explorer on it.

    Read back `.table`, `.explorer` and `.tree`. Any `options` are those of `read_table`.
    remember: a name under which the file and its edits are kept in this folder. In a course's
        folder they are kept even without one.
    """

    def __init__(self, *, remember: str | None = None, **options: Any) -> None:
        super().__init__()
        if remember is None and memory.in_a_course():
            remember = f"course {memory.fingerprint(repr(options))}"  # other options, another file
        options = {"for_tree": True, **options, "quiet": True}
        options |= {
            n: as_names(options[n]) for n in LISTS if options.get(n, True) not in (True, False)
        }
        self._options = Options(**options, controls=self._control_for)
        self._records = Records(remember)
        self._source: Source | None = None
        self._sheet = ""  # the key of its record
        self._found: pd.DataFrame | None = None
        self._typed = pd.DataFrame()  # every column, as it is in the file
        self._notes: list[str] = []
        self._kinds: list[ui.Dropdown] = []  # by place, since another encoding changes the names
        self._edits: list[Edit] = []  # with rows counted from 1, whatever names them
        self._is_open = False  # also while a refusal leaves nothing to open the explorer on
        self._target: Name = None
        self.explorer: Explorer | None = None
        self._name, self._columns, self._slot = ui.Label(), wrapping([]), ui.VBox()
        chooser = ui.FileUpload(description=say("Choose a file"), layout={"width": "auto"})
        paste = ui.Textarea(placeholder=say("… or paste cells here, with their header"), rows=2)
        self.controls["text"] = paste
        source = [
            self.watch("file", chooser, self._take_file),
            paste,
            self.button("read", say("Read the text"), lambda: self._take(Source("", paste.value))),
            self._name,
            self.button("close", say("Close the table"), self._close),
        ]
        depths = [(say("no limit"), 0), *range(1, DEEPEST + 1)]
        use = [
            self.menu("target", say("target"), [], self._suggest),
            self.menu("algorithm", say("algorithm"), [], self._follow),
            self.menu("explorer", say("explorer"), [], self._follow),
            self.menu("depth", say("depth limit"), depths, self._follow),
            self.menu("column", say("column to slide"), [], self._follow),
            self.button("open", say("Open"), self._open, main=True),
        ]
        self.open(source, self._form(), [self._columns], use)
        self.widget.children += (self._slot,)
        self.controls.pop("save").layout.display = "none"  # the explorer that is open has its own
        self.recall(remember)

    def _form(self) -> list[ui.Widget]:
        infer = (say("infer"), "")
        marks = [infer, ",", ";", (say("tab"), "\t"), (say("space"), " "), "|"]
        encodings = [infer, "utf-8", ("gbk", "gb18030"), ("big5", "cp950"), "cp1252"]
        menus = {
            "header": (say("header line"), [infer, (say("none"), 0), *range(1, 21)]),
            "encoding": (say("encoding"), encodings),
            "separator": (say("separator"), marks),
            "decimal": (say("decimal mark"), [infer, ("1.5", "."), ("1,5", ",")]),
        }
        words = ui.Text(
            description=say("missing words"), style=WHOLE_LABEL, continuous_update=False
        )
        sheet = self.menu("sheet", say("sheet"), [infer], self._turn_to_sheet)
        form = [self.menu(name, *menus[name], self._read) for name in menus]
        return [sheet, *form, self.watch("missing", words, self._read)]

    def _control_for(self, option: str, value: object) -> str:
        """What the reader's advice comes to here."""
        kinds = {"as_text": say("categories"), "drop": say("leave out"), "keep": say("use it")}
        kinds["weights"] = say("counts of rows")
        menu = value if option in kinds else self.controls[option].description
        return say("“{choice}” in the menu “{menu}”", choice=kinds.get(option, value), menu=menu)

    @property
    def table(self) -> pd.DataFrame:
        """The table as confirmed and edited, with the target last."""
        return self._confirmed()[0]

    @property
    def tree(self) -> Tree | None:
        """That of the explorer that is open."""
        return getattr(self.explorer, "tree", None)

    def moves(self) -> list[Record]:
        """The file, and what is open on it. The work on its sheets is in the records."""
        if self._source is None:
            return []
        menus = {name: self.controls[name].label for name in OF_THE_EXPLORER}
        return [{"file": self._source.packed, "menus": menus, "open": self._is_open}]

    def replay(self, moves: list[Record]) -> None:
        (last,) = moves
        if source := unpacked(last["file"]):
            self.act(partial(self._take_up, source, last["menus"], last["open"]))
        else:
            name = last["file"]["name"] or say("the pasted table")
            self.tell(say("Bring {name} again, and your edits will be back.", name=name))

    def _take_up(self, source: Source, menus: dict[str, str], is_open: bool) -> None:
        self._take(source)
        if isinstance(source.content, str):
            self.controls["text"].value = source.content
        for name in OF_THE_EXPLORER:
            menu = self.controls[name]
            menu.value = dict(menu.options).get(menus[name], menu.value)
            self._follow()
        if is_open:
            self._open()
        self.tell(say("Your table is back, as you left it."))

    def _take_file(self) -> None:
        # Emptied, or the same file could not be chosen again after a paste.
        files, self.controls["file"].value = self.controls["file"].value, ()
        for file in files:
            self._take(Source(file["name"], bytes(file["content"])))

    def _take(self, source: Source) -> None:
        """A new table. Nothing of the last one stays, even if this one is refused."""
        self._close()
        self._source, self._name.value = source, source.name
        sheets = sheet_names(source.content) if isinstance(source.content, bytes) else []
        menu = self.controls["sheet"]
        pairs = [*menu.options, *((sheet, sheet) for sheet in sheets)]
        offer(menu, pairs, self._records[source.key].get("sheet"))
        self._turn_to_sheet()

    def _close(self) -> None:
        """The work on a file stays in the records, in case it is chosen again."""
        if self._source:  # or else what is set in the form is meant for the file to come
            self._leave_sheet()
        self._source, self._name.value, self._is_open = None, "", False
        offer(self.controls["sheet"], [(say("infer"), "")])
        self.controls["depth"].value = 0
        for name in ("algorithm", "column"):
            offer(self.controls[name], [])

    def _leave_sheet(self) -> None:
        self._shut()
        self._found, self._edits, self._sheet = None, [], ""
        self._make_menus(pd.DataFrame(), {}, None)
        for name in OF_A_SHEET:
            self.controls[name].value = ""

    def _turn_to_sheet(self) -> None:
        if self._source is None:
            return
        if self._sheet:
            self._leave_sheet()
        menu, content, title = self.controls["sheet"], self._source.content, ""
        self._records[self._source.key] = {"sheet": menu.value}
        if isinstance(content, bytes) and menu.options[1:]:
            title = menu.value or sheet_read(content, self._options)
        self._sheet = f"{self._source.key}/{title}"
        for name, value in self._records[self._sheet].items():
            self.controls[name].value = value
        self._read()

    def _read(self) -> None:
        """Read the same source with the settings as they are now, keeping every choice."""
        if self._source is None or not self._sheet:
            return
        self._shut()
        self._found = None
        self._records[self._sheet] = {name: self.controls[name].value for name in OF_A_SHEET}
        form = {n: value for n in OF_THE_FORM if (value := self.controls[n].value) != ""}
        words = self.controls["missing"].value.replace("，", ",").split(",")
        missing = (*self._options.missing, *filter(None, map(str.strip, words)))
        options = replace(self._options, **form, missing=missing)
        content = self._source.content
        # The columns' menus come first, since a refusal may advise one of them.
        self._offer_columns(read(content, replace(options, as_text=True, target=None))[0])
        chosen = self._work()["kinds"]
        named = {
            kind: tuple(n for n in chosen if chosen[n] == kind)
            for kind in ("text", "keep", "drop", "weights")
        }
        as_text = options.as_text is True or (*(options.as_text or ()), *named["text"])
        options = replace(options, as_text=as_text, keep=(*options.keep, *named["keep"]))
        options = replace(options, drop=(*options.drop, *named["drop"]))
        options = replace(options, weights=next(iter(named["weights"]), None))
        self._found, self._notes = read(content, options, keep_unanswered=True)
        self._describe_columns(self._found)
        self._suggest()

    def _key_of(self, typed: pd.DataFrame) -> str:
        """Another header line or separator makes another table of a sheet, with other rows."""
        return f"{self._sheet}/{len(typed)}x{len(typed.columns)}"

    def _work(self) -> Record:
        kinds = {name: menu.value for name, menu in zip(self._typed, self._kinds, strict=True)}
        target = self.controls["target"].value if kinds else self._options.target
        return {"kinds": kinds, "target": target, "edits": self._edits}

    def _offer_columns(self, typed: pd.DataFrame) -> None:
        work = self._work()
        if typed.shape == self._typed.shape:
            work = respelled(work, self._typed, typed)
        else:
            if self._edits:
                self.tell(say("These are other rows. Your edits come back with the old setting."))
            work = self._records[self._key_of(typed)] or {**work, "edits": []}
        self._edits = work["edits"]
        self._make_menus(typed, work["kinds"], work["target"])

    def _make_menus(self, typed: pd.DataFrame, chosen: dict[Name, str], target: Name) -> None:
        for name in self._typed:
            close_widgets(self.controls.pop(f"kind of {name}"))
        self._typed, self._kinds, self._target = typed, [], target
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

    def _suggest(self) -> None:
        self._shut()
        if self._found is not None:
            table, menu = self.table, self.controls["algorithm"]
            pairs = algorithms_for(table)
            # Numbers as the target call for another kind of tree than classes do.
            usable = menu.value in dict(pairs).values() and menu.value is not regression_tree
            offer(menu, pairs, menu.value if usable else builder_for(table, None, None))
            self._follow()

    def _follow(self) -> None:
        """An open explorer always shows what the menus say."""
        if self._found is None:
            return
        openers = explorers_for(self.table, self.controls["algorithm"].value)
        offer(self.controls["explorer"], [(name, name) for name in openers])
        opener = openers[self.controls["explorer"].value]
        if opener.columns:
            offer(self.controls["column"], [(label(name), name) for name in opener.columns])
        self.controls["column"].layout.display = None if opener.columns else "none"
        self.controls["depth"].layout.display = None if opener.takes_depth else "none"
        if self._is_open:
            self._open()

    def _as_read(self) -> tuple[pd.DataFrame, list[Edit], list[str]]:
        """The table before any edit, the edits as its rows are named, and the notes on it."""
        if self._found is None:
            raise refusal("Choose a file or paste a table first.")
        notes = list(self._notes)
        table = with_target(self._found, self.controls["target"].value, notes)
        return table, renamed(self._edits, self._typed.index, self._found.index), notes

    def _confirmed(self) -> tuple[pd.DataFrame, int]:
        """The edited table, and how many edits do not fit it."""
        table, edits, _ = self._as_read()
        tables = after_each(table, edits, numeric_columns(table), _check_answered)
        return [table, *tables.values()][-1], len(edits) - len(tables)

    def _shut(self) -> None:
        if self.explorer:
            close_widgets(self.explorer.widget)
        self.explorer, self._slot.children = None, []

    def _open(self) -> None:
        self._shut()
        table, build = self.table, self.controls["algorithm"].value
        self._is_open = True
        if build is None:
            raise refusal("No tree can be grown for this target. Choose another, or other kinds.")
        opener = explorers_for(table, build)[self.controls["explorer"].value]
        build = counting(build, table)
        if opener.takes_depth and (depth := self.controls["depth"].value):
            build = partial(build, max_depth=depth)
        self.explorer = self._opened(opener, table, build)
        self._slot.children = [self.explorer.widget]

    def _opened(self, opener: Opener, table: pd.DataFrame, build: Builder) -> Explorer:
        """With the moves that were made in it before, and telling of each new one."""
        unedited, edits, _ = self._as_read()
        column = [self.controls["column"].value] if opener.columns else []
        # The grid starts from the file's own table, so that Undo and Reset go back to it.
        opened = opener.make(unedited if opener.make is EditData else table, build, *column)
        keep, moves = self._remember, []
        if isinstance(opened, EditData):
            keep, moves = partial(self._keep_edits, opened, []), edits
        elif isinstance(opened, Editor):
            keep = partial(self._keep_edits, opened, edits)
        elif isinstance(opened, GrowByHand):
            cells = memory.fingerprint(table.to_csv(lineterminator="\n"))
            key = f"{self._sheet}/{cells} {self.controls['algorithm'].label}"
            keep, moves = partial(self._keep_tree, opened, key), self._records[key].get("moves", [])
        if moves:
            opened.act(partial(opened.replay, moves))
        opened.after_move = keep
        return opened

    def _keep_edits(self, editor: Editor, earlier: list[Edit]) -> None:
        assert self._found is not None
        self._edits = renamed([*earlier, *editor.moves()], self._found.index, self._typed.index)
        self._remember()

    def _keep_tree(self, grower: GrowByHand, key: str) -> None:
        self._records[key] = {"moves": grower.moves()}
        self._remember()

    def _remember(self) -> None:
        if self._kinds:
            self._records[self._key_of(self._typed)] = self._work()
        super()._remember()

    def _still(self) -> Sequence[Block]:
        if self._source:
            inside = self.explorer._still() if self.explorer else []
            return [Paragraph(self._source.name), *super()._still(), *inside]
        example = load("dragon_boat", language())
        note = Paragraph(say("For example, this table gives this tree."))
        return [note, Beside([some_rows(example), [draw(c45(example))]])]

    def act(self, action: Any = None) -> None:
        super().act(action)
        if self.problem and not self._busy:
            # A refusal must not leave the last table on show, nor lose the choice that led to it.
            with suppress(DtlabError):
                self._redraw()
            self._remember()

    def view(self) -> list[Block]:
        for name in ("target", *OF_THE_EXPLORER, "open"):
            self.controls[name].disabled = self._found is None
        self.controls["close"].layout.display = None if self._source else "none"
        if self._source is None or self._found is None:
            self.controls["column"].layout.display = "none"
            return [Paragraph(say("No table yet. CSV, TSV, Excel and ARFF files are read."))]
        (table, unfit), notes = self._confirmed(), brief(self._as_read()[2])
        above = [] if isinstance(self.explorer, EditData) else note_on_unfit(unfit)  # or it says so
        if self._source.is_too_large_to_keep:
            words = say(
                "This table is over {n} MB, so after a restart you must bring it again. "
                "Its edits are kept.",
                n=MOST_KEPT_MEGABYTES,
            )
            above.append(Paragraph(words))
        if self.explorer:
            fold = Fold(say("Notes on the file"), [*map(Paragraph, notes)])
            return [*above, fold] if notes else above
        news = say(
            "{rows}, predicting {target}. Check the kind of each column, then press Open.",
            rows=n_rows(len(table)),
            target=label(table.columns[-1]),
        )
        return [Verdict(news), *above, *map(Paragraph, notes), *some_rows(table.head(5))]


def _check_answered(table: pd.DataFrame) -> None:
    """A cell may have been emptied before its column became the target, or the counts."""
    needed = [table.columns[-1], table.attrs.get("weights", table.columns[-1])]
    if table.empty or table[needed].isna().any(axis=None):
        raise DtlabError
