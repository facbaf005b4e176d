"""Time dtlab beside scikit-learn: python tests/benchmarks/against_sklearn.py [WORD …]

Words choose lines by name. Runs alternate between the two, and each figure is a median of CPU time.
"""

import sys
import time
import tracemalloc
from functools import cache
from statistics import median

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification, make_regression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtlab


@cache
def synthetic(n, make=make_classification):
    x, y = make(n, 20, n_informative=10, random_state=0)
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def car():
    """UCI's Car Evaluation table, if a path to it is given as car=PATH."""
    paths = [word[4:] for word in sys.argv[1:] if word.startswith("car=")]
    return pd.read_csv(paths[0], dtype=str) if paths else None


def fitting(table, ours, model=DecisionTreeClassifier, **options):
    x, y = table.iloc[:, :-1], table.iloc[:, -1]
    text = len(x.select_dtypes(exclude="number").columns)

    def theirs():
        return model(random_state=0, **options).fit(pd.get_dummies(x) if text else x, y)

    return lambda: ours(table), theirs


def whole_sequence(table):
    x, y = table.iloc[:, :-1], table.iloc[:, -1]
    return (
        lambda: dtlab.ccp(dtlab.cart(table), cost="impurity").alphas,
        lambda: DecisionTreeClassifier(random_state=0).cost_complexity_pruning_path(x, y),
    )


def predicting(table):
    tree, model = (fit() for fit in fitting(table, dtlab.cart))
    x = table.iloc[:, :-1]
    return lambda: tree.predict(x), lambda: model.predict(x)


def with_gaps(table):
    empty = np.random.RandomState(0).uniform(size=table.shape) < 0.1
    return table.mask(empty).assign(y=table.y)


def races():
    """Each one's name, its runs, and how to set it up."""
    small, big, entropy = 10_000, 100_000, {"criterion": "entropy"}
    boat = dtlab.load("dragon_boat")
    yield "CART, 100,000 rows", 3, lambda: fitting(synthetic(big), dtlab.cart)
    yield "CART, 10,000 rows", 7, lambda: fitting(synthetic(small), dtlab.cart)
    yield "CART, 10% gaps", 5, lambda: fitting(with_gaps(synthetic(small)), dtlab.cart)
    yield "CART, 14 rows", 201, lambda: fitting(boat, dtlab.cart)
    yield "Fit and CCP, 10,000 rows", 5, lambda: whole_sequence(synthetic(small))
    yield "Predict, 100,000 rows", 15, lambda: predicting(synthetic(big))
    numbers = synthetic(small, make_regression), dtlab.regression_tree, DecisionTreeRegressor
    yield "Regression, 10,000 rows", 7, lambda: fitting(*numbers)
    for grower in (dtlab.c45, dtlab.j48):
        name = f"{grower.__name__}, 10,000 rows"
        yield name, 5, lambda g=grower: fitting(synthetic(small), g, **entropy)
    if (table := car()) is not None:
        for grower in (dtlab.id3, dtlab.cart, dtlab.j48):
            yield f"{grower.__name__}, car", 11, lambda g=grower: fitting(table, g)


def many_categories_with_gaps():
    """Each gap sends a part of its row down a hundred branches, at every level."""
    random = np.random.RandomState(0)
    table = pd.DataFrame(random.randint(100, size=(20_000, 5)).astype(str)).add_prefix("x")
    table = table.mask(random.uniform(size=table.shape) < 0.2)
    return table.assign(y=random.randint(2, size=len(table)))


def cpu_time(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def main():
    words = [word for word in sys.argv[1:] if "=" not in word] or [""]
    print(f"{'':26}{'dtlab ms':>10}{'sklearn ms':>12}{'ratio':>8}")
    for name, runs, prepare in races():
        if any(word in name for word in words):
            pair = prepare()
            times = [[cpu_time(work) for work in pair] for _ in range(runs)]
            ours, theirs = (1000 * median(side) for side in zip(*times, strict=True))
            print(f"{name:26}{ours:10.1f}{theirs:12.1f}{ours / theirs:8.2f}")
    if any(word in "Memory" for word in words):
        for name, table, work in [
            ("CART, 100,000 rows", synthetic(100_000), dtlab.cart),
            (
                "c45 and predict, gaps",
                many_categories_with_gaps(),
                lambda t: dtlab.c45(t).predict(t),
            ),
        ]:
            tracemalloc.start()
            work(table)
            print(f"{name}: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB above the table")
            tracemalloc.stop()


if __name__ == "__main__":
    main()
