"""Made-up tables whose true rule is known, for studying noise and overfitting."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..core.criteria import Floats
from ..core.evaluate import seeded
from ..wording import check_number, choices, refusal, say

# A row is truly "yes" where its shape's score is high.
SHAPES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "corner": np.minimum,
    "diagonal": np.add,
    "circle": lambda x1, x2: -np.hypot(x1 - 5, x2 - 5),
}


def generate(
    n: int = 200, noise: float = 0.1, balance: float = 0.5, seed: int = 0, shape: str = "corner"
) -> pd.DataFrame:
    """Points x1, x2 between 0 and 10, with a label.

    noise: the chance that a label is flipped. balance: the share of the square that is truly
    "yes". shape: that region, a "corner", a "diagonal" half or a "circle".
    With one seed, a larger n only adds rows.
    """
    check_number("n", n, 1, whole=True)
    for name, share in (("noise", noise), ("balance", balance)):
        check_number(name, share, 0)
        if share > 1:
            raise refusal("{name} is a share from 0 to 1, not {share}.", name=name, share=share)
    if shape not in SHAPES:
        raise refusal(
            "There is no shape '{shape}'. {hint}", shape=shape, hint=choices(shape, SHAPES)
        )
    draws = seeded(seed).uniform(size=(n, 3))
    x1, x2 = (10 * draws[:, :2]).round(2).T
    grid = np.linspace(0, 10, 201)
    border = np.quantile(SHAPES[shape](*np.meshgrid(grid, grid)), 1 - balance)
    truth = (SHAPES[shape](x1, x2) > border + 1e-9) | (balance == 1)
    labels = np.where(truth != (draws[:, 2] < noise), say("yes"), say("no"))
    return pd.DataFrame({"x1": x1, "x2": x2, say("label"): labels}, index=range(1, n + 1))
