"""A grower that tries every split and counts afresh. It shares no code with dtlab's."""

from collections import Counter
from itertools import combinations, pairwise
from math import log2


def size(rows):
    return sum(weight for _, weight in rows)


def entropy(amounts):
    return -sum(a / sum(amounts) * log2(a / sum(amounts)) for a in amounts if a > 1e-12)


def votes(rows):
    counts = Counter()
    for row, weight in rows:
        counts[row["y"]] += weight
    return counts


def mean(rows):
    return sum(row["y"] * weight for row, weight in rows) / size(rows)


def impurity(rows, criterion):
    if criterion == "squared_error":
        centre = mean(rows)
        return sum(weight * (row["y"] - centre) ** 2 for row, weight in rows) / size(rows)
    p = [count / size(rows) for count in votes(rows).values()]
    if criterion == "gini":
        return 1 - sum(share**2 for share in p)
    return 1 - max(p) if criterion == "error" else entropy(p)


def splits(values, branches):
    """Each as the list of the values in each branch, in the order that settles ties."""
    if not isinstance(values[0], str):
        return [[values[: i + 1], values[i + 1 :]] for i, _ in enumerate(pairwise(values))]
    if branches == "multiway":
        return [[[value] for value in values]]
    most = 1 if branches == "one_against_rest" else len(values) // 2
    groups = [g for n in range(1, most + 1) for g in combinations(values, n)]
    return [[g, [value for value in values if value not in g]] for g in groups]


def first_best(scored, tolerance):
    return next(each for each in scored if each[0] >= max(s[0] for s in scored) - tolerance)


def grow(rows, names, criterion, branches, depth, min_leaf=0):
    """[rows, answer] for a leaf, or [rows, column, subtree, subtree, …]."""
    regression, n = criterion == "squared_error", size(rows)
    answer = (
        mean(rows)
        if regression
        else first_best([(c, y) for y, c in sorted(votes(rows).items())], 1e-9)[1]
    )
    if len(votes(rows)) == 1 or not depth or n < 2 - 1e-9:
        return [n, answer]
    bids, able = [], []
    for name in names:
        known = [(row, weight) for row, weight in rows if row[name] == row[name]]
        values, tried = sorted({row[name] for row, _ in known}), []
        able += [name] * (len(values) > 1)
        for split in splits(values, branches) if len(values) > 1 else []:
            parts = [[pair for pair in known if pair[0][name] in side] for side in split]
            after = sum(size(part) * impurity(part, criterion) for part in parts)
            if min(map(size, parts)) >= min_leaf - 1e-9:
                tried.append(((size(known) * impurity(known, criterion) - after) / n, parts))
        if tried:
            gain, parts = first_best(tried, 1e-9)
            q = entropy([*map(size, parts), n - size(known)]) if criterion == "gain_ratio" else 1
            bids.append((gain / q, name, parts))
    if not bids:
        return [n, answer]
    score, name, parts = first_best(bids, 1e-9)
    answerable = {row["y"] for row, _ in rows if any(row[c] == row[c] for c in able)}
    if score < 1e-9 and len(answerable) == 1:
        return [n, answer]
    gaps, known = [pair for pair in rows if pair[0][name] != pair[0][name]], sum(map(size, parts))
    shared = [part + [(row, weight * size(part) / known) for row, weight in gaps] for part in parts]
    return [
        n,
        name,
        *(grow(part, names, criterion, branches, depth - 1, min_leaf) for part in shared),
    ]
