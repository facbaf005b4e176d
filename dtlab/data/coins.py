"""Find one heavy fake among n coins with a balance: a solver, and a checker apart from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..core.from_dict import tree_from_dict
from ..core.tables import Name
from ..core.tree import Tree
from ..wording import check_number, refusal, say

MOST_COINS = 729


@dataclass(frozen=True)
class Weighing:
    """The coins in the two pans. Coins are numbered from 1."""

    left: tuple[int, ...]
    right: tuple[int, ...]

    def __str__(self) -> str:
        return say("{left} vs {right}", left=_span(self.left), right=_span(self.right))

    def outcome(self, fake: int) -> str:
        """What the balance does if this coin is the heavy one."""
        return outcomes()[0 if fake in self.left else 2 if fake in self.right else 1]

    def suspects_after(self, suspects: Sequence[int], outcome: str) -> list[int]:
        """The coins that are still suspect after this outcome."""
        return [coin for coin in suspects if self.outcome(coin) == outcome]


def outcomes() -> list[str]:
    return [say("left down"), say("level"), say("right down")]


def next_weighing(suspects: Sequence[int]) -> Weighing:
    """Make three groups as equal as can be, and weigh two that have the same size."""
    pan = (len(suspects) + 1) // 3
    return Weighing(tuple(suspects[:pan]), tuple(suspects[pan : 2 * pan]))


def coin_tree(n: int = 12) -> Tree:
    """A strategy with the fewest weighings in the worst case.

    It is an ordinary tree. Its table has a row for each coin that could be the fake,
    and a column for each weighing.
    """
    check_number("n", n, 1, whole=True)
    if n > MOST_COINS:
        raise refusal("The solver takes up to {most} coins, not {n}.", most=MOST_COINS, n=n)
    coins = list(range(1, n + 1))
    top: dict[str, Any] = {}
    pending, plan = [(top, "", coins)], []
    for branches, seen, suspects in pending:
        if len(suspects) == 1:
            branches[seen] = suspects[0]
        elif suspects:
            plan.append(weighing := next_weighing(suspects))
            onward = branches.setdefault(seen, {}).setdefault(str(weighing), {})
            pending += [(onward, o, weighing.suspects_after(suspects, o)) for o in outcomes()]

    cells = {str(w): [w.outcome(coin) for coin in coins] for w in plan}
    table = pd.DataFrame(cells, index=coins).astype(pd.CategoricalDtype(outcomes(), ordered=True))
    tree = tree_from_dict(top[""], table.assign(**{say("fake"): coins}))
    return replace(tree, recipe=replace(tree.recipe, name="Coin-weighing"))


def check_coin_tree(tree: Tree, n: int) -> int:
    """Try every fake on a simulated balance, and return the most weighings needed.

    The checker reads only what a person would: each node's words, and each leaf's verdict.
    """
    check_number("n", n, 1, whole=True)
    most = 0
    for fake in range(1, n + 1):
        node = tree.root
        while node.split:
            left, right = (
                sum(101 if coin == fake else 100 for coin in pan) for pan in _pans(node.feature, n)
            )
            seen = outcomes()[0 if left > right else 2 if right > left else 1]
            onward = {node.split.test(i)[1]: child for i, child in enumerate(tree.children(node))}
            if seen not in onward:
                raise refusal(
                    "With coin {fake} fake, {node} has no branch for '{seen}'.",
                    fake=fake,
                    node=node.name,
                    seen=seen,
                )
            node = onward[seen]
        if node.prediction != fake:
            raise refusal(
                "With coin {fake} fake, the tree blames {blamed}.",
                fake=fake,
                blamed=node.prediction,
            )
        most = max(most, node.depth)
    return most


def _span(coins: tuple[int, ...]) -> str:
    if len(coins) > 2 and coins == tuple(range(coins[0], coins[-1] + 1)):
        return f"{coins[0]}–{coins[-1]}"
    return ",".join(map(str, coins))


def _pans(words: Name, n: int) -> list[list[int]]:
    pans: list[list[int]] = []
    for word in str(words).split():
        if word[0].isdigit():
            spans = [[int(end) for end in span.split("–")] for span in word.split(",")]
            pans.append([coin for span in spans for coin in range(span[0], span[-1] + 1)])
    coins = [coin for pan in pans for coin in pan]
    fair = len(pans) == 2 and len(pans[0]) == len(pans[1]) and len(set(coins)) == len(coins)
    if not fair or not all(1 <= coin <= n for coin in coins):
        raise refusal("'{words}' is not a fair weighing of coins 1 to {n}.", words=words, n=n)
    return pans
