"""C4.5's pessimistic guess at the errors that a leaf will make on new rows."""

from functools import cache
from math import sqrt
from statistics import NormalDist


@cache
def z_score(confidence: float) -> float:
    """How many standard deviations leave this much probability above them."""
    return -NormalDist().inv_cdf(confidence)


def upper_rate(n: float, errors: float, confidence: float) -> float:
    """U, the top of the confidence interval around the error rate f."""
    f, z = (errors + 0.5) / n, z_score(confidence)
    spread = z * sqrt(f * (1 - f) / n + z**2 / (4 * n**2))
    return (f + z**2 / (2 * n) + spread) / (1 + z**2 / n)


def estimated_errors(n: float, errors: float, confidence: float) -> float:
    """For a leaf that gets `errors` of its n training rows wrong."""
    if n == 0 or confidence > 0.5:
        return errors
    if errors == 0:  # exact: the rate at which n right answers in a row have this probability
        return n * (1 - confidence ** (1 / n))
    if errors < 1:  # part of a row: draw a straight line from no errors to one
        none, one = (estimated_errors(n, e, confidence) for e in (0, 1))
        return none + errors * (one - none)
    if errors + 0.5 >= n:
        return max(n, errors)
    return n * upper_rate(n, errors, confidence)
