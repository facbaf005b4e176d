"""The coin puzzle: play it, with the bits that each weighing gains, or watch the solver."""

from functools import lru_cache, partial
from math import log, log2

from ..core.criteria import entropy
from ..core.evaluate import seeded
from ..data.coins import Weighing, coin_tree, outcomes
from ..render.page import Block, Paragraph, Table, Verdict
from ..render.shapes import Box, Line, Scene, Shape, Text
from ..render.style import GRID, INK, LINE, MUTED, class_colour, tint
from ..render.svg import Picture
from ..wording import check_number, fixed, listing, refusal, say
from .base import Explorer
from .pictures import fitted

PER_ROW = 7  # coins in a pan
MOST_COINS = 40
MARKS = ("{}", "◀ {}", "{} ▶")  # on the table, in the left pan, in the right


class CoinGame:
    def __init__(self, n: int, seed: int) -> None:
        self.n, self.par, self._random = n, coin_tree(n).depth, seeded(seed)
        self.restart()

    def restart(self) -> None:
        self.fake = int(self._random.randint(self.n)) + 1
        self.suspects = list(range(1, self.n + 1))
        self.log: list[list[str]] = []
        self.last: tuple[Weighing, int] | None = None  # and which way it tipped

    def weigh(self, weighing: Weighing, unlucky: bool) -> None:
        """An unlucky balance moves the fake to whichever outcome tells the least."""
        if len(self.suspects) == 1:
            raise refusal("The fake is found. Start a new game.")
        if not weighing.left or len(weighing.left) != len(weighing.right):
            raise refusal("Put the same number of coins in each pan, or the fuller one just sinks.")
        groups = [weighing.suspects_after(self.suspects, o) for o in outcomes()]
        if unlucky:
            self.fake = max(groups, key=lambda group: (len(group), self.fake in group))[0]
        tilt = outcomes().index(weighing.outcome(self.fake))
        before, after = len(self.suspects), len(groups[tilt])
        self.log.append(
            [
                str(weighing),
                " / ".join(str(len(group)) for group in groups),
                fixed(entropy([len(group) for group in groups]), 3),
                outcomes()[tilt],
                f"log₂ {before} − log₂ {after} = {fixed(log2(before / after), 3)}",
            ]
        )
        self.suspects, self.last = groups[tilt], (weighing, tilt)

    def view(self, loading: Weighing) -> list[Block]:
        weighing, tilt = (
            self.last if self.last and not loading.left + loading.right else (loading, 1)
        )
        if len(self.suspects) == 1:
            news = say(
                "Coin {coin} is the fake. Weighings used: {used}. "
                "The best plan never needs more than {par}.",
                coin=self.suspects[0],
                used=len(self.log),
                par=self.par,
            )
        else:
            bits = fixed(log2(len(self.suspects)), 3)
            news = say(
                "Suspects: {coins}. Bits still to find: {bits}.",
                coins=listing(self.suspects, MOST_COINS),
                bits=bits,
            )
        header = [
            say("weighing"),
            say("suspects by outcome"),
            say("bits expected"),
            say("outcome"),
            say("bits gained"),
        ]
        hint = Paragraph(say("Press a coin once for the left pan, twice for the right."))
        return [
            Verdict(news),
            self._balance(weighing, tilt),
            Table(header, self.log) if self.log else hint,
        ]

    def _balance(self, weighing: Weighing, tilt: int) -> Picture:
        ends = [(130.0, 34.0 + 18 * (1 - tilt)), (390.0, 34.0 - 18 * (1 - tilt))]
        drop = 44 + 28 * -(-max(len(weighing.left), len(weighing.right), 1) // PER_ROW)
        height = drop + 76
        shapes: list[Shape] = [
            Line(((260, 34), (260, height - 10)), MUTED, 5),
            Line(((215, height - 10), (305, height - 10)), MUTED, 5),
            Line(tuple(ends), INK, 4),
        ]
        for (x, y), pan in zip(ends, (weighing.left, weighing.right), strict=True):
            floor = y + drop
            start, end = x - 110, x + 110
            strings = (start, floor), (start, y + 30), (x, y), (end, y + 30), (end, floor)
            shapes.append(Line(strings, LINE, 1))
            shapes.append(Line(((x - 112, floor), (x + 112, floor)), INK, 4))
            for i, coin in enumerate(pan):
                left = x - 15 * min(len(pan), PER_ROW) + 30 * (i % PER_ROW) + 2
                top = floor - 29 - 28 * (i // PER_ROW)
                suspect = coin in self.suspects
                fill = tint(class_colour(0), 0.6) if suspect else GRID
                shapes.append(Box(left, top, 26, 26, fill, MUTED, radius=13, dashed=not suspect))
                shapes.append(Text(left + 13, top + 18, str(coin), 14, bold=suspect))
        pans = {"left": listing(weighing.left) or "—", "right": listing(weighing.right) or "—"}
        words = say("A balance. Left pan: {left}. Right pan: {right}.", **pans)
        return Picture(Scene(520, height, tuple(shapes)), words)


class CoinPuzzle(Explorer):
    """Load the pans yourself. Each weighing shows the bits that it gained."""

    def __init__(self, n: int = 12, seed: int = 0) -> None:
        super().__init__()
        check_number("n", n, 2, whole=True)
        if n > MOST_COINS:
            raise refusal("The game takes up to {most} coins.", most=MOST_COINS)
        self._game, self._place = CoinGame(n, seed), dict.fromkeys(range(1, n + 1), 0)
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
        tree = self.tree = self._solve(n)
        fake = self.controls["fake"].value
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
        return [Verdict(news), fitted(tree, highlight=path), *map(Paragraph, path.lines[:-2])]
