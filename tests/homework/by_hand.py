"""Every homework answer in plain Python, from what the student is shown. No dtlab in here.

The keyword arguments plant mistakes.
"""

import re
from itertools import pairwise
from math import log2, sqrt


def entropy(labels, log=log2):
    shares = [labels.count(k) / len(labels) for k in set(labels)]
    return -sum(p * log(p) for p in shares)


def gini(labels):
    return 1 - sum((labels.count(k) / len(labels)) ** 2 for k in set(labels))


def parts(values, labels):
    return [[k for v, k in zip(values, labels, strict=True) if v == one] for one in set(values)]


def after(values, labels, impurity=entropy, weighted=True):
    groups = parts(values, labels)
    return sum(
        impurity(g) * (len(g) / len(labels) if weighted else 1 / len(groups)) for g in groups
    )


def gain(values, labels):
    return entropy(labels) - after(values, labels)


def ratio(values, labels):
    return gain(values, labels) / entropy(values) if len(set(values)) > 1 else 0


def cuts(values):
    return [(a + b) / 2 for a, b in pairwise(sorted(set(values)))]


def gini_indices(values, labels, weighted=True):
    if isinstance(values[0], str):
        tests = [[v == one for v in values] for one in set(values)]
    else:
        tests = [[v <= cut for v in values] for cut in cuts(values)]
    return [after(test, labels, gini, weighted) for test in tests]


def mean(ys):
    return sum(ys) / len(ys)


def f(xs, ys, cut):
    return sum((y - mean(side)) ** 2 for side in parts([x <= cut for x in xs], ys) for y in side)


def best_cut(xs, ys):
    return min(cuts(xs), key=lambda cut: f(xs, ys, cut))


def winner(scores, lead=0.0199):
    first, second, *_ = sorted(scores, key=scores.get, reverse=True)
    assert scores[first] - scores[second] >= lead, "there should be a clear winner"
    return first


def numbers(prompt):
    return [float(n) for n in re.findall(r"\d+(?:\.\d+)?", prompt)]


def quoted(prompt):
    return re.findall("“(.*?)”", prompt)


def leaves(shape):
    return [shape] if isinstance(shape[0], int) else [x for part in shape for x in leaves(part)]


def errors(counts):
    return sum(map(sum, counts)) - max(map(sum, zip(*counts, strict=True)))


def work_entropy(prompts, exhibits):
    values, labels = exhibits[0].table.values()
    branch = [k for v, k in zip(values, labels, strict=True) if v == quoted(prompts[2])[1]]
    _, total, low, high = numbers(prompts[5])
    return [
        -log2(labels.count(quoted(prompts[0])[1]) / len(labels)),
        entropy(labels),
        entropy(branch),
        after(values, labels),
        gain(values, labels),
        lambda c: sum(c) == total and low <= entropy([0] * c[0] + [1] * c[1] + [2] * c[2]) <= high,
    ]


def work_id3(prompts, exhibits):
    *columns, (_, labels) = exhibits[0].table.items()
    gains = {name: gain(values, labels) for name, values in columns}
    root, row = winner(gains), int(numbers(prompts[6])[0]) - 1
    top = dict(columns)[root]

    def below(values):
        return [v for v, t in zip(values, top, strict=True) if t == top[row]]

    def changes_root(n):
        new = [*labels[: n - 1], *set(labels) - {labels[n - 1]}, *labels[n:]]
        return max(gain(values, new) for _, values in columns) > gain(top, new) + 1e-9

    second = winner({name: gain(below(v), below(labels)) for name, v in columns if name != root})
    first_after = after(columns[0][1], labels)
    return [entropy(labels), first_after, *gains.values(), root, second, changes_root]


def work_c45(prompts, exhibits):
    *columns, (_, labels) = exhibits[0].table.items()
    ratios = {name: ratio(values, labels) for name, values in columns}
    counts, (a, b) = exhibits[1].shape, exhibits[2].table.values()
    n, leaf, subtree = (
        sum(map(sum, counts)),
        errors(counts) + 0.5,
        sum(min(c) + 0.5 for c in counts),
    )
    se = sqrt(subtree * (n - subtree) / n)
    return [
        gain(columns[0][1], labels),
        entropy(columns[0][1]),
        *ratios.values(),
        winner(ratios),
        *(leaf, subtree, se, "prune" if leaf <= subtree + se else "keep"),
        lambda ys: (gain(a, ys) - gain(b, ys)) * (ratio(a, ys) - ratio(b, ys)) < -1e-12,
    ]


def work_regression(prompts, exhibits):
    xs, ys = exhibits[0].table.values()
    trial, best = numbers(prompts[1])[0], best_cut(xs, ys)
    row, goal = numbers(prompts[5])
    assert numbers(prompts[4])[-1] > max(xs)
    return [
        mean([y for x, y in zip(xs, ys, strict=True) if x <= trial]),
        f(xs, ys, trial),
        best,
        f(xs, ys, best),
        mean([y for x, y in zip(xs, ys, strict=True) if x > best]),
        lambda y: best_cut(xs, [*ys[: int(row) - 1], y, *ys[int(row) :]]) == goal != best,
    ]


def work_cart(prompts, exhibits):
    *columns, (_, labels) = exhibits[0].table.items()
    indices = {name: min(gini_indices(values, labels)) for name, values in columns}
    shape = exhibits[1].shape
    n = sum(map(sum, leaves(shape)))
    below = {"t1": leaves(shape), "t2": shape[0], "t3": shape[1]}
    alphas = {t: (errors(c) - sum(map(min, c))) / n / (len(c) - 1) for t, c in below.items()}
    a, b, most = numbers(prompts[9])

    def purer(left):
        right = [int(a) - left[0], int(b) - left[1]]
        index = sum(sum(c) * gini([0] * c[0] + [1] * c[1]) for c in (left, right)) / (a + b)
        return index <= most and min(left) + min(right) == b

    return [
        gini(labels),
        *indices.values(),
        winner({name: -index for name, index in indices.items()}),
        *alphas.values(),
        winner({t: -alpha for t, alpha in alphas.items()}, 0.01),
        purer,
    ]


def work(assignment, questions):
    """Each answer; for a puzzle, a test of an answer."""
    exhibits = [question.exhibit for question in questions if question.exhibit]
    return globals()[f"work_{assignment}"]([question.prompt for question in questions], exhibits)


FUNCTIONS = {
    "entropy": entropy,
    "information_gain": gain,
    "gain_ratio": ratio,
    "best_cut": best_cut,
    "gini_index": lambda values, labels, cut: after([v <= cut for v in values], labels, gini),
}
