"""Homework: a different problem for each student, and its marking.

record.py, journal.py and marking/markbook.py are what is stored. assignments/ holds the
questions. assign.py runs setting/, and grade.py runs marking/ and then reports/.
"""

from typing import TYPE_CHECKING

from .hand_in import check_homework

if TYPE_CHECKING:
    from .practising import Practice

__all__ = ["check_homework", "practice"]


def practice(assignment: str = "entropy", seed: int | None = None) -> "Practice":
    """Endless problems with instant feedback.

    assignment: "entropy", "id3", "c45", "regression", "cart", "pruning", or a teacher's .py file.
    The same seed gives the same problem. Type answers in the boxes, or call `.check(q1=…)`.
    """
    from .practising import Practice  # ipywidgets is slow to import

    return Practice(assignment, seed)
