"""dtlab's trees as scikit-learn estimators. Only this module needs scikit-learn."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .core.algorithms import c45, cart, grow_tree, id3, regression_tree
from .core.criteria import most_common
from .core.evaluate import feature_importance
from .core.j48 import j48
from .core.prune.ccp import ccp
from .core.tables import Name, Names, as_names, require
from .core.tree import Tree
from .wording import check_choice, choices, refusal, say

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import check_array, check_consistent_length, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        say("dtlab.estimators needs scikit-learn 1.6 or later: pip install -U scikit-learn")
    ) from error

__all__ = ["TreeClassifier", "TreeRegressor"]

LIMITS = ("max_depth", "min_rows", "min_gain", "max_leaves")
# Each algorithm, and the settings that it takes.
ALGORITHMS: dict[str, tuple[Callable[..., Tree], tuple[str, ...]]] = {
    "cart": (cart, ("criterion", *LIMITS, "subsets")),
    "id3": (id3, ("criterion", *LIMITS)),
    "c45": (c45, ("criterion", *LIMITS)),
    "j48": (j48, ("confidence", "min_leaf", "prune")),
}
BRANCHES = {"cart": "one_against_rest", "id3": "multiway", "c45": "multiway"}


def _unused(name: str, table: pd.DataFrame) -> str:
    while name in table.columns:
        name += "_"
    return name


class _TreeEstimator(BaseEstimator):
    algorithm = "cart"
    criterion: str | None = None  # for a pickle that has none

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.algorithm != "id3" or self.criterion is not None
        return tags

    def _table(self, X: ArrayLike, reset: bool = False) -> pd.DataFrame:
        """A DataFrame keeps its text. Anything else must be numbers, and gets columns x0, x1, …"""
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            X = pd.DataFrame(validate_data(self, X, reset=reset, ensure_all_finite="allow-nan"))
        unnamed = [f"x{i}" for i in range(self.n_features_in_)]
        return X.set_axis(list(getattr(self, "feature_names_in_", unnamed)), axis=1)

    def _labels(self, y: ArrayLike, **checks: Any) -> np.ndarray:
        if y is None:  # scikit-learn's tools look for these very words
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")
        y = check_array(y, ensure_2d=False, input_name="y", **checks)
        return column_or_1d(y, warn=True)

    def _grow(
        self,
        grower: Callable[..., Tree],
        options: dict[str, Any],
        table: pd.DataFrame,
        y: np.ndarray,
        name: Name,
        sample_weight: ArrayLike | None,
    ) -> None:
        check_consistent_length(table, y)
        categorical = as_names(self.categorical)
        require(table, categorical)
        table = table.copy(deep=False)
        table[target := _unused("y" if name is None else str(name), table)] = y
        if sample_weight is not None:
            options["weights"] = _unused("weight", table)
            table[options["weights"]] = self._as_counts(sample_weight, len(y))
        tree = grower(table, target, categorical=categorical, **options)
        self.tree_ = (
            tree if self.alpha is None else ccp(tree, alpha=self.alpha, cost=self.cost).tree
        )

    def _as_counts(self, sample_weight: ArrayLike, n: int) -> np.ndarray:
        """Weights count rows here. Boosting's add up to 1, and would leave no node two to split."""
        weights = check_array(
            sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight"
        )
        if weights.shape != (n,) or weights.min() < 0:
            raise refusal("Give {n} weights, none below 0 and not all 0.", n=n)
        positive = weights[weights > 0]
        if not len(positive) or positive.min() >= 1:
            return weights
        # J48's pruning depends on the number of rows, so there the total is kept, as Weka keeps it.
        return weights / (positive.mean() if self.algorithm == "j48" else positive.min())

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the impurity that the splits remove."""
        check_is_fitted(self, "tree_")
        names = [column.name for column in self.tree_.columns]
        return feature_importance(self.tree_).reindex(names).to_numpy(copy=True)


class TreeClassifier(ClassifierMixin, _TreeEstimator):
    """A classification tree. Once fitted, `tree_` is a dtlab tree, ready to draw and explain.

    algorithm: "cart", "id3", "c45" or "j48". The settings are those of the function of that
        name; changing one that it does not take is an error.
    criterion: one of `grow_tree`'s, or "entropy" for "gain". The algorithm then says only how to
        branch. None is the algorithm's own.
    alpha, cost: if alpha is given, prune as `ccp` does.
    """

    def __init__(
        self,
        algorithm: str = "cart",
        *,
        criterion: str | None = None,
        max_depth: int | None = None,
        min_rows: float = 2,
        min_gain: float = 0.0,
        max_leaves: int | None = None,
        subsets: bool = False,
        confidence: float = 0.25,
        min_leaf: int = 2,
        prune: bool = True,
        alpha: float | None = None,
        cost: str = "error",
        categorical: Names = (),
    ) -> None:
        self.algorithm = algorithm
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_rows = min_rows
        self.min_gain = min_gain
        self.max_leaves = max_leaves
        self.subsets = subsets
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.prune = prune
        self.alpha = alpha
        self.cost = cost
        self.categorical = categorical

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        grower, options = self._algorithm()
        table, labels = self._table(X, reset=True), self._labels(y, dtype=None)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        self._grow(grower, options, table, labels, getattr(y, "name", None), sample_weight)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "tree_")
        shares = self.tree_.predict_proba(self._table(X))
        # The tree lacks a class whose rows all had no weight.
        return shares.reindex(columns=pd.Index(self.classes_), fill_value=0.0).to_numpy(copy=True)

    def predict(self, X: ArrayLike) -> np.ndarray:
        answers = self.predict_proba(X)
        return self.classes_[most_common(answers).argmax(axis=1)]

    def _algorithm(self) -> tuple[Callable[..., Tree], dict[str, Any]]:
        if not isinstance(self.algorithm, str) or self.algorithm not in ALGORITHMS:
            hint = choices(self.algorithm, ALGORITHMS)
            raise refusal("There is no algorithm {name!r}. {hint}", name=self.algorithm, hint=hint)
        grower, settings = ALGORITHMS[self.algorithm]
        defaults = TreeClassifier()
        for name in (name for _, names in ALGORITHMS.values() for name in names):
            if name not in settings and getattr(self, name) != getattr(defaults, name):
                raise refusal(
                    "{algorithm} has no setting {name}. It takes: {settings}.",
                    algorithm=self.algorithm,
                    name=name,
                    settings=", ".join(settings),
                )
        options = {name: getattr(self, name) for name in settings}
        if (criterion := options.pop("criterion", None)) is None:
            return grower, options
        check_choice("criterion", criterion, ["gini", "entropy", "gain", "gain_ratio", "error"])
        branches = "groupings" if options.pop("subsets", False) else BRANCHES[self.algorithm]
        criterion = "gain" if criterion == "entropy" else criterion
        return grow_tree, {**options, "criterion": criterion, "branches": branches}


class TreeRegressor(RegressorMixin, _TreeEstimator):
    """A least-squares tree, with the settings of `regression_tree` and the `alpha` of `ccp`."""

    criterion: str | None = "squared_error"
    cost = "error"  # for regression, `ccp`'s two costs are the same

    def __init__(
        self,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_rows: float = 2,
        min_gain: float = 0.0,
        max_leaves: int | None = None,
        subsets: bool = False,
        alpha: float | None = None,
        categorical: Names = (),
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_rows = min_rows
        self.min_gain = min_gain
        self.max_leaves = max_leaves
        self.subsets = subsets
        self.alpha = alpha
        self.categorical = categorical

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        table, values = self._table(X, reset=True), self._labels(y, dtype=float)
        check_choice("criterion", self.criterion, ["squared_error"])
        options = {name: getattr(self, name) for name in (*LIMITS, "subsets")}
        self._grow(regression_tree, options, table, values, getattr(y, "name", None), sample_weight)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "tree_")
        return self.tree_.predict(self._table(X)).to_numpy(copy=True)
