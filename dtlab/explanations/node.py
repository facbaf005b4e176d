"""The blackboard for one node. It reruns the grower's own search, so the two cannot disagree."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..core import criteria
from ..core.search import Candidate, candidates, winners
from ..core.splits import condition, question
from ..core.tables import Name, Rows
from ..core.tree import Node, Tree
from ..render.amounts import answer, gain_text, score_text
from ..render.page import (
    Bar,
    Block,
    Bold,
    Equation,
    Fold,
    Heading,
    Page,
    Paragraph,
    Table,
    Verdict,
    Words,
)
from ..wording import fixed, label, listing, n_rows, say, short
from .formulas import TERMS, entropy_steps, error_terms, holds, lowest_first, mean_terms, members
from .split import Trial, after_name, work_candidate, work_split
from .verdict import why_it_splits, why_it_stops
from .worked_screening import (
    screened_question,
    screened_scoreboard,
    standing,
    work_average,
    work_screened,
)

MOST_WORKED = 30  # columns; the scores list them all
AFTER = {
    "entropy": "conditional_entropy",
    "gini": "gini_index",
    "error": "misclassification",
    "squared_error": "squared_error",
}


@dataclass(frozen=True, repr=False, eq=False)
class Explanation(Page):
    scores: pd.DataFrame  # a row for each column that could split the node
    tied: list[Name]  # the columns that share the best score; empty if one wins outright


def explain_node(tree: Tree, node: Node) -> Explanation:
    if tree.data is None:
        return _from_counts(tree, node)
    rows = tree.rows_at(node)
    found = candidates(tree.data, rows, tree.recipe) if node.error and tree.columns else []
    trials = [Trial.on(tree, candidate.split, rows) for candidate in found]
    best = winners(found, tree.recipe)
    blocks = opening(tree, node, rows)
    if found:
        blocks += _working(tree, rows, found, trials, best)
        blocks.append(Heading(say("Compare")))
        blocks += work_average(tree, found) if tree.recipe.screening else []
        blocks.append(scoreboard(tree, found, trials, best))
    if node.split:
        blocks += why_it_splits(tree, node, rows, best)
    else:
        blocks += why_it_stops(tree, node, rows, found)
    tied = sorted((c.column for c in best), key=lambda column: column.position)
    names = [column.name for column in tied] if len(tied) > 1 else []
    return Explanation(blocks, _scores(tree, found, trials), names)


def opening(tree: Tree, node: Node, rows: Rows | None = None) -> list[Block]:
    """Which rows are here, and how mixed they are."""
    way = [condition(*tree.branch_to(step)) for step in tree.lineage(node)[1:]]
    way = way if len(way) <= 6 else ["…", *way[-5:]]
    place = ", ".join(way) or say("the root")
    which = f"D = {members(tree.data, rows)}" if tree.data and rows else "D"
    facts = {"rows": which, "n": n_rows(node.n_rows), "held": holds(tree, node)}
    blocks: list[Block] = [
        Heading(say("Node {name}: {place}", name=node.name, place=place)),
        Paragraph(say("{rows} has {n} ({held}).", **facts)),
    ]
    value = Bold(score_text(tree, tree.impurity(node)))
    if not node.n_rows:
        return blocks
    if tree.recipe.impurity == "entropy":
        *steps, last = entropy_steps(node.counts)
        return [*blocks, Equation("H(D)", [*steps, [last, " = ", value]])]
    if tree.classes:
        name = "Gini(D)" if tree.recipe.impurity == "gini" else "Error(D)"
        return [*blocks, Equation(name, [[TERMS[tree.recipe.impurity](node.counts), " = ", value]])]
    if not (tree.data and rows):
        return [*blocks, Equation(say("squared error"), [value])]
    mean = criteria.mean(tree.data.y[rows.at], rows.weights)  # a given leaf may say otherwise
    return [
        *blocks,
        Equation(say("mean"), [[mean_terms(tree, rows), " = ", answer(tree, mean)]]),
        Equation(say("squared error"), [[error_terms(tree, rows, node.prediction), " = ", value]]),
    ]


def _working(
    tree: Tree, rows: Rows, found: list[Candidate], trials: list[Trial], best: list[Candidate]
) -> list[Block]:
    blocks: list[Block] = [Heading(say("Try each column"))]
    hint = say(
        "Each working is under its own line. Results come from unrounded values, "
        "so a last digit may differ from yours."
    )
    blocks.append(Paragraph(hint))
    if tree.recipe.min_leaf and not tree.recipe.screening:
        least = short(tree.recipe.min_leaf)
        blocks.append(
            Paragraph(say("Every branch must hold at least min_leaf = {least} rows.", least=least))
        )
    worked = [found[i] for i in lowest_first(-np.array([c.score for c in found]))[:MOST_WORKED]]
    for candidate, trial in zip(found, trials, strict=True):
        is_best = candidate in best[:1]
        if is_best or candidate in worked:
            name, value = _deciding_score(tree, candidate, trial)
            score = standing(candidate) or f"{name} {value}"
            summary: Words = [Bold(screened_question(candidate, trial)), f": {score}"]
            work = work_screened if tree.recipe.screening else work_candidate
            blocks.append(Fold(summary, work(candidate, trial, rows), is_best))
    if len(found) > MOST_WORKED:
        blocks.append(Paragraph(say("Only the best {n} columns are worked.", n=MOST_WORKED)))
    bidding = {candidate.column.position for candidate in found}
    if idle := [column.name for column in tree.columns if column.position not in bidding]:
        sentence = say("With only one value here, these cannot split: {idle}.", idle=listing(idle))
        blocks.append(Paragraph(sentence))
    return blocks


def _deciding_score(tree: Tree, candidate: Candidate, trial: Trial) -> tuple[str, str]:
    if candidate.split_information is not None:
        return say("gain ratio"), fixed(candidate.score)
    if tree.recipe.impurity == "entropy" or trial.missing:
        return say("gain"), gain_text(tree, candidate.gain, trial.known)
    names = {"gini": say("Gini index"), "error": say("error rate")}
    return names.get(tree.recipe.impurity, say("squared error")), score_text(tree, trial.after)


def scoreboard(
    tree: Tree, found: list[Candidate], trials: list[Trial], best: list[Candidate]
) -> Table:
    if tree.recipe.screening:
        return screened_scoreboard(found, trials, best)
    by_ratio = tree.recipe.by_ratio
    header = [say("split"), after_name(tree), say("gain")]
    header += ["Q(A)", say("gain ratio")] if by_ratio else []
    top = max([0.0, *(candidate.score for candidate in best)])
    rows: list[list[Words]] = []
    for candidate, trial in zip(found, trials, strict=True):
        numbers = [score_text(tree, trial.after), gain_text(tree, candidate.gain, trial.known)]
        if by_ratio:
            numbers += [fixed(candidate.split_information or 0.0), fixed(candidate.score)]
        bar = Bar(max(candidate.score, 0) / top if top > candidate.tolerance else 0)
        rows.append([trial.question, *numbers, standing(candidate) or bar])
    return Table([*header, ""], rows, [i for i, c in enumerate(found) if c in best])


def _scores(tree: Tree, found: list[Candidate], trials: list[Trial]) -> pd.DataFrame:
    scores: dict[str, list[Any]] = {
        "split": [trial.question for trial in trials],
        AFTER[tree.recipe.impurity]: [trial.after for trial in trials],
        "gain": [candidate.gain for candidate in found],
    }
    if tree.recipe.by_ratio:
        scores["split_information"] = [candidate.split_information for candidate in found]
        scores["gain_ratio"] = [candidate.score for candidate in found]
    if tree.recipe.min_leaf and not tree.recipe.screening:
        scores["valid"] = [candidate.valid for candidate in found]
    if tree.recipe.screening:
        scores["split"] = list(map(screened_question, found, trials))
        scores["penalty"] = [candidate.penalty for candidate in found]  # already taken off the gain
        scores["valid"] = [candidate.valid for candidate in found]
        scores["eligible"] = [not candidate.rejection for candidate in found]
        scores["gain_ratio"] = [c.score if c.valid else float("nan") for c in found]
    return pd.DataFrame(scores, index=_by_column([c.column.name for c in found]))


def _by_column(names: list[Name]) -> pd.Index:
    return pd.Index(names, name="column", tupleize_cols=False)


def _from_counts(tree: Tree, node: Node) -> Explanation:
    """Without the training rows, only the split that was made can be worked."""
    blocks = opening(tree, node)
    scores = _scores(tree, [], [])
    if not tree.has_counts:
        note = say("This tree was written down with no table, so it has no counts to work with.")
        asks = node.split and say("Split on {question}.", question=question(node.split))
        return Explanation(
            [blocks[0], Paragraph(note), Verdict(asks or tree.rule(node))], scores, []
        )
    if node.split is None:
        return Explanation(blocks + why_it_stops(tree, node, None, []), scores, [])
    if not node.n_rows:
        return Explanation(blocks, scores, [])
    trial = Trial(tree, node.split, tree.children(node))
    note = say(
        "This tree holds counts but not its training rows, so only the split that it makes, "
        "on {column}, can be worked.",
        column=label(node.feature),
    )
    found = {"split": trial.question, AFTER[tree.recipe.impurity]: trial.after, "gain": trial.gain}
    scores = pd.DataFrame([found], index=_by_column([node.feature]))
    return Explanation([*blocks, Paragraph(note), *work_split(trial)], scores, [])
