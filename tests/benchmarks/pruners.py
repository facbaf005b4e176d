"""Time the pruners on ten times the rows: python tests/benchmarks/pruners.py

Runs alternate between the two sizes, and each figure is a median of CPU time.
"""

import time
import tracemalloc
from statistics import median

import numpy as np
import pandas as pd

import dtlab


def noisy(n, seed):
    draw = np.random.default_rng(seed)
    table = pd.DataFrame(draw.normal(size=(n, 4)).round(3), columns=[*"abcd"])
    table = table.assign(e=draw.choice([*"pqrs"], n), f=draw.choice([*"uvw"], n))
    truth = (table.a + table.b * table.c > 0) ^ (table.e == "p")
    return table.assign(y=truth ^ (draw.random(n) < 0.1))


def growth(name, n, prune):
    cases = [(dtlab.cart(noisy(size, 0)), noisy(size // 3, 1)) for size in (n, 10 * n)]
    times = [[], []]
    for _ in range(5):
        for case, its_times in zip(cases, times, strict=True):
            start = time.process_time()
            prune(*case)
            its_times.append(time.process_time() - start)
    small, large = map(median, times)
    print(f"{name:12}{n:7,} rows {small:6.2f} s; ten times {large:6.2f} s; {large / small:5.1f}×")


def memory_with_gaps():
    draw = np.random.RandomState(0)
    table = pd.DataFrame(draw.randint(30, size=(22_000, 5)).astype(str))
    table = table.mask(draw.rand(*table.shape) < 0.3).assign(y=draw.randint(2, size=len(table)))
    tree = dtlab.c45(table.head(2_000))
    tracemalloc.start()
    dtlab.rep(tree, table.tail(20_000))
    print(f"rep on 20,000 rows with gaps: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")


if __name__ == "__main__":
    growth("ccp", 10_000, dtlab.ccp)
    growth("rep", 10_000, dtlab.rep)
    growth("prune_rules", 2_000, lambda tree, _: dtlab.prune_rules(tree).rules)
    memory_with_gaps()
