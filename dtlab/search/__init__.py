"""Propose and score the splits of one node. The grower and `explain` both ask here."""

import numpy as np

from ..criteria import TOLERANCE, split_information
from ..recipe import Recipe
from ..splits import MISSING, route
from ..tables import Data, Rows
from .candidate import Candidate
from .categories import category_candidate
from .thresholds import threshold_candidates


def candidates(data: Data, rows: Rows, recipe: Recipe) -> list[Candidate]:
    """The best split of each column that can split these rows, from left to right."""
    tolerance = TOLERANCE * (float(data.y[rows.at].var()) if data.target.numeric else 1.0)
    numeric = [column for column in data.columns if column.numeric]
    found: list[Candidate] = []
    if numeric:
        found += threshold_candidates(data, rows, numeric, recipe.criterion, tolerance)
    for column in data.columns:
        if column.categories and (bid := category_candidate(data, rows, column, recipe, tolerance)):
            found.append(bid)
    if recipe.rank_by == "gain_ratio":
        for candidate in found:
            _rank_by_ratio(candidate, data, rows)
    return sorted(found, key=lambda candidate: candidate.column.position)


def winners(found: list[Candidate], recipe: Recipe) -> list[Candidate]:
    """All that tie for the best score. The first is taken: preferred, or else leftmost."""
    best = max((candidate.score for candidate in found), default=0.0)
    tied = [candidate for candidate in found if candidate.score >= best - candidate.tolerance]
    rank = {name: place for place, name in enumerate(recipe.prefer)}
    return sorted(tied, key=lambda candidate: rank.get(candidate.column.name, len(recipe.prefer)))


def _rank_by_ratio(candidate: Candidate, data: Data, rows: Rows) -> None:
    # A threshold is picked by gain, as in C4.5: by ratio, cutting off one row would often win.
    sizes = np.bincount(route(candidate.split, data.x, rows) - MISSING, rows.weights)
    q = candidate.split_information = split_information(sizes[2:], missing=sizes[0])
    candidate.score = candidate.gain / q if candidate.gain > candidate.tolerance else 0.0
