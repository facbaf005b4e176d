"""The two limits that judge one split at a time: a budget of leaves, and validation rows."""

from .criteria import TOLERANCE
from .recipe import Limits, Stop
from .splits import Level, Split, divide
from .tables import Data, Rows, check_familiar
from .tree import Node, leaves_of


class Budget:
    def __init__(self, data: Data, limits: Limits) -> None:
        self.data, self.limits, self.n_leaves = data, limits, 1
        # For each node's number: the validation rows of it and its siblings, and its branch.
        self.held_out = {0: (Level.of(limits.validation.all_rows), 0)} if limits.validation else {}

    def veto(self, number: int, node: Node, split: Split, rows: Rows, child: int) -> Stop | None:
        """Why this split may not be made. If it may, its children are numbered from `child`."""
        n_leaves, validation = self.n_leaves + split.n_branches - 1, self.limits.validation
        if self.limits.max_leaves and n_leaves > self.limits.max_leaves:
            return Stop.LEAVES
        if validation:
            check_familiar(validation, [split.column], self.data.weights.sum())
            children = leaves_of(self.data, divide([split], self.data.x, rows), [node])
            above, branch = self.held_out.pop(number)
            held_out = above.rows_of([branch])
            before, after = validation_errors(node, split, children, held_out, validation)
            if after >= before * (1 - TOLERANCE):
                return Stop.VALIDATION
            level = divide([split], validation.x, held_out, [each.n_rows for each in children])
            self.held_out |= {child + branch: (level, branch) for branch in range(len(level))}
        self.n_leaves = n_leaves
        return None


def validation_errors(
    node: Node, split: Split, children: list[Node], rows: Rows, validation: Data
) -> tuple[float, float]:
    """The errors on the validation rows at a node, without the split and with it."""

    def errors(leaf: Node, its_rows: Rows) -> float:
        classes = validation.target.categories
        answer = classes.index(leaf.prediction) if classes else leaf.prediction
        return validation.losses(its_rows, answer)

    level = divide([split], validation.x, rows, [child.n_rows for child in children])
    after = sum(map(errors, children, level.parts())) + errors(node, level.stranded)
    return errors(node, rows), after
