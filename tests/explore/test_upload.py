"""Work in Upload stays with its own sheet and file. A new Upload stands for a restart."""

import base64
import io
import random
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.image import imread
from test_explorers import LOANS, PENGUINS, RACES, press, put
from test_keeping import choose, edit

import dtlab
from dtlab import explore
from dtlab.data import memory

UPSIDE_DOWN = RACES.iloc[::-1].set_axis(RACES.index)


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("11_your_own_data.ipynb").touch()


def csv(table, encoding="utf-8"):
    return table.to_csv(index=False).encode(encoding)


def workbook(**sheets):
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False)
    return content.getvalue()


def opened(content, explorer="Edit the data", **options):
    upload = explore.Upload(**options)
    choose(upload, "mine", content)
    put(upload, explorer=explorer)
    press(upload, "open")
    assert not upload.problem
    return upload


@pytest.mark.parametrize("seed", range(3))
def test_each_sheet_of_each_file_has_its_own_edits_and_undoes_them_singly(seed):
    draw = random.Random(seed)
    sheets = {"a": RACES, "b": UPSIDE_DOWN, "copy": RACES}
    files = dict.fromkeys(["one.xlsx", "two.xlsx"], workbook(**sheets))
    past = {(file, sheet): [csv(table)] for file in files for sheet, table in sheets.items()}
    upload = explore.Upload()
    for file in draw.choices(list(files), k=4):
        choose(upload, file, files[file])
        put(upload, explorer="Edit the data")
        press(upload, "open")
        for move in draw.choices(["sheet", "flip", "drop", "add", "undo", "restart"], k=12):
            tables = past[file, upload.controls["sheet"].value or "a"]
            if move == "sheet":
                put(upload, sheet=draw.choice(["", *sheets]))
            elif move == "restart":
                upload = explore.Upload()
            elif move == "undo":
                press(upload.explorer, "undo")
                del tables[max(1, len(tables) - 1) :]
            else:
                row = str(draw.choice(upload.table.index[-2:]))
                press(upload.explorer, move) if move == "add" else edit(upload.explorer, move, row)
                tables.append(csv(upload.explorer.table))
            expected = past[file, upload.controls["sheet"].value or "a"][-1]
            assert csv(upload.table) == csv(upload.explorer.table) == expected, move


def test_edits_outlast_a_sheet_that_is_refused_and_another_header_line():
    upload = opened(workbook(a=RACES, empty=pd.DataFrame()))
    edit(upload.explorer, "drop", "3")
    put(upload, sheet="empty")
    assert upload.problem and upload.explorer is None
    put(upload, sheet="a", header=0)
    assert len(upload.table) == 15
    put(upload, header=1)
    assert csv(upload.explorer.table) == csv(RACES.drop(index=3))


@pytest.mark.parametrize(
    ("change", "back"),
    [
        ({"kind of income": "drop"}, {"kind of income": "text"}),
        ({"kind of income": ""}, {"kind of income": "text"}),
        ({"target": "marital_status"}, {"target": "defaults"}),
    ],
)
def test_an_edit_that_does_not_fit_waits_and_the_others_stay(change, back):
    upload = opened(csv(LOANS))
    put(upload, **{"kind of income": "text"})
    edit(upload.explorer, "drop", "1")
    edit(upload.explorer, "set", "2", 2, "plenty")
    edit(upload.explorer, "set", "3", 1, "")
    edit(upload.explorer, "drop", "4")
    put(upload, **change)
    assert "kept until they do: 1." in repr(upload.explorer) and not upload.explorer.problem
    assert csv(upload.table) == csv(upload.explorer.table) and len(upload.table) == 8
    edit(upload.explorer, "drop", "5")
    put(upload := explore.Upload(), **back)
    table = upload.explorer.table
    assert table.index.tolist() == [2, 3, 6, 7, 8, 9, 10] and table.income[2] == "plenty"
    assert pd.isna(table.marital_status[3]) and "kept until" not in repr(upload.explorer)


def test_an_edit_that_one_algorithm_refuses_is_kept_for_another():
    editor = explore.EditData(RACES, dtlab.c45, remember="a")
    edit(editor, "set", "1", 0, "")
    edit(editor, "drop", "2")
    other = explore.EditData(RACES, dtlab.id3, remember="a")
    assert other.table.equals(RACES.drop(index=2))
    edit(other, "drop", "3")
    table = explore.EditData(RACES, dtlab.c45, remember="a").table
    assert len(table) == 12 and pd.isna(table.weather[1])


def test_after_a_restart_undo_takes_back_one_edit_even_of_one_cell():
    editor = explore.EditData(LOANS, remember="a")
    for income in ("1", "2", "3"):
        edit(editor, "set", "1", 2, income)
    for income in (2, 1, 125):
        press(editor := explore.EditData(LOANS, remember="a"), "undo")
        assert editor.table.income[1] == income


def test_an_edit_stays_on_its_row_when_ids_stop_naming_the_rows():
    upload = opened(csv(RACES.set_axis(range(14, 0, -1)).reset_index(names="id")))
    edit(upload.explorer, "drop", "14")
    put(upload, **{"kind of id": "keep"})
    assert upload.table.id.tolist() == list(range(13, 0, -1))


def test_an_added_row_is_not_taken_for_one_that_had_no_target():
    upload = opened(csv(RACES.assign(race=RACES.race.mask(RACES.index == 14))))
    press(upload.explorer, "add")
    edit(upload.explorer, "set", "14", 0, "snow")
    put(upload, target="wind")
    assert upload.table.weather.tolist() == [*RACES.weather, "snow"]


def test_sliders_and_hand_grown_trees_come_back_too():
    upload = opened(csv(LOANS), "Tweak the values")
    put(upload.explorer, **{"3": 200})
    put(upload, explorer="Grow it yourself")
    press(upload.explorer, "grow", "grow")
    again = explore.Upload()
    assert again.table.income[3] == 200 and again.tree == upload.tree and again.tree.depth == 2


def test_a_files_settings_are_not_the_next_files_and_come_back_with_it():
    chinese = dtlab.load("dragon_boat", "zh")
    upload = opened(csv(chinese, "gbk"))
    settings = {"encoding": "gb18030", "separator": ",", "decimal": ",", "header": 1}
    put(upload, **settings, missing="晴", depth=1)
    choose(upload, "next", chinese.to_csv(index=False, sep=";").encode())
    assert not upload.problem and csv(upload.table) == csv(chinese)
    assert not any(upload.controls[name].value for name in [*settings, "missing", "depth"])
    choose(upload, "mine", csv(chinese, "gbk"))
    assert {name: upload.controls[name].value for name in settings} == settings


def test_settings_tried_on_a_damaged_file_are_not_the_next_files():
    choose(upload := explore.Upload(), "bad.xlsx", b"PK\x03\x04")
    put(upload, separator=";")
    choose(upload, "next", csv(RACES))
    assert csv(upload.table) == csv(RACES)


def test_edits_follow_a_change_of_encoding():
    table = pd.DataFrame({"café": ["thé", "eau"] * 2, "y": list("abab")})
    upload = opened(csv(table))
    edit(upload.explorer, "set", "2", 0, "thé")
    put(upload, encoding="cp1252")
    assert upload.table["cafÃ©"][2] == "thÃ©"


def test_a_file_over_the_limit_is_asked_for_again_and_its_edits_come_back():
    content = csv(RACES) + b" " * 2 * 10**6
    upload = opened(content)
    edit(upload.explorer, "drop", "1")
    assert "over 2 MB" in repr(upload) and Path(memory.FILE).stat().st_size < 10**5
    assert "No table yet" in repr(upload := explore.Upload())
    choose(upload, "mine", content)
    assert len(upload.table) == 13


def test_pasted_text_comes_back_until_it_is_closed():
    put(upload := explore.Upload(), text="wind\trace\nweak\t照常\nstrong\tcancel")
    press(upload, "read")
    assert (again := explore.Upload()).table.equals(upload.table)
    assert again.controls["text"].value == upload.controls["text"].value
    press(again, "close")
    assert "No table yet" in repr(explore.Upload())
    assert not any(memory.recall("explorers").values())


def test_outside_a_course_a_file_is_kept_only_under_a_name():
    Path("11_your_own_data.ipynb").unlink()
    upload = opened(workbook(a=RACES, b=UPSIDE_DOWN))
    edit(upload.explorer, "drop", "1")
    put(upload, sheet="b")
    put(upload, sheet="a")
    assert len(upload.table) == 13 and not list(Path().iterdir())
    opened(csv(RACES), remember="mine")
    assert len(explore.Upload(remember="mine").table) == 14


def test_the_depth_limit_and_the_column_to_slide():
    upload = opened(csv(PENGUINS), "Ask the tree")
    assert upload.tree.depth > 2
    for name in ("Ask the tree", "Edit the data", "Tweak the values", "Slide α"):
        put(upload, explorer=name, depth=2)
        assert upload.tree.depth == 2
    put(upload, explorer="Slide the cut")
    columns = [name for _, name in upload.controls["column"].options]
    assert columns == PENGUINS.select_dtypes("number").columns.tolist()
    put(upload, column=columns[2])
    assert upload.tree.root.feature == explore.Upload().tree.root.feature == columns[2]
    put(upload, explorer="Tweak the values")
    put(upload.explorer, **{"1": 200})
    assert upload.table[columns[2]][1] == 200


def test_the_button_saves_a_large_tree_as_it_is_shown(monkeypatch):
    tree = dtlab.cart(dtlab.generate(400, noise=0.3))
    explorer = explore.AskTheTree(tree)
    press(explorer, "save")
    assert tree.n_leaves > 50 and imread("tree-1.png").shape[1] < 2000
    monkeypatch.setattr(explore.pictures, "lacks_font", lambda text: True)
    press(explorer, "save")
    assert base64.b64encode(Path("tree-1.svg").read_bytes()).decode() in explorer.html
