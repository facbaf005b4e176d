"""Where a table has two readings, read_table gives the right one or names both."""

import io

import openpyxl
import pandas as pd
import pytest
import xlwt
from test_reading import column, notes, read, saved, upload, workbook
from test_real_files import as_ods, as_xlsx

import dtlab
from dtlab import DtlabError
from dtlab.cli import main

GRADES = "grade,hours,rank\ngood,10,1\npoor,1,3\nfair,2,9\n"


@pytest.mark.parametrize(
    "footer",
    [
        "Total,13,13",
        "Total,13,3 rows",
        "合计,13,共3人",
        "Total,,3",
        "Total,-,13",
        "sum,13,",
        "average,4.33,4.3",
        'average,"4,33",',
        "Total,13,13\nAverage,4.333333,4.33\nSource: the school",
        "注：略",
        "These were collected in the spring",
    ],
)
def test_a_real_footer_is_left_out(footer):
    pd.testing.assert_frame_equal(read(GRADES + footer), read(GRADES))


@pytest.mark.parametrize(
    "row",
    [
        "average,4,2",
        "average,4,4",
        "average,3,3",
        "平均,13,2",
        "sum,1,1",
        "average,?,?",
        "very good,,",
        "very good",
    ],
)
def test_a_row_that_only_looks_like_a_footer_is_kept(row):
    table = read(GRADES + row)
    assert len(table) == 4 and table["grade"].iloc[-1] == row.split(",")[0]


def test_a_remark_under_long_ids():
    assert len(read("id,name\n2024000001,Ann\n2024000002,Bo\nMade by Moodle,", as_text=True)) == 2


def test_a_row_called_average_counts_towards_the_total():
    assert read(GRADES + "average,4,2\nTotal,17,15")["hours"].tolist() == [10, 1, 2, 4]


def test_a_total_that_does_not_add_up():
    with pytest.raises(DtlabError, match=r"Line 5 says 'Total'.*as_text=\['grade'\]"):
        read(GRADES + "Total,12,13")
    assert len(read(GRADES + "Total,12,13", as_text="grade")) == 4
    assert len(read("loss,n,paid\nsmall,1,no\npartial,2,yes\ntotal,3,yes")) == 3


@pytest.mark.parametrize(("first", "n"), [("cm,kg", 4), ("-,-", 4), ("NA,NA", 5), ("?,", 5)])
def test_units_are_not_missing_values(first, n):
    assert len(read(f"x,y\n{first}\n1,5\n3,7\n2,2\n8,4")) == n


ROWS = [["sky", "wind", "play"]]
ROWS += [[sky, wind, play] for sky, play in (("sun", "yes"), ("rain", "no")) for wind in "aba"]
MERGED = [(1, 3, 0), (4, 6, 0), (1, 3, 2), (4, 6, 2)]  # top, bottom and column, from 0


def merged_xlsx(rows, ranges):
    book = workbook(s=rows)
    for top, bottom, x in ranges:
        book["s"].merge_cells(None, top + 1, x + 1, bottom + 1, x + 1)
    return saved(book)


def merged_xls(rows, ranges):
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("s", cell_overwrite_ok=True)
    for y, row in enumerate(rows):
        for x, value in enumerate(row):
            sheet.write(y, x, value)
    for top, bottom, x in ranges:
        sheet.write_merge(top, bottom, x, x, rows[top][x])
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("kind", [merged_xlsx, merged_xls])
def test_a_merged_value_is_in_every_row_of_its_range(kind):
    assert upload(kind(ROWS, MERGED)).to_numpy().tolist() == ROWS[1:]


def test_a_tall_title_header_or_row_is_one_line():
    rows = [["Games"], [], ROWS[0], [], ROWS[1], [], *ROWS[2:]]
    tall = [(0, 1, 0), *((top, top + 1, x) for top in (2, 4) for x in range(3))]
    assert upload(merged_xlsx(rows, tall)).to_numpy().tolist() == ROWS[1:]


def test_a_header_of_two_lines_with_some_names_merged():
    rows = [["weather", None, "play"], *ROWS]
    table = upload(merged_xlsx(rows, [(0, 1, 2)]))
    assert [table.columns.tolist(), *table.to_numpy().tolist()] == ROWS


def test_merged_cells_in_an_ods_file_are_not_read_as_gaps():
    with pytest.raises(DtlabError, match="merged.*Save it as xlsx"):
        upload(as_ods(ROWS, 'table:number-rows-spanned="3"'))


@pytest.mark.parametrize("separator", [",", "\t", ";", " "])
def test_points_that_may_group_thousands(separator):
    with pytest.raises(DtlabError, match="could be 1.2 or 1200.*decimal=','"):
        column("950", "1.200", "2.500", separator=separator)
    assert column("950", "1.200", separator=separator, decimal=",")["x"].tolist() == [950, 1200]
    assert column("950", "1.200", "0.950", separator=separator)["x"].tolist() == [950, 1.2, 0.95]


def test_a_workbooks_own_numbers_are_never_in_doubt():
    assert upload(as_xlsx([["x", "y"], [950, "a"], [1.125, "b"]]))["x"].tolist() == [950, 1.125]
    with pytest.raises(DtlabError, match="could be 1.2 or 1200"):
        upload(as_xlsx([["x", "y"], [950, "a"], ["1.200", "b"]]))


@pytest.mark.parametrize("cells", [("NA", "EU", "AS"), ("na", "eu"), ("NA", "EMEA", "APAC")])
def test_na_among_codes_like_it(cells):
    with pytest.raises(DtlabError, match=r"as_text=\['x'\].*missing=\['(NA|na)'\]"):
        column(*cells)
    assert tuple(column(*cells, as_text="x")["x"]) == cells
    assert column(*cells, missing=cells[0])["x"].isna().sum() == 1


@pytest.mark.parametrize(
    "others", ["male female", "M F", "YES NO", "TRUE FALSE", "A B AB O", "Gd TA Ex", "10 20"]
)
def test_na_as_r_writes_it(others):
    assert column("NA", *others.split())["x"].isna().sum() == 1


@pytest.mark.parametrize("cells", [(1, 2, 3, 4, "无"), (1, 2, 3, 4, "None"), (1.5, 2.5, "oops")])
def test_a_word_that_may_be_zero_or_a_slip(cells):
    with pytest.raises(DtlabError, match="holds numbers.*missing="):
        column(*cells)


def test_either_of_two_lines_may_be_the_header():
    rows = "\n".join(",".join(row) for row in ROWS + ROWS[1:])
    for text in (f"what,how,result\n{rows}", "who,,ripe\nTom,small,maybe\nAnn,big,yes"):
        with pytest.raises(DtlabError, match="header=1 or header=2"):
            read(text)
        assert len(read(text, header=1)) == len(read(text, header=2)) + 1


def test_one_formula_that_was_never_calculated_matters_only_in_a_row():
    rows = [["kind", "n"], ["p", 1], ["q", 2]]
    assert len(upload(as_xlsx([*rows, ["Total", "=B2+B3"]]))) == 2
    with pytest.raises(DtlabError, match="never calculated: n"):
        upload(as_xlsx([*rows, ["r", "=B2+B3"]]))


def test_hours_from_one_to_six_are_not_row_numbers():
    lines = [f"{n},{'ab'[n % 2]},{n > 3}" for n in range(1, 7)]
    table = read("\n".join(["hours,group,passed", *lines]), for_tree=True)
    assert dtlab.c45(table).rules()[0].startswith("IF hours ≤ 3.5") and not notes(table)


def test_solve_asks_whether_a_column_counts_rows(tmp_path, capsys):
    path = tmp_path / "t.csv"
    path.write_text("sky,count,play\nsun,1,no\nsun,3,no\nrain,7,yes\nsun,8,yes\n", "utf-8")
    assert main(["solve", str(path)]) == 2
    assert "--weights count if" in capsys.readouterr().err
    for option, root in (("--weights", "sky?"), ("--keep", "count?")):
        assert main(["solve", str(path), option, "count"]) == 0
        assert root in capsys.readouterr().out


def test_doubtful_dates_that_are_dropped_do_not_stop_the_validation_rows(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("d,sky,play\n01/02/2024,sun,no\n03/02/2024,rain,yes\n", "utf-8")
    (held_out := tmp_path / "v.csv").write_bytes(path.read_bytes())
    arguments = ["solve", str(path), "--prune", "rep", "--validation", str(held_out)]
    assert (main(arguments), main([*arguments, "--drop", "d"])) == (2, 0)


def test_a_stray_carriage_return_moves_no_cell():
    assert read("a,b,c\np,q,r\n\r,s,t").fillna("").loc[2].tolist() == ["", "s", "t"]


def test_a_large_table_reads_alike_with_and_without_a_title():
    table = dtlab.load("penguins").sample(3_000, replace=True, random_state=0)
    table.insert(1, "remark", ['a "b", c', " d", "天气"] * 1_000)
    text = table.assign(weight=[n / 7 for n in range(3_000)]).to_csv(index=False)
    pd.testing.assert_frame_equal(read(text), read(f"Penguins\n{text}"))


def test_a_header_merged_over_two_lines_is_offered_its_second_line(tmp_path):
    book = openpyxl.Workbook()
    lines = [["k", "weather", None, "y"], [None, "sky", "wind", None]]
    for line in [*lines, ["a", "sun", "weak", "no"], ["b", "rain", "strong", "yes"]]:
        book.active.append(line)
    for cells in ("A1:A2", "B1:C1", "D1:D2"):
        book.active.merge_cells(cells)
    book.save(path := tmp_path / "t.xlsx")
    with pytest.raises(dtlab.DtlabError, match="header=2"):
        dtlab.read_table(path)
    assert dtlab.read_table(path, header=2, quiet=True).y.tolist() == ["no", "yes"]
