"""dtlab's trees as scikit-learn estimators. Only this module needs scikit-learn."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .core.algorithms import c45, cart, id3, regression_tree
from .core.j48 import j48
from .core.prune.ccp import ccp
from .core.tables import Name, Names, as_names, require
from .core.tree import Tree
from .wording import choices, refusal, say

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
    "cart": (cart, (*LIMITS, "subsets")),
    "id3": (id3, LIMITS),
    "c45": (c45, LIMITS),
    "j48": (j48, ("confidence", "min_leaf", "prune")),
}


class _TreeEstimator(BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = getattr(self, "algorithm", None) != "id3"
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
        settings: tuple[str, ...],
        table: pd.DataFrame,
        y: np.ndarray,
        name: Name,
    ) -> Tree:
        check_consistent_length(table, y)
        target = "y" if name is None else str(name)
        while target in table.columns:
            target += "_"
        categorical = as_names(self.categorical)
        require(table, categorical)
        table = table.copy(deep=False)
        table[target] = y
        options = {setting: getattr(self, setting) for setting in settings}
        tree = grower(table, target, categorical=categorical, **options)
        return tree if self.alpha is None else ccp(tree, alpha=self.alpha, cost=self.cost).tree


class TreeClassifier(ClassifierMixin, _TreeEstimator):
    """A classification tree. Once fitted, `tree_` is a dtlab tree, ready to draw and explain.

    algorithm: "cart", "id3", "c45" or "j48". The settings are those of the function of that
        name; changing one that it does not take is an error.
    alpha, cost: if alpha is given, prune as `ccp` does.
    """

    def __init__(
        self,
        algorithm: str = "cart",
        *,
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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        grower, settings = self._algorithm()
        table, labels = self._table(X, reset=True), self._labels(y, dtype=None)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        self.tree_ = self._grow(grower, settings, table, labels, getattr(y, "name", None))
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "tree_")
        shares = self.tree_.predict_proba(self._table(X))
        return shares.to_numpy()[:, shares.columns.get_indexer(pd.Index(self.classes_))]

    def predict(self, X: ArrayLike) -> np.ndarray:
        answers = self.predict_proba(X)
        return self.classes_[self.tree_.decide(answers)]

    def _algorithm(self) -> tuple[Callable[..., Tree], tuple[str, ...]]:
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
        return grower, settings


class TreeRegressor(RegressorMixin, _TreeEstimator):
    """A least-squares tree, with the settings of `regression_tree` and the `alpha` of `ccp`."""

    cost = "error"  # for regression, `ccp`'s two costs are the same

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        min_rows: float = 2,
        min_gain: float = 0.0,
        max_leaves: int | None = None,
        subsets: bool = False,
        alpha: float | None = None,
        categorical: Names = (),
    ) -> None:
        self.max_depth = max_depth
        self.min_rows = min_rows
        self.min_gain = min_gain
        self.max_leaves = max_leaves
        self.subsets = subsets
        self.alpha = alpha
        self.categorical = categorical

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, values = self._table(X, reset=True), self._labels(y, dtype=float)
        settings = (*LIMITS, "subsets")
        self.tree_ = self._grow(regression_tree, settings, table, values, getattr(y, "name", None))
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "tree_")
        return self.tree_.predict(self._table(X)).to_numpy(copy=True)
