"""A whole tree, or a whole pruning, worked by hand and diagnosed at the first node that is off."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..core.prune.ccp import CcpPruning
from ..core.prune.pep import PepStep
from ..core.prune.rep import RepStep
from ..core.prune.result import Pruning
from ..core.tree import Tree
from ..explanations.node import explain_node
from ..wording import fixed, label, listing, say, short
from .forms import tidy
from .judging import Wrong, findings_on, insist, judge
from .quantities import ALPHA_WITHIN, alpha
from .question import Question, number, ruled, whole_tree
from .slips import slip_named
from .trees import Finding, Nested


@dataclass(frozen=True)
class ExamTree:
    """The rule of a tree problem. explore.AnswerFromMenus asks it about one node at a time."""

    tree: Tree
    score: str  # the column of `explain(...).scores` that the student works out
    praise: str

    @cached_property
    def question(self) -> Question:
        return whole_tree(self.tree)

    def __call__(self, answer: Any) -> str:
        by_hand = say("Work this one by hand, and write the tree as dictionaries.")
        insist(not isinstance(answer, Tree), by_hand)
        found = self.findings(tidy(answer, self.question.form))
        for fault in filter(lambda finding: finding.lost, found):
            raise Wrong(self.with_evidence(fault))
        return " ".join([*(remark.words for remark in found), self.praise])

    def findings(self, typed: Nested) -> list[Finding]:
        return findings_on(self.question, typed)

    def with_evidence(self, fault: Finding) -> str:
        """The node's rows and the true score of the student's column. The rest is left to do."""
        tree, node = self.tree, self.tree.root
        for branch in fault.branches:
            node = tree.children(node)[branch]
        assert tree.data
        rows = listing(tree.data.table.index[tree.rows_at(node).at])
        words = [fault.words, say("The rows there are {rows}.", rows=rows)]
        scores = dict(explain_node(tree, node).scores[self.score].rename(label).items())
        if fault.asked in scores:
            score, kind = fixed(scores[fault.asked], 3), _name_of(self.score)
            facts = {"column": fault.asked, "score": score, "kind": kind}
            words.append(
                say("On them, {column} scores {score} at best ({kind}). Did you get that?", **facts)
            )
        return " ".join(words)


def _name_of(score: str) -> str:
    return {
        "gain": say("gain"),
        "gain_ratio": say("gain ratio"),
        "gini_index": say("Gini index"),
        "squared_error": say("squared error"),
    }[score]


def tree_problem(tree: Tree, score: str, praise: str) -> Question:
    return ruled(ExamTree(tree, score, praise), tree)


def pruning_problem(pruning: Pruning, praise: str) -> Question:
    """The answer lists the nodes that PEP or REP turns into leaves."""

    def rule(answer: Any) -> str:
        names = _inner_nodes(answer, pruning.original)
        for step in pruning.records:
            # REP may cut a node and then one above it. The list need not have both.
            above = pruning.original.lineage(step.node)[:-1]
            covered = step.pruned and any(n.name in names and n.name in cut for n in above)
            insist(covered or (step.node in names) == step.pruned, _look_again(step))
        for name in sorted(set(names) - set(cut)):
            raise Wrong(say("{node} is never visited, because a node above it is cut.", node=name))
        return praise

    cut = [step.node for step in pruning.records if step.pruned]
    return ruled(rule, pruning, some_of=[node.name for node in pruning.original.inner_nodes])


def _look_again(step: PepStep | RepStep) -> str:
    facts = {"node": step.node, "leaf": short(step.as_leaf), "subtree": short(step.as_subtree)}
    if isinstance(step, PepStep):
        return say(
            "Look again at {node}: e′(t) = {leaf}, e′(Tₜ) = {subtree} and SE = {se}.",
            se=fixed(step.se, 3),
            **facts,
        )
    words = say(
        "Look again at {node}. Its validation errors are {leaf} as a leaf, and {subtree} as the "
        "subtree now stands.",
        **facts,
    )
    return f"{words} {say('A tie prunes.')}" if step.as_leaf == step.as_subtree else words


def sequence_problem(pruning: CcpPruning, praise: str) -> Question:
    """The answer lists CCP's rounds, each as (node, α)."""
    rounds = [
        (record.node, _ask_alpha(tree, record.node))
        for tree, record in zip(pruning.trees, pruning.records[1:], strict=False)
    ]

    def rule(answer: Any) -> str:
        pairs = isinstance(answer, list | tuple) and all(
            isinstance(pair, list | tuple) and len(pair) == 2 for pair in answer
        )
        insist(pairs, say('Give a list of pairs, such as [("t4", 0.05), ("t1", 0.1)].'))
        names = _inner_nodes([name for name, _ in answer], pruning.original)
        for k, (name, (weakest, its_alpha)) in enumerate(zip(names, rounds, strict=False)):
            tree, facts = pruning.trees[k], {"round": k + 1, "node": name}
            left = [node.name for node in tree.inner_nodes]
            insist(name in left, say("By round {round}, {node} has been cut away.", **facts))
            below = [node for node in tree.walk(name) if node.is_leaf]
            working = say(
                "{node} now makes {leaf} errors as a leaf, and {subtree} with its {n} leaves. "
                "The whole tree has {rows} rows.",
                node=name,
                leaf=short(tree[name].error),
                subtree=short(sum(leaf.error for leaf in below)),
                n=len(below),
                rows=short(tree.root.n_rows),
            )
            weaker = say("In round {round}, another node has a smaller α than {node}.", **facts)
            insist(name == weakest, f"{weaker} {working}")
            miscounted = say("In round {round}, {node} is right, but its α is not.", **facts)
            mark = judge(its_alpha, tidy(answer[k][1], {"kind": "number"}))
            words = [miscounted, str(slip_named(mark.slip)) or mark.comment, working]
            insist(mark.outcome == "right", " ".join(filter(None, words)))
        insist(len(answer) >= len(rounds), say("Right so far. Go on until the root is a leaf."))
        insist(len(answer) == len(rounds), say("Stop once the root is a leaf."))
        return praise

    return ruled(rule, nodes=[node.name for node in pruning.original.inner_nodes], rounds=rounds)


def _ask_alpha(tree: Tree, name: str) -> Question:
    below = [node for node in tree.walk(name) if node.is_leaf]
    saved = tree[name].error - sum(leaf.error for leaf in below)
    worked = alpha(saved, len(below), tree[name].n_rows, tree.root.n_rows)
    return number(worked, within=ALPHA_WITHIN)


def _inner_nodes(answer: Any, tree: Tree) -> Sequence[str]:
    names = [node.name for node in tree.inner_nodes]
    form = say(
        'Give a list of inner nodes, such as ["t1"]. They are {names}.', names=listing(names)
    )
    insist(isinstance(answer, list | tuple | set), form)
    typed = [str(name).strip().lower() for name in answer]
    insist(set(typed) <= set(names), form)
    return typed
