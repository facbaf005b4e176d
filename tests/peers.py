"""The reference tables, with what Weka, rpart and scikit-learn made of them."""

import json
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dtlab.splits import Threshold

REFERENCE = Path(__file__).parents[2] / "shared" / "reference"
CLASSIFICATION = ["car", "contact-lenses", "iris", "penguins", "titanic", "vote", "wine"]


def reference(name):
    """A table and its expected results."""
    if not REFERENCE.is_dir():
        pytest.skip("the reference tables are not beside this checkout")
    expected = json.loads((REFERENCE / f"{name}.expected.json").read_text(encoding="utf-8"))
    text = [c["name"] for c in expected["columns"] if c["kind"] == "categorical"]
    text += [expected["target"]] if expected["classes"] else []
    table = pd.read_csv(
        REFERENCE / f"{name}.csv",
        dtype=dict.fromkeys(text, object),
        keep_default_na=False,
        na_values=[""],
    )
    return table, expected


def as_weka_prints(tree):
    def weight(value):
        return float(Decimal(f"{value:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))

    lines = []
    for node in tree.walk():
        line = ""
        if node.parent:
            split, branch = tree.branch_to(node)
            sign, value = split.test(branch)
            if isinstance(split, Threshold):
                sign, value = (
                    ["<=", ">"][branch],
                    f"{split.threshold + 0.0:.6f}".rstrip("0").rstrip("."),
                )
            line = "|   " * (node.depth - 1) + f"{split.column.name} {sign} {value}"
        if node.is_leaf:
            errors = f"/{weight(node.error)}" if node.error > 1e-6 else ""
            line += f": {node.prediction} ({weight(node.n_rows)}{errors})"
        lines.append(line)
    return lines[1:] or lines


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
