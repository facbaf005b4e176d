"""Each way of saving a table gives the clean table, or a message that names the cause."""

import datetime
import io
import os
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

import dtlab
from dtlab import DtlabError, read_table
from dtlab.data.reading import options, roles

LOAN = dtlab.load("loan_default")
CSV = LOAN.to_csv(index=False, lineterminator="\n")
HEADER, *ROWS = CSV.splitlines()
MELON = dtlab.load("watermelon", "zh")


def read(text, **arguments):
    return read_table(text=text, quiet=True, **arguments)


def upload(content, **arguments):
    return read_table("upload", content=content, quiet=True, **arguments)


def notes(table):
    return "\n".join(table.attrs["notes"])


def column(*cells, separator="\t", **arguments):
    lines = [f"{cell}{separator}{'ab'[i % 2]}" for i, cell in enumerate(cells)]
    return read("\n".join([f"x{separator}y", *lines]), **arguments)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


LOAN_ROWS = [LOAN.columns.tolist(), *LOAN.to_numpy().tolist()]
FORMS = {
    "clean": CSV,
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "semicolons": CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "full-width commas": CSV.replace(",", "，"),
    "both commas": CSV.replace(",", "，", 9),
    "aligned by spaces": CSV.replace(",", "   "),
    "markdown": "\n".join(f"|{s}|" for s in [HEADER, "--,--,--,--", *ROWS]).replace(",", "|"),
    "fenced": f"```csv\n{CSV}```\n",
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "title": "Table 3-15\n\n" + CSV,
    "padded title": "Loans, 2024,,\n,,,\n" + CSV,
    "wide title": "Loans,by,year,\n" + CSV,
    "units": "\n".join([HEADER, ",,thousands,", *ROWS]),
    "empty rows": CSV.replace("\n", "\n,,,\n\n"),
    "empty columns": "\n".join(f",{line},," for line in CSV.splitlines()),
    "stray spaces": CSV.replace(",", " \u3000,\xa0 ").replace("\n", "\u200b \n"),
    "header again": "\n".join([HEADER, *ROWS[:5], HEADER, *ROWS[5:]]),
    "total and remark": CSV + "Total,,1040,\nSource: the bank\n",
    "case": CSV.replace("single", "Single", 1).replace(",no\n", ",NO\n", 1),
    "full-width letters": CSV.replace(",no\n", ",ｎｏ\n", 1),
    "full stop": CSV.replace(",no\n", ",no.\n", 1),
    "quoted": LOAN.to_csv(index=False, quoting=1),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(form):
    pd.testing.assert_frame_equal(read(FORMS[form]), LOAN)


@pytest.mark.parametrize(
    "form", ["title", "units", "header again", "total and remark", "full stop", "semicolons"]
)
def test_a_change_is_noted(form):
    assert len(read(FORMS[form]).attrs["notes"]) == 1


def test_notes_are_printed_unless_quiet_and_a_clean_file_has_none(capsys):
    read_table(content=CSV.encode())
    read(FORMS["title"])
    assert capsys.readouterr() == ("", "")
    table = read_table(text=FORMS["title"])
    assert capsys.readouterr() == (notes(table) + "\n", "")
    assert "Table 3-15" in notes(table)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"])
@pytest.mark.parametrize("rows", [2, 17])
def test_encodings(encoding, rows):
    table = upload(MELON.head(rows).to_csv(index=False).encode(encoding))
    pd.testing.assert_frame_equal(table, MELON.head(rows))
    assert ("GBK" in notes(table)) == (encoding == "gbk")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("天氣,溫度,活動\n晴,炎熱,取消\n陰,適中,進行\n", "big5"),
        ("a,b\n1,是\n2,否\n", "gbk"),
        ("Größe;Qualität\ngroß;ja\nklein;nein\n", "cp1252"),
        ("a,b\n" + "x,y\n" * 60_000 + "天气晴朗,进行比赛\n", "utf-8"),
    ],
    ids=["big5", "tiny gbk", "western", "late utf-8"],
)
def test_older_encodings(text, encoding):
    pd.testing.assert_frame_equal(upload(text.encode(encoding)), read(text))


def test_the_locale_does_not_matter(tmp_path):
    MELON.to_csv(tmp_path / "a.csv", index=False)
    code = "import dtlab, sys; print(ascii(dtlab.read_table(sys.argv[1]).columns[-1]))"
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    out = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.csv"], env=plain)
    assert out.decode().strip() == ascii("好瓜")


@pytest.mark.parametrize(
    ("cells", "separator", "values"),
    [
        (["1,5", "2", "-0,25"], ";", [1.5, 2, -0.25]),
        (["1.234,5", "7"], ";", [1234.5, 7]),
        (["1\xa0234,5", "7"], ";", [1234.5, 7]),
        (["0.697", "1.234"], ";", [0.697, 1.234]),
        (["1,234.5", "7"], "\t", [1234.5, 7]),
        (["1,234,567", "1,000"], "\t", [1234567, 1000]),
        (['"1,234"', "7"], ",", [1234, 7]),
        (['"1,5"', "7"], ",", [1.5, 7]),
        (["1.234", "7.500", "0"], "\t", [1.234, 7.5, 0]),
        (["−3", "１２", "+4", "1e3", ".5"], ",", [-3, 12, 4, 1000, 0.5]),
        (["125K", "70K"], ",", [125, 70]),
        (["12%", "7.5%"], ",", [12, 7.5]),
        (["$5", "-$9"], ",", [5, -9]),
    ],
)
def test_numbers(cells, separator, values):
    assert column(*cells, separator=separator)["x"].tolist() == values


@pytest.mark.parametrize(
    ("cell", "separator", "point", "comma"),
    [
        *(("1,234", separator, 1234, 1.234) for separator in "\t;"),
        *(("1.234", separator, 1.234, 1234) for separator in "\t;,"),
    ],
)
def test_an_ambiguous_number_is_not_guessed(cell, separator, point, comma):
    with pytest.raises(DtlabError, match=rf"row 2 .*could be {point} or {comma}.*decimal=','"):
        column("7", cell, separator=separator)
    assert column("7", cell, separator=separator, decimal=".").loc[2, "x"] == point
    assert column("7", cell, separator=separator, decimal=",").loc[2, "x"] == comma


def test_another_column_settles_the_decimal_mark():
    assert read("a;b;y\n1.234;0,5;p\n7;2;q").loc[1, "a"] == 1234


def test_two_decimal_marks_in_a_column():
    with pytest.raises(DtlabError, match="'2,5' in row 3"):
        column("1.5", "3.5", "2,5")


@pytest.mark.parametrize("stray", ["oops", "inf", "1e999", "12O", "5%", ">200"])
def test_one_stray_word_among_numbers(stray):
    cells = [*range(100, 250), stray, *range(250, 400)]
    with pytest.raises(DtlabError, match=rf"'x'.*row 151 \(line 152\) has '{stray}'.*missing="):
        column(*cells)
    assert column(*cells, missing=stray)["x"].isna().sum() == 1
    assert column(*cells, as_text="x").loc[151, "x"] == stray


def test_a_few_numbers_among_words_are_categories():
    table = column(*["2", "3", "4", "5more"] * 5)
    assert set(table["x"]) == {"2", "3", "4", "5more"}
    assert "such as 5more" in notes(table)


@pytest.mark.parametrize("marker", ["?", "NA", "N/A", "NaN", "null", "#N/A", "-", "缺失"])
@pytest.mark.parametrize("others", [("1", "2"), ("p", "q")])
def test_missing_markers_are_named(marker, others):
    table = column(*others, marker)
    assert table["x"].isna().tolist() == [False, False, True]
    assert f"Read as missing: '{marker}'" in notes(table)


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "Some", "Full"],
        ["+", "-", "+"],
        ["AA", "Aa", "aa"],
        ["007", "010", "123"],
        ["110101199003071234", "110101199003071235"],
        ["<=30", "a&b", '6"', "it's", "a\\b", "$5-$9", "x_1", "<b>hi</b>", "=1+1"],
        ["2024-01-02", "2024-01-03"],
    ],
)
def test_text_that_must_stay_as_typed(cells):
    assert column(*cells)["x"].tolist() == cells


def test_as_text_keeps_markers_and_spellings():
    assert column("NA", "EU", "eu", as_text="x")["x"].tolist() == ["NA", "EU", "eu"]
    roster = read("学号,姓名,备注\n7,NA,\n008,李四,", as_text=True)
    assert roster.iloc[:, :2].to_numpy().tolist() == [["7", "NA"], ["008", "李四"]]


@pytest.mark.parametrize(
    ("name", "prefix"),
    [("编号", ""), ("ID", ""), ("Day", "D"), ("客户", ""), ("who", "P"), ("", "")],
)
def test_a_column_of_row_numbers_is_set_aside(name, prefix):
    text = "\n".join([f"{name},{HEADER}", *(f"{prefix}{i},{r}" for i, r in enumerate(ROWS, 1))])
    table = read(text)
    assert dtlab.c45(table).rules() == dtlab.c45(LOAN).rules()
    assert "only names the rows" in notes(table)
    assert read(text, keep=table.index.name).shape == (10, 5)


def test_row_numbers_with_a_slip_or_elsewhere_are_reported():
    table = MELON.copy()
    table.insert(0, "编号", [1, *range(1, 17)])
    assert "'编号' differs in nearly every row" in notes(read(table.to_csv(index=False)))


def test_x_from_one_to_ten_is_not_a_row_number():
    table = dtlab.load("least_squares")
    pd.testing.assert_frame_equal(read(table.to_csv(index=False)), table)


def test_rows_with_no_target_are_reported():
    table = read("y,x\n1,p\n,q\n0,r\n?,s", target="y")
    assert table.to_dict("list") == {"x": ["p", "r"], "y": [1, 0]}
    assert table["y"].dtype.kind == "i"
    assert "no 'y': 2, 4" in notes(table)


def test_header_can_be_named():
    assert read("\n".join(ROWS), header=0).to_numpy().tolist() == LOAN.to_numpy().tolist()
    pd.testing.assert_frame_equal(read("a,b,c,d\n" + CSV, header=2), LOAN)


def test_row_numbers_that_r_left_out_of_the_header():
    text = "\n".join([HEADER, *(f"{i},{row}" for i, row in enumerate(ROWS, 1))])
    assert read(text).to_dict() == LOAN.to_dict()
    with pytest.raises(DtlabError, match="Line 2 has 3 cells"):
        read("x,y\n1,000,a\n2,000,b")


def test_a_short_line_is_read_unless_a_cell_may_have_slipped():
    assert read("a,b\np,q\nr\np,s").fillna("").loc[2].tolist() == ["r", ""]
    for text in ("a,b,y\np,u,no\nq,no\nr,v,yes", 'a,b,y\n"p, q",1,2\nq,4\nr,5,6'):
        with pytest.raises(DtlabError, match="Line 3 has too few cells.*under 'y'"):
            read(text)


def test_a_cell_may_hold_a_line_break_or_the_separator():
    assert read('a,b\n"one\ntwo","p, q"\nr,s').loc[1].tolist() == ["one two", "p, q"]


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (b"", {}, "empty"),
        (b"a,b\n", {}, "no rows"),
        (b"a,a\n1,2\n", {}, "Two columns are named 'a'"),
        (b"a,b\np,q\nr,s,t\nu,v\n", {}, "Line 3 has 3 cells"),
        (b'a,b\np,q\n"r,s\nt,u\nv,w\n', {}, "Line 3 opens a quotation mark"),
        ("\n".join(ROWS).encode(), {}, "header=0"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), {}, "Save it as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, "old .xls"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        ("a,b\n天,气\n".encode("gbk"), {"encoding": "utf-8"}, "Line 2 is not utf-8"),
        (CSV.encode(), {"encoding": "klingon"}, "no encoding"),
        (CSV.encode(), {"target": "default"}, "Did you mean 'defaults'"),
        (CSV.encode(), {"drop": "wage"}, "no column 'wage'"),
        (CSV.encode(), {"header": 99}, "Line 99"),
        (CSV.encode(), {"separator": ";;"}, "one character"),
        (b"@relation r\n@attribute a {p,q}\n@data\np\nz\n", {}, "Line 5 is not valid ARFF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, arguments, message):
    with pytest.raises(DtlabError, match=message):
        upload(content, **arguments)


def test_paths(tmp_path):
    (tmp_path / "loans.csv").write_text(CSV, encoding="utf-8")
    pd.testing.assert_frame_equal(read_table(str(tmp_path / "loans.csv")), LOAN)
    with pytest.raises(DtlabError, match="Did you mean 'loans.csv'"):
        read_table(tmp_path / "loan.csv")
    with pytest.raises(DtlabError, match="is a folder"):
        read_table(tmp_path)


def test_workbook_with_a_cover_a_title_and_a_margin():
    rows = [["Exam"], [], *([None, *row] for row in LOAN_ROWS)]
    content = saved(workbook(cover=[["Read me"]], loans=rows, other=[["a", "b"], [1, 2]]))
    table = upload(content)
    pd.testing.assert_frame_equal(table, LOAN)
    assert "Read sheet 'loans' and not cover, other" in notes(table)
    assert upload(content, sheet="other").shape == upload(content, sheet=3).shape == (1, 2)
    with pytest.raises(DtlabError, match="no sheet 'x'"):
        upload(content, sheet="x")


def test_workbook_cells_read_as_excel_shows_them():
    day = datetime.datetime(2024, 1, 2)
    book = workbook(
        s=[["id", "flag", "day", "x"], ["007", True, day, 0.1 + 0.2], [8, False, day, 1]]
    )
    book["s"]["A3"].number_format = "000"
    assert upload(saved(book), as_text=True).to_numpy().tolist() == [
        ["007", "TRUE", "2024-01-02", "0.3"],
        ["008", "FALSE", "2024-01-02", "1"],
    ]


def test_arff_keeps_its_declared_kinds():
    table = upload(
        "% remark\n@RELATION r\n@attribute 'the size'\tINTEGER\n@attribute grade {1,2}\n"
        "@attribute day date 'yyyy-MM-dd'\n@attribute 类 {'a, b',NA}\n@DATA\n"
        "1.5,1,2024-01-02,'a, b'\n% another\n?,2,2024-01-03,NA\n".encode()
    )
    assert table.fillna(-1).to_dict("list") == {
        "the size": [1.5, -1],
        "grade": ["1", "2"],
        "day": ["2024-01-02", "2024-01-03"],
        "类": ["a, b", "NA"],
    }


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(options.MOST_MEGABYTES * 10**6 + 1)
    with pytest.raises(DtlabError, match="larger than 250 MB"):
        read_table(tmp_path / "huge.csv")


def test_a_workbook_that_swells_is_refused():
    content = io.BytesIO(saved(workbook(s=LOAN_ROWS)))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", b" " * 30_000_000)
    with pytest.raises(DtlabError, match="unpacks to 30 MB"):
        upload(content.getvalue())


@pytest.mark.parametrize(
    ("limit", "n", "word"),
    [("MOST_ROWS", 10, "rows"), ("MOST_COLUMNS", 4, "columns"), ("MOST_CELLS", 40, "cells")],
)
@pytest.mark.parametrize("as_workbook", [False, True])
def test_limits_are_exact(monkeypatch, limit, n, word, as_workbook):
    content = saved(workbook(s=LOAN_ROWS)) if as_workbook else CSV.encode()
    monkeypatch.setattr(options, limit, n)
    assert upload(content).shape == (10, 4)
    monkeypatch.setattr(options, limit, n - 1)
    with pytest.raises(DtlabError, match=f"more than {n - 1} {word}"):
        upload(content)


def test_too_many_categories():
    cells = [f"w{i}" for i in range(roles.MOST_CATEGORIES + 1)]
    with pytest.raises(DtlabError, match=r"10,001 categories.*drop=\['x'\]"):
        column(*cells)
    assert column(*cells, drop="x").shape == (10_001, 1)
