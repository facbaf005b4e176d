"""What a teacher's own file needs, for homework questions and for a lesson's exercises.

docs/your-own-course.md shows how to use these. The built-in assignments are examples.
"""

from .core.prune.pep import standard_error
from .exercises import functions, quantities
from .exercises.judging import Wrong, call, insist
from .exercises.question import Exhibit, Question, Worked, by_rule, choice, number, whole_tree
from .homework.assignments import common
from .homework.assignments.assignment import (
    Assignment,
    Function,
    Working,
    some_column,
    some_labels,
    some_words,
)
from .homework.assignments.draft import APART, CLEAR, Draft, Unsuitable
from .homework.puzzles import solves
from .render.page import Bold, Equation, Fraction, Paragraph
from .wording import either, fixed, label, say

__all__ = [
    "APART",
    "CLEAR",
    "Assignment",
    "Bold",
    "Draft",
    "Equation",
    "Exhibit",
    "Fraction",
    "Function",
    "Paragraph",
    "Question",
    "Unsuitable",
    "Worked",
    "Working",
    "Wrong",
    "by_rule",
    "call",
    "choice",
    "common",
    "either",
    "fixed",
    "functions",
    "insist",
    "label",
    "number",
    "quantities",
    "say",
    "solves",
    "some_column",
    "some_labels",
    "some_words",
    "standard_error",
    "whole_tree",
]
