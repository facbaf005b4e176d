"""C4.5 and PEP."""

from itertools import count
from typing import Any

from ..core.algorithms import c45
from ..core.by_hand import tree_from_counts
from ..core.prune.pep import PepStep, pep, pep_step
from ..core.tree import Node
from ..data.bundled import load
from ..wording import fixed, language, say, short
from .exam import pruning_problem, tree_problem
from .judging import call, insist
from .lesson04 import ask_ratio
from .question import Question, by_rule, number


def exercise_1() -> Question:
    praise = say("Humidity scores a perfect 1 on these rows, so it wins.")
    return ask_ratio([[2, 0], [1, 1], [0, 1]], praise)


def exercise_2() -> Question:
    def step(leaves: int) -> PepStep:
        return pep_step(Node(n_rows=40), errors=6, leaves=leaves)

    def bar(leaves: int) -> float:
        return step(leaves).as_subtree + step(leaves).se

    slips = {
        "forgot_half": bar(0),
        "one_half": bar(1),
        say("That is e′(Tₜ). Now add the standard error."): step(3).as_subtree,
        say("That is SE. Now add e′(Tₜ)."): step(3).se,
    }
    return number(bar(3), slips, praise=say("The node is pruned unless e′(t) is above that."))


def exercise_3() -> Question:
    def pruned(k: int) -> bool:
        return pep(tree_from_counts([(44 * k, k), (2 * k, 3 * k)])).records[0].pruned

    right = next(k for k in count(1) if not pruned(k))
    slips = {
        say("At that size PEP still prunes it."): [*range(1, right)],
        say("It survives there, but also at a smaller k."): [*range(right + 1, 99)],
    }
    praise = say("The same proportions, with more rows behind them, are worth a split.")
    return number(right, slips, praise=praise)


@by_rule
def exercise_4(answer: Any) -> str:
    cases = [
        [(44, 1), (2, 3)],
        [(4, 0), (0, 6)],
        [(3, 0), (0, 1)],
        [(9, 0), (0, 2)],
        [(6, 0), (0, 1), (0, 1), (5, 0)],
        [(1, 14), (4, 1)],
        [(9, 0), (1, 3)],  # so close that the leaf's half, and whose errors go into SE, decide it
        [(20, 4), (3, 6), (9, 2)],
    ]
    for leaves in sorted(cases, key=lambda leaves: sum(map(sum, leaves))):  # the fewest rows first
        step = pep(tree_from_counts(leaves)).records[0]
        insist(
            call(answer, leaves) == step.pruned,
            say(
                "For {leaves} the answer is {right}: e′(t) = {leaf}, e′(Tₜ) = {subtree} "
                "and SE = {se}. Which of yours differs?",
                leaves=leaves,
                right=step.pruned,
                leaf=short(step.as_leaf),
                subtree=short(step.as_subtree),
                se=fixed(step.se, 3),
            ),
        )
    return say("It agrees with dtlab on all {n} subtrees.", n=len(cases))


def exercise_5() -> Question:
    praise = say("ID3 would have begun with the genre, which has the larger gain.")
    return tree_problem(c45(load("films", language())), "gain_ratio", praise)


def exercise_6() -> Question:
    counts = [[[(18, 1), (1, 4)], [(5, 1), (1, 2)]], [(2, 6), [(1, 0), (0, 18)]]]
    praise = say("Seven leaves become four, and t6 never had to be tested.")
    return pruning_problem(pep(tree_from_counts(counts)), praise)
