import os
import shutil

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def messy():
    """Seeded tables with numbers, categories and gaps, and a target that suits every builder."""

    def make(seed, n=30):
        draw = np.random.RandomState(seed)
        columns = {"a": draw.randint(0, 9, n), "b": draw.choice(list("pqrs"), n), "c": draw.rand(n)}
        table = pd.DataFrame(columns).mask(draw.rand(n, 3) < 0.15)
        return table.assign(y=draw.randint(0, 3, n))

    return make


@pytest.fixture
def pandoc():
    if not shutil.which("pandoc"):
        give_up = pytest.fail if os.environ.get("DTLAB_REQUIRE_PANDOC") else pytest.skip
        give_up("pandoc is not on PATH")
