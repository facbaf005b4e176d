"""Turn a student's nested dictionaries into a tree that draws, predicts and explains."""

from typing import Any

import pandas as pd

from .columns import Column
from .recipe import Recipe, Stop
from .splits import Multiway
from .sprout import Sprout, freeze
from .tables import Data, encode
from .tree import Tree
from .wording import choices, listing, mistake

BY_HAND = Recipe("Hand-grown", "entropy", "multiway", greedy=False)


def tree_from_dict(nested: Any, table: pd.DataFrame, target: Any = None) -> Tree:
    """A leaf is a label; an inner node is {column: {value: subtree}}.

    The table's rows are sent down to fill in the counts. A branch that none takes is left out.
    """
    data = encode(table, target, categorical=getattr(table, "columns", ()))
    pending = [(Sprout.root(data), nested)]
    for sprout, part in pending:
        if not isinstance(part, dict):
            _make_leaf(sprout, part, data.target)
            continue
        column, branches = _question(part, data)
        here = {int(code) for code in data.x[column.position, sprout.rows.at] if code >= 0}
        values = [column.category(code) for code in sorted(here)]
        if lost := [value for value in values if value not in branches]:
            raise mistake(
                "A node that asks about '{name}' has no branch for: {values}.",
                name=column.name,
                values=listing(lost),
            )
        if not values:
            raise mistake("No row has a value for '{name}' at this node.", name=column.name)
        sprout.split = Multiway(column, tuple(sorted(here)))
        sprout.children = sprout.branch(sprout.split, data)
        pending += zip(sprout.children, (branches[value] for value in values), strict=True)
    return freeze(pending[0][0], data, BY_HAND)


def _question(part: dict[Any, Any], data: Data) -> tuple[Column, dict[Any, Any]]:
    if len(part) != 1 or not isinstance(next(iter(part.values())), dict):
        raise mistake(
            "An inner node is {{column: {{value: subtree}}}}, but this one has the keys {keys}.",
            keys=list(part),
        )
    ((name, branches),) = part.items()
    columns = {column.name: column for column in data.columns}
    if name not in columns:
        hint = choices(name, columns)
        raise mistake("The table has no column '{name}'. {hint}", name=name, hint=hint)
    return columns[name], branches


def _make_leaf(sprout: Sprout, answer: Any, target: Column) -> None:
    classes = target.categories or ()
    if answer not in classes:
        raise mistake(
            "A leaf says {answer!r}, which is not one of the labels: {labels}.",
            answer=answer,
            labels=listing(classes),
        )
    sprout.answer = classes.index(answer)
    if sprout.counts[sprout.answer] < max(sprout.counts):
        raise mistake("A leaf says {answer!r}, but that is not its rows' majority.", answer=answer)
    sprout.error = sprout.n_rows - sprout.counts[sprout.answer]
    sprout.stop = Stop.BY_HAND if sprout.error else Stop.PURE
