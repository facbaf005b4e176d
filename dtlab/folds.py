"""Deal rows into folds, the same way for the same seed."""

import numpy as np

from .criteria import Ints
from .tables import Data
from .wording import check_number, mistake


def seeded(seed: int) -> np.random.RandomState:
    """NumPy promises never to change this older generator, so a lesson's numbers stay put."""
    check_number("seed", seed, 0, whole=True)
    return np.random.RandomState(seed % 2**32)


def deal_folds(data: Data, folds: int, seed: int) -> Ints:
    """Each row's fold. Dealing class by class gives every fold a like mix."""
    check_number("folds", folds, 2, whole=True)
    n = len(data.y)
    if folds > n:
        raise mistake("{n} rows cannot fill {folds} folds.", n=n, folds=folds)
    order = seeded(seed).permutation(n)
    if not data.target.numeric:
        order = order[data.y[order].argsort(kind="stable")]
    return order.argsort() % folds
