"""Every function that students write, built from parts, so that one bug can go into each."""

from collections import Counter
from math import log2

BUGS = [
    "term_per_row",
    "branch_per_row",
    "counts_for_shares",
    "counts_for_weights",
    "zero_one_labels",
    "yes_no_labels",
    "two_classes",
    "two_branches",
    "absent_class",
]


class Student:
    def __init__(self, *bugs):
        self.bugs = bugs

    def shares(self, labels, classes=None):
        counts = Counter(labels)
        if "zero_one_labels" in self.bugs:
            counts = {label: labels.count(label) for label in (0, 1) if label in labels}
        if "yes_no_labels" in self.bugs:
            counts = {k: labels.count(k) for k in ("yes", "no", "是", "否") if k in labels}
        if "absent_class" in self.bugs and classes:
            counts = {label: labels.count(label) for label in classes}
        sizes = list(counts.values())
        if "two_classes" in self.bugs:
            sizes = [n for n in (sizes[0], len(labels) - sizes[0]) if n]
        if "term_per_row" in self.bugs:
            sizes = [counts[label] for label in labels]
        return sizes if "counts_for_shares" in self.bugs else [n / len(labels) for n in sizes]

    def entropy(self, labels, classes=None):
        return -sum(p * log2(p) for p in self.shares(labels, classes))

    def gini(self, labels, classes=None):
        return 1 - sum(p * p for p in self.shares(labels, classes))

    def left(self, values, labels, impurity):
        kinds = list(values if "branch_per_row" in self.bugs else dict.fromkeys(values))
        kinds = kinds[:2] if "two_branches" in self.bugs else kinds
        kinds = kinds[-1:] if "last_branch" in self.bugs else kinds
        groups = [[y for x, y in zip(values, labels, strict=True) if x == kind] for kind in kinds]
        n = 1 if "counts_for_weights" in self.bugs else len(labels) + ("one_more" in self.bugs)
        return sum(len(group) / n * impurity(group, set(labels)) for group in groups)

    def information_gain(self, values, labels):
        return self.entropy(labels) - self.left(values, labels, self.entropy)

    def gini_gain(self, values, labels):
        return self.gini(labels) - self.left(values, labels, self.gini)

    def gain_ratio(self, values, labels):
        in_entropy = {"term_per_row", "counts_for_shares"}.intersection(self.bugs)
        q = Student(*in_entropy).entropy(values)
        return self.information_gain(values, labels) / q if q else 0

    def gini_index(self, values, labels, cut):
        return self.left([value <= cut for value in values], labels, self.gini)

    def gain_with_gaps(self, values, labels):
        known = [(x, y) for x, y in zip(values, labels, strict=True) if x != "?"]
        xs, ys = map(list, zip(*known, strict=True))
        return len(known) / len(values) * self.information_gain(xs, ys)
