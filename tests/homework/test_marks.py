"""Written answers: how they are read, rounded, diagnosed and followed through."""

import math
from functools import cache
from random import Random
from statistics import linear_regression, median

import by_hand as h
import pytest
from buggy import BUGS
from classroom import ASSIGNMENTS

from dtlab.exercises import slips
from dtlab.exercises.judging import is_near
from dtlab.exercises.question import Question
from dtlab.homework.assignments import find_assignment
from dtlab.homework.marking.answers import read_work
from dtlab.homework.marking.cells import CodeCell, Contents
from dtlab.homework.marking.marks import mark_answers
from dtlab.homework.marking.typed import Written
from dtlab.homework.recorder import results_of
from dtlab.homework.setting.problems import ProblemSetter
from dtlab.homework.setting.stories import Stories


def read_answers(cells):
    return read_work(Contents(list(map(CodeCell, cells))), None)


class Problem:
    def __init__(self, assignment, seed):
        self.questions = ProblemSetter(find_assignment(assignment), Stories()).new_problem(
            str(seed)
        )
        self.table = self.questions[0].exhibit.table
        *self.names, _ = self.table
        *self.columns, self.y = self.table.values()
        self.x = self.columns[0]
        self.right = dict(enumerate(h.work(assignment, self.questions), 1))
        self.shape = next((q.exhibit.shape for q in self.questions[1:] if q.exhibit), None)
        self.n = sum(map(sum, h.leaves(self.shape))) if self.shape else None
        self.cut = self.questions[0].given.get("cut")

    def mark(self, **given):
        cells = [f"{name} = {value!r}" for name, value in given.items()]
        return mark_answers(self.questions, read_answers(cells))

    def by(self, pick, score):
        return pick(self.names, key=lambda name: score(self.table[name], self.y))

    def sides(self):
        return h.parts([x <= self.cut for x in self.x], self.y)

    def left(self):
        return [y for x, y in zip(self.x, self.y, strict=True) if x <= self.cut]


problem = cache(Problem)


def on_the_line(p):
    line = linear_regression(p.x, p.y)
    return line.intercept + line.slope * h.numbers(p.questions[4].prompt)[-1]


PLANTED = [
    ("natural_log", "entropy", 2, lambda p: h.entropy(p.y, math.log)),
    ("natural_log", "id3", 4, lambda p: h.gain(p.columns[1], p.y) * math.log(2)),
    ("log_ten", "entropy", 2, lambda p: h.entropy(p.y, math.log10)),
    ("lost_minus", "entropy", 2, lambda p: -h.entropy(p.y)),
    ("probability", "entropy", 1, lambda p: 2 ** -p.right[1]),
    ("gini_for_entropy", "entropy", 2, lambda p: h.gini(p.y)),
    ("unweighted", "entropy", 4, lambda p: h.after(p.x, p.y, weighted=False)),
    ("unweighted", "cart", 2, lambda p: h.after(p.x, p.y, h.gini, weighted=False)),
    ("summed", "entropy", 4, lambda p: sum(map(h.entropy, h.parts(p.x, p.y)))),
    ("gain_for_after", "entropy", 4, lambda p: h.gain(p.x, p.y)),
    ("after_for_gain", "entropy", 5, lambda p: h.after(p.x, p.y)),
    ("backwards", "entropy", 5, lambda p: -h.gain(p.x, p.y)),
    ("lowest_gain", "id3", 6, lambda p: p.by(min, h.gain)),
    ("used_column", "id3", 7, lambda p: p.right[6]),
    ("old_gains", "id3", 7, lambda p: p.by(lambda *a, **k: sorted(*a, **k)[1], h.gain)),
    ("labels_for_sizes", "c45", 2, lambda p: h.entropy(p.y)),
    ("over_entropy", "c45", 3, lambda p: h.gain(p.x, p.y) / h.entropy(p.y)),
    ("gain_for_ratio", "c45", 3, lambda p: h.gain(p.x, p.y)),
    ("gain_for_ratio", "c45", 6, lambda p: p.by(max, h.gain)),
    ("forgot_half", "c45", 7, lambda p: h.errors(p.shape)),
    ("forgot_half", "c45", 8, lambda p: sum(map(min, p.shape))),
    ("one_half", "c45", 8, lambda p: sum(map(min, p.shape)) + 0.5),
    ("rate_for_count", "c45", 7, lambda p: p.right[7] / p.n),
    ("no_root", "c45", 9, lambda p: p.right[9] ** 2),
    ("forgot_se", "c45", 10, lambda p: "prune" if p.right[7] <= p.right[8] else "keep"),
    ("pep_backwards", "c45", 10, lambda p: "prune"),
    ("no_one_minus", "cart", 1, lambda p: 1 - h.gini(p.y)),
    ("entropy_for_gini", "cart", 1, lambda p: h.entropy(p.y)),
    ("fall_for_index", "cart", 2, lambda p: h.gini(p.y) - p.right[2]),
    ("highest_gini", "cart", 4, lambda p: max(h.gini_indices(p.columns[2], p.y))),
    ("highest_gini", "cart", 5, lambda p: p.by(max, lambda x, y: min(h.gini_indices(x, y)))),
    ("other_split", "cart", 4, lambda p: sorted(set(h.gini_indices(p.columns[2], p.y)))[1]),
    ("other_split", "regression", 4, lambda p: sorted(h.f(p.x, p.y, s) for s in h.cuts(p.x))[1]),
    ("multiway", "cart", 3, lambda p: h.after(p.columns[1], p.y, h.gini)),
    ("no_minus_one", "cart", 6, lambda p: p.right[6] * 3 / 4),
    ("count_for_rate", "cart", 6, lambda p: p.right[6] * p.n),
    ("own_rows", "cart", 7, lambda p: p.right[7] * p.n / sum(map(sum, p.shape[0]))),
    ("not_per_leaf", "cart", 6, lambda p: p.right[6] * 3),
    ("largest_alpha", "cart", 9, lambda p: f"t{max((6, 7, 8), key=p.right.get) - 5}"),
    ("median", "regression", 1, lambda p: median(p.left())),
    ("overall_mean", "regression", 1, lambda p: h.mean(p.y)),
    ("per_row", "regression", 2, lambda p: p.right[2] / 8),
    ("mean_squared", "regression", 2, lambda p: sum(h.f(s, s, 1e9) / len(s) for s in p.sides())),
    (
        "absolute_error",
        "regression",
        2,
        lambda p: sum(abs(y - h.mean(s)) for s in p.sides() for y in s),
    ),
    ("not_midpoint", "regression", 3, lambda p: max(x for x in p.x if x < p.right[3])),
    ("highest_error", "regression", 3, lambda p: max(h.cuts(p.x), key=lambda s: h.f(p.x, p.y, s))),
    ("error_for_cut", "regression", 3, lambda p: p.right[4]),
    ("extrapolated", "regression", 5, on_the_line),
    ("last_row", "regression", 5, lambda p: p.y[-1]),
]
ON_EVERY_TABLE = {"natural_log", "unweighted", "over_entropy", "forgot_half", "highest_gini"}


@pytest.mark.parametrize("code, assignment, n, plant", PLANTED, ids=[p[0] for p in PLANTED])
def test_a_planted_mistake_is_named(code, assignment, n, plant):
    named = []
    for seed in range(20):
        p = problem(assignment, seed)
        answer = plant(p)
        answer = round(answer, 3) if isinstance(answer, float) else answer
        mark = p.mark(**{f"q{n}": answer})[f"q{n}"]
        if code in ON_EVERY_TABLE or mark.outcome != "right":  # a slip can be harmless
            assert mark.share == 0
            named.append(mark.slip)
    if code == "other_split":  # of only two scores, the second is the highest
        named = [slip for slip in named if slip != "highest_gini"]
    advice = slips.slip_named(code).advice
    assert named and all(advice in slips.slip_named(slip).advice for slip in named)


def run_here(assignment, function):
    question = find_assignment(assignment).function.question("q9", Random(1))
    results = results_of(function, question.form["example"], [a for a, _ in question.hidden])
    return mark_answers([question], {"q9": Written("", results)})["q9"]


PLANTED_IN_CODE = [
    ("natural_log", "entropy", lambda labels: h.entropy(labels, math.log)),
    ("unweighted", "id3", lambda x, y: h.entropy(y) - h.after(x, y, weighted=False)),
    ("over_entropy", "c45", lambda x, y: h.gain(x, y) / h.entropy(y)),
    ("strict_cut", "cart", lambda x, y, cut: h.after([v < cut for v in x], y, h.gini)),
    ("constant", "entropy", lambda labels: 0),
    ("no_return", "entropy", lambda labels: None),
]


@pytest.mark.parametrize("code, assignment, function", PLANTED_IN_CODE)
def test_a_mistake_planted_in_code_is_named(code, assignment, function):
    mark = run_here(assignment, function)
    assert mark.slip == code and mark.share < 1


def test_every_named_mistake_is_planted_somewhere():
    named = {*slips._of_entropy(), *slips._of_gini_and_regression()}
    named |= {*slips._of_pruning(), *slips._of_code()}
    planted = {row[0] for row in PLANTED + PLANTED_IN_CODE} | {"uses_dtlab"}  # in test_recording.py
    planted |= set(BUGS)  # in test_true_feedback.py
    assert named == planted


def test_a_wrong_entropy_is_charged_once():
    p = problem("id3", 0)
    start = p.right[1] + 0.1
    gains = {f"q{n}": round(p.right[n] + 0.1, 3) for n in (3, 4, 5)}
    marks = p.mark(q1=round(start, 3), q2=p.right[2], **gains)
    assert [marks[f"q{n}"].share for n in range(1, 6)] == [0, 1, 1, 1, 1]
    assert marks["q3"].comment == "This follows correctly from your answer to question 1."


def test_the_root_follows_from_the_students_own_gains():
    p = problem("id3", 0)
    loser = p.by(min, h.gain)
    gains = {f"q{n}": 0.9 if name == loser else 0.011 for n, name in enumerate(p.names, 3)}
    assert p.mark(q6=loser, **gains)["q6"].outcome == "follows"


def test_pep_follows_from_a_forgotten_half():
    p = problem("c45", 0)
    leaf, subtree = h.errors(p.shape), sum(map(min, p.shape))
    marks = p.mark(q7=leaf, q8=subtree, q9=round(math.sqrt(subtree * (p.n - subtree) / p.n), 3))
    assert [marks[name].share for name in ("q7", "q8", "q9")] == [0, 0.5, 1]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_zeros_everywhere_follow_from_nothing(assignment):
    p = problem(assignment, 0)
    marks = p.mark(**{q.name: 0 for q in p.questions})
    assert not any(mark.share for mark in marks.values())


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
@pytest.mark.parametrize("digits", [2, 3, 6])
def test_sensible_rounding_is_right(assignment, digits):
    for seed in range(20):
        p = problem(assignment, seed)
        answers = {f"q{n}": v for n, v in p.right.items() if isinstance(v, float)}
        marks = p.mark(**{name: round(value, digits) for name, value in answers.items()})
        assert {marks[name].outcome for name in answers} == {"right"}


@pytest.mark.parametrize("answer, value", [(0.9, 0.94), (1.0, 0.985), (0.0, 0.004), (23.0, 23.4)])
def test_rounding_that_loses_the_answer_is_not(answer, value):
    assert not is_near(answer, value, 0.002)


def test_every_tied_answer_is_accepted():
    form = {"kind": "choice", "options": ["a", "b", "c"]}
    tie = [Question(form, ["a", "c"], name="q1")]
    shares = [mark_answers(tie, read_answers([f"q1 = {o!r}"]))["q1"].share for o in "abc"]
    assert shares == [1, 0, 1]


@pytest.mark.parametrize(
    "assignment, n, tries",
    [
        ("id3", 8, lambda p: range(1, len(p.y) + 1)),
        ("c45", 11, lambda p: [["YN"[k >> i & 1] for i in range(8)] for k in range(256)]),
        ("regression", 6, lambda p: [k + 0.37 for k in range(-20, 70)]),
        ("entropy", 6, lambda p: [[a, b, c] for a in (2, 3) for b in range(9) for c in range(17)]),
        ("cart", 10, lambda p: [[a, b] for a in range(1, 10) for b in range(4)]),
    ],
)
def test_a_puzzle_takes_every_solution_and_nothing_else(assignment, n, tries):
    outcomes = set()
    for seed in range(4):
        p = problem(assignment, seed)
        for answer in tries(p):
            share = p.mark(**{f"q{n}": answer})[f"q{n}"].share
            assert share == bool(p.right[n](answer)), answer
            outcomes.add(share)
    assert outcomes == {0, 1}


@pytest.mark.parametrize(
    "cells, value",
    [
        (["q1 = 5/14"], 5 / 14),
        (["import math", "p = 1/4\nq1 = -p * math.log2(p)"], 0.5),
        (["q2, q1 = 1, 2"], 2),
        (["q1 = 1", "q1 += 2"], 3),
        (["Q1 = 0.5"], 0.5),
        (["q1 = 0.5", "q1 = ..."], 0.5),
        (["q1 = 0.4", "q1 = 0.5"], 0.5),
        (["q1 = 0.496，"], 0.496),
        (["q1 = √(3 × 12) + √4"], 8),
        (["q1 = 12.5%"], 0.125),
        (["q1 = 0.496。", "Q1 = 1.577"], 0.496),
        (["from math import log2 as log", "import numpy as n\nq1 = log(8) + n.sqrt(4)"], 5),
        (["q1 = [8, 0]", "print(q1)", "def f(): pass"], [8, 0]),
        (["%matplotlib inline\n  q1 = 0.5\nthis is not Python"], 0.5),
        (["q1 ＝ ０．５"], 0.5),
        (["q1 = “天气”  # 注释"], "天气"),
        (["q1 = 天气"], "天气"),
        (["q1 = minutes to spare"], "minutes to spare"),
        (["q1 = 【1，2、3】"], [1, 2, 3]),
        (["q1 = {“a”：{\n    “b”：“c”，\n}}"], {"a": {"b": "c"}}),
        (["import os, math", "q1 = math.sqrt(4)"], 2),
        (["q1 = [Y, N]"], ["Y", "N"]),
        (["q1 = ['Y'] + ['N'] * 2"], ["Y", "N", "N"]),
    ],
)
def test_answers_are_read_as_typed(cells, value):
    written = read_answers(cells)["q1"]
    assert written.value == value and not written.trouble


@pytest.mark.parametrize(
    "source",
    [
        "q1 = open('made.txt', 'w').write('x')",
        "x = entropy(labels)\nq1 = x",
        "q1 = 9 ** 9 ** 9",
        "q1 = 1 / 0",
        "q1 = [0] * 10 ** 9",
        "q1 = 0\nfor p in shares:\n    q1 -= p * log2(p)",
        "total = 0\nfor p in shares:\n    total += p\nq1 = total",
        "q1 = 0.9 4.",
        "q1 = 0.5\nq1 = dtlab.entropy(table.sold)",
        "H = 0.123456\nq1 = H.round(3)",
        "xs = [0.2]\nys = xs\nys.append(0.3)\nq1 = sum(xs)",
        "xs = [0.2]\nys = xs\nys += [0.3]\nq1 = sum(xs)",
        "def more(): xs.append(0.3)\nxs = [0.2]\nmore()\nq1 = sum(xs)",
        "def work():\n    global q1\n    q1 = 0.5\nq1 = 0\nwork()",
        "def log(x): return math.log2(x)\nq1 = log(3)",
        "q1 = 0\nfor _ in range(4):\n    q1 += 0.2\nprint(",
        "q1 = H",
        "q1 = 0,496",
        "q1 = '0.5 bits'",
    ],
)
def test_an_answer_that_needs_running_is_left_unchecked(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mark = mark_answers(problem("id3", 0).questions, read_answers([source]))["q1"]
    assert mark.share is None and mark.status in ("code not run", "unreadable answer")
    assert not list(tmp_path.iterdir())
