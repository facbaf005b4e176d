"""Made-up tables in everyday settings, where the labels lean the way common sense says."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from ...exercises.question import Columns, Exhibit
from ...wording import refusal, say
from ..assignments.draft import Wanted


class Setting(NamedTuple):
    """Columns read "name: value, value", from the least to the most in favour of the last label."""

    text: str
    categories: list[str]
    number: str
    amounts: range
    target: str


class Trend(NamedTuple):
    text: str
    x: str
    xs: range
    y: str
    ends: tuple[int, int]  # typical y at the lowest and the highest x


@dataclass(frozen=True)
class Stories:
    tries: int = 20_000

    def labelled(self, random: Random, wanted: Wanted, rows: int) -> Exhibit:
        setting = random.choice(_settings())
        unused = [_parse(line) for line in random.sample(setting.categories, 4)]
        table: Columns = {}
        leanings = [random.gauss(0, 0.35) for _ in range(rows)]
        for size in wanted:
            if size == "number":
                name, values = setting.number, sorted(random.sample(setting.amounts, 4))
            else:
                fitting = (c for c in unused if len(c[1]) == size and c[0] not in table)
                name, values = next(fitting, ("", []))
            if not name or name in table or rows < max(8, 2 * len(values)):
                raise refusal(
                    "A made-up table has 8 rows or more, "
                    'and its columns are some of [2, 2, 3, 4, "number"].'
                )
            places = [*range(len(values))] * 2  # no category is left with a single row
            places += random.choices(range(len(values)), k=rows - len(places))
            random.shuffle(places)
            table[name] = [values[place] for place in places]
            weight = random.uniform(0.3, 1) / (len(values) - 1)
            leanings = [sofar + weight * p for sofar, p in zip(leanings, places, strict=True)]
        target, classes = _parse(setting.target)
        bar = sorted(leanings)[random.randint(4, rows - 4)]
        table[target] = [classes[leaning >= bar] for leaning in leanings]
        return Exhibit(setting.text, table)

    def measured(self, random: Random, rows: int) -> Exhibit:
        trend = random.choice(_trends())
        xs, (first, last) = sorted(random.sample(trend.xs, rows)), trend.ends
        jump = random.randint(2, rows - 2)
        shares = [0.5 * i / (rows - 1) + 0.5 * (i >= jump) for i in range(rows)]
        ys = [round(first + (last - first) * (s + random.uniform(-0.16, 0.16))) for s in shares]
        return Exhibit(trend.text, {trend.x: xs, trend.y: ys})


def _parse(line: str) -> tuple[str, list]:
    name, values = line.split(": ")
    return name, values.split(", ")


def _settings() -> list[Setting]:
    return [
        Setting(
            say("A student notes, morning by morning, whether she cycles to class."),
            [
                say("wind: strong, light"),
                say("load: heavy bag, small bag"),
                say("sky: rain, cloud, sun"),
                say("season: winter, summer, autumn, spring"),
            ],
            say("minutes to spare"),
            range(5, 45, 5),
            say("cycles: no, yes"),
        ),
        Setting(
            say("A second-hand bookshop records which books sell within a month."),
            [
                say("condition: worn, clean"),
                say("shelf: back, window"),
                say("price: high, medium, low"),
                say("subject: poetry, history, science, fiction"),
            ],
            say("discount (%)"),
            range(10, 55, 5),
            say("sold: no, yes"),
        ),
        Setting(
            say("A gardener plants cuttings and records which of them take root."),
            [
                say("watering: rare, regular"),
                say("cover: open, covered"),
                say("light: dark, direct, dappled"),
                say("soil: clay, gravel, sand, loam"),
            ],
            say("length (cm)"),
            range(6, 20, 2),
            say("takes root: no, yes"),
        ),
        Setting(
            say("A restaurant records which deliveries arrive on time."),
            [
                say("traffic: jammed, clear"),
                say("rider: new, experienced"),
                say("distance: far, middling, near"),
                say("meal: lunch, dinner, breakfast, late snack"),
            ],
            say("riders on duty"),
            range(2, 10),
            say("on time: no, yes"),
        ),
        Setting(
            say("A gym records which members renew at the end of their first year."),
            [
                say("home: distant, nearby"),
                say("trains: alone, with friends"),
                say("visits: seldom, weekly, daily"),
                say("sport: running, weights, yoga, swimming"),
            ],
            say("classes taken"),
            range(0, 32, 4),
            say("renews: no, yes"),
        ),
    ]


def _trends() -> list[Trend]:
    return [
        Trend(
            say("A kiosk records the midday temperature and the ice creams it sells."),
            say("temperature (°C)"),
            range(14, 36),
            say("ice creams"),
            (12, 36),
        ),
        Trend(
            say("A repair shop records the age of laptops and how long their batteries last."),
            say("age (months)"),
            range(2, 50, 2),
            say("battery (hours)"),
            (17, 4),
        ),
        Trend(
            say("A tutor records how long students revise and their marks in a quiz."),
            say("revision (hours)"),
            range(1, 17),
            say("quiz mark"),
            (20, 42),
        ),
        Trend(
            say("A farm records the compost spread on each plot and its tomato harvest."),
            say("compost (kg)"),
            range(2, 30, 2),
            say("harvest (kg)"),
            (10, 30),
        ),
    ]
