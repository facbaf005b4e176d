"""The textbook's formulas, on counts. A split is a matrix: a branch a row, a class a column."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Numbers = Any  # one number for one set of counts, and an array for many sets
Ints = NDArray[np.intp]
Impurity = Literal["entropy", "gini", "error", "squared_error"]

# Scores this close, relative to the impurity at stake, differ only by rounding: they tie.
TOLERANCE = 1e-9


def shares(counts: ArrayLike) -> Floats:
    """The proportions p = count / total, along the last axis."""
    amounts = np.asarray(counts, dtype=float)
    total = amounts.sum(axis=-1, keepdims=True)
    return amounts / np.where(total > 0, total, 1)


def x_log_x(x: Numbers) -> Numbers:
    """x log₂ x, with 0 log 0 = 0."""
    return x * np.log2(np.where(x > 0, x, 1))


def entropy(counts: ArrayLike) -> Numbers:
    """H(D) = −Σ p log₂ p."""
    return 0.0 - x_log_x(shares(counts)).sum(axis=-1)


def gini(counts: ArrayLike) -> Numbers:
    """Gini(D) = 1 − Σ p², which is Σ p (1 − p)."""
    p = shares(counts)
    return (p * (1 - p)).sum(axis=-1)


def misclassification(counts: ArrayLike) -> Numbers:
    """Error(D) = 1 − max p: the share of rows that the majority's answer gets wrong."""
    p = shares(counts)
    return p.sum(axis=-1) - p.max(axis=-1)


OF_COUNTS = {"entropy": entropy, "gini": gini, "error": misclassification}


def conditional_entropy(branches: Floats) -> float:
    """H(D|A) = Σ |Dᵢ|/|D| · H(Dᵢ)."""
    return float(shares(branches.sum(axis=1)) @ entropy(branches))


def gini_index(branches: Floats) -> float:
    """Gini(D, A) = Σ |Dᵢ|/|D| · Gini(Dᵢ)."""
    return float(shares(branches.sum(axis=1)) @ gini(branches))


def information_gain(branches: Floats, missing: float = 0.0) -> float:
    """G(D, A) = H(D) − H(D|A), scaled by the share of rows whose value is known."""
    known = branches.sum()
    gain = entropy(branches.sum(axis=0)) - conditional_entropy(branches)
    return max(0.0, float(gain * known / (known + missing)))


def split_information(sizes: ArrayLike, missing: float = 0.0) -> float:
    """Q(A), the entropy of the branch sizes. Rows with no value count as one more branch."""
    return float(entropy(np.append(sizes, missing)))


def mean(values: Floats, weights: Floats) -> float:
    # Measured from the first value, so that equal values give exactly that value.
    return float(values[0] + weights @ (values - values[0]) / weights.sum())


def squared_error(values: Floats, weights: Floats) -> float:
    """Σ (y − mean)². Centring first keeps the digits of targets near 1e9."""
    return float(weights @ (values - mean(values, weights)) ** 2)


def most_common(counts: Floats) -> np.ndarray:
    """Along the last axis, True for the largest class and any that are level with it."""
    return counts >= counts.max(axis=-1, keepdims=True) * (1 - TOLERANCE)
