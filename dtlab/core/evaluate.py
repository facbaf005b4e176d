"""Judge a tree on rows that it was not grown from."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..reporter import PATIENCE, Reporter
from ..wording import check_number, refusal, say
from . import criteria
from .criteria import Ints
from .tables import UNSEEN, Data, Name, Rows, encode, target_of, weighed
from .tree import Node, Tree, check_tree

MOST_NUMBERED_CLASSES = 10
MOST_DEALT = 10_000_000  # rows that a table of counts may stand for, in cross-validation
SHUFFLES = 5


def split_table(
    table: pd.DataFrame, test: float = 0.3, seed: int = 0, target: Name = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training rows and test rows, with a like mix of classes. Rows keep their numbers.

    test: the share of rows to hold out. seed: the same seed gives the same split.
    """
    check_number("test", test, 0)
    if not 0 < test < 1:
        raise refusal("test is a share between 0 and 1, such as 0.3, not {test!r}.", test=test)
    data, n = _target_only(table, target), len(table)
    if n < 2:
        raise refusal("One row cannot be split into training and test rows.")
    n_test = min(max(round(test * n), 1), n - 1)
    # With a fold for each row, dealing lines the rows up class by class. Pick evenly from that.
    picks = (2 * np.arange(n_test) + 1) * n // (2 * n_test)
    held_out = np.isin(deal_folds(data, n, seed), picks)
    return table[~held_out].copy(), table[held_out].copy()


def error_rate(tree: Tree, table: pd.DataFrame) -> float:
    """The share of rows that the tree gets wrong; for a regression tree, the mean squared error."""
    return error_on(tree, _held_out(tree, table))


def confusion_matrix(tree: Tree, table: pd.DataFrame) -> pd.DataFrame:
    """How many rows of each actual class (down) get each predicted class (across)."""
    data = _held_out(tree, table)
    if not tree.classes:
        raise refusal("A regression tree has no classes to confuse. Use error_rate.")
    actual, unseen = data.y.copy(), data.y == UNSEEN
    places, new = pd.factorize(data.table[data.target.name][unseen])
    actual[unseen] = len(tree.classes) + places
    counts = np.zeros((len(tree.classes) + len(new), len(tree.classes)))
    np.add.at(counts, (actual, tree.answers_for(data)), data.weights)
    down = pd.Index([*tree.classes, *new], name=say("actual \\ predicted"))
    whole = not (counts % 1).any()
    return pd.DataFrame(
        counts.astype(int) if whole else counts, index=down, columns=list(tree.classes)
    )


def cross_validate(
    algorithm: Callable[..., Any],
    table: pd.DataFrame,
    target: Name = None,
    folds: int = 10,
    seed: int = 0,
    *,
    progress: bool | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Grow a tree without each fold in turn, and test it on that fold. A row for each fold.

    algorithm: such as dtlab.cart, or your own function from a table to a tree. It is given
        the training rows, with the target last, and the `options`.
    progress: report each fold. By default, only once the run has taken a few seconds.
    """
    if not callable(algorithm):
        raise refusal("Pass the algorithm first, as in cross_validate(dtlab.cart, table).")
    settings = settings_of(algorithm) | options
    weights, favourite = settings.get("weights"), settings.get("prefer_class")
    if not isinstance(weights, str | int) or weights not in getattr(table, "columns", ()):
        weights = None  # your own function may mean something else by the word
    target = target_of(table, target, weights)
    data = _target_only(table, target, weights)
    table, _ = weighed(table[[*table.columns.drop([target]), target]], weights)
    results = []
    for kept, held_out in each_fold(data, folds, seed, progress):
        training, test = (_part(table, rows, weights) for rows in (kept, held_out))
        too_rare = favourite is not None and favourite in {*table[target]} - {*training[target]}
        grown = algorithm(training, **options | ({"prefer_class": None} if too_rare else {}))
        tree = getattr(grown, "tree", grown)  # a pruner's result holds one
        _check_predicts(tree)
        errors = error_rate(tree, training), error_on(tree, tree.held_out(test, fold=True))
        results.append((round(held_out.weights.sum()), tree.n_leaves, *errors))
    index = pd.RangeIndex(1, folds + 1, name="fold")
    return pd.DataFrame(results, index, ["test_rows", "leaves", "training_error", "test_error"])


def feature_importance(tree: Tree, table: pd.DataFrame | None = None, seed: int = 0) -> pd.Series:
    """How much the tree relies on each column, the most important first.

    Without a table: each column's share of the impurity that the splits remove.
    With held-out rows: how far the error rises when that column is shuffled.
    """
    check_tree(tree)
    scores = _impurity_shares(tree) if table is None else _shuffled_rises(tree, table, seed)
    names = pd.Index([column.name for column in tree.columns], name="column")
    order = (-scores).round(12).argsort(kind="stable")
    return pd.Series(scores, names, name="importance").iloc[order]


def holds_measurements(cells: pd.Series) -> bool:
    """Are these numbers to predict, rather than numbers that name classes?"""
    if cells.dtype.kind not in "iuf":
        return False
    values = np.unique(cells.dropna().to_numpy(dtype=float))
    many = len(values) > min(MOST_NUMBERED_CLASSES, max(3, len(cells) / 2))
    return many or bool((values != values.round()).any())


def settings_of(algorithm: object) -> dict[str, Any]:
    """The arguments that `functools.partial` has already given it."""
    return getattr(algorithm, "keywords", {})


def _target_only(table: pd.DataFrame, target: Name, weights: Name = None) -> Data:
    target = target_of(table, target)
    needed = table[[target] if weights is None else [target, weights]]
    return encode(needed, target, [target], holds_measurements(table[target]), weights=weights)


def _part(table: pd.DataFrame, rows: Rows, weights: Name) -> pd.DataFrame:
    part = table.iloc[rows.at].copy()
    if weights is not None:
        part[weights] = rows.weights
    return part


def _held_out(tree: Tree, table: pd.DataFrame) -> Data:
    _check_predicts(tree)
    return tree.held_out(table)


def _check_predicts(tree: object) -> None:
    if not hasattr(tree, "answers_for"):  # a list of rules can be judged as a tree is
        check_tree(tree)


def error_on(tree: Tree, data: Data) -> float:
    """`error_rate`, on rows that are already encoded."""
    return data.losses(data.all_rows, tree.answers_for(data)) / float(data.weights.sum())


def _impurity_shares(tree: Tree) -> criteria.Floats:
    def total(node: Node) -> float:
        return tree.impurity(node) * (node.n_rows if tree.classes else 1)

    falls = np.zeros(len(tree.columns))
    for node in tree:
        if node.split:
            fall = total(node) - sum(map(total, tree.children(node)))
            falls[node.split.column.position] += fall * (fall > criteria.TOLERANCE * total(node))
    return criteria.shares(falls)


def _shuffled_rises(tree: Tree, table: pd.DataFrame, seed: int) -> criteria.Floats:
    data, random = _held_out(tree, table), seeded(seed)
    before, x, rises = error_on(tree, data), data.x.copy(), np.zeros(len(tree.columns))
    for column in tree.asked:
        for _ in range(SHUFFLES):
            random.shuffle(x[column.position])
            rises[column.position] += (error_on(tree, replace(data, x=x)) - before) / SHUFFLES
        x[column.position] = data.x[column.position]
    return rises


def seeded(seed: int) -> np.random.RandomState:
    """NumPy promises never to change this older generator, so a lesson's numbers stay put."""
    check_number("seed", seed, 0, whole=True)
    return np.random.RandomState(seed % 2**32)


def deal_folds(data: Data, folds: int, seed: int) -> Ints:
    """Each row's fold. Dealing class by class gives every fold a like mix."""
    check_number("folds", folds, 2, whole=True)
    n = len(data.y)
    if folds > n:
        raise refusal("{n} rows cannot fill {folds} folds.", n=n, folds=folds)
    order = seeded(seed).permutation(n)
    if not data.target.numeric:
        order = order[data.y[order].argsort(kind="stable")]
    return order.argsort() % folds


def each_fold(
    data: Data, folds: int, seed: int, progress: bool | None = None
) -> Iterator[tuple[Rows, Rows]]:
    """The rows outside each fold, and those in it. It reports once the run has taken a while."""
    source, parts, _ = _one_by_one(data)
    fold_of = deal_folds(replace(data, y=data.y[source]), folds, seed)
    patience = PATIENCE if progress is None else 0 if progress else math.inf
    reporter = Reporter(folds, patience, lines=folds)

    def gathered(chosen: np.ndarray) -> Rows:
        weights = np.bincount(source, parts * chosen).astype(float)
        return Rows.of(np.flatnonzero(weights), weights[weights > 0])

    for fold in range(folds):
        yield gathered(fold_of != fold), gathered(fold_of == fold)
        facts = {"k": fold + 1, "folds": folds, "left": reporter.seconds_left(fold + 1)}
        reporter.report(
            fold + 1, say("Fold {k} of {folds} is done; about {left} s to go.", **facts)
        )


def _one_by_one(data: Data) -> Rows:
    """A count of 40 is 40 rows, to be dealt to different folds. Other weights stay in one piece."""
    if (data.weights % 1).any() or (data.weights == 1).all():
        return data.all_rows
    if data.weights.sum() > MOST_DEALT:
        raise refusal(
            "These counts add up to {n:,.0f} rows, and folds can be dealt from at most {most:,}.",
            n=data.weights.sum(),
            most=MOST_DEALT,
        )
    source = data.all_rows.at.repeat(data.weights.astype(int))
    return Rows.of(source, np.ones(len(source)))
