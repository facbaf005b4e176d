"""The page of written answers, and the workbook in which they are marked."""

import base64
import io
import json

import openpyxl
import pytest
from bs4 import BeautifulSoup
from classroom import Classroom, cell_of, read_grades
from PIL import Image

pytestmark = pytest.mark.usefixtures("no_sandbox")

QUESTIONS = """import dtlab
from dtlab.authoring import Assignment
def assignment():
    return Assignment("Mine", ask)
def ask(draft):
    table = draft.table([3, 2])
    draft.number("Gini", "What is Gini(D)?", dtlab.gini(table.iloc[:, -1]), points=2)
    draft.written("Why", "Why?", "No split can gain.", points=3)
"""
STUDENTS = {"s-ann": "Ann Archer", "s-bob": "Bob Baker", "s-cy": "Cy Cole"}


def classroom(tmp_path, *options):
    (path := tmp_path / "mine.py").write_text(QUESTIONS, encoding="utf-8")
    return Classroom(tmp_path, str(path), STUDENTS, *options)


@pytest.fixture
def room(tmp_path):
    return classroom(tmp_path)


def png(colour):
    Image.new("RGB", (40, 20), colour).save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()


def write(room, id, text, colour=None, name=None):
    notebook = room.notebook(id, q2=text)
    if colour:
        cell_of(notebook, "q2")["attachments"] = {"image.png": {"image/png": png(colour)}}
    room.hand_in(name or f"{id}.ipynb", notebook)


def rows(room, name="written.xlsx"):
    return list(openpyxl.load_workbook(room.out / name).active.values)


def fill_in(room, marks, name="written.xlsx"):
    """`marks` has a mark and a comment for the answers that begin so."""
    book = openpyxl.load_workbook(room.out / name)
    for row in book.active.iter_rows(min_row=2):
        row[2].value, row[3].value = marks.get(row[5].value, (None, None))
    book.save(room.out / name)
    return (room.out / name).read_bytes()


def page(room):
    return BeautifulSoup((room.out / "written.html").read_bytes(), "html.parser")


def colours(room):
    sources = (image["src"].partition(",")[2] for image in page(room).select(".answer img"))
    pixels = (Image.open(io.BytesIO(base64.b64decode(s))).getpixel((5, 5)) for s in sources)
    return ["RGB"[pixel.index(max(pixel))] for pixel in pixels]


@pytest.mark.parametrize("lang, heading", [("en", "mark"), ("zh", "分数")])
def test_marks_typed_in_the_workbook_reach_every_sheet(tmp_path, lang, heading):
    room = classroom(tmp_path, "--lang", lang)
    for id, text in zip(STUDENTS, ("=1+1", "纯的", ""), strict=True):
        write(room, id, text)
    room.grade()
    header, *body = rows(room)
    assert header[2] == heading
    assert [row[0] for row in body] == [article["id"] for article in page(room).select("article")]
    cells = openpyxl.load_workbook(room.out / "written.xlsx").active["F"]
    assert {cell.data_type for cell in cells} == {"s"}
    typed = fill_in(room, {"=1+1": (0, None), "纯的": (2.5, "差一点")})
    grades = room.grade(inbox=[]).values()
    assert [(row["status"], row["total"]) for row in grades] == [
        ("graded", total) for total in ("2", "4.5", "2")
    ]
    assert "差一点" in room.feedback("s-bob")
    assert room.run("totals", room.out, "--out", tmp_path / "term.csv") == 0
    assert read_grades(tmp_path / "term.csv")["s-bob"]["total"] == "4.5"
    assert room.grade("--start-over")["s-bob"]["total"] == "4.5"
    assert [path.read_bytes() for path in room.out.glob("written*.xlsx")] == [typed]


def test_no_names_unless_asked_for_and_each_has_their_own_key(room):
    for id in STUDENTS:
        write(room, id, "The same words")
    room.grade()
    seen = str(page(room)) + str(rows(room))
    assert len(rows(room)) == 4 and not any(word in seen for word in (*STUDENTS, "Archer"))
    room.grade("--names")
    assert {row[6] for row in rows(room)[1:]} == {s.title for s in room.record.students}
    for student in room.record.students:
        [article] = (a for a in page(room).select("article") if student.title in a.header.text)
        table, key = article.aside.select("table")
        shown = [[cell.text for cell in row.select("td")][1:] for row in table.select("tbody tr")]
        question = student.questions[0]
        assert shown == [list(row) for row in zip(*question.exhibit.table.values(), strict=True)]
        assert float(key.select("td")[2].text) == pytest.approx(question.right[0], abs=1e-3)
        assert "No split can gain." in article.aside.text


def test_later_answers_get_rows_and_no_typing_is_touched(room):
    write(room, "s-ann", "First")
    room.grade()
    write(room, "s-bob", "Second")
    room.grade()
    typed = fill_in(room, {"First": (1, "Thin")})
    write(room, "s-cy", "Third")
    write(room, "s-ann", "Better", name="s-ann (1).ipynb")
    assert {row["status"] for row in room.grade().values()} == {"awaiting mark"}
    assert sorted(row[5] for row in rows(room, "written-2.xlsx")[1:]) == ["Better", "Third"]
    fill_in(room, {"Better": (3, None), "Third": (2, None)}, "written-2.xlsx")
    assert [row["q2"] for row in room.grade().values()] == ["3", "", "2"]
    assert "Thin" not in room.feedback("s-ann")
    assert (room.out / "written.xlsx").read_bytes() == typed
    room.adjust("s-cy,q2,2.5,On appeal")
    assert room.grade()["s-cy"]["note"].startswith("Adjusted q2: 2 → 2.5")


def test_a_mark_out_of_range_is_refused(room, capsys):
    write(room, "s-ann", "First")
    room.grade()
    fill_in(room, {"First": (30, None)})
    assert room.run("grade", room.out) == 2
    assert "Line 2: The mark is '30', but q2 takes" in capsys.readouterr().err


def test_markdown_formulas_and_pictures_are_shown(room):
    inline = f"![](data:image/png;base64,{png('blue')})"
    text = f"**So** $\\frac{{1}}{{2}}$ if x<y and y>z\n\n![a](attachment:image.png) {inline}"
    notebook = room.notebook("s-ann", q2=text)
    cell = cell_of(notebook, "q2")
    second = cell | {"id": "more", "source": '<img src="attachment:image.png" width="300">'}
    for each, colour in ((cell, "red"), (second, "lime")):
        each["attachments"] = {"image.png": {"image/png": png(colour)}}
    notebook["cells"].insert(notebook["cells"].index(cell) + 1, second)
    room.hand_in("s-ann.ipynb", notebook)
    room.grade()
    room.grade(inbox=[])
    answer = page(room).select_one(".answer")
    assert answer.strong.text == "So" and answer.mfrac.text == "12"
    assert "x<y and y>z" in answer.text and colours(room) == ["R", "B", "G"]


def test_another_picture_is_another_answer_but_one_seen_for_the_first_time_is_not(room):
    write(room, "s-ann", "![](attachment:image.png)", "red")
    room.grade()
    book = json.loads((room.out / "marks.json").read_bytes())
    del book["files"][0]["essays"]
    (room.out / "marks.json").write_text(json.dumps(book), encoding="utf-8")
    assert "penalty" not in room.grade("--late", room.inbox, inbox=[])["s-ann"]
    assert colours(room) == ["R"]
    write(room, "s-ann", "![](attachment:image.png)", "blue")
    room.grade()
    assert colours(room) == ["R", "B"]


def test_nothing_of_a_students_can_run_or_be_fetched(room):
    svg = base64.b64encode(b"<svg onload='alert(1)'/>").decode()
    attempts = [
        "<script>alert(1)</script>",
        "a <b onmouseover=alert(1)>b</b> </div></article><style>*{display:none}</style>",
        "[a](javascript:alert(1)) <javascript:alert(1)> ![a](photo.png) <img src=x onerror=f()>",
        '![a" onload="alert(1)](x"onerror="alert(1))',
        f"![](data:image/svg+xml;base64,{svg})",
        r"$\href{javascript:alert(1)}{x}$ $\style{position:fixed}{x}$ $\text{<script>}$",
        r'$\color{red" onclick="alert(1)}x$ $$\def\a{\a\a}\a$$ \begin{x}<script>\end{x}',
        "```mermaid\n<script>\n```\n\n```<script>\n```\n\n`<script>`",
    ]
    write(room, "s-ann", "\n\n".join(attempts))
    room.grade()
    answer = page(room).select_one(".answer")
    tags = answer.find_all(True)
    assert {tag.name for tag in tags if tag.name[0] != "m"} <= {"p", "pre", "code", "span"}
    assert {name for tag in tags for name in tag.attrs} <= {
        "xmlns",
        "display",
        "mathcolor",
        "class",
    }
    assert "<script>alert(1)</script>" in answer.text and "photo.png" in answer.text
    policy = page(room).head.find("meta", attrs={"http-equiv": "Content-Security-Policy"})
    assert policy["content"].startswith("default-src 'none'; img-src data:;")
