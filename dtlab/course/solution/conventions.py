"""The rules that settle a question paper's answer, in a student's words."""

from collections.abc import Iterator

import pandas as pd

from ...core.prune.ebp import z_score
from ...core.tables import UNSEEN, encode_rows
from ...core.tree import Tree
from ...explanations.verdict import merit_of
from ...wording import fixed, label, listing, say, short
from .problem import Solution


def conventions(solution: Solution) -> list[str]:
    """A paragraph for each matter."""
    tree = solution.grown
    parts = _scoring(tree), _branching(tree), _gaps(tree), _stopping(tree), _ties(tree)
    return list(filter(None, (" ".join(part) for part in (*parts, _new_rows(solution)))))


def _scoring(tree: Tree) -> Iterator[str]:
    recipe = tree.recipe
    yield say("Split each node on the column with {merit}.", merit=merit_of(recipe))
    if recipe.by_ratio and (recipe.branches != "multiway" or any(c.is_cut for c in tree.columns)):
        yield say("Where one column can be split in several ways, first choose its way by gain.")
    if recipe.impurity == "entropy":
        yield say("Logarithms are to base 2.")
    if not tree.classes:
        yield say("The gain is that fall, divided by the node's rows.")
    if recipe.screening:
        yield say(
            "As in Weka's J48, a test needs two branches of {n} rows or more, and at least the "
            "average gain of such tests. A number's gain is first lowered by "
            "log₂(its cuts) / rows.",
            n=short(recipe.min_leaf),
        )


def _branching(tree: Tree) -> Iterator[str]:
    if not all(column.is_cut for column in tree.columns):
        yield {
            "multiway": say("Each category gets a branch."),
            "one_against_rest": say("Test one category against all the others."),
            "groupings": say("Try every way to part a column's categories in two."),
        }[tree.recipe.branches]
        if tree.recipe.empty_branches:
            yield say(
                "A category that no row at a node has still gets a leaf, with that node's answer."
            )
    words = (column for column in tree.columns if not column.is_cut)
    if coded := [c.name for c in words if _are_numbers(c.categories or ())]:
        yield say("The numbers in {names} are only codes.", names=listing(coded, len(coded)))
    if any(column.numeric for column in tree.columns):
        yield say("Cut numbers in two, halfway between neighbouring values.")
        if tree.recipe.screening:
            yield say("Then move the cut down to the nearest value in the whole table.")
    for column in (ordered := [column for column in tree.columns if column.ordinal]):
        order = " < ".join(map(label, column.categories or ()))
        yield say(
            "Cut {name} in two, in this order: {order}.", name=label(column.name), order=order
        )
    if ordered:
        yield say(
            "Put the cut halfway along that order between the node's neighbouring values, "
            "and write it as ≤ the last value that is not past halfway."
        )


def _are_numbers(categories: tuple[object, ...]) -> bool:
    return bool(pd.to_numeric(pd.Series(categories), errors="coerce").notna().all())


def _has_gaps(tree: Tree) -> bool:
    return tree.data is not None and bool(tree.data.table.isna().any(axis=None))


def _gaps(tree: Tree) -> Iterator[str]:
    if _has_gaps(tree):
        yield say(
            "Score a column on the rows that have a value, and scale the gain by their share. "
            "A row with no value goes down every branch, in proportion."
        )
        if tree.recipe.by_ratio:
            yield say("In the split information, the rows with no value count as one more branch.")


def _stopping(tree: Tree) -> Iterator[str]:
    limits = tree.limits
    yield say("Stop when a node's rows all agree, or no column can part them.")
    if limits.max_depth is not None:
        yield say("The root has depth 0. Do not split at depth {n}.", n=limits.max_depth)
    if limits.min_rows != 2 or _has_gaps(tree) or tree.recipe.weights is not None:
        yield say("Do not split rows that add up to less than {n}.", n=short(limits.min_rows))
    if tree.recipe.min_leaf and not tree.recipe.screening:
        least = short(tree.recipe.min_leaf)
        yield say("Every branch must hold at least min_leaf = {least} rows.", least=least)
    if limits.min_gain:
        yield say("Do not split for a gain below {x}.", x=label(limits.min_gain))
    if limits.min_ratio:
        yield say("Do not split for a gain ratio below {x}.", x=label(limits.min_ratio))
    if limits.max_leaves:
        yield say("Make at most {n} leaves, the most rewarding split first.", n=limits.max_leaves)
    if limits.validation:
        yield say("Pre-prune: make a split only if it lowers the error on the validation rows.")


def _ties(tree: Tree) -> Iterator[str]:
    if tree.recipe.prefer:
        yield say(
            "If columns tie, prefer them in this order: {names}. Then take the leftmost.",
            names=listing(tree.recipe.prefer),
        )
    else:
        yield say("If columns tie, take the leftmost.")
    if any(column.is_cut for column in tree.columns):
        yield say("If cuts tie, take the lowest.")
    many = [c.categories for c in tree.columns if not c.is_cut and len(c.categories or ()) > 2]
    if many and tree.recipe.branches == "one_against_rest":
        orders = say("; ").join(listing(order or (), 99) for order in many)
        yield say("If categories tie, take the earliest here: {orders}.", orders=orders)
    elif many and tree.recipe.branches == "groupings":
        yield say("If groupings tie, take any of them.")
    if tree.classes:
        first = tree.classes[tree.target.preferred or 0]
        order = [first, *(other for other in tree.classes if other != first)]
        yield say("A level vote goes to the earliest of: {classes}.", classes=listing(order, 99))


def _new_rows(solution: Solution) -> Iterator[str]:
    tree = solution.unpruned
    judged = [rows for rows in (solution.unanswered, solution.validation) if rows is not None]
    coded = [encode_rows(rows, tree.columns, tree.asked) for rows in judged]
    if any(pd.isna(x).any() for x in coded):
        yield say(
            "A new row with no value goes down every branch, in the training rows' proportions, "
            "and the leaves' shares are added up."
        )
    unseen = any(UNSEEN in x[c.position] for x in coded for c in tree.asked if c.categories)
    if unseen or (any(map(len, judged)) and tree.recipe.branches == "multiway"):
        yield say("A new row whose category has no branch gets that node's own answer.")


def how_to_prune(solution: Solution) -> str:
    method, given = solution.problem.prune, solution.problem.pruning
    if method == "rep" and given.get("ties") == "keep":
        return say(
            "Prune from the bottom up, wherever a leaf has a lower validation error than the "
            "subtree."
        )
    if method == "rep":
        return say(
            "Prune from the bottom up, wherever a leaf has no higher validation error than the "
            "subtree."
        )
    if method == "pep":
        return say(
            "Prune from the top down by pessimistic error, with ½ for each leaf. Prune when "
            "e′(t) ≤ e′(Tₜ) + {k} × SE, where SE² = e′(Tₜ) × (n − e′(Tₜ)) / n "
            "for a node of n rows.",
            k=short(given.get("se", 1)),
        )
    if method == "ebp":
        return _as_c45_does(given.get("confidence", 0.25))
    weakest = say(
        "Cut the weakest link until only the root is left. R is the errors divided by all the "
        "training rows. Of links or trees that tie, take the smaller."
    )
    if "alpha" in given:
        choice = say("Take the cheapest tree at α = {alpha}.", alpha=label(given["alpha"]))
        return f"{weakest} {choice}"
    return f"{weakest} {say('Take the tree with the lowest validation error.')}"


def _as_c45_does(confidence: float) -> str:
    return say(
        "Collapse each subtree that corrects no error. Then, from the bottom up, take the first of "
        "a leaf, the node's largest branch and the subtree whose estimated errors are within 0.1 "
        "of the others', or lower. A leaf of N rows and E errors is estimated at N × U, where "
        "U = 1 − {c}^(1/N) if E = 0, and otherwise "
        "U = (f + z²/2N + z √(f(1 − f)/N + z²/4N²)) / (1 + z²/N), with f = (E + ½)/N and z = {z}.",
        c=short(confidence),
        z=fixed(z_score(confidence)),
    )
