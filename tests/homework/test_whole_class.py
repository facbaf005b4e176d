"""All five assignments, for 200 students."""

import ast
import base64
import json
import re
import zlib

import by_hand
import nbformat
import pytest
from classroom import ASSIGNMENTS, Classroom, words_of


@pytest.fixture(scope="module", params=ASSIGNMENTS)
def big(request, tmp_path_factory):
    return Classroom(tmp_path_factory.mktemp(request.param), request.param, 200)


def test_tables_differ_and_have_8_to_16_rows(big):
    tables = set()
    for student in big.record.students:
        cell = next(c for c in big.notebook(student.id, "students")["cells"] if c["id"] == "table")
        table = ast.literal_eval(re.search(r"(?s)\{.*\}", "".join(cell["source"]))[0])
        assert table == student.questions[0].exhibit.table
        rows = tuple(sorted(zip(*table.values(), strict=True)))
        assert 8 <= len(rows) <= 16
        tables.add(rows)
    assert len(tables) == 200


def test_every_key_earns_full_marks(big, no_process):
    grades = big.grade(inbox=big.out / "keys")
    assert len(grades) == 200
    assert {(g["status"], g["total"], g["possible"], g["note"]) for g in grades.values()} == {
        ("graded", "20", "20", "")
    }


def test_every_blank_earns_none(big, no_process):
    grades = big.grade(inbox=big.out / "students")
    assert len(grades) == 200
    assert {(g["status"], g["total"]) for g in grades.values()} == {("graded", "0")}


def test_keys_agree_with_plain_python(big):
    for student in big.record.students:
        cells = {cell["id"]: "".join(cell["source"]) for cell in big.notebook(student.id)["cells"]}
        worked = by_hand.work(big.assignment, student.questions)
        for question, expected in zip(student.questions, worked, strict=True):
            answer = ast.literal_eval(ast.parse(cells[question.name]).body[0].value)
            if callable(expected):
                assert expected(answer)
            else:
                assert answer == pytest.approx(expected, abs=5.1e-5)
                assert question.right == [pytest.approx(expected)]


def test_a_printed_key_lists_the_puzzles_solutions(big):
    for student in big.record.students[:10]:
        page = words_of(big.out / "keys" / f"{student.id}.html")
        solves = by_hand.work(big.assignment, student.questions)[-1]
        if big.assignment == "id3":
            found = student.questions[-1].right
            assert re.search("Change the root(any of )?" + ", ".join(map(str, found)), page)
        else:
            text = re.search(r"(?:Every solution[^:]*|work too): (.*)", page)[1].replace("−", "-")
            found = map(list, text.split(", ")) if "Y" in text else ast.literal_eval(f"[{text}]")
        assert {bool(solves(answer)) for answer in found} == {True}


def test_each_student_has_inputs_of_their_own_whose_results_agree_with_plain_python(big):
    questions = [student.function for student in big.record.students]
    assert len({str(question.hidden) for question in questions}) == 200
    function, form = by_hand.FUNCTIONS[questions[0].form["name"]], questions[0].form
    assert function(*form["example"]) == pytest.approx(form["gives"], abs=1e-4)
    for question in questions:
        assert len(question.hidden) == 8
        assert [function(*a) for a, _ in question.hidden] == pytest.approx(
            [result for _, result in question.hidden]
        )


def test_what_is_handed_out_holds_no_answer_or_secret(big):
    for student in big.record.students[:10]:
        path = big.out / "students" / f"{student.id}.ipynb"
        nbformat.validate(nbformat.read(path, 4))
        notebook = json.loads(path.read_bytes())
        text = "".join("".join(cell["source"]) for cell in notebook["cells"])
        text = re.sub(r"base64,[^\"]*", "", text) + json.dumps(notebook["metadata"])
        text += words_of(big.out / "sheets" / f"{student.id}.html")
        assert "    return" not in text
        packed = re.findall(r'b64decode\("(.*?)"', text)
        text += "".join(zlib.decompress(base64.b64decode(code)).decode() for code in packed)
        assert len(packed) == 2 and big.record.secret not in text
        assert student.function.right[0].splitlines()[-1] not in text
        assert not any(
            str(right)[:7] in text for _, right in student.function.hidden if right * 1e4 % 1
        )
        text = text.replace(str(big.record.function.form["gives"]), "")
        for question in student.questions:
            if question.kind == "number" and not question.puzzle:
                assert f"{question.right[0]:.4f}" not in text
