"""Made-up tables of any size and noise, and how their trees do on fresh rows."""

from ..core.algorithms import cart
from ..core.evaluate import error_on
from ..data.generated import generate
from ..render.page import Beside, Block, Verdict
from ..wording import n_leaves, say
from .base import Explorer
from .pictures import HALF, HEIGHT, fitted
from .pieces import merit, training_error
from .planes import plane

FRESH_ROWS = 1000


class GenerateData(Explorer):
    """Sample size, label noise, class balance and seed. Read back `.table` and `.tree`."""

    def __init__(
        self, n: int = 80, noise: float = 0.0, balance: float = 0.5, seed: int = 0
    ) -> None:
        super().__init__()
        generate(n, noise, balance, seed)  # to refuse bad values in its words
        shapes = [
            (say("corner"), "corner"),
            (say("diagonal"), "diagonal"),
            (say("circle"), "circle"),
        ]
        self.open(
            [
                self.slider("n", say("sample size"), n, (min(n, 10), max(n, 400)), 10),
                self.slider("noise", say("label noise"), noise, (0, max(noise, 0.5)), 0.05),
                self.slider("balance", say("share of yes"), balance, (0, 1), 0.05),
                self.slider("seed", say("seed"), seed, (0, max(seed, 50))),
                self.menu("shape", say("true rule"), shapes),
            ]
        )

    def view(self) -> list[Block]:
        settings = {n: self.controls[n].value for n in ("n", "noise", "balance", "seed", "shape")}
        n = settings.pop("n")
        rows = generate(n + FRESH_ROWS, **settings)
        self.table = rows.head(n)
        tree = self.tree = cart(self.table)
        fresh = tree.held_out(rows.tail(FRESH_ROWS))
        news = say(
            "{leaves}. Its own rows: {train}. {n} fresh rows: {fresh}.",
            leaves=n_leaves(tree.n_leaves),
            train=merit(tree, training_error(tree)),
            n=FRESH_ROWS,
            fresh=merit(tree, error_on(tree, fresh)),
        )
        return [Verdict(news), Beside([[plane(tree)], [fitted(tree, HALF, HEIGHT - 70)]], (1, 1))]
