"""The coin puzzle: play it, or watch the solver."""

from functools import lru_cache, partial
from math import log

from ..coins import Weighing, coin_tree
from ..experiments.balance import Game
from ..render.page import Block, Paragraph, Verdict
from ..render.svg import draw
from ..wording import check_number, fixed, mistake, say
from .base import Explorer

MOST_COINS = 40
MARKS = ("{}", "◀ {}", "{} ▶")  # on the table, in the left pan, in the right


class CoinPuzzle(Explorer):
    """Load the pans yourself. Each weighing shows the bits that it gained."""

    def __init__(self, n: int = 12, seed: int = 0) -> None:
        super().__init__()
        check_number("n", n, 2, whole=True)
        if n > MOST_COINS:
            raise mistake("The game takes up to {most} coins.", most=MOST_COINS)
        self._game, self._place = Game(n, seed), dict.fromkeys(range(1, n + 1), 0)
        coins = [self.button(f"coin {c}", str(c), partial(self._move, c)) for c in self._place]
        for coin in coins:
            coin.layout.width = "58px"
        actions = [
            self.button("weigh", say("Weigh"), self._weigh, main=True),
            self.button("clear", say("Empty the pans"), self._clear),
            self.button("restart", say("New game"), self._restart),
            self.tick("unlucky", say("worst luck")),
        ]
        self.open(coins, actions)

    def _pans(self) -> Weighing:
        return Weighing(*(tuple(c for c, at in self._place.items() if at == pan) for pan in (1, 2)))

    def _move(self, coin: int) -> None:
        self._place[coin] = (self._place[coin] + 1) % len(MARKS)

    def _clear(self) -> None:
        self._place = dict.fromkeys(self._place, 0)

    def _weigh(self) -> None:
        self._game.weigh(self._pans(), self.controls["unlucky"].value)
        self._clear()

    def _restart(self) -> None:
        self._game.restart()
        self._clear()

    def view(self) -> list[Block]:
        for coin, place in self._place.items():
            button = self.controls[f"coin {coin}"]
            button.description = MARKS[place].format(coin)
            button.button_style = "warning" if place else ""
        return self._game.view(self._pans())


class FindTheFake(Explorer):
    """Choose the number of coins and the fake, and follow the solver."""

    def __init__(self, n: int = 12, fake: int = 1) -> None:
        super().__init__()
        self._solve = lru_cache(maxsize=1)(coin_tree)
        self._solve(n)
        check_number("fake", fake, 1, whole=True)
        self.open(
            [
                self.slider("n", say("coins"), n, (1, max(n, 30))),
                self.slider("fake", say("the fake"), min(fake, n), (1, n)),
            ]
        )

    def view(self) -> list[Block]:
        n = self.controls["fake"].max = self.controls["n"].value
        tree, fake = self._solve(n), self.controls["fake"].value
        assert tree.data
        path = tree.path(tree.data.table.loc[fake])
        news = say(
            "Weighings for coin {fake}: {used}. In the worst case: {most}. log₃ {n} = {bound}.",
            fake=fake,
            used=len(path.nodes) - 1,
            most=tree.depth,
            n=n,
            bound=fixed(log(n, 3), 3),
        )
        return [Verdict(news), draw(tree, highlight=path), *map(Paragraph, path.lines[:-2])]
