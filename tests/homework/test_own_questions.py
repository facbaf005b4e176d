"""A teacher's own file, the kinds of question that it can ask, and what else they get."""

import ast
import html
import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from classroom import ASSIGNMENTS, Classroom, cell_of, code_cell, words_of

import dtlab
from dtlab.authoring import Assignment, whole_tree
from dtlab.cli import main
from dtlab.exercises.judging import judge
from dtlab.exercises.slips import slip_named
from dtlab.homework.assignments import find_assignment
from dtlab.homework.setting.moodle import question_bank
from dtlab.homework.setting.problems import ProblemSetter
from dtlab.homework.setting.stories import Stories

HEAD = """import numpy as np
import dtlab
from dtlab.authoring import Assignment, Exhibit, Function, either
def assignment():
    return Assignment(either("Mine", "我的"), ask)
def ask(draft):
    table = draft.table([3, 2])
"""
ASKS = """\
    draft.number("n", either("Rows?", "几行？"), np.int64(12), {"Off by 1.": 11}, working="Count.")
    draft.tree("tree", "Grow it.", dtlab.id3(table), points=4)
    draft.written("why", "Why <b>so</b>?", "Because.", points=3)
"""


def own(tmp_path, body=ASKS, *options, students=4):
    (path := tmp_path / "mine.py").write_text(HEAD + body, encoding="utf-8")
    return Classroom(tmp_path, str(path), students, *options)


@pytest.mark.parametrize("name", [*ASSIGNMENTS, "pruning"])
def test_a_template_is_the_built_in_and_takes_the_questions_that_it_suggests(tmp_path, name):
    assert main(["assign", name, "--template", str(path := tmp_path / "t.py")]) == 0
    assert main(["assign", name, "--template", str(path)]) == 2
    assert repr(dtlab.practice(str(path), 3)) == repr(dtlab.practice(name, 3))
    source = path.read_text(encoding="utf-8")
    [ask] = (node for node in ast.parse(source).body if getattr(node, "name", "") == "ask")
    lines = source.splitlines()
    lines[ask.end_lineno : ask.end_lineno] = re.findall(r"(?m)^# ( {4}.*)", source)
    path.write_text("\n".join(lines), encoding="utf-8")
    room = Classroom(tmp_path, str(path), 2)
    path.unlink()
    grades = room.grade(inbox=room.out / "keys").values()
    assert {(g["status"], g["total"], g["possible"]) for g in grades} == {
        ("awaiting mark", "22", "25")
    }


@pytest.mark.parametrize("name", [*ASSIGNMENTS, "pruning"])
def test_a_template_uses_only_names_that_the_manual_explains(tmp_path, name):
    assert main(["assign", name, "--template", str(path := tmp_path / "t.py")]) == 0
    source = path.read_text(encoding="utf-8")
    imports = [n for n in ast.parse(source).body if getattr(n, "module", "") == "dtlab.authoring"]
    used = {name.name for each in imports for name in each.names} - {
        "common",
        "functions",
        "quantities",
    }
    used |= set(re.findall(r"\b(?:draft|common|functions|quantities)\.\w+", source))
    manual = (Path(__file__).parents[2] / "docs/your-own-course.md").read_text(encoding="utf-8")
    assert [name for name in used if not re.search(rf"`[^`]*\b{name}\b", manual)] == []


PLAIN = """from math import sqrt
from dtlab.authoring import Assignment
import dtlab
def assignment():
    return Assignment("Mine", lambda draft: draft.number("n", "Rows?", 12), function=f)
def mean(ys):
    return sum(ys) / len(ys)
"""


@pytest.mark.parametrize(
    ("head", "example", "result"),
    [
        ("labels", "", "labels.count(labels[0]) / len(labels)"),
        ("xs, ys", "", "sqrt(mean([x * y for x, y in zip(xs, ys, strict=True)]))"),
        ("points, cut", ">>> f([1.5, 4.0, 9.0], cut=3)", "mean([p for p in points if p <= cut])"),
        ("shares", ">>> f([0.25, 0.75])\n    0.625", "sum(p * p for p in shares)"),
        ("words, w", ">>> f(['a', 'b', 'b'], 'b')", "words.count(w) / len(words)"),
        ("table", ">>> f([[3, 1], [2, 4]])", "table[0][0] / sum(map(sum, table))"),
    ],
)
def test_a_plain_function_with_a_docstring_is_a_question(tmp_path, head, example, result):
    source = f'def f({head}):\n    """Write f.\n\n    {example}\n    """\n    return {result}\n'
    (path := tmp_path / "mine.py").write_text(PLAIN + source, encoding="utf-8")
    room = Classroom(tmp_path, str(path), 2)
    assert room.record.function.prompt == "Write f."
    key = {}
    exec(room.record.function.right[0], key)
    problem = dtlab.practice(str(path), 1)
    assert problem.check(q2=key["f"]).correct and not problem.check(q2=lambda *_: 0.5).correct


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def f(labels):\n    return 1", "docstring, which says"),
        ("def f(things):\n    'Write f.'", "Put an example"),
        ("def f(labels):\n    'Write f.'\n    return dtlab.gini(labels)", "without calling dtlab"),
    ],
)
def test_a_plain_function_that_cannot_be_a_question(tmp_path, source, words):
    (path := tmp_path / "mine.py").write_text(PLAIN + source, encoding="utf-8")
    with pytest.raises(dtlab.DtlabError, match=words):
        dtlab.practice(str(path), 1)


def test_a_pasted_tree_and_prose_are_listed_and_change_no_mark(tmp_path, capsys):
    room = own(tmp_path, students=8)
    source, copier, *_ = students = room.record.students
    prose = "A pure node has an entropy of nothing, so no split of it can ever gain anything."
    for student in students:
        tree = (source if student is copier else student).questions[1].right[0]
        notebook = room.done(student.id, q2=f"q2 = {tree}")
        cell_of(notebook, "q3")["source"] = prose if student in (source, copier) else "It is pure."
        room.hand_in(f"{student.id}.ipynb", notebook)
    grades = room.grade()
    page = words_of(room.out / "summary.html")
    assert "right for their table" in page and "word for word" in page
    assert "like another student's: 2" in capsys.readouterr().out
    assert source.id in grades[copier.id]["note"] and grades[source.id]["q2"] == "4"
    assert source.id not in room.feedback(copier.id)


def test_the_summary_counts_a_slip_once_and_leaves_out_what_is_unmarked(tmp_path):
    body = ASKS.replace('"Off by 1."', 'f"Off by 1, in table {draft.random.random()}."')
    room = own(tmp_path, body)
    for student, prose in zip(room.record.students, ["Pure.", "Pure.", "Pure.", ""], strict=True):
        notebook = room.done(student.id, q1="q1 = 11" if prose else "q1 = 12")
        cell_of(notebook, "q3")["source"] = prose
        room.hand_in(f"{student.id}.ipynb", notebook)
    room.grade()
    page = (room.out / "summary.html").read_text(encoding="utf-8")
    assert re.search(r'alt="Off by 1[^;"]*: 3"', page) and "q3  why" not in page
    assert (
        "Mean 4.2 and median 4, out of 5. That is for 4 of the 4 students. It leaves out q3" in page
    )


def test_written_answers_are_gathered_and_marked_through_adjustments(tmp_path):
    room = own(tmp_path)
    typed, coded, blank, elsewhere = room.ids
    placeholder = "".join(
        next(c for c in room.notebook(blank, "students")["cells"] if c["id"] == "q3")["source"]
    )
    room.hand_in("a.ipynb", room.notebook(typed, q3="*✎ It is <i>pure</i>.*\n\n$\\frac{1}{2}$"))
    for id, place, cell in (
        (coded, -3, code_cell("# in a comment")),
        (blank, 0, code_cell("")),
        (elsewhere, 99, {"cell_type": "markdown", "source": "At the very end"}),
    ):
        notebook = room.notebook(id, q3=placeholder)
        notebook["cells"].insert(place, cell)
        room.hand_in(f"{id}.ipynb", notebook)
    grades = room.grade()
    assert [(grades[id]["status"], grades[id]["q3"]) for id in room.ids] == [
        *[("awaiting mark", "")] * 2,
        ("graded", "0"),
        ("awaiting mark", ""),
    ]
    page = words_of(room.out / "written.html")
    assert all(
        s in page for s in ("<i>pure</i>", "\\frac", "in a comment", "very end", "<b>so</b>")
    )
    room.adjust(f"{typed},q3,2.5,Nearly.")
    grade = room.grade(inbox=[])[typed]
    assert (grade["status"], grade["total"]) == ("graded", "7.5")
    assert "Nearly." in room.feedback(typed)


def test_an_answer_typed_into_its_questions_cell_is_no_blank(tmp_path):
    room = own(tmp_path, students=1)
    notebook = room.notebook(room.ids[0], q3="")
    cell_of(notebook, "q3-question")["source"] += "\nBecause it is pure."
    room.hand_in("a.ipynb", notebook)
    assert room.grade()[room.ids[0]]["q3"] == ""
    assert "Because it is pure." in words_of(room.out / "written.html")


def test_a_tree_is_read_however_it_is_typed_and_never_zeroed_in_doubt(tmp_path):
    room = own(tmp_path, students=6)
    ways = [
        "q2 = {0}",
        "tree = {0}\nq2 = dict(tree)",
        "import dtlab\nq2 = dtlab.tree_from_dict({0})",
        "q2 = {{}}\nq2.update({0})",
        'q2 = "sky, then wind"',
        "import dtlab\nq2 = dtlab.id3(table)",
    ]
    for student, way in zip(room.record.students, ways, strict=True):
        code = way.format(str(student.questions[1].right[0]).upper())
        room.hand_in(f"{student.id}.ipynb", room.done(student.id, q2=code))
    assert [g["q2"] for g in room.grade().values()] == ["4", "4", "4", "4", "", "4"]


@pytest.mark.parametrize(
    ("below", "share", "words"),
    [
        (
            {"owns_home": {"yes": "no", "!= yes": {"income": {"<77.5": "no", ">= 77.5": "yes"}}}},
            1,
            "",
        ),
        ({"owns_home": {"yes": "no", "no": "yes"}}, 4 / 7, "owns_home = no, the rows can be split"),
        ({"income": {"<= 77.5": "no", "> 77.5": "yes"}}, 2 / 7, "another column beats income"),
        (
            {"owns_home": {"yes": "no", "no": {"income": {"<=85": "no", ">85": "yes"}}}},
            5 / 7,
            "the cut is wrong",
        ),
        (
            {"owns_home": {"yes": "no", "no": {"income": {"<=80": "no", ">80": "yes"}}}},
            1,
            "income ≤ 80 parts the rows just as income ≤ 77.5 does",
        ),
    ],
)
def test_a_tree_earns_its_right_nodes(below, share, words):
    question = whole_tree(dtlab.cart(dtlab.load("loan_default")))
    mark = judge(question, {"marital_status": {"married": "no", "≠ married": below}})
    assert mark.share == pytest.approx(share) and words in mark.comment


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("draft.number('a', 'b', table['nope'])", "KeyError"),
        ("draft.number('a', 'b' 1)", "SyntaxError"),
        ("draft.number('What?', 0.5, 1)", "two pieces of text"),
        ("draft.number('a', 'b', float('nan'))", "must be a number"),
        ("draft.choice('a', 'b', ['p', 'q'], 'r')", "not among the options"),
        ("draft.table([3, 3])", "made-up table"),
        ("draft.show(Exhibit('a', {'x': [1, None]}))", "all text or all numbers"),
        ("draft.need(False)", "fair problem"),
        ("draft.number('a', 'b', 1, within='1%')", "within must be a number"),
        ("draft.number('a', 'b', 1, {2: 'Two.'})", "Slips are written"),
        ("draft.number('a', 'b', 1, follows=['**', 'q1', 2])", "follows cannot be"),
        ("draft.show(table)", "Exhibit"),
        ("draft.tree('a', 'b', dtlab.id3(dtlab.load('pea')))", "No table that was shown"),
    ],
)
def test_a_mistake_in_the_file_names_its_line(tmp_path, capsys, monkeypatch, line, cause):
    monkeypatch.setattr("dtlab.homework.setting.problems.MOST_SECONDS", 0.2)
    (path := tmp_path / "mine.py").write_text(f"{HEAD}    {line}\n", encoding="utf-8-sig")
    assert main(["assign", str(path), "--list"]) == 2
    assert re.search(f"mine.py, line 8: .*{cause}", capsys.readouterr().err)


def test_a_question_that_is_left_out_is_nowhere_but_its_table_stays(tmp_path):
    room = Classroom(tmp_path, "c45", 1, "--points", "q1=0,q7=0,q11=0,q12=0")
    [id] = room.ids
    assert room.grade(inbox=room.out / "keys")[id]["total"] == "10"
    notebook = (room.out / "students" / f"{id}.ipynb").read_text(encoding="utf-8")
    for page in (words_of(room.out / "all-sheets.html"), notebook, room.feedback(id)):
        assert re.findall(r"Question (\d+)", page) == list(map(str, [2, 3, 4, 5, 6, 8, 9, 10]))
        assert "row no." in page and "A tree to prune" in page and "to finish" not in page


def test_an_answer_to_a_question_that_is_not_there_is_reported(room, capsys):
    room.hand_in("a.ipynb", room.done(room.ids[0], q1="q1 = 1\nq13 = 0.5"))
    room.grade()
    assert "answer q13: 1" in capsys.readouterr().out


@pytest.mark.parametrize("built_in", [True, False])
def test_one_class_in_two_languages(tmp_path, built_in):
    roster = "student_id,name,language\n1,Ann,English\n2,李明,中文\n3,Bo,\n".encode()
    options = ("--lang-column", "language")
    room = (
        Classroom(tmp_path, "pruning", roster, *options)
        if built_in
        else own(tmp_path, ASKS, *options, students=roster)
    )
    for id in room.ids:
        room.hand_in(f"{id}.ipynb", room.done(id, q1="q1 = 11"))
    assert len({grade["total"] for grade in room.grade().values()}) == 1
    for id, chinese in (("1", False), ("2", True), ("3", False)):
        for page in (room.feedback(id), words_of(room.out / "sheets" / f"{id}.html")):
            assert ("Question" not in page) == chinese == ("题" in page)
    assert room.assign(roster + b"4,Cy,French\n", *options) == 2


def test_the_pruning_assignment_agrees_with_plain_python():
    setter = ProblemSetter(find_assignment("pruning"), Stories())
    for seed in range(15):
        questions = setter.new_problem(str(seed))
        (grown, held), [gappy] = questions[1].exhibits, questions[9].exhibits
        training, rows = (e.frame.to_numpy().tolist() for e in (grown, held))
        at = grown.frame.columns.get_loc(grown.tree.root.feature)

        def errors(places, judged=rows, training=training):
            def vote(row):
                labels = [r[-1] for r in training if all(r[i] == row[i] for i in places)]
                return max(set(labels), key=labels.count)

            return sum(vote(row) != row[-1] for row in judged)

        node = grown.tree[re.search(r"t\d", questions[5].prompt)[0]]
        value = grown.tree.rule(node).split(" = ")[1].split(" THEN")[0]
        here = [row for row in rows if row[at] == value]
        answers = [q.right[0] for q in questions]
        assert answers[2:5] == [
            errors([]),
            errors([at]),
            ["stop", "split"][errors([at]) < errors([])],
        ]
        assert answers[5:8] == [
            errors([0, 1], here),
            errors([at], here),
            ["keep", "prune"][errors([at], here) <= errors([0, 1], here)],
        ]
        gaps = gappy.frame.mask(gappy.frame == "?")
        assert answers[9] == pytest.approx(dtlab.information_gain(gaps, gaps.columns[0]))


def gaps_of(text):
    """Each gap's weight, kind and (credit, answer, feedback), by Moodle's rules."""
    for weight, kind, body in re.findall(r"\{(\d+):(NUMERICAL|MULTICHOICE):(.*?)(?<!\\)\}", text):
        parts = (re.fullmatch(r"(=|%0%)(.+?)(?:(?<!\\)#(.*))?", part) for part in body.split("~"))
        yield int(weight), kind, [list(map(as_moodle_shows, part.groups(""))) for part in parts]


def as_moodle_shows(text):
    """It decodes the text, and a browser then reads that as HTML."""
    page = html.unescape(re.sub(r"\\([}#])", r"\1", text))
    return html.unescape(re.sub(r"<[a-z][^>]*>?", "", page))


def moodle_marks(answers, typed):
    for credit, answer, feedback in answers:
        value, _, tolerance = answer.partition(":")
        if answer == "*" or abs(typed - float(value)) <= float(tolerance) + 1e-12:
            return credit == "=", feedback
    return False, ""


@pytest.mark.parametrize("name", [*ASSIGNMENTS, "pruning"])
def test_moodle_marks_as_dtlab_does(name):
    assignment = find_assignment(name)
    setter = ProblemSetter(assignment, Stories())
    variants = [setter.new_problem(str(n)) for n in range(3)]
    points = {q.name: q.points / 2 for q in variants[0]}
    _, *bank = ElementTree.fromstring(question_bank(assignment, variants, points))
    for cloze, questions in zip(bank, variants, strict=True):
        text = cloze.findtext("questiontext/text")
        fitting = [
            q for q in questions if q.kind == "choice" or q.kind == "number" and not q.puzzle
        ]
        assert text.count("{") == len(fitting) and cloze.get("type") == "cloze"
        for (weight, kind, answers), q in zip(gaps_of(text), fitting, strict=True):
            assert weight == q.points
            if kind == "MULTICHOICE":
                assert {a for credit, a, _ in answers if credit == "="} == set(map(str, q.right))
                continue
            for value in (*q.right, *(wrong for _, wrong in q.slips)):
                for typed in (round(value + k / 1000, n) for k in range(-7, 8) for n in (2, 3)):
                    (is_right, feedback), mark = moodle_marks(answers, typed), judge(q, typed)
                    assert is_right == (mark.outcome == "right")
                    assert is_right or feedback == (str(slip_named(mark.slip)) or "✗ Not yet.")
                assert moodle_marks(answers, value)[1] != "✗ Not yet."


def test_moodle_rounds_a_half_either_way_and_gives_both_slips_that_fit():
    def ask(draft):
        draft.number("a", "An eighth?", 0.125, {"Low.": 0.3, "High.": 0.303})

    [question] = ProblemSetter(assignment := Assignment("t", ask), Stories()).sample()
    _, cloze = ElementTree.fromstring(question_bank(assignment, [[question]], {"q1": 1}))
    [(_, _, answers)] = gaps_of(cloze.findtext("questiontext/text"))
    assert answers[0][:2] == ["=", "0.125:0.002"]  # the one that Moodle shows as right
    marks = [moodle_marks(answers, typed)[0] for typed in (0.12, 0.13, 0.123, 0.122, 0.14)]
    assert marks == [True, True, True, False, False]
    said = [moodle_marks(answers, typed)[1] for typed in (0.299, 0.301, 0.304)]
    assert said[::2] == ["Low.", "High."] and said[1].endswith("Either: Low. Or: High.")


def test_text_stays_text_in_moodle(tmp_path, capsys):
    options = ["=a", "b}c", "#1", "%50%", "<i>&", "x]]>"]
    body = f"    draft.choice('t', 'Is {{1:SA:=x}} $so$?', {options}, '#1', {{'No}} #~': '=a'}})\n"
    (path := tmp_path / "mine.py").write_text(HEAD + body + ASKS, encoding="utf-8")
    command = ["assign", str(path), "--moodle", str(bank := tmp_path / "b.xml"), "--variants", "2"]
    assert main(command) == 0 and "q3 (tree), q4 (why)" in capsys.readouterr().out
    _, first, _ = ElementTree.parse(bank).getroot()
    (_, _, answers), _ = gaps_of(text := first.findtext("questiontext/text"))
    assert [answer for _, answer, _ in answers] == options and answers[0][2] == "No} #～"
    assert text.count("{") == 2 and "$" not in text
    assert main(command) == 2


def test_percentages_own_tolerances_and_answers_that_name_no_option(tmp_path, capsys):
    body = """\
    draft.number("a", "Percent?", 62.5)
    draft.number("b", "Exactly?", 1024, within=0)
    draft.choice("c", "Which?", ["Gini index", "gain"], "Gini index")
"""
    room = own(tmp_path, body, students=1)
    [id] = room.ids
    room.hand_in("a.ipynb", room.notebook(id, q1="q1 = 62.5%", q2="q2 = 1020", q3="q3 = 'Gini'"))
    assert [room.grade()[id][q] for q in ("q1", "q2", "q3")] == ["1", "0", ""]
    assert "Which? (Gini index / gain)" in words_of(room.out / "all-sheets.html")
    (tmp_path / "mine.py").write_text(HEAD + body.replace("1024", "512"), encoding="utf-8")
    assert room.assign({id: room.record.students[0].name}) == 0
    assert "mine.py has changed" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("branches", "right"),
    [
        ({"a": "p", "not a": "q"}, True),
        ({"x = a": "p", "x != a": "q"}, True),
        ({"x = a": "p", "b": "q", "<= 3": "q"}, False),
        ({"a": "p", "b": "q", "≤ 3": "p"}, False),
        ({"b": "q", "!= b": "p"}, False),
    ],
)
def test_the_other_categories_share_one_branch(branches, right):
    table = pd.DataFrame({"x": ["a", "b", "≤ 3"], "y": ["p", "q", "q"]})
    assert (judge(whole_tree(dtlab.cart(table)), {"x": branches}).outcome == "right") == right


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_file_that_python_cannot_decode(tmp_path, capsys, encoding):
    (path := tmp_path / "mine.py").write_text(f"{HEAD}    title = '决策树'\n", encoding=encoding)
    assert main(["assign", str(path), "--list"]) == 2
    assert "Save it as UTF-8" in capsys.readouterr().err
