"""Endless practice problems, marked on the spot by the same rules as homework."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import ipywidgets as ui

from ..data.own_code import naming_lines
from ..exercises.forms import wanted
from ..exercises.judging import Mark
from ..exercises.question import Question
from ..explore.base import Explorer, wrapping
from ..render.page import Block, Bold, Fold, Heading, Page, Paragraph, Verdict
from ..wording import check_number, choices, refusal, say
from .assignments import find_assignment
from .blocks import exhibit_blocks, heading, prompt, right_answer, solution
from .marking.marks import AWAITING, mark_answers, remark
from .marking.typed import UNREAD, Written, read_typed
from .recorder import results_of
from .reports.feedback import SIGNS
from .setting.problems import ProblemSetter
from .setting.stories import Stories


@dataclass(frozen=True, repr=False, eq=False)
class Checked(Page):
    correct: bool  # every answer that was given


class Practice(Explorer):
    def __init__(self, assignment: str, seed: int | None) -> None:
        super().__init__()
        if seed is not None:
            check_number("seed", seed, 0, whole=True)
        self._name, self._assignment = assignment, find_assignment(assignment)
        self._form = ui.VBox(layout={"width": "100%"})
        self._draw(secrets.randbelow(100_000) if seed is None else seed)
        buttons = [
            self.button("check", say("Check my answers"), self._mark_boxes, main=True),
            self.button("solution", say("Show the solution"), self._reveal),
            self.button("next", say("New problem"), lambda: self._draw(self.seed + 1)).add_class(
                "dtlab-afresh"
            ),
        ]
        self.open([self._form], buttons)

    def check(self, **answers: object) -> Checked:
        """Mark answers given as q1=0.94, …; the function goes in as itself, under its number."""
        known = {question.name: question for question in (*self._questions, *self._functions)}
        for name in answers.keys() - known.keys():
            hint = choices(name, known)
            raise refusal("There is no question '{name}'. {hint}", name=name, hint=hint)
        given = {name: value for name, value in answers.items() if value is not ...}
        written = {
            name: Written(str(value), value) for name, value in given.items() if value is not None
        }
        marks = mark_answers(self._questions, written)
        marks |= {f.name: _try(f, given[f.name]) for f in self._functions if f.name in given}
        shown = {name: mark for name, mark in marks.items() if name in given}
        blocks = [b for name, mark in shown.items() for b in _news(mark, heading(known[name]))]
        correct = bool(shown) and all(mark.outcome == "right" for mark in shown.values())
        return Checked(blocks or [Paragraph(say("No answer."))], correct)

    def solution(self) -> Page:
        """The answers, with their working."""
        with naming_lines(self._name):
            working = self._assignment.working(self._questions)
        blocks: list[Block] = []
        for question in self._questions:
            blocks.append(Paragraph([heading(question), " · ", Bold(right_answer(question))]))
            if worked := solution(question, working):
                blocks.append(Fold(say("Worked solution"), worked))
        return Page(blocks)

    def view(self) -> Sequence[Block]:
        return self._below

    def _still(self) -> Sequence[Block]:
        return [self._title(), *(b for q in self._questions for b in _asked(q)), *self._tasks()]

    def __repr__(self) -> str:
        return repr(Page(self._still()))

    def _title(self) -> Block:
        title = self._assignment.title
        return Heading(say("{title}: practice problem {n}", title=title, n=self.seed))

    def _tasks(self) -> Iterator[Block]:
        for function in self._functions:
            call = f".check({function.name}={function.form['name']})"
            words = say("Write it in a cell, and pass it to this problem's {call}.", call=call)
            yield Paragraph([Bold(heading(function)), " ", prompt(function), " ", words])

    def _draw(self, seed: int) -> None:
        self.seed = seed
        self._below: Sequence[Block] = []
        setter = ProblemSetter(self._assignment, Stories())
        with naming_lines(self._name):
            function = self._assignment.function_after(setter.sample(), Random(seed))
            self._questions = setter.new_problem(f"practice {seed}")
        self._functions = [function] if function else []
        self._replies = {question.name: ui.HTML() for question in self._questions}
        rows = [_html([self._title()])]
        for question in self._questions:
            box = ui.Text(placeholder=wanted(question.form), continuous_update=False)
            box.layout.width = "100%" if question.kind in ("tree", "written") else None
            self.watch(question.name, box, self._mark_boxes)
            rows += [_html(_asked(question)), wrapping([box, self._replies[question.name]])]
        self._form.children = [*rows, _html([*self._tasks()])]

    def _mark_boxes(self) -> None:
        typed: dict[str, Written] = {}
        for question in self._questions:
            text = self.controls[question.name].value
            is_option = text.strip() in question.form.get("options", ())
            is_text = is_option or (question.kind == "written" and text.strip())
            if written := Written(text, text) if is_text else _read_box(text, typed):
                typed[question.name] = written
        marks = mark_answers(self._questions, typed)
        for name, mark in marks.items():
            self._replies[name].value = Page(_news(mark) if name in typed else []).to_html()
        right = sum(mark.outcome == "right" for mark in marks.values())
        self._below = [Verdict(say("Right so far: {right} of {n}.", right=right, n=len(marks)))]

    def _reveal(self) -> None:
        self._below = self.solution().blocks


def _try(question: Question, function: object) -> Mark:
    if not callable(function):
        return Mark("wrong", 0, say("Pass the function itself: its name, without brackets."))
    results = results_of(function, question.form["example"], question.inputs)
    return mark_answers([question], {question.name: Written("", results)})[question.name]


def _read_box(text: str, earlier: dict[str, Written]) -> Written | None:
    """It may use the earlier answers. Nothing in a box is run."""
    known = [f"{name} = {w.value!r}" for name, w in earlier.items() if w.value is not None]
    written = read_typed([*known, f"q0 = {text}"]).get("q0")
    return replace(written, trouble=UNREAD) if written and written.computed else written


def _html(blocks: Sequence[Block]) -> ui.HTML:
    return ui.HTML(Page(blocks).to_html())


def _asked(question: Question) -> list[Block]:
    return [*exhibit_blocks(question), Paragraph([Bold(heading(question)), " ", prompt(question)])]


def _news(mark: Mark, lead: str = "") -> list[Block]:
    word = say("✓ Right.") if mark.outcome == "right" else say("✗ Not yet.")
    if mark.outcome in ("follows", "unchecked"):
        word = SIGNS["part" if mark.outcome == "follows" else "unchecked"]
    name, words = remark(mark)
    words = say("Compare it with the solution.") if mark.status == AWAITING else words
    named = say("{mistake}.", mistake=name) if name else ""
    tone = {"right": "right", "wrong": "wrong", "part": "wrong"}.get(mark.outcome, "")
    return [Verdict([Bold(f"{lead} {word} {named}".strip()), " ", words], tone)]
