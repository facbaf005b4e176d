"""Marks for each step. The question paper adds up the same ones that the solution shows."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...core.recipe import Stop
from ...core.tree import Node, Tree
from ...explanations.node import explain_node
from ...render.page import Block, Bold, Paragraph
from ...wording import say
from .problem import Solution

Step = tuple[int, str]  # marks, and what earns them


@dataclass(frozen=True)
class Scheme:
    steps: dict[str, list[Step]]  # by node, or by part

    def marks(self, parts: Iterable[str] | None = None) -> int:
        chosen = self.steps if parts is None else parts
        return sum(marks for part in chosen for marks, _ in self.steps.get(part, ()))

    def line(self, part: str) -> list[Block]:
        each = (say("{n} for {step}", n=n, step=step) for n, step in self.steps[part])
        return [Paragraph([Bold(n_marks(self.marks([part]))), " ", say("; ").join(each)])]


def n_marks(n: int) -> str:
    return say("[1 mark]") if n == 1 else say("[{n} marks]", n=n)


def marking_scheme(solution: Solution, nodes: list[Node]) -> Scheme:
    grown = solution.grown
    steps = {node.name: _node(grown, node) for node in nodes if node.stop != Stop.EMPTY}
    steps["tree"] = [(1, say("the questions and branches")), (1, say("the leaves' answers"))]
    if solution.pruning and (n := sum(bool(r.node) for r in solution.pruning.records)):
        steps["pruning"] = [
            (n, say("the arithmetic (1 a step)")),
            (n, say("the decisions (1 a step)")),
        ]
    if solution.problem.prune:
        steps["accuracy"] = [(1, say("the figure before pruning")), (1, say("the figure after it"))]
    if solution.problem.prune == "pre" and (n := len(solution.unpruned.inner_nodes)):
        steps["accuracy"].insert(0, (n, say("the unpruned tree (1 a split)")))
    steps["rules"] = [(1, say("the conditions")), (1, say("the answers"))]
    for part, tree in (("tree", grown), ("rules", solution.tree)):
        steps[part] = steps[part][tree.root.is_leaf :]  # a lone leaf asks nothing
    if n := len(solution.unanswered):
        steps["answers"] = [(n, say("the answers (1 a row)"))]
    return Scheme(steps)


def impurity_name(tree: Tree) -> str:
    names = {"entropy": say("entropy"), "gini": say("Gini impurity"), "error": say("error rate")}
    return names.get(tree.recipe.impurity, say("squared error"))


def _node(tree: Tree, node: Node) -> list[Step]:
    decision = (1, say("the split") if node.split else say("stopping, with the reason"))
    if not (node.split or node.stop in (Stop.VALIDATION, Stop.GAIN, Stop.RATIO, Stop.SCREENED)):
        return [decision]
    scores = len(explain_node(tree, node).scores), say("the scores (1 a column)")
    return [(1, say("the {impurity}", impurity=impurity_name(tree))), scores, decision]
