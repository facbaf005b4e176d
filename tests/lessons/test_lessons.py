"""What nbval cannot see: the prose, the solutions, the links and the form of each lesson."""

import re
from pathlib import Path

import nbformat
import pytest

import dtlab
from dtlab.wording import speaking

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("*.ipynb")) + sorted(NOTEBOOKS.glob("zh/*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda p: f"{p.parent.name}-{p.stem}")

# Decimals in prose that no output of their lesson shows, with where they come from.
RACES = dtlab.load("dragon_boat")
WORKED_OUT = {
    "03": [dtlab.entropy(["a", "b", "c"])],
    "06": [
        dtlab.entropy(RACES.race),
        dtlab.information_gain(RACES, "weather") / dtlab.entropy(RACES.race),
    ],
}
NAMES = re.compile(
    r"C4\.5|(?:[Ss]ections?|[Ee]xamples?|[Ee]xercises?|###|例题?|练习|第) ?\d+(?:\.\d+)+"
    r"|\| 3\.2\.\d \||\]\([^)]*\)|```.*?```|`[^`]*`",
    re.DOTALL,
)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


@each_lesson
def test_every_cell_is_stored_and_compared(path):
    text = path.read_text(encoding="utf-8")
    assert not re.search(r"(?i)nbval[-_]|validate_ignore|raises-exception|widget-view", text)
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert not re.search(r'class=\\"dataframe|np\.(float|int)|dtype|<Figure', str(outputs))
    assert "▶" in text and "<img" in text  # a widget, and pictures that show before it is run


@each_lesson
def test_links_lead_somewhere(path):
    links = [
        link
        for cell in cells(path, "markdown")
        for link in re.findall(r"\]\((\S+\.ipynb)\)", cell.source)
    ]
    assert links and all((path.parent / link).exists() for link in links)


@each_lesson
def test_each_decimal_in_the_prose_was_computed(path):
    code = cells(path, "code")
    shown = [o.get("text") or o.data["text/plain"] for cell in code for o in cell.outputs]
    text = " ".join([*shown, *(cell.source for cell in code)])
    text = re.sub(r"(?m)^(box|line|points): .{200,}$", "", text)  # a curve has almost every number
    known = [float(n) for n in re.findall(r"\d+(?:\.\d+)?", text)] + WORKED_OUT.get(
        path.name[:2], []
    )
    prose = NAMES.sub("", "\n".join(cell.source for cell in cells(path, "markdown")))
    for quoted, decimals in re.findall(r"(?<![\d.])(\d+\.(\d+))(?!\.?\d)", prose):
        assert any(abs(float(quoted) - n) <= 0.5001 * 10 ** -len(decimals) for n in known), quoted


@each_lesson
def test_each_solution_passes_and_each_blank_waits(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    names, check, solved = {}, None, 0
    with speaking("en"):  # a Chinese lesson switches language, and this switches back
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "code":
                assert check is None, f"{check} has no solution under it"
                exec(cell.source, names)
                if (last := cell.source.splitlines()[-1]).startswith("check("):
                    check = last
                    assert re.match("Your turn|轮到你", repr(eval(check, names)))
            elif check and (solution := re.search(r"```python\n(.*?)```", cell.source, re.DOTALL)):
                exec(solution[1], names)
                feedback = eval(check, names)
                assert feedback.correct, feedback
                number = check.split('"')[1]
                for junk in (None, "junk", -123.456, [], {}, (1,), len, RACES):
                    assert not dtlab.check(number, junk).correct
                check, solved = None, solved + 1
    assert check is None and solved >= (1 if path.name.startswith("00") else 4)
