"""CART and CCP."""

from typing import Any

from ..algorithms import cart
from ..bundled import load
from ..measures import gini, gini_index
from ..wording import language, n_leaves, say
from .judge import a_tree, call, insist, number, words_of


def exercise_1(answer: Any) -> str:
    loans = load("loan_default")
    rows = loans[loans["owns_home"] == "no"]
    right = gini_index(rows, "income", at=80)
    unweighted = sum(gini(side) for _, side in rows["defaults"].groupby(rows["income"] <= 80))
    mistakes = [
        (gini_index(loans, "income", at=80), say("That is for all ten rows. Use only the seven.")),
        (right * 7 / 10, say("The weights are shares of these 7 rows, not of all 10.")),
        (unweighted, say("Weight each side by its share of the rows before you add.")),
        (unweighted / 2, say("That is a plain mean. Weight each branch by its rows.")),
        (
            gini(rows["defaults"]) - right,
            say("That is the fall in Gini. The question asks for what is left."),
        ),
    ]
    number(answer, right, mistakes)
    return say("The same cut scores differently on different rows, so each node starts afresh.")


def exercise_2(answer: Any) -> str:
    mistakes = [
        ((8 - 2) / 20 / 3, say("That divides by the node's 20 rows. R divides by all 50.")),
        ((8 - 2) / 50 / 4, say("Divide by leaves − 1: the node would still be one leaf.")),
        ((8 - 2) / 3, say("That counts errors. R is errors divided by all 50 rows.")),
        ((8 - 2) / 50, say("That is the error saved. Divide it by the extra leaves.")),
    ]
    number(answer, (8 - 2) / 50 / 3, mistakes)
    return say("At any higher price, this subtree is not worth its leaves.")


def exercise_3(answer: Any) -> str:
    tree, income = a_tree(answer), words_of("loan_default")("income")
    insist(tree.root.feature == income, say("This tree's root is not {column}.", column=income))
    right = cart(load("loan_default", language()), prefer=[income])
    insist(tree == right, say("The root is right. Use cart on the whole table, with no limits."))
    return say("Only {leaves}: the tie mattered.", leaves=n_leaves(tree.n_leaves))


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
