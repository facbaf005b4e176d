"""The slips that feedback can name. Records hold these codes: add to them, never rename."""

from collections.abc import Iterable
from typing import NamedTuple

from ..wording import say


class Slip(NamedTuple):
    name: str
    advice: str

    def __str__(self) -> str:
        return f"{say('{mistake}.', mistake=self.name)} {self.advice}" if self.name else self.advice


def slip_named(code: str) -> Slip:
    """Anything that is not a code is one question's own advice, and has no name."""
    known = {**_of_entropy(), **_of_gini_and_regression(), **_of_pruning(), **_of_code()}
    known |= _of_held_out_rows_and_gaps()
    return Slip(*known.get(code, ("", code)))


def any_of(codes: Iterable[str]) -> str:
    """The one slip that fits an answer, or advice that gives them all: any may have been made."""
    first, *others = dict.fromkeys(codes)
    if not others:
        return first
    either = say("This fits more than one mistake. Either: {slip}", slip=slip_named(first))
    return " ".join([either, *(say("Or: {slip}", slip=slip_named(code)) for code in others)])


def _of_entropy() -> dict[str, tuple[str, str]]:
    return {
        "natural_log": (
            say("Natural log"),
            say(
                "That uses the natural logarithm, which Python calls log. Bits need log₂, or log2."
            ),
        ),
        "log_ten": (say("Log to base 10"), say("Bits need log₂, which is log(p) / log(2).")),
        "lost_minus": (
            say("Lost minus sign"),
            say("The logarithm of a share is negative, and the formula's minus undoes that."),
        ),
        "probability": (
            say("Probability, not information"),
            say("That is P. The information content is −log₂ P."),
        ),
        "gini_for_entropy": (
            say("Gini instead of entropy"),
            say("That is 1 − Σ p². The entropy is −Σ p log₂ p."),
        ),
        "unweighted": (
            say("Unweighted mean"),
            say("That is a plain mean. Weight each branch by its share of the rows."),
        ),
        "summed": (
            say("Branches added without weights"),
            say("Weight each side of the split by its share of the rows before you add."),
        ),
        "gain_for_after": (
            say("Gain instead of conditional entropy"),
            say("H(D|A) is what remains after the split. Do not subtract it from H(D) yet."),
        ),
        "after_for_gain": (
            say("Conditional entropy instead of gain"),
            say("That is H(D|A). The gain is H(D) − H(D|A)."),
        ),
        "backwards": (
            say("Subtracted the wrong way round"),
            say("A gain is never negative. Check your signs: it is H(D) − H(D|A)."),
        ),
        "lowest_gain": (
            say("Lowest score chosen"),
            say("For gain and gain ratio, the largest wins."),
        ),
        "used_column": (
            say("Root's column used again"),
            say("It has one value in this branch, so it cannot split these rows."),
        ),
        "old_gains": (
            say("Root's gains reused"),
            say("That column came second at the root. Work the gains again on this branch's rows."),
        ),
        "labels_for_sizes": (
            say("H(D) instead of Q(A)"),
            say("Q(A) is the entropy of the branch sizes. The labels play no part in it."),
        ),
        "over_entropy": (
            say("Gain ratio over H(D)"),
            say("That divides by H(D). The divisor is Q(A), the entropy of the branch sizes."),
        ),
        "gain_for_ratio": (
            say("Gain instead of gain ratio"),
            say("C4.5 divides each gain by Q(A), and compares the results."),
        ),
    }


def _of_gini_and_regression() -> dict[str, tuple[str, str]]:
    return {
        "no_one_minus": (say("Forgot the 1 −"), say("That uses Σ p². Gini is 1 − Σ p².")),
        "entropy_for_gini": (
            say("Entropy instead of Gini"),
            say("Gini has no logarithm: it is 1 − Σ p²."),
        ),
        "fall_for_index": (
            say("Fall in Gini instead of the index"),
            say(
                "That is the fall in Gini. The index is what is left: the branches' weighted Gini."
            ),
        ),
        "highest_gini": (
            say("Highest Gini chosen"),
            say("Lower is better: a lower Gini index means purer branches."),
        ),
        "multiway": (
            say("A branch for every value"),
            say("CART always splits in two. Score each two-way test and take the best."),
        ),
        "other_split": (
            say("Another split's score"),
            say(
                "That is the score of one split, but not of the best. Score them all, and compare."
            ),
        ),
        "strict_cut": (say("< instead of ≤"), say("A value equal to the cut goes left.")),
        "mean_squared": (
            say("Variances instead of sums"),
            say("Add up the squared errors. Do not divide each side by its number of rows."),
        ),
        "per_row": (
            say("Mean instead of total error"),
            say("That is the mean squared error. Add the squares, and do not divide by the rows."),
        ),
        "absolute_error": (say("Errors not squared"), say("Square each distance from the mean.")),
        "overall_mean": (
            say("Whole table's mean used"),
            say("Each side predicts the mean of its own rows."),
        ),
        "median": (
            say("Median instead of mean"),
            say("The mean is the prediction with the least squared error."),
        ),
        "not_midpoint": (
            say("A data value, not a midpoint"),
            say("Cut halfway between the two neighbouring values."),
        ),
        "highest_error": (say("Largest error chosen"), say("The best cut has the smallest F.")),
        "error_for_cut": (
            say("The error instead of the cut"),
            say("Give the place of the cut, not its F."),
        ),
        "extrapolated": (
            say("Extrapolated"),
            say("A tree follows no trend. Beyond the table it gives the last leaf's mean."),
        ),
        "last_row": (
            say("Nearest row instead of the leaf"),
            say("A leaf predicts the mean of all its rows."),
        ),
    }


def _of_pruning() -> dict[str, tuple[str, str]]:
    return {
        "forgot_half": (
            say("Forgotten ½"),
            say("The halves are missing: PEP adds ½ to the errors for every leaf."),
        ),
        "one_half": (say("Only one ½"), say("A subtree is charged ½ for each of its leaves.")),
        "rate_for_count": (
            say("A rate instead of a count"),
            say("e′ counts errors. Do not divide it by the number of rows."),
        ),
        "no_root": (say("No square root"), say("That is the variance. SE is its square root.")),
        "forgot_se": (
            say("SE left out of the comparison"),
            say("Prune when e′(t) ≤ e′(Tₜ) + SE, even if the leaf makes a few more errors."),
        ),
        "pep_backwards": (
            say("PEP's test reversed"),
            say("Prune only when e′(t) ≤ e′(Tₜ) + SE."),
        ),
        "no_minus_one": (
            say("Divided by all the leaves"),
            say("Pruning leaves one leaf behind, so divide by leaves − 1."),
        ),
        "count_for_rate": (
            say("A count instead of a rate"),
            say("R is the errors divided by all the tree's rows."),
        ),
        "own_rows": (
            say("Divided by the node's rows"),
            say("R is divided by all the tree's rows, so that nodes can be compared."),
        ),
        "not_per_leaf": (
            say("Not divided by leaves − 1"),
            say("α is the rise in R for each leaf that is saved."),
        ),
        "largest_alpha": (
            say("Largest α chosen"),
            say("The weakest link has the smallest α: it saves the least error for each leaf."),
        ),
    }


def _of_held_out_rows_and_gaps() -> dict[str, tuple[str, str]]:
    return {
        "right_for_wrong": (say("Right rows counted"), say("The question asks for the errors.")),
        "validation_votes": (
            say("Validation rows chose the label"),
            say(
                "A leaf takes its label from the training rows. The validation rows only judge it."
            ),
        ),
        "kept_a_tie": (
            say("A tie was kept"),
            say("With equal errors REP prunes, since the smaller tree does as well."),
        ),
        "unscaled": (
            say("Gain not scaled"),
            say("Multiply the gain by the share of rows that have a value."),
        ),
        "gap_as_category": (
            say("A gap taken for a category"),
            say("Rows with no value get no branch of their own. Score the other rows."),
        ),
        "gaps_in_share": (
            say("Gaps counted in the share"),
            say("A branch's share is of the rows that have a value."),
        ),
        "even_shares": (
            say("Shared out evenly"),
            say("A row with no value goes down each branch in proportion to that branch's rows."),
        ),
    }


def _of_code() -> dict[str, tuple[str, str]]:
    return {
        "constant": (
            say("The same result for every input"),
            say("Does it ignore an argument, or look only for certain labels, such as 0 and 1?"),
        ),
        "term_per_row": (
            say("A term for each row"),
            say("Take one term for each class, not for each row."),
        ),
        "branch_per_row": (
            say("A branch for each row"),
            say("Take one term for each different value, not for each row."),
        ),
        "counts_for_shares": (
            say("Counts in place of shares"),
            say("Each p is a class's count divided by the number of labels."),
        ),
        "counts_for_weights": (
            say("Counts in place of weights"),
            say("A branch's weight is a share: divide its rows by all the rows."),
        ),
        "zero_one_labels": (
            say("Labels taken to be 0 and 1"),
            say("It is right for those, but not for others. Count whichever labels occur."),
        ),
        "yes_no_labels": (
            say("Labels taken to be yes and no"),
            say("It is right for those, but not for others. Count whichever labels occur."),
        ),
        "two_classes": (
            say("Two classes only"),
            say("It is right for two classes, but there may be more. Allow for any number."),
        ),
        "two_branches": (
            say("Two branches only"),
            say("It is right for two values, but a column may have more. Give each a branch."),
        ),
        "absent_class": (
            say("A class with no rows"),
            say("It fails where a branch lacks a class. Count only the labels in that branch."),
        ),
        "no_return": (say("No return"), say("The function gives None. Printing is not returning.")),
        "uses_dtlab": (
            say("Calls dtlab"),
            say("You must do the calculation yourself, without dtlab."),
        ),
    }
