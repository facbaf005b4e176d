"""Find the best split of each node. The grower calls `best_splits`, and `explain` `candidates`.

It gives what trying every split with criteria.py would, but in arrays, for many nodes at once:

batch        some nodes' rows, sorted by each column
thresholds   the gain of every cut, from running sums
categories   the gain of every split of categories, from tallies
screening    real C4.5's tests
scoreboard   each column's best, and the winner; ties
candidate    one node's scoreboard, column by column
"""

from .candidate import Candidate, candidates, winners
from .scoreboard import Choice, best_splits

__all__ = ["Candidate", "Choice", "best_splits", "candidates", "winners"]
