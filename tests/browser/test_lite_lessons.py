"""Every lesson in JupyterLite, with no outside request. DTLAB_PYODIDE must name a Pyodide."""

import json
import re

import pytest
from lab import FAULTS, operate
from lite import Student, chromium, export, serving

from dtlab.data.bundled import lessons

PLACES = {path.name: path for path in lessons("en")}
PLACES |= {f"zh/{path.name}": path for path in lessons("zh") if path.stem == "07_least_squares"}
SOLUTION = re.compile(r"(?s)<summary>(?:Solution|解答)</summary>.*?```python\n(.*?)```")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    host = tmp_path_factory.mktemp("host")
    export(host / "some" / "path")
    with serving(host) as address, chromium() as browser:
        yield browser, f"{address}/some/path"


def shown(cell):
    """Not a PNG's pixels, nor a widget's view. Of a Graphviz picture, only its source."""
    forms = [output.get("data") or output for output in cell["outputs"]]
    printed = "".join("".join(form.get("text") or form.get("traceback", "")) for form in forms)
    texts = ["".join(form.get("text/plain", "")) for form in forms if "text/plain" in form]
    still = [f for f in forms if "image/png" not in f and "after_guess" not in str(cell["source"])]
    return printed, texts, ["".join(form["text/html"]) for form in still if "text/html" in form]


@pytest.mark.parametrize("place", PLACES)
def test_a_lesson_gives_its_stored_outputs_and_answers_the_student(site, place):
    stored = json.loads(PLACES[place].read_bytes())["cells"]
    with Student(*site) as student:
        student.visit(place)
        ran = student.run_all()["cells"]
        for was, now in zip(stored, ran, strict=True):
            if was["cell_type"] == "code":
                assert now["execution_count"] and shown(now) == shown(was), was["id"]
                assert ("image/svg+xml" in str(now["outputs"])) == ("image/svg+xml" in str(was))

        for cell in (cell for cell in stored if "'role': 'explorer'" in str(cell.get("outputs"))):
            operate(student.cell(cell["id"]).locator(".dtlab-explorer").first)
            assert student.page.locator(FAULTS).count() == 0

        checks = []
        for cell in stored:
            source = "".join(cell["source"])
            checks += re.findall(r'(?m)^check\(".*', source) if "outputs" in cell else []
            if checks and (solution := SOLUTION.search(source)):
                assert student.run(f"{solution[1]}\n{checks.pop()}.correct").endswith("True")
        assert not checks
