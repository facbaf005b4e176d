"""CART and CCP."""

from typing import Any

from ..core.algorithms import cart
from ..core.by_hand import tree_from_counts
from ..core.measures import gini_index
from ..core.prune.ccp import ccp
from ..data.bundled import load, words_of
from ..wording import language, n_leaves, say
from . import quantities
from .exam import sequence_problem, tree_problem
from .judging import a_tree, call, insist
from .question import Question, by_rule, number, ruled


def exercise_1() -> Question:
    loans = load("loan_default")
    rows = loans[loans["owns_home"] == "no"]
    worked = quantities.gini_index(list(rows["income"] <= 80), list(rows["defaults"]))
    slips = {
        say("That is for all ten rows. Use only the seven."): gini_index(loans, "income", at=80),
        say("The weights are shares of these 7 rows, not of all 10."): worked.right * 7 / 10,
    }
    praise = say("The same cut scores differently on different rows, so each node starts afresh.")
    return number(worked, slips, praise=praise)


def exercise_2() -> Question:
    worked = quantities.alpha(8 - 2, leaves=4, rows=20, total=50)
    own_rows = worked.slips.pop("own_rows")  # it is said here with this question's numbers
    slips = {say("That divides by the node's 20 rows. R divides by all 50."): own_rows}
    praise = say("At any higher price, this subtree is not worth its leaves.")
    return number(worked, slips, praise=praise)


def exercise_3() -> Question:
    income = words_of("loan_default")("income")
    right = cart(load("loan_default", language()), prefer=[income])

    def rule(answer: Any) -> str:
        root = a_tree(answer).root.feature
        insist(root == income, say("This tree's root is not {column}.", column=income))
        advice = say("The root is right. Use cart on the whole table, with no limits.")
        insist(answer == right, advice)
        return say("Only {leaves}: the tie mattered.", leaves=n_leaves(right.n_leaves))

    return ruled(rule, right)


@by_rule
def exercise_4(answer: Any) -> str:
    spread, tied = [(0.0, 8), (0.125, 4), (0.25, 2), (0.5, 1)], [(0.0, 4), (0.1, 3), (0.3, 1)]
    for trees, alpha in [(spread, 0.01), (spread, 0.05), (spread, 1), (spread, 0.25), (tied, 0.1)]:
        costs = {tree: round(tree[0] + alpha * tree[1], 9) for tree in trees}
        level = [tree for tree in trees if costs[tree] == min(costs.values())]
        got = call(answer, trees, alpha)
        facts = {"trees": trees, "alpha": alpha, "got": got, "right": level[-1]}
        insist(
            got not in level[:-1],
            say("At α = {alpha}, {got} ties with the smaller {right}.", **facts),
        )
        insist(
            got == level[-1],
            say("For {trees} at α = {alpha} you return {got}, not {right}.", **facts),
        )
    return say("The dearer the leaves, the smaller the tree.")


def exercise_5() -> Question:
    praise = say("With only two branches, a column of categories can be asked about twice.")
    return tree_problem(cart(load("revision", language())), "gini_index", praise)


def exercise_6() -> Question:
    counts = [[[(14, 0), (1, 3)], (12, 2)], [[(4, 0), (1, 7)], (0, 6)]]
    praise = say("The weakest link need not be at the bottom: one cut took two leaves, twice.")
    return sequence_problem(ccp(tree_from_counts(counts)), praise)
