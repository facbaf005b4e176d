"""Tables that are the same on every machine."""

import numpy as np
import pandas as pd


def messy_table(seed, n=120, classes=3, missing=0.15):
    """Numbers with repeats, categories both common and rare, empty cells and noisy labels."""
    rng = np.random.RandomState(seed)
    table = pd.DataFrame(
        {
            "a": rng.normal(size=n).round(1),
            "b": rng.choice(list("pqrstuv"), n, p=[0.4, 0.2, 0.15, 0.1, 0.07, 0.05, 0.03]),
            "c": rng.randint(0, 6, n).astype(float),
            "d": rng.choice(list("xyz"), n, p=[0.7, 0.2, 0.1]),
            "e": rng.uniform(size=n).round(3),
        }
    )
    score = table.a + table.b.isin(["q", "s"]) + table.c % 2 + (table.d == "y") * table.e
    score += rng.normal(size=n) * 0.8
    # In whole numbers, since qcut's edges round differently from one pandas to the next.
    place = score.rank().astype(int) - 1
    y = ((place * classes - 1) // (n - 1)).clip(lower=0).map("k{}".format) if classes else score
    return table.mask(rng.uniform(size=table.shape) < missing).assign(y=y)
