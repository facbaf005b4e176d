"""A tree as indented text."""

from ..core.splits import condition
from ..core.tree import Node, Tree
from ..wording import label, listing, n_leaves, n_rows, say
from .amounts import answer
from .cards import counts_text

MAX_LINES = 200
MAX_INDENT = 20


def to_text(tree: Tree) -> str:
    """Whole levels, as many as fit in MAX_LINES."""
    nodes = list(tree)
    deepest = max(nodes[MAX_LINES].depth - 1, 1) if len(nodes) > MAX_LINES else tree.depth
    deepest = min(deepest, MAX_INDENT)
    lines = [headline(tree)]
    waiting: list[tuple[Node, str, str]] = [(tree.root, "", "")]
    while waiting and len(lines) <= MAX_LINES:
        node, lead, indent = waiting.pop()
        lines.append(lead + _line(tree, node))
        children = tree.children(node) if node.depth < deepest else []
        for child in reversed(children):
            fork, rail = ("└─ ", "   ") if child is children[-1] else ("├─ ", "│  ")
            waiting.append((child, indent + fork, indent + rail))
    if hidden := len(nodes) + 1 - len(lines):
        lines.append(say("… and {n} more nodes. The rules list every leaf.", n=hidden))
    return "\n".join(lines)


def headline(tree: Tree) -> str:
    return say(
        "{algorithm} tree for {target}: {leaves}, depth {depth}",
        algorithm=say(tree.recipe.name),
        target=label(tree.target.name),
        leaves=n_leaves(tree.n_leaves),
        depth=tree.depth,
    )


def _line(tree: Tree, node: Node) -> str:
    way_in = f"{condition(*tree.branch_to(node))} → " if node.parent else ""
    says = f"{label(node.feature)}?" if node.split else answer(tree, node.prediction)
    held = listing(counts_text(tree.classes, node.counts), 6) or n_rows(node.n_rows)
    return f"{way_in}{says}  [{node.name}{f'; {held}' * tree.has_counts}]"
