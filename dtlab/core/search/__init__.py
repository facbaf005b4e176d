"""Propose and score the splits of one node. The grower and `explain` both ask here."""

from ..criteria import TOLERANCE, split_information
from ..recipe import Recipe
from ..tables import Data, Rows
from .candidate import Candidate, branch_sizes
from .categories import category_candidates
from .screening import first_clear_best, screen
from .thresholds import threshold_candidates


def candidates(data: Data, rows: Rows, recipe: Recipe) -> list[Candidate]:
    """The best split of each column that can split these rows, from left to right."""
    tolerance = TOLERANCE * (float(data.y[rows.at].var()) if data.target.numeric else 1.0)
    found: list[Candidate] = []
    if numeric := [column for column in data.columns if column.numeric]:
        found += threshold_candidates(data, rows, numeric, recipe.impurity, tolerance)
    if named := [column for column in data.columns if not column.numeric]:
        found += category_candidates(data, rows, named, recipe, tolerance)
        found.sort(key=lambda candidate: candidate.column.position)
    if recipe.screening:
        screen(found, data, rows, recipe.min_leaf)
    if recipe.by_ratio:
        for candidate in found:
            _rank_by_ratio(candidate, data, rows)
    return found


def winners(found: list[Candidate], recipe: Recipe) -> list[Candidate]:
    """All that tie for the best score. The first is taken: preferred, or else leftmost."""
    found = [candidate for candidate in found if not candidate.rejection]
    if found and recipe.screening:
        found = found[first_clear_best([candidate.score for candidate in found]) :]
    best = max([candidate.score for candidate in found], default=0.0)
    tied = [candidate for candidate in found if candidate.score >= best - candidate.tolerance]
    if not recipe.prefer:
        return tied
    rank = {name: place for place, name in enumerate(recipe.prefer)}
    return sorted(tied, key=lambda candidate: rank.get(candidate.column.name, len(recipe.prefer)))


def _rank_by_ratio(candidate: Candidate, data: Data, rows: Rows) -> None:
    # A threshold is picked by gain, as in C4.5: by ratio, cutting off one row would often win.
    q = candidate.split_information = split_information(*branch_sizes(candidate.split, data, rows))
    candidate.score = candidate.gain / q if candidate.gain > candidate.tolerance else 0.0
