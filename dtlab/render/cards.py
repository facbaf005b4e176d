"""What a picture of a tree says: a card for each node, with a big tree folded to fit."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import pandas as pd

from ..core.prune.result import Pruning, raised, sum_over_leaves
from ..core.prune.rule_list import RuleList
from ..core.rules import Path
from ..core.splits import Threshold
from ..core.tables import Value
from ..core.tree import Node, Tree, check_tree
from ..wording import check_number, gives_hints, label, listing, n_leaves, n_rows, say, short
from .amounts import answer, error_text
from .style import FADED, INK, LINE, LIT, PALETTE, PAPER, class_colour, text_width, tint, wrap

MAX_LEAVES = 12  # side by side; more are hard to read on a laptop
MAX_DEPTH = 12
MOST_COLOURS = 40  # in a bar, or in the key
MOST_COUNTS = 4  # on one line of a small card
Drawable = Tree | Pruning | RuleList
Highlight = str | list[str] | tuple[str, ...] | Path | pd.Series | pd.DataFrame | dict | None


@dataclass(eq=False)
class Card:
    name: str
    size: str
    title: list[str]
    bar: list[tuple[float, float, str]]  # where each stretch starts and ends (0 to 1), its colour
    details: list[str]
    edge: list[str]  # the label on the branch that leads here
    counts: Sequence[float] = ()
    fill: str = PAPER
    outline: str = LINE
    rounded: bool = False
    lit: bool = False
    edge_lit: bool = False
    faded: bool = False
    children: list["Card"] = field(default_factory=list)

    @property
    def ink(self) -> str:
        return FADED if self.faded else INK


@dataclass
class Diagram:
    cards: list[Card]  # parents before their children
    key_title: str
    key: list[tuple[str, str]]  # class and colour
    notes: list[str]


def brief(full: Diagram) -> Diagram:
    """For a small space: each card keeps its question or answer, and its counts."""
    for card in full.cards:
        folded = [line for line in card.details if line.startswith("▾")]
        counts = ":".join(short(count, 1) for count in card.counts)
        card.details = [counts if 0 < len(card.counts) <= MOST_COUNTS else card.size, *folded]
        card.size, card.bar = "", []
    full.notes = [note for note in full.notes if note != about_bars()]
    if 0 < len(full.cards[0].counts) <= MOST_COUNTS:
        full.notes.insert(0, say("Counts are in this key's order."))
    return full


def diagram(
    tree: Drawable,
    highlight: Highlight = None,
    pruned: Tree | None = None,
    max_leaves: int | None = MAX_LEAVES,
    changed: Collection[str] = (),
    undecided: Collection[str] = (),
) -> Diagram:
    tree, pruned, moved = subject(tree, pruned)
    if max_leaves is not None:
        check_number("max_leaves", max_leaves, 2, whole=True)
    maker = _CardMaker(tree, lit_nodes(tree, highlight), pruned, {*changed, *moved})
    made = maker.diagram(max_leaves)
    for card in made.cards:
        if card.name in undecided:  # the student is to say what it is, so it gives nothing away
            card.title, card.bar, card.details, card.counts = ["?"], [], [], ()
            card.fill, card.outline, card.rounded = PAPER, LIT if card.lit else LINE, False
    if not tree.classes and any(card.bar for card in made.cards):
        made.notes.insert(0, about_bars())
    return made


def subject(tree: Drawable, pruned: Tree | None) -> tuple[Tree, Tree | None, list[str]]:
    """The tree to draw, the part of it that is not grey, and the nodes to star."""
    if isinstance(tree, RuleList):
        tree = tree.as_tree()
    if isinstance(tree, Pruning):
        pruned, tree = tree.tree, tree.original
    check_tree(tree)
    if pruned is None:
        return tree, None, []
    check_tree(pruned)
    if moved := raised(tree, pruned):  # greying out cannot show a subtree that has moved
        return pruned, None, moved
    return tree, pruned, []


def lit_nodes(tree: Tree, highlight: Highlight) -> list[str]:
    """A highlight is a node's name, a list of names, a path, or a row to find the path of."""
    if highlight is None:
        return []
    if isinstance(highlight, str):
        highlight = [highlight]
    elif not isinstance(highlight, list | tuple):
        highlight = (highlight if isinstance(highlight, Path) else tree.path(highlight)).nodes
    return [tree[name].name for name in highlight]


def counts_text(classes: Iterable[Value], counts: Iterable[float]) -> list[str]:
    """'hold: 9' for each class that is present."""
    return [f"{label(c)}: {short(n, 2)}" for c, n in zip(classes, counts, strict=True) if n]


def mean_text(tree: Tree, node: Node, digits: int = 4) -> str:
    return say("mean {y}", y=answer(tree, node.prediction, digits))


def about_bars() -> str:
    return say("Bar: the mean. Error: summed squares.")


class _CardMaker:
    def __init__(
        self, tree: Tree, lit: list[str], pruned: Tree | None, changed: Collection[str]
    ) -> None:
        self.tree, self.lit, self.changed = tree, set(lit), changed
        self.kept = (pruned or tree).nodes
        self.wanted = set(lit)  # these nodes, and those above them, are the last to be folded
        for node in reversed(list(tree)):
            if node.name in self.wanted and node.parent:
                self.wanted.add(node.parent)
        self.leaves = sum_over_leaves(tree, lambda leaf: 1)
        self.shortened = False
        if not tree.classes:
            means = [node.prediction for node in tree]
            self.low, self.high = min(means), max(means)

    def diagram(self, max_leaves: int | None) -> Diagram:
        shown = self._unfold(max_leaves)
        nodes, cards = [self.tree.root], {}
        for node in nodes:
            nodes += shown.get(node.name, [])
            card = cards[node.name] = self._card(node, node.name in shown)
            if node.parent:
                cards[node.parent].children.append(card)
        stubs = []
        for name, children in shown.items():
            if left_out := len(self.tree[name].children) - len(children):
                title = [say("{n} more", n=left_out), say("branches")]
                stubs.append(Card("", "", title, [], [], ["…"], faded=True))
                cards[name].children.append(stubs[-1])
        key, key_title = self._key(), self._fit(label(self.tree.target.name), 14, 1)[0]
        return Diagram([*cards.values(), *stubs], key_title, key, self._notes(nodes))

    def _key(self) -> list[tuple[str, str]]:
        classes = self.tree.classes
        if len(classes) > len(PALETTE) and max(self.tree.root.counts, default=0) <= 1:
            return []  # as in a puzzle, the leaves name every class, and it would only repeat them
        names = (self._fit(label(c), 12, 1)[0] for c in classes[:MOST_COLOURS])
        key = [(name, class_colour(i)) for i, name in enumerate(names)]
        rest = len(classes) - len(key)
        return [*key, (say("{n} more", n=rest), PAPER)] if rest else key

    def _unfold(self, max_leaves: int | None) -> dict[str, list[Node]]:
        """The children to show under each node: highlighted ones first, then from the top."""
        room = len(self.tree.nodes) if max_leaves is None else max_leaves - 1
        deepest = room if max_leaves is None else max(MAX_DEPTH, max_leaves)
        shown: dict[str, list[Node]] = {}
        for node in sorted(self.tree.inner_nodes, key=lambda n: n.name not in self.wanted):
            if node.depth >= deepest or (node.parent and node not in shown.get(node.parent, [])):
                continue
            children = self.tree.children(node)
            if len(children) - 1 <= room:
                shown[node.name], room = children, room - len(children) + 1
            elif room >= 3 or node.parent is None:  # its largest branches, and a card for the rest
                first = sorted(children, key=lambda c: (c.name not in self.wanted, -c.n_rows))
                names = {child.name for child in first[: min(room, max(room - 4, 3))]}
                shown[node.name] = [child for child in children if child.name in names]
                room -= len(names)
        return shown

    def _card(self, node: Node, is_open: bool) -> Card:
        faded = node.name not in self.kept
        cut_here = not faded and not node.is_leaf and self.kept[node.name].is_leaf
        card = Card(
            name=f"★ {node.name}" if node.name in self.changed else node.name,
            size=n_rows(node.n_rows) if self.tree.has_counts else "",
            title=self._title(node, as_leaf=node.is_leaf or cut_here),
            bar=self._bar(node, faded) if self.tree.has_counts else [],
            details=self._details(node) if self.tree.has_counts else [],
            edge=self._edge(node),
            counts=node.counts if self.tree.has_counts else (),
            rounded=node.is_leaf or cut_here,
            lit=node.name in self.lit,
            edge_lit=node.name in self.lit and node.parent in self.lit,
            faded=faded,
        )
        if faded:
            card.outline = FADED
        elif card.rounded:
            classes = self.tree.classes
            card.outline = class_colour(classes.index(node.prediction) if classes else 1)
            card.fill = tint(card.outline)
        if card.lit:
            card.outline = LIT
        if cut_here:
            card.details.append(say("cut here"))
        if node.split and not is_open:
            card.details.append(f"▾ {n_leaves(int(self.leaves[node.name]))}")
        return card

    def _title(self, node: Node, as_leaf: bool) -> list[str]:
        if not as_leaf:
            return self._fit(
                say("{column}?", column=label(node.feature)), 10, 3 if self.tree.has_counts else 8
            )
        return self._fit(answer(self.tree, node.prediction, 3), 9)

    def _edge(self, node: Node) -> list[str]:
        if node.parent is None:
            return []
        split, branch = self.tree.branch_to(node)
        sign, value = split.test(branch)
        ems = 16 if isinstance(split, Threshold) else 8
        return self._fit(value if sign == "=" else f"{sign} {value}", ems, 4)

    def _bar(self, node: Node, faded: bool) -> list[tuple[float, float, str]]:
        def colour(position: int) -> str:
            return tint(FADED, 0.35 + 0.3 * (position % 3)) if faded else class_colour(position)

        if not node.counts:  # where the mean lies between the tree's lowest and highest
            share = (node.prediction - self.low) / (self.high - self.low or 1)
            return [(0, 0.06 + 0.94 * share, colour(1))]
        bar, start = [], 0.0
        for position, count in enumerate(node.counts):
            if count:
                bar.append((start, start := start + count / node.n_rows, colour(position)))
        return bar if len(bar) <= MOST_COLOURS else [(0, 1, tint(FADED, 0.6))]

    def _details(self, node: Node) -> list[str]:
        if not node.counts:
            mean = [mean_text(self.tree, node, 3)] if node.split else []
            return [*mean, say("error {e}", e=error_text(self.tree, node.error, 3))]
        held = list(zip(self.tree.classes, node.counts, strict=True))
        if len(self.tree.classes) == self.tree.root.n_rows > 2 and max(self.tree.root.counts) == 1:
            present = [c for c, n in held if n]
            return self._fit(listing(present, 4), 10) if 1 < len(present) <= 4 else []
        names = [self._fit(label(c), 9, 1)[0] if n else "" for c, n in held]
        parts = counts_text(names, node.counts)
        if len(parts) > 4:
            # Level counts keep their order, as in a vote, so a leaf lists the class that it says.
            largest = sorted(
                zip(filter(None, node.counts), parts, strict=True), key=lambda p: -p[0]
            )
            return [part for _, part in largest[:3]] + [say("{n} more", n=len(parts) - 3)]
        together = " · ".join(parts)
        return [together] if text_width(together, 1) <= 8.5 else parts

    def _fit(self, text: str, ems: float, most_lines: int = 3) -> list[str]:
        lines, shortened = wrap(text, ems, most_lines)
        self.shortened |= shortened
        return lines

    def _notes(self, shown: list[Node]) -> list[str]:
        notes = []
        if any(node.name not in self.kept for node in shown):
            notes.append(say("Grey and dashed: removed by pruning."))
        if any(node.name in self.changed for node in shown):
            notes.append(say("★ marks what changed."))
        if len(shown) < len(self.tree.nodes):
            facts = {"shown": len(shown), "all": len(self.tree.nodes)}
            hint = say(
                "Folded: {shown} of {all} nodes are shown. Raise max_leaves to draw more.", **facts
            )
            notes.append(
                hint if gives_hints() else say("{shown} of {all} nodes are shown.", **facts)
            )
        if self.shortened:
            notes.append(say("Long labels are shortened (…). The rules give them in full."))
        return notes
