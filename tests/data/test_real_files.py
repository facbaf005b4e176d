"""ARFF as Weka reads it, every kind of workbook, and files that once misread in silence."""

import io
import re
import zipfile
from xml.sax.saxutils import escape

import pandas as pd
import pytest
from spreadsheets import as_xls
from test_reading import LOAN, LOAN_ROWS, column, notes, read, saved, upload, workbook

import dtlab
from dtlab import DtlabError

HEAD = "@relation r\n@attribute mass numeric\n@attribute skin {smooth,rough}\n"
HEAD += "@attribute ripe {yes,no}\n@data\n"
FRUIT = HEAD + "0,smooth,yes\n2,smooth,yes\n7,rough,no\n9,rough,no\n"
ARFF = {
    "trailing commas": re.sub(r"(yes|no)\n", r"\1,\n", FRUIT),
    "doubled commas": FRUIT.replace("2,", "2,,"),
    "tabs": FRUIT.replace(",", "\t"),
    "spaces": FRUIT.replace(",", " , "),
    "comments": FRUIT.replace("\n", " % a remark, with 'a quote\n"),
    "quotes": FRUIT.replace("smooth", "'smooth'").replace("rough", '"rough"'),
    "no space before a list": FRUIT.replace(" {", "{"),
    "a range": FRUIT.replace("numeric", "INTEGER [0,9]"),
    "sparse": HEAD + "{}\n{0 2}\n{0 7, 1 rough, 2 no}\n{0 9,1 rough,2 no}\n",
    "carriage returns": FRUIT.replace("\n", "\r"),
    "weights of one": FRUIT.replace("no\n", "no,{1}\n"),
}


@pytest.mark.parametrize("form", ARFF)
def test_each_way_of_writing_arff_reads_alike(form):
    table = read(ARFF[form])
    assert table.to_dict("list") == {
        "mass": [0, 2, 7, 9],
        "skin": ["smooth", "smooth", "rough", "rough"],
        "ripe": ["yes", "yes", "no", "no"],
    }


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("9,Rough,no", "declared as smooth, rough, but has 'Rough'"),
        ("heavy,rough,no", "declared as numeric"),
        ("9,rough", "2 values, for 3"),
        ("9,rough,no,no", "4 values, for 3"),
        ("{7 no}", "sparse"),
    ],
)
def test_a_bad_arff_row_is_named(row, cause):
    with pytest.raises(DtlabError, match=f"Line 10 is not valid ARFF.*{cause}"):
        read(FRUIT + row)


def test_j48_follows_the_order_of_an_arff_header():
    tree = dtlab.j48(read(HEAD + "1,smooth,no\n1,smooth,yes\n"))
    assert tree.root.prediction == "yes"  # as Weka says; the alphabet would say no
    assert tree.columns[1].categories == ("smooth", "rough")


def test_arff_weights_are_a_column_before_the_class():
    table = read(FRUIT.replace("no\n", "no,{2.5}\n"))
    assert table.columns[-1] == "ripe" and "weights='instance weight'" in notes(table)
    assert dtlab.j48(table, weights="instance weight").root.counts == (2, 5)


def test_an_arff_row_is_never_taken_for_a_total():
    head = "@relation r\n@attribute grade {good,average}\n@attribute n numeric\n@data\n"
    assert len(read(head + "good,1\ngood,2\naverage,3")) == 3


def test_arff_dates_are_cut_in_order_and_a_new_date_finds_its_side():
    days = "".join(f"{day:02}/03/2024,{'no' if day < 10 else 'yes'}\n" for day in range(2, 18, 2))
    head = "@relation r\n@attribute sold date dd/MM/yyyy\n@attribute busy {no,yes}\n@data\n"
    tree = dtlab.j48(read(head + days))
    assert tree.rules()[0] == "IF sold ≤ 2024-03-08 THEN busy = no" and tree.n_leaves == 2
    new = pd.DataFrame({"sold": ["2023-01-01", "2024-03-07", "2024-03-09", "2025-01-01"]})
    assert tree.predict(new).tolist() == ["no", "no", "yes", "yes"]


def as_ods(rows, more=""):
    def cell(value):
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        inside = f"<text:p>{escape(str(value))}</text:p>"
        return f'<table:table-cell {more} office:value-type="{kind}">{inside}</table:table-cell>'

    # LibreOffice pads a sheet out to its last row.
    lines = [f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows]
    lines += ['<table:table-row table:number-rows-repeated="1048000"><table:table-cell/>']
    table = f'<table:table table:name="s">{"".join(lines)}</table:table-row></table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f"<office:document-content>{body}</office:document-content>"
        )
    return content.getvalue()


def as_xlsx(rows):
    return saved(workbook(s=rows))


def as_strict(rows):
    changes = {
        b"schemas.openxmlformats.org/spreadsheetml/2006/": b"purl.oclc.org/ooxml/spreadsheetml/",
        b"schemas.openxmlformats.org/officeDocument/2006/": b"purl.oclc.org/ooxml/officeDocument/",
    }
    old = zipfile.ZipFile(io.BytesIO(as_xlsx(rows)))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(b"|".join(changes), lambda m: changes[m[0]], old.read(name)))
    return content.getvalue()


@pytest.mark.parametrize("kind", [as_xlsx, as_xls, as_ods, as_strict])
@pytest.mark.parametrize(
    "rows",
    [
        LOAN_ROWS,
        [["Loans of 2024"], [""], *LOAN_ROWS, ["Total", "", 1040]],
        [["", *(f" {cell} " for cell in row)] for row in LOAN_ROWS],
    ],
    ids=["clean", "title and total", "margin and numbers as text"],
)
def test_every_kind_of_workbook_reads_alike(kind, rows):
    pd.testing.assert_frame_equal(upload(kind(rows)), LOAN)


def test_a_column_of_formulas_that_were_never_calculated():
    content = as_xlsx([["a", "b", "sum"], [1, 2, "=A2+B2"], [3, 4, "=A3+B3"]])
    with pytest.raises(DtlabError, match=r"never calculated: sum.*drop=\['sum'\]"):
        upload(content)
    assert upload(content, drop="sum").columns.tolist() == ["a", "b"]


def test_an_excel_error_is_kept_for_what_it_is():
    content = as_xlsx([["a", "b"], [1, "#N/A"], [3, 4]])
    assert upload(content, as_text=True).loc[1, "b"] == "#N/A"


@pytest.mark.parametrize(("kind", "which"), [("row_dimensions", 3), ("column_dimensions", "B")])
def test_hidden_cells_are_read_with_a_note(kind, which):
    book = workbook(s=LOAN_ROWS)
    getattr(book["s"], kind)[which].hidden = True
    table = upload(saved(book))
    assert table.equals(LOAN) and "hidden rows or columns" in notes(table)


def test_one_stray_cell_far_away_is_refused_before_it_fills_the_memory():
    book = workbook(s=LOAN_ROWS)
    book["s"]["XFD1048576"] = "x"
    with pytest.raises(DtlabError, match="limit"):
        upload(saved(book))


def test_one_endless_line_is_refused():
    with pytest.raises(DtlabError, match="longer than 10 MB"):
        upload(b"a,b\n" + b"1," * 6_000_000)


def test_codes_with_letters_are_text_but_stray_words_are_an_error():
    numbers = list(range(5120, 5129))
    assert column("K/2 118", "ZB 904", "K/7 450", *numbers).loc[4, "x"] == "5120"
    with pytest.raises(DtlabError, match=r"missing=\['n/k', '51O0'\]"):
        column("n/k", "51O0", *numbers)


def test_the_problems_of_all_columns_come_at_once():
    rows = [f"{n},{n + 0.5},p" for n in range(20, 40)]
    with pytest.raises(DtlabError, match="'a'.*'oops'.*\n.*'b'.*'tbc'"):
        read("\n".join(["a,b,y", *rows, "oops,tbc,q"]))


def test_single_quotes_are_removed_but_apostrophes_stay():
    table = read("size,ripe\n'very small, green',no\nbig,'it\\'s yes'\n")
    assert table.to_numpy().tolist() == [["very small, green", "no"], ["big", "it's yes"]]
    assert column("'tis", "'x'", separator=",")["x"].tolist() == ["'tis", "'x'"]


def test_a_total_that_says_how_many_rows():
    table = read("kind,n,y\np,1,yes\nq,2,no\nr,3,no\nTotal,6,3 rows")
    assert len(table) == 3 and "totals" in notes(table)


def test_a_header_with_no_name_over_the_names():
    table = read(",size,ripe\nTom,small,no\nAnn,big,yes\nBo,huge,yes")
    assert table.columns.tolist() == ["size", "ripe"] and len(table) == 3


def test_measurements_are_not_taken_for_names():
    assert not notes(read("\n".join(f"0.{n}1\t{n}.5" for n in range(9)), header=0))


def test_for_a_tree_names_are_left_out_wherever_they_stand():
    n = 60
    table = pd.DataFrame(
        {
            "group": ["a", "b"] * 30,
            "guest": [f"Guest {'x' * i}" for i in range(n)],
            "staff number": [7000 + 13 * i % 101 for i in range(n)],
            "cabin": [f"C{i % 40}" for i in range(n)],
            "town": [f"T{i % 8}" for i in range(n)],
            "income": [3000 + 17 * i for i in range(n)],
            "came": ["no", "yes", "yes"] * 20,
        }
    )
    text = table.to_csv(index=False)
    assert read(text).shape == table.shape
    assert read(text, for_tree=True).columns.tolist() == ["group", "town", "income", "came"]
    assert "guest" in read(text, for_tree=True, keep="guest")


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d.%m.%Y",
        "%m/%d/%y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%Y-%m-%dT%H:%M:%S.%f",
        "%Y年%m月%d日",
    ],
)
def test_for_a_tree_dates_are_cut_in_order(form):
    days = pd.date_range("1999-12-28", periods=8).strftime(form)
    table = pd.DataFrame({"day": days, "sky": "grey", "busy": ["no"] * 5 + ["yes"] * 3})
    tree = dtlab.id3(read(table.to_csv(index=False), for_tree=True))
    assert tree.rules()[0] == "IF day ≤ 2000-01-01 THEN busy = no"


def test_dates_that_read_two_ways_are_not_guessed():
    with pytest.raises(DtlabError, match=r"could be 2024-01-02 or 2024-02-01.*as_text=\['x'\]"):
        column("01/02/2024", "03/01/2024", for_tree=True)
    assert "dates" not in column("01/02/2024", "03/01/2024", for_tree=True, as_text="x").attrs


@pytest.mark.parametrize(
    ("grown", "asked"), [("FALSE", False), (False, "FALSE"), ("false", "False")]
)
def test_false_is_false_however_it_is_spelled(grown, asked):
    other = True if grown is False else "TRUE"
    tree = dtlab.id3(pd.DataFrame({"windy": [grown, other, other], "play": ["yes", "no", "no"]}))
    assert tree.predict({"windy": asked}).tolist() == ["yes"]


def test_a_node_can_be_given_by_name():
    tree = dtlab.c45(LOAN)
    leaf = tree.leaves[0]
    assert tree.rule(leaf.name) == tree.rule(leaf)
    assert tree.children("t1") == tree.children(tree.root)
    with pytest.raises(DtlabError, match="no node 't99'"):
        tree.rule("t99")


def test_save_leaves_a_file_that_only_mentions_a_tree(tmp_path):
    (path := tmp_path / "mine.json").write_bytes(mine := b'{"topic": "dtlab tree"}')
    with pytest.raises(DtlabError, match="not a saved tree"):
        dtlab.c45(LOAN).save(path)
    assert path.read_bytes() == mine
