"""The reference tables, with what Weka, rpart and scikit-learn made of them."""

import json
import os
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import pandas as pd
import pytest

from dtlab.core.splits import Threshold

REFERENCE = Path(__file__).parents[2] / "shared" / "reference"
CLASSIFICATION = ["car", "contact-lenses", "iris", "penguins", "titanic", "vote", "wine"]


def reference(name):
    """A table and its expected results."""
    if not REFERENCE.is_dir():
        assert not os.environ.get("DTLAB_REQUIRE_REFERENCE"), f"there is no {REFERENCE}"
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
