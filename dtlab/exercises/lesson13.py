"""Other books, other trees."""

import numpy as np

from ..core import criteria
from ..core.algorithms import grow_tree
from ..core.measures import information_gain
from ..data.bundled import load
from ..explanations import explain
from ..wording import say
from .quantities import lowest
from .question import Question, best_of, number


def exercise_1() -> Question:
    branches = np.array([[7.0, 2], [0, 3]])
    before, each = 5 / 12, [min(counts) / sum(counts) for counts in branches]
    after = sum(map(min, branches)) / 12
    slips = {
        say("That is the error rate that is left. How far has it fallen?"): after,
        say("That counts rows. Divide by all 12 to get a rate."): 12 * (before - after),
        say("That is the information gain. Count errors here."): criteria.information_gain(
            branches
        ),
        say("That is the error rate before the split."): before,
        "unweighted": before - sum(each) / 2,
    }
    praise = say("Errors fall only when a branch changes its answer, as the second does.")
    return number(before - after, slips, praise=praise)


def exercise_2() -> Question:
    staff = load("employees")
    weighted = explain(grow_tree(staff, "status", weights="count")).scores["gain"]
    by_lines = information_gain(staff, "department", "status")
    after = criteria.entropy(staff.groupby("status")["count"].sum()) - weighted["department"]
    slips = {
        say("That treats each line as one person. Add up the counts."): by_lines,
        say("That is what is left after the split. Subtract it from the start."): after,
    }
    praise = say("Both statuses are found in every department, so it tells us little.")
    return number(weighted["department"], slips, praise=praise)


def exercise_3() -> Question:
    repaid, defaulted = 17, 3
    slips = {
        say("That is where the two sides are level. Give the next whole number."): repaid
        / defaulted,
        say("At that weight the repayers still weigh more."): [*range(1, repaid // defaulted + 1)],
        say("The leaf changes there, but also at a smaller weight."): [*range(7, 21)],
    }
    praise = say("A rare class needs a large weight before any leaf will name it.")
    return number(repaid // defaulted + 1, slips, praise=praise)


def exercise_4() -> Question:
    covered = {"a": (10, 3), "b": (16, 4), "c": (12, 5)}
    rates = {name: wrong / rows for name, (rows, wrong) in covered.items()}
    slips = {
        say("It makes the fewest errors, but covers the fewest rows. Compare the rates."): "a",
        say("Without P the rule is wrong more often, so it stays."): "c",
    }
    praise = say("A shorter rule, with more rows behind it and a lower error rate.")
    return best_of(rates, lowest(rates), slips, praise)
