"""ID3."""

from typing import Any

from ..core.algorithms import id3
from ..core.criteria import entropy
from ..core.from_dict import tree_from_dict
from ..data.bundled import load, words_of
from ..wording import language, n_leaves, say
from . import quantities
from .exam import tree_problem
from .judging import a_row, a_tree, insist
from .quantities import split_of
from .question import Question, choice, number, ruled


def exercise_1() -> Question:
    w, tree = words_of("cold"), id3(load("cold", language()))
    case = {"runny_nose": "yes", "temperature": "normal", "muscle_ache": "yes", "headache": "no"}
    path = tree.path({w(column): w(value, column) for column, value in case.items()})
    hasty = say("Most such patients have a cold, but follow the path to its leaf.")
    praise = say("That leaf holds a single patient, so do not trust it far.")
    return choice(tree.classes, path.prediction, {hasty: tree.root.prediction}, praise=praise)


def exercise_2() -> Question:
    worked, before = quantities.gain(*split_of([[0, 1], [1, 1]])), entropy([2, 1])
    after = before - worked.right
    slips = {
        say("That starts from the root's entropy. Use these three rows'."): entropy([12, 4])
        - after,
        say("The weights are shares of these 3 rows, not of all 16."): before - after * 3 / 16,
    }
    praise = say("Headache separates these rows completely, so it wins there.")
    return number(worked, slips, praise=praise)


def exercise_3() -> Question:
    return ruled(_flip_changes_root, options=list(load("cold").index))


def _flip_changes_root(answer: Any) -> str:
    w, table = words_of("cold"), load("cold", language())
    row, yes, no = a_row(answer, table), w("yes", "cold"), w("no", "cold")
    table.loc[row, w("cold")] = no if table.loc[row, w("cold")] == yes else yes
    root = id3(table).root.feature
    insist(
        root == w("headache"),
        say("With row {row} flipped, the root is {root}.", row=row, root=root),
    )
    return say("One label in sixteen decides the first question.")


def exercise_4() -> Question:
    w = words_of("cold")

    def ask(column: str, if_no: Any, if_yes: Any) -> dict[str, Any]:
        return {w(column): {w("no", column): if_no, w("yes", column): if_yes}}

    no, yes = w("no", "cold"), w("yes", "cold")
    branches = {
        w("high", "temperature"): ask("runny_nose", ask("muscle_ache", no, yes), yes),
        w("normal", "temperature"): ask("headache", no, yes),
        w("very high", "temperature"): ask("runny_nose", ask("headache", yes, no), yes),
    }
    return ruled(_beats_id3, tree_from_dict({w("temperature"): branches}, load("cold", language())))


def _beats_id3(answer: Any) -> str:
    tree, table = a_tree(answer), load("cold", language())
    wrong = int((tree.predict(table) != table.iloc[:, -1]).sum())
    insist(not wrong, say("Patients still misdiagnosed: {n}. Keep splitting.", n=wrong))
    insist(
        tree.n_leaves <= 8, say("All correct, but with {leaves}.", leaves=n_leaves(tree.n_leaves))
    )
    return say("Smaller than ID3's tree, from a first question with a lower gain.")


def exercise_5() -> Question:
    praise = say("Every node is right. That is ID3 from start to finish.")
    return tree_problem(id3(load("bus", language())), "gain", praise)
