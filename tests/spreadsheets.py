"""Workbooks in a format that pandas cannot write."""

import io

import xlwt


def as_xls(rows):
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("成绩")
    for y, row in enumerate(rows):
        for x, value in enumerate(row):
            sheet.write(y, x, value)
    book.save(content)
    return content.getvalue()
