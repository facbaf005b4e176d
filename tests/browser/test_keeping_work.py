"""Sequences after which a student's work must still be there, in real JupyterLab."""

import nbformat
import pandas as pd
import pytest
from lab import command, needs_chromium, open_lab
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

import dtlab

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
SOON = {"timeout": 60_000}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    needs_chromium()
    with open_lab(tmp_path_factory.mktemp("keeping")) as opened:
        yield opened


@pytest.fixture
def workbook(tmp_path):
    """Two sheets of one shape."""
    races = dtlab.load("dragon_boat")
    with pd.ExcelWriter(path := tmp_path / "races.xlsx") as book:
        races.to_excel(book, sheet_name="spring", index=False)
        races.rename(columns={"wind": "gusts"}).to_excel(book, sheet_name="autumn", index=False)
    return path


def write(lab, name, explorer):
    cells = [
        new_code_cell("import dtlab\nraces = dtlab.load('dragon_boat')"),
        new_code_cell(explorer),
    ]
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), lab.course / name)


def choose(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(path)
    page.get_by_text("14 rows, predicting race").wait_for()


def edit_in_upload(page, path):
    choose(page, path)
    page.get_by_label("explorer", exact=True).select_option(label="Edit the data")
    page.get_by_role("button", name="Open", exact=True).click()


def drop(page, row):
    page.get_by_label(f"Drop the row {row}", exact=True).click()
    page.get_by_label(f"Drop the row {row}", exact=True).wait_for(state="detached")


def expect_rows_but(page, *dropped):
    rows = [str(row) for row in range(1, 15) if row not in dropped]
    expect(page.locator(".dtlab-grid tr:has(td) > th")).to_have_text(rows, **SOON)


def test_edit_change_sheet_change_back(lab, workbook):
    write(lab, "sheets.ipynb", "dtlab.explore.Upload(remember='sheets')")
    with lab.visit("sheets.ipynb") as page:
        command(page, "notebook:run-all-cells")
        edit_in_upload(page, workbook)
        drop(page, 3)
        sheet = page.get_by_label("sheet", exact=True)
        sheet.select_option(label="autumn")
        page.get_by_label("gusts 1", exact=True).wait_for()
        expect_rows_but(page)
        drop(page, 5)
        sheet.select_option(label="spring")
        expect_rows_but(page, 3)
        sheet.select_option(label="autumn")
        expect_rows_but(page, 5)

        page.get_by_role("button", name="Close the table").click()
        page.get_by_text("No table yet").wait_for()
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose a file").click()
        chooser.value.set_files(workbook)
        page.get_by_text("13 rows, predicting race").wait_for()


@pytest.mark.parametrize("explorer", ["Upload()", "EditData(races, remember='undo')"])
def test_edit_save_restart_undo(lab, workbook, explorer):
    write(lab, name := f"{explorer[:4]}.ipynb", f"dtlab.explore.{explorer}")
    with lab.visit(name) as page:
        command(page, "notebook:run-all-cells")
        if explorer == "Upload()":
            edit_in_upload(page, workbook)
        for row in (2, 4, 6):
            drop(page, row)
        command(page, "docmanager:save")

    with lab.visit(name) as page:  # the last visit shut its kernel down
        expect(page.locator(".jp-OutputArea tbody").first.locator("tr")).to_have_count(11, **SOON)
        command(page, "notebook:run-all-cells")
        expect_rows_but(page, 2, 4, 6)
        page.get_by_role("button", name="Undo", exact=True).click()
        expect_rows_but(page, 2, 4)


def test_a_tree_grown_after_the_last_save_is_there_before_its_cell_is_run(lab):
    write(lab, "grown.ipynb", "dtlab.explore.GrowByHand(races, dtlab.id3, remember='grown')")
    with lab.visit("grown.ipynb") as page:
        command(page, "notebook:run-all-cells")
        command(page, "docmanager:save")
        page.get_by_role("button", name="Split", exact=True).click()
        grown = page.locator("img[alt*=t4]").get_attribute("src")

    with lab.visit("grown.ipynb") as page:
        expect(page.locator(".jp-OutputArea img")).to_have_attribute("src", grown, **SOON)
        assert page.locator(".dtlab-explorer").count() == 0
